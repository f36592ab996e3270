//! What a run writes down as it goes. Later releases must read every earlier version.

use converge_contract::Sets;
use converge_host::Machine;
use converge_lang::{Node, Value, json};
use converge_project::playbook::{Action, Keyword, Task};
use serde::{Deserialize, Serialize};

use super::UnknownCommands;
use super::digest::{self, Digest};
use super::footprint::Marks;
use super::stored::Stored;
use crate::task::Site;

/// Those that only a task itself can have.
const OWN: [Keyword; 5] =
    [Keyword::Async, Keyword::ChangedWhen, Keyword::FailedWhen, Keyword::Register, Keyword::Until];

/// The keywords around a task that decide what it does, or what comes of it.
const DECISIVE: [Keyword; 11] = [
    Keyword::Become,
    Keyword::BecomeUser,
    Keyword::CheckMode,
    Keyword::DelegateFacts,
    Keyword::DelegateTo,
    Keyword::Environment,
    Keyword::IgnoreErrors,
    Keyword::ModuleDefaults,
    Keyword::Notify,
    Keyword::RunOnce,
    Keyword::When,
];

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Record {
    /// `at` is in microseconds since the epoch.
    Host { name: String, at: u64, event: HostEvent },
    /// The name led to this machine.
    Machine { name: String, at: u64, machine: Machine },
    /// The output of a command with `no_log`, which cannot be had again.
    Secret(String),
    /// What the fact cache had for the host, before the run wrote to it.
    Cached { name: String, facts: Stored },
    /// Another process goes on from here.
    Resumed(UnknownCommands),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum HostEvent {
    /// Written before the host gets the request.
    Began(Attempt),
    /// That attempt is known to have failed.
    Failed {
        task: Digest,
        item: Option<Digest>,
    },
    Item(Item),
    Step(Step),
    /// The step at this place was taken again, since it only reads.
    Redone(usize, Step),
    /// The host has failed. The steps that follow are those of `rescue` and `always`.
    Stopped,
    Rescued,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Attempt {
    pub task: Digest,
    pub call: Digest,
    pub name: String,
    pub item: Option<Digest>,
    /// Of the machine that it acts on.
    pub address: String,
    pub marks: Marks,
}

/// A task that is done.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Step {
    pub wording: Wording,
    pub name: String,
    pub role: Role,
    pub is_loop: bool,
    pub changed: bool,
    /// And was not ignored.
    pub has_failed: bool,
    pub marks: Marks,
    pub done: Stored,
}

/// An item that is done, of a loop that is not.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Item {
    pub wording: Wording,
    pub value: Digest,
    pub changed: bool,
    pub marks: Marks,
    pub done: Stored,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    /// It leaves the host alone, so it may be added, dropped or run again at any time.
    Aside,
    Task,
    Handler,
}

/// A task as it is written, by which it is known again.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Wording {
    pub text: Digest,
    /// The module and its arguments alone.
    pub call: Digest,
    /// Version 1 has none.
    pub keywords: Option<Digest>,
    /// All that the task says itself. Its text does not show what an anchor stands for.
    pub meaning: Option<Digest>,
}

impl Attempt {
    pub fn is_of(&self, wording: &Wording) -> bool {
        self.task == wording.text || self.call == wording.call
    }
}

impl Role {
    /// `None` for a task that has no result to keep.
    pub fn of(site: &Site) -> Option<Self> {
        let module = match &site.task.action {
            Action::Module(call) => call.module,
            Action::Templated(_) => None,
            _ => return None,
        };
        let about = module.map(|module| &module.about);
        // These change nothing on a host, and what they give cannot be stored, so they simply run again.
        if about.and_then(|about| about.sets).is_some_and(|sets| sets != Sets::Variables) {
            None
        } else if about.is_some_and(|about| about.on_controller || about.starts_plays) {
            Some(Self::Aside)
        } else if site.info.is_handler {
            Some(Self::Handler)
        } else {
            Some(Self::Task)
        }
    }
}

impl Wording {
    pub fn of(task: &Task) -> Self {
        let keywords = DECISIVE.map(|keyword| {
            task.frame.accumulated(keyword).iter().map(|node| node.unrendered()).collect::<Value>()
        });
        let call: Vec<Value> = match &task.action {
            Action::Module(call) => vec![(&call.name).into(), call.args.unrendered().into()],
            _ => Vec::new(),
        };
        let mut nodes: Vec<_> = OWN.iter().flat_map(|it| task.frame.accumulated(*it)).collect();
        nodes.extend(task.repeat.iter().map(|repeat| repeat.terms.clone()));
        if let Action::Module(call) = &task.action {
            nodes.extend(call.templated_args.iter().cloned());
        }
        let meaning: Value = nodes.iter().map(Node::unrendered).chain(call.clone()).collect();
        let (file, text) = source_of(task);
        Self {
            text: of_source(&file, &text),
            call: of_json(&call.into()),
            keywords: Some(digest::of_value(&keywords.to_vec().into())),
            meaning: Some(digest::of_value(&meaning)),
        }
    }

    pub fn has_meaning_of(&self, other: &Self) -> bool {
        self.meaning.zip(other.meaning).is_none_or(|(own, theirs)| own == theirs)
    }

    pub fn has_keywords_of(&self, other: &Self) -> bool {
        self.keywords.zip(other.keywords).is_none_or(|(own, theirs)| own == theirs)
    }
}

pub(super) fn of_source(file: &str, text: &str) -> Digest {
    digest::of_text(&format!("{file}\0{text}"))
}

/// By way of JSON, in which version 1 has its items.
pub(crate) fn of_json(value: &Value) -> Digest {
    digest::of_text(&json::dump(value, &json::Style::default()))
}

fn source_of(task: &Task) -> (String, String) {
    // An implicit task has the span of its whole play or role.
    let is_implicit =
        matches!(&task.action, Action::Module(call) if call.span.range() == task.span.range());
    let Some(file) = task.span.file().filter(|_| !is_implicit) else {
        return (String::new(), task.action.name().into());
    };
    // A span runs up to the next task.
    let mut lines: Vec<_> =
        file.text().get(task.span.range()).unwrap_or_default().lines().collect();
    let is_blank = |line: &mut &str| line.trim().is_empty() || line.trim_start().starts_with('#');
    while lines.pop_if(is_blank).is_some() {}
    (file.path().to_string_lossy().into(), lines.join("\n"))
}
