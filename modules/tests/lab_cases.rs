//! The fake back end runs no program, so `make test` must also try each family on a real host.

use std::collections::BTreeSet;
use std::fs;

use converge_contract::registry;
use converge_test_support::{Result, lab, repository_path};
use serde_yaml::Value;

/// Ansible cannot record its modules, so it has a test in `tests/lab` in place of a module case.
const JOURNAL: [&str; 2] =
    ["tests/lab/recovery/undo.rs", "undo_takes_back_files_units_and_handlers"];

#[test]
fn every_family_has_a_lab_case_in_make_test() -> Result {
    registry::install(converge_modules::REGISTRY);
    let mut called = BTreeSet::new();
    for entry in fs::read_dir(repository_path("tests/modules/cases"))? {
        let entry = entry?;
        if entry.path().is_dir() && lab::is_quick(&entry.file_name().to_string_lossy()) {
            let plays = serde_yaml::from_str(&fs::read_to_string(entry.path().join("play.yml"))?)?;
            add_modules(&plays, &mut called);
        }
    }
    let mut tried = BTreeSet::from_iter(
        registry::all().filter(|(_, module)| called.contains(module.full_name())).map(|(of, _)| of),
    );
    let [file, test] = JOURNAL;
    if lab::is_quick(test)
        && fs::read_to_string(repository_path(file))?.contains(&format!("fn {test}("))
    {
        tried.insert("journal");
    }
    assert_eq!(tried, registry::all().map(|(family, _)| family).collect());
    Ok(())
}

/// Those that a list of plays or tasks calls.
fn add_modules(list: &Value, called: &mut BTreeSet<&str>) {
    for item in list.as_sequence().into_iter().flatten().filter_map(Value::as_mapping) {
        for (key, value) in item {
            match key.as_str().unwrap_or_default() {
                "tasks" | "block" => add_modules(value, called),
                _ if item.contains_key("hosts") => {}
                name => called.extend(registry::find(name).map(|module| module.full_name())),
            }
        }
    }
}
