//! Which run to undo.

use std::collections::{BTreeSet, HashMap};

use converge_contract::Failure;
use converge_host::Machine;
use converge_lang::Value;
use converge_project::HostName;

use crate::ledger::{Ledger, LedgerKind};

/// What `converge_history` says of a host.
pub(super) struct History {
    pub host: HostName,
    pub machine: Option<Machine>,
    pub runs: Vec<Value>,
    /// `--force` goes on with what `--partial` has left.
    pub is_forced: bool,
}

impl History {
    pub fn run(&self, id: &str) -> Option<&Value> {
        self.runs.iter().find(|run| text(run, "id") == id)
    }

    pub fn is_due(&self, run: &Value) -> bool {
        match text(run, "state") {
            "undone" => false,
            "partial" => self.is_forced,
            _ => true,
        }
    }

    fn is_of(&self, machine: &Machine) -> bool {
        self.machine.as_ref().is_some_and(|own| own.may_be(machine))
    }
}

pub(super) fn text<'a>(run: &'a Value, key: &str) -> &'a str {
    run.get(key).and_then(Value::as_str).unwrap_or_default()
}

/// One run for all hosts: each host's own last one could be weeks old, and long since built upon.
pub(super) fn choose(
    named: Option<&str>,
    histories: &[History],
    ledger: Option<&Ledger>,
) -> Result<String, Failure> {
    if let Some(id) = named {
        return match histories.iter().any(|history| history.run(id).is_some()) {
            true => Ok(id.to_owned()),
            false => Err(Failure::new(format!(
                "none of the hosts has a journal of the run `{id}`; `converge history` lists the runs"
            ))),
        };
    }
    let due = histories.iter().flat_map(|it| it.runs.iter().filter(|run| it.is_due(run)));
    let latest = due.map(|run| text(run, "id")).max();
    if let Some(ledger) = ledger {
        refuse_after_unjournaled(latest, histories, ledger)?;
    }
    latest.map(String::from).ok_or_else(|| Failure::new("there is no run to undo"))
}

fn refuse_after_unjournaled(
    latest: Option<&str>,
    histories: &[History],
    ledger: &Ledger,
) -> Result<(), Failure> {
    for other in ledger.others()?.iter().rev() {
        let (id, command) = (&other.heading.id, &other.heading.command);
        if other.heading.kind == LedgerKind::Undo || Some(&**id) <= latest {
            continue;
        }
        // A single command is work by hand, against which every path and unit is checked anyway.
        let is_ad_hoc = other.heading.kind == LedgerKind::AdHoc;
        for change in other.changes.iter().filter(|change| !(is_ad_hoc && change.is_command)) {
            let mut names = histories.iter().filter(|history| history.is_of(&change.machine));
            let Some(History { host, .. }) = names.clone().next() else { continue };
            if names.any(|history| history.run(id).is_some()) {
                continue;
            }
            let problem = format!("the run {id} of {command} changed {host} and left no journal");
            return Err(Failure::new(match latest {
                Some(latest) => format!(
                    "nothing was undone, since {problem}.\n\
                     `converge undo {latest}` takes back the earlier run all the same"
                ),
                None => format!("there is no run to undo: {problem}"),
            }));
        }
    }
    Ok(())
}

/// For each host, the others that the run changed on its behalf and whose journal is not at hand.
pub(super) fn delegates_left_out(
    id: &str,
    histories: &[History],
    ledger: Option<&Ledger>,
) -> HashMap<String, BTreeSet<String>> {
    let others = ledger.and_then(|ledger| ledger.others().ok()).unwrap_or_default();
    let changes = others.into_iter().filter(|run| run.heading.id == id).flat_map(|run| run.changes);
    let mut delegates = HashMap::<_, BTreeSet<_>>::new();
    for change in changes.filter(|change| change.host != change.for_host) {
        if !histories.iter().any(|it| it.is_of(&change.machine) && it.run(id).is_some()) {
            delegates.entry(change.for_host).or_default().insert(change.host);
        }
    }
    delegates
}
