//! How a run takes up a trail, and leaves one.

use converge_lang::{Diagnostic, Result};
use serde::{Deserialize, Serialize};

use super::log::Log;
use super::record::Record;
use super::{CommandLine, Earlier, OwedHandler, Saved, Store, doubt, refusal, version1};
use crate::{Runner, state_files};

#[derive(Clone, Copy, Default)]
pub struct Resuming {
    /// Go on although what earlier tasks used or left has changed.
    pub force: bool,
    pub unknown_commands: UnknownCommands,
}

/// What to do about a command that may or may not have done its work.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum UnknownCommands {
    #[default]
    Ask,
    Repeat,
    Skip,
}

impl Runner {
    /// Makes the tasks that notified these in earlier runs do so again.
    pub fn owe_handlers(&self, handlers: impl IntoIterator<Item = OwedHandler>, inventory: String) {
        let state = &mut *self.trail.state.lock();
        state.inventory = inventory;
        for owed in handlers {
            state.owed.entry(owed.host.clone()).or_default().push(owed);
        }
    }

    /// Those of them that have not run since.
    pub fn owed_handlers(&self) -> Vec<OwedHandler> {
        self.trail.state.lock().owed.values().flatten().cloned().collect()
    }

    pub fn keep_trail(&self, store: Store, id: &str, command_line: CommandLine) {
        let log = Log::new(store, id, command_line, self.project.engine.keyring());
        self.trail.state.lock().log = Some(log);
    }

    /// Makes this run continue that one. `ask` puts a question to the user, if there is one.
    pub fn resume(
        &self,
        store: Store,
        saved: &Saved,
        command_line: CommandLine,
        resuming: Resuming,
        ask: impl Fn(&str) -> bool,
    ) -> Result<()> {
        let keyring = self.project.engine.keyring();
        let mut log = Log::new(store, &saved.id, command_line, keyring);
        let records = match &saved.version1 {
            Some(trail) => self.migrate(trail, &mut log)?,
            None => log.reopen(keyring)?,
        };
        let mut earlier = Earlier::default();
        for record in records {
            earlier.add(record);
        }
        if !resuming.force {
            self.refuse_after_later_run(&earlier)?;
            if let Some((host, task)) = earlier.changed_after_failure() {
                let reason = format!(
                    "`{task}` acted on {host} after the failure, and may have taken back what came before"
                );
                return Err(doubt(reason));
            }
        }
        if resuming.unknown_commands == UnknownCommands::Ask
            && !earlier.unknown_commands().is_empty()
        {
            ask_about_unknown(&earlier, ask)?;
        }
        let resumed = Record::Resumed(resuming.unknown_commands);
        log.add(&state_files::json_line(&resumed))?;
        log.flush()?;
        log.write_heading(false)?;
        earlier.add(resumed);
        let state = &mut *self.trail.state.lock();
        (state.log, state.earlier, state.is_forced) = (Some(log), earlier, resuming.force);
        Ok(())
    }

    fn migrate(&self, trail: &version1::Trail, log: &mut Log) -> Result<Vec<Record>> {
        let records = trail.records(self.project.engine.keyring())?;
        for record in &records {
            log.add(&state_files::json_line(record))?;
        }
        log.flush()?;
        state_files::remove(&version1::path(&log.store))?;
        let warning = "this run was saved by converge 0.1.0, which did not note the variables that its tasks used";
        let hint = "if you have changed one since, start a new run afterwards";
        self.project.warnings().warn(Diagnostic::invalid(warning).hint(hint));
        Ok(records)
    }

    /// Returns whether the run can be resumed. By now more of `command_line` may be known to be secret.
    pub fn leave_trail(&self, is_over: bool, command_line: CommandLine) -> Result<bool> {
        let Some(mut log) = self.trail.state.lock().log.take() else { return Ok(false) };
        if is_over || command_line.is_nested {
            let store = log.store.clone();
            log.discard()?;
            return store.prune(|earlier| *earlier == command_line).map(|()| false);
        }
        if log.is_empty() {
            return Ok(false);
        }
        log.command_line = command_line;
        log.keep().map(|()| true)
    }

    /// For a second pass, whose steps are no part of the first.
    pub(crate) fn drop_trail(&self) {
        let log = self.trail.state.lock().log.take();
        let discard = |log: Log| {
            let (store, own) = (log.store.clone(), log.command_line.clone());
            log.discard().and_then(|()| store.prune(|earlier| *earlier == own))
        };
        if let Some(Err(error)) = log.map(discard) {
            self.project.warnings().warn(error);
        }
    }
}

fn ask_about_unknown(earlier: &Earlier, ask: impl Fn(&str) -> bool) -> Result<()> {
    let describe = |(task, hosts): (&str, std::collections::BTreeSet<&str>)| {
        format!("`{task}` on {}", Vec::from_iter(hosts).join(", "))
    };
    let unknown: Vec<_> = earlier.unknown_commands().into_iter().map(describe).collect();
    let problem = format!("the outcome of {} is unknown", unknown.join(" and of "));
    if ask(&format!("Careful: {problem}, and it may still be running.\nRun it again?")) {
        return Ok(());
    }
    Err(refusal(problem).hint(
        "look at the host, where it may still be running; then `converge resume --repeat-unknown` \
         runs it again, and `--skip-unknown` takes it as done",
    ))
}
