//! `grains.*`, and the file in which a host keeps the grains that were set.

use converge_contract::{Failure, Result};
use converge_host::read::Content;

use converge_lang::{Map, Value, map, yaml};

use super::{State, Verdict, Work, parent};
use crate::{data, minion};

pub const STATES: &[State] = &[
    State::new("grains.present", &["value delimiter force"], present),
    State::new("grains.absent", &["destructive delimiter force"], absent),
    State::new("grains.exists", &["delimiter"], exists),
    State::new("grains.append", &["value convert delimiter"], append),
    State::new("grains.list_present", &["value delimiter"], list_present),
    State::new("grains.list_absent", &["value delimiter"], list_absent),
];

/// One grain, or a value within one.
pub struct Grain<'a> {
    work: &'a Work<'a>,
    path: Vec<String>,
}

impl<'a> Grain<'a> {
    pub fn new(work: &'a Work<'a>, name: &str, delimiter: &str) -> Self {
        Self { work, path: name.split(delimiter).map(String::from).collect() }
    }

    fn of(work: &'a Work<'a>) -> Self {
        Self::new(work, &work.step.name, &work.step.text("delimiter").unwrap_or(":".into()))
    }

    pub fn get(&self) -> Option<Value> {
        let grains = self.work.minion.current().grains;
        self.path.iter().try_fold(&grains, |data, part| data::step(data, part)).cloned()
    }

    /// `None` removes it. Returns the whole grain under its name.
    pub fn set(&self, value: Option<Value>) -> Result<Map> {
        let (work, name) = (self.work, &*self.path[0]);
        let mut grains = data::flattened(&work.minion.current().grains);
        put(&mut grains, &self.path, value);
        let whole = grains.get(name).cloned();

        let file = work.minion.salt.settings.host_file("grains");
        let old = work.read(Content(file.clone()))?;
        if old.is_none() {
            work.change("file", map! { "path" => parent(&file), "state" => "directory" })?;
        }
        let old = old.unwrap_or_default();
        let mut written = minion::parse_written(&file, &old)?;
        put(&mut written, &self.path[..1], whole.clone());
        let style = yaml::Style { layout: Some(yaml::Layout::Block), ..yaml::Style::default() };
        work.rewrite(&file, &old, Some(yaml::dump(&written.into(), &style)?.into_bytes()))?;
        if !work.is_trial() {
            work.minion.change_grains(grains);
        }
        Ok(map! { name => whole })
    }

    /// A list or mapping is replaced only on purpose.
    pub fn check_replaceable(&self, force: bool) -> Result<()> {
        match self.get() {
            Some(Value::List(_) | Value::Map(_)) if !force => Err(Failure::new(format!(
                "The grain {} is a list or a mapping, which only `force` replaces",
                self.path.join(":")
            ))),
            _ => Ok(()),
        }
    }

    /// With `converts`, a single value counts as a list of one.
    pub fn items(&self, converts: bool) -> Result<Vec<Value>> {
        match self.get() {
            None | Some(Value::Null) => Ok(Vec::new()),
            Some(value) if converts || value.as_list().is_some() => {
                Ok(value.one_or_many().to_vec())
            }
            Some(_) => {
                Err(Failure::new(format!("Grain {} is not a valid list", self.path.join(":"))))
            }
        }
    }
}

fn put(map: &mut Map, path: &[String], value: Option<Value>) {
    match (path, value) {
        ([], _) => {}
        ([name], None) => _ = map.take(name),
        ([name], Some(value)) => map.set(name, value),
        ([name, rest @ ..], value) => {
            let mut inner = map.get(&**name).map(data::flattened).unwrap_or_default();
            put(&mut inner, rest, value);
            map.set(name, inner);
        }
    }
}

fn present(work: &Work) -> Result<Verdict> {
    let (name, grain, value) =
        (&work.step.name, Grain::of(work), work.step.get("value").unwrap_or_default());
    let old = grain.get();
    if old.as_ref() == Some(&value) {
        return Ok(Verdict::unchanged("Grain is already set"));
    }
    grain.check_replaceable(work.step.flag("force", false))?;
    let changes = match grain.set(Some(value.clone()))? {
        _ if work.is_test && old.is_none() => map! { "new" => name },
        _ if work.is_test => map! { "changed" => map! { name => value } },
        whole => whole,
    };
    Ok(work.changed(changes, format!("Set grain {name}"), format!("Grain {name} would be set")))
}

fn absent(work: &Work) -> Result<Verdict> {
    let (name, grain, removes) =
        (&work.step.name, Grain::of(work), work.step.flag("destructive", false));
    if grain.get().is_none_or(|value| value.is_null() && !removes) {
        return Ok(Verdict::unchanged(format!("Grain {name} has no value")));
    }
    grain.check_replaceable(work.step.flag("force", false))?;
    grain.set((!removes).then_some(Value::Null))?;
    let changes = if removes {
        map! { "deleted" => name }
    } else {
        map! { "grain" => name, "value" => Value::Null }
    };
    Ok(work.changed(
        changes,
        format!("Cleared grain {name}"),
        format!("Grain {name} would be cleared"),
    ))
}

fn exists(work: &Work) -> Result<Verdict> {
    Ok(match Grain::of(work).get() {
        Some(_) => Verdict::unchanged("Grain exists"),
        None => Verdict::failed("Grain does not exist"),
    })
}

fn append(work: &Work) -> Result<Verdict> {
    let (name, grain, value) =
        (&work.step.name, Grain::of(work), work.step.get("value").unwrap_or_default());
    if grain.get().is_none() {
        return Ok(Verdict::failed(format!("Grain {name} does not exist")));
    }
    let mut items = grain.items(work.step.flag("convert", false))?;
    if items.contains(&value) {
        return Ok(Verdict::unchanged(format!("Grain {name} has that value")));
    }
    items.extend_from_slice(value.one_or_many());
    grain.set(Some(items.into()))?;
    Ok(work.changed(
        map! { "added" => value },
        format!("Added to grain {name}"),
        format!("Would add to grain {name}"),
    ))
}

fn list_present(work: &Work) -> Result<Verdict> {
    let (name, grain, wanted) =
        (&work.step.name, Grain::of(work), work.step.get("value").unwrap_or_default());
    let mut items = grain.items(false)?;
    let missing: Vec<_> =
        wanted.one_or_many().iter().filter(|value| !items.contains(value)).cloned().collect();
    if missing.is_empty() {
        return Ok(Verdict::unchanged(format!("Grain {name} has those values")));
    }
    items.extend(missing);
    let changes = map! { "new" => grain.set(Some(items.into()))? };
    Ok(work.changed(
        changes,
        format!("Added to grain {name}"),
        format!("Would add to grain {name}"),
    ))
}

fn list_absent(work: &Work) -> Result<Verdict> {
    let (name, grain, unwanted) =
        (&work.step.name, Grain::of(work), work.step.get("value").unwrap_or_default());
    let (removed, kept): (Vec<_>, Vec<_>) =
        grain.items(false)?.into_iter().partition(|item| unwanted.one_or_many().contains(item));
    if removed.is_empty() {
        return Ok(Verdict::unchanged(format!("Grain {name} has none of those values")));
    }
    grain.set(Some(kept.into()))?;
    Ok(work.changed(
        map! { "deleted" => removed },
        format!("Removed from grain {name}"),
        format!("Would remove from grain {name}"),
    ))
}
