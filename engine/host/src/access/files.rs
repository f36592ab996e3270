//! Making changes to files.

use converge_ops::{self as ops, Cause};

use super::Writer;
use crate::backend::Payload;
use crate::changes::Outdated;
use crate::command::{Command, bytes};
use crate::error::{HostError, Result};
use crate::read::{Access, Query, StatOf};
use crate::write::{
    FileAction, FileChange, Source, Staged, Write, first_group, is_kernel_file, without_content,
};

/// The place of the op that failed in a request, and why.
type Failure = Option<(usize, ops::Error)>;

/// How the paths start that sudo, su and doas read for a new session, by themselves or through PAM.
const SESSION_RULES: &[&str] = &[
    "/etc/default/locale",
    "/etc/doas",
    "/etc/environment",
    "/etc/group",
    "/etc/login.defs",
    "/etc/nsswitch.conf",
    "/etc/pam.d/",
    "/etc/passwd",
    "/etc/security/",
    "/etc/sudo",
];

fn is_session_rule(change: &FileChange) -> bool {
    SESSION_RULES.iter().any(|start| change.path.starts_with(start))
}

impl Writer {
    /// Makes the changes in order, and stops at the first that fails.
    pub async fn change_files(&self, mut changes: &[FileChange]) -> Result<()> {
        let _outdating = changes.iter().any(is_session_rule).then(|| {
            let mut change = self.session().host.loan.requester.changes().begin();
            change.outdate(Outdated::All);
            change
        });
        while let group @ [first, ..] = first_group(changes) {
            changes = &changes[group.len()..];
            self.journal_changes(group).await?;
            match first.action {
                FileAction::Write(_) => self.write_files(group).await?,
                _ => self.change_without_content(group).await?,
            }
        }
        Ok(())
    }

    /// Keeps other tasks from writing the path until this one has written a file. A task that
    /// plans again takes its turn before it reads, and so cannot be overtaken a second time.
    pub async fn take_turn(&self, path: &str) {
        let session = self.session();
        if session.turn.lock().as_ref().is_some_and(|turn| turn.path == path) {
            return;
        }
        self.end_turn();
        // The task whose turn it is may need a back end.
        let turn = session.connection.turns.take(path, session.host.loan.give_back()).await;
        *session.turn.lock() = Some(turn);
    }

    pub fn end_turn(&self) {
        self.session().turn.lock().take();
    }

    pub(super) async fn send(&self, writes: Vec<ops::Write>) -> Result<Failure> {
        self.send_ending_with(writes, None).await
    }

    /// One request, with the journal's waiting entries ahead of it, and a look at the path of its
    /// `last` change behind.
    async fn send_ending_with(
        &self,
        writes: Vec<ops::Write>,
        last: Option<&FileChange>,
    ) -> Result<Failure> {
        tracing::trace!("write");
        let mut trailing = Vec::new();
        last.map(|change| StatOf::path(&change.path)).list_reads(&mut trailing);
        let written =
            self.session().host.write(|| self.take_journal_work(), writes, trailing).await?;
        self.check_journaled(written.journal);
        Ok(written.failure)
    }

    async fn change_without_content(&self, changes: &[FileChange]) -> Result<()> {
        let login = self.login().await?;
        let writes = changes.iter().map(|change| without_content(change, &login));
        let writes = writes.collect::<Result<_>>()?;
        let Some((index, error)) = self.send_ending_with(writes, changes.last()).await? else {
            return Ok(());
        };
        let path = changes.get(index).map_or("a file", |change| &change.path);
        if error.cause == Cause::Stale {
            self.journal_void(changes.get(index..).unwrap_or_default());
        }
        Err(explain(error, "change", path))
    }

    /// Where writing them together fails, writing each by itself finds out why, or copes.
    async fn write_files(&self, changes: &[FileChange]) -> Result<()> {
        let done = if changes.len() > 1 { self.write_together(changes).await? } else { 0 };
        for (index, change) in changes.iter().enumerate().skip(done) {
            let FileAction::Write(write) = &change.action else { continue };
            self.take_turn(&change.path).await;
            let written = self.write_making_room(change, write).await;
            self.end_turn();
            if let Err(HostError::Stale(_) | HostError::Rejected(_)) = written {
                self.journal_void(&changes[index..]);
            }
            written?;
        }
        Ok(())
    }

    /// Stores them all at once. Returns how many have got their place.
    async fn write_together(&self, changes: &[FileChange]) -> Result<usize> {
        let login = self.login().await?;
        let mut all = Vec::new();
        for change in changes {
            if let FileAction::Write(write) = &change.action {
                all.push(Staged::new(change, write, false, &login)?);
            }
        }
        let staging = all.iter().flat_map(|staged| [staged.stage(), staged.dress()]);
        let mut writes: Vec<_> = staging.chain([Staged::sync(&all)]).flatten().collect();
        let preparations = writes.len();
        writes.extend(all.iter().map(Staged::replace));
        let failure = self.send(writes).await?;
        Ok(failure.map_or(all.len(), |(index, _)| index.saturating_sub(preparations)))
    }

    /// The journal's copies must not take the space that the run has freed for this file.
    async fn write_making_room(&self, change: &FileChange, write: &Write) -> Result<()> {
        let written = self.write_file(change, write).await;
        if matches!(written, Err(HostError::Failed(_)))
            && self.release_journals(&write.content).await.unwrap_or(false)
        {
            return self.write_file(change, write).await;
        }
        written
    }

    async fn write_file(&self, change: &FileChange, write: &Write) -> Result<()> {
        let in_place = write.allow_in_place && !self.folder_is_writable(&change.path).await?;
        let staged = Staged::new(change, write, in_place, &*self.login().await?)?;
        let require = |failure: Failure| match failure {
            Some((_, error)) => Err(explain(error, "write", &change.path)),
            None => Ok(()),
        };
        let mut writes = Vec::from_iter(staged.stage());
        if writes.is_empty() {
            require(self.upload(&staged.path, &write.content).await?)?;
        }
        writes.extend(staged.dress());
        if let Some(validator) = &write.validate {
            require(self.send(std::mem::take(&mut writes)).await?)?;
            self.validate(validator, &staged.path).await?;
        }
        writes.extend(Staged::sync(std::slice::from_ref(&staged)));
        writes.push(staged.replace());
        require(self.send_ending_with(writes, Some(change)).await?)
    }

    async fn folder_is_writable(&self, path: &str) -> Result<bool> {
        let folder = path.rfind('/').map_or(".", |slash| &path[..=slash]);
        Ok(!is_kernel_file(path) && self.read(Access(folder.to_owned())).await?.writable)
    }

    async fn upload(&self, staged: &str, content: &Source) -> Result<Failure> {
        let (payload, size): (Payload, _) = match content {
            Source::Bytes(bytes) => (Box::new(&bytes[..]), bytes.len() as u64),
            Source::Controller(path) => {
                let unreadable =
                    |e| HostError::failed(format!("cannot read `{}`: {e}", path.display()));
                let file = tokio::fs::File::open(path).await.map_err(unreadable)?;
                let size = file.metadata().await.map_err(unreadable)?.len();
                (Box::new(file), size)
            }
            Source::Host(_) => return Err(HostError::failed("that content is on the host")),
        };
        let (mut backend, _change) = self.session().host.for_write().await?;
        Ok(backend.upload(bytes(staged), payload, size).await?.err().map(|error| (0, error)))
    }

    async fn validate(&self, validator: &[String], staged: &str) -> Result<()> {
        let command = Command::new(validator.iter().map(|word| word.replace("%s", staged)));
        let output = self.run(command).await?;
        if output.succeeded() {
            return Ok(());
        }
        self.send(vec![ops::Write::Discard]).await?;
        Err(HostError::Rejected(Box::new(output)))
    }
}

fn explain(error: ops::Error, verb: &str, path: &str) -> HostError {
    match error.cause {
        Cause::Stale => HostError::Stale(path.to_owned()),
        _ => HostError::failed(format!("cannot {verb} `{path}`: {error}")),
    }
}
