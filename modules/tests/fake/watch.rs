//! Keeping track of those files of a lab host that a case has to do with.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use converge_connect::Starter;
use converge_fake::{File, Files, Node};
use converge_host::{
    Account, Backend, BackendChoice, Endpoint, Launcher, Network, Result, State, no_trailing,
};
use converge_lang::warnings::{LegacyForms, Warnings};
use converge_ops::{
    self as ops, Answer, BString, ByteSlice, Content, Database, FileKind, LinkTarget, Question,
    Read, Replace, Stat, Write,
};

/// A public file of this size keeps its content even if nothing reads it, since results have sizes.
const SMALL: usize = 512;
const MOST_LINKS: usize = 40;

/// By place. `None` where there is nothing.
pub type Seen = BTreeMap<PathBuf, Option<Node>>;

pub struct Watch {
    endpoint: Endpoint,
    backend: Option<Box<dyn Backend>>,
    /// All places at the start, but for the kernel's.
    existing: BTreeSet<PathBuf>,
    seen: Seen,
    pub initial: Seen,
    /// Met for the first time, and not there at the start.
    pub new: Seen,
    /// How many bytes of a file were read, from its start.
    lengths: BTreeMap<PathBuf, usize>,
    /// For those that were read in pieces, how their paragraphs or lines start.
    paragraphs: BTreeMap<PathBuf, Vec<BString>>,
    lines: BTreeMap<PathBuf, BTreeSet<String>>,
}

impl Watch {
    pub fn new(endpoint: Endpoint, existing: &str) -> Self {
        let existing = existing.lines().map(PathBuf::from).collect();
        let (seen, initial, new, lengths, paragraphs, lines) = Default::default();
        Self { endpoint, backend: None, existing, seen, initial, new, lengths, paragraphs, lines }
    }

    /// It logs in again after a reboot.
    pub async fn backend(&mut self) -> Result<&mut Box<dyn Backend>> {
        if let Some(backend) = self.backend.take().filter(|old| old.state() == State::Ready) {
            return Ok(self.backend.insert(backend));
        }
        let network = Arc::new(Network::new(Warnings::collected(LegacyForms::Warn).0));
        let starter = Starter::new(self.endpoint.connect(&network).await?, &Account::Login);
        let backend =
            Launcher::default().start(&self.endpoint, starter, BackendChoice::Native).await;
        Ok(self.backend.insert(backend?))
    }

    pub async fn ask(&mut self, read: Read) -> Result<ops::Result<Answer>> {
        Ok(self.backend().await?.read(vec![read], no_trailing()).await?.0.remove(0))
    }

    /// Watches all that the answer depends on.
    pub async fn follow_read(&mut self, read: &Read, answer: &ops::Result<Answer>) -> Result<()> {
        match (read, answer) {
            (Read::Path(top, _), Ok(Answer::Entries(listing))) => {
                self.follow(top).await?;
                for entry in &listing.entries {
                    self.follow(format!("{top}/{}", entry.path)).await?;
                }
            }
            (Read::Path(path, Question::Content | Question::Digest(_)), _) => {
                self.follow_content(path).await?;
            }
            (Read::Path(path, Question::Paragraphs(starts)), _) => {
                let place = self.follow(path).await?;
                self.paragraphs.entry(place).or_default().extend(starts.clone());
            }
            (Read::Path(path, _), _) | (_, Ok(Answer::Path(Some(path)))) => {
                self.follow(path).await?;
            }
            (Read::Matches { most_bytes, .. }, Ok(Answer::Matches(matches))) => {
                for found in matches {
                    let place = self.follow(&found.path).await?;
                    let length = self.lengths.entry(place).or_default();
                    *length = (*most_bytes as usize).max(*length);
                }
            }
            (Read::Account(database, key), _) => self.follow_account(*database, key).await?,
            (Read::Accounts(database), _) => {
                self.follow_content(format!("/etc/{}", database.name())).await?;
            }
            _ => {}
        }
        if let Ok(Answer::Stat(Stat { uid, gid, .. })) = answer {
            self.follow_account(Database::Users, uid).await?;
            self.follow_account(Database::Groups, gid).await?;
        }
        Ok(())
    }

    pub async fn follow_write(&mut self, write: &Write) -> Result<()> {
        match write {
            Write::Stage { content: Content::File(source), .. }
            | Write::Link { target: LinkTarget::Hard(source), .. } => {
                self.follow_content(source).await?;
            }
            _ => {}
        }
        match write {
            Write::Replace(Replace { path, .. }) => self.follow_content(path).await,
            Write::MakeFolder { path, .. }
            | Write::Link { path, .. }
            | Write::Remove { path, .. }
            | Write::SetAttributes { path, .. }
            | Write::SetTimes { path, .. } => self.follow(path).await.map(drop),
            _ => Ok(()),
        }
    }

    async fn follow_account(&mut self, database: Database, key: impl ToString) -> Result<()> {
        let place = self.follow(format!("/etc/{}", database.name())).await?;
        self.lines.entry(place).or_default().extend(["root".into(), key.to_string()]);
        Ok(())
    }

    async fn follow_content(&mut self, path: impl ToString) -> Result<()> {
        let place = self.follow(path).await?;
        self.lengths.insert(place, usize::MAX);
        Ok(())
    }

    /// Watches each folder and link on the way, and returns where the path leads.
    async fn follow(&mut self, path: impl ToString) -> Result<PathBuf> {
        let names = |path: &Path| Vec::from_iter(path.iter().rev().map(PathBuf::from));
        let (mut place, mut links) = (PathBuf::from("/root"), 0..MOST_LINKS);
        let mut waiting = names(path.to_string().as_ref());
        while let Some(name) = waiting.pop() {
            if name == Path::new("..") {
                place.pop();
                continue;
            }
            place = place.join(name).components().collect();
            let link = self.meet(&place).await?.filter(|node| node.is(FileKind::Link));
            if let Some(link) = link.filter(|_| links.next().is_some()) {
                place.pop();
                waiting.extend(names(link.content.to_string().as_ref()));
            }
        }
        Ok(place)
    }

    async fn meet(&mut self, place: &Path) -> Result<Option<Node>> {
        if let Some(known) = self.seen.get(place) {
            return Ok(known.clone());
        }
        let node = self.look(place).await?;
        self.seen.insert(place.into(), node.clone());
        let is_kernels = place.starts_with("/proc") || place.starts_with("/sys");
        let is_old = is_kernels || self.existing.contains(place);
        let list = if is_old { &mut self.initial } else { &mut self.new };
        list.extend(node.is_some().then(|| (place.into(), node.clone())));
        Ok(node)
    }

    async fn look(&mut self, place: &Path) -> Result<Option<Node>> {
        let about = |question| Read::Path(place.display().to_string().into(), question);
        let Ok(Answer::Stat(stat)) = self.ask(about(Question::Stat { follow: false })).await?
        else {
            return Ok(None);
        };
        let inside = if stat.is_link() { Question::Link } else { Question::Content };
        let content = match self.ask(about(inside)).await? {
            Ok(Answer::Link(Some(link))) => link.text,
            Ok(Answer::Content(content)) => content,
            _ => BString::default(),
        };
        // The times of the kernel's files, which take no room, mean nothing.
        let modified = if stat.blocks > 0 { stat.modified } else { 0.0 };
        Ok(Some(Node { accessed: 0.0, modified, ..Node::new(&stat, content) }))
    }

    /// What has changed since the last look.
    pub async fn changes(&mut self) -> Result<Seen> {
        let mut changes = Seen::new();
        for (place, old) in self.seen.clone() {
            let now = self.look(&place).await?;
            changes.extend((now != old).then_some((place, now)));
        }
        self.seen.extend(changes.clone());
        Ok(changes)
    }

    /// Without private keys, the content that the case never asks for, and the folders that go without saying.
    pub fn files(&self, seen: &Seen) -> Files {
        let is_implied = |place: &Path, node: &Node| {
            let ops::Metadata { kind, mode, uid, gid } = node.metadata;
            (kind, mode, uid, gid) == (FileKind::Directory, 0o755, 0, 0)
                && seen.iter().any(|(other, node)| node.is_some() && other.parent() == Some(place))
        };
        let entry = |(place, node): (&PathBuf, &Option<Node>)| {
            let file = match node {
                Some(node) if is_implied(place, node) => return None,
                Some(node) => Some(File::new(node.metadata, &self.needed(place, node))),
                None => None,
            };
            Some((place.display().to_string(), file))
        };
        seen.iter().filter_map(entry).collect()
    }

    fn needed(&self, place: &Path, node: &Node) -> Vec<u8> {
        let content = node.content.as_slice();
        if content.contains_str("PRIVATE KEY") {
            content.lines_with_terminator().next().unwrap_or_default().into()
        } else if let Some(length) = self.lengths.get(place).filter(|length| **length > 0) {
            content.iter().take(*length).copied().collect()
        } else if let Some(starts) = self.paragraphs.get(place) {
            converge_native::paragraphs(content, starts).unwrap_or_default()
        } else if let Some(keys) = self.lines.get(place) {
            let is_asked = |line: &&[u8]| {
                let mut name_and_number = line.split_str(":").step_by(2).take(2);
                name_and_number.any(|key| keys.contains(&*key.to_str_lossy()))
            };
            content.lines_with_terminator().filter(is_asked).flatten().copied().collect()
        } else if content.len() <= SMALL && node.metadata.mode & 0o004 != 0 {
            content.into()
        } else {
            Vec::new()
        }
    }
}
