//! Compares a whole tree with the host in one round trip, and plans what differs.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::iter::successors;
use std::path::PathBuf;
use std::sync::Arc;

use converge_host::read::{Algorithm, Content, Digest, Stat};
use converge_host::write::{FileAction, FileChange, Source};

use super::Copy;
use crate::files::common::{FileContent, Found, Mode, Wanted, folders, local};
use crate::prelude::*;

/// One entry of the tree. A folder comes before what it holds.
pub struct Member {
    /// Where it goes on the host.
    pub dest: String,
    pub kind: Kind,
}

pub enum Kind {
    /// Made with this mode if it is missing. What an existing one is given depends on `existing`.
    Folder {
        mode: Option<Mode>,
        existing: Existing,
    },
    LocalFile(PathBuf),
    /// It takes its source's mode whenever it is written.
    HostFile {
        path: String,
        stat: Box<Stat>,
    },
    Link(String),
}

#[derive(Clone, Copy)]
pub enum Existing {
    LeftAlone,
    GetsOwner,
    GetsOwnerAndMode,
}

/// A file that is to be written, once the old content has been read for its diff.
struct Pending<'a> {
    found: &'a Found,
    wanted: Wanted,
    content: FileContent,
    /// The identity of the host's file that has the content.
    source: Option<(u64, u64)>,
}

pub async fn plan(copy: &Copy, task: &Task, plan: &mut Plan, members: &[Member]) -> Result<()> {
    let placement = &copy.placement;
    let query = members.iter().map(|member| {
        let file = placement.managed(&member.dest);
        match &member.kind {
            Kind::Folder { .. } => (file.follow(true).inspect(), None),
            Kind::Link(_) => (file.follow(false).inspect(), None),
            Kind::LocalFile(_) => (placement.look(&file), None),
            Kind::HostFile { path, .. } => {
                (file.compare(), Some(Digest(path.clone(), Algorithm::Sha256)))
            }
        }
    });
    let answers = task.host.read(query.collect::<Vec<_>>()).await?;
    let seen: Vec<_> = answers.iter().filter_map(|(found, _)| found.stat()).collect();
    let wanted = placement.attributes.with_mode(None).resolve(task, plan, &seen).await?;
    let mut sources =
        local::Queue::new(members.iter().zip(&answers).filter_map(|(member, (found, _))| {
            match &member.kind {
                Kind::LocalFile(path) if !placement.is_left_alone(found) => Some(path.clone()),
                _ => None,
            }
        }));
    let mut pending = Vec::new();
    for (member, (found, sha256)) in members.iter().zip(&answers) {
        let (content, mode, mode_if_unchanged) = match &member.kind {
            Kind::Folder { mode, existing } => {
                plan_folder(plan, found, &wanted, mode, *existing)?;
                continue;
            }
            Kind::Link(text) => {
                plan_link(plan, found, &wanted, text)?;
                continue;
            }
            Kind::LocalFile(_) if placement.is_left_alone(found) => continue,
            Kind::LocalFile(path) => {
                let (content, mode) = sources.load(task, path, copy.decrypt).await?;
                (content, placement.mode_for(mode), placement.mode_for(mode))
            }
            Kind::HostFile { path, stat } => {
                let sha256 = sha256.clone().flatten().ok_or_else(|| not_a_file(path))?;
                (
                    FileContent { source: Source::Host(path.clone()), sha256 },
                    Some(Mode::Bits(stat.mode)),
                    None,
                )
            }
        };
        if found.holds(&content) {
            found.adjust(plan, &wanted.with_mode(mode_if_unchanged))?;
        } else {
            let source = match &member.kind {
                Kind::HostFile { stat, .. } => Some(stat.identity()),
                _ => None,
            };
            pending.push(Pending { found, wanted: wanted.with_mode(mode), content, source });
        }
    }
    write_all(task, plan, sources_last(pending)).await
}

/// Where a tree is copied onto a part of itself, a file is replaced only after it has been copied.
fn sources_last(pending: Vec<Pending>) -> Vec<Pending> {
    let replaced = pending.iter().enumerate();
    let replaced: HashMap<_, _> =
        replaced.filter_map(|(place, it)| Some((it.found.stat()?.identity(), place))).collect();
    let replacer_of_source = |place: &usize| replaced.get(&pending[*place].source?).copied();
    // Hard links can make a circle.
    let followers = |place| successors(Some(place), replacer_of_source).take(pending.len()).count();
    let counts: Vec<_> = (0..pending.len()).map(followers).collect();
    let mut ordered: Vec<_> = counts.into_iter().zip(pending).collect();
    ordered.sort_by_key(|(followers, _)| Reverse(*followers));
    ordered.into_iter().map(|(_, file)| file).collect()
}

pub fn not_a_file(path: &str) -> Failure {
    Failure::new(format!("Cannot copy invalid source '{path}': not a file"))
}

async fn write_all(task: &Task, plan: &mut Plan, pending: Vec<Pending<'_>>) -> Result<()> {
    let old_content = |file: &Pending| {
        (task.wants_diff && file.found.is_small_file()).then(|| Content(file.found.path().into()))
    };
    let old = task.host.read(pending.iter().map(old_content).collect::<Vec<_>>()).await?;
    for (file, old) in pending.into_iter().zip(old) {
        file.found.replace(plan, &file.wanted, file.content, old.flatten().map(Arc::from))?;
    }
    Ok(())
}

fn plan_folder(
    plan: &mut Plan,
    found: &Found,
    wanted: &Wanted,
    mode: &Option<Mode>,
    existing: Existing,
) -> Result<()> {
    let with_mode = wanted.with_mode(mode.clone());
    match (found.stat().map(Stat::is_directory), existing) {
        (None, _) => folders::make(plan, found.path(), &with_mode),
        (Some(false), _) => Err(folders::in_the_way(found.path())),
        (_, Existing::LeftAlone) => Ok(()),
        (_, Existing::GetsOwner) => found.adjust(plan, wanted).map(drop),
        (_, Existing::GetsOwnerAndMode) => found.adjust(plan, &with_mode).map(drop),
    }
}

fn plan_link(plan: &mut Plan, found: &Found, wanted: &Wanted, text: &str) -> Result<()> {
    let previous_target = found.inspected.link.as_ref().map(|link| link.text.clone());
    if previous_target.as_deref() == Some(text) {
        return found.adjust(plan, wanted).map(drop);
    }
    let (path, before) = (found.path().to_owned(), found.stat().cloned());
    let action = FileAction::Symlink { target: text.into(), previous_target };
    plan.change_file(FileChange::new(path, before, action));
    wanted.dress_new_link(plan, found.path())
}
