//! Runs each module's case on the fake back end, and compares with its snapshot. See docs/testing.md.

mod case;
mod play;
mod project;
mod record;
mod report;
mod watch;

use std::path::PathBuf;
use std::process::ExitCode;

use case::Case;
use converge_contract::registry;
use converge_test_support::{Result, repository_path, run_trials};
use libtest_mimic::Trial;

fn main() -> ExitCode {
    registry::install(converge_modules::REGISTRY);
    let trial = |(family, module): (&'static str, &'static converge_contract::Declaration)| {
        let name = module.short_name();
        Trial::test(format!("{family}/{name}"), move || check(family, name))
    };
    let strays = Trial::test("no_case_outlives_its_module", no_case_outlives_its_module);
    run_trials(|| Ok(registry::all().map(trial).chain([strays]).collect()))
}

fn no_case_outlives_its_module() -> Result {
    let paths = glob::glob(&format!("{}/*/*.yaml", repository_path(case::FOLDER).display()))?;
    let is_used = |path: &PathBuf| {
        registry::all().any(|(family, module)| *path == case::path(family, module.short_name()))
    };
    assert_eq!(paths.flatten().find(|path| !is_used(path)), None);
    Ok(())
}

#[tokio::main(flavor = "current_thread")]
async fn check(family: &str, module: &str) -> Result {
    let mut case = Case::load(family, module)?;
    if std::env::var_os("RECORD_HOSTS").is_some() && case.lab.is_some() {
        record::record(&case).await?;
        case = Case::load(family, module)?;
    }
    let report = play::on_fake(&case).await?;
    let mut settings = insta::Settings::new();
    settings.set_snapshot_path(case.path.with_file_name(""));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(module, report));
    Ok(())
}
