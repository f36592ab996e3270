//! Modules that a play would stop at because they are not installed or cannot run.

use std::collections::HashSet;

use converge_lang::template::Templar;
use converge_lang::{Diagnostic, Kind, NodeMap};
use converge_project::playbook::{
    Action, Included, Keyword, Meta, ModuleCall, Play, Project, Step, TagFilter, Task,
};

/// Goes through a play's tasks in order. Those under a `when` may be for other systems, and are left out.
pub(super) struct Walk<'a> {
    project: &'a Project,
    tags: &'a TagFilter,
    templar: &'a Templar,
    /// Ansible does not look into an include until it gets there.
    follows_includes: bool,
    included: HashSet<String>,
    /// Whether an earlier `meta` task may have ended the play or the role.
    may_have_left_play: bool,
    may_have_left_role: bool,
    errors: Vec<Diagnostic>,
}

impl<'a> Walk<'a> {
    pub fn new(
        project: &'a Project,
        tags: &'a TagFilter,
        templar: &'a Templar,
        follows_includes: bool,
    ) -> Self {
        Self {
            project,
            tags,
            templar,
            follows_includes,
            included: HashSet::new(),
            may_have_left_play: false,
            may_have_left_role: false,
            errors: Vec::new(),
        }
    }

    /// The errors of the tasks that are sure to run. The others get a warning.
    pub fn through(mut self, play: &Play) -> Vec<Diagnostic> {
        for section in &play.sections {
            self.steps(section, true);
        }
        for handler in &play.handlers {
            self.task(handler, false);
        }
        self.errors
    }

    fn steps(&mut self, steps: &[Step], is_sure: bool) {
        for step in steps {
            match step {
                Step::Task(task) if self.is_selected(task) => self.task(task, is_sure),
                Step::Task(_) => {}
                Step::Role(_, steps) => {
                    let outer = self.may_have_left_role;
                    self.steps(steps, is_sure);
                    self.may_have_left_role = outer;
                }
                Step::Block(block) => {
                    self.steps(&block.body, is_sure);
                    self.steps(&block.rescue, false);
                    self.steps(&block.always, is_sure);
                }
            }
        }
    }

    fn is_selected(&self, task: &Task) -> bool {
        task.frame.tags(|| self.templar.clone()).is_ok_and(|own| self.tags.selects(&own))
    }

    fn task(&mut self, task: &Task, is_sure: bool) {
        let has_items = task.repeat.as_ref().is_none_or(|repeat| {
            repeat.terms.as_list().is_some_and(|items| !items.is_empty())
                && (repeat.lookup.is_none() || repeat.terms.is_literal())
        });
        let is_sure = is_sure && has_items && !self.may_have_left_play && !self.may_have_left_role;
        match &task.action {
            Action::Meta(Meta::EndHost | Meta::EndBatch | Meta::EndPlay) => {
                self.may_have_left_play = true
            }
            Action::Meta(Meta::EndRole) => self.may_have_left_role = true,
            _ if task.frame.nearest_first(Keyword::When).next().is_some() => {}
            Action::Module(call) => self.call(task, call, is_sure),
            _ => {
                if let Some(included) = self.include(task) {
                    self.steps(&included.steps, is_sure);
                }
            }
        }
    }

    fn call(&mut self, task: &Task, call: &ModuleCall, is_sure: bool) {
        let python = self.project.python();
        if call.module.is_some_and(|native| !python.is_forced(native)) {
            return;
        }
        let Err(error) = python.module_for(call, &call.args, &task.frame) else { return };
        match is_sure {
            true => self.errors.push(error.at(&call.span).with_kind(Kind::Syntax)),
            false => self.project.warnings().warn(error.at(&call.span)),
        }
    }

    /// What an include with a literal name brings. Its own mistakes fail it when it is reached.
    fn include(&mut self, task: &Task) -> Option<Included> {
        if !self.follows_includes || !self.included.insert(task.span.to_string()) {
            return None;
        }
        let (project, no_item) = (self.project, NodeMap::new());
        match &task.action {
            Action::IncludeTasks(request) if request.file.is_literal() => {
                let path = project.find_included(task, request.file.as_str()?).ok()?;
                project.include_tasks(task, request, &path, &no_item).ok()
            }
            Action::IncludeRole(request) if request.options.is_literal() => {
                let options = request.options.unrendered();
                project.include_role(task, request, options.as_map()?, &no_item).ok()
            }
            _ => None,
        }
    }
}
