//! What `converge history` and `converge undo` run on each host.

mod edits;
mod history;
mod undo;

use converge_host::journal::{Entry, KeptRun, KeptRuns};
use converge_host::{Account, Reader};

use crate::contract::{StateChange, Subject};
use crate::prelude::*;

/// The modules whose calls a host's journal may have us repeat. None can reach the controller's files.
pub const REPEATABLE: [&str; 11] = [
    "command",
    "docker_compose_v2",
    "docker_container",
    "mount",
    "raw",
    "reboot",
    "service",
    "shell",
    "sysctl",
    "systemd_service",
    "ufw",
];

pub fn modules() -> Vec<Declaration> {
    vec![declare::<history::History>(), declare::<undo::Undo>()]
}

/// One account's part of a run.
#[derive(Clone)]
struct Part {
    account: Account,
    host: Reader,
    run: KeptRun,
}

/// The journals of the login account, of the task's own, and of all that those name.
async fn read_parts(task: &Task) -> Result<Vec<Part>> {
    let own = task.host.login().await?;
    let mut accounts = vec![Account::Login];
    accounts.extend(own.is_escalated.then(|| task.controller.becoming(&own.user)).transpose()?);
    let (mut parts, mut next) = (Vec::<Part>::new(), 0);
    while let Some(account) = accounts.get(next).cloned() {
        next += 1;
        let host = task.host.for_account(account.clone());
        let runs = match host.read(KeptRuns).await {
            Err(error) if account != Account::Login => {
                task.warn(format!(
                    "another account's journal cannot be read, and is left out: {error}"
                ));
                continue;
            }
            runs => runs?,
        };
        for run in runs {
            for line in &run.lines {
                let Entry::Account { user } = &line.entry else { continue };
                accounts.extend(
                    Some(task.controller.becoming(user)?).filter(|new| !accounts.contains(new)),
                );
            }
            if parts.iter().all(|part| part.run.folder != run.folder) {
                parts.push(Part { account: account.clone(), host: host.clone(), run });
            }
        }
    }
    Ok(parts)
}

fn has(parts: &[Part], is_wanted: fn(&Entry) -> bool) -> bool {
    parts.iter().flat_map(|part| &part.run.lines).any(|line| is_wanted(&line.entry))
}

/// What must be journaled before a unit is changed.
pub(crate) fn unit_entries(effect: &Effect) -> Vec<Entry> {
    let Effect::State(StateChange { subject: Subject::Unit, name, before: Some(before), .. }) =
        effect
    else {
        return Vec::new();
    };
    let entry = |(property, before): (&Value, &Value)| Entry::Unit {
        name: name.clone(),
        property: property.to_string(),
        before: before.to_string(),
    };
    before.iter().map(entry).collect()
}

/// Whether `undo` takes it back.
pub fn is_reversible(effect: &Effect) -> bool {
    matches!(effect, Effect::File(_)) || !unit_entries(effect).is_empty()
}
