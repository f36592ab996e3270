//! What a run's first and last lines say of it.

use chrono::{DateTime, SecondsFormat};
use converge_host::journal::{Commit, End, Entry, HostResult, Start, one_line};
use converge_lang::shell;

use super::parts::{self, Journals, Part};
use crate::prelude::*;

const SHORT_COMMIT: usize = 8;

pub(super) struct Summary<'a> {
    pub id: &'a str,
    pub parts: &'a [Part],
    /// Of its last continuation. Empty in a journal that has lost its first line.
    pub start: Start,
    /// `None` while it runs, and if it was cut off.
    pub end: Option<&'a End>,
    /// When it ended, or else began, by the controller's clock.
    pub at: u64,
}

impl<'a> Summary<'a> {
    pub fn of(id: &'a str, parts: &'a [Part]) -> Self {
        let mut summary = Self { id, parts, start: Start::default(), end: None, at: 0 };
        for (_, line) in parts::merged(parts) {
            match &line.entry {
                Entry::Started(start) => (summary.start, summary.end) = (start.clone(), None),
                Entry::Finished(end) => summary.end = Some(end),
                _ => continue,
            }
            summary.at = line.at;
        }
        summary
    }

    /// Oldest first. A run that was resumed counts from then.
    pub fn all(journals: &'a Journals) -> Vec<Self> {
        let mut all = Vec::from_iter(journals.runs.iter().map(|(id, parts)| Self::of(id, parts)));
        all.sort_by_key(|summary| summary.at);
        all
    }

    /// Whether it applied playbooks or states to this host.
    pub fn is_application(&self) -> bool {
        let is_delegated = self.start.version > 1 && self.end.is_some_and(|it| it.result.is_none());
        self.start.version > 0 && !self.start.is_ad_hoc() && !is_delegated
    }

    pub fn is_undone(&self) -> bool {
        parts::is_undone(self.parts)
    }

    pub fn result(&self) -> &'static str {
        match self.end {
            None => "unfinished",
            Some(end) => end.result.map_or("ended", HostResult::word),
        }
    }

    fn commit(&self) -> Option<&Commit> {
        self.start.commit.as_ref().or(self.end.and_then(|end| end.commit.as_ref()))
    }

    pub fn to_map(&self) -> Map {
        let Start { command, by, arguments, .. } = &self.start;
        map! {
            "id" => self.id, "command" => command, "by" => by, "arguments" => arguments.clone(),
            "commit" => self.commit().map(|commit| &commit.id),
            "dirty" => self.commit().is_some_and(|commit| commit.dirty),
            "result" => self.result(), "changed" => self.end.map(|end| end.changed),
            "time" => time_of(self.at),
        }
    }

    /// On one line: the result, the commit, who ran it, and what.
    pub fn in_words(&self) -> String {
        let commit = self.commit().map_or("no commit".into(), |Commit { id, dirty }| {
            let short: String = id.chars().take(SHORT_COMMIT).collect();
            if *dirty { short + "-dirty" } else { short }
        });
        let Start { command, by, arguments, .. } = &self.start;
        let words =
            format!("{}  {commit}  {by}  {command} {}", self.result(), shell::join(arguments));
        one_line(words.trim_end())
    }
}

/// A line's moment, as RFC 3339 has it.
pub(super) fn time_of(at: u64) -> Option<String> {
    let time = DateTime::from_timestamp_micros(i64::try_from(at).ok().filter(|at| *at > 0)?)?;
    Some(time.to_rfc3339_opts(SecondsFormat::Secs, true))
}
