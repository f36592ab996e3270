//! Runs each folder in `cases` on a lab host and compares with Ansible. See docs/testing.md.

use std::process::ExitCode;

use converge_test_support::{Engine, cluster, module_cases, run_trials};

fn main() -> ExitCode {
    run_trials(|| {
        let engine = Engine::chosen(env!("CARGO_BIN_EXE_converge"))?;
        Ok(module_cases::trials(&engine)?.into_iter().chain(cluster::trials(&engine)?).collect())
    })
}
