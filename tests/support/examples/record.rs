//! Runs cases with real Ansible. Unlike `cargo test`, this does not wait for converge to be built.

use std::process::ExitCode;

use converge_test_support::{Engine, conformance, module_cases, run_trials, transcripts};

fn main() -> ExitCode {
    run_trials(|| {
        let engine =
            Engine::reference()?.ok_or("set RECORD_WITH to the path of ansible-playbook")?;
        let cases =
            conformance::trials(&engine)?.into_iter().map(|case| case.with_kind("conformance"));
        Ok(cases
            .chain(module_cases::trials(&engine)?)
            .chain(transcripts::trials(&engine)?)
            .collect())
    })
}
