//! Times converge beside its peers on lab hosts. See docs/performance.md.
//!
//! Usage: bench CONVERGE REFERENCE OUTPUT [PART...]
#![expect(clippy::print_stdout, clippy::print_stderr, reason = "it reports to whoever runs it")]

mod measure;
mod python;
mod report;
mod salt;
mod scale;
mod transfers;
mod workload;

use std::path::{self, PathBuf};
use std::process::ExitCode;

use converge_test_support::{Engine, Result, Sandbox, repository_path};
use report::Report;

pub struct Bench {
    pub converge: PathBuf,
    /// The folder of the peers' programs.
    pub peers: PathBuf,
    /// Its working folder is a copy of the workload.
    pub sandbox: Sandbox,
    pub report: Report,
}

type Part = (&'static str, fn(&mut Bench) -> Result);

const PARTS: [Part; 8] = [
    ("workload", workload::one_host),
    ("fleet", workload::ten_hosts),
    ("salt", salt::highstate),
    ("python", python::modules),
    ("tree", transfers::tree),
    ("file", transfers::large_file),
    ("connections", scale::connections),
    ("inventory", scale::inventory),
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
    let [converge, reference, output, wanted @ ..] = &arguments[..] else {
        return Err("name the converge binary, the peers' folder and one for the results".into());
    };
    if let Some(unknown) = wanted.iter().find(|name| !PARTS.iter().any(|part| part.0 == *name)) {
        return Err(format!(
            "there is no part `{unknown}`; there are {:?}",
            PARTS.map(|part| part.0)
        )
        .into());
    }
    let sandbox = Sandbox::new(&Engine::converge(converge), &repository_path("tests/workload"))?;
    let (converge, peers) = (path::absolute(converge)?, path::absolute(reference)?.join("bin"));
    let mut bench = Bench { converge, peers, sandbox, report: Report::default() };
    for (_, part) in
        PARTS.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|w| w == name))
    {
        part(&mut bench)?;
    }
    bench.report.write(output.as_ref())
}
