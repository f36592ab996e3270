//! Judges a dry run's result by what earlier tasks have left unknown.
//!
//! What depends on them must show neither as fine nor as a failure.

use converge_host::Reader;
use converge_lang::{Diagnostic, Kind, Node, NodeKind, NodeMap, Value, map};
use converge_modules::contract::{StateChange, Subject, Update};
use converge_modules::{Declaration, Effect, Failure, Plan, registry};
use converge_project::playbook::{Action, Keyword};

use super::{Finished, Job};
use crate::TaskResult;
use crate::doubts::HostDoubts;

/// How a module came to its result.
#[derive(Default)]
pub(crate) struct Grounds {
    pub has_missed: bool,
    pub has_probed: bool,
    /// The earlier task that must bring what the plan lacks.
    pub assumes: Option<Diagnostic>,
    /// Why the values of the result cannot be trusted.
    pub taint: Option<Diagnostic>,
}

impl Job<'_> {
    pub(super) fn forecasts(&self) -> bool {
        self.site.runner.options.forecasts
    }

    fn cause(&self) -> Diagnostic {
        Diagnostic::new(Kind::Unknown, &self.site.info.name).at(&self.site.task.span)
    }

    fn module(&self) -> Option<&'static Declaration> {
        if let Action::Module(call) = &self.site.task.action { call.module } else { None }
    }

    fn family(&self) -> &'static str {
        self.module().and_then(registry::family_of).unwrap_or_default()
    }

    pub(super) fn is_harmless(&self) -> bool {
        let never_changes =
            |node: &Node| node.is_literal() && node.unrendered().to_flag() == Some(false);
        self.module().is_some_and(|module| module.about.on_controller)
            || self.site.task.frame.accumulated(Keyword::ChangedWhen).iter().any(never_changes)
    }

    /// The doubts about the host that the task acts on, with those about its own variables.
    fn doubts(&self) -> HostDoubts {
        let doubts = &self.site.runner.doubts;
        let own = doubts.of(self.host).clone();
        let Ok(Some(delegate)) = self.delegate() else { return own };
        let other = doubts.of(&delegate).clone();
        HostDoubts { defines: own.defines, predicted: own.predicted, ..other }
    }

    /// A task that only check mode holds back would run.
    pub(super) fn weigh_skip(&self, finished: &mut Finished) {
        let for_real =
            || self.templar.with_vars(NodeMap::from_data(&map! { "ansible_check_mode" => false }));
        if self.forecasts() && !matches!(self.site.skip_reason(&for_real()), Ok(Some(_))) {
            self.give_up(finished, None, None);
        }
    }

    /// For an `until` that does not hold: waiting cannot bring about what was only planned.
    pub(super) fn weigh_wait(&self, finished: &mut Finished) -> bool {
        let cause = self.forecasts().then(|| self.doubts()).and_then(HostDoubts::into_any);
        cause.map(|cause| self.give_up(finished, Some(cause), None)).is_some()
    }

    pub(super) fn weigh(&self, finished: &mut Finished) {
        if !self.forecasts()
            || finished.result.unreachable
            || finished.result.is_unknown && finished.grounds.taint.is_some()
        {
            return;
        }
        let doubts = self.doubts();
        if finished.grounds.assumes.is_some() && !finished.result.failed {
            finished.result.depends_on = finished.grounds.assumes.take();
        } else if finished.result.failed {
            let Some(cause) = self.failure_cause(&doubts, finished) else { return };
            let message = finished
                .result
                .values
                .get("msg")
                .filter(|_| finished.result.is_excusable() && !is_unknown(&finished.result))
                .cloned();
            return self.give_up(finished, Some(cause), message);
        } else if let Some(cause) = self.success_cause(&doubts, finished) {
            match finished.result.changed {
                true if !finished.result.was_applied => finished.result.depends_on = Some(cause),
                _ => return self.give_up(finished, Some(cause), None),
            }
        }
        if !finished.result.was_applied && !finished.result.failed {
            self.note_plan(finished);
        }
    }

    /// The earlier task that may bring what the plan lacks. Without one the run would fail here.
    pub(super) fn assumption(
        &self,
        plan: &Plan,
        host: &Reader,
    ) -> Result<Option<Diagnostic>, Failure> {
        let Some(lack) = plan.lack().filter(|_| host.forecast().is_some()) else { return Ok(None) };
        self.excuse(&self.doubts(), host.has_probed()).map(Some).ok_or_else(|| lack.clone())
    }

    /// The earlier task that may yet bring what a module did not find.
    fn excuse(&self, doubts: &HostDoubts, has_asked_a_program: bool) -> Option<Diagnostic> {
        let sees_no_plans = has_asked_a_program || !["files", "accounts"].contains(&self.family());
        let drift = doubts.drift.as_ref().filter(|_| sees_no_plans);

        doubts
            .installs
            .as_ref()
            .or(doubts.opaque.as_ref())
            .or(doubts.inexact.as_ref())
            .or(drift)
            .cloned()
    }

    fn failure_cause(&self, doubts: &HostDoubts, finished: &Finished) -> Option<Diagnostic> {
        let is_on_host = self
            .module()
            .map_or(!finished.result.python.is_empty(), |module| !module.about.on_controller);
        let excuse =
            || self.excuse(doubts, finished.grounds.has_probed || finished.result.was_applied);
        match &finished.result.diagnostic {
            Some(error) if error.kind == Kind::Unknown => Some(error.clone()),
            Some(_) if !finished.result.python.is_empty() => excuse(),
            Some(error) if matches!(error.kind, Kind::Undefined | Kind::Invalid) => {
                let source = error
                    .span
                    .file()
                    .and_then(|file| file.text().get(error.span.range()))
                    .unwrap_or_default();
                let words = [&error.message, source]
                    .into_iter()
                    .flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_'));
                let words: Vec<_> = words.collect();
                let is_named = |(name, _): &&(String, _)| {
                    words.contains(&&**name)
                        || words.contains(&"item") && error.kind == Kind::Undefined
                };
                let predicted = doubts.predicted.iter().rfind(is_named).map(|(_, cause)| cause);
                predicted
                    .or(doubts.defines.as_ref().filter(|_| error.kind == Kind::Undefined))
                    .cloned()
            }
            // A file of the controller that a task there was to make.
            Some(error) if error.kind == Kind::NotFound => {
                self.site.runner.doubts.of(&"localhost".into()).clone().into_any()
            }
            Some(_) => None,
            None => excuse().filter(|_| is_on_host),
        }
    }

    fn success_cause(&self, doubts: &HostDoubts, finished: &Finished) -> Option<Diagnostic> {
        let result = &finished.result;
        if result.was_applied {
            let said_no = result.values.get("rc").is_some_and(Value::is_truthy);
            return doubts
                .installs
                .clone()
                .or(doubts.drift.clone().filter(|_| said_no))
                .filter(|_| !result.changed || said_no);
        }
        let gives_facts =
            finished.updates.iter().any(|(_, update)| matches!(update, Update::Facts(_)));
        if gives_facts && !["facts", "packages"].contains(&self.family()) {
            return doubts.drift.clone();
        }
        let minds_absence = ["files", "accounts", "services"].contains(&self.family());
        doubts
            .installs
            .clone()
            .or(doubts.opaque.clone())
            .filter(|_| finished.grounds.has_missed && minds_absence)
    }

    /// Makes the result unknown. Without a `cause` the task itself is what cannot be foreseen.
    pub(super) fn give_up(
        &self,
        finished: &mut Finished,
        cause: Option<Diagnostic>,
        failure: Option<Value>,
    ) {
        let (was_applied, python) =
            (finished.result.was_applied, std::mem::take(&mut finished.result.python));
        let values = failure
            .map(|message| ("msg", format!("as the host is now: {message}")))
            .into_iter()
            .collect();
        *finished = Finished::default();
        finished.grounds.taint = Some(cause.clone().unwrap_or_else(|| self.cause()));
        finished.result = TaskResult {
            skipped: true,
            is_unknown: true,
            depends_on: cause,
            was_applied,
            python,
            values,
            ..TaskResult::default()
        };
        let name = self.module().map(Declaration::short_name).unwrap_or_default();
        let only_reads =
            name.ends_with("_facts") || ["stat", "slurp", "find", "getent"].contains(&name);
        let is_include = !matches!(self.site.task.action, Action::Module(_));
        if is_include || name.ends_with("_facts") || ["include_vars", "getent"].contains(&name) {
            self.site.runner.doubts.of(self.host).defines = Some(self.cause());
        }
        if !self.is_harmless() && !only_reads {
            self.note(|doubts, cause| doubts.opaque = Some(cause));
            finished.notifications = self.notifications().unwrap_or_default();
        }
    }

    fn note(&self, note: impl FnOnce(&mut HostDoubts, Diagnostic)) {
        let host = self.delegate().ok().flatten().unwrap_or(self.host.clone());
        note(&mut self.site.runner.doubts.of(&host), self.cause());
    }

    /// What later tasks must know of a plan that was not applied.
    fn note_plan(&self, finished: &mut Finished) {
        let result = &finished.result;
        let has = |is_wanted: fn(&Effect) -> bool| result.effects.iter().any(is_wanted);
        // Removing a package brings nothing that a later task could be looking for.
        let installs = has(|effect| {
            matches!(
                effect,
                Effect::State(StateChange { subject: Subject::Package, after: Some(_), .. })
            )
        });
        let is_inexact = has(|effect| {
            !matches!(
                effect,
                Effect::File(_)
                    | Effect::State(StateChange { subject: Subject::User | Subject::Group, .. })
            )
        });
        // Fresh package lists leave nothing that a later task looks for.
        let is_unforeseen = has(|effect| matches!(effect, Effect::Unknown(_)))
            && self.family() != "packages"
            || result.skipped && self.module().is_some_and(|module| module.about.no_check_mode);
        let is_opaque = installs
            || has(|effect| matches!(effect, Effect::Reported(_)))
            || is_unforeseen && !self.is_harmless();
        self.note(|doubts, cause| {
            let kinds = [
                (&mut doubts.drift, result.changed),
                (&mut doubts.inexact, is_inexact && !self.is_harmless()),
                (&mut doubts.opaque, is_opaque),
                (&mut doubts.installs, installs),
            ];
            kinds
                .into_iter()
                .filter(|(_, applies)| *applies)
                .for_each(|(last, _)| *last = Some(cause.clone()));
        });
        if let Some(name) = self
            .site
            .task
            .frame
            .own(Keyword::Register)
            .and_then(Node::as_str)
            .filter(|_| result.changed)
        {
            self.site.runner.doubts.of(self.host).predicted.push((name.to_owned(), self.cause()));
        }
        if is_unforeseen {
            finished.result.is_unknown = !finished.result.changed;
            finished.grounds.taint = Some(self.cause());
            if !self.is_harmless() {
                finished.notifications = self.notifications().unwrap_or_default();
            }
        }
    }

    /// Makes the variables that a doubtful task sets unreadable.
    pub(super) fn taint(&self, finished: &mut Finished) {
        let Some(cause) = &finished.grounds.taint else { return };
        let mut names: Vec<_> = finished.registered.keys().cloned().collect();
        let projected = self.site.task.frame.own(Keyword::Register).and_then(Node::as_map);
        names.extend(projected.iter().flat_map(|names| names.keys().cloned()));
        if let Action::Module(call) = &self.site.task.action
            && self.module().is_some_and(|module| module.short_name() == "set_fact")
        {
            names.extend(call.args.keys().cloned());
        }
        let unknown =
            Node { kind: NodeKind::Unknown(cause.clone()), span: self.site.task.span.clone() };
        finished.registered =
            names.into_iter().map(|name| (Node::data(name), unknown.clone())).collect();
    }
}

fn is_unknown(result: &TaskResult) -> bool {
    result.diagnostic.as_ref().is_some_and(|error| error.kind == Kind::Unknown)
}
