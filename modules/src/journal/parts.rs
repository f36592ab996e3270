//! A host's journals. Each account that made a change keeps its own part of a run.

use std::collections::BTreeMap;

use converge_host::journal::{Entry, FileEntry, KeptLogs, KeptRun, KeptRuns, Line, ROOTS_FOLDER};
use converge_host::read::{Attempt, Query, StatOf};
use converge_host::{Account, Reader};
use converge_lang::secrets;

use crate::files::paths;
use crate::prelude::*;

pub(super) const ROOT: &str = "root";

pub(super) struct Part {
    pub account: Account,
    pub user: String,
    pub host: Reader,
    pub run: KeptRun,
}

/// The parts of each run, by its id.
pub(super) struct Journals {
    pub runs: BTreeMap<String, Vec<Part>>,
    /// Why the journal of an account cannot be read, by its name.
    pub unreadable: BTreeMap<String, String>,
    /// The name that each account gave for itself, by the name that it was asked for.
    names: BTreeMap<String, String>,
}

impl Journals {
    /// Those of the login account, of the task's own, and of all that those name.
    pub async fn read(task: &Task) -> Result<Self> {
        let runs = task.host.for_account(Account::Login).read(KeptRuns).await?;
        Self::follow(task, KeptRuns, runs, false).await
    }

    /// The logs of the same accounts, and root's wherever it has some, since pulls and other people's
    /// runs leave no trace with the login account. `more` is asked of that in the same request.
    pub async fn read_logs<Q: Query>(task: &Task, more: Q) -> Result<(Self, Q::Answer)> {
        let query = (KeptLogs, Attempt(StatOf::target(ROOTS_FOLDER)), more);
        let (runs, roots, more) = task.host.for_account(Account::Login).read(query).await?;
        let has_roots = matches!(roots, Ok(Some(_)));
        Ok((Self::follow(task, KeptLogs, runs, has_roots).await?, more))
    }

    /// Goes on from the login account's runs.
    async fn follow<Q>(task: &Task, listing: Q, own: Vec<KeptRun>, has_roots: bool) -> Result<Self>
    where
        Q: Query<Answer = Vec<KeptRun>> + Copy,
    {
        let (runs, unreadable, names) = Default::default();
        let mut journals = Self { runs, unreadable, names };
        let (name, named) = journals.add(task.host.for_account(Account::Login), own).await?;
        let mut waiting = Vec::from_iter((has_roots && name != ROOT).then(|| ROOT.to_owned()));
        if *task.host.account() != Account::Login {
            let login = task.host.login().await?;
            waiting.extend(login.is_escalated.then(|| login.user.clone()));
        }
        waiting.extend(named);
        while let Some(user) = waiting.pop() {
            if journals.names.contains_key(&user) || journals.unreadable.contains_key(&user) {
                continue;
            }
            let host = task.host.for_account(task.controller.becoming(&user)?);
            let added = match host.read(listing).await {
                Ok(runs) => journals.add(host, runs).await,
                Err(error) => Err(error.into()),
            };
            match added {
                Ok((name, named)) => {
                    journals.names.insert(user, name);
                    waiting.extend(named);
                }
                Err(failure) => _ = journals.unreadable.insert(user, failure.message.clone()),
            }
        }
        Ok(journals)
    }

    /// Returns the account's name, and the other accounts that its journal names.
    async fn add(&mut self, host: Reader, runs: Vec<KeptRun>) -> Result<(String, Vec<String>)> {
        let (account, user) = (host.account(), host.login().await?.user.clone());
        let mut named = Vec::new();
        for run in runs {
            named.extend(accounts_in(&run).cloned());
            for line in &run.lines {
                if let Entry::Secret { text } = &line.entry {
                    secrets::restore(text);
                }
            }
            let parts = self.runs.entry(run.id().to_owned()).or_default();
            if parts.iter().all(|part| part.run.identity != run.identity) {
                let (account, user) = (account.clone(), user.clone());
                parts.push(Part { account, user, host: host.clone(), run });
            }
        }
        Ok((user, named))
    }

    pub fn warn_of_unreadable(&self, task: &Task) {
        for (user, error) in &self.unreadable {
            task.warn(format!("the journal of `{user}` cannot be read, and is left out: {error}"));
        }
    }

    /// In words, the parts of the run that should be there and are not.
    pub fn missing(&self, parts: &[Part]) -> Vec<String> {
        let mut missing = Vec::new();
        for part in parts {
            for user in accounts_in(&part.run) {
                let is_there = parts.iter().any(|it| Some(&it.user) == self.names.get(user));
                if let Some(error) = self.unreadable.get(user) {
                    missing.push(format!("the journal of `{user}` cannot be read: {error}"));
                } else if !is_there && !part.run.is_cut_off() {
                    missing.push(format!("the journal of `{user}` no longer has this run"));
                }
            }
        }
        missing
    }
}

fn accounts_in(run: &KeptRun) -> impl Iterator<Item = &String> {
    run.lines.iter().filter_map(|line| match &line.entry {
        Entry::Account { user } => Some(user),
        _ => None,
    })
}

pub(super) fn has(parts: &[Part], is_wanted: impl Fn(&Entry) -> bool) -> bool {
    parts.iter().any(|part| part.run.has(&is_wanted))
}

pub(super) fn is_undone(parts: &[Part]) -> bool {
    has(parts, |entry| matches!(entry, Entry::Undone))
}

/// The lines since an `undo` last came to its end, or `back` such ends before that.
fn round(parts: &[Part], back: usize) -> impl Iterator<Item = &Line> {
    let is_end = |line: &Line| matches!(line.entry, Entry::Undone);
    parts.iter().flat_map(move |part| part.run.lines.rsplit(is_end).nth(back).unwrap_or_default())
}

/// Whether an `undo` that has not come to its end has noted this.
pub(super) fn has_lately(parts: &[Part], is_wanted: impl Fn(&Entry) -> bool) -> bool {
    round(parts, 0).any(|line| is_wanted(&line.entry))
}

/// What an `undo --partial` has left for `--force`: one that has ended, or else one that has not.
pub(super) fn left_over(parts: &[Part], has_ended: bool) -> Vec<String> {
    let spared = |line: &Line| match &line.entry {
        Entry::Spared { names } => names.clone(),
        _ => Vec::new(),
    };
    round(parts, has_ended.into()).flat_map(spared).collect()
}

/// Version 1 marks the end in the login account's part alone.
pub(super) fn is_cut_off(parts: &[Part]) -> bool {
    parts.iter().all(|part| part.run.is_cut_off())
}

/// The lines of all parts in the order that they were written, each with the place of its part.
pub(super) fn merged(parts: &[Part]) -> Vec<(usize, &Line)> {
    let mut lines = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        lines.extend(part.run.lines.iter().map(|line| (index, line)));
    }
    lines.sort_by_key(|(_, line)| line.at);
    lines
}

/// A line's path without the links that led to it then, if the journal has that.
pub(super) fn real_path(run: &KeptRun, line: &Line, file: &FileEntry) -> Option<String> {
    let name = paths::name(paths::without_final_slash(&file.path));
    let folder = run.place_of(line).filter(|_| ![".", ".."].contains(&name));
    folder.map(|folder| paths::join(folder, name))
}
