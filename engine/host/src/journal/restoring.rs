//! Taking changes to files back, and saying so in the journal.

use converge_lang::utf8;

use super::{Before, Entry, KeptRun, Line, next_moment};
use crate::command::{operand, printf};
use crate::{Command, Result, Writer};

/// One step back, at a path that leads through no link.
#[derive(Clone, Debug)]
pub struct Reversal {
    pub path: String,
    pub kind: ReversalKind,
}

#[derive(Clone, Debug)]
pub enum ReversalKind {
    /// A file, a link or an empty folder.
    Remove,
    /// A folder that an earlier step has put back from the journal, with all that it holds.
    RemoveCopy,
    PutBack {
        copy: String,
        before: Before,
    },
    Attributes(Before),
    Times(Before),
}

impl Writer {
    /// Takes the steps in order, and stops at the first that fails. Returns the paths whose old
    /// owner or group this account may not set.
    pub async fn restore(&self, steps: &[Reversal]) -> Result<Vec<String>> {
        let arguments = steps.iter().flat_map(Reversal::arguments);
        let output = self.run(Command::script(include_str!("restore.sh")).args(arguments)).await?;
        let paths = output.require("take a change back")?.stdout_text();
        Ok(paths.split_terminator('\0').map(String::from).collect())
    }

    /// Adds a line to a run in this account's journal.
    pub async fn mark(&self, run: &KeptRun, entry: Entry) -> Result<()> {
        let line = Line { at: next_moment(), task: String::new(), notifies: Vec::new(), entry };
        let append = format!("{} >>{}", printf(&utf8::encode(&line.text())), operand(&run.log()));
        self.script(append).await?.require("write the journal").map(drop)
    }
}

impl Reversal {
    /// The eight words that `restore.sh` takes for a step.
    fn arguments(&self) -> impl Iterator<Item = String> {
        let (action, copy, before) = match &self.kind {
            ReversalKind::Remove => ("remove", "", None),
            ReversalKind::RemoveCopy => ("remove-copy", "", None),
            ReversalKind::PutBack { copy, before } => ("put-back", &**copy, Some(before)),
            ReversalKind::Attributes(before) => ("attributes", "", Some(before)),
            ReversalKind::Times(before) => ("times", "", Some(before)),
        };
        let numbers = before.map(|old| {
            [
                old.uid.to_string(),
                old.gid.to_string(),
                format!("{:o}", old.mode),
                old.accessed.to_string(),
                old.modified.to_string(),
            ]
        });
        [action, &self.path, copy].map(String::from).into_iter().chain(numbers.unwrap_or_default())
    }
}
