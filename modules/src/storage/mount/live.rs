//! The steps that mount and unmount.

use converge_host::{Command, Output};

use super::{Mount, Point, State, fstab};
use crate::accounts::sbin;
use crate::files::{FileContent, ManagedFile, text};
use crate::prelude::*;
use converge_contract::Subject;

impl Mount {
    /// If it fails, fstab gets its old text back and the folders that were `made` go again.
    pub(super) fn plan_mount(
        &self,
        task: &Task,
        plan: &mut Plan,
        old_table: Option<String>,
        made: Vec<String>,
    ) {
        let rmdir =
            (!made.is_empty()).then(|| Command::new(["rmdir", "--"]).args(made.into_iter().rev()));
        let rmdir = rmdir.map(|rmdir| Step::from(Run::unchecked(rmdir)));
        let rollback = rmdir.into_iter().chain(self.restoring(task, old_table));
        let mount = self.run(self.mount(None), "mounting").or_rollback(rollback);
        plan.predicted.changed = true;
        plan.add([self.effect(None, Some(self.properties()))], mount);
    }

    pub(super) fn plan_remount(&self, task: &Task, plan: &mut Plan, old_table: Option<String>) {
        let effect = self.effect(Some(Map::new()), Some(self.properties()));
        plan.predicted.changed = true;
        plan.add([effect], self.remount().or_rollback(self.restoring(task, old_table)));
    }

    /// For another source at the same path. A remount would keep the old one.
    pub(super) fn plan_replacement(&self, task: &Task, plan: &mut Plan, old_table: Option<String>) {
        let restoring = || self.restoring(task, old_table.clone());
        let mount_old = Step::from(Run::unchecked(self.mount(None)));
        let steps = vec![
            self.run(self.on_path("umount"), "unmounting").or_rollback(restoring()),
            self.run(self.mount(None), "mounting")
                .or_rollback(restoring().into_iter().chain([mount_old])),
        ];
        plan.predicted.changed = true;
        plan.add([self.effect(Some(Map::new()), Some(self.properties()))], steps);
    }

    pub(super) fn plan_unmount(&self, plan: &mut Plan, point: &Point) {
        if point.is_mounted {
            self.plan_command(plan, self.effect(Some(Map::new()), None), "umount", "unmounting");
        }
    }

    /// With `rmdir`, which leaves a folder that holds anything.
    pub(super) fn plan_removal(&self, plan: &mut Plan, point: &Point) {
        if point.exists {
            let subject = Subject::Other("mount point");
            let effect = Effect::state(subject, &*self.path, Some(Map::new()), None);
            self.plan_command(plan, effect, "rmdir", "rmdir");
        }
    }

    fn plan_command(&self, plan: &mut Plan, effect: Effect, program: &str, verb: &'static str) {
        plan.predicted.changed = true;
        plan.add([effect], self.run(self.on_path(program), verb));
    }

    fn run(&self, command: Command, verb: &'static str) -> Step {
        let this = self.clone();
        Step::from(Run::new(command, move |output, outcome| {
            if output.succeeded() { Ok(outcome) } else { Err(this.failure(verb, output)) }
        }))
    }

    /// Where remounting fails it unmounts and mounts, unless that would drop the task's options.
    fn remount(&self) -> Step {
        let verb = if self.state == State::Remounted { "remounting" } else { "mounting" };
        if self.state == State::Remounted && self.options() != "defaults" {
            return self.run(self.mount(Some(format!("remount,{}", self.options()))), verb);
        }
        let afresh = vec![self.run(self.on_path("umount"), verb), self.run(self.mount(None), verb)];
        let remount = self.mount(Some("remount".into()));
        Step::from(Run::followed_by(remount, |_, output, outcome| async move {
            let plan = Plan::new(outcome);
            Ok(if output.succeeded() { plan } else { plan.with(afresh) })
        }))
    }

    fn mount(&self, options: Option<String>) -> Command {
        let command = sbin("mount").untranslated().option("-o", options);
        if self.state != State::Ephemeral {
            return command.option("-T", self.fstab.as_ref()).args(["--", &self.path]);
        }
        let options = Some(self.given_options()).filter(|options| *options != "defaults");
        let command = command.option("-t", self.fstype.as_ref()).option("-o", options);
        command.arg("--").args(self.src.as_deref()).arg(&*self.path)
    }

    fn on_path(&self, program: &str) -> Command {
        sbin(program).args(["--", &self.path]).untranslated()
    }

    /// An entry that cannot be mounted could stop the next boot.
    fn restoring(&self, task: &Task, old_table: Option<String>) -> Option<Step> {
        let (this, task, old) = (self.clone(), task.clone(), old_table?);
        Some(Step::edit(move || this.clone().plan_restoring(task.clone(), old.clone())))
    }

    async fn plan_restoring(self, task: Task, old: String) -> Result<Plan> {
        let table = task.host.read(ManagedFile::new(self.table_path()).read()).await?;
        let edited = fstab::set(&old, &self.entry());
        let restored = text::take_back(&table.text().unwrap_or_default(), &old, &edited);
        let mut plan = Plan::new(Outcome::default());
        table.write(&task, &mut plan, FileContent::text(&restored)).await?;
        Ok(plan)
    }

    fn failure(&self, verb: &str, output: &Output) -> Failure {
        let said = self.hiding_options(&(output.stdout_text() + output.stderr_text()));
        Failure::new(format!("Error {verb} {}: {said}", self.path))
    }

    fn properties(&self) -> Map {
        let source = self.src.as_deref().map(|source| ("src", source.to_owned()));
        source.into_iter().chain([("opts", self.hiding_options(&self.options()))]).collect()
    }

    fn effect(&self, before: Option<Map>, after: Option<Map>) -> Effect {
        Effect::state(Subject::Other("mount"), &*self.path, before, after)
    }
}
