//! Compares the paths of a journal with what is there now.

use converge_host::journal::{After, Before, Entry, Kind, Line};
use converge_host::read::{Algorithm, Attempt, Digest, Inspect, Inspected, RealPath, StatOf};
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
    /// When the journal was last written, by the host's clock.
    logged: f64,
}

#[derive(Clone)]
struct Look {
    inspected: Inspected,
    sha256: Option<String>,
    /// The path without the links that lead to its folder.
    place: Option<String>,
}

/// Each path as the run spelled it, with what is there now.
type Paths<'a> = IndexMap<&'a str, (Look, Vec<Step<'a>>)>;

pub(super) async fn survey(parts: &[Part]) -> Result<Survey> {
    let mut paths = Paths::new();
    for part in parts {
        let files: Vec<_> = part.run.lines.iter().filter_map(file_entry).collect();
        let copies: Vec<_> = files.iter().map(|(line, ..)| part.run.copy_of(line)).collect();
        let now = look(part, files.iter().map(|(_, path, ..)| *path)).await?;
        let log = part.host.read(StatOf::path(format!("{}/log", part.run.folder))).await?;
        let logged = log.map_or(0.0, |log| log.modified);
        let mut kept = look(part, copies.iter().flatten().map(String::as_str)).await?.into_iter();
        for (((line, path, before, after), copy), now) in files.into_iter().zip(copies).zip(now) {
            let copy = copy.and_then(|copy| Some((copy, kept.next()?)));
            paths.entry(path).or_insert((now, Vec::new())).1.push(Step {
                at: line.at,
                before,
                after,
                copy,
                logged,
            });
        }
    }
    paths.values_mut().for_each(|(_, steps)| steps.sort_by_key(|step| step.at));
    let mut survey = Survey::default();
    for (path, (now, steps)) in &paths {
        if is_edited(path, now, steps, &paths) {
            survey.edited.push((*path).to_owned());
        }
        match steps.iter().find(|step| step.after.replaces()) {
            Some(Step { before: Some(_), copy: None, .. }) => survey.lost.push((*path).to_owned()),
            _ => survey.effects.extend(effect(path, now, steps)),
        }
    }
    Ok(survey)
}

fn is_edited(path: &str, now: &Look, steps: &[Step], paths: &Paths) -> bool {
    let last = steps.last().map_or(0, |step| step.at);
    let is_below = |inner: &str, outer: &str| {
        inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with('/'))
    };
    // Through a link, the run may have reached the same place later under another name.
    let explains = |(other, (there, steps)): (&&str, &(Look, Vec<Step>))| {
        let places = now.place.as_ref().zip(there.place.as_ref());
        let is_above =
            is_below(path, other) || places.is_some_and(|(here, there)| is_below(here, there));
        let is_same = places.is_some_and(|(here, there)| here == there);
        steps.iter().any(|step| match step.after {
            _ if is_above && step.at > last && step.after.replaces() => true,
            After::File { sha256: Some(_) } => step.has_left(now),
            _ => is_same && step.has_left(now),
        })
    };
    steps.iter().any(|step| step.after.replaces())
        && !steps.iter().any(|step| step.has_left(now) || step.has_found(now))
        && !paths.iter().any(explains)
}

fn file_entry(line: &Line) -> Option<(&Line, &str, &Option<Before>, &After)> {
    let Entry::File { path, before, after } = &line.entry else { return None };
    Some((line, path.trim_end_matches('/'), before, after))
}

async fn look(part: &Part, paths: impl Iterator<Item = &str>) -> Result<Vec<Look>> {
    let (mut queries, mut names) = (Vec::new(), Vec::new());
    for path in paths {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let content = (Inspect(path.into()), Attempt(Digest(path.into(), Algorithm::Sha256)));
        queries.push((Attempt(content), RealPath(format!("{folder}/"))));
        names.push(name);
    }
    let answers = part.host.read(queries).await?.into_iter().zip(names);
    let look = |((content, folder), name): ((converge_host::Result<_>, Option<String>), _)| {
        let nothing = (Inspected { stat: None, link: None }, Ok(None));
        let (inspected, sha256): (_, converge_host::Result<_>) = content.unwrap_or(nothing);
        let place = folder.map(|folder| format!("{}/{name}", folder.trim_end_matches('/')));
        Look { inspected, sha256: sha256.ok().flatten(), place }
    };
    Ok(answers.map(look).collect())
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
            After::File { sha256: sha256 @ Some(_) } => {
                now.kind() == Some(Kind::File) && *sha256 == now.sha256
            }
            // A large new file is sent without being hashed, and logged once it has arrived.
            After::File { sha256: None } => now
                .inspected
                .stat
                .as_ref()
                .is_some_and(|stat| stat.is_file() && stat.modified <= self.logged),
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
    Some(Effect::File(FileChange::new(path.into(), stat.cloned(), action)))
}
