//! What a run tells the outside world.

use std::sync::Arc;

use converge_contract::Prompt;
use converge_lang::Span;
use converge_project::HostName;

use crate::{Ending, Recap, TaskResult};

pub trait Observer: Send + Sync {
    /// Called from any thread, in order for each host.
    fn notify(&self, event: Event<'_>);

    /// There will be no more events.
    fn finish(&self) {}

    /// The user wants running work killed, and `notify` may be what hangs.
    fn kill(&self) {}

    /// Whether someone is there to answer.
    fn is_attended(&self) -> bool;

    /// Blocks until the user answers. `None` if there is no terminal to ask on.
    fn ask(&self, prompt: &Prompt) -> Option<String>;
}

pub enum Event<'a> {
    /// `name` is as the user gave it, and empty for an ad hoc command.
    PlaybookStarted {
        name: &'a str,
        plays: usize,
    },
    /// A `vars_prompt` is about to be asked.
    Prompting {
        name: &'a str,
        /// Rendered, and not masked yet.
        options: &'a converge_lang::Value,
    },
    /// Once for each batch of a play with `serial`.
    PlayStarted {
        name: &'a str,
        span: &'a Span,
        /// Its own `vars`.
        variables: Option<&'a converge_lang::NodeMap>,
        /// Counted from 1.
        batch: usize,
        hosts: &'a [HostName],
    },
    NoHostsMatched,
    TaskStarted {
        task: &'a Arc<TaskInfo>,
        hosts: &'a [HostName],
    },
    /// An attempt did not meet `until`.
    Retrying {
        task: &'a Arc<TaskInfo>,
        host: &'a HostName,
        retries_left: i64,
    },
    /// A line from a command that is still running. It is not masked yet.
    Printed {
        task: &'a Arc<TaskInfo>,
        host: &'a HostName,
        line: &'a str,
    },
    /// A job under `async` is still running after another `poll` seconds.
    JobPolled {
        task: &'a Arc<TaskInfo>,
        host: &'a HostName,
        id: &'a str,
    },
    /// One that was waited for has ended. The task's conditions have not judged the result yet.
    JobEnded {
        task: &'a Arc<TaskInfo>,
        host: &'a HostName,
        result: &'a TaskResult,
    },
    /// A host has worked out what to include. It has no `HostFinished`, unless that cannot be loaded.
    Including {
        task: &'a Arc<TaskInfo>,
        host: &'a HostName,
        result: &'a TaskResult,
    },
    /// A handler has become due.
    Notified {
        handler: &'a Arc<TaskInfo>,
        host: &'a HostName,
    },
    ItemFinished {
        task: &'a Arc<TaskInfo>,
        host: &'a HostName,
        result: &'a TaskResult,
    },
    HostFinished {
        task: &'a Arc<TaskInfo>,
        host: &'a HostName,
        result: &'a TaskResult,
    },
    /// Every host named by `TaskStarted` is done with the task.
    TaskFinished {
        task: &'a Arc<TaskInfo>,
    },
    /// `what` is a file's path or a role's name.
    Included {
        task: &'a Arc<TaskInfo>,
        what: &'a str,
        hosts: &'a [HostName],
        label: Option<&'a str>,
    },
    /// A failure stopped the hosts that were still well.
    Halted {
        reason: &'a str,
        /// Whether `max_fail_percentage` did.
        is_by_share: bool,
    },
    /// The end of `verify`, before its last recap.
    Verified {
        ending: Ending,
        recap: &'a Recap,
    },
    PlaybookFinished {
        recap: &'a Recap,
    },
}

/// One start of a task. Compared by address.
#[derive(Default)]
pub struct TaskInfo {
    /// Rendered, behind its role's name.
    pub name: String,
    pub action: String,
    pub span: Span,
    pub is_handler: bool,
    /// `None` for what is no task of a playbook.
    pub written: Option<Arc<converge_project::playbook::Task>>,
}
