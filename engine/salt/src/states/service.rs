//! `service.*`.

use converge_contract::{Defect, Effect, Failure, Result, Subject};
use converge_host::Command;
use converge_host::read::{Inspect, StatOf};
use converge_lang::{Map, Value, map};
use converge_run::TaskResult;

use super::{State, Verdict, Work};

const RUNNING: &[&str] =
    &["enable reload full_restart init_delay sig no_block unmask unmask_runtime"];

pub const STATES: &[State] = &[
    State::new("service.running", RUNNING, |work| {
        reach(work, Some(true), work.step.get("enable").map(|flag| flag.is_truthy()))
    })
    .reacting(restart),
    State::new("service.dead", RUNNING, |work| {
        reach(work, Some(false), work.step.get("enable").map(|flag| flag.is_truthy()))
    })
    .reacting(|work| reach(work, Some(false), None)),
    State::new("service.masked", &["runtime"], |work| masking(work, true)),
    State::new("service.unmasked", &["runtime"], |work| masking(work, false)),
    State::new("service.enabled", &["no_block unmask unmask_runtime"], |work| {
        reach(work, None, Some(true))
    }),
    State::new("service.disabled", &["no_block"], |work| reach(work, None, Some(false))),
];

fn wish(work: &Work, runs: Option<bool>, enabled: Option<bool>) -> Map {
    let state = runs.map(|runs| if runs { "started" } else { "stopped" });
    // As in Salt, `sig` counts only where nothing else knows whether a service runs.
    let pattern = work.step.text("sig").filter(|_| !work.has_systemd());
    map! { "name" => &work.step.name, "state" => state, "enabled" => enabled, "pattern" => pattern }
}

/// Tells whether the wish changes anything.
fn fulfil(work: &Work, mut wish: Map) -> Result<bool> {
    if !work.step.flag("no_block", false) || !work.has_systemd() {
        return Ok(work.call("service", wish)?.changed);
    }
    wish.set("no_block", true);
    Ok(work.call("systemd", wish)?.changed)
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
    let mut was_masked = false;
    for (argument, is_runtime) in [("unmask", false), ("unmask_runtime", true)] {
        was_masked |= runs.or(enabled) == Some(true)
            && work.step.flag(argument, false)
            && set_mask(work, false, is_runtime)?;
    }
    if was_masked && work.is_test {
        return Ok(Verdict::pending(format!("Service {name} is set to be unmasked and {goal}")));
    }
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
    let has_moved = runs.is_some() && fulfil(work, wish(work, runs, None))?;
    if enabled.is_some() {
        fulfil(work, wish(work, None, enabled))?;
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
    if work.is_test || work.step.flag("no_block", false) {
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
    work.excusing(fulfil(work, wish).map(|_| TaskResult::default()))?;
    confirm_start(work)?;
    Ok(work.changed_quietly(
        map! { name => true },
        format!("Service {verb}"),
        format!("Service is set to be {verb}"),
    ))
}

/// Tells whether that changes anything. A mask for this boot alone lies in `/run`.
fn set_mask(work: &Work, masks: bool, is_runtime: bool) -> Result<bool> {
    const KINDS: &str = "service socket timer target mount automount path swap slice device scope";
    let name = &work.step.name;
    let has_kind =
        name.rsplit_once('.').is_some_and(|(_, end)| KINDS.split(' ').any(|it| it == end));
    let unit = if has_kind { name.clone() } else { format!("{name}.service") };
    let top = if is_runtime { "run" } else { "etc" };
    let found = work.read(Inspect(format!("/{top}/systemd/system/{unit}")))?;
    if found.link.is_some_and(|link| link.text == "/dev/null") == masks {
        return Ok(false);
    }
    if !is_runtime {
        return work.ensure("systemd", map! { "name" => unit, "masked" => masks });
    }
    let [before, after] = [!masks, masks].map(|flag| Some(map! { "masked" => flag }));
    let command =
        Command::new(["systemctl", if masks { "mask" } else { "unmask" }, "--runtime", &unit]);
    work.run_command(Effect::state(Subject::Other("mask of"), unit, before, after), command)
        .map(|()| true)
}

fn masking(work: &Work, masks: bool) -> Result<Verdict> {
    let (name, is_runtime) = (&work.step.name, work.step.flag("runtime", false));
    let (key, goal) = (
        if is_runtime { "runtime masked" } else { "masked" },
        if masks { "masked" } else { "unmasked" },
    );
    if !set_mask(work, masks, is_runtime)? {
        return Ok(Verdict::unchanged(format!("Service {name} is already {goal}")));
    }
    Ok(work.changed(
        map! { key => map! { "old" => !masks, "new" => masks } },
        format!("Service {name} was {goal}"),
        format!("Service {name} would be {goal}"),
    ))
}
