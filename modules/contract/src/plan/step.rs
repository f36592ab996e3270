//! The operations that a plan is a list of. Only an opaque one is given write access.

use std::path::PathBuf;

use converge_host::write::FileChange;
use converge_host::{Reader, Writer};
use futures::FutureExt;
use futures::future::BoxFuture;

use super::{Plan, Run};
use crate::{Failure, Outcome, Result};

pub(super) type Work<Host, T> =
    Box<dyn FnOnce(Host, Outcome) -> BoxFuture<'static, Result<T>> + Send>;

pub(super) type Planner = Box<dyn Fn() -> BoxFuture<'static, Result<Plan>> + Send + Sync>;

pub enum Step {
    Fail(Failure),
    Files(Vec<FileChange>),
    Run(Box<Run>),
    Block(Block),
    /// With the controller for a host, in this working folder.
    OnController(PathBuf, Box<Step>),
    /// Changes nothing but the outcome.
    Report(Work<Reader, Outcome>),
    /// Steps that can be planned only once the earlier ones are done. Their outcome is the task's.
    Deferred(Work<Reader, Plan>),
    /// An edit of files as they are by then, which is planned again if it is overtaken.
    Edit(Planner),
    /// Work that is no list of operations, such as a dialogue with a server.
    Opaque(Work<Writer, Outcome>),
}

#[derive(Default)]
pub struct Block {
    pub steps: Vec<Step>,
    /// What takes them back if one fails. The task fails all the same.
    pub rollback: Vec<Step>,
    /// What follows in any case.
    pub cleanup: Vec<Step>,
}

impl Step {
    pub fn report<F>(report: impl FnOnce(Reader, Outcome) -> F + Send + 'static) -> Self
    where
        F: Future<Output = Result<Outcome>> + Send + 'static,
    {
        Self::Report(Box::new(|host, outcome| report(host, outcome).boxed()))
    }

    pub fn deferred<F>(plan: impl FnOnce(Reader, Outcome) -> F + Send + 'static) -> Self
    where
        F: Future<Output = Result<Plan>> + Send + 'static,
    {
        Self::Deferred(Box::new(|host, outcome| plan(host, outcome).boxed()))
    }

    pub fn edit<F>(plan: impl Fn() -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<Plan>> + Send + 'static,
    {
        Self::Edit(Box::new(move || plan().boxed()))
    }

    pub fn opaque<F>(work: impl FnOnce(Writer, Outcome) -> F + Send + 'static) -> Self
    where
        F: Future<Output = Result<Outcome>> + Send + 'static,
    {
        Self::Opaque(Box::new(|host, outcome| work(host, outcome).boxed()))
    }

    #[must_use]
    pub fn or_rollback(self, rollback: impl IntoIterator<Item = Self>) -> Self {
        let rollback = rollback.into_iter().collect();
        Self::Block(Block { steps: vec![self], rollback, ..Block::default() })
    }

    #[must_use]
    pub fn with_cleanup(self, cleanup: impl Into<Self>) -> Self {
        Self::Block(Block { steps: vec![self], cleanup: vec![cleanup.into()], ..Block::default() })
    }
}

impl From<Run> for Step {
    fn from(run: Run) -> Self {
        Self::Run(Box::new(run))
    }
}

impl From<Vec<Step>> for Step {
    fn from(steps: Vec<Self>) -> Self {
        Self::Block(Block { steps, ..Block::default() })
    }
}

/// Its steps alone, for a plan that describes their effects in its own way.
impl From<Plan> for Step {
    fn from(plan: Plan) -> Self {
        plan.steps.into()
    }
}
