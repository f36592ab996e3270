//! A dry run that is kept, and a real run that is held to it.
//!
//! - `format` is the file, and `digest` what stands in it for content.
//! - `change` describes one effect, with the state that it starts from.
//! - `recorder` makes a plan from a dry run, and `compare` names how two plans differ.
//! - `hold` lets a real run do only what the plan has.
//! - `inputs` finds the controller's files that a plan rests on.

mod change;
mod compare;
mod digest;
mod format;
mod hold;
pub mod inputs;
mod recorder;

use std::sync::Arc;

use converge_contract::{Effect, Failure};
use converge_host::{Endpoint, Reader};
use converge_lang::NodeMap;
use converge_project::HostName;
pub use digest::Key;
pub use format::{Heading, PlannedTask, SavedPlan};
pub use hold::Hold;
pub use recorder::Recorder;

use crate::{Runner, TaskInfo};

/// What a run has to do with a saved plan.
pub(crate) enum Role {
    Recording(Arc<Recorder>),
    Held(Arc<Hold>),
}

/// One module call, once it has been planned.
pub(crate) struct PlannedCall<'a> {
    pub host: &'a HostName,
    pub delegate: Option<&'a HostName>,
    pub task: &'a TaskInfo,
    pub arguments: &'a NodeMap,
    pub effects: &'a [Effect],
    pub reader: &'a Reader,
    pub is_dry_run: bool,
    pub is_hidden: bool,
}

impl PlannedCall<'_> {
    fn module_name(&self) -> &str {
        self.task.action.rsplit('.').next().unwrap_or_default()
    }

    /// The machine that it acts on, if other hosts' tasks may act on that too. Which of them comes
    /// first, and so has the work to do, differs from run to run.
    fn shared_machine(&self) -> Option<String> {
        match self.reader.endpoint() {
            Endpoint::Local(_) => Some("this machine".into()),
            _ => self.delegate.filter(|name| *name != self.host).map(ToString::to_string),
        }
    }
}

impl Runner {
    /// For a dry run, before it starts.
    pub fn record_plan(&self, recorder: Arc<Recorder>) {
        recorder.note_variables(&self.inventory.read(), &self.project.extra_vars);
        _ = self.saved_plan.set(Role::Recording(recorder));
    }

    /// For a real run, before it starts.
    pub fn hold_to(&self, hold: Arc<Hold>) {
        _ = self.saved_plan.set(Role::Held(hold));
    }

    pub(crate) fn recorder(&self) -> Option<&Recorder> {
        if let Role::Recording(recorder) = self.saved_plan.get()? { Some(recorder) } else { None }
    }

    pub(crate) fn hold(&self) -> Option<&Hold> {
        if let Role::Held(hold) = self.saved_plan.get()? { Some(hold) } else { None }
    }

    /// Fails if the call must not be applied.
    pub(crate) async fn admit(&self, call: PlannedCall<'_>) -> Result<(), Failure> {
        match self.saved_plan.get() {
            Some(Role::Recording(recorder)) => recorder.note_call(&call).await,
            Some(Role::Held(hold)) if !call.is_dry_run => hold.admit(&call).await,
            _ => Ok(()),
        }
    }
}
