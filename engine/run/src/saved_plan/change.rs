//! One effect as a saved plan has it.

use std::fmt;
use std::ops::Range;

use converge_contract::{Effect, Failure, StateChange, Subject};
use converge_host::Reader;
use converge_host::read::{self, Algorithm, Attempt, Entries, Entry, Stat, VisibleEntries};
use converge_host::write::{Basis, FileAction, FileChange, Source};
use converge_lang::{Map, Value, secrets};
use serde::{Deserialize, Serialize};

use super::PlannedCall;
use super::digest::{self, Digest, Key};

/// In a folder that is removed, more files than this count by their sizes and times.
const MOST_DIGESTED: usize = 2000;
/// `pamd` writes the time after this, as Ansible's does.
const STAMP: &[u8] = b"# Updated by Ansible - ";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ChangeKind {
    File,
    Package,
    /// A unit, an account or another named thing.
    State,
    /// A command, or a Python module.
    Opaque,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Change {
    pub kind: ChangeKind,
    pub sign: char,
    /// For people, without secrets.
    pub what: String,
    /// The machine, if other hosts' tasks may act on it too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub on: Option<String>,
    /// The path or name.
    pub subject: Digest,
    /// The state that it starts from.
    pub before: Digest,
    /// All that is done.
    pub action: Digest,
    /// What is left, however much of that was there already: a file's content, a package's version.
    /// `None` if the plan cannot tell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Digest>,
    /// Whether the new content is worked out from the old.
    #[serde(skip)]
    pub is_edit: bool,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.kind == ChangeKind::Opaque { '>' } else { self.sign };
        write!(f, "{sign} {}", self.what)
    }
}

/// The call's effects, but for refreshing a cache.
pub(super) async fn of_call(call: &PlannedCall<'_>, key: &Key) -> Result<Vec<Change>, Failure> {
    let files: Vec<_> = call
        .effects
        .iter()
        .filter_map(|it| if let Effect::File(file) = it { Some(file) } else { None })
        .collect();
    let mut contents = Contents::read(call.reader, &files).await?.into_iter();
    let mut changes = Vec::new();
    for effect in call.effects {
        let parts = match effect {
            Effect::File(change) => of_file(change, contents.next().unwrap_or_default())?,
            Effect::State(change) => of_state(change),
            Effect::Unknown(_) | Effect::Reported(_) => of_opaque(effect),
            Effect::Refresh => continue,
        };
        changes.push(Change {
            on: call.shared_machine(),
            ..parts.digested(effect, call.is_hidden, key)
        });
    }
    Ok(changes)
}

/// What a Python module has said that it would change.
pub(super) fn reported(effect: &Effect, is_hidden: bool, key: &Key) -> Change {
    of_opaque(effect).digested(effect, is_hidden, key)
}

/// The plain texts of a change's digests.
struct Parts {
    kind: ChangeKind,
    before: String,
    action: String,
    outcome: Option<String>,
}

impl Parts {
    fn digested(self, effect: &Effect, is_hidden: bool, key: &Key) -> Change {
        let (sign, what) = effect.summary();
        Change {
            kind: self.kind,
            sign,
            subject: key.digest([&what]),
            what: match self.kind {
                // A command line or a URL may hold a token that nothing has marked as a secret.
                ChangeKind::Opaque => "its command or other work".into(),
                _ if is_hidden => "(hidden by no_log)".into(),
                _ => secrets::redact(&what),
            },
            on: None,
            is_edit: matches!(effect, Effect::File(FileChange { basis: Basis::Content(_), .. })),
            before: key.digest([&what, &self.before]),
            action: key.digest([&what, &self.action]),
            outcome: self.outcome.map(|outcome| key.digest([&what, &outcome])),
        }
    }
}

fn of_opaque(effect: &Effect) -> Parts {
    let action = match effect {
        Effect::Reported(converge_contract::Diff::Text { subject, before, after }) => {
            [&**subject, before, after].join("\0")
        }
        _ => String::new(),
    };
    Parts { kind: ChangeKind::Opaque, before: String::new(), action, outcome: None }
}

fn of_state(StateChange { subject, before, after, .. }: &StateChange) -> Parts {
    let text = |state: &Option<Map>| Value::from(state.clone()).to_string();
    let is_package = *subject == Subject::Package;
    let version = after
        .as_ref()
        .map_or(Some("absent".into()), |after| after.get("version").map(Value::to_string));
    Parts {
        kind: if is_package { ChangeKind::Package } else { ChangeKind::State },
        before: text(before),
        action: text(after),
        outcome: version.filter(|_| is_package),
    }
}

fn of_file(change: &FileChange, contents: Contents) -> Result<Parts, Failure> {
    let (outcome, attributes) = match &change.action {
        FileAction::Write(write) => {
            (content(&write.content, contents.source)?, Some(&write.attributes))
        }
        FileAction::MakeDirectory(attributes) | FileAction::SetAttributes(attributes) => {
            ("there".into(), Some(attributes))
        }
        FileAction::SetTimes { .. } => ("there".into(), None),
        FileAction::Symlink { target, .. } => (format!("link to {target}"), None),
        FileAction::HardLink { source } => (format!("hard link to {source}"), None),
        FileAction::Remove => ("absent".into(), None),
    };
    let attributes = attributes
        .map(|it| vec![it.owner.clone().into(), it.group.clone().into(), Value::from(it.mode)]);
    let action = format!("{outcome} {}", Value::from(attributes));
    let before = change
        .before
        .as_ref()
        .map_or("absent".into(), |stat| format!("{} {}", standing(stat), contents.old));
    Ok(Parts { kind: ChangeKind::File, before, action, outcome: Some(outcome) })
}

fn content(source: &Source, on_host: Option<String>) -> Result<String, Failure> {
    Ok(match source {
        Source::Bytes(bytes) => timeless_digest(bytes),
        Source::Controller(path) => digest::sha256_of_file(path)?,
        Source::Host(path) => on_host.unwrap_or(path.clone()),
    })
}

/// The stamp differs in every run, and would refuse every plan.
fn timeless_digest(bytes: &[u8]) -> String {
    let Some(time) = stamped_time(bytes) else { return digest::sha256(bytes).unwrap_or_default() };
    digest::sha256(&*[&bytes[..time.start], &bytes[time.end..]].concat()).unwrap_or_default()
}

/// It stands in the second line.
fn stamped_time(bytes: &[u8]) -> Option<Range<usize>> {
    let second = bytes.iter().position(|byte| *byte == b'\n')? + 1;
    let time = bytes[second..].strip_prefix(STAMP)?;
    let length = time.iter().take_while(|byte| b"0123456789-T:.".contains(byte)).count();
    let start = second + STAMP.len();
    Some(start..start + length)
}

/// Then the old content may have a stamp too, from an earlier task of the same run.
fn writes_stamp(change: &FileChange) -> bool {
    let FileAction::Write(write) = &change.action else { return false };
    matches!(&write.content, Source::Bytes(bytes) if stamped_time(bytes).is_some())
}

/// Without times and inode, which a file that is only planned does not have yet.
fn standing(stat: &Stat) -> String {
    let kind = [stat.is_file(), stat.is_directory(), stat.is_link()].map(u8::from);
    format!("{kind:?} {:o} {} {}", stat.mode, stat.uid, stat.gid)
}

/// What a change of a file rests on, besides its metadata.
#[derive(Default)]
struct Contents {
    /// Stands for all that the path holds now.
    old: String,
    /// The checksum of the host's file that is copied.
    source: Option<String>,
}

impl Contents {
    /// A file that may not be read can still be replaced, and then its metadata is all that counts.
    async fn read(host: &Reader, changes: &[&FileChange]) -> Result<Vec<Self>, Failure> {
        let checksum = |path: &String| Attempt(read::Digest(path.clone(), Algorithm::Sha256));
        let query = |change: &&FileChange| {
            let is = |test: fn(&Stat) -> bool| change.before.as_ref().is_some_and(test);
            let source = match &change.action {
                FileAction::Write(write) => {
                    if let Source::Host(path) = &write.content {
                        Some(path)
                    } else {
                        None
                    }
                }
                _ => None,
            };
            let empties = is(Stat::is_directory) && matches!(change.action, FileAction::Remove);
            let listing = || {
                VisibleEntries(Entries { path: change.path.clone(), depth: None, follow: false })
            };
            let link = is(Stat::is_link).then(|| read::Inspect(change.path.clone()));
            (
                is(Stat::is_file).then(|| checksum(&change.path)),
                link,
                empties.then(listing),
                source.map(checksum),
            )
        };
        let answers = host.read(changes.iter().map(query).collect::<Vec<_>>()).await?;

        let mut all = Vec::new();
        for (change, (file, link, listing, source)) in changes.iter().zip(answers) {
            let old = match listing {
                Some((entries, _)) => tree(host, &change.path, &entries).await?,
                None if file.is_some() && writes_stamp(change) => {
                    let old = host.read(Attempt(read::Content(change.path.clone()))).await?;
                    timeless_digest(&old.ok().flatten().unwrap_or_default())
                }
                None => file
                    .and_then(Result::ok)
                    .flatten()
                    .or(link.and_then(|it| it.link).map(|it| it.text))
                    .unwrap_or_default(),
            };
            all.push(Self { old, source: source.and_then(Result::ok).flatten() });
        }
        Ok(all)
    }
}

async fn tree(host: &Reader, folder: &str, entries: &[Entry]) -> Result<String, Failure> {
    let is_small = entries.len() <= MOST_DIGESTED;
    let checksum = |entry: &Entry| {
        let query = || Attempt(read::Digest(format!("{folder}/{}", entry.path), Algorithm::Sha256));
        (is_small && entry.stat.is_file()).then(query)
    };
    let checksums = host.read(entries.iter().map(checksum).collect::<Vec<_>>()).await?;
    let line = |(Entry { path, stat }, checksum): (&Entry, Option<Result<Option<String>, _>>)| {
        let by_time = || {
            if stat.is_file() { format!("{} {}", stat.size, stat.modified) } else { String::new() }
        };
        format!(
            "{path}\0{} {}\0",
            standing(stat),
            checksum.and_then(Result::ok).flatten().unwrap_or_else(by_time)
        )
    };
    Ok(entries.iter().zip(checksums).map(line).collect())
}
