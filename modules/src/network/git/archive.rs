//! Packing a clone's version into a file.

use converge_host::Command;
use converge_host::read::StatOf;
use converge_host::write::{FileAction, FileChange, Write};

use super::Git;
use super::state::State;
use crate::files::Scratch;
use crate::prelude::*;

impl Git {
    pub(super) fn archive_format(&self) -> Option<&'static str> {
        let path = self.archive.as_deref()?;
        let formats = [(".zip", "zip"), (".gz", "tar.gz"), (".tgz", "tgz"), (".tar", "tar")];
        formats.into_iter().find(|(end, _)| path.ends_with(end)).map(|(_, format)| format)
    }

    pub(super) fn plan_archive(&self, plan: &mut Plan, git: &Command, state: &State) -> Result<()> {
        self.pack(plan, git, !state.archive_is_current)
    }

    /// git packs it beside its place, and the one write path puts it there.
    pub(super) fn pack(&self, plan: &mut Plan, git: &Command, is_needed: bool) -> Result<()> {
        let Some(path) = self.archive.clone().filter(|_| is_needed) else { return Ok(()) };
        let scratch = Scratch::beside(&path)?;
        let command = git
            .clone()
            .args(["archive", "--output", &scratch.file()])
            .option("--format", self.archive_format())
            .option("--prefix", self.archive_prefix.as_ref())
            .arg(if self.bare { &self.version } else { "HEAD" })
            .directory(self.folder());
        plan.predicted.changed = true;
        let effect = Effect::unknown(format!("packs {} into {path}", self.folder()));
        let write = FileAction::Write(Box::new(Write::new(scratch.content().source)));
        let placing = Step::deferred(|host, outcome| async move {
            let before = host.read(StatOf::path(&*path)).await?;
            let mut placing = Plan::new(outcome);
            placing.change_file(FileChange::new(path.0, before, write));
            Ok(placing)
        });
        plan.add([effect], scratch.make_and_place(command, placing));
        Ok(())
    }
}
