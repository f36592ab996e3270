use std::collections::BTreeSet;

use converge_host::journal::Entry;

use super::parts::{self, Journals, Part};
use crate::prelude::*;

/// Lists the runs in the host's journal, newest first. `converge history` calls it.
#[derive(Params)]
#[module(name = "converge.journal.converge_history", returns("latest", "msg", "runs"))]
pub struct History {}

impl Module for History {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let journals = Journals::read(task).await?;
        for (user, error) in &journals.unreadable {
            task.warn(format!("the journal of `{user}` cannot be read, and is left out: {error}"));
        }
        let runs: Vec<_> =
            journals.runs.iter().rev().map(|(id, parts)| describe(id, parts)).collect();
        let latest = runs
            .iter()
            .find(|run| !matches!(run["state"].as_str(), Some("undone" | "partial")))
            .map(|run| run["id"].clone());
        let rows: Vec<_> = runs.iter().map(row).collect();
        let text =
            if rows.is_empty() { "no run has left a journal".into() } else { rows.join("\n") };
        let values =
            map! { "msg" => text, "runs" => runs, "latest" => latest.unwrap_or("".into()) };
        Ok(Outcome { is_message: true, ..Outcome::new(values) }.into())
    }
}

fn describe(id: &str, parts: &[Part]) -> Map {
    let (mut paths, mut units, mut others) = (BTreeSet::new(), BTreeSet::new(), 0);
    let mut about = map! { "id" => id, "command" => "", "by" => "" };
    for line in parts.iter().flat_map(|part| &part.run.lines) {
        match &line.entry {
            Entry::Started { command, by, .. } => {
                about.extend(map! { "command" => command, "by" => by })
            }
            Entry::File(file) => _ = paths.insert(&file.path),
            Entry::Unit { name, .. } => _ = units.insert(name),
            Entry::Irreversible { .. } | Entry::Omitted { .. } => others += 1,
            _ => {}
        }
    }
    let state = if !parts::left_over(parts, true).is_empty() {
        "partial"
    } else if parts::is_undone(parts) {
        "undone"
    } else if parts::is_cut_off(parts) {
        "cut off"
    } else {
        "ended"
    };
    about.extend(map! {
        "state" => state, "paths" => paths.len(), "units" => units.len(), "irreversible" => others,
        "parts" => parts.iter().map(|part| &part.run.identity).collect::<Value>(),
    });
    about.extend(pace(parts));
    about
}

/// The batches that the host was changed in, with how many others at most, and when that began.
fn pace(parts: &[Part]) -> Map {
    let (mut batches, mut limits, mut began) = (BTreeSet::new(), Vec::new(), None);
    for (_, line) in parts::merged(parts) {
        began.get_or_insert(line.at);
        match &line.entry {
            // That version did not say, and one at a time is safe.
            Entry::Started { version: 1, .. } => limits.push(1),
            Entry::Pace(pace) => {
                batches.extend(&pace.batch);
                limits.extend(pace.at_once);
            }
            _ => {}
        }
    }
    let batches: Value = batches.into_iter().collect();
    map! { "batches" => batches, "at_once" => limits.into_iter().min(), "began" => began }
}

fn row(run: &Map) -> String {
    let [id, state, paths, units, others, by, command] =
        ["id", "state", "paths", "units", "irreversible", "by", "command"]
            .map(|key| run[key].to_string());
    format!(
        "{id}  {state:7}  paths={paths:4} units={units:2} irreversible={others:3} {by}  {command}"
    )
}
