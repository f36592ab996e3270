//! Reading an account's journal back.

use std::collections::HashSet;
use std::sync::Arc;

use super::entry::VERSION;
use super::{Entry, Line};
use crate::read::{Read, SingleQuery};
use crate::{Command, HostError, Output, Result};

const LIST: &str =
    concat!(include_str!("journal.sh"), "_cv_journal_root \"$(id -u)\"; _cv_journal_list");

/// The runs in the journal of the account that asks, oldest first.
pub struct KeptRuns;

#[derive(Clone, Default)]
pub struct KeptRun {
    pub folder: String,
    pub lines: Vec<Line>,
    /// The lines that have a copy of what they replaced.
    copies: Arc<HashSet<u64>>,
}

impl KeptRun {
    pub fn id(&self) -> &str {
        self.folder.rsplit('/').next().unwrap_or_default()
    }

    pub fn copy_of(&self, line: &Line) -> Option<String> {
        self.copies.contains(&line.at).then(|| format!("{}/{}", self.folder, line.at))
    }
}

impl SingleQuery for KeptRuns {
    type Answer = Vec<KeptRun>;

    fn read(&self) -> Read {
        Read::Probe(Command::script(LIST))
    }

    fn parse(&self, output: &Output) -> Result<Vec<KeptRun>> {
        let mut runs = Vec::<KeptRun>::new();
        for text in output.require("read the journal")?.stdout_text().lines() {
            match (text.split_once(' '), runs.last_mut()) {
                (Some(("run", folder)), _) => {
                    runs.push(KeptRun { folder: folder.into(), ..KeptRun::default() })
                }
                (Some(("copies", names)), Some(run)) => {
                    run.copies =
                        Arc::new(names.split(' ').filter_map(|name| name.parse().ok()).collect())
                }
                // A line that cannot be read was cut short, and its change never made.
                (_, Some(run)) => run.lines.extend(serde_json::from_str::<Line>(text).ok()),
                (_, None) => {}
            }
        }
        let is_newer =
            |line: &Line| matches!(line.entry, Entry::Started { version, .. } if version > VERSION);
        match runs.iter().find(|run| run.lines.iter().any(is_newer)) {
            Some(run) => Err(HostError::failed(format!(
                "the journal `{}` was written by a newer converge",
                run.folder
            ))),
            None => Ok(runs),
        }
    }
}
