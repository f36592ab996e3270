//! `service.*`.

use converge_contract::{Defect, Failure, Result};
use converge_host::read::StatOf;
use converge_lang::{Map, Value, map};
use converge_run::TaskResult;

use super::{State, Verdict, Work};

/// Trees often give the last two, which Salt passes over.
const RUNNING: &[&str] = &["enable reload full_restart init_delay", "restart running"];

pub const STATES: &[State] = &[
    State::new("service.running", RUNNING, |work| {
        reach(work, Some(true), work.step.get("enable").map(|flag| flag.is_truthy()))
    })
    .reacting(restart),
    State::new("service.dead", RUNNING, |work| {
        reach(work, Some(false), work.step.get("enable").map(|flag| flag.is_truthy()))
    })
    .reacting(|work| reach(work, Some(false), None)),
    State::new("service.enabled", &[], |work| reach(work, None, Some(true))),
    State::new("service.disabled", &[], |work| reach(work, None, Some(false))),
];

fn wish(work: &Work, runs: Option<bool>, enabled: Option<bool>) -> Map {
    let state = runs.map(|runs| if runs { "started" } else { "stopped" });
    map! { "name" => &work.step.name, "state" => state, "enabled" => enabled }
}

fn is_unknown(failure: &Failure) -> bool {
    failure.defect == Some(Defect::Missing)
}

/// What a wish would change. As in Salt, systemd first reads a unit again if its files have changed.
pub(super) fn plan(work: &Work, wish: Map) -> Result<TaskResult> {
    let planned = work.predict("service", wish.clone());
    if work.is_test || !is_stale(work, &planned)? {
        return planned;
    }
    work.call_aside("systemd", map! { "daemon_reload" => true })?;
    work.predict("service", wish)
}

fn is_stale(work: &Work, planned: &Result<TaskResult>) -> Result<bool> {
    let name = &work.step.name;
    match planned {
        Ok(plan) => {
            let need = plan.values.get("status").and_then(|status| status.get("NeedDaemonReload"));
            Ok(need.and_then(Value::as_str) == Some("yes"))
        }
        Err(failure) if is_unknown(failure) => {
            let file = |ending| StatOf::target(format!("/etc/systemd/system/{name}{ending}"));
            let (bare, service) = work.read((file(""), file(".service")))?;
            Ok(bare.or(service).is_some())
        }
        // The mistake may have been mended since.
        Err(failure) => Ok(failure.defect == Some(Defect::Malformed)),
    }
}

fn reach(work: &Work, runs: Option<bool>, enabled: Option<bool>) -> Result<Verdict> {
    let name = &work.step.name;
    let word = |flag, yes, no| if flag == Some(true) { yes } else { no };
    let goal = if runs.is_some() {
        word(runs, "running", "dead")
    } else {
        word(enabled, "enabled", "disabled")
    };
    match plan(work, wish(work, runs, enabled)) {
        Ok(plan) if !plan.changed => {
            return Ok(Verdict::unchanged(format!("The service {name} is already {goal}")));
        }
        Ok(_) => {}
        Err(failure) if !is_unknown(&failure) => return Err(failure),
        Err(_) if work.is_test => {
            return Ok(Verdict::pending(format!(
                "Service {name} not present; if created in this state run, it would be {goal}"
            )));
        }
        Err(_) => {
            let comment = format!("The named service {name} is not available");
            return Ok(Verdict {
                result: Some(runs.or(enabled) == Some(false)),
                ..Verdict::unchanged(comment)
            });
        }
    }
    let has_moved = runs.is_some() && work.call("service", wish(work, runs, None))?.changed;
    if enabled.is_some() {
        work.call("service", wish(work, None, enabled))?;
    }
    if has_moved && runs == Some(true) {
        confirm_start(work)?;
    }
    let verdict = work.changed_quietly(
        map! { name => true },
        format!("Service {name} is {goal}"),
        format!("Service {name} is set to be {goal}"),
    );
    Ok(Verdict { still_reacts: !has_moved, ..verdict })
}

/// A start can succeed for a program that ends at once.
fn confirm_start(work: &Work) -> Result<()> {
    if work.is_test {
        return Ok(());
    }
    let delay = work.step.get("init_delay").and_then(|delay| delay.as_float());
    delay
        .and_then(|delay| std::time::Duration::try_from_secs_f64(delay).ok())
        .map(|delay| work.minion.host.sleep(delay));
    match work.predict("service", wish(work, Some(true), None))?.changed {
        true => Err(Failure::new(format!("Service {} failed to start", work.step.name))),
        false => Ok(()),
    }
}

fn restart(work: &Work) -> Result<Verdict> {
    let name = &work.step.name;
    let verb = if work.step.flag("reload", false) && !work.step.flag("full_restart", false) {
        "reloaded"
    } else {
        "restarted"
    };
    let wish = map! { "name" => name, "state" => verb };
    if !work.is_test {
        plan(work, wish.clone())?;
    }
    work.change("service", wish)?;
    confirm_start(work)?;
    Ok(work.changed_quietly(
        map! { name => true },
        format!("Service {verb}"),
        format!("Service is set to be {verb}"),
    ))
}
