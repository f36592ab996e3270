//! `debconf.*`.

use converge_contract::{Failure, Result};
use converge_lang::{Map, Value, map, secrets, text, utf8};

use super::file::{self, Source};
use super::{State, Verdict, Work};
use crate::data;

pub const STATES: &[State] = &[
    State::new("debconf.set", &["data"], set),
    State::new("debconf.set_file", &["source template context defaults"], set_file),
];

/// Tells whether the answer is new.
fn answer(work: &Work, package: &str, question: &str, kind: &str, value: Value) -> Result<bool> {
    if kind == "password" {
        secrets::hide(&value.to_string());
    }
    let arguments =
        map! { "name" => package, "question" => question, "vtype" => kind, "value" => value };
    work.ensure("debconf", arguments)
}

fn set(work: &Work) -> Result<Verdict> {
    let (step, mut changes) = (work.step, Map::new());
    let wrong = || step.wrong("data", "questions, each with a `type` and a `value`");
    for (question, given) in &data::flattened(&step.get("data").ok_or_else(wrong)?) {
        let (kind, value) = given.get("type").zip(given.get("value")).ok_or_else(wrong)?;
        let (question, kind) = (question.to_string(), kind.to_string());
        let value = if value.is_null() { "".into() } else { value.clone() };
        if answer(work, &step.name, &question, &kind, value.clone())? {
            changes
                .set(question, if kind == "password" { "(password hidden)".into() } else { value });
        }
    }
    Ok(match changes.is_empty() {
        true => Verdict::unchanged("All specified answers are already set"),
        false => work.changed(changes, "The answers were set", "The answers would be set"),
    })
}

/// As in Salt it lists no changes, so nothing can watch it.
fn set_file(work: &Work) -> Result<Verdict> {
    let source = Source::require(work, &[work.step.required("source")?])?;
    let content =
        utf8::decode(&file::rendered(work, &source, &work.step.name)?).replace("\\\n", "");
    let mut has_changed = false;
    for line in content.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('#')) {
        let [package, question, kind, ref value @ ..] = text::words(line, 4, false)[..] else {
            return Err(Failure::new(format!("{} has a line without a type", source.url)));
        };
        has_changed |= answer(work, package, question, kind, value.concat().into())?;
    }
    Ok(match has_changed {
        true => work.changed(
            Map::new(),
            "Debconf selections were set.",
            "Debconf selections would be set.",
        ),
        false => Verdict::unchanged("All specified answers are already set"),
    })
}
