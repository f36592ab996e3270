//! What the tests in `tests/` share: running a playbook, comparing with a recording, and the lab.
#![expect(clippy::print_stderr, reason = "a test harness talks to whoever runs it")]

mod cases;
pub mod cluster;
mod compare;
pub mod conformance;
mod dice;
mod engine;
pub mod file_server;
pub mod lab;
pub mod module_cases;
mod output;
pub mod relay;
mod running;
pub mod salt_cases;
mod salt_errors;
mod sandbox;
mod snapshot;
pub mod transcripts;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

pub use dice::Dice;
pub use engine::Engine;
use libtest_mimic::{Arguments, Failed, Trial};
pub use output::Output;
use proptest::test_runner::{Config, RngSeed};
pub use running::{Running, eventually};
use rustix::fs::Mode;
pub use sandbox::Sandbox;

pub type Result<T = ()> = std::result::Result<T, Failed>;

/// A path given relative to the top of the repository.
pub fn repository_path(path: &str) -> PathBuf {
    let support = Path::new(env!("CARGO_MANIFEST_DIR"));
    support.ancestors().nth(2).unwrap_or(support).join(path)
}

/// A Python that has ansible-core and its collections, for the tests of what is not native.
pub fn reference_python() -> Result<PathBuf> {
    let folder =
        std::env::var_os("REFERENCE").map_or(repository_path("target/reference"), PathBuf::from);
    let python = Some(folder.join("bin/python3")).filter(|python| python.exists());
    Ok(python.ok_or("there is no Ansible to take `module_utils` from; `make test` installs one")?)
}

/// A real program that only slow tests need, such as `tofu` or `vault`.
pub fn outside_program(name: &str) -> Result<PathBuf> {
    let folder =
        std::env::var_os("PROGRAMS").map_or(repository_path("target/programs"), PathBuf::from);
    let program = Some(folder.join("bin").join(name)).filter(|program| program.exists());
    Ok(program
        .ok_or(format!("{} has no `{name}`; `make test-slow` installs it", folder.display()))?)
}

/// Property tests that try the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The `main` of a test program.
pub fn run_trials(list: impl FnOnce() -> Result<Vec<Trial>>) -> ExitCode {
    // The recordings hold the modes of new files.
    rustix::process::umask(Mode::from_raw_mode(0o022));
    let arguments = Arguments::from_args();
    let trials = match list() {
        Ok(trials) => trials,
        Err(error) => {
            eprintln!("error: {}", error.message().unwrap_or_default());
            return ExitCode::FAILURE;
        }
    };
    let conclusion = libtest_mimic::run(&arguments, trials);
    if conclusion.num_ignored > 0 {
        eprintln!(
            "NOT RUN: the {} tests marked \"ignored\" above need lab hosts in Docker.\n\
             NOT RUN: `make test` runs those marked [lab], and `make test-slow` the others.\n\
             NOT RUN: see docs/testing.md.\n",
            conclusion.num_ignored
        );
    }
    conclusion.exit_code()
}
