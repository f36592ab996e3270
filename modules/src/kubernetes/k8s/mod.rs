//! The `k8s` module.

mod definitions;
mod reconcile;
mod selector;

use definitions::Definitions;
use reconcile::{Act, Policy, State};

use super::api::{Api, Connection, NO_SUCH_KIND, NOT_FOUND, Search, has_reason};
use super::wait::{Clock, Wait};
use super::{hidden, object};
use crate::containers::json::Json;
use crate::prelude::*;

/// The seconds that a kind has to appear, after the task itself has defined one.
const NEW_KIND_PATIENCE: u32 = 30;

/// Makes, changes and deletes Kubernetes objects, through `kubectl` on the host.
#[derive(Params)]
#[module(name = "kubernetes.core.k8s", name = "community.kubernetes.k8s")]
#[module(group = "kubernetes.core.k8s", returns("method", "result", "duration"))]
#[module(stand_in = "tested against a real API server that has no nodes, so no pod has run")]
#[module(domain = &domains::KUBERNETES)]
pub struct K8s {
    #[param(flatten)]
    definitions: Definitions,
    #[param(flatten)]
    policy: Policy,
    /// With `absent` and no name, delete every object of the kind in the namespace.
    #[param(alias = "all")]
    delete_all: bool,
    /// Go on to the next object after one that fails, and do not fail the task.
    continue_on_error: bool,
    /// Fields to leave out of the result and the diff, such as `metadata.managedFields`.
    hidden_fields: Vec<String>,
    /// What to do about fields that the server does not know. By default they give a warning.
    validate: Option<Validation>,
    #[param(flatten)]
    wait: Wait,
    #[param(flatten)]
    connection: Connection,
}

#[derive(Params)]
struct Validation {
    /// Fail, before the object is written.
    fail_on_error: bool,
    /// Whether an unknown field is an error.
    #[param(default = "true")]
    strict: bool,
    /// The cluster itself validates, by its own version.
    #[param(refused)]
    _version: Option<String>,
}

/// What a task has done so far.
#[derive(Default)]
struct Progress {
    results: Vec<Map>,
    effects: Vec<Effect>,
}

impl Progress {
    fn outcome(mut self) -> Outcome {
        let mut values = match self.results.len() {
            1 => self.results.remove(0),
            _ => map! { "result" => map! { "results" => self.results } },
        };
        values.take("changed");
        Outcome {
            changed: !self.effects.is_empty(),
            learned: Some(self.effects),
            ..Outcome::new(values)
        }
    }
}

impl Module for K8s {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let definitions = self.definitions.load(task).await?;
        let api = self.connection.open(task).await?;
        let objects = self.expand(&api, definitions).await?;

        let (mut progress, mut verdict, mut settled) = (Progress::default(), Ok(()), Vec::new());
        for (index, wanted) in objects.iter().enumerate() {
            let step = match self.attempt(task, &api, wanted).await {
                Ok(step) if step.effects.is_empty() && settled.len() == index => {
                    settled.push(step.clone());
                    Ok(step)
                }
                Err(failure) if self.may_yet_exist(&failure) => Ok(Act::assumed(wanted)),
                step => step,
            };
            verdict = self.note(&mut progress, step);
            if verdict.is_err() {
                break;
            }
        }

        let effects = progress.effects.clone();
        let mut plan = Plan::new(progress.outcome());
        match verdict {
            Err(failure) if failure.unreachable => return Err(failure),
            // A real run still tries: the objects before it may be what this one needs.
            Err(failure) => plan.predict_by(|_| async { Err(failure) }),
            Ok(()) => {}
        }
        if self.wait.wait || settled.len() < objects.len() {
            let task = task.clone();
            let apply = Step::opaque(|host, _| async move {
                self.apply(&task, &api.writing(host), &objects, settled).await
            });
            plan.add(effects, apply);
        }
        Ok(plan)
    }
}

impl K8s {
    /// Turns `delete_all` into the objects that it means.
    async fn expand(&self, api: &Api, definitions: Vec<Value>) -> Result<Vec<Value>> {
        let means_all = self.delete_all
            && self.policy.state == State::Absent
            && self.definitions.is_only_a_kind();
        let Some(pattern) = definitions.first().filter(|_| means_all) else {
            return Ok(definitions);
        };
        let kind = api.kind(pattern.text("apiVersion"), pattern.text("kind")).await?;
        let namespace = object::namespace(pattern);
        if kind.is_namespaced && namespace.is_empty() {
            return Err(Failure::new(format!(
                "`delete_all` needs the `namespace` of each {}",
                kind.name
            )));
        }
        let labels = &self.policy.label_selectors;
        api.search(&kind, &Search { namespace, labels, ..Search::default() }).await
    }

    /// Whether an object lacks only its kind or namespace, which a dry run does not make.
    fn may_yet_exist(&self, failure: &Failure) -> bool {
        let lacks_namespace =
            has_reason(failure, NOT_FOUND) && failure.message.contains("namespaces \"");
        self.policy.state == State::Present
            && (lacks_namespace || has_reason(failure, NO_SUCH_KIND))
    }

    async fn attempt(&self, task: &Task, api: &Api, wanted: &Value) -> Result<Act> {
        let is_strict =
            self.validate.as_ref().is_some_and(|rules| rules.fail_on_error && rules.strict);
        if is_strict {
            self.policy.reconcile(&api.for_dry_run(), wanted).await?;
            let mut unknown = api.take_warnings();
            unknown.retain(|warning| warning.contains("unknown field"));
            if !unknown.is_empty() {
                return Err(Failure::new(format!(
                    "{} is not valid: {}",
                    object::title(wanted),
                    unknown.join(", ")
                )));
            }
        }
        let step = self.policy.reconcile(api, wanted).await?;
        for warning in api.take_warnings() {
            task.warn(format!("{}: {warning}", object::title(wanted)));
        }
        if let Some(warning) = &step.warning {
            task.warn(warning);
        }
        Ok(step)
    }

    /// `settled` are the first steps, which the plan found to change nothing.
    async fn apply(
        &self,
        task: &Task,
        api: &Api,
        objects: &[Value],
        settled: Vec<Act>,
    ) -> Result<Outcome> {
        let (mut progress, mut settled, mut new_kinds) =
            (Progress::default(), settled.into_iter(), None);
        for wanted in objects {
            let step = match settled.next() {
                Some(step) => Ok(step),
                None => self.attempt_when_known(task, api, wanted, &mut new_kinds).await,
            };
            if wanted.text("kind") == "CustomResourceDefinition"
                && self.policy.state != State::Absent
            {
                new_kinds = Some(Clock::new(NEW_KIND_PATIENCE, 1));
            }
            if let Err(mut failure) = self.conclude(api, &mut progress, step).await {
                failure.changed = !progress.effects.is_empty();
                return Err(failure);
            }
        }
        Ok(progress.outcome())
    }

    async fn attempt_when_known(
        &self,
        task: &Task,
        api: &Api,
        wanted: &Value,
        new_kinds: &mut Option<Clock>,
    ) -> Result<Act> {
        loop {
            let step = self.attempt(task, api, wanted).await;
            let is_unknown = step.as_ref().is_err_and(|failure| has_reason(failure, NO_SUCH_KIND));
            let Some(clock) = new_kinds.as_mut().filter(|_| is_unknown) else { return step };
            if !clock.tick().await {
                return step;
            }
        }
    }

    /// Notes a step, and waits for its objects.
    async fn conclude(&self, api: &Api, progress: &mut Progress, step: Result<Act>) -> Result<()> {
        let subjects =
            step.iter().filter(|_| self.wait.wait).flat_map(|step| step.subjects.clone());
        let subjects = Vec::from_iter(subjects);
        self.note(progress, step)?;
        let Some(result) = progress.results.last_mut() else { return Ok(()) };
        let (wants_it, mut seconds) = (self.policy.state != State::Absent, 0);
        for (kind, subject) in &subjects {
            let look = || async {
                let now = api.get(kind, object::namespace(subject), object::name(subject)).await?;
                // A controller may make another of the same name as soon as this one is gone.
                let is_it =
                    |now: &Value| wants_it || now.at("metadata.uid") == subject.at("metadata.uid");
                Ok(Vec::from_iter(now.filter(is_it)))
            };
            let waited = self.wait.until(wants_it, look).await?;
            seconds += waited.seconds;
            result.set("duration", seconds);
            waited
                .objects
                .iter()
                .for_each(|now| result.set("result", hidden::without(now, &self.hidden_fields)));
            let Some(obstacle) = waited.obstacle else { continue };
            let message = format!(
                "\"{}\" \"{}\": Timed out waiting on resource: {obstacle}",
                kind.name,
                object::name(subject)
            );
            if !self.continue_on_error {
                result.take("changed");
                return Err(Failure::new(message).with_outcome(Outcome::new(result.clone())));
            }
            result.set("error", map! { "msg" => message });
        }
        Ok(())
    }

    fn note(&self, progress: &mut Progress, step: Result<Act>) -> Result<()> {
        let step = match step {
            Err(failure) if self.continue_on_error && !failure.unreachable => {
                let error = map! { "msg" => &failure.message };
                progress
                    .results
                    .push(map! { "changed" => false, "error" => error, "result" => Map::new() });
                return Ok(());
            }
            step => step?,
        };
        let result = step.result.unwrap_or_else(|| Map::new().into());
        let mut values = map! {
            "changed" => !step.effects.is_empty(),
            "method" => step.method,
            "msg" => step.message,
            "result" => hidden::without(&result, &self.hidden_fields),
        };
        values.retain(|_, value| !value.is_null());
        progress.results.push(values);
        progress.effects.extend(
            step.effects.into_iter().map(|effect| hidden::from_effect(effect, &self.hidden_fields)),
        );
        Ok(())
    }
}
