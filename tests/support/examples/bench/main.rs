//! Times converge beside its peers on lab hosts. See docs/performance.md.
//!
//! Usage: bench CONVERGE REFERENCE VOLANT OUTPUT [PART[:FILTER]...]
#![expect(clippy::print_stdout, clippy::print_stderr, reason = "it reports to whoever runs it")]

mod measure;
mod pyinfra;
mod python;
mod report;
mod roles;
mod salt;
mod scale;
mod target;
mod tool;
mod transfers;
mod wide;
mod workload;

use std::fs;
use std::path::{self, PathBuf};
use std::process::ExitCode;

use converge_test_support::{Engine, Result, Sandbox, repository_path};
use report::Report;

pub struct Bench {
    pub converge: PathBuf,
    /// The folder of the programs of the peers that are written in Python.
    pub peers: PathBuf,
    pub volant: PathBuf,
    /// The folder for the tables.
    pub output: PathBuf,
    /// Chooses among the cases of the part that is running.
    pub filter: String,
    /// Its working folder is a copy of the workload.
    pub sandbox: Sandbox,
    pub report: Report,
}

type Part = (&'static str, fn(&mut Bench) -> Result);

const USUAL_PARTS: [Part; 10] = [
    ("first", workload::first_run),
    ("workload", workload::one_host),
    ("fleet", workload::ten_hosts),
    ("roles", roles::converged),
    ("salt", salt::highstate),
    ("python", python::modules),
    ("tree", transfers::tree),
    ("file", transfers::large_file),
    ("connections", scale::connections),
    ("inventory", scale::inventory),
];

/// These run only when they are named.
const LONG_PARTS: [Part; 3] = [
    ("wide", wide::with_peers),
    ("wide-alone", wide::alone),
    ("many-connections", scale::many_connections),
];

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("bench: {}", error.message().unwrap_or_default());
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run() -> Result {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [converge, reference, volant, output, wanted @ ..] = &arguments[..] else {
        return Err(
            "name the converge binary, the peers' two folders and one for the results".into()
        );
    };
    let parts = choose_parts(wanted)?;
    fs::create_dir_all(output)?;
    let mut bench = Bench {
        converge: path::absolute(converge)?,
        peers: path::absolute(reference)?.join("bin"),
        volant: path::absolute(volant)?,
        output: output.into(),
        filter: String::new(),
        sandbox: Sandbox::new(&Engine::converge(converge), &repository_path("tests/workload"))?,
        report: Report::default(),
    };
    for ((_, part), filter) in parts {
        bench.filter = filter.to_owned();
        part(&mut bench)?;
    }
    bench.report.write(&bench.output)
}

/// Each with its filter.
fn choose_parts(wanted: &[String]) -> Result<Vec<(Part, &str)>> {
    if wanted.is_empty() {
        return Ok(USUAL_PARTS.map(|part| (part, "")).into());
    }
    let all = || USUAL_PARTS.into_iter().chain(LONG_PARTS);
    let mut chosen = Vec::new();
    for word in wanted {
        let (name, filter) = word.split_once(':').unwrap_or((word, ""));
        let Some(part) = all().find(|part| part.0 == name) else {
            let names: Vec<_> = all().map(|part| part.0).collect();
            return Err(format!("there is no part `{name}`; there are {names:?}").into());
        };
        chosen.push((part, filter));
    }
    Ok(chosen)
}
