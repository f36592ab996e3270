//! `test.*`: states that only pretend.

use converge_contract::Result;
use converge_lang::{Map, Value, map};

use super::{State, Verdict, Work};
use crate::data;
use crate::tree::Requisite;

const KINDS: &str = "present boolean integer string listing dictionary";
const COMMENT: &[&str] = &["comment"];

pub const STATES: &[State] = &[
    State::new("test.nop", COMMENT, |_| Ok(Verdict::unchanged("Success!"))).reacting(fired),
    State::new("test.succeed_without_changes", COMMENT, |work| Ok(pretend(work, true, false)))
        .reacting(fired),
    State::new("test.succeed_with_changes", COMMENT, |work| Ok(pretend(work, true, true)))
        .reacting(fired),
    State::new("test.fail_without_changes", COMMENT, |work| Ok(pretend(work, false, false)))
        .reacting(fired),
    State::new("test.fail_with_changes", COMMENT, |work| Ok(pretend(work, false, true)))
        .reacting(fired),
    State::new("test.configurable_test_state", &["changes result comment warnings"], |work| {
        Ok(pretend(work, work.step.flag("result", true), work.step.flag("changes", true)))
    })
    .reacting(fired),
    State::new("test.show_notification", &["text"], |work| {
        Ok(Verdict::unchanged(work.step.required("text")?))
    })
    .reacting(fired),
    State::new("test.check_pillar", &[KINDS, "verbose"], check_pillar),
];

fn pretend(work: &Work, succeeds: bool, has_changes: bool) -> Verdict {
    let usual = match (work.is_test, succeeds, has_changes) {
        _ if work.step.state.takes("result") && !work.is_test => "",
        (true, true, true) => "If we weren't testing, this would be successful with changes",
        (true, false, true) => "If we weren't testing, this would be failed with changes",
        (true, false, false) => "If we weren't testing, this would be a failure!",
        (_, true, _) => "Success!",
        (_, false, _) => "Failure!",
    };
    let changes = map! { "testing" => map! { "old" => "Unchanged", "new" => "Something pretended to change" } };
    let verdict = Verdict::unchanged(work.step.text("comment").unwrap_or(usual.into()));
    let result = (!(work.is_test && has_changes)).then_some(succeeds);
    Verdict { result, ..verdict.with(if has_changes { changes } else { Map::new() }) }
}

fn fired(work: &Work) -> Result<Verdict> {
    let watched = work.step.links.iter().filter(|link| {
        [Requisite::Watch, Requisite::WatchAny, Requisite::Listen].contains(&link.kind)
    });
    let names = watched
        .map(|link| &work.steps[link.target])
        .map(|step| format!("{}: {}", step.module(), step.id));
    Ok(Verdict::unchanged("Watch statement fired.")
        .with(map! { "Requisites with changes" => Value::from_iter(names) }))
}

fn check_pillar(work: &Work) -> Result<Verdict> {
    let mut complaints = String::new();
    for kind in KINDS.split(' ') {
        for key in work.step.texts(kind) {
            match (kind, data::traverse(&work.minion.pillar, &key, ":")) {
                (_, None) => complaints += &format!("Pillar key \"{key}\" is missing.\n"),
                ("present", _)
                | ("boolean", Some(Value::Bool(_)))
                | ("integer", Some(Value::Int(_)))
                | ("string", Some(Value::Str(_)))
                | ("listing", Some(Value::List(_)))
                | ("dictionary", Some(Value::Map(_))) => {}
                (_, Some(value)) => {
                    complaints +=
                        &format!("Pillar key \"{key}\" is {}, and no {kind}.\n", value.describe())
                }
            }
        }
    }
    Ok(if complaints.is_empty() { Verdict::unchanged("") } else { Verdict::failed(complaints) })
}
