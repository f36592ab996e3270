//! What queries are made of, and what they are answered from.

use std::sync::Arc;

use converge_ops::{self as ops, Answer, Database, Question, UnitQuestion};
use foldhash::HashMap;

use super::PlannedThings;
use crate::command::{Command, bytes};
use crate::error::{HostError, Result};

/// A read as a task states it: in text, and without its `environment`. Replies are kept under it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Read {
    Path(String, Question),
    Program(String),
    Account(Database, String),
    Accounts(Database),
    /// A pattern, and how many bytes of each file.
    Matches(String, u32),
    /// With the `systemctl` command that asks the same.
    Unit(String, UnitQuestion, Command),
    Clock,
    /// A command that its author declares to change nothing.
    Probe(Command),
}

impl Read {
    pub(crate) fn has_nul(&self) -> bool {
        match self {
            Self::Path(text, _)
            | Self::Program(text)
            | Self::Account(_, text)
            | Self::Matches(text, _) => text.contains('\0'),
            Self::Accounts(_) | Self::Clock => false,
            Self::Probe(command) | Self::Unit(.., command) => command.has_nul(),
        }
    }

    /// As [`ops::Read::runs_aside`].
    pub(crate) fn runs_aside(&self) -> bool {
        matches!(self, Self::Unit(..) | Self::Probe(Command { may_run_aside: true, .. }))
    }

    pub(crate) fn to_op(&self, environment: &[(String, String)]) -> ops::Read {
        match self {
            Self::Path(path, question) => ops::Read::Path(bytes(path), question.clone()),
            Self::Program(name) => {
                let search_path = environment.iter().rfind(|(name, _)| name == "PATH");
                ops::Read::Program {
                    name: bytes(name),
                    search_path: search_path.map(|(_, path)| bytes(path)),
                }
            }
            Self::Account(database, key) => ops::Read::Account(*database, bytes(key)),
            Self::Accounts(database) => ops::Read::Accounts(*database),
            Self::Matches(pattern, most_bytes) => {
                ops::Read::Matches { pattern: bytes(pattern), most_bytes: *most_bytes }
            }
            Self::Unit(name, question, systemctl) => ops::Read::Unit {
                name: name.clone(),
                question: *question,
                systemctl: systemctl.clone().untranslated().to_op(environment),
            },
            Self::Clock => ops::Read::Clock,
            Self::Probe(command) => ops::Read::Probe {
                command: command.clone().untranslated().to_op(environment),
                may_overlap: command.may_run_aside,
                needs: command.needs.iter().map(|path| bytes(path)).collect(),
            },
        }
    }
}

pub(crate) type Reply = ops::Result<Answer>;

#[derive(Clone, Default)]
pub struct Replies {
    by_read: HashMap<Read, Reply>,
    /// In a dry run, for the queries about such things to consult.
    pub(crate) planned: Option<Arc<PlannedThings>>,
}

impl FromIterator<(Read, Reply)> for Replies {
    fn from_iter<I: IntoIterator<Item = (Read, Reply)>>(replies: I) -> Self {
        Self { by_read: replies.into_iter().collect(), planned: None }
    }
}

impl Replies {
    /// What a dry run has planned that is no file.
    pub fn planned(&self) -> Option<&PlannedThings> {
        self.planned.as_deref()
    }

    pub(crate) fn len(&self) -> usize {
        self.by_read.len()
    }

    pub(crate) fn has(&self, read: &Read) -> bool {
        self.by_read.contains_key(read)
    }

    pub(crate) fn get(&self, read: &Read) -> Result<&Reply> {
        self.by_read.get(read).ok_or_else(|| HostError::garbled("a query"))
    }

    pub(crate) fn extend(&mut self, others: Self) {
        self.by_read.extend(others.by_read);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Read, &Reply)> {
        self.by_read.iter()
    }

    /// Those that it has.
    pub(crate) fn among(&self, reads: &[Read]) -> Self {
        let found = reads.iter().filter_map(|read| self.by_read.get_key_value(read));
        found.map(|(read, reply)| (read.clone(), reply.clone())).collect()
    }

    /// `None` unless it has them all.
    pub(crate) fn subset(&self, reads: &[Read]) -> Option<Self> {
        reads.iter().map(|read| Some((read.clone(), self.by_read.get(read)?.clone()))).collect()
    }
}
