//! Runs each folder in `cases` on a lab host and compares with Ansible. See docs/testing.md.

use std::process::ExitCode;

use converge_test_support::{Engine, module_cases, run_trials};

fn main() -> ExitCode {
    run_trials(|| module_cases::trials(&Engine::chosen(env!("CARGO_BIN_EXE_converge"))?))
}
