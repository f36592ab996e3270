//! A trail as text, and back.

use std::collections::BTreeSet;
use std::path::Path;

use converge_lang::{Result, Value, map, secrets, vault, yaml};
use indexmap::IndexSet;

use super::done::part;
use super::{Done, Track, Wording, edited_refusal};
use crate::Runner;

/// A run that can be continued.
pub struct Saved {
    /// Its command line, without the program's name.
    pub words: Vec<String>,
    /// The id of its journal, which the next run goes on with.
    pub journal: Option<String>,
    /// Itself a vault, if the run had a vault password.
    pub(super) trail: String,
}

impl Runner {
    /// `None` if there is nothing to continue.
    pub fn save(&self, words: Vec<String>) -> Result<Option<Saved>> {
        let state = self.trail.0.lock();
        if !state.is_kept || state.tracks.is_empty() {
            return Ok(None);
        }
        let mut wordings = IndexSet::new();
        let mut tracks = Vec::new();
        // An interrupt may have come before all of the earlier trail was gone through again.
        let unreached = state.earlier.iter().filter(|(key, _)| !state.tracks.contains_key(key));
        for (key @ (play, host), track) in state.tracks.iter().chain(unreached) {
            let rest = state
                .earlier
                .get(key)
                .filter(|_| state.tracks.contains_key(key) && !track.is_complete);
            let steps = track
                .steps
                .iter()
                .take(track.failed_after.unwrap_or(usize::MAX))
                .chain(rest.iter().flat_map(|rest| &rest.steps));
            let steps = steps.map(|(wording, done)| map! { "task" => wordings.insert_full(wording).0, "done" => done.0.clone() });
            let items = track
                .items
                .iter()
                .chain(rest.iter().flat_map(|rest| &rest.items))
                .map(|(key, done)| map! { "item" => key, "done" => done.0.clone() });
            tracks.push(map! {
                "play" => *play, "host" => host.clone(), "complete" => track.is_complete || rest.is_some_and(|rest| rest.is_complete),
                "steps" => steps.collect::<Value>(), "items" => items.collect::<Value>(),
            });
        }
        let task = |wording: &&Wording| map! { "file" => wording.file.clone(), "text" => wording.text.clone(), "failed" => state.failed.contains(*wording) || state.editable.contains(*wording) };
        let trail = map! { "tasks" => wordings.iter().map(task).collect::<Value>(), "tracks" => tracks, "secrets" => secrets::known() };
        let mut trail = yaml::dump(
            &trail.into(),
            &yaml::Style { sort_keys: false, ..yaml::Style::readable() },
        )?;
        if let Some((_, password)) = self.project.engine.keyring().passwords().next() {
            trail = vault::encrypt(trail.as_bytes(), password, None)?;
        }
        Ok(Some(Saved {
            words,
            journal: self.options.journal.as_ref().map(|journaling| journaling.run.id.clone()),
            trail,
        }))
    }

    /// Makes this run continue that one. Fails if a task that is done has been edited.
    pub fn resume(&self, saved: &Saved) -> Result<()> {
        let trail = match vault::is_encrypted(saved.trail.as_bytes()) {
            true => String::from_utf8_lossy(
                &self.project.engine.keyring().decrypt(saved.trail.as_bytes())?,
            )
            .into_owned(),
            false => saved.trail.clone(),
        };
        let trail = yaml::parse_data(&trail)?;
        list(&trail, "secrets").iter().for_each(|secret| secrets::restore(&secret.to_string()));
        let wordings: Vec<_> = list(&trail, "tasks")
            .iter()
            .map(|task| Wording {
                file: text(task, "file").into(),
                text: text(task, "text").into(),
            })
            .collect();
        let mut state = self.trail.0.lock();
        let failed = wordings
            .iter()
            .zip(list(&trail, "tasks"))
            .filter(|(_, task)| task.get("failed").is_some_and(Value::is_truthy));
        state.editable = failed.map(|(wording, _)| wording.clone()).collect();
        let number = |value: &Value, name| usize::try_from(value.get(name)?.as_int()?).ok();
        for track in list(&trail, "tracks") {
            let step = |step: &Value| {
                Some((wordings.get(number(step, "task")?)?.clone(), Done(part(step, "done"))))
            };
            let earlier = Track {
                steps: list(track, "steps").iter().filter_map(step).collect(),
                items: list(track, "items")
                    .iter()
                    .map(|item| (text(item, "item"), Done(part(item, "done"))))
                    .collect(),
                is_complete: track.get("complete").is_some_and(Value::is_truthy),
                failed_after: None,
            };
            state
                .earlier
                .insert((number(track, "play").unwrap_or(0), text(track, "host").into()), earlier);
        }
        // What only hosts that are through have run may change, as it comes after some failure.
        let last_play = state
            .earlier
            .iter()
            .filter(|(_, track)| !track.is_complete)
            .map(|(key, _)| key.0)
            .min()
            .unwrap_or(usize::MAX);
        let binding = state
            .earlier
            .iter()
            .filter(|(key, track)| !track.is_complete || key.0 < last_play)
            .flat_map(|(_, track)| &track.steps);
        let binding: IndexSet<_> = binding
            .map(|(wording, _)| wording)
            .filter(|wording| !state.editable.contains(*wording))
            .collect();
        binding.into_iter().try_for_each(|wording| self.check_unedited(wording))
    }

    fn check_unedited(&self, Wording { file, text }: &Wording) -> Result<()> {
        let is_there = || {
            self.project
                .files
                .source(Path::new(&**file))
                .is_ok_and(|source| source.text().replace("\r\n", "\n").contains(&**text))
        };
        match file.is_empty() || is_there() {
            true => Ok(()),
            false => Err(edited_refusal(&format!(
                "`{}` in {file}",
                text.lines().next().unwrap_or_default()
            ))),
        }
    }

    /// By host and name: the handlers that this run leaves undone, and those that it ran.
    pub fn handlers(&self) -> [BTreeSet<(String, String)>; 2] {
        let state = self.trail.0.lock();
        [state.owed_handlers.clone(), state.run_handlers.clone()]
    }
}

pub(super) fn list<'a>(value: &'a Value, name: &str) -> &'a [Value] {
    value.get(name).map_or(&[], Value::one_or_many)
}

pub(super) fn text(value: &Value, name: &str) -> String {
    value.get(name).map(Value::to_string).unwrap_or_default()
}
