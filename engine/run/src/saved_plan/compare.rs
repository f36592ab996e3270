//! How what a dry run finds now differs from a saved plan, in words.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use converge_lang::{Result, secrets};

use super::change::{Change, ChangeKind};
use super::digest::{Digest, Key};
use super::format::SavedPlan;
use super::inputs;

/// What one task does on one machine, for however many hosts.
#[derive(Default)]
struct Work<'a> {
    changes: BTreeSet<&'a Change>,
    arguments: BTreeSet<&'a Digest>,
    is_unknown: bool,
    is_change: bool,
    failure: Option<&'a str>,
}

impl SavedPlan {
    /// Needs no host.
    pub fn changed_inputs(&self, sources: &[(String, PathBuf)], key: &Key) -> Result<Vec<String>> {
        let now = inputs::digests(sources, key)?;
        Ok(differing(&self.inputs, &now, |name| format!("`{name}`")))
    }

    /// Needs no host either. `now` has only seen its inventory.
    pub fn changed_variables(&self, now: &Self) -> Vec<String> {
        differing(&self.variables, &now.variables, str::to_owned)
    }

    pub fn differences(&self, now: &Self) -> Vec<String> {
        let addresses = |plan: &Self| -> BTreeMap<_, _> {
            plan.hosts.iter().map(|(name, host)| (name.clone(), host.address.clone())).collect()
        };
        let (planned, present) = (self.work(), now.work());
        let failed: BTreeSet<_> = present
            .iter()
            .filter(|(_, work)| work.failure.is_some())
            .map(|((machine, _), _)| *machine)
            .collect();
        let mut found = if failed.is_empty() {
            differing(&addresses(self), &addresses(now), |name| format!("the host {name}"))
        } else {
            Vec::new()
        };

        let name =
            |id: &str| if self.tasks.contains_key(id) { self.name_of(id) } else { now.name_of(id) };
        let mut keys = Vec::from_iter(BTreeSet::from_iter(planned.keys().chain(present.keys())));
        keys.sort_by_key(|(machine, id)| (*machine, name(id).order));
        let nothing = Work::default();
        for key @ (machine, id) in keys {
            let (old, new) =
                (planned.get(key).unwrap_or(&nothing), present.get(key).unwrap_or(&nothing));
            // What follows a failure was never looked at.
            if new.failure.is_some() || !failed.contains(machine) {
                found.extend(
                    old.differences(new)
                        .iter()
                        .map(|what| format!("{machine}: {} {what}", name(id))),
                );
            }
        }
        found.iter().map(|line| secrets::mask(line).into_owned()).collect()
    }

    fn work(&self) -> BTreeMap<(&str, &str), Work<'_>> {
        let mut all = BTreeMap::<_, Work>::new();
        for (host, steps) in self.hosts.iter().map(|(name, host)| (name, &host.steps)) {
            for (id, step) in steps {
                let shared = step.changes.iter().find_map(|change| change.on.as_ref());
                let work = all.entry((&**shared.unwrap_or(host), &**id)).or_default();
                work.changes.extend(&step.changes);
                work.arguments.extend(&step.arguments);
                work.is_unknown |= step.is_unknown;
                work.is_change |= step.is_change;
                work.failure = work.failure.or(step.failure.as_deref());
            }
        }
        all
    }
}

fn differing<T: PartialEq>(
    old: &BTreeMap<String, T>,
    new: &BTreeMap<String, T>,
    named: impl Fn(&str) -> String,
) -> Vec<String> {
    let verdict = |name: &String| match (old.get(name), new.get(name)) {
        (old, new) if old == new => None,
        (None, _) => Some(format!("{} is new", named(name))),
        (_, None) => Some(format!("{} is gone", named(name))),
        _ => Some(format!("{} has changed", named(name))),
    };
    BTreeSet::from_iter(old.keys().chain(new.keys())).into_iter().filter_map(verdict).collect()
}

impl Work<'_> {
    fn differences(&self, now: &Self) -> Vec<String> {
        if let Some(failure) = now.failure {
            return vec![format!("would now fail: {failure}")];
        }
        let is_same = |one: &Change, other: &Change| {
            (&one.before, &one.action) == (&other.before, &other.action)
        };
        let mut found = indexmap::IndexSet::new();
        for new in
            now.changes.iter().filter(|new| !self.changes.iter().any(|old| is_same(old, new)))
        {
            let kin: Vec<_> =
                self.changes.iter().filter(|old| old.subject == new.subject).collect();
            found.insert(match kin.first() {
                None => format!("would now also do this: {new}"),
                Some(_) if kin.iter().all(|old| old.before != new.before) => {
                    format!("finds {} changed on the host", new.what)
                }
                Some(_) if new.kind == ChangeKind::File => {
                    format!("would now give {} other content or attributes", new.what)
                }
                Some(_) => format!("would now do something else to {}", new.what),
            });
        }
        let is_left = |old: &Change| now.changes.iter().any(|new| old.subject == new.subject);
        found.extend(
            self.changes
                .iter()
                .filter(|old| !is_left(old))
                .map(|old| format!("would no longer do this: {old}")),
        );
        if found.is_empty() {
            found.extend(self.other_difference(now).map(String::from));
        }
        found.into_iter().collect()
    }

    fn other_difference(&self, now: &Self) -> Option<&'static str> {
        let is_opaque = self.changes.iter().any(|change| change.kind != ChangeKind::File);
        match () {
            () if now.is_unknown && !self.is_unknown => Some("is now unknown"),
            () if now.is_unknown != self.is_unknown => Some("is no longer unknown"),
            () if now.is_change && !self.is_change => Some("would now change something"),
            () if now.is_change != self.is_change => Some("would no longer change anything"),
            () if is_opaque && now.arguments != self.arguments => Some("has other arguments now"),
            () => None,
        }
    }
}
