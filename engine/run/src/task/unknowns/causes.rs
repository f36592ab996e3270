//! Finds the earlier task that decides a dry run's failure or success.

use converge_contract::Update;
use converge_contract::{Domain, Failure, Plan};
use converge_lang::{Diagnostic, Kind, Value};

use super::Grounds;
use crate::task::{Finished, TaskContext};
use crate::unknowns::{HostUnknowns, Search, Words};

impl TaskContext<'_> {
    /// The earlier task that may bring what the plan lacks. Without one the run would fail here.
    pub(in crate::task) fn assumption(
        &self,
        plan: &Plan,
        grounds: impl FnOnce() -> Grounds,
    ) -> Result<Option<Diagnostic>, Failure> {
        let Some(lack) = plan.lack() else { return Ok(None) };
        let excuse = self.unknowns().excuse(&self.search(&grounds(), &lack.message));
        excuse.map(Some).ok_or_else(|| lack.clone())
    }

    /// What a task that fails with this message was looking for.
    fn search(&self, grounds: &Grounds, message: &str) -> Search {
        let (domain, mut words) = (self.domain(), Words::default());
        words.add_text(message);
        let is_blamed = |path: &&String| path.starts_with('/') && words.names(path);
        let blamed: Vec<_> = grounds.missed.iter().filter(is_blamed).collect();
        if !blamed.is_empty() {
            return self.search_for(&blamed);
        }
        let mut words = grounds.arguments.clone();
        words.add_text(message);
        Search { domain, words, asked_a_program: grounds.has_probed || !domain.reads_overlay }
    }

    fn search_for(&self, missed: &[&String]) -> Search {
        let mut words = Words::default();
        for name in missed {
            words.add_text(name);
        }
        Search { domain: self.domain(), words, asked_a_program: false }
    }

    pub(super) fn failure_cause(
        &self,
        unknowns: &HostUnknowns,
        Finished { result, grounds, .. }: &Finished,
    ) -> Option<Diagnostic> {
        let excuse = || {
            // There is no telling what a command that really ran has looked at.
            if result.was_applied && self.is_boundless() {
                return unknowns.clone().into_any();
            }
            let message = result.values.get("msg").map(Value::to_string).unwrap_or_default();
            let mut search = self.search(grounds, &message);
            search.asked_a_program |= result.was_applied;
            unknowns.excuse(&search)
        };
        match &result.diagnostic {
            Some(error) if error.kind == Kind::Unknown => Some(error.clone()),
            Some(_) if !result.python.is_empty() => excuse(),
            Some(error) if matches!(error.kind, Kind::Undefined | Kind::Invalid) => {
                variable_cause(unknowns, error)
            }
            // A file of the controller that a task there was to make.
            Some(error) if error.kind == Kind::NotFound => {
                let mut words = grounds.arguments.clone();
                words.add_text(&error.message);
                let search = Search { domain: &Domain::OTHER, words, asked_a_program: true };
                let on_controller = self.site.runner.unknowns.of(&"localhost".into());
                on_controller.excuse(&search)
            }
            Some(_) => None,
            None if self.module().is_some_and(|module| module.about.on_controller) => None,
            None => excuse(),
        }
    }

    pub(super) fn success_cause(
        &self,
        unknowns: &HostUnknowns,
        Finished { result, grounds, updates, .. }: &Finished,
    ) -> Option<Diagnostic> {
        if result.was_applied {
            let said_no = result.values.get("rc").is_some_and(Value::is_truthy);
            let cause = unknowns.installs.clone().or(unknowns.drift.clone().filter(|_| said_no));
            return cause.filter(|_| !result.changed || said_no);
        }
        let gives_facts = updates.iter().any(|(_, update)| matches!(update, Update::Facts(_)));
        if gives_facts && !self.domain().has_steady_facts {
            return unknowns.drift.clone();
        }
        // Modules also try paths that are not meant to exist, as one below a `dest` that is a file.
        let missed: Vec<_> =
            grounds.missed.iter().filter(|name| grounds.arguments.names(name)).collect();
        if missed.is_empty() || !self.domain().minds_absence {
            return None;
        }
        unknowns.excuse(&self.search_for(&missed))
    }
}

/// The task that may define the variable or key that an error is about.
fn variable_cause(unknowns: &HostUnknowns, error: &Diagnostic) -> Option<Diagnostic> {
    let source = error.span.file().and_then(|file| file.text().get(error.span.range()));
    let words: Vec<_> = [&error.message, source.unwrap_or_default()]
        .into_iter()
        .flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_'))
        .collect();
    let is_undefined = error.kind == Kind::Undefined;
    let is_named = |(name, _): &&(String, _)| {
        words.contains(&&**name) || words.contains(&"item") && is_undefined
    };
    let predicted = unknowns.predicted.iter().rfind(is_named).map(|(_, cause)| cause);
    predicted.or(unknowns.defines.as_ref().filter(|_| is_undefined)).cloned()
}
