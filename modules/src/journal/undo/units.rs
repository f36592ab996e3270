//! Puts units back as the run found them, in an order that systemd accepts.

use converge_host::journal::{Entry, Line};
use indexmap::IndexMap;

use super::call::Call;
use crate::journal::parts::Part;
use crate::prelude::*;
use converge_contract::Subject;
use converge_contract::registry;

/// Both by name, without `.service`.
pub(super) struct Units {
    all: IndexMap<String, Unit>,
    /// Those that stay as they are, and what has been done to each since the run.
    pub obstacles: IndexMap<String, String>,
}

#[derive(Default)]
struct Unit {
    part: usize,
    /// The first value of each property that the run changed.
    found: IndexMap<String, String>,
    /// The last that it gave each, where that is sure.
    left: IndexMap<String, String>,
    /// Whether the run started it, and so with its own files.
    was_started: bool,
    /// `restarted` or `reloaded`, if a task did that to it.
    refreshed: Option<String>,
}

impl Units {
    pub fn of(lines: &[(usize, &Line)], is_cut_off: bool) -> Self {
        let is_handler = |task: &str| {
            lines.iter().any(|(_, it)| matches!(it.entry, Entry::Handler { .. }) && it.task == task)
        };
        let mut units = IndexMap::<String, Unit>::new();
        for (number, (part, line)) in (1..).zip(lines) {
            let Entry::Unit { name, property, before, after } = &line.entry else { continue };
            let unit = units.entry(bare(name).to_owned()).or_default();
            unit.part = *part;
            unit.found.entry(property.clone()).or_insert_with(|| before.clone());
            // A run that was killed may not have made its last change.
            match after.as_deref().filter(|_| !is_cut_off || number < lines.len()) {
                Some("restarted" | "reloaded") => {
                    unit.left.insert(property.clone(), "started".into())
                }
                Some(after) => unit.left.insert(property.clone(), after.into()),
                None => unit.left.shift_remove(property),
            };
            unit.was_started |= before == "stopped";
            match after.as_deref() {
                Some("reloaded") if unit.refreshed.is_some() => {}
                Some("restarted" | "reloaded") if !is_handler(&line.task) => {
                    unit.refreshed.clone_from(after);
                }
                _ => {}
            }
        }
        Self { all: units, obstacles: IndexMap::new() }
    }

    /// Leaves out those on which undoing would override what someone has done since.
    pub async fn survey(
        &mut self,
        parts: &[Part],
        has_files: bool,
        force: bool,
        task: &Task,
    ) -> Result<()> {
        for (name, unit) in &mut self.all {
            match unit.change_since(name, parts, has_files, task).await? {
                // If it runs, that is with the run's files.
                Some(_) if force => unit.was_started = true,
                Some(change) => _ = self.obstacles.insert(name.clone(), change.into()),
                None => {}
            }
        }
        self.all.retain(|name, _| !self.obstacles.contains_key(name));
        Ok(())
    }

    /// As an earlier try has.
    pub fn leave(&mut self, names: &[String]) {
        for (name, _) in self.all.extract_if(.., |name, _| names.contains(name)) {
            self.obstacles.insert(name, "changed".into());
        }
    }

    pub fn is_to_stay(&self, name: &str) -> bool {
        self.obstacles.contains_key(bare(name))
            || self.all.get(bare(name)).is_some_and(|unit| unit.had("state", "stopped"))
    }

    pub fn effects(&self) -> impl Iterator<Item = Effect> {
        self.all.iter().map(|(name, unit)| {
            let found = Map::from_iter(unit.found.clone());
            Effect::state(Subject::Unit, name, Some(Map::new()), Some(found))
        })
    }

    /// What needs the unit's files to be still there. The last to be changed comes first.
    pub fn before_files(&self, parts: &[Part], has_files: bool) -> Vec<Call> {
        let mut calls = Vec::new();
        for (name, unit) in self.all.iter().rev() {
            if unit.had("state", "stopped") || unit.was_started && has_files {
                calls.extend(unit.call(name, "state", "stopped", parts));
            }
            if unit.had("enabled", "False") {
                calls.extend(unit.call(name, "enabled", "False", parts));
            }
        }
        calls
    }

    /// Tells another try that these may be stopped, by [`Self::before_files`] and nobody else.
    pub fn stopped_meanwhile(&self, has_files: bool) -> impl Iterator<Item = (usize, Entry)> {
        let is_paused =
            move |unit: &Unit| has_files && unit.was_started && unit.had("state", "started");
        self.all.iter().filter(move |(_, unit)| is_paused(unit)).map(|(name, unit)| {
            let (name, property, before) = (name.clone(), "state".into(), "started".into());
            (unit.part, Entry::Unit { name, property, before, after: None })
        })
    }

    /// A masked unit can be neither enabled nor started.
    pub fn after_files(&self, parts: &[Part], has_files: bool) -> Vec<Call> {
        let order =
            [("masked", "False"), ("enabled", "True"), ("state", "started"), ("masked", "True")];
        let mut calls = Vec::new();
        for (property, value) in order {
            for (name, unit) in self.all.iter().rev().filter(|(_, unit)| unit.had(property, value))
            {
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

    /// One that someone has put back as the run found it needs nothing more, unless it runs with
    /// files that are to go.
    async fn change_since(
        &self,
        name: &str,
        parts: &[Part],
        has_files: bool,
        task: &Task,
    ) -> Result<Option<&'static str>> {
        let mut due: Vec<_> = self.left.iter().map(|(key, value)| (&**key, &**value)).collect();
        due.retain(|(property, left)| self.had(property, left) || has_files && *left == "stopped");
        if (self.had("state", "started") || self.had("enabled", "True"))
            && !self.found.contains_key("masked")
        {
            due.push(("masked", "False"));
        }
        for (property, left) in due {
            let Some(call) = self.call(name, property, left, parts) else { continue };
            match call.plan(task).await {
                Ok(plan) if plan.effects().is_empty() || left == "started" && has_died(&plan) => {}
                Ok(_) => return Ok(Some(opposite(property, left))),
                Err(failure) if failure.unreachable => return Err(failure),
                // The run may have removed its file.
                Err(_) => {}
            }
        }
        Ok(None)
    }

    fn call(&self, name: &str, property: &str, value: &str, parts: &[Part]) -> Option<Call> {
        Some(Call {
            account: parts[self.part].account.clone(),
            environment: Vec::new(),
            module: registry::find(if property == "masked" { "systemd" } else { "service" })?,
            arguments: map! { "name" => name, property => value },
            what: format!("setting `{property}: {}` for the unit `{name}`", value.to_lowercase()),
        })
    }
}

/// Nobody has stopped it then. That is what a bad file does, and what `undo` is for.
fn has_died(plan: &Plan) -> bool {
    let state = plan.predicted.values.get("status").and_then(|status| status.get("ActiveState"));
    state.and_then(Value::as_str).is_some_and(|state| state != "inactive")
}

fn opposite(property: &str, value: &str) -> &'static str {
    match (property, value) {
        ("enabled", "True") => "disabled",
        ("enabled", _) => "enabled",
        ("masked", "True") => "unmasked",
        ("masked", _) => "masked",
        (_, "started") => "stopped",
        _ => "started",
    }
}

fn bare(name: &str) -> &str {
    name.trim_end_matches(".service")
}
