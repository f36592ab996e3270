//! A command as a step of a plan.

use std::ops::Deref;
use std::time::Duration;

use converge_host::{Command, Output, Reader, Writer};
use futures::FutureExt;
use futures::future::BoxFuture;

use super::Plan;
use crate::timing::Stopwatch;
use crate::{Failure, Outcome, Result};

pub struct Run {
    pub command: Command,
    sequel: Sequel,
    retries: Vec<Retry>,
    turn: Option<String>,
}

/// A command that has ended.
pub struct Ran {
    pub output: Output,
    pub watch: Stopwatch,
}

enum Sequel {
    Judge(Judge),
    Plan(NextPlan),
}

type Judge = Box<dyn FnOnce(&Ran, Outcome) -> Result<Outcome> + Send>;

type NextPlan = Box<dyn FnOnce(Reader, Output, Outcome) -> BoxFuture<'static, Result<Plan>> + Send>;

type Retry = Box<dyn FnMut(&Output) -> Result<Option<Duration>> + Send>;

impl Run {
    /// `judge` gets the outcome so far, and amends it or fails.
    pub fn new(
        command: Command,
        judge: impl FnOnce(&Ran, Outcome) -> Result<Outcome> + Send + 'static,
    ) -> Self {
        Self::with_sequel(command, Sequel::Judge(Box::new(judge)))
    }

    /// It must succeed, or the result has its output.
    pub fn checked(command: Command) -> Self {
        let words = command.to_string();
        Self::new(command, |ran, outcome| {
            if ran.succeeded() {
                return Ok(outcome);
            }
            Err(Failure::new(ran.complaint()).with("cmd", words).with_output(ran))
        })
    }

    /// It must succeed. `action` completes "cannot ...".
    pub fn required(command: Command, action: impl Into<String>) -> Self {
        let action = action.into();
        Self::new(command, |ran, outcome| {
            ran.require(action)?;
            Ok(outcome)
        })
    }

    /// Its failure is of no consequence.
    pub fn unchecked(command: Command) -> Self {
        Self::new(command, |_, outcome| Ok(outcome))
    }

    /// What follows depends on its output.
    pub fn followed_by<F>(
        command: Command,
        plan: impl FnOnce(Reader, Output, Outcome) -> F + Send + 'static,
    ) -> Self
    where
        F: Future<Output = Result<Plan>> + Send + 'static,
    {
        let plan = |host, output, outcome| plan(host, output, outcome).boxed();
        Self::with_sequel(command, Sequel::Plan(Box::new(plan)))
    }

    /// Runs it again for as long as `retry` gives a pause. One that was added earlier is asked first.
    #[must_use]
    pub fn retrying(
        mut self,
        retry: impl FnMut(&Output) -> Result<Option<Duration>> + Send + 'static,
    ) -> Self {
        self.retries.push(Box::new(retry));
        self
    }

    /// Tasks that share the connection take turns at what has this name.
    #[must_use]
    pub fn in_turn_at(self, name: impl Into<String>) -> Self {
        Self { turn: Some(name.into()), ..self }
    }

    fn with_sequel(command: Command, sequel: Sequel) -> Self {
        Self { command, sequel, retries: Vec::new(), turn: None }
    }

    pub(super) async fn apply(mut self, host: &Writer, outcome: Outcome) -> Result<Outcome> {
        let watch = Stopwatch::start();
        let output = loop {
            let output = self.once(host).await?;
            match self.pause_after(&output)? {
                Some(pause) => tokio::time::sleep(pause).await,
                None => break output,
            }
        };
        match self.sequel {
            Sequel::Judge(judge) => judge(&Ran { output, watch }, outcome),
            Sequel::Plan(plan) => {
                plan(Reader::clone(host), output, outcome).await?.apply(host).await
            }
        }
    }

    async fn once(&mut self, host: &Writer) -> Result<Output> {
        let Some(name) = &self.turn else { return Ok(host.run(self.command.clone()).await?) };
        host.take_turn(name).await;
        let output = host.run(self.command.clone()).await;
        host.end_turn();
        Ok(output?)
    }

    fn pause_after(&mut self, output: &Output) -> Result<Option<Duration>> {
        self.retries.iter_mut().find_map(|retry| retry(output).transpose()).transpose()
    }
}

impl Deref for Ran {
    type Target = Output;

    fn deref(&self) -> &Output {
        &self.output
    }
}
