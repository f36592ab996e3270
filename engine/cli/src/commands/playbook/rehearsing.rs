//! Playbooks as the subject of a saved plan.

use std::path::PathBuf;
use std::sync::Arc;

use converge_lang::Result;
use converge_project::Inventory;
use converge_project::playbook::{Playbook, Project};
use converge_report::Reporter;
use converge_run::saved_plan::inputs;
use converge_run::{Observer, Options, Runner};

use super::{PlaybookArgs, resume};
use crate::commands::plan::Subject;
use crate::context::Context;
use crate::exit::{Exit, Outcome};
use crate::launch;

pub(super) struct Loaded<'a> {
    pub args: &'a PlaybookArgs,
    pub context: &'a Context,
    pub project: &'a Arc<Project>,
    pub playbooks: &'a [Playbook],
    /// As it was before any run added to it. `None` if no further run will need it.
    pub inventory: Option<Inventory>,
}

impl Subject for Loaded<'_> {
    fn dry_runner(
        &self,
        options: Options,
        observer: Option<Arc<dyn Observer>>,
    ) -> Result<Arc<Runner>> {
        let Self { args, context, .. } = self;
        let shown = || {
            let reporter = Reporter::new(
                context.console.clone(),
                super::format(args, context, &options),
                context.display(&args.run),
            );
            Arc::new(reporter.with_dry_run_summary()) as Arc<dyn Observer>
        };
        let observer = observer.unwrap_or_else(shown);
        let inventory = self.inventory.clone().ok_or_else(|| {
            converge_lang::Diagnostic::invalid("internal error: no inventory was kept")
        })?;
        let runner = Runner::new(self.project.clone(), inventory, options, observer)?;
        runner.aim(self.playbooks);
        resume::owe_handlers(&args.run, &runner, context);
        Ok(runner)
    }

    fn rehearse(&self, runner: &Arc<Runner>, _: bool) -> Outcome {
        launch::drive_aside(runner, self.context, async {
            runner.run(self.playbooks).await.map(Exit::from)
        })
    }

    fn read(&self) -> Vec<String> {
        self.project.files.sources().iter().map(|path| inputs::name(path)).collect()
    }

    fn sources(&self, read: &[String]) -> Result<Vec<(String, PathBuf)>> {
        Ok(inputs::around(read))
    }
}
