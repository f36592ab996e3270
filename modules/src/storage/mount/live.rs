//! The steps that mount and unmount.

use converge_host::{Command, Output, Writer};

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
        let (this, task) = (self.clone(), task.clone());
        plan.predicted.changed = true;
        plan.perform([self.effect(None, Some(self.properties()))], |host, outcome| async move {
            let output = host.run(this.mount(None)).await?;
            if output.succeeded() {
                return Ok(outcome);
            }
            if !made.is_empty() {
                host.run(Command::new(["rmdir", "--"]).args(made.into_iter().rev())).await?;
            }
            this.restore(&host, &task, old_table).await?;
            Err(this.failure("mounting", &output))
        });
    }

    pub(super) fn plan_remount(&self, task: &Task, plan: &mut Plan, old_table: Option<String>) {
        let (this, task) = (self.clone(), task.clone());
        let effect = self.effect(Some(Map::new()), Some(self.properties()));
        plan.predicted.changed = true;
        plan.perform([effect], |host, outcome| async move {
            let output = this.remount(&host).await?;
            if output.succeeded() {
                return Ok(outcome);
            }
            this.restore(&host, &task, old_table).await?;
            let verb = if this.state == State::Remounted { "remounting" } else { "mounting" };
            Err(this.failure(verb, &output))
        });
    }

    /// For another source at the same path. A remount would keep the old one.
    pub(super) fn plan_replacement(&self, task: &Task, plan: &mut Plan, old_table: Option<String>) {
        let (this, task) = (self.clone(), task.clone());
        let effect = self.effect(Some(Map::new()), Some(self.properties()));
        plan.predicted.changed = true;
        plan.perform([effect], |host, outcome| async move {
            let unmounted = host.run(this.on_path("umount")).await?;
            if !unmounted.succeeded() {
                this.restore(&host, &task, old_table).await?;
                return Err(this.failure("unmounting", &unmounted));
            }
            let mounted = host.run(this.mount(None)).await?;
            if mounted.succeeded() {
                return Ok(outcome);
            }
            this.restore(&host, &task, old_table).await?;
            host.run(this.mount(None)).await?;
            Err(this.failure("mounting", &mounted))
        });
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
        let (this, command) = (self.clone(), self.on_path(program));
        plan.predicted.changed = true;
        plan.perform([effect], move |host, outcome| async move {
            let output = host.run(command).await?;
            if output.succeeded() { Ok(outcome) } else { Err(this.failure(verb, &output)) }
        });
    }

    /// Where remounting fails it unmounts and mounts, unless that would drop the task's options.
    async fn remount(&self, host: &Writer) -> Result<Output> {
        let has_options = self.state == State::Remounted && self.options() != "defaults";
        let options =
            if has_options { format!("remount,{}", self.options()) } else { "remount".into() };
        let output = host.run(self.mount(Some(options))).await?;
        if output.succeeded() || has_options {
            return Ok(output);
        }
        let output = host.run(self.on_path("umount")).await?;
        Ok(if output.succeeded() { host.run(self.mount(None)).await? } else { output })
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
    async fn restore(&self, host: &Writer, task: &Task, old_table: Option<String>) -> Result<()> {
        let Some(old) = old_table else { return Ok(()) };
        Plan::settle(host, || self.plan_restoring(task, &old)).await.map(drop)
    }

    async fn plan_restoring(&self, task: &Task, old: &str) -> Result<Plan> {
        let table = task.host.read(ManagedFile::new(self.table_path()).read()).await?;
        let edited = fstab::set(old, &self.entry());
        let restored = text::take_back(&table.text().unwrap_or_default(), old, &edited);
        let mut plan = Plan::new(Outcome::default());
        table.write(task, &mut plan, FileContent::text(&restored)).await?;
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
