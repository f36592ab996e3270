//! `alternatives.*`.

use converge_contract::Result;
use converge_host::read::Inspect;
use converge_lang::{Map, map};

use super::{State, Verdict, Work};

pub const STATES: &[State] = &[
    State::new("alternatives.install", &["link path priority"], install),
    State::new("alternatives.remove", &["path"], remove),
    State::new("alternatives.set", &["path"], set),
    State::new("alternatives.auto", &[], auto),
];

fn wish(work: &Work, path: &str, state: &str) -> Map {
    map! { "name" => &work.step.name, "path" => path, "state" => state }
}

fn is_registered(work: &Work, path: &str) -> Result<bool> {
    Ok(work.predict("alternatives", wish(work, path, "absent"))?.changed)
}

fn selected(work: &Work) -> Result<Option<String>> {
    let found = work.read(Inspect(format!("/etc/alternatives/{}", work.step.name)))?;
    Ok(found.link.map(|link| link.text))
}

/// As in Salt, one that is registered keeps its priority.
fn install(work: &Work) -> Result<Verdict> {
    let (step, name, path) = (work.step, &work.step.name, work.step.required("path")?);
    let (_, priority) = (step.required("link")?, step.required("priority")?);
    if is_registered(work, &path)? {
        return Ok(Verdict::unchanged(format!(
            "Alternative {path} for {name} is already registered"
        )));
    }
    let mut changes = work.pass("link path priority");
    changes.set("name", name);
    let mut arguments = changes.clone();
    arguments.set("state", "present");
    work.ensure("alternatives", arguments)?;
    Ok(work.changed_quietly(
        changes,
        format!("Alternative for {name} set to path {path} with priority {priority}"),
        format!("Alternative will be set for {name} to {path} with priority {priority}"),
    ))
}

fn remove(work: &Work) -> Result<Verdict> {
    let (name, path) = (&work.step.name, work.step.required("path")?);
    if !work.ensure("alternatives", wish(work, &path, "absent"))? {
        return Ok(Verdict::unchanged(format!("{path} is no alternative for {name}")));
    }
    Ok(work.changed_quietly(
        map! { "path" => selected(work)? },
        format!("Alternative for {name} removed"),
        format!("Alternative for {name} will be removed"),
    ))
}

fn set(work: &Work) -> Result<Verdict> {
    let (name, path) = (&work.step.name, work.step.required("path")?);
    if selected(work)?.as_ref() == Some(&path) {
        return Ok(Verdict::unchanged(format!("Alternative for {name} already set to {path}")));
    }
    if !work.is_test && !is_registered(work, &path)? {
        return Ok(Verdict::failed(format!("Alternative {path} for {name} does not exist")));
    }
    work.ensure("alternatives", wish(work, &path, "selected"))?;
    Ok(work.changed_quietly(
        map! { "path" => &path },
        format!("Alternative for {name} set to path {path}"),
        format!("Alternative for {name} will be set to path {path}"),
    ))
}

fn auto(work: &Work) -> Result<Verdict> {
    let name = &work.step.name;
    let has_changed = match selected(work)? {
        Some(path) => work.ensure("alternatives", wish(work, &path, "auto"))?,
        None if work.is_test => true,
        None => return Ok(Verdict::failed(format!("Alternative {name} does not exist"))),
    };
    if !has_changed {
        return Ok(Verdict::unchanged(format!("{name} already in auto mode")));
    }
    let done = format!("{name} is in auto mode");
    Ok(work.changed_quietly(
        map! { "result" => &done },
        &done,
        format!("{name} will be put in auto mode"),
    ))
}
