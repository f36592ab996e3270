//! Taking changes to files back, and saying so in the journal.

use converge_ops::{JournalStep, JournalWork};

use super::Writer;
use crate::command::{Command, bytes};
use crate::error::{HostError, Result};
use crate::journal::{Entry, KeptRun, Line, Reversal, ReversalKind};

const RESTORE: &str = concat!(
    include_str!("../backend/shell/scripts/resolve.sh"),
    include_str!("../backend/shell/scripts/writes.sh"),
    include_str!("restore.sh")
);

impl Writer {
    /// Takes the steps in order, and stops at the first that fails. Returns the paths whose old
    /// owner or group this account may not set.
    pub async fn restore(&self, steps: &[Reversal]) -> Result<Vec<String>> {
        let arguments = steps.iter().flat_map(Reversal::arguments);
        let output = self.run(Command::script(RESTORE).args(arguments)).await?;
        let paths = output.require("take a change back")?.stdout_text();
        Ok(paths.split_terminator('\0').map(String::from).collect())
    }

    /// Adds a line to a run in this account's journal.
    pub async fn mark(&self, run: &KeptRun, entry: Entry) -> Result<()> {
        let (root, id) = run.folder.rsplit_once('/').unwrap_or_default();
        let steps = vec![JournalStep::Log(bytes(&Line::bare(entry).text()))];
        let work = JournalWork { root: bytes(root), is_exposed: false, run: id.into(), steps };
        let written = self.work_on_journal(work).await?;
        written.map_err(|error| HostError::failed(format!("cannot write the journal: {error}")))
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
