//! Goes through a task for `resume`, without a word to the user or the checkpoint.

use std::sync::Arc;

use converge_contract::Update;
use converge_contract::{Declaration, Effect};
use converge_host::write::{FileAction, Source};
use converge_lang::{Diagnostic, Map, Node, NodeMap, Result, Value, map, warnings};
use converge_project::HostName;
use converge_project::playbook::{Action, Keyword, ModuleCall};
use futures::FutureExt;
use futures::future::BoxFuture;

use super::choice::Choice;
use super::{Finished, Site, TaskContext};
use crate::known_commands;
use crate::resume::{Cause, Done, Readings, Refreshed};
use crate::variables::TaskVariables;

/// What a task would do.
#[derive(Default)]
pub(crate) struct Trial {
    /// One for each item that would do more than set variables.
    pub calls: Vec<Value>,
    pub variables: Map,
}

/// What a task that has found something out finds now.
#[derive(Clone)]
pub(crate) enum Answer {
    Given(Done),
    /// It may not be safe to run again.
    Unknown,
}

impl Site {
    pub(super) fn module(&self) -> Option<&'static Declaration> {
        self.call()?.module
    }

    fn call(&self) -> Option<&ModuleCall> {
        if let Action::Module(call) = &self.task.action { Some(call) } else { None }
    }

    pub fn is_setup(&self) -> bool {
        self.module().is_some_and(|module| module.about.starts_plays)
    }

    pub fn gathers_facts(&self) -> bool {
        self.module().is_some_and(|module| module.about.gathers_facts)
    }

    pub fn only_sets_variables(&self) -> bool {
        self.module().is_some_and(|module| module.about.on_controller && module.about.prefetchable)
    }

    /// `None` if it fails, or needs a lookup with a side effect.
    pub async fn try_out(&self, host: &HostName) -> Option<Finished> {
        let variables = self.variables.for_prefetch(&self.task.frame, self.task.action.name());
        let finished = self.run_unseen(variables, host).await;
        (!finished.result.failed && !finished.result.unreachable).then_some(finished)
    }

    /// `None` unless the task is there to find something out, and the host answers. With
    /// `is_guarded`, results have decided that the run came to it.
    pub async fn ask_again(self: &Arc<Self>, host: &HostName, is_guarded: bool) -> Option<Answer> {
        let context = TaskContext::new(self, host, self.variables.templar(Some(host)).ok()?);
        let is_registered = self.task.frame.own(Keyword::Register).is_some();
        let asks = context.is_probe() || self.only_asks();
        if context.is_job() || !(self.gathers_facts() || is_registered && asks) {
            return None;
        }
        // Some commands that must run only once say `changed_when: false` too.
        if context.is_probe() && !self.only_looks() {
            let has = |name| self.call().is_some_and(|call| call.args.contains(name));
            if has("creates") || has("removes") {
                return None;
            }
            if is_guarded || self.hinges_on_results(host) {
                return Some(Answer::Unknown);
            }
        }
        let finished = self.run_unseen(self.variables.anew(self.task.action.name()), host).await;
        (!finished.result.unreachable).then(|| Answer::Given(Done::of(&finished)))
    }

    fn only_looks(&self) -> bool {
        self.call().is_some_and(|call| known_commands::only_looks(&call.args))
    }

    /// Whether its `when` reads what a task has set, so that a new run might pass it over.
    pub fn hinges_on_results(&self, host: &HostName) -> bool {
        let (Ok(templar), Some(footprint)) =
            (self.variables.templar(Some(host)), self.runner.checkpoint.footprint())
        else {
            return true;
        };
        let templar = self.variables.for_trial(footprint.watch(templar.scope().clone()));
        _ = warnings::muted(|| self.skip_reason(&templar));
        footprint.take().has_read(&self.runner.memory.layers(host).set)
    }

    /// By Ansible's convention a module whose name ends in `_info` does, be it native or not.
    fn only_asks(&self) -> bool {
        let Some(call) = self.call() else { return false };
        let has_defaults = !self.task.frame.accumulated(Keyword::ModuleDefaults).is_empty();
        let is_all_written = call.templated_args.is_empty() && !has_defaults;
        let test = call.module.and_then(|module| module.about.only_asks_if);
        call.name.ends_with("_info") || is_all_written && test.is_some_and(|test| test(&call.args))
    }

    fn run_unseen<'a>(
        &self,
        variables: TaskVariables,
        host: &'a HostName,
    ) -> BoxFuture<'a, Finished> {
        let site = Self::alone(&self.runner, &self.task, variables, &self.info);
        let site = Self { is_rescuable: self.is_rescuable, is_unseen: true, ..site };
        async move { Arc::new(site).run(host).await }.boxed()
    }

    /// With the new answers in the place of the old. Also returns the causes of those that it has read.
    pub async fn trial(
        self: &Arc<Self>,
        host: &HostName,
        readings: Arc<Readings>,
    ) -> (Trial, Vec<Cause>) {
        let Ok(templar) = self.variables.templar(Some(host)) else { return Default::default() };
        let scope = Refreshed::new(readings, templar.scope().clone(), host);
        let context = TaskContext::new(self, host, self.variables.for_trial(scope.clone()));
        let mut work = context.try_all().boxed();
        let trial = std::future::poll_fn(|task| warnings::muted(|| work.poll_unpin(task))).await;
        (trial, scope.causes())
    }
}

impl TaskContext<'_> {
    async fn try_all(&self) -> Trial {
        let (mut trial, items) = (Trial::default(), self.item_contexts());
        let is_talk = self.site.only_sets_variables()
            && self.site.module().is_some_and(|it| it.about.only_reads);
        for context in items.as_deref().unwrap_or(std::slice::from_ref(self)) {
            let call = context.try_one(&mut trial.variables).await;
            let as_call = |error: Diagnostic| (!is_talk).then(|| (&error.message).into());
            trial.calls.extend(call.unwrap_or_else(as_call));
        }
        trial
    }

    async fn try_one(&self, variables: &mut Map) -> Result<Option<Value>> {
        let is_skipped = self.site.skip_reason(&self.templar)?.is_some();
        Ok(match &self.site.task.action {
            // It ends something, so work follows if it is skipped.
            Action::Meta(_) => is_skipped.then_some(Value::Null),
            _ if is_skipped => None,
            Action::Module(call) => self.try_call(call, variables).await?,
            Action::Templated(written) => {
                let name = self.templar.render(&written.name)?.to_string();
                let project = &self.site.runner.project;
                let call = project.module_call(&name, written, &self.site.task.frame)?;
                self.try_call(&call, variables).await?
            }
            Action::IncludeTasks(request) => Some(self.included(&request.file)?),
            Action::IncludeRole(request) => Some(self.included(&request.options)?),
        })
    }

    fn included(&self, subject: &Node) -> Result<Value> {
        Ok(vec![self.templar.render(subject)?, self.item.unrendered().into()].into())
    }

    async fn try_call(&self, call: &ModuleCall, variables: &mut Map) -> Result<Option<Value>> {
        let Choice { module, arguments, .. } = self.choose(call)?;
        let delegate = self.delegate()?;
        let host = self.access(module, delegate.as_ref())?;
        if module.about.on_controller && module.about.prefetchable {
            let Ok(plan) = self.plan_again(module, &arguments, &host).await else {
                return Err(Diagnostic::invalid("it fails"));
            };
            for update in plan.predicted.updates {
                if let Update::Variables { values, .. } = update {
                    variables.extend(values);
                }
            }
            return Ok(None);
        }
        let environment = host.environment().iter().map(|(name, it)| format!("{name}={it}"));
        let call = map! {
            "module" => &call.name, "arguments" => arguments.unrendered(), "delegate" => delegate,
            "environment" => environment.collect::<Value>(),
            "rendered" => self.rendered(module, &arguments, &host).await,
        };
        Ok(Some(call.into()))
    }

    /// What a template would write, of which its arguments say nothing.
    async fn rendered(
        &self,
        module: &'static Declaration,
        arguments: &NodeMap,
        host: &converge_host::Writer,
    ) -> Option<Value> {
        if !module.about.can_be_planned_later()
            || module.about.only_reads
            || !arguments.contains("src")
        {
            return None;
        }
        let content = |effect: &Effect| {
            let Effect::File(change) = effect else { return None };
            let FileAction::Write(write) = &change.action else { return None };
            let Source::Bytes(content) = &write.content else { return None };
            Some(Value::Bytes(content[..].into()))
        };
        let plan = self.plan_again(module, arguments, host).await.ok()?;
        Some(plan.effects().iter().filter_map(content).collect())
    }
}
