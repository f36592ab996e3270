//! A case: a folder with a playbook and the recording of what Ansible made of it.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{PrettyFormatter, Serializer};

use crate::compare::differences;
use crate::{Engine, Output, Result, repository_path};

pub(crate) const EXPECTED: &str = "expected.json";
const MOST_DIFFERENCES_SHOWN: usize = 60;

pub(crate) struct Case {
    pub name: String,
    pub folder: PathBuf,
    pub engine: Engine,
}

impl Case {
    pub fn all_in(folder: &str, engine: &Engine) -> Result<Vec<Self>> {
        let mut cases = Vec::new();
        for entry in fs::read_dir(repository_path(folder))? {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                let name = entry.file_name().to_string_lossy().into_owned();
                cases.push(Self { name, folder: entry.path(), engine: engine.clone() });
            }
        }
        cases.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(cases)
    }

    pub fn optional_file(&self, name: &str) -> Result<Option<String>> {
        match fs::read_to_string(self.folder.join(name)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            text => Ok(Some(text?)),
        }
    }

    /// The words of each line of `args`; one empty list when there is no such file.
    pub fn argument_lines(&self) -> Result<Vec<Vec<String>>> {
        let text = self.optional_file("args")?.filter(|text| !text.is_empty());
        let split = |line| shlex::split(line).ok_or_else(|| "args: a quote is not closed".into());
        text.as_deref().unwrap_or("\n").lines().map(split).collect()
    }

    /// Records the result, or fails unless it equals the recording.
    pub fn conclude(&self, actual: &Value, outputs: &[Output]) -> Result {
        if self.engine.records {
            return self.record(actual);
        }
        let expected = self.optional_file(EXPECTED)?.ok_or("not recorded; see docs/testing.md")?;
        let expected: Value = serde_json::from_str(&expected)?;
        let mut problems = differences(&expected, actual);
        if problems.is_empty() {
            return Ok(());
        }
        if problems.len() > MOST_DIFFERENCES_SHOWN {
            let more = problems.drain(MOST_DIFFERENCES_SHOWN..).len();
            problems.push(format!("... and {more} more lines"));
        }
        if let Some((number, output)) = first_with_wrong_exit(&expected, outputs) {
            problems.push(format!("run {number} ended with:"));
            problems.extend(output.tail());
        }
        Err(problems.join("\n").into())
    }

    fn record(&self, result: &Value) -> Result {
        let mut text = Vec::new();
        let one_space = PrettyFormatter::with_indent(b" ");
        result.serialize(&mut Serializer::with_formatter(&mut text, one_space))?;
        text.push(b'\n');
        Ok(fs::write(self.folder.join(EXPECTED), text)?)
    }
}

fn first_with_wrong_exit<'a>(expected: &Value, outputs: &'a [Output]) -> Option<(u32, &'a Output)> {
    let runs = expected["runs"].as_array()?.iter().zip((1..).zip(outputs));
    runs.filter(|(run, (_, output))| run["exit"] != output.exit).map(|(_, found)| found).next()
}
