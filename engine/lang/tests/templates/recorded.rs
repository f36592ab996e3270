//! Every case in `cases/` must give its answer in `answers/`.
//!
//! A case that a file lists under `differences` is known not to, and must still not.

use std::path::Path;

use converge_lang::template::{FileOptions, Templar};
use converge_lang::warnings::LegacyForms;
use converge_lang::{Node, NodeMap, Result, SourceFile, Value, Warnings, json};

use crate::support;

const SECTIONS: [&str; 4] = ["templates", "conditions", "expressions", "files"];

fn cases(file: &NodeMap, section: &str) -> Vec<Value> {
    match file.get(section).map(Node::unrendered) {
        Some(Value::Str(lines)) => lines.lines().map(Value::from).collect(),
        other => other.iter().filter_map(Value::as_list).flatten().cloned().collect(),
    }
}

fn outcome(templar: &Templar, section: &str, case: &Value) -> Result<Option<Value>> {
    let node = case.as_str().map_or_else(|| Node::data(case.clone()), support::text);
    match section {
        "templates" => templar.render_or_omit(&node),
        "conditions" => templar.condition(&node).map(|holds| Some(holds.into())),
        "expressions" => templar.evaluate(&node).map(Some),
        _ => {
            let file = SourceFile::new("case.j2", case.to_string());
            templar.render_file(&file, &FileOptions::default()).map(|text| Some(text.into()))
        }
    }
}

fn mismatches(path: &Path, answers: &Value) -> Vec<String> {
    let name = path.display().to_string();
    let file =
        support::variables(&name, &std::fs::read_to_string(path).expect("a readable case file"));
    let templar = support::templar(file.clone(), Warnings::new(LegacyForms::Refuse, drop));
    let differences = cases(&file, "differences");
    let mut found = vec![];
    for (section, case) in
        SECTIONS.iter().flat_map(|s| cases(&file, s).into_iter().map(move |case| (s, case)))
    {
        let key =
            case.as_str().map_or_else(|| json::dump(&case, &json::Style::default()), str::to_owned);
        let recorded = answers.get(section).and_then(|answers| answers.get(&key)?.as_str());
        let (ours, reason) = match outcome(&templar, section, &case) {
            Ok(value) => (format!("{:?}", Value::from_iter(value)), String::new()),
            Err(error) => ("failed".into(), format!(": {}", error.message)),
        };
        match (recorded, differences.contains(&case)) {
            (None, _) => found.push(format!("{key:?} has no answer; run record.yaml")),
            (Some(recorded), true) if recorded == ours => {
                found.push(format!("{key:?} no longer differs"))
            }
            (Some(recorded), false) if recorded != ours => {
                found.push(format!("{key}\n   Ansible: {recorded}\n  converge: {ours}{reason}"));
            }
            _ => {}
        }
    }
    found
}

#[test]
fn gives_ansibles_answers() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/templates");
    let mut found = vec![];
    for entry in std::fs::read_dir(folder.join("cases")).unwrap() {
        let path = entry.unwrap().path();
        let answers = folder.join("answers").join(path.file_name().unwrap()).with_extension("json");
        let answers = json::parse(&std::fs::read_to_string(answers).unwrap()).unwrap();
        found.extend(mismatches(&path, &answers));
    }
    assert!(found.is_empty(), "{} cases differ:\n{}", found.len(), found.join("\n"));
}
