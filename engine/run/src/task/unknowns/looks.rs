//! The commands that `verify` runs unasked, since they only look and their answer is a real run's.

use converge_lang::Result;
use converge_project::playbook::{Action, Keyword, ModuleCall};

use crate::known_commands::{is_steady_look, only_looks};
use crate::task::TaskContext;

impl TaskContext<'_> {
    pub(super) fn may_look(&self, call: &ModuleCall) -> Result<bool> {
        // A `PATH` or `BASH_ENV` could make another program of it.
        let has_environment =
            self.site.task.frame.nearest_first(Keyword::Environment).next().is_some();
        if !self.is_probe() || has_environment || self.is_job() || self.is_behind() {
            return Ok(false);
        }
        let choice = self.choose(call)?;
        Ok(self.keywords().flag(Keyword::CheckMode)?.is_none()
            && choice.python.is_none()
            && is_steady_look(choice.module.short_name(), &choice.arguments))
    }

    fn is_behind(&self) -> bool {
        let unknowns = self.unknowns();
        unknowns.is_behind || unknowns.exit().is_some() || unknowns.into_any().is_some()
    }

    /// For a task that a real run would carry out. Many that write say `changed_when: false`.
    pub(super) fn note_omission(&self) {
        let is_look = matches!(&self.site.task.action, Action::Module(call)
            if self.is_probe() && call.templated_args.is_empty() && only_looks(&call.args));
        let is_script = self.module().is_some_and(|module| module.short_name() == "script");
        if is_script || !(is_look || self.only_reads() || self.is_set_fact()) {
            self.note(|unknowns, _| unknowns.is_behind = true);
        }
    }
}
