//! Taking back the changes to files that a journal has.

use super::{After, Entry, KeptRun, Line};
use crate::{Command, Result, Writer};

impl Writer {
    /// Takes back these lines, in the order given. Returns the folders that stay, since they are
    /// not empty.
    pub async fn restore(&self, run: &KeptRun, lines: &[Line]) -> Result<Vec<String>> {
        let steps = lines.iter().filter_map(|line| step(line, run)).flatten();
        let output = self.run(Command::script(include_str!("restore.sh")).args(steps)).await?;
        Ok(output
            .require("undo a change")?
            .stdout_text()
            .split_terminator('\0')
            .map(String::from)
            .collect())
    }
}

fn step(line: &Line, run: &KeptRun) -> Option<Vec<String>> {
    let Entry::File { path, before, after } = &line.entry else { return None };
    let (action, copy) = match (before, after) {
        (None, After::Attributes | After::Times | After::Absent) => return None,
        (None, _) => ("remove", String::new()),
        (Some(_), After::Attributes | After::Folder) => ("attributes", String::new()),
        (Some(_), After::Times) => ("times", String::new()),
        (Some(_), _) => ("put-back", run.copy_of(line)?),
    };
    let numbers = before.as_ref().map(|old| {
        [
            old.uid.to_string(),
            old.gid.to_string(),
            format!("{:o}", old.mode),
            old.accessed.to_string(),
            old.modified.to_string(),
        ]
    });
    Some(
        [action.to_owned(), path.clone(), copy]
            .into_iter()
            .chain(numbers.unwrap_or_default())
            .collect(),
    )
}
