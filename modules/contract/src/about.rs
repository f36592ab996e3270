//! What a module says of itself. The engine knows no module by name, only by these traits.

use converge_lang::NodeMap;
use converge_lang::arguments::FreeForm;

use crate::Domain;

/// What a module that steers the run adds to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sets {
    /// Those that its parameters name.
    Variables,
    VariablesOfFile,
    Hosts,
    Groups,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnRouter {
    Itself,
    /// As in Ansible, where playbooks count on that, as for a report's file.
    Controller,
}

#[derive(Default)]
pub struct About {
    /// Full names, the current one first. The last part of each is a short name.
    pub names: Vec<&'static str>,
    pub help: &'static str,
    /// The parameter that takes a task's bare words, and which words those are.
    pub free_form: Option<(&'static str, FreeForm)>,
    pub returns: Vec<&'static str>,
    pub groups: Vec<&'static str>,
    pub stand_in: Option<&'static str>,
    pub on_controller: bool,
    pub once: bool,
    pub no_check_mode: bool,
    pub prefetchable: bool,
    pub has_source: bool,
    pub one_command: bool,
    pub only_reads: bool,
    pub boundless: bool,
    pub domain: &'static Domain,
    pub sets: Option<Sets>,
    pub on_router: Option<OnRouter>,
    pub only_asks_if: Option<fn(&NodeMap) -> bool>,
    pub gathers_facts: bool,
    pub starts_plays: bool,
    pub asserts: bool,
    pub prints: bool,
    pub returns_secrets: bool,
    pub repeatable: bool,
    pub may_write_on_controller: bool,
    pub passes_on: bool,
}

impl About {
    pub fn new(help: &'static str) -> Self {
        Self { help, ..Self::default() }
    }

    pub fn full_name(&self) -> &'static str {
        self.names.first().copied().unwrap_or_default()
    }

    pub fn short_name(&self) -> &'static str {
        self.full_name().rsplit('.').next().unwrap_or_default()
    }

    /// Whether it works on the run's own state alone, and at once.
    pub fn leaves_hosts_alone(&self) -> bool {
        self.on_controller && (self.prefetchable || self.sets.is_some())
    }

    /// Whether a plan that is made later, as by `resume`, tells how the task stands.
    pub fn can_be_planned_later(&self) -> bool {
        self.prefetchable && !self.has_source
    }

    #[must_use]
    pub fn name(mut self, full_name: &'static str) -> Self {
        self.names.push(full_name);
        self
    }

    /// Words that are not `key=value` go to this parameter.
    #[must_use]
    pub fn free_form(self, param: &'static str) -> Self {
        Self { free_form: Some((param, FreeForm::Words)), ..self }
    }

    /// The task's text is a command line for this parameter, which keeps its own `key=value`s.
    #[must_use]
    pub fn command_line(self, param: &'static str) -> Self {
        Self { free_form: Some((param, FreeForm::Command)), ..self }
    }

    /// The keys of its result, besides `changed` and `failed`.
    #[must_use]
    pub fn returns(self, keys: &[&'static str]) -> Self {
        Self { returns: keys.to_vec(), ..self }
    }

    /// A group that `module_defaults` can name, such as `community.docker.docker`.
    #[must_use]
    pub fn group(mut self, name: &'static str) -> Self {
        self.groups.push(name);
        self
    }

    /// Says which part has been tested only against a stand-in, or not at all.
    #[must_use]
    pub fn stand_in(self, what: &'static str) -> Self {
        Self { stand_in: Some(what), ..self }
    }

    /// It never touches the host, so the host's connection settings are not even read.
    #[must_use]
    pub fn on_controller(self) -> Self {
        Self { on_controller: true, ..self }
    }

    /// Its plan may be made early, for prefetch: planning has no side effect and does not wait,
    /// and it changes things only through its `Writer`.
    #[must_use]
    pub fn prefetchable(self) -> Self {
        Self { prefetchable: true, ..self }
    }

    /// Its plan needs something that may be gone or different later, such as a server.
    #[must_use]
    pub fn has_source(self) -> Self {
        Self { has_source: true, ..self }
    }

    /// It is prefetchable, and all that it does is to run one command.
    #[must_use]
    pub fn one_command(self) -> Self {
        Self { one_command: true, ..self.prefetchable().boundless() }
    }

    /// It changes nothing, and affects later tasks only through the variables that it names.
    #[must_use]
    pub fn only_reads(self) -> Self {
        Self { only_reads: true, ..self }
    }

    /// Its unknown effects may be anything anywhere, and not only what its arguments name.
    #[must_use]
    pub fn boundless(self) -> Self {
        Self { boundless: true, ..self }
    }

    /// It runs for the first host of a batch only.
    #[must_use]
    pub fn once(self) -> Self {
        Self { once: true, ..self }
    }

    /// Check mode reports it as skipped, as Ansible does. Its plan is still made and shown.
    #[must_use]
    pub fn no_check_mode(self) -> Self {
        Self { no_check_mode: true, ..self }
    }

    /// The part of a host that it works on.
    #[must_use]
    pub fn domain(self, domain: &'static Domain) -> Self {
        Self { domain, ..self }
    }

    /// Its arguments decide what later tasks do.
    #[must_use]
    pub fn sets(self, what: Sets) -> Self {
        Self { sets: Some(what), ..self }
    }

    /// Where it runs for a `network_cli` host. Without this it is refused there.
    #[must_use]
    pub fn on_router(self, place: OnRouter) -> Self {
        Self { on_router: Some(place), ..self }
    }

    /// Says of unrendered arguments whether the task is surely only a question, and so may be asked again.
    #[must_use]
    pub fn only_asks_if(self, test: fn(&NodeMap) -> bool) -> Self {
        Self { only_asks_if: Some(test), ..self }
    }

    /// All that it does is to give the host facts.
    #[must_use]
    pub fn gathers_facts(self) -> Self {
        Self { gathers_facts: true, ..self }
    }

    /// It gathers the facts that a play starts with, which the fact cache may spare it.
    #[must_use]
    pub fn starts_plays(self) -> Self {
        Self { starts_plays: true, ..self.gathers_facts() }
    }

    /// Its success is no news, and must hold for a real run too.
    #[must_use]
    pub fn asserts(self) -> Self {
        Self { asserts: true, ..self }
    }

    /// Its values are all that it is for, and are shown by themselves.
    #[must_use]
    pub fn prints(self) -> Self {
        Self { prints: true, ..self }
    }

    /// Any of its values may be a secret, whatever its arguments are.
    #[must_use]
    pub fn returns_secrets(self) -> Self {
        Self { returns_secrets: true, ..self }
    }

    /// A host's journal may have `undo` call it again as a handler. It must not reach the controller's files.
    #[must_use]
    pub fn repeatable(self) -> Self {
        Self { repeatable: true, ..self }
    }

    /// Its `dest` need not be on the host.
    #[must_use]
    pub fn may_write_on_controller(self) -> Self {
        Self { may_write_on_controller: true, ..self }
    }

    /// It hands its other parameters to a module of its domain.
    #[must_use]
    pub fn passes_on(self) -> Self {
        Self { passes_on: true, ..self }
    }
}
