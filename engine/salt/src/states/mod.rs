//! The state functions. Each looks at the host as Salt would, and changes it through native modules.

mod accounts;
mod archive;
mod cache;
mod cmd;
mod cron;
mod file;
mod git;
mod pip;
mod pkg;
mod pkgrepo;
mod service;
mod ssh;
mod system;
mod test;
mod work;

pub(crate) use file::reads_for_change;

pub(crate) use accounts::GECOS;
pub(crate) use cmd::Shell;
use converge_contract::Result;
use converge_lang::{Diagnostic, Kind, Map, Value, Warnings};
pub(crate) use pkg::manager;
pub(crate) use work::Work;

use crate::functions;
use crate::tree::{Step, is_requisite};

/// What every state takes, besides requisites. The last four also shape its guards' commands.
const COMMON: &str =
    "name order failhard unless onlyif creates retry check_cmd saltenv cwd env shell timeout";
const WITHOUT_EFFECT: &str = "parallel fire_event reload_modules aggregate output_loglevel use_vt";

pub(crate) type Function = fn(&Work) -> Result<Verdict>;

pub(crate) struct State {
    pub name: &'static str,
    /// With spaces between them.
    parameters: &'static [&'static str],
    pub run: Function,
    /// What `watch` and `listen` bring about.
    pub reaction: Option<Function>,
}

/// How a state ended.
#[derive(Clone, Default)]
pub(crate) struct Verdict {
    /// `None` in a dry run that would change something.
    pub result: Option<bool>,
    pub changes: Map,
    pub comment: String,
    pub is_skipped: bool,
    /// Its changes are not of the kind that makes a reaction needless.
    pub still_reacts: bool,
}

fn all() -> impl Iterator<Item = &'static State> {
    let families = [
        accounts::STATES,
        archive::STATES,
        cmd::STATES,
        cron::STATES,
        file::STATES,
        git::STATES,
        pip::STATES,
        pkg::STATES,
        pkgrepo::STATES,
        service::STATES,
        ssh::STATES,
        system::STATES,
        test::STATES,
    ];
    families.into_iter().flatten()
}

pub(crate) fn find(name: &str) -> Result<&'static State, Diagnostic> {
    all().find(|state| state.name == name).ok_or_else(|| {
        Diagnostic::new(Kind::Unsupported, format!("converge lacks the state `{name}`"))
            .suggest(name, all().map(|state| state.name))
    })
}

impl State {
    const fn new(name: &'static str, parameters: &'static [&'static str], run: Function) -> Self {
        Self { name, parameters, run, reaction: None }
    }

    const fn reacting(self, reaction: Function) -> Self {
        Self { reaction: Some(reaction), ..self }
    }

    fn parameters(&self) -> impl Iterator<Item = &'static str> {
        self.parameters.iter().flat_map(|words| words.split_whitespace())
    }

    pub fn takes(&self, name: &str) -> bool {
        self.parameters().any(|known| known == name)
    }

    /// Refuses the arguments that would not be honoured.
    pub fn check(&self, step: &Step, warnings: &Warnings) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        for (key, value) in step.arguments.entries().filter(|(_, value)| !value.is_null()) {
            let (name, span) = (key.unrendered().to_string(), &key.span);
            let is_among = |words: &str| words.split_whitespace().any(|word| word == name);
            if is_among(WITHOUT_EFFECT) {
                warnings.warn(
                    Diagnostic::invalid(format!("`{name}` has no effect in converge")).at(span),
                );
            } else if is_among("unless onlyif") {
                errors.extend(
                    value
                        .unrendered()
                        .one_or_many()
                        .iter()
                        .filter_map(|one| check_condition(one, &name, warnings, span).err()),
                );
            } else if !(is_among(COMMON) || is_requisite(&name) || self.takes(&name)) {
                let error = Diagnostic::new(
                    Kind::Unsupported,
                    format!("converge lacks `{name}` of `{}`", self.name),
                );
                errors.push(
                    error
                        .at(span)
                        .suggest(&name, self.parameters().chain(COMMON.split_whitespace())),
                );
            }
        }
        errors
    }
}

fn check_condition(
    condition: &Value,
    keyword: &str,
    warnings: &Warnings,
    span: &converge_lang::Span,
) -> Result<(), Diagnostic> {
    if let Some(function) = condition.get("fun") {
        return functions::check(&function.to_string()).map_err(|error| error.at(span));
    }
    if !matches!(condition, Value::Str(_) | Value::Map(_)) {
        let warning = Diagnostic::invalid(format!(
            "Salt passes over {} in `{keyword}`, and the state runs",
            condition.describe()
        ));
        warnings.warn(warning.at(span).hint("put a command in quotes"));
    }
    Ok(())
}

impl Verdict {
    pub fn unchanged(comment: impl Into<String>) -> Self {
        Self { result: Some(true), comment: comment.into(), ..Self::default() }
    }

    pub fn failed(comment: impl Into<String>) -> Self {
        Self { result: Some(false), ..Self::unchanged(comment) }
    }

    /// For a dry run of which Salt lists no changes.
    pub fn pending(comment: impl Into<String>) -> Self {
        Self { result: None, ..Self::unchanged(comment) }
    }

    pub fn skipped(comment: impl Into<String>) -> Self {
        Self { is_skipped: true, ..Self::unchanged(comment) }
    }

    pub fn with(self, changes: Map) -> Self {
        Self { changes, ..self }
    }

    pub fn has_failed(&self) -> bool {
        self.result == Some(false)
    }

    pub fn has_changed(&self) -> bool {
        !self.changes.is_empty() && !self.has_failed()
    }

    pub fn covers_watch(&self) -> bool {
        !self.changes.is_empty() && !self.still_reacts
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_names_every_state() {
        let manual = include_str!("../../../../docs/salt.md");
        for (module, function) in super::all().filter_map(|state| state.name.split_once('.')) {
            let row = manual.lines().find(|line| line.starts_with(&format!("| `{module}` |")));
            assert!(
                row.is_some_and(|row| row.contains(&format!("`{function}`"))),
                "{module}.{function}"
            );
        }
    }
}
