//! Every effect as a text before and a text after.

use converge_host::read::{FileKind, Stat};
use converge_host::write::{Attributes, FileAction, FileChange, Source, Time, Write};
use converge_lang::{Map, map, utf8};

use super::{Effect, StateChange};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Diff {
    Text {
        subject: String,
        before: String,
        after: String,
    },
    /// A change that has no useful text.
    Note(String),
}

impl Diff {
    /// Files above this size, which is Ansible's limit, are not read for a diff, nor shown in one.
    pub const MAX_SIZE: u64 = 102 * 1024;

    /// Stands for content that other accounts may not be able to read.
    pub fn withheld(subject: &str) -> Self {
        Self::Note(format!("{subject}: the content differs; it is private, and `--diff` shows it"))
    }
}

impl Effect {
    pub fn diffs(&self) -> Vec<Diff> {
        match self {
            Self::File(change) => file_diffs(change),
            Self::State(StateChange { subject, name, before, after }) => {
                let text = |state: &Option<Map>| match state {
                    Some(state) if state.is_empty() => "state: present\n".to_owned(),
                    Some(state) => lines(state),
                    None => "state: absent\n".to_owned(),
                };
                let subject = format!("{} {name}", subject.noun());
                vec![Diff::Text { subject, before: text(before), after: text(after) }]
            }
            Self::Unknown(_) | Self::Refresh => Vec::new(),
            Self::Reported(diff) => vec![diff.clone()],
        }
    }
}

fn lines(properties: &Map) -> String {
    properties.iter().map(|(name, value)| format!("{name}: {value}\n")).collect()
}

fn file_diffs(change: &FileChange) -> Vec<Diff> {
    let before = change.before.as_ref();
    let state = |after: &str| {
        (map! { "state" => before.map_or("absent", kind_name) }, map! { "state" => after })
    };
    let (mut old, mut new) = match &change.action {
        FileAction::Write(_) | FileAction::SetAttributes(_) => Default::default(),
        FileAction::MakeDirectory(_) => state("directory"),
        FileAction::Symlink { target, previous_target } => {
            let (mut old, mut new) = state("link");
            if let Some(previous) = &previous_target {
                old.set("target", previous);
            }
            new.set("target", target);
            (old, new)
        }
        FileAction::HardLink { source } => state(&format!("hard link to {source}")),
        FileAction::Remove => state("absent"),
        FileAction::SetTimes { accessed, modified } => times(before, *accessed, *modified),
    };
    let mut diffs = Vec::new();
    match &change.action {
        FileAction::Write(write) => {
            diffs.push(content_diff(change, write));
            add_attributes(before, &write.attributes, &mut old, &mut new);
        }
        FileAction::MakeDirectory(wanted) | FileAction::SetAttributes(wanted) => {
            add_attributes(before, wanted, &mut old, &mut new);
        }
        _ => {}
    }
    if old != new {
        let subject = format!("{} (attributes)", change.path);
        diffs.push(Diff::Text { subject, before: lines(&old), after: lines(&new) });
    }
    diffs
}

fn kind_name(stat: &Stat) -> &'static str {
    match stat.kind {
        FileKind::Directory => "directory",
        FileKind::Link => "link",
        _ => "file",
    }
}

fn times(before: Option<&Stat>, accessed: Option<Time>, modified: Option<Time>) -> (Map, Map) {
    let (mut old, mut new) = (Map::new(), Map::new());
    let pairs = [
        ("atime", accessed, before.map(|s| s.accessed)),
        ("mtime", modified, before.map(|s| s.modified)),
    ];
    for (name, wanted, current) in pairs {
        match wanted {
            Some(Time::Now) => new.set(name, "now"),
            Some(Time::Epoch(seconds)) => new.set(name, seconds),
            None => continue,
        }
        if let Some(seconds) = &current {
            old.set(name, *seconds as i64);
        }
    }
    (old, new)
}

fn add_attributes(before: Option<&Stat>, wanted: &Attributes, old: &mut Map, new: &mut Map) {
    let octal = |mode: u32| format!("{mode:04o}");
    // An account is shown as it was asked for, so that `0` and `root` are no difference.
    let spelled = |id: u32, name: &Option<String>, wanted: &Option<String>| {
        name.clone().filter(|_| *wanted != Some(id.to_string())).unwrap_or(id.to_string())
    };
    let properties = [
        ("owner", before.map(|s| spelled(s.uid, &s.owner, &wanted.owner)), wanted.owner.clone()),
        ("group", before.map(|s| spelled(s.gid, &s.group, &wanted.group)), wanted.group.clone()),
        ("mode", before.map(|s| octal(s.mode)), wanted.mode.map(octal)),
    ];
    for (name, current, wanted) in properties.into_iter().filter(|(_, _, wanted)| wanted.is_some())
    {
        if let Some(current) = current {
            old.set(name, current);
        }
        new.set(name, wanted);
    }
}

fn content_diff(change: &FileChange, write: &Write) -> Diff {
    let note = |what: &str| Diff::Note(format!("{} gets {what}", change.path));
    let after = match &write.content {
        Source::Bytes(bytes) => bytes,
        Source::Controller(path) => return note(&format!("the content of {}", path.display())),
        Source::Host(path) => return note(&format!("the content of {path} on the host")),
    };
    let before = match (&write.previous, change.before.as_ref().filter(|stat| stat.is_file())) {
        (Some(previous), _) => &previous[..],
        (None, None) => &[],
        (None, Some(_)) => return note("new content; the old is too large to compare"),
    };
    if before.len().max(after.len()) as u64 > Diff::MAX_SIZE {
        return note("new content that is too large to show");
    }
    if before.contains(&0) || after.contains(&0) {
        return note("new binary content");
    }
    if after.is_empty() && before.is_empty() {
        return Diff::Note(format!("{} becomes an empty file", change.path));
    }
    let text = |bytes| utf8::decode(bytes).into_owned();
    Diff::Text { subject: change.path.clone(), before: text(before), after: text(after) }
}
