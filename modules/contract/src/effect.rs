//! What a plan would do to a host. Diffs and the dry run read these, and nothing else.

use converge_host::write::{FileAction, FileChange};
use converge_lang::Map;

#[derive(Clone, Debug)]
pub enum Effect {
    File(FileChange),
    State(StateChange),
    /// Something whose result cannot be known beforehand, in words: "runs `make`".
    Unknown(String),
    /// The package lists are fetched afresh. They are a cache, so this is no drift.
    Refresh,
    /// What a Python module says that it changes.
    Reported(super::Diff),
}

/// A named thing comes to be, changes or goes away.
#[derive(Clone, Debug)]
pub struct StateChange {
    pub subject: Subject,
    pub name: String,
    /// The properties that matter, such as a package's `version`. `None` means absent.
    pub before: Option<Map>,
    pub after: Option<Map>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Package,
    Unit,
    User,
    Group,
    /// Anything else, by a noun such as `container`.
    Other(&'static str),
}

impl Effect {
    pub fn state(
        subject: Subject,
        name: impl Into<String>,
        before: Option<Map>,
        after: Option<Map>,
    ) -> Self {
        Self::State(StateChange { subject, name: name.into(), before, after })
    }

    pub fn unknown(description: impl Into<String>) -> Self {
        Self::Unknown(description.into())
    }

    /// What it does to what, in a word and a phrase: `+` adds, `~` changes, `-` removes and `?` is unknown.
    pub fn summary(&self) -> (char, String) {
        let sign = |was: bool, is: bool| {
            if !was {
                '+'
            } else if is {
                '~'
            } else {
                '-'
            }
        };
        match self {
            Self::File(FileChange { path, before, action, .. }) => {
                let is_made = before.is_none()
                    && !matches!(
                        action,
                        FileAction::SetAttributes(_) | FileAction::SetTimes { .. }
                    );
                (sign(!is_made, !matches!(action, FileAction::Remove)), path.clone())
            }
            Self::State(StateChange { subject, name, before, after }) => {
                (sign(before.is_some(), after.is_some()), format!("{} {name}", subject.noun()))
            }
            Self::Unknown(what) => ('?', what.clone()),
            Self::Refresh => ('~', "the package lists".into()),
            Self::Reported(_) => ('~', "what the module manages".into()),
        }
    }

    pub(crate) fn changes_account(&self) -> bool {
        matches!(self, Self::State(StateChange { subject: Subject::User | Subject::Group, .. }))
    }
}

impl Subject {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Package => "package",
            Self::Unit => "unit",
            Self::User => "user",
            Self::Group => "group",
            Self::Other(noun) => noun,
        }
    }
}
