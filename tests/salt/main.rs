//! Runs each folder in `cases` and compares the result with Salt's. See docs/salt.md.

use std::process::ExitCode;

use converge_test_support::{Engine, run_trials, salt_cases};

fn main() -> ExitCode {
    run_trials(|| salt_cases::trials(&Engine::chosen(env!("CARGO_BIN_EXE_converge"))?))
}
