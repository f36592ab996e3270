//! Whole runs of converge against lab hosts. See docs/testing.md.

mod awkward;
mod callers;
mod ci;
mod compare;
mod escalation;
mod faults;
mod first_boot;
mod fleet;
mod forecast;
mod generated;
mod guests;
mod hashi_vault;
mod helper;
mod kubernetes;
mod logins;
mod losses;
mod packages;
mod page;
mod plans;
mod prefetch;
mod processes;
mod python;
mod random_faults;
mod recovery;
mod roles;
mod routes;
mod runs;
mod scene;
mod system;
mod tools;
mod vyos;

use std::process::ExitCode;

use converge_test_support::{Result, lab, run_trials};

type Test = (&'static str, fn() -> Result);

/// Each function with its name.
macro_rules! tests {
    ($($test:ident),* $(,)?) => {
        pub const TESTS: &[crate::Test] = &[$((stringify!($test), $test)),*];
    };
}
use tests;

fn main() -> ExitCode {
    let tests = [
        &roles::tests()[..],
        &kubernetes::tests(),
        ci::TESTS,
        callers::TESTS,
        first_boot::TESTS,
        packages::TESTS,
        runs::TESTS,
        processes::TESTS,
        fleet::TESTS,
        hashi_vault::TESTS,
        helper::TESTS,
        logins::TESTS,
        routes::TESTS,
        guests::TESTS,
        awkward::TESTS,
        compare::TESTS,
        plans::TESTS,
        prefetch::TESTS,
        escalation::TESTS,
        faults::TESTS,
        losses::TESTS,
        random_faults::TESTS,
        system::TESTS,
        vyos::TESTS,
        python::TESTS,
        tools::TESTS,
        forecast::TESTS,
        &recovery::tests(),
        page::TESTS,
    ]
    .concat();
    run_trials(|| Ok(tests.into_iter().map(|(name, test)| lab::trial(name, test)).collect()))
}
