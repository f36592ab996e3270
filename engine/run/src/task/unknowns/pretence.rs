//! Keeps `ansible_check_mode` from making a dry run vouch for what a real one would do otherwise.
//!
//! A module that only plans gets a real run's values. Whatever has an effect, or decides the way,
//! keeps those that were meant for a dry run, and is unknown if they may differ.

use std::sync::atomic::Ordering;

use converge_contract::Arguments;
use converge_contract::Declaration;
use converge_lang::template::Templar;
use converge_lang::{NodeMap, Result, Value};
use converge_project::playbook::{Keyword, ModuleCall};

use crate::task::{Finished, TaskContext};
use crate::variables::Question;

impl TaskContext<'_> {
    pub(in crate::task) async fn invoke_foretelling(&self, call: &ModuleCall) -> Result<Finished> {
        if !self.verifies() {
            return self.invoke(call).await;
        }
        let on_controller = call.module.is_some_and(|module| module.about.on_controller);
        // Python code really runs, and may be relying on the variable to hold back.
        let only_plans = call.module.is_some() && !on_controller;
        if only_plans && self.checks()? {
            let mut real = self.for_real();
            real.looks = real.may_look(call)?;
            return real.invoke(call).await;
        }
        let question = Question::default();
        let context = self.with_templar(question.watch(&self.templar));
        let finished = context.invoke(call).await?;
        self.pretend_if(context.pretends.into_inner() || !on_controller && question.was_asked());
        let is_assert = call.module.is_some_and(|module| module.about.asserts);
        if is_assert && question.was_asked() && !finished.result.failed {
            return self.for_real().invoke(call).await;
        }
        Ok(finished)
    }

    fn with_templar(&self, templar: Templar) -> Self {
        Self {
            delegation: self.delegation.clone(),
            choice: Default::default(),
            item: self.item.clone(),
            carried: self.carried.clone(),
            rest: self.rest.clone(),
            footprint: self.footprint.clone(),
            progress: self.progress.clone(),
            ..Self::new(self.site, self.host, templar)
        }
    }

    fn for_real(&self) -> Self {
        let real = self.site.variables.for_real(&self.templar);
        Self { dry: Some(self.templar.clone()), ..self.with_templar(real) }
    }

    /// A dry run may mean to wait less for what it reads. That can only make it fail sooner.
    pub(in crate::task) fn dry_time_limits(
        &self,
        module: &Declaration,
        call: &ModuleCall,
    ) -> Result<NodeMap> {
        let Some(dry) = self.dry.as_ref().filter(|_| module.about.only_reads) else {
            return Ok(NodeMap::new());
        };
        let limits: NodeMap = (call.args.entries())
            .filter(|(name, _)| name.as_str().is_some_and(|name| name.ends_with("timeout")))
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect();
        Arguments::render(&module.signature, &[&limits], dry)
    }

    /// Renders something that decides what later tasks or items do. Since lookups may have effects,
    /// it is rendered a second time only if it asks whether this is a dry run.
    pub(in crate::task) fn render_steering<T>(
        &self,
        templar: &Templar,
        render: impl Fn(&Templar) -> Result<T>,
        value_of: impl Fn(&T) -> Value,
    ) -> Result<T> {
        if !self.verifies() {
            return render(templar);
        }
        let question = Question::default();
        let dry = render(&question.watch(templar))?;
        if question.was_asked() {
            let real = render(&self.site.variables.for_real(templar));
            self.pretend_if(!real.is_ok_and(|real| value_of(&real) == value_of(&dry)));
        }
        Ok(dry)
    }

    /// As the task's `when` says. One that only a dry run gets to leaves variables that a real run lacks.
    pub(in crate::task) fn skip_reason(&self) -> Result<Option<crate::TaskResult>> {
        if !self.verifies() {
            return self.site.skip_reason(&self.templar);
        }
        let question = Question::default();
        let reason = self.site.skip_reason(&question.watch(&self.templar))?;
        let leaves_a_mark = self.steers()
            || self.is_set_fact()
            || self.site.task.frame.own(Keyword::Register).is_some();
        let is_extra = || question.was_asked() && !self.site.surely_runs(&self.templar);
        self.pretend_if(reason.is_none() && leaves_a_mark && is_extra());
        Ok(reason)
    }

    fn pretend_if(&self, differs: bool) {
        self.pretends.fetch_or(differs, Ordering::Relaxed);
    }

    /// The dry run goes on with the values that were meant for it, but vouches for nothing.
    pub(in crate::task) fn weigh_pretence(&self, Finished { result, .. }: &mut Finished) {
        if !self.pretends.load(Ordering::Relaxed) || result.changed || result.failed {
            return;
        }
        if !result.skipped || self.site.would_run(&self.templar) {
            (result.is_unknown, result.may_change) = (true, true);
            self.note_omission();
        }
    }
}
