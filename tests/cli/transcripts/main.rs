//! Runs each script in this folder and compares its output with Ansible's. See docs/testing.md.

use std::process::ExitCode;

use converge_test_support::{Engine, run_trials, transcripts};

fn main() -> ExitCode {
    run_trials(|| transcripts::trials(&Engine::chosen(env!("CARGO_BIN_EXE_converge"))?))
}
