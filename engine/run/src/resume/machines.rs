//! Whether a name still means the machine that the earlier steps were taken on, and whether
//! another run has been there since.

use std::collections::HashMap;
use std::sync::Arc;

use converge_host::journal::{Entry, KeptRuns};
use converge_host::{Account, Endpoint, HostError, Machine};
use converge_lang::{Diagnostic, Result};
use converge_project::HostName;
use converge_project::playbook::Keyword;

use super::{Earlier, State, doubt, refusal};
use crate::Runner;
use crate::ledger::{Change, LedgerKind, OtherRun};
use crate::task::{Site, Visit};

/// Whether the host answered. By name, way in, account, and whether a journal was looked for.
pub(super) type Visits = HashMap<(String, Endpoint, Account, bool), bool>;

impl Runner {
    /// Returns a host that single commands have changed meanwhile. That is how one is mended.
    pub(super) fn refuse_after_later_run(&self, earlier: &Earlier) -> Result<Option<String>> {
        let Some(ledger) = &self.options.ledger else { return Ok(None) };
        let mut mended = None;
        for OtherRun { heading, changes } in ledger.others()? {
            let comes_between = |change: &&Change| {
                let mut machines = earlier.machines.values().flatten();
                let is_same_machine = machines
                    .any(|(machine, at)| change.at > *at && machine.may_be(&change.machine));
                let track = earlier.tracks.get(&change.host);
                let is_same_name = heading.folder == ledger.heading.folder
                    && track.is_some_and(|track| change.at > track.at);
                is_same_machine || is_same_name
            };
            let Some(Change { host, .. }) = changes.iter().find(comes_between) else { continue };
            let (id, command) = (&heading.id, &heading.command);
            return Err(doubt(match heading.kind {
                LedgerKind::AdHoc => {
                    mended = Some(host.clone());
                    continue;
                }
                LedgerKind::Undo => format!("`converge undo` has changed {host} meanwhile"),
                LedgerKind::Playbook => {
                    format!("the later run {id} of {command} has changed {host}")
                }
            }));
        }
        Ok(mended)
    }

    /// A host that did not answer for its finished tasks must not get new ones unchecked.
    pub(super) async fn check_way_in(&self, site: &Arc<Site>, name: &HostName) -> Result<()> {
        let is_unchecked = |state: &State| {
            !state.entered.contains(name)
                && state.visits.iter().any(|(key, has_answered)| key.0 == **name && !has_answered)
        };
        if !is_unchecked(&self.checkpoint.state.lock())
            || site.task.frame.own(Keyword::DelegateTo).is_some()
        {
            return Ok(());
        }
        let host = site.writer(name).ok().filter(|it| !matches!(it.endpoint(), Endpoint::Local(_)));
        let Some(visit) = host.map(|host| Visit::to(name.clone(), host)) else { return Ok(()) };
        self.checkpoint.state.lock().entered.insert(name.clone());
        if self.is_silent(&visit) && visit.host.machine().await.is_ok() {
            let reason = format!("{name} did not answer while its finished tasks were checked");
            return Err(refusal(reason).hint("it does now, so resume again"));
        }
        self.check_machine(&visit, false).await
    }

    /// Whether it is known to be no use to ask this host anything.
    pub(crate) fn is_silent(&self, visit: &Visit) -> bool {
        let visits = &self.checkpoint.state.lock().visits;
        [false, true]
            .iter()
            .any(|is_journaled| visits.get(&key(visit, *is_journaled)) == Some(&false))
    }

    /// A host may not answer since the run itself has closed that way in. Then nothing is checked.
    pub(super) async fn check_machine(&self, visit: &Visit, is_journaled: bool) -> Result<()> {
        let key = key(visit, is_journaled);
        if self.is_silent(visit) || self.checkpoint.state.lock().visits.contains_key(&key) {
            return Ok(());
        }
        let (name, address) = (&visit.name, visit.host.endpoint().address());
        let now = visit.host.machine().await.ok();
        let known: Vec<Machine> = {
            let state = &mut *self.checkpoint.state.lock();
            state.visits.insert(key, now.is_some());
            let known = state.earlier.machines.get(&**name).into_iter().flatten();
            known.map(|(machine, _)| machine.clone()).collect()
        };
        let is_it = |machine: &Machine| match &now {
            Some(now) => now.is_surely(machine),
            None => machine.address == address,
        };
        if let Some(was) = known.first().filter(|_| !known.iter().any(is_it)) {
            return Err(doubt(format!(
                "{name} is not the machine that it was: that was {} at {}, with the id {}",
                was.hostname, was.address, was.id
            )));
        }
        if now.is_some() && (is_journaled || !matches!(visit.host.endpoint(), Endpoint::Local(_))) {
            self.check_journal(visit, is_journaled).await?;
        }
        Ok(())
    }

    /// The journal also knows of other controllers' runs, and goes back in time with a snapshot.
    async fn check_journal(&self, Visit { name, host, .. }: &Visit, is_due: bool) -> Result<()> {
        let Some(id) = self.checkpoint.state.lock().log.as_ref().map(|log| log.run.id()) else {
            return Ok(());
        };
        let runs = match host.read(KeptRuns).await {
            Ok(runs) => runs,
            Err(HostError::Failed(_)) if !is_due => return Ok(()),
            Err(error) => return Err(doubt(format!("the journal of {name} is in doubt: {error}"))),
        };
        for run in &runs {
            let is_undone = run.has(|entry| matches!(entry, Entry::Restored | Entry::Undone));
            let is_ad_hoc =
                run.has(|it| matches!(it, Entry::Started(start) if start.command == "exec"));
            if run.id() == id && is_undone {
                return Err(doubt(format!("the run has been undone on {name}")));
            }
            if run.id() > &*id && !is_ad_hoc {
                return Err(doubt(format!("the later run {} has changed {name}", run.id())));
            }
            if run.id() > &*id && !self.checkpoint.state.lock().accepts_exec {
                return Err(after_exec(name));
            }
        }
        match is_due && runs.iter().all(|run| run.id() != id) {
            true => Err(doubt(format!(
                "{name} has no journal of the run, as after going back to a snapshot or changing the user"
            ))),
            false => Ok(()),
        }
    }
}

pub(super) fn after_exec(host: &str) -> Diagnostic {
    refusal(format!("a single command has changed {host} meanwhile")).hint(
        "if that took back nothing of the run, `converge resume --after-exec` goes on and checks all else",
    )
}

fn key(visit: &Visit, is_journaled: bool) -> (String, Endpoint, Account, bool) {
    let Visit { name, host, .. } = visit;
    (name.to_string(), host.endpoint().clone(), host.account().clone(), is_journaled)
}
