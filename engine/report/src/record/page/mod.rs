//! One HTML page for any number of runs. It holds its data as JSON, which `page.js` draws as text.

use std::collections::HashMap;

use indexmap::IndexSet;
use serde_json::json;

use super::abridged;
use super::digest::Digest;
use crate::console::harmless;

const LONGEST_TEXT: usize = 64 << 10;

pub(super) fn render(digests: &[&Digest]) -> String {
    // No `<` is left, so nothing in the data can end its element.
    let data = data(digests).to_string().replace('<', "\\u003c");
    let (style, script) = (include_str!("page.css"), include_str!("page.js"));
    format!(include_str!("page.html"), style = style, script = script, data = data)
}

/// Equal tasks of different runs are one column, and equal texts are kept once.
fn data(digests: &[&Digest]) -> serde_json::Value {
    let (mut hosts, mut tasks, mut texts) =
        (IndexSet::new(), IndexSet::new(), IndexSet::from([String::new()]));
    let mut cells = Vec::new();
    let starts =
        digests.iter().flat_map(|digest| digest.cases()).map(|(_, case)| case.ended - case.seconds);
    let origin = starts.reduce(f64::min).unwrap_or_default();
    let mut counts = HashMap::new();
    for (task, case) in digests.iter().flat_map(|digest| digest.cases()) {
        let place =
            task.position.as_ref().map(|at| format!("{}:{}", at.file, at.line)).unwrap_or_default();
        let key = (&task.play, &task.name, place);
        let repeat =
            *counts.entry((&case.host, key.clone())).and_modify(|count| *count += 1).or_insert(0);
        let [details, diff] = [&case.details, &case.diff]
            .map(|text| texts.insert_full(abridged(&harmless(text), LONGEST_TEXT)).0);
        let [start, length] = [case.ended - case.seconds - origin, case.seconds]
            .map(|seconds| (seconds * 1000.0).round() as u64);
        let (host, task) = (hosts.insert_full(&case.host).0, tasks.insert_full((key, repeat)).0);
        cells.push(json!([host, task, case.verdict as u8, start, length, details, diff]));
    }
    let run = |digest: &&Digest| {
        json!({
            "title": digest.title(),
            "target": digest.run.target,
            "outcome": digest.ending.map_or("did not end", |ending| ending.outcome.in_words()),
            "exit_code": digest.ending.map(|ending| ending.exit_code),
            "errors": digest.errors.iter().map(ToString::to_string).chain(digest.halts.clone()).collect::<Vec<_>>(),
            "warnings": digest.warnings.iter().map(ToString::to_string).collect::<Vec<_>>(),
        })
    };
    json!({
        "runs": digests.iter().map(run).collect::<Vec<_>>(),
        "check": digests.iter().all(|digest| digest.run.check),
        "started": origin,
        "hosts": Vec::from_iter(hosts),
        "tasks": tasks.iter().map(|((play, name, place), _)| json!({"play": play, "name": name, "place": place})).collect::<Vec<_>>(),
        "texts": Vec::from_iter(texts),
        "cells": cells,
    })
}
