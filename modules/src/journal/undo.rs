use std::collections::HashSet;

use converge_host::Writer;
use converge_host::journal::{Entry, Line};
use converge_lang::json;
use indexmap::IndexSet;

use super::{Part, REPEATABLE, edits, has, read_parts};
use crate::contract::Subject;
use crate::prelude::*;
use crate::registry;

/// Takes back what a run did to files and units, and runs its handlers again. `converge undo` calls it.
#[derive(Params)]
#[module(name = "converge.journal.converge_undo", returns("handlers", "irreversible", "msg"))]
pub struct Undo {
    /// The run's id.
    run: String,
    /// Also overwrite what has been edited since.
    force: bool,
}

/// The lines of all accounts in the order that they were written.
type Lines = Vec<(Part, Line)>;

impl Module for Undo {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let mut parts = read_parts(task).await?;
        parts.retain(|part| part.run.id() == self.run);
        if parts.is_empty() || has(&parts, |entry| matches!(entry, Entry::Undone)) {
            let reason =
                if parts.is_empty() { "left no journal here" } else { "has been undone already" };
            return Ok(Outcome {
                is_message: true,
                ..Outcome::default().with("msg", format!("{} {reason}", self.run))
            }
            .into());
        }
        let survey = edits::survey(&parts).await?;
        if !survey.edited.is_empty() && !self.force {
            let message = format!(
                "nothing was undone, since these have been edited after the run; `--force` overwrites them:{}",
                listed(&survey.edited)
            );
            return Err(Failure::new(message).with("edited", survey.edited));
        }
        let lines = merged(&parts);
        let (handlers, mut irreversible) = handlers(&lines);
        irreversible.extend(
            survey.lost.iter().map(|path| format!("{path}: no copy was kept, for its size")),
        );
        irreversible.extend(irreversible_entries(&lines));
        if !has(&parts, |entry| matches!(entry, Entry::Finished)) {
            irreversible.insert("whatever commands it ran last, since it was cut off".into());
        }
        let effects: Vec<_> = survey.effects.into_iter().chain(unit_effects(&lines)).collect();
        let names: Vec<_> = handlers.iter().map(|(_, line)| line.task.clone()).collect();
        let mut plan = Plan::new(self.outcome(&effects, names, Vec::from_iter(irreversible)));
        let task = task.clone();
        plan.perform(effects, |host, outcome| async move {
            take_back(&lines, &host, &task).await?;
            for (part, line) in &handlers {
                repeat(part, line, &host, &task).await?;
            }
            for part in &parts {
                host.as_account(part.account.clone()).mark_undone(&part.run).await?;
            }
            Ok(outcome)
        });
        Ok(plan)
    }
}

impl Undo {
    fn outcome(
        &self,
        effects: &[Effect],
        handlers: Vec<String>,
        irreversible: Vec<String>,
    ) -> Outcome {
        let changes: Vec<_> = effects
            .iter()
            .map(Effect::summary)
            .map(|(sign, what)| format!("{sign} {what}"))
            .collect();
        let section = |title: &str, items: &[String]| {
            if items.is_empty() { String::new() } else { format!("\n{title}{}", listed(items)) }
        };
        let text = format!(
            "{}{}{}{}",
            self.run,
            listed(&changes),
            section("Handlers:", &handlers),
            section("Cannot be reversed:", &irreversible)
        );
        let changed = !changes.is_empty() || !handlers.is_empty();
        Outcome {
            changed,
            is_message: true,
            ..Outcome::new(
                map! { "msg" => text, "handlers" => handlers, "irreversible" => irreversible },
            )
        }
    }
}

fn listed(items: &[String]) -> String {
    items.iter().map(|item| format!("\n  {item}")).collect()
}

fn merged(parts: &[Part]) -> Lines {
    let mut lines = Lines::new();
    for part in parts {
        let mut bare = part.clone();
        let own = std::mem::take(&mut bare.run.lines);
        lines.extend(own.into_iter().map(|line| (bare.clone(), line)));
    }
    lines.sort_by_key(|(_, line)| line.at);
    lines
}

fn irreversible_entries(lines: &Lines) -> impl Iterator<Item = String> {
    lines.iter().filter_map(|(_, line)| match &line.entry {
        Entry::Irreversible { what } => Some(format!("{}: {what}", line.task)),
        _ => None,
    })
}

/// Each unit's first state, by unit and property.
fn first_states(lines: &Lines) -> Vec<(&str, &str, &str)> {
    let mut seen = HashSet::new();
    let states = lines.iter().filter_map(|(_, line)| match &line.entry {
        Entry::Unit { name, property, before } => Some((&**name, &**property, &**before)),
        _ => None,
    });
    states
        .filter(|(name, property, _)| seen.insert((name.trim_end_matches(".service"), *property)))
        .collect()
}

fn unit_effects(lines: &Lines) -> impl Iterator<Item = Effect> {
    let effect = |(name, property, before)| {
        Effect::state(Subject::Unit, name, Some(Map::new()), Some(map! { property => before }))
    };
    first_states(lines).into_iter().map(effect)
}

/// The handlers that a reversed change had notified, and those of them that cannot be run again.
fn handlers(lines: &Lines) -> (Lines, IndexSet<String>) {
    let is_reversed = |line: &&Line| matches!(line.entry, Entry::File { .. } | Entry::Unit { .. });
    let mut notified: HashSet<_> = lines
        .iter()
        .map(|(_, line)| line)
        .filter(is_reversed)
        .flat_map(|line| &line.notifies)
        .collect();
    let stopped: Vec<_> = first_states(lines)
        .into_iter()
        .filter(|state| state.2 == "stopped")
        .map(|state| state.0)
        .collect();
    let (mut due, mut refused, mut seen) = (Lines::new(), IndexSet::new(), HashSet::new());
    for (part, line) in lines {
        let Entry::Handler { answers, module, arguments } = &line.entry else { continue };
        if !answers.iter().any(|name| notified.contains(name))
            || !seen.insert((&line.task, arguments))
        {
            continue;
        }
        notified.extend(&line.notifies);
        let unit = call(line)
            .and_then(|(_, given)| given.get("name").or(given.get("unit")).map(Value::to_string));
        let would_start = |unit: String| {
            stopped
                .iter()
                .any(|name| name.trim_end_matches(".service") == unit.trim_end_matches(".service"))
        };
        match call(line) {
            Some(_) if module.contains("service") && unit.is_some_and(would_start) => {}
            Some(_) => due.push((part.clone(), line.clone())),
            None => _ = refused.insert(format!("the handler `{}` is not run again", line.task)),
        }
    }
    (due, refused)
}

fn call(line: &Line) -> Option<(&'static Declaration, Map)> {
    let Entry::Handler { module, arguments, .. } = &line.entry else { return None };
    let module =
        registry::find(module).filter(|module| REPEATABLE.contains(&module.short_name()))?;
    Some((module, json::parse(arguments.as_ref()?).ok()?.as_map()?.clone()))
}

async fn take_back(lines: &Lines, host: &Writer, task: &Task) -> Result<()> {
    let is_file = |line: &Line| matches!(line.entry, Entry::File { .. });
    let reversed: Vec<_> = lines.iter().rev().collect();
    for stretch in
        reversed.chunk_by(|a, b| a.0.account == b.0.account && is_file(&a.1) && is_file(&b.1))
    {
        let (part, first) = stretch[0];
        let host = host.as_account(part.account.clone());
        if let Entry::Unit { name, property, before } = &first.entry {
            let module = registry::find(if property == "masked" { "systemd" } else { "service" });
            let given = map! { "name" => name, property => before };
            if let Some(module) = module
                && let Err(failure) = apply(module, &given, &host, task).await
            {
                task.warn(format!("the unit `{name}` stays as it is: {}", failure.message));
            }
        } else if is_file(first) {
            let files: Vec<_> = stretch.iter().map(|(_, line)| line.clone()).collect();
            for folder in host.restore(&part.run, &files).await? {
                task.warn(format!(
                    "`{folder}` stays, since it holds what the run did not put there"
                ));
            }
            if files.iter().any(|line| matches!(&line.entry, Entry::File { path, .. } if path.contains("/systemd/system"))) {
                host.run(converge_host::Command::new(["systemctl", "daemon-reload"])).await?;
            }
        }
    }
    Ok(())
}

async fn repeat(part: &Part, line: &Line, host: &Writer, task: &Task) -> Result<()> {
    let Some((module, given)) = call(line) else { return Ok(()) };
    apply(module, &given, &host.as_account(part.account.clone()), task).await.map_err(
        |mut failure| {
            let message = format!(
                "the files are restored, but the handler `{}` failed: {}",
                line.task, failure.message
            );
            failure.values.set("msg", message);
            failure.changed = true;
            failure
        },
    )
}

async fn apply(module: &Declaration, given: &Map, host: &Writer, task: &Task) -> Result<()> {
    let task = Task { host: (**host).clone(), ..task.clone() };
    module.plan_with(given, &task).await?.apply(host).await.map(drop)
}
