//! The planned paths, filed with every link resolved, so that two ways to one file meet.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::{SystemTime, UNIX_EPOCH};

use super::{Overlaid, Overlay};
use crate::error::{HostError, Result};
use crate::read::{Attempt, FileKind, FindGroup, FindUser, Inspect, Layer, Stat, StatOf};
use crate::write::{Attributes, FileAction, FileChange, Source, Time};

const MOST_LINKS: usize = 40;
const SET_GROUP_ID: u32 = 0o2000;

#[derive(Default)]
pub(super) struct Files {
    /// `None` is a path that would be gone.
    planned: BTreeMap<String, Option<Planned>>,
    /// The text of each path of the host that is a link, and `None` for each that is known not to be.
    real_links: HashMap<String, Option<String>>,
    /// Those of the same paths at which the host has nothing.
    real_gaps: HashSet<String>,
}

#[derive(Clone)]
pub(super) struct Planned {
    pub stat: Stat,
    pub body: Body,
}

#[derive(Clone)]
pub(super) enum Body {
    /// The host's own file or folder, with other attributes.
    Kept,
    File(Source),
    Link(String),
    /// It hides all that the host has below its path.
    NewFolder,
}

/// What would be at a path.
pub(super) enum Found {
    Real,
    Planned(Box<Planned>),
    Removed,
    /// In a folder that is yet to be made.
    NotMade,
}

impl Found {
    /// What a planned file would hold.
    pub fn content(&self) -> Option<&Source> {
        let Self::Planned(planned) = self else { return None };
        if let Body::File(source) = &planned.body { Some(source) } else { None }
    }
}

impl Files {
    pub fn is_empty(&self) -> bool {
        self.planned.is_empty()
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.planned
            .iter()
            .any(|(path, planned)| planned.is_some() && path.rsplit('/').next() == Some(name))
    }

    /// `path` must be resolved.
    pub fn find(&self, path: &str) -> Found {
        if let Some(planned) = self.planned.get(path) {
            return planned
                .clone()
                .map_or(Found::Removed, |planned| Found::Planned(planned.into()));
        }
        let above = path.rmatch_indices('/').filter_map(|(at, _)| self.planned.get(&path[..at]));
        let mut hiding =
            above.filter(|planned| !matches!(planned, Some(Planned { body: Body::Kept, .. })));
        match hiding.next() {
            None => Found::Real,
            Some(None) => Found::Removed,
            Some(Some(_)) => Found::NotMade,
        }
    }

    /// Whether the folder of a resolved path would be missing.
    pub fn lacks_folder(&self, path: &str) -> bool {
        let folder = folder_of(path).trim_end_matches('/');
        match self.find(folder) {
            Found::Real => self.real_gaps.contains(folder),
            Found::Planned(planned) => !planned.stat.is_directory(),
            Found::Removed | Found::NotMade => true,
        }
    }

    /// The planned paths below a folder, relative to it.
    pub fn below(&self, folder: &str) -> Vec<(String, Option<Planned>)> {
        let start = format!("{}/", folder.trim_end_matches('/'));
        let inside = self
            .planned
            .range(start.clone()..)
            .map_while(|(path, planned)| Some((path.strip_prefix(&start)?, planned)));
        inside.map(|(path, planned)| (path.to_owned(), planned.clone())).collect()
    }

    /// The link at a resolved path. An error is a path that the host must be asked about first.
    pub fn link(&self, path: &str) -> Result<Option<String>, ()> {
        match self.find(path) {
            Found::Planned(planned) => match planned.body {
                Body::Link(text) => Ok(Some(text)),
                Body::Kept if planned.stat.is_link() => {
                    self.real_links.get(path).cloned().ok_or(())
                }
                _ => Ok(None),
            },
            Found::Real => self.real_links.get(path).cloned().ok_or(()),
            Found::Removed | Found::NotMade => Ok(None),
        }
    }

    /// An error has the paths that the host must be asked about first.
    fn resolve(&self, absolute: &str, follows: bool) -> Result<String, Vec<String>> {
        let (mut done, mut unknown, mut links) = (String::new(), Vec::new(), 0);
        let mut waiting: Vec<_> = absolute.rsplit('/').map(String::from).collect();
        while let Some(part) = waiting.pop() {
            let parent = done.len();
            match &*part {
                "" | "." => continue,
                ".." => done.truncate(done.rfind('/').unwrap_or(0)),
                _ => done.extend(["/", &part]),
            }
            match self.link(&done) {
                _ if part == ".." => {}
                Ok(Some(text)) if (follows || !waiting.is_empty()) && links < MOST_LINKS => {
                    done.truncate(if text.starts_with('/') { 0 } else { parent });
                    waiting.extend(text.rsplit('/').map(String::from));
                    links += 1;
                }
                Ok(_) => {}
                Err(()) => unknown.push(done.clone()),
            }
        }
        match unknown.is_empty() {
            true => Ok(if done.is_empty() { "/".into() } else { done }),
            false => Err(unknown),
        }
    }

    fn set(&mut self, path: &str, planned: Option<Planned>) {
        if !planned.as_ref().is_some_and(|planned| planned.stat.is_directory()) {
            for (inner, _) in self.below(path) {
                self.planned.remove(&format!("{path}/{inner}"));
            }
        }
        self.planned.insert(path.to_owned(), planned);
    }
}

/// Each path as an absolute one without links, but for its last part unless that is to be followed.
pub(super) async fn resolve(view: &Overlaid<'_>, paths: &[(&str, bool)]) -> Result<Vec<String>> {
    let (overlay, login) = (&view.view.overlay, view.login().await?);
    for _ in 0..=MOST_LINKS {
        let (mut resolved, mut unknown) = (Vec::new(), Vec::new());
        for (path, follows) in paths {
            match overlay.files.lock().resolve(&login.absolute(path), *follows) {
                Ok(path) => resolved.push(path),
                Err(paths) => unknown.extend(paths),
            }
        }
        if unknown.is_empty() {
            return Ok(resolved);
        }
        let answers = view
            .host
            .read(Vec::from_iter(unknown.iter().cloned().map(Inspect).map(Attempt)))
            .await?;
        let mut files = overlay.files.lock();
        for (path, found) in unknown.into_iter().zip(answers) {
            files.real_gaps.extend(
                found.as_ref().is_ok_and(|found| found.stat.is_none()).then(|| path.clone()),
            );
            files.real_links.insert(path, found.ok().and_then(|found| Some(found.link?.text)));
        }
    }
    Err(HostError::failed("too many levels of symbolic links"))
}

pub(super) async fn plan(
    view: &Overlaid<'_>,
    change: &FileChange,
    needs_folder: bool,
) -> Result<()> {
    let (host, overlay): (&dyn Layer, &Overlay) = (view, &view.view.overlay);
    let path = resolve(view, &[(change.path.trim_end_matches('/'), false)]).await?.concat();
    let creates = !matches!(
        change.action,
        FileAction::Remove | FileAction::SetAttributes(_) | FileAction::SetTimes { .. }
    );
    if creates && needs_folder && host.read(StatOf::target(folder_of(&path))).await?.is_none() {
        return Err(HostError::failed(format!(
            "cannot change `{}`: its folder does not exist",
            change.path
        )));
    }
    let earlier = match overlay.files.lock().find(&path) {
        Found::Planned(planned) => Some(*planned),
        _ => change.before.clone().map(|stat| Planned { stat, body: Body::Kept }),
    };
    let nothing = Attributes::default();
    let (planned, attributes) = match &change.action {
        FileAction::Remove => (None, &nothing),
        FileAction::SetAttributes(attributes) => (earlier, attributes),
        FileAction::SetTimes { accessed, modified } => {
            (earlier.map(|planned| touched(planned, *accessed, *modified)), &nothing)
        }
        // A new user's home may be there already, and then stays as it is.
        FileAction::MakeDirectory(_)
            if host
                .read(Attempt(StatOf::path(&path)))
                .await?
                .is_ok_and(|there| there.is_some()) =>
        {
            return Ok(());
        }
        FileAction::MakeDirectory(attributes) => (
            Some(Planned {
                stat: fresh(host, &path, FileKind::Directory).await?,
                body: Body::NewFolder,
            }),
            attributes,
        ),
        FileAction::Symlink { target, .. } => {
            let stat = Stat {
                mode: 0o777,
                size: target.len() as u64,
                ..fresh(host, &path, FileKind::Link).await?
            };
            (Some(Planned { stat, body: Body::Link(target.clone()) }), &nothing)
        }
        FileAction::HardLink { source } => {
            let (stat, content) = origin(view, &Source::Host(source.clone())).await?;
            (
                stat.map(|stat| Planned {
                    stat: Stat { links: stat.links + 1, ..stat },
                    body: Body::File(content),
                }),
                &nothing,
            )
        }
        FileAction::Write(write) => {
            let (source, content) = origin(view, &write.content).await?;
            let mut stat = fresh(host, &path, FileKind::File).await?;
            if let Some(Planned { stat: old, .. }) = earlier.filter(|old| old.stat.is_file()) {
                stat = Stat {
                    mode: old.mode,
                    uid: old.uid,
                    gid: old.gid,
                    owner: old.owner,
                    group: old.group,
                    ..stat
                };
            }
            stat.size = match &content {
                Source::Bytes(bytes) => bytes.len() as u64,
                Source::Controller(file) => file.metadata().map_or(0, |about| about.len()),
                Source::Host(_) => source.map_or(0, |source| source.size),
            };
            (Some(Planned { stat, body: Body::File(content) }), &write.attributes)
        }
    };
    let planned = match planned {
        Some(Planned { stat, body }) => {
            Some(Planned { stat: dressed(host, stat, attributes).await?, body })
        }
        None => None,
    };
    overlay.files.lock().set(&path, planned);
    Ok(())
}

/// Where content comes from in the end, since a file on the host may itself be only planned.
async fn origin(view: &Overlaid<'_>, content: &Source) -> Result<(Option<Stat>, Source)> {
    let (host, overlay): (&dyn Layer, &Overlay) = (view, &view.view.overlay);
    let Source::Host(path) = content else { return Ok((None, content.clone())) };
    let path = resolve(view, &[(path, true)]).await?.concat();
    let stat = host.read(StatOf::path(&path)).await?;
    let found = overlay.files.lock().find(&path);
    Ok((stat, found.content().cloned().unwrap_or(Source::Host(path))))
}

/// What the task's account would make there.
async fn fresh(host: &dyn Layer, path: &str, kind: FileKind) -> Result<Stat> {
    let (login, now) = (host.login().await?, now());
    let folder = host.read(Attempt(StatOf::target(folder_of(path)))).await?;
    let shared = folder.ok().flatten().filter(|folder| folder.mode & SET_GROUP_ID != 0);
    let mode = match kind {
        FileKind::Directory => 0o777 & !login.umask | shared.as_ref().map_or(0, |_| SET_GROUP_ID),
        _ => 0o666 & !login.umask,
    };
    let inode =
        path.bytes().fold(0_u64, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
    let stat = Stat {
        kind,
        mode,
        uid: login.uid,
        gid: login.gid,
        owner: Some(login.user.clone()),
        group: None,
        size: 0,
        links: 1,
        inode,
        device: 0,
        blocks: 0,
        block_size: 4096,
        special_device: (0, 0),
        accessed: now,
        modified: now,
        changed: now,
    };
    let group = shared.map_or(login.gid, |folder| folder.gid).to_string();
    dressed(host, stat, &Attributes { group: Some(group), ..Attributes::default() }).await
}

async fn dressed(host: &dyn Layer, mut stat: Stat, attributes: &Attributes) -> Result<Stat> {
    let (user, group) = host
        .read((attributes.owner.clone().map(FindUser), attributes.group.clone().map(FindGroup)))
        .await?;
    let unknown = |name: &String| {
        (name.parse().unwrap_or(u32::MAX), name.parse::<u32>().is_err().then(|| name.clone()))
    };
    if let Some(name) = &attributes.owner {
        (stat.uid, stat.owner) =
            user.flatten().map_or_else(|| unknown(name), |user| (user.uid, Some(user.name)));
    }
    if let Some(name) = &attributes.group {
        (stat.gid, stat.group) =
            group.flatten().map_or_else(|| unknown(name), |group| (group.gid, Some(group.name)));
    }
    Ok(Stat { mode: attributes.mode.unwrap_or(stat.mode), ..stat })
}

fn touched(mut planned: Planned, accessed: Option<Time>, modified: Option<Time>) -> Planned {
    for (field, time) in
        [(&mut planned.stat.accessed, accessed), (&mut planned.stat.modified, modified)]
    {
        *field = match time {
            Some(Time::Now) => now(),
            Some(Time::Epoch(seconds)) => seconds as f64,
            None => *field,
        };
    }
    planned
}

fn folder_of(path: &str) -> &str {
    &path[..=path.rfind('/').unwrap_or(0)]
}

fn now() -> f64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_secs()) as f64
}
