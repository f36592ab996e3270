//! `service.*`.

use converge_contract::{Defect, Failure, Result};
use converge_host::Command;
use converge_host::read::Probe;
use converge_lang::library::Arguments;
use converge_lang::regex::fnmatch;
use converge_lang::{Map, Value, map};

use super::{Action, asking, changing};
use crate::functions::only;
use crate::states::Work;

pub const ACTIONS: &[Action] = &[
    asking("service.available", |work, args| Ok(exists(work, &name(args)?)?.into())),
    asking("service.missing", |work, args| Ok((!exists(work, &name(args)?)?).into())),
    asking("service.enabled", |work, args| {
        Ok(is(work, &name(args)?, "enabled", true.into())?.into())
    }),
    asking("service.disabled", |work, args| {
        Ok((!is(work, &name(args)?, "enabled", true.into())?).into())
    }),
    asking("service.masked", |work, args| {
        Ok(with_files(work, "masked")?.contains(&bare(&name(args)?)).into())
    }),
    asking("service.status", status),
    asking("service.show", show),
    asking("service.get_all", |work, args| {
        args.none().map_err(Into::into).and_then(|()| all(work)).map(Value::from)
    }),
    asking("service.get_enabled", |work, _| Ok(with_files(work, "enabled")?.into())),
    asking("service.get_disabled", |work, _| Ok(with_files(work, "disabled")?.into())),
    asking("service.get_static", |work, _| Ok(with_files(work, "static")?.into())),
    asking("service.get_running", |work, _| {
        Ok(units(work, &["list-units", "--state=running"])?.into())
    }),
    changing("service.start", |work, args| ensure(work, "service.running", args)),
    changing("service.stop", stop),
    changing("service.restart", |work, args| act(work, args, "restarted")),
    changing("service.reload", |work, args| act(work, args, "reloaded")),
    changing("service.force_reload", force_reload),
    changing("service.enable", |work, args| ensure(work, "service.enabled", args)),
    changing("service.disable", |work, args| ensure(work, "service.disabled", args)),
    changing("service.mask", |work, args| mask(work, args, true)),
    changing("service.unmask", |work, args| mask(work, args, false)),
    changing("service.systemctl_reload", |work, args| {
        args.none()?;
        work.call("systemd", map! { "daemon_reload" => true }).map(|_| true.into())
    }),
];

fn name(args: Arguments) -> Result<String> {
    Ok(only(args, "name")?)
}

fn bare(name: &str) -> String {
    name.strip_suffix(".service").unwrap_or(name).into()
}

/// Whether asking for it would change nothing. `None` if there is no such service.
fn holds(work: &Work, name: &str, property: &str, value: Value) -> Result<Option<bool>> {
    match work.predict("service", map! { "name" => name, property => value }) {
        Err(failure) if failure.defect == Some(Defect::Missing) => Ok(None),
        planned => Ok(Some(!planned?.changed)),
    }
}

fn is(work: &Work, name: &str, property: &str, value: Value) -> Result<bool> {
    Ok(holds(work, name, property, value)? == Some(true))
}

fn exists(work: &Work, name: &str) -> Result<bool> {
    Ok(holds(work, name, "state", "started".into())?.is_some())
}

/// A glob gives an answer for each service.
fn status(work: &Work, args: Arguments) -> Result<Value> {
    let [name, _] = args.bind(["name", "sig"])?;
    let (name, runs) =
        (name.required()?.to_string(), |name: &str| is(work, name, "state", "started".into()));
    if !name.contains(['*', '?', '[']) {
        return Ok(runs(&name)?.into());
    }
    let matching = all(work)?.into_iter().filter(|known| fnmatch(&name, known));
    matching.map(|name| Ok((name.clone(), runs(&name)?))).collect::<Result<Map>>().map(Value::from)
}

fn show(work: &Work, args: Arguments) -> Result<Value> {
    let planned = work.predict("systemd", map! { "name" => name(args)?, "state" => "started" })?;
    Ok(planned.values.get("status").cloned().unwrap_or_default())
}

/// The first column of one of systemd's listings, sorted.
fn units(work: &Work, words: &[&str]) -> Result<Vec<String>> {
    let command = Command::new(["systemctl", "--full", "--plain", "--no-legend", "--no-pager"])
        .args(words.iter().copied());
    let output = work.read(Probe(command))?;
    // With nothing to list it fails in silence.
    if !output.succeeded() && !output.stderr.is_empty() {
        return Err(Failure::new(output.complaint()));
    }
    let is_service = |unit: &&str| {
        let kinds = [
            "service",
            "socket",
            "device",
            "mount",
            "automount",
            "swap",
            "target",
            "path",
            "timer",
        ];
        unit.rsplit_once('.').is_some_and(|(_, kind)| kinds.contains(&kind))
    };
    let text = output.stdout_text();
    let mut names: Vec<_> = text
        .lines()
        .filter_map(|line| line.split_whitespace().next())
        .filter(is_service)
        .map(bare)
        .collect();
    names.sort();
    Ok(names)
}

fn with_files(work: &Work, state: &str) -> Result<Vec<String>> {
    units(work, &["list-unit-files", &format!("--state={state}")])
}

fn all(work: &Work) -> Result<Vec<String>> {
    units(work, &["list-unit-files"])
}

fn ensure(work: &Work, state: &str, args: Arguments) -> Result<Value> {
    super::as_state(work, state, args, "name", &[])
}

/// Unlike the state, it fails for a service that there is none of.
fn stop(work: &Work, args: Arguments) -> Result<Value> {
    act(work, args, "stopped")
}

fn act(work: &Work, mut args: Arguments, state: &str) -> Result<Value> {
    let no_block = args.keyword("no_block").flag(false).then_some(true);
    let wish = map! { "name" => name(args)?, "state" => state, "no_block" => no_block };
    crate::states::read_changed_units(work, &wish)?;
    work.call(if no_block.is_some() { "systemd" } else { "service" }, wish).map(|_| true.into())
}

/// Restarts a service that cannot reload.
fn force_reload(work: &Work, args: Arguments) -> Result<Value> {
    let can_reload =
        show(work, args.clone())?.get("CanReload").and_then(Value::to_flag) == Some(true);
    act(work, args, if can_reload { "reloaded" } else { "restarted" })
}

fn mask(work: &Work, args: Arguments, masked: bool) -> Result<Value> {
    work.call("systemd", map! { "name" => name(args)?, "masked" => masked }).map(|_| true.into())
}
