//! How a run takes up a checkpoint, and leaves one.

use converge_lang::Result;
use serde::{Deserialize, Serialize};

use super::log::Log;
use super::machines::after_exec;
use super::record::Record;
use super::{CommandLine, Earlier, OwedHandler, Saved, Store, doubt, refusal, version1};
use crate::{Runner, state_files};

#[derive(Clone, Copy, Default)]
pub struct Resuming {
    /// Go on although what earlier tasks used or left has changed.
    pub force: bool,
    /// Go on although single commands have changed the hosts.
    pub after_exec: bool,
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
        let state = &mut *self.checkpoint.state.lock();
        state.inventory = inventory;
        for owed in handlers {
            state.owed.entry(owed.host.clone()).or_default().push(owed);
        }
    }

    /// Those of them that have not run since.
    pub fn owed_handlers(&self) -> Vec<OwedHandler> {
        self.checkpoint.state.lock().owed.values().flatten().cloned().collect()
    }

    pub fn keep_checkpoint(&self, store: Store, id: &str, command_line: CommandLine) {
        let log = Log::new(store, id, command_line, self.project.engine.keyring());
        self.checkpoint.state.lock().log = Some(log);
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
            Some(checkpoint) => checkpoint.records(keyring)?,
            None => log.reopen(keyring)?,
        };
        let converted: Option<String> =
            saved.version1.as_ref().map(|_| records.iter().map(state_files::json_line).collect());
        let mut earlier = Earlier::default();
        for record in records {
            earlier.add(record);
        }
        let accepts_exec = resuming.force || self.vet(&earlier, resuming, &ask)?;
        if resuming.unknown_commands == UnknownCommands::Ask
            && !earlier.unknown_commands().is_empty()
        {
            ask_about_unknown(&earlier, ask)?;
        }
        let resumed = Record::Resumed(resuming.unknown_commands);
        log.add(converted.clone().unwrap_or_default().into_bytes())?;
        log.add(state_files::json_line(&resumed).into_bytes())?;
        log.flush()?;
        if converted.is_some() {
            state_files::remove(&version1::path(&log.store))?;
        }
        log.write_heading(false)?;
        earlier.add(resumed);
        self.restore_cached_facts(&earlier);
        let state = &mut *self.checkpoint.state.lock();
        state.accepts_exec = accepts_exec;
        (state.log, state.earlier, state.is_forced) = (Some(log), earlier, resuming.force);
        Ok(())
    }

    /// What can be said without asking a host. Returns whether single commands since are accepted.
    fn vet(
        &self,
        earlier: &Earlier,
        resuming: Resuming,
        ask: impl Fn(&str) -> bool,
    ) -> Result<bool> {
        let mended = self.refuse_after_later_run(earlier)?;
        if let Some((host, task)) = earlier.changed_after_failure() {
            return Err(doubt(format!(
                "`{task}` acted on {host} after the failure, and may have taken back what came before"
            )));
        }
        let problem = "converge 0.1.0 saved this run, and did not note what its tasks used";
        let question = format!("Careful: {problem}.\nAre its variables and files as they were?");
        if earlier.lacks_inputs() && !ask(&question) {
            return Err(doubt(problem));
        }
        let Some(host) = mended.filter(|_| !resuming.after_exec) else {
            return Ok(resuming.after_exec);
        };
        let question = format!(
            "Careful: a single command has changed {host} meanwhile.\nDoes all that the run did there still stand?"
        );
        if ask(&question) { Ok(true) } else { Err(after_exec(&host)) }
    }

    fn restore_cached_facts(&self, earlier: &Earlier) {
        for (host, facts) in &earlier.cached {
            if let Some(facts) =
                facts.value(&self.checkpoint.secrets).and_then(|it| it.as_map().cloned())
            {
                self.memory.begin_with(host.as_str().into(), facts);
                self.checkpoint.state.lock().cached.insert(host.as_str().into());
            }
        }
    }

    /// Returns whether the run can be resumed. By now more of `command_line` may be known to be secret.
    pub fn leave_checkpoint(&self, is_over: bool, command_line: CommandLine) -> Result<bool> {
        let Some(mut log) = self.checkpoint.state.lock().log.take() else { return Ok(false) };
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
    pub(crate) fn drop_checkpoint(&self) {
        let log = self.checkpoint.state.lock().log.take();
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
