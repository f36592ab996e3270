//! Reads version 1 of the state, and turns it into records. That was one vault, written at a run's end.

use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use converge_host::journal::Run;
use converge_lang::vault::{self, Keyring};
use converge_lang::{Diagnostic, Result, Value, json, secrets, yaml};

use super::footprint::Marks;
use super::record::{self, HostEvent, Item, Record, Role, Step, Wording};
use super::store::{self, CommandLine, Saved, Store};
use super::stored::Stored;
use crate::state_files;

pub(super) struct Checkpoint {
    /// YAML. Itself a vault, if the run had a vault password.
    text: String,
    /// When the run ended, in microseconds since the epoch.
    at: u64,
}

pub(super) fn path(store: &Store) -> PathBuf {
    store.folder.join("run")
}

pub(super) fn load(store: &Store) -> Result<Option<Saved>> {
    let path = path(store);
    let Some(armoured) = state_files::read(&path)? else { return Ok(None) };
    let mut keyring = Keyring::default();
    keyring.add(vault::DEFAULT_LABEL, state_files::read(&store.key)?.unwrap_or_default());
    let opened = keyring.decrypt(armoured.as_bytes()).map_err(|_| store.locked(&path))?;
    let run = json::parse(&String::from_utf8_lossy(&opened)).ok();
    let run = run.filter(|run| run.get("version") == Some(&1.into()));
    let run = run.ok_or_else(|| store::damaged(&path))?;
    let id = match run.get("journal").and_then(Value::as_str) {
        Some(id) => id.to_owned(),
        None => Run::new_id().map_err(|error| Diagnostic::invalid(error.to_string()))?,
    };
    let written = path.metadata().and_then(|about| about.modified()).ok();
    let at = written.and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
    let words = list(&run, "words").iter().map(Value::to_string).collect();
    Ok(Some(Saved {
        command_line: CommandLine { words, ..CommandLine::default() },
        id,
        version1: Some(Checkpoint { text: text(&run, "trail"), at: at.as_micros() as u64 }),
    }))
}

impl Checkpoint {
    pub fn records(&self, keyring: &Keyring) -> Result<Vec<Record>> {
        let checkpoint = match vault::is_encrypted(self.text.as_bytes()) {
            true => String::from_utf8_lossy(&keyring.decrypt(self.text.as_bytes())?).into_owned(),
            false => self.text.clone(),
        };
        let checkpoint = yaml::parse_data(&checkpoint)?;
        for secret in list(&checkpoint, "secrets") {
            secrets::restore(&secret.to_string());
        }
        let mut tracks: Vec<_> = list(&checkpoint, "tracks").iter().collect();
        tracks.sort_by_key(|track| track.get("play").and_then(Value::as_int));
        let mut records = Vec::new();
        for track in tracks {
            let steps =
                list(track, "steps").iter().filter_map(|it| step(it, list(&checkpoint, "tasks")));
            let items = list(track, "items").iter().filter_map(item);
            let record = |event| Record::Host { name: text(track, "host"), at: self.at, event };
            records.extend(steps.chain(items).map(record));
        }
        Ok(records)
    }
}

fn step(step: &Value, tasks: &[Value]) -> Option<HostEvent> {
    let task = tasks.get(usize::try_from(step.get("task")?.as_int()?).ok()?)?;
    let (source, done) = (text(task, "text"), step.get("done")?);
    Some(HostEvent::Step(Step {
        wording: Wording {
            text: record::of_source(&text(task, "file"), &source),
            call: 0,
            keywords: None,
            meaning: None,
        },
        name: secrets::redact(source.lines().next().unwrap_or_default()),
        role: Role::Task,
        is_loop: false,
        changed: done.get("changed").is_some(),
        has_failed: false,
        marks: Marks::default(),
        done: Stored::of(done),
    }))
}

fn item(item: &Value) -> Option<HostEvent> {
    let (key, done) = (json::parse(item.get("item")?.as_str()?).ok()?, item.get("done")?);
    let (value, call) = key.as_list()?.split_last()?;
    let is_command = done.get("values").is_some_and(|values| values.get("rc").is_some());
    Some(HostEvent::Item(Item {
        wording: Wording {
            text: 0,
            call: record::of_json(&call.to_vec().into()),
            keywords: None,
            meaning: None,
        },
        value: record::of_json(value),
        changed: done.get("changed").is_some(),
        marks: Marks { is_command, ..Marks::default() },
        done: Stored::of(done),
    }))
}

fn list<'a>(value: &'a Value, name: &str) -> &'a [Value] {
    value.get(name).map_or(&[], Value::one_or_many)
}

fn text(value: &Value, name: &str) -> String {
    value.get(name).map(Value::to_string).unwrap_or_default()
}
