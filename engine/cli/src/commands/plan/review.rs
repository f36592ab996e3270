//! The dry runs that come before a run that is held to a plan, for playbooks and states alike.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use converge_contract::Prompt;
use converge_lang::{Diagnostic, Kind, Result};
use converge_project::playbook::Project;
use converge_report::{Console, confirm};
use converge_run::saved_plan::{Heading, Hold, Key, Recorder, SavedPlan};
use converge_run::{Event, Observer, Options, Runner};

use super::{show, words};
use crate::context::Context;
use crate::exit::{Exit, Outcome};
use crate::launch;
use crate::program::Invocation;

const MOST_DIFFERENCES: usize = 40;

/// What a run has to do with a plan.
#[derive(Clone, Copy)]
pub(crate) enum Intent<'a> {
    Run,
    Save { file: &'a Path, refuses_unknown: bool },
    Apply(&'a SavedPlan),
    Confirm,
}

impl Intent<'_> {
    pub fn confirm(invocation: &Invocation) -> Result<Self> {
        if !invocation.console.is_attended() {
            let error = Diagnostic::new(Kind::Usage, "`--confirm` needs a terminal to ask on");
            return Err(error
                .hint("elsewhere, use `converge plan --out FILE` and then `converge apply FILE`"));
        }
        Ok(Self::Confirm)
    }

    /// Whether dry runs come before the run itself.
    pub fn rehearses(self) -> bool {
        matches!(self, Self::Apply(_) | Self::Confirm)
    }
}

/// Playbooks or states, loaded and ready to run.
pub(crate) trait Subject {
    /// One for a dry run with these options. Without an `observer`, it prints what `verify` would.
    fn dry_runner(
        &self,
        options: Options,
        observer: Option<Arc<dyn Observer>>,
    ) -> Result<Arc<Runner>>;

    /// Takes such a runner to its end.
    fn rehearse(&self, runner: &Arc<Runner>, is_shown: bool) -> Outcome;

    /// The names of the controller's files that have been read so far.
    fn read(&self) -> Vec<String>;

    /// All files that a plan rests on, given those that its dry run has read.
    fn sources(&self, read: &[String]) -> Result<Vec<(String, PathBuf)>>;
}

/// A run's dealings with its plan.
pub(crate) struct Rehearsal<'a> {
    pub intent: Intent<'a>,
    pub subject: &'a dyn Subject,
    pub project: &'a Project,
    pub context: &'a Context,
    pub invocation: &'a Invocation,
    pub options: &'a Options,
    pub extra_vars: &'a [String],
}

/// A plan that is left from before must not pass for this one, should this one fail.
pub(super) fn make_way(file: &Path) -> Result<()> {
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty());
    if let Some(folder) = folder.filter(|folder| !folder.is_dir()) {
        return Err(Diagnostic::new(
            Kind::NotFound,
            format!("there is no folder `{}`", folder.display()),
        ));
    }
    match file.metadata() {
        Ok(old) if old.is_file() && (old.len() == 0 || SavedPlan::load(file).is_ok()) => {
            std::fs::remove_file(file).map_err(|error| Diagnostic::io("remove", file, &error))
        }
        Ok(_) => Err(Diagnostic::new(
            Kind::Usage,
            format!("`{}` is there, and is no plan", file.display()),
        )
        .hint("`--out` names the file to write; the playbooks follow it")),
        Err(_) => Ok(()),
    }
}

impl Rehearsal<'_> {
    /// Has `run` take `runner` to its end, recorded or held as the intent says.
    pub fn around(&self, runner: &Arc<Runner>, run: impl FnOnce() -> Outcome) -> Outcome {
        if self.intent.rehearses() && self.options.check {
            let error = Diagnostic::new(Kind::Usage, "a plan cannot be applied as a dry run");
            return Err(error.hint("`converge plan --show FILE` prints it").into());
        }
        let plan = match self.intent {
            Intent::Run => return run(),
            Intent::Save { file, refuses_unknown } => {
                return self.save(file, refuses_unknown, runner, run);
            }
            Intent::Apply(plan) => plan.clone(),
            Intent::Confirm => match self.ask()? {
                Ok(plan) => plan,
                Err(exit) => return Ok(exit),
            },
        };
        let key = plan.key(self.project.engine.keyring())?;
        if let Some(exit) = self.check(&plan, &key)? {
            return Ok(exit);
        }
        let hold = Hold::new(plan, key);
        runner.hold_to(hold.clone());
        let outcome = run();
        show::print_unreviewed(&hold, &self.context.console);
        outcome
    }

    fn save(
        &self,
        file: &Path,
        refuses_unknown: bool,
        runner: &Arc<Runner>,
        run: impl FnOnce() -> Outcome,
    ) -> Outcome {
        let recorder = Recorder::new(Key::new(self.project.engine.keyring())?);
        runner.record_plan(recorder.clone());
        let (exit, console) = (run()?, &self.context.console);
        if !is_complete(exit) {
            console.remark("No plan was saved, since the dry run is incomplete.");
            return Ok(exit);
        }
        let line = words::lasting(self.invocation, self.extra_vars, self.project);
        let plan = self.finish(
            &recorder,
            Heading { words: line.words, withheld: line.withheld, ..self.heading() },
        )?;
        let tasks: Vec<_> = plan.listing().into_values().flatten().collect();
        if refuses_unknown && tasks.iter().any(|task| task.is_unknown) {
            console.remark("No plan was saved, since tasks are unknown.");
            return Ok(Exit::Drift);
        }
        plan.save(file)?;
        console.remark(&format!(
            "Saved. `converge apply {}` does this, and nothing else.",
            file.display()
        ));
        // Salt's own dry run exits with 0 whatever it finds.
        Ok(if exit == Exit::Success && !self.options.verifies && !tasks.is_empty() {
            Exit::Drift
        } else {
            exit
        })
    }

    /// The plan that the user has agreed to, or else how the command ends.
    fn ask(&self) -> Outcome<Result<SavedPlan, Exit>> {
        let recorder = Recorder::new(Key::new(self.project.engine.keyring())?);
        let runner = self
            .subject
            .dry_runner(Options { diff: !self.options.no_diff, ..self.dry(false) }, None)?;
        runner.record_plan(recorder.clone());
        let (exit, console) = (self.subject.rehearse(&runner, true)?, &self.context.console);
        if !is_complete(exit) {
            console.remark("Nothing was applied, since the dry run is incomplete.");
            return Ok(Err(exit));
        }
        let plan = self.finish(&recorder, self.heading())?;
        if plan.listing().values().all(Vec::is_empty) {
            console.remark("There is nothing to apply.");
            return Ok(Err(Exit::Success));
        }
        if !launch::interruptible(|| confirm("Apply this?")) {
            return Err(Diagnostic::new(Kind::Usage, "nothing was applied").into());
        }
        Ok(Ok(plan))
    }

    /// Refuses a plan that no longer holds. `Some` if the check itself was interrupted.
    fn check(&self, plan: &SavedPlan, key: &Key) -> Outcome<Option<Exit>> {
        words::check_given(&plan.heading, self.invocation, self.project)?;
        let read = Vec::from_iter(plan.read.iter().cloned());
        refuse("its files have changed", plan.changed_inputs(&self.subject.sources(&read)?, key)?)?;

        let recorder = Recorder::new(key.clone());
        let unseen = Arc::new(Unseen { console: self.context.console.clone() });
        let runner = self.subject.dry_runner(self.dry(plan.heading.runs_probes), Some(unseen))?;
        runner.record_plan(recorder.clone());
        let so_far = || recorder.finish(Heading::default(), Vec::new(), &[]);
        refuse("its inventory or variables have changed", plan.changed_variables(&so_far()?))?;

        self.context.console.remark("Checking that the hosts are as the plan found them.");
        let exit = self.subject.rehearse(&runner, false)?;
        if exit == Exit::Interrupted {
            return Ok(Some(exit));
        }
        let mut differences = plan.differences(&so_far()?);
        differences.extend(
            (differences.is_empty() && !is_complete(exit)).then(|| "a dry run now fails".into()),
        );
        refuse("it is no longer what a run would do", differences)
            .map(|()| None)
            .map_err(Into::into)
    }

    fn dry(&self, runs_probes: bool) -> Options {
        let (journal, ledger) = (None, None);
        let real = self.options.clone();
        Options {
            check: true,
            verifies: true,
            runs_probes,
            journal,
            ledger,
            locks: false,
            twice: false,
            step: false,
            streams: false,
            ..real
        }
    }

    fn heading(&self) -> Heading {
        Heading {
            converge: env!("CARGO_PKG_VERSION").into(),
            made: chrono::Utc::now().format("%Y-%m-%d %H:%M:%S UTC").to_string(),
            by: launch::operator(),
            runs_probes: self.options.runs_probes,
            ..Heading::default()
        }
    }

    fn finish(&self, recorder: &Recorder, heading: Heading) -> Result<SavedPlan> {
        let read = self.subject.read();
        recorder.finish(heading, read.clone(), &self.subject.sources(&read)?)
    }
}

fn is_complete(exit: Exit) -> bool {
    matches!(exit, Exit::Success | Exit::Drift | Exit::Unknown)
}

fn refuse(why: &str, differences: Vec<String>) -> Result<()> {
    if differences.is_empty() {
        return Ok(());
    }
    let mut lines: Vec<_> =
        differences.iter().take(MOST_DIFFERENCES).map(|line| format!("\n  {line}")).collect();
    lines.extend(
        differences
            .len()
            .checked_sub(MOST_DIFFERENCES + 1)
            .map(|more| format!("\n  and {} more", more + 1)),
    );
    let error =
        Diagnostic::invalid(format!("the plan was not applied, since {why}:{}", lines.concat()));
    Err(error.hint("make a new plan with `converge plan`, and review that"))
}

/// Shows nothing of a dry run but its questions.
struct Unseen {
    console: Arc<Console>,
}

impl Observer for Unseen {
    fn notify(&self, _: Event<'_>) {}

    fn is_attended(&self) -> bool {
        self.console.is_attended()
    }

    fn ask(&self, prompt: &Prompt) -> Option<String> {
        self.console.is_attended().then(|| self.console.ask(prompt))?
    }
}
