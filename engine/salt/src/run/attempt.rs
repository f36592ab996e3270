//! One call of a state function: its guards before, `check_cmd` after, and `retry` around it.

use std::time::Duration;

use converge_contract::MOST_PLANS;
use converge_contract::Result;
use converge_lang::{Map, Value};

use super::{guards, slots};
use crate::data;
use crate::states::{Function, Verdict, Work, with_home};

const USUAL_ATTEMPTS: f64 = 2.0;
const USUAL_INTERVAL: f64 = 30.0;

pub(super) fn guarded(work: &Work, function: Function) -> Result<Verdict> {
    let mut verdict = once(work, function)?;
    let retry = work.step.get("retry").filter(|retry| retry.is_truthy() && !work.is_test);
    let Some(retry) = retry.as_ref().map(data::flattened) else { return Ok(verdict) };
    let wanted = retry.get("until").is_none_or(Value::is_truthy);
    let mut history = String::new();
    for attempt in 1..number(&retry, "attempts", USUAL_ATTEMPTS) as u64 {
        if verdict.result == Some(wanted)
            || verdict.is_skipped
            || work.minion.is_unreachable()
            || !pause(work, &retry)
        {
            break;
        }
        let (result, comment) = (Value::from(verdict.result), &verdict.comment);
        history += &format!(
            "Attempt {attempt}: Returned a result of \"{result}\", with the following comment: \"{comment}\"\n"
        );
        verdict = once(work, function)?;
    }
    Ok(Verdict { comment: history + &verdict.comment, ..verdict })
}

fn number(retry: &Map, name: &str, default: f64) -> f64 {
    retry.get(name).and_then(Value::as_float).unwrap_or(default)
}

/// False if the run is interrupted.
fn pause(work: &Work, retry: &Map) -> bool {
    let chance = f64::from(chrono::Local::now().timestamp_subsec_micros() % 1000) / 1000.0;
    let seconds = number(retry, "interval", USUAL_INTERVAL) + chance * number(retry, "splay", 0.0);
    work.minion.host.sleep(Duration::try_from_secs_f64(seconds).unwrap_or_default())
}

fn once(work: &Work, function: Function) -> Result<Verdict> {
    if work.step.state.is_lacking() {
        return function(work);
    }
    if let Some(reason) = guards::reason_to_skip(work)? {
        return Ok(Verdict::skipped(reason));
    }
    let filled = slots::fill(work.step, &|name, arguments| work.function(name, arguments))?;
    let filled = if filled.is_some() { filled } else { with_home(work)? };
    let filled = filled.as_ref().map(|step| work.with_step(step));
    let work = filled.as_ref().unwrap_or(work);
    work.note_name();
    let verdict = call(work, function).unwrap_or_else(|failure| work.verdict_of(&failure));
    work.minion.notes.ended(work.step, &verdict);
    // Where a state takes `check_cmd` itself, it tests a file before that is put in place.
    if work.step.get("check_cmd").is_none() || work.step.state.takes("check_cmd") {
        return Ok(verdict);
    }
    let holds = guards::all_hold(work, "check_cmd")?;
    let comment =
        format!("check_cmd determined the state {}", if holds { "succeeded" } else { "failed" });
    Ok(Verdict { result: Some(holds), comment, ..verdict })
}

/// Starts over while another program changes a file between the state's read and its write.
pub(crate) fn call(work: &Work, function: Function) -> Result<Verdict> {
    work.step.state.admit(work.step)?;
    for _ in 1..MOST_PLANS {
        match function(work) {
            Err(failure) if failure.stale.is_some() => {}
            done => return done,
        }
    }
    function(work)
}
