//! Runs each folder in `cases` and compares the result with Ansible's. See docs/testing.md.

use std::process::ExitCode;

use converge_test_support::{Engine, conformance, run_trials};

fn main() -> ExitCode {
    run_trials(|| conformance::trials(&Engine::chosen(env!("CARGO_BIN_EXE_converge"))?))
}
