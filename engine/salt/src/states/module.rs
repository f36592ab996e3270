//! `module.*` and `saltutil.*`: states that call a function.

use converge_contract::Result;
use converge_lang::library::Arguments;
use converge_lang::{Diagnostic, Map, Value, map};

use super::{ANY, State, Verdict, Work};
use crate::tree::Step;
use crate::{Salt, data, functions};

pub const RUN: &State = &State::new("module.run", ANY, run).reacting(run);
pub const STATES: &[State] = &[
    State::new("module.run", ANY, run).reacting(run),
    State::new("module.wait", ANY, |_| Ok(Verdict::unchanged(""))).reacting(run),
    State::new("module.watch", ANY, |_| Ok(Verdict::unchanged(""))).reacting(run),
    State::new("saltutil.sync_all", ANY, synced),
    State::new("saltutil.sync_grains", ANY, synced),
    State::new("saltutil.sync_modules", ANY, synced),
    State::new("saltutil.sync_states", ANY, synced),
    State::new("saltutil.sync_utils", ANY, synced),
];

/// In the older form a state's own words reach the function with `m_` before them.
const RENAMED: [&str; 5] = ["m_name", "m_names", "m_fun", "m_state", "m_saltenv"];

struct Call {
    /// Under which key its answer is listed.
    key: String,
    function: String,
    arguments: Arguments,
}

/// Arguments with a dot are functions. If there is none, the name is one.
fn calls(step: &Step) -> Vec<Call> {
    let own = step.own_arguments();
    let call = |(key, written): (&Value, &Value)| {
        let key = key.to_string();
        // `file.remove:1` and `file.remove:2` call it twice.
        let function = key.split(':').next().unwrap_or_default().to_owned();
        Call { key, function, arguments: data::arguments(written) }
    };
    let calls: Vec<_> =
        own.iter().filter(|(key, _)| key.to_string().contains('.')).map(call).collect();
    if calls.is_empty() { vec![by_name(step, own)] } else { calls }
}

fn by_name(step: &Step, mut keywords: Map) -> Call {
    keywords.retain(|name, value| name.as_str() != Some("returner") || !value.is_null());
    // Here these are the function's, although every state takes them for its guards.
    for name in ["cwd", "env", "shell", "timeout", "runas"] {
        keywords.extend(step.get(name).map(|value| (name.into(), value)));
    }
    for name in RENAMED {
        let value = keywords.take(name);
        keywords.extend(value.map(|value| (name.trim_start_matches("m_").into(), value)));
    }
    let more = keywords.take("kwargs").as_ref().map(data::flattened);
    keywords.extend(more.unwrap_or_default());
    let rest = ["args", "names"].iter().find_map(|name| keywords.take(name));
    let positional = rest.map(|rest| rest.one_or_many().to_vec()).unwrap_or_default();
    Call {
        key: "ret".into(),
        function: step.name.clone(),
        arguments: Arguments::new(positional, keywords),
    }
}

/// Refuses a function that there is none of.
pub fn check(step: &Step, salt: &Salt) -> Result<(), Diagnostic> {
    if step.module() != "module" || salt.extensions.state(step.state.name).is_some() {
        return Ok(());
    }
    calls(step).iter().try_for_each(|call| {
        let span = step
            .arguments
            .key(&call.key)
            .or(step.arguments.get("name"))
            .map_or(&step.span, |node| &node.span);
        functions::check(salt, &call.function).map_err(|error| error.at(span))
    })
}

fn run(work: &Work) -> Result<Verdict> {
    let calls = calls(work.step);
    let names = Vec::from_iter(calls.iter().map(|call| &*call.function)).join(", ");
    if work.is_test {
        work.expect_unknown(format!("calls {names}"));
        return Ok(Verdict::pending(format!("Would call {names}")));
    }
    let (mut changes, mut complaints) = (Map::new(), Vec::new());
    for Call { key, function, arguments } in calls {
        if functions::is_opaque(&work.minion.salt, &function) {
            work.note_unplanned(format!("calls {function}"))?;
        }
        match work.function(&function, arguments) {
            Err(error) if work.minion.is_unreachable() => return Err(error.into()),
            Err(error) => complaints.push(error.message.clone()),
            Ok(answer) if has_failed(&answer) => {
                complaints.push(format!("`{function}` returned {answer}"));
                changes.extend((key == "ret").then(|| (key.into(), answer)));
            }
            Ok(Value::Null) if key == "ret" => {}
            Ok(answer) => changes.extend(map! { key => answer }),
        }
    }
    let verdict = match complaints.is_empty() {
        true => Verdict::unchanged(format!("Called {names}")),
        false => Verdict::failed(complaints.join("\n")),
    };
    Ok(verdict.with(changes))
}

fn has_failed(answer: &Value) -> bool {
    match answer {
        Value::Bool(succeeded) => !succeeded,

        Value::Map(map) => {
            let is_bad_state = |state: &Value| state.get("result") == Some(&false.into());
            map.flag("retcode") || is_bad_state(answer) || map.values().any(is_bad_state)
        }
        _ => false,
    }
}

/// The tree's modules are read afresh by every run.
fn synced(_: &Work) -> Result<Verdict> {
    Ok(Verdict::unchanged("No updates to sync"))
}
