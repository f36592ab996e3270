//! Runs each folder in `cases` and compares the result with Salt's. See docs/salt.md.

mod estate;
mod own;
mod own_python;
mod tree;

use std::process::ExitCode;

use converge_test_support::{Engine, run_trials, salt_cases};

const CONVERGE: &str = env!("CARGO_BIN_EXE_converge");

fn main() -> ExitCode {
    run_trials(|| {
        let mut trials = salt_cases::trials(&Engine::chosen(CONVERGE)?)?;
        if Engine::reference()?.is_none() {
            trials.extend(
                [own::trials(), estate::trials(), own_python::trials()].into_iter().flatten(),
            );
        }
        Ok(trials)
    })
}
