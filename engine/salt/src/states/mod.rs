//! The state functions. Each looks at the host as Salt would, and changes it through native modules.

mod accounts;
mod aliases;
mod alternatives;
mod archive;
mod arguments;
mod cache;
mod calls;
mod changing;
mod cmd;
mod cron;
mod debconf;
mod file;
mod fstab;
mod git;
mod grains;
mod host_keys;
mod hosts;
mod ini;
mod iptables;
mod kernel;
mod locale;
pub mod module;
mod mount;
mod notes;
mod pip;
mod pkg;
mod pkgrepo;
mod postgres;
mod service;
mod shell;
mod ssh;
mod test;
mod work;

pub(crate) use file::reads_for_change;

pub(crate) use accounts::GECOS;
pub(crate) use arguments::{ANY, is_common};
pub(crate) use calls::read_changed_units;
use converge_contract::Result;
use converge_lang::{Diagnostic, Kind, Map};
pub(crate) use file::parent;
pub(crate) use file::with_home;
pub(crate) use grains::Grain;
pub(crate) use notes::Notes;
pub(crate) use pkg::manager;
pub(crate) use shell::Shell;
pub(crate) use work::Work;

pub(crate) type Function = fn(&Work) -> Result<Verdict>;

/// The parameters of a [stand-in](State::lacking).
const LACKING: &[&str] = &["*", "*"];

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

pub(crate) fn all() -> impl Iterator<Item = &'static State> {
    let families = [
        accounts::STATES,
        aliases::STATES,
        alternatives::STATES,
        archive::STATES,
        cmd::STATES,
        cron::STATES,
        debconf::STATES,
        file::STATES,
        fstab::STATES,
        git::STATES,
        grains::STATES,
        module::STATES,
        hosts::STATES,
        ini::STATES,
        iptables::STATES,
        kernel::STATES,
        locale::STATES,
        mount::STATES,
        notes::STATES,
        pip::STATES,
        pkg::STATES,
        pkgrepo::STATES,
        service::STATES,
        ssh::STATES,
        test::STATES,
    ];
    families.into_iter().flatten().chain(postgres::states())
}

pub(crate) fn find(name: &str) -> Result<&'static State, Diagnostic> {
    all().find(|state| state.name == name).ok_or_else(|| {
        Diagnostic::new(Kind::Unsupported, format!("converge lacks the state `{name}`"))
            .suggest(name, all().map(|state| state.name))
    })
}

impl State {
    /// Stands for one that converge lacks, so that a dry run can go on and show all the rest.
    pub(crate) fn lacking(name: &str) -> &'static Self {
        let refuse: Function = |work| {
            let name = work.step.state.name;
            Ok(Verdict::failed(format!(
                "converge lacks the state `{name}`, and would apply none of this tree"
            )))
        };
        Box::leak(Box::new(Self::new(name.to_owned().leak(), LACKING, refuse)))
    }

    pub(crate) fn is_lacking(&self) -> bool {
        self.parameters == LACKING
    }

    pub(crate) const fn new(
        name: &'static str,
        parameters: &'static [&'static str],
        run: Function,
    ) -> Self {
        Self { name, parameters, run, reaction: None }
    }

    pub(crate) const fn reacting(self, reaction: Function) -> Self {
        Self { reaction: Some(reaction), ..self }
    }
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
