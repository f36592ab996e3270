//! Compares the paths of a journal with what is there now.

use converge_host::journal::{After, Before, Entry, Kind, Line};
use converge_host::read::{Algorithm, Attempt, Digest, Inspect, Inspected};
use converge_host::write::{Attributes, FileAction, FileChange, Source, Write};
use indexmap::IndexMap;

use super::Part;
use crate::prelude::*;

#[derive(Default)]
pub(super) struct Survey {
    pub effects: Vec<Effect>,
    /// The paths that are neither as the run left them, nor as it found them.
    pub edited: Vec<String>,
    /// Those of which no copy was kept.
    pub lost: Vec<String>,
}

/// One change to a path, and what its copy holds.
struct Step<'a> {
    at: u64,
    before: &'a Option<Before>,
    after: &'a After,
    copy: Option<(String, Look)>,
}

#[derive(Clone)]
struct Look {
    inspected: Inspected,
    sha256: Option<String>,
}

pub(super) async fn survey(parts: &[Part]) -> Result<Survey> {
    let mut paths = IndexMap::<&str, (Look, Vec<Step>)>::new();
    for part in parts {
        let files: Vec<_> = part.run.lines.iter().filter_map(file_entry).collect();
        let copies: Vec<_> = files.iter().map(|(line, ..)| part.run.copy_of(line)).collect();
        let now = look(part, files.iter().map(|(_, path, ..)| *path)).await?;
        let mut kept = look(part, copies.iter().flatten().map(String::as_str)).await?.into_iter();
        for (((line, path, before, after), copy), now) in files.into_iter().zip(copies).zip(now) {
            let copy = copy.and_then(|copy| Some((copy, kept.next()?)));
            paths.entry(path).or_insert((now, Vec::new())).1.push(Step {
                at: line.at,
                before,
                after,
                copy,
            });
        }
    }
    paths.values_mut().for_each(|(_, steps)| steps.sort_by_key(|step| step.at));
    let mut survey = Survey::default();
    for (path, (now, steps)) in &paths {
        let last = steps.last().map_or(0, |step| step.at);
        let above = path.rmatch_indices('/').filter_map(|(at, _)| paths.get(&path[..at]));
        let is_swept_away =
            above.flat_map(|(_, steps)| steps).any(|step| step.at > last && step.after.replaces());
        // A link may be another way to a file that the run wrote later.
        let is_written = || {
            paths.values().flat_map(|(_, steps)| steps).any(|step| {
                matches!(step.after, After::File { sha256: Some(_) }) && step.has_left(now)
            })
        };
        let replaced = || steps.iter().filter(|step| step.after.replaces());
        if replaced().next().is_some()
            && !is_swept_away
            && !steps.iter().any(|step| step.has_left(now) || step.has_found(now))
            && !is_written()
        {
            survey.edited.push((*path).to_owned());
        }
        match replaced().next() {
            Some(Step { before: Some(_), copy: None, .. }) => survey.lost.push((*path).to_owned()),
            _ => survey.effects.extend(effect(path, now, steps)),
        }
    }
    Ok(survey)
}

fn file_entry(line: &Line) -> Option<(&Line, &str, &Option<Before>, &After)> {
    let Entry::File { path, before, after } = &line.entry else { return None };
    Some((line, path.trim_end_matches('/'), before, after))
}

async fn look(part: &Part, paths: impl Iterator<Item = &str>) -> Result<Vec<Look>> {
    let query =
        |path: &str| (Inspect(path.into()), Attempt(Digest(path.into(), Algorithm::Sha256)));
    let queries: Vec<_> = paths.map(query).map(Attempt).collect();
    let nothing = || Look { inspected: Inspected { stat: None, link: None }, sha256: None };
    let answers = part.host.read(queries).await?.into_iter();
    Ok(answers
        .map(|answer| {
            answer.map_or_else(
                |_| nothing(),
                |(inspected, sha256)| Look { inspected, sha256: sha256.ok().flatten() },
            )
        })
        .collect())
}

impl Look {
    fn kind(&self) -> Option<Kind> {
        self.inspected.stat.as_ref().map(Kind::of)
    }

    fn link_text(&self) -> Option<&String> {
        self.inspected.link.as_ref().map(|link| &link.text)
    }
}

impl Step<'_> {
    fn has_left(&self, now: &Look) -> bool {
        match self.after {
            After::File { sha256 } => {
                now.kind() == Some(Kind::File) && (sha256.is_none() || *sha256 == now.sha256)
            }
            After::Folder => now.kind() == Some(Kind::Folder),
            After::Link { target } => now.link_text() == Some(target),
            After::Absent => now.kind().is_none(),
            After::Attributes | After::Times => false,
        }
    }

    fn has_found(&self, now: &Look) -> bool {
        match (self.before, &self.copy) {
            (_, Some((_, copy))) if copy.kind() == Some(Kind::File) => {
                now.kind() == copy.kind() && now.sha256 == copy.sha256
            }
            (_, Some((_, copy))) => {
                now.kind() == copy.kind() && now.link_text() == copy.link_text()
            }
            (before, None) => before.is_none() && now.kind().is_none(),
        }
    }
}

/// From what is there now to what the run found. Old content is never shown: nobody has told this
/// process which secrets are in it.
fn effect(path: &str, now: &Look, steps: &[Step]) -> Option<Effect> {
    let (first, stat) = (steps.first()?, now.inspected.stat.as_ref());
    let replacing =
        steps.iter().find(|step| step.after.replaces()).filter(|step| !step.has_found(now));
    let action = match (first.before, replacing.and_then(|step| step.copy.as_ref())) {
        (None, _) => stat.map(|_| FileAction::Remove)?,
        (Some(old), copy) => {
            let differing = |old: u32, now: Option<u32>| (now != Some(old)).then_some(old);
            let attributes = Attributes {
                owner: differing(old.uid, stat.map(|stat| stat.uid)).map(|id| id.to_string()),
                group: differing(old.gid, stat.map(|stat| stat.gid)).map(|id| id.to_string()),
                mode: differing(old.mode, stat.map(|stat| stat.mode)),
            };
            match (old.kind, copy) {
                (_, None) => FileAction::SetAttributes(
                    Some(attributes).filter(|it| *it != Attributes::default())?,
                ),
                (Kind::Folder, _) => FileAction::MakeDirectory(attributes),
                (Kind::Link, Some((_, copy))) => FileAction::Symlink {
                    target: copy.link_text()?.clone(),
                    previous_target: now.link_text().cloned(),
                },
                (_, Some((copy, _))) => FileAction::Write(Box::new(Write {
                    attributes,
                    ..Write::new(Source::Host(copy.clone()))
                })),
            }
        }
    };
    Some(Effect::File(FileChange { path: path.into(), before: stat.cloned(), action }))
}
