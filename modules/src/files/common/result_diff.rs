//! The `diff` of a registered result, in the shapes that Ansible's file modules give it.
//!
//! What takes effects reads the diff off them, so call it after the plan's last change.
//! `--diff` does not use any of this.

use converge_host::read::{FindGroup, FindUser, Stat};
use converge_host::write::{Attributes, FileAction, FileChange, Source, Time, Write};
use converge_lang::utf8;

use super::describe;
use crate::prelude::*;
use converge_contract::Diff;

/// Those properties of a path that differ, as they are and as they will be.
#[derive(Default)]
pub struct Properties {
    pub before: Map,
    pub after: Map,
}

impl Properties {
    /// The owner, group, mode, times and link text that the plan gives to `path`.
    pub async fn of(task: &Task, effects: &[Effect], path: &str) -> Result<Self> {
        let mut properties = Self::default();
        for FileChange { before, action, .. } in changes_to(effects, path) {
            let before = before.as_ref();
            match action {
                FileAction::Write(write) => {
                    properties.add_attributes(task, before, &write.attributes, 0o666).await?;
                }
                FileAction::MakeDirectory(wanted) | FileAction::SetAttributes(wanted) => {
                    properties.add_attributes(task, before, wanted, 0o777).await?;
                }
                FileAction::SetTimes { accessed, modified } => {
                    properties.add_time("mtime", before.map(|stat| stat.modified), *modified);
                    properties.add_time("atime", before.map(|stat| stat.accessed), *accessed);
                }
                FileAction::Symlink { target, previous_target: Some(previous) } => {
                    properties.add("src", previous, target);
                }
                _ => {}
            }
        }
        Ok(properties)
    }

    pub fn add(&mut self, name: &str, before: impl Into<Value>, after: impl Into<Value>) {
        let (before, after) = (before.into(), after.into());
        if before != after {
            self.before.set(name, before);
            self.after.set(name, after);
        }
    }

    /// A new path is compared with what it would have been by itself.
    async fn add_attributes(
        &mut self,
        task: &Task,
        before: Option<&Stat>,
        wanted: &Attributes,
        full_mode: u32,
    ) -> Result<()> {
        let login = task.host.login().await?;
        let (uid, gid, mode) = before
            .map_or((login.uid, login.gid, full_mode & !login.umask), |s| (s.uid, s.gid, s.mode));
        let number = |name: &Option<String>| name.as_ref()?.trim().parse::<u32>().ok();
        let named = |name: &Option<String>| name.clone().filter(|_| number(name).is_none());
        let query = (named(&wanted.owner).map(FindUser), named(&wanted.group).map(FindGroup));
        let (user, group) = task.host.read(query).await?;
        let new_uid = user.flatten().map(|user| user.uid).or(number(&wanted.owner));
        let new_gid = group.flatten().map(|group| group.gid).or(number(&wanted.group));
        self.add("owner", uid, new_uid.unwrap_or(uid));
        self.add("group", gid, new_gid.unwrap_or(gid));
        self.add("mode", describe::octal(mode), describe::octal(wanted.mode.unwrap_or(mode)));
        Ok(())
    }

    fn add_time(&mut self, name: &str, current: Option<f64>, wanted: Option<Time>) {
        let now = chrono::Utc::now().timestamp_micros() as f64 / 1e6;
        match wanted {
            Some(Time::Now) => self.add(name, current.unwrap_or(now), now),
            Some(Time::Epoch(seconds)) => self.add(name, current.unwrap_or(now), seconds as f64),
            None => {}
        }
    }

    /// As `file` returns it: both sides, each with the path.
    pub fn with_path(self, path: &str) -> Map {
        let side = |properties| {
            let mut side = map! { "path" => path };
            side.extend(properties);
            side
        };
        map! { "before" => side(self.before), "after" => side(self.after) }
    }

    /// As the second entry of `lineinfile`'s list, which has no sides if nothing differs.
    pub fn with_headers(self, path: &str) -> Map {
        let mut diff = match self.before.is_empty() {
            true => Map::new(),
            false => map! { "before" => self.before, "after" => self.after },
        };
        diff.extend(headers(&format!("{path} (file attributes)")));
        diff
    }
}

/// As [`texts`], but they are empty outside diff mode.
pub fn texts_if_wanted(task: &Task, header: &str, before: &str, after: &str) -> Map {
    if task.wants_diff { texts(header, before, after) } else { texts(header, "", "") }
}

/// An edited file's two texts.
pub fn texts(header: &str, before: &str, after: &str) -> Map {
    let mut diff = map! { "before" => before, "after" => after };
    diff.extend(headers(header));
    diff
}

/// What `copy` says of the content that the plan writes to `path`, if it writes any.
pub fn replacement(effects: &[Effect], path: &str, source: &str) -> Option<Map> {
    let (before, write) = changes_to(effects, path).find_map(|change| match &change.action {
        FileAction::Write(write) => Some((change.before.as_ref(), write)),
        _ => None,
    })?;
    let Write { previous, content, .. } = &**write;
    let mut diff = match before.filter(|stat| stat.is_file()) {
        Some(_) => side(previous.as_deref(), ("before", "dst"), path),
        None => map! { "before" => "" },
    };
    let new = match content {
        Source::Bytes(bytes) => Some(&**bytes),
        Source::Controller(_) | Source::Host(_) => None,
    };
    diff.extend(side(new, ("after", "src"), source));
    Some(diff)
}

/// As [`replacement`], for a file that holds the content already.
pub fn unchanged(content: &[u8], path: &str, source: &str) -> Map {
    let mut diff = side(Some(content), ("before", "dst"), path);
    diff.extend(side(Some(content), ("after", "src"), source));
    diff
}

/// A text with its header, or a key that says why there is none.
fn side(bytes: Option<&[u8]>, (name, end): (&str, &str), header: &str) -> Map {
    match bytes.filter(|bytes| bytes.len() as u64 <= Diff::MAX_SIZE) {
        None => map! { format!("{end}_larger") => Diff::MAX_SIZE },
        Some(bytes) if bytes.contains(&0) => map! { format!("{end}_binary") => 1 },
        Some(bytes) => {
            map! { format!("{name}_header") => header, name => &*utf8::decode(bytes) }
        }
    }
}

fn headers(header: &str) -> Map {
    map! { "before_header" => header, "after_header" => header }
}

fn changes_to<'a>(
    effects: &'a [Effect],
    path: &'a str,
) -> impl Iterator<Item = &'a FileChange> + Send {
    effects.iter().filter_map(move |effect| match effect {
        Effect::File(change) if change.path == path => Some(change),
        _ => None,
    })
}
