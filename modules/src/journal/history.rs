use std::collections::{BTreeMap, BTreeSet};

use converge_host::journal::Entry;

use super::{Part, has, read_parts};
use crate::prelude::*;

/// Lists the runs in the host's journal, newest first. `converge history` calls it.
#[derive(Params)]
#[module(name = "converge.journal.converge_history", returns("latest", "msg", "runs"))]
pub struct History {}

impl Module for History {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let mut by_id = BTreeMap::<String, Vec<Part>>::new();
        for part in read_parts(task).await? {
            by_id.entry(part.run.id().to_owned()).or_default().push(part);
        }
        let runs: Vec<_> = by_id.iter().rev().map(|(id, parts)| describe(id, parts)).collect();
        let latest = runs
            .iter()
            .find(|run| run["state"].as_str() != Some("undone"))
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
            Entry::File { path, .. } => _ = paths.insert(path),
            Entry::Unit { name, .. } => _ = units.insert(name),
            Entry::Irreversible { .. } => others += 1,
            _ => {}
        }
    }
    let state = match () {
        () if has(parts, |entry| matches!(entry, Entry::Undone)) => "undone",
        () if has(parts, |entry| matches!(entry, Entry::Finished)) => "ended",
        () => "cut off",
    };
    about.extend(map! { "state" => state, "paths" => paths.len(), "units" => units.len(), "irreversible" => others });
    about
}

fn row(run: &Map) -> String {
    let [id, state, paths, units, others, by, command] =
        ["id", "state", "paths", "units", "irreversible", "by", "command"]
            .map(|key| run[key].to_string());
    format!(
        "{id}  {state:7}  paths={paths:4} units={units:2} irreversible={others:3} {by}  {command}"
    )
}
