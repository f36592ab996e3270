//! Which hosts are undone together: never more than the run changed together.

use std::cmp::Reverse;

use converge_lang::Value;
use converge_project::HostName;
use indexmap::IndexMap;

use super::choice::History;

/// What one inventory name is to undo.
pub(super) struct Share {
    pub host: HostName,
    /// With the other names that lead to the same journals.
    pub names: Vec<HostName>,
    /// Its entry in the host's history.
    pub run: Value,
    pub parts: Vec<String>,
    history: usize,
    /// Whether another login on the same machine has a share too.
    shares_machine: bool,
}

/// Gives each part of the run to one name. Also returns the names with nothing to do, and why.
pub(super) fn share_out(id: &str, histories: &[History]) -> (Vec<Share>, Vec<(HostName, String)>) {
    let (mut shares, mut idle) = (Vec::<Share>::new(), Vec::new());
    let mut order: Vec<_> = histories.iter().enumerate().collect();
    order.sort_by_cached_key(|(_, it)| Reverse(it.run(id).map(|run| list(run, "parts").len())));
    for (index, history) in order {
        let host = history.host.clone();
        let Some(run) = history.run(id).filter(|run| history.is_due(run)) else {
            let is_known = history.run(id).is_some();
            let reason = if is_known { "has been undone already" } else { "left no journal here" };
            idle.push((host, reason.to_owned()));
            continue;
        };
        let all = list(run, "parts");
        let owner = |part: &String| shares.iter().position(|share| share.parts.contains(part));
        let parts: Vec<_> = all.iter().filter(|part| owner(part).is_none()).cloned().collect();
        if let Some(owner) = all.iter().find_map(owner).filter(|_| parts.is_empty()) {
            idle.push((
                host.clone(),
                format!("is undone as {}, the same machine", shares[owner].host),
            ));
            shares[owner].names.push(host);
            continue;
        }
        let is_same = |share: &Share| {
            let machines = histories[share.history].machine.as_ref().zip(history.machine.as_ref());
            machines.is_some_and(|(one, other)| one.address == other.address)
        };
        let (shares_machine, names) = (shares.iter().any(is_same), vec![host.clone()]);
        shares.push(Share { host, names, run: run.clone(), parts, history: index, shares_machine });
    }
    (shares, idle)
}

/// The batch that the run came to last goes first.
pub(super) fn of(mut shares: Vec<Share>, forks: usize) -> Vec<Vec<Share>> {
    shares.sort_by_key(|share| Reverse(share.run.get("began").and_then(Value::as_int)));
    // The strictest limit on any host holds for all.
    let limits = shares.iter().filter_map(|share| share.run.get("at_once")?.as_int());
    let limit = limits.filter_map(|limit| usize::try_from(limit).ok()).fold(forks, usize::min);
    let mut batches = IndexMap::<_, Vec<Share>>::new();
    for share in shares {
        let alone = share.shares_machine.then(|| share.host.clone());
        batches.entry((list(&share.run, "batches"), alone)).or_default().push(share);
    }
    let mut waves = Vec::new();
    for mut batch in batches.into_values() {
        while !batch.is_empty() {
            waves.push(batch.drain(..limit.clamp(1, batch.len())).collect());
        }
    }
    waves
}

fn list(run: &Value, key: &str) -> Vec<String> {
    run.get(key).into_iter().flat_map(Value::one_or_many).map(Value::to_string).collect()
}
