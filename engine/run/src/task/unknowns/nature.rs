//! What a task can do at most, as far as that shows without running it.

use converge_contract::{Declaration, Domain, Sets};
use converge_lang::Node;
use converge_project::playbook::{Action, Keyword};

use crate::task::TaskContext;

impl TaskContext<'_> {
    pub(super) fn module(&self) -> Option<&'static Declaration> {
        self.site.module()
    }

    pub(super) fn domain(&self) -> &'static Domain {
        self.module().map_or(&Domain::UNKNOWN, |module| module.about.domain)
    }

    pub(super) fn is_set_fact(&self) -> bool {
        self.sets() == Some(Sets::Variables)
    }

    fn sets(&self) -> Option<Sets> {
        self.module()?.about.sets
    }

    /// Whether the keyword has this value, whatever the variables are.
    pub(super) fn is_always(&self, keyword: Keyword, wanted: bool) -> bool {
        let is_wanted =
            |node: &Node| node.is_literal() && node.unrendered().to_flag() == Some(wanted);
        let frame = &self.site.task.frame;
        match keyword {
            // One false condition settles a list of them.
            Keyword::ChangedWhen | Keyword::FailedWhen => {
                frame.accumulated(keyword).iter().any(is_wanted)
            }
            _ => frame.nearest_first(keyword).next().is_some_and(is_wanted),
        }
    }

    /// A command that its author declares to change nothing.
    pub(in crate::task) fn is_probe(&self) -> bool {
        self.module().is_some_and(|module| module.about.one_command)
            && self.is_always(Keyword::ChangedWhen, false)
            && !self.site.info.is_handler
    }

    pub(super) fn only_reads(&self) -> bool {
        self.module().is_some_and(|module| module.about.only_reads)
    }

    fn gathers_facts(&self) -> bool {
        self.site.gathers_facts()
    }

    fn is_include(&self) -> bool {
        matches!(self.site.task.action, Action::IncludeTasks(_) | Action::IncludeRole(_))
    }

    /// Whether what it cannot predict may be anything, anywhere on the host.
    pub(super) fn is_boundless(&self) -> bool {
        self.module().is_none_or(|module| module.about.boundless) || self.domain().installs
    }

    pub(in crate::task) fn leaves_nothing(&self) -> bool {
        self.module().is_some_and(|module| module.about.on_controller)
            || self.only_reads()
            || self.gathers_facts()
            || self.is_always(Keyword::ChangedWhen, false)
    }

    /// Whether it may set variables whose names are not written in it.
    pub(super) fn may_define_variables(&self) -> bool {
        let Action::Module(call) = &self.site.task.action else { return true };
        if self.is_set_fact() {
            return !call.templated_args.is_empty()
                || call.args.contains("cacheable")
                || call.args.entries().any(|(name, _)| !name.is_literal());
        }
        self.gathers_facts() || self.sets() == Some(Sets::VariablesOfFile)
    }

    /// `is_idle` says that its plan is known to have no effect.
    pub(super) fn may_report_change(&self, is_idle: bool) -> bool {
        if self.site.task.frame.accumulated(Keyword::ChangedWhen).is_empty() {
            return !is_idle && !self.only_reads();
        }
        !self.is_always(Keyword::ChangedWhen, false)
    }

    /// Whether it decides what later tasks do, other than through its result.
    pub(super) fn steers(&self) -> bool {
        self.is_include()
            || self.module().is_some_and(|module| module.about.on_controller) && !self.only_reads()
            || self.module().is_some() && self.may_define_variables()
    }

    /// Whether it may change a host or the way.
    pub(super) fn counts_when_unknown(&self, is_idle: bool) -> bool {
        let on_controller = self.module().is_some_and(|module| module.about.on_controller);
        let may_start_rescue = self.site.is_rescuable
            && !on_controller
            && !self.is_always(Keyword::FailedWhen, false)
            && !self.is_always(Keyword::IgnoreErrors, true);
        // Only of what cannot be planned is `changed_when: false` taken to be true.
        let manages_state = self.module().is_some_and(|module| {
            let about = &module.about;
            !(about.boundless || about.no_check_mode || about.only_reads || about.on_controller)
        });
        self.steers() || may_start_rescue || manages_state || self.may_report_change(is_idle)
    }
}
