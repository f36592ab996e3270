//! How any module plans "this path has this content" or "edit this text file".
//!
//! ```text
//! let file = ManagedFile::new("/etc/hosts.allow").mode(0o644).backup(self.backup);
//! let (found, other) = task.host.read((file.read(), another_query)).await?;
//! let text = found.text().unwrap_or_default() + "sshd: ALL\n";
//! let changes = found.write(task, &mut plan, FileContent::text(&text)).await?;
//! ```

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use converge_host::read::{
    Access, Algorithm, Attempt, Content, Digest, Inspect, Inspected, Query, Read, Replies, Stat,
};
use converge_host::write::{Attributes, Basis, FileAction, FileChange, Write};
use converge_lang::{shell, utf8};

use super::attributes::{FindIds, Ids, Wanted};
use super::labels::{Labels, LabelsOf};
use super::{FileAttributes, FileContent, Mode, folders, paths};
use crate::prelude::*;
use converge_contract::Diff;

/// A file, and how it is to be written. A link at its path is followed.
#[derive(Clone)]
pub struct ManagedFile {
    path: String,
    attributes: FileAttributes,
    backup: bool,
    validate: Option<String>,
    /// The attributes of the folders above it, if missing ones are to be made.
    parents: Option<FileAttributes>,
    follow: bool,
}

impl ManagedFile {
    pub fn new(path: impl Into<String>) -> Self {
        let (path, attributes) = (path.into(), FileAttributes::default());
        Self { path, attributes, backup: false, validate: None, parents: None, follow: true }
    }

    #[must_use]
    pub fn attributes(self, attributes: &FileAttributes) -> Self {
        Self { attributes: attributes.clone(), ..self }
    }

    #[must_use]
    pub fn mode(mut self, bits: u32) -> Self {
        self.attributes.mode = Some(Mode::Bits(bits));
        self
    }

    #[must_use]
    pub fn backup(self, backup: bool) -> Self {
        Self { backup, ..self }
    }

    /// A command line that must accept the new content, with `%s` for its path.
    #[must_use]
    pub fn validate(self, command: Option<&str>) -> Self {
        Self { validate: command.filter(|line| !line.is_empty()).map(String::from), ..self }
    }

    /// Makes the missing folders above it. Otherwise the plan [lacks](Plan::lacks) them.
    #[must_use]
    pub fn parents(self) -> Self {
        self.parents_with(FileAttributes::default())
    }

    #[must_use]
    pub fn parents_with(self, attributes: FileAttributes) -> Self {
        Self { parents: Some(attributes), ..self }
    }

    /// With `false`, a link at the path is replaced by a file.
    #[must_use]
    pub fn follow(self, follow: bool) -> Self {
        Self { follow, ..self }
    }

    /// A query for the file with its content, to edit it.
    pub fn read(&self) -> Look {
        Look { content: Some(Attempt(Content(self.path.clone()))), ..self.inspect() }
    }

    /// A query for the file with its checksum, to give it new content.
    pub fn compare(&self) -> Look {
        let digest = Attempt(Digest(self.path.clone(), Algorithm::Sha256));
        Look { digest: Some(digest), ..self.inspect() }
    }

    /// A query for the file's metadata alone.
    pub fn inspect(&self) -> Look {
        let metadata = (Inspect(self.path.clone()), self.attributes.labels_of(&self.path));
        let ids = self.attributes.find_ids(self.attributes.ids_among(&[]));
        let surroundings = (Attempt(ids), Attempt(folders::entering(paths::parent(&self.path))));
        Look { file: self.clone(), metadata, surroundings, content: None, digest: None }
    }

    /// The file as a query of the caller's own has found it, without content or labels.
    pub fn found_as(&self, inspected: Inspected) -> Found {
        Found {
            file: self.clone(),
            inspected,
            labels: Labels::default(),
            ids: Ids::default(),
            has_folder: false,
            content: None,
            sha256: None,
            origin: None,
        }
    }

    /// Reads the file and plans that it has this content, for a module that reads nothing else.
    pub async fn ensure(&self, task: &Task, plan: &mut Plan, new: FileContent) -> Result<Changes> {
        task.host.read(self.compare()).await?.write(task, plan, new).await
    }
}

/// The query for a [`ManagedFile`].
pub struct Look {
    file: ManagedFile,
    metadata: (Inspect, LabelsOf),
    /// What a change would otherwise have to ask next.
    surroundings: (Attempt<FindIds>, Attempt<Access>),
    content: Option<Attempt<Content>>,
    digest: Option<Attempt<Digest>>,
}

impl Query for Look {
    type Answer = Found;

    fn list_reads(&self, reads: &mut Vec<Read>) {
        self.metadata.list_reads(reads);
        self.surroundings.list_reads(reads);
        self.content.list_reads(reads);
        self.digest.list_reads(reads);
    }

    fn answer(&self, replies: &Replies) -> converge_host::Result<Found> {
        let (inspected, labels) = self.metadata.answer(replies)?;
        let (ids, folder) = self.surroundings.answer(replies)?;
        let (ids, has_folder) = (ids.unwrap_or_default(), folder.is_ok_and(|it| it.executable));
        let mut found = Found { labels, ids, has_folder, ..self.file.found_as(inspected) };
        if found.stat().is_some_and(Stat::is_file) {
            found.content = self.content.answer(replies)?.transpose()?.flatten().map(Arc::from);
            found.sha256 = self.digest.answer(replies)?.transpose()?.flatten();
        }
        Ok(found)
    }
}

/// A [`ManagedFile`] as it is now.
#[derive(Clone)]
pub struct Found {
    file: ManagedFile,
    pub inspected: Inspected,
    labels: Labels,
    ids: Ids,
    /// Whether the folder of the file's own path is known to exist.
    has_folder: bool,
    content: Option<Arc<[u8]>>,
    sha256: Option<String>,
    /// The checksum of the content that an edit starts from, if another query has read that.
    origin: Option<String>,
}

/// What was planned for a file.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    pub content: bool,
    /// Whether the owner, group, mode or labels are not what they would be without being given.
    pub attributes: bool,
    /// Where the old content will be kept.
    pub backup: Option<String>,
}

impl Changes {
    pub fn any(&self) -> bool {
        self.content || self.attributes
    }
}

impl Found {
    /// The path that is written to: the file's own, or the one that its link leads to.
    pub fn path(&self) -> &str {
        let link = self.inspected.link.as_ref().filter(|_| self.file.follow);
        link.and_then(|link| link.resolved.as_deref()).unwrap_or(&self.file.path)
    }

    /// What is at [`Self::path`].
    pub fn stat(&self) -> Option<&Stat> {
        if self.file.follow { self.inspected.followed() } else { self.inspected.stat.as_ref() }
    }

    /// With `false`, takes a link at the path as the thing to replace after all.
    #[must_use]
    pub(in crate::files) fn following(mut self, follow: bool) -> Self {
        self.file.follow &= follow;
        self
    }

    /// Takes a link at the path as the thing to replace, by a file with the mode of its target.
    #[must_use]
    pub fn in_place_of_link(mut self) -> Self {
        let target = self.inspected.link.as_ref().and_then(|link| link.target.as_ref());
        if let Some(target) = target.filter(|target| target.is_file()) {
            self.file.attributes.mode.get_or_insert(Mode::Bits(target.mode & 0o777));
        }
        self.following(false)
    }

    /// For a mode that is known only once the source has been seen.
    #[must_use]
    pub fn with_mode(mut self, mode: Option<Mode>) -> Self {
        self.file.attributes.mode = mode;
        self
    }

    /// For an edit of content that another query has read. The file must still hold that.
    #[must_use]
    pub fn edited_from(self, old: &FileContent) -> Self {
        Self { origin: Some(old.sha256.clone()), ..self }
    }

    /// Content that was read is taken to be what the change was worked out from.
    fn basis(&self) -> Basis {
        let read = || Some(FileContent::bytes(self.content.clone()?).sha256);
        self.origin.clone().or_else(read).map_or(Basis::Kind, Basis::Content)
    }

    pub(in crate::files) fn labels(&self) -> &Labels {
        &self.labels
    }

    pub fn exists(&self) -> bool {
        self.stat().is_some()
    }

    /// The content, if it was [read](ManagedFile::read) and the path is a regular file.
    pub fn bytes(&self) -> Option<&[u8]> {
        self.content.as_deref()
    }

    /// The content as text. [`FileContent::text`] restores any bytes in it that are not UTF-8.
    pub fn text(&self) -> Option<String> {
        self.bytes().map(|bytes| utf8::decode(bytes).into_owned())
    }

    /// Plans that the file has this content and its attributes. Only a change asks the host again.
    pub async fn write(&self, task: &Task, plan: &mut Plan, new: FileContent) -> Result<Changes> {
        if self.holds(&new) {
            return self.keep(task, plan).await;
        }
        let wanted = self.wanted(task, plan).await?;
        if !self.exists() {
            self.plan_parents(task, plan).await?;
        }
        let mut previous = self.content.clone();
        if previous.is_none() && task.wants_diff && self.is_small_file() {
            previous = task.host.read(Content(self.path().into())).await?.map(Arc::from);
        }
        self.replace(plan, &wanted, new, previous)
    }

    /// Plans the attributes alone. A missing file stays missing.
    pub async fn keep(&self, task: &Task, plan: &mut Plan) -> Result<Changes> {
        if !self.exists() {
            return Ok(Changes::default());
        }
        let wanted = self.wanted(task, plan).await?;
        Ok(Changes { attributes: self.adjust(plan, &wanted)?, ..Changes::default() })
    }

    /// Plans that nothing is at the file's own path, and says whether something is.
    pub fn remove(&self, plan: &mut Plan) -> bool {
        let (path, before) = (self.file.path.clone(), self.inspected.stat.clone());
        let is_there = before.is_some();
        if is_there {
            let action = FileAction::Remove;
            plan.change_file(FileChange { path, before, action, basis: self.basis() });
        }
        is_there
    }

    pub fn holds(&self, new: &FileContent) -> bool {
        match &self.content {
            Some(bytes) => FileContent::bytes(bytes.clone()).sha256 == new.sha256,
            None => self.sha256.as_ref() == Some(&new.sha256),
        }
    }

    /// Whether its content is worth reading for a diff.
    pub(in crate::files) fn is_small_file(&self) -> bool {
        self.stat().is_some_and(|stat| stat.is_file() && stat.size <= Diff::MAX_SIZE)
    }

    pub(in crate::files) fn adjust(&self, plan: &mut Plan, wanted: &Wanted) -> Result<bool> {
        self.stat().map_or(Ok(false), |stat| wanted.adjust(plan, self.path(), stat, &self.labels))
    }

    /// Plans the write itself, once everything about it is known.
    pub(in crate::files) fn replace(
        &self,
        plan: &mut Plan,
        wanted: &Wanted,
        new: FileContent,
        previous: Option<Arc<[u8]>>,
    ) -> Result<Changes> {
        let path = self.path().to_owned();
        // A link that leads into a missing folder cannot be followed, and is replaced.
        let own = self.inspected.stat.as_ref().filter(|_| path == self.file.path);
        let before = self.stat().or(own).cloned();
        let attributes = match &before {
            None => wanted.for_new_file(),
            Some(stat) if stat.is_file() => wanted.difference(stat),
            Some(stat) if stat.is_link() => wanted.for_new_file(),
            Some(_) => Err(Failure::new(format!("`{path}` exists, but is not a regular file"))),
        };
        let attributes = attributes.map_err(|failure| failure.with("path", &path))?;
        let has_attributes = match &before {
            Some(_) => attributes != Attributes::default(),
            None => wanted.differs_from_new_file(),
        };
        let is_backed_up = self.file.backup && self.inspected.followed().is_some_and(Stat::is_file);
        let backup = is_backed_up.then(|| backup_path(&self.file.path));
        let write = Write {
            previous,
            attributes,
            validate: self.file.validate.as_deref().map(validator).transpose()?,
            backup: backup.clone(),
            allow_in_place: wanted.given.unsafe_writes,
            sha256: Some(new.sha256).filter(|sum| !sum.is_empty()),
            content: new.source,
        };
        let action = FileAction::Write(Box::new(write));
        plan.change_file(FileChange { path: path.clone(), before, action, basis: self.basis() });
        let has_labels = self.labels.after_replacement().adjust(plan, &path, &wanted.given);
        Ok(Changes { content: true, attributes: has_attributes || has_labels, backup })
    }

    pub(in crate::files) async fn wanted(&self, task: &Task, plan: &mut Plan) -> Result<Wanted> {
        let attributes = &self.file.attributes;
        let known = attributes.ids_among(self.stat().as_slice()).or(self.ids);
        attributes.complete(task, plan, known).await
    }

    /// Whether the folder of [`Self::path`] is known to exist.
    pub fn has_folder(&self) -> bool {
        self.has_folder && self.path() == self.file.path && !self.file.path.is_empty()
    }

    async fn plan_parents(&self, task: &Task, plan: &mut Plan) -> Result<()> {
        if self.has_folder() {
            return Ok(());
        }
        let folder = paths::parent(self.path());
        let missing = folders::missing(task, folder).await?;
        match &self.file.parents {
            _ if missing.is_empty() => {}
            None => {
                plan.lacks(Failure::new(format!("Destination directory {folder} does not exist")))
            }
            Some(attributes) => {
                let wanted = attributes.resolve(task, plan, &[]).await?;
                missing.iter().try_for_each(|path| folders::make(plan, path, &wanted))?;
            }
        }
        Ok(())
    }
}

fn validator(line: &str) -> Result<Vec<String>> {
    if !line.contains("%s") {
        return Err(Failure::new(format!("validate must contain %s: {line}")));
    }
    shell::split(line).map_err(|problem| Failure::new(format!("cannot read `validate`: {problem}")))
}

/// Where Ansible has a process's number, a counter keeps two backups in one second apart.
fn backup_path(path: &str) -> String {
    static MADE: AtomicU32 = AtomicU32::new(0);
    let number =
        u64::from(std::process::id()) * 1000 + u64::from(MADE.fetch_add(1, Ordering::Relaxed));
    format!("{path}.{number}.{}~", chrono::Local::now().format("%Y-%m-%d@%H:%M:%S"))
}
