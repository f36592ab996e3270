//! States as the subject of a saved plan.

use std::path::PathBuf;
use std::sync::Arc;

use converge_lang::Result;
use converge_project::playbook::Project;
use converge_project::{HostName, Inventory};
use converge_report::{Format, Reporter};
use converge_run::{Observer, Options, Runner};
use converge_salt::Reply;

use super::output::{self, Presentation};
use super::{Job, SaltArgs, hosts};
use crate::commands::plan::Subject;
use crate::context::Context;
use crate::exit::{Exit, Outcome};
use crate::launch;

/// All that a call needs, however often it is made.
pub(super) struct Loaded<'a> {
    pub args: &'a SaltArgs,
    pub context: &'a Context,
    pub project: &'a Arc<Project>,
    pub inventory: Inventory,
    pub candidates: Vec<HostName>,
    pub job: Arc<Job>,
    pub presentation: Presentation,
}

impl Loaded<'_> {
    pub fn runner(
        &self,
        options: Options,
        observer: Option<Arc<dyn Observer>>,
    ) -> Result<Arc<Runner>> {
        let Self { args, context, .. } = self;
        let usual = || {
            let reporter =
                Reporter::new(context.console.clone(), Format::Silent, context.display(&args.run));
            Arc::new(reporter.with_profile(args.run.profile)) as Arc<dyn Observer>
        };
        Runner::new(
            self.project.clone(),
            self.inventory.clone(),
            options,
            observer.unwrap_or_else(usual),
        )
    }

    pub async fn perform(&self, job: &Arc<Job>, runner: &Arc<Runner>, is_shown: bool) -> Outcome {
        let replies = job.run(runner, self.candidates.clone(), self.args).await?;
        if is_shown {
            output::print(&replies, &self.presentation, &self.context.console)?;
        }
        let any = |test: fn(&Reply) -> bool| replies.iter().any(|(_, reply)| test(reply));
        match () {
            () if any(|reply| reply.was_interrupted) => Ok(Exit::Interrupted),
            () if replies.is_empty() => Err(hosts::no_match(&job.target).into()),
            () if any(|reply| reply.has_failed) => Ok(Exit::Error),
            () => Ok(Exit::Success),
        }
    }
}

impl Subject for Loaded<'_> {
    /// The states have a forecast of their own, and none of what only a playbook's `verify` does.
    fn dry_runner(
        &self,
        options: Options,
        observer: Option<Arc<dyn Observer>>,
    ) -> Result<Arc<Runner>> {
        self.runner(Options { verifies: false, ..options }, observer)
    }

    fn rehearse(&self, runner: &Arc<Runner>, is_shown: bool) -> Outcome {
        let Job { call, target, salt, fleet } = &*self.job;
        let mut job = Job {
            call: call.clone(),
            target: target.clone(),
            salt: salt.clone(),
            fleet: fleet.afresh(),
        };
        job.call.is_test = true;
        launch::drive_aside(runner, self.context, self.perform(&Arc::new(job), runner, is_shown))
    }

    fn read(&self) -> Vec<String> {
        Vec::new()
    }

    fn sources(&self, _: &[String]) -> Result<Vec<(String, PathBuf)>> {
        self.job.salt.sources()
    }
}
