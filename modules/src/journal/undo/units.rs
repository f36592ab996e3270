//! Puts units back as the run found them, in an order that systemd accepts.

use converge_host::journal::{Entry, Line};
use indexmap::IndexMap;

use super::call::Call;
use crate::contract::Subject;
use crate::journal::parts::Part;
use crate::prelude::*;
use crate::registry;

/// By name, without `.service`.
pub(super) struct Units(IndexMap<String, Unit>);

#[derive(Default)]
struct Unit {
    part: usize,
    /// The first value of each property that the run changed.
    found: IndexMap<String, String>,
    /// Whether the run started it, and so with its own files.
    was_started: bool,
    /// `restarted` or `reloaded`, if a task did that to it.
    refreshed: Option<String>,
}

impl Units {
    pub fn of(lines: &[(usize, &Line)]) -> Self {
        let is_handler = |task: &str| {
            lines.iter().any(|(_, it)| matches!(it.entry, Entry::Handler { .. }) && it.task == task)
        };
        let mut units = IndexMap::<String, Unit>::new();
        for (part, line) in lines {
            let Entry::Unit { name, property, before, after } = &line.entry else { continue };
            let unit = units.entry(bare(name).to_owned()).or_default();
            unit.part = *part;
            unit.found.entry(property.clone()).or_insert_with(|| before.clone());
            unit.was_started |= before == "stopped";
            match after.as_deref() {
                Some("reloaded") if unit.refreshed.is_some() => {}
                Some("restarted" | "reloaded") if !is_handler(&line.task) => {
                    unit.refreshed.clone_from(after);
                }
                _ => {}
            }
        }
        Self(units)
    }

    pub fn stays_stopped(&self, name: &str) -> bool {
        self.0.get(bare(name)).is_some_and(|unit| unit.had("state", "stopped"))
    }

    pub fn effects(&self) -> impl Iterator<Item = Effect> {
        self.0.iter().map(|(name, unit)| {
            let found = Map::from_iter(unit.found.clone());
            Effect::state(Subject::Unit, name, Some(Map::new()), Some(found))
        })
    }

    /// What needs the unit's files to be still there. The last to be changed comes first.
    pub fn before_files(&self, parts: &[Part], has_files: bool) -> Vec<Call> {
        let mut calls = Vec::new();
        for (name, unit) in self.0.iter().rev() {
            if unit.had("state", "stopped") || unit.was_started && has_files {
                calls.extend(unit.call(name, "state", "stopped", parts));
            }
            if unit.had("enabled", "False") {
                calls.extend(unit.call(name, "enabled", "False", parts));
            }
        }
        calls
    }

    /// A masked unit can be neither enabled nor started.
    pub fn after_files(&self, parts: &[Part], has_files: bool) -> Vec<Call> {
        let order =
            [("masked", "False"), ("enabled", "True"), ("state", "started"), ("masked", "True")];
        let mut calls = Vec::new();
        for (property, value) in order {
            for (name, unit) in self.0.iter().rev().filter(|(_, unit)| unit.had(property, value)) {
                let is_stale = property == "state" && has_files && !unit.was_started;
                let value = unit.refreshed.as_deref().filter(|_| is_stale).unwrap_or(value);
                calls.extend(unit.call(name, property, value, parts));
            }
        }
        calls
    }
}

impl Unit {
    fn had(&self, property: &str, value: &str) -> bool {
        self.found.get(property).is_some_and(|found| found == value)
    }

    fn call(&self, name: &str, property: &str, value: &str, parts: &[Part]) -> Option<Call> {
        Some(Call {
            account: parts[self.part].account.clone(),
            module: registry::find(if property == "masked" { "systemd" } else { "service" })?,
            arguments: map! { "name" => name, property => value },
            what: format!("setting `{property}: {}` for the unit `{name}`", value.to_lowercase()),
        })
    }
}

fn bare(name: &str) -> &str {
    name.trim_end_matches(".service")
}
