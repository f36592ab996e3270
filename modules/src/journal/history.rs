use std::collections::BTreeSet;

use converge_host::journal::{Entry, one_line};

use super::parts::{self, Journals, Part};
use super::summary::Summary;
use crate::prelude::*;

/// Lists the runs in the host's journal, newest first. `converge history` calls it.
#[derive(Params)]
#[module(name = "converge.journal.converge_history", returns("latest", "msg", "runs"))]
pub struct History {}

impl Module for History {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let journals = Journals::read(task).await?;
        journals.warn_of_unreadable(task);
        let summaries = journals.runs.iter().rev().map(|(id, parts)| Summary::of(id, parts));
        let summaries: Vec<_> = summaries.collect();
        let runs: Vec<_> = summaries.iter().map(describe).collect();
        let latest = runs
            .iter()
            .find(|run| !matches!(run["state"].as_str(), Some("undone" | "partial")))
            .map(|run| run["id"].clone());
        let rows: Vec<_> = runs.iter().zip(&summaries).map(|(run, it)| rows(run, it)).collect();
        let text =
            if rows.is_empty() { "no run has left a journal".into() } else { rows.join("\n") };
        let values =
            map! { "msg" => text, "runs" => runs, "latest" => latest.unwrap_or("".into()) };
        Ok(Outcome { is_message: true, ..Outcome::new(values) }.into())
    }
}

fn describe(summary: &Summary) -> Map {
    let (parts, mut about) = (summary.parts, summary.to_map());
    let (mut paths, mut units, mut others) = (BTreeSet::new(), BTreeSet::new(), 0);
    for line in parts.iter().flat_map(|part| &part.run.lines) {
        match &line.entry {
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
            Entry::Started(start) if start.version == 1 => limits.push(1),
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

fn rows(run: &Map, summary: &Summary) -> String {
    let [id, state, paths, units, others] = ["id", "state", "paths", "units", "irreversible"]
        .map(|key| one_line(&run[key].to_string()));
    let counts = format!("paths={paths:4} units={units:2} irreversible={others}");
    format!("{id}  {state:7}  {counts}\n  {}", summary.in_words())
}
