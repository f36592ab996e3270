//! Follows plays through their tasks, handlers and includes.

use std::sync::Arc;

use converge_lang::{Diagnostic, Kind, Node, NodeMap, Result, Span, map};

use super::known::known_values;
use super::{Linter, place};
use crate::paths;
use crate::playbook::{
    Action, Frame, Included, Keyword, Partly, Play, Role, RoleRequest, Step, Task, TasksRequest,
};

const ROLE_PARTS: [&str; 5] = ["tasks", "meta", "defaults", "vars", "handlers"];

impl Linter<'_> {
    pub(super) fn playbook(&mut self, name: &str) {
        let loaded = self.noting(self.project.load_playbook_partly(name));
        let Some((playbook, errors)) = loaded else { return };
        for play in &playbook.plays {
            self.play(play, &errors);
        }
        self.found.errors.extend(errors);
    }

    /// Checks a role as if a play listed it.
    pub(super) fn role_folder(&mut self, name: &str) {
        let path = paths::from_argument(name);
        if !ROLE_PARTS.iter().any(|part| path.join(part).is_dir()) {
            let error = Diagnostic::new(Kind::Usage, format!("the folder `{name}` is not a role"));
            return self.found.errors.push(error.hint("name a playbook, or a folder with `tasks`"));
        }
        let mut play = NodeMap::from_data(&map! { "hosts" => "all" });
        play.set("roles", Node::list([Node::data(&*path.to_string_lossy())], &Span::default()));
        let play = Node::map(play, &Span::default());
        let loaded = self.noting(self.project.load_play_partly(&play, &paths::from_argument(".")));
        let Some((play, errors)) = loaded else { return };
        self.play(&play, &errors);
        self.found.errors.extend(errors);
    }

    fn play(&mut self, play: &Play, load_errors: &[Diagnostic]) {
        let folder = play.frame.playbook_dir().to_owned();
        self.seen.folders.entry(folder).or_insert_with(|| play.frame.clone());
        self.seen.includes.clear();
        self.found.notifications.allow_for(load_errors);
        self.keywords(&play.frame.keywords);
        self.vars_files(play);
        self.roles(&play.roles, &play.frame);
        for section in &play.sections {
            self.steps(section);
        }
        self.handlers(&play.handlers);
        self.check_notifications();
    }

    fn roles(&mut self, roles: &[Arc<Role>], parent: &Arc<Frame>) {
        for role in roles.iter().flat_map(Role::with_dependencies) {
            // A role may lie in the playbook's own folder, and then outranks it.
            let known = self.seen.folders.get(&role.path);
            if known.is_none_or(|frame| frame.role().is_none()) {
                self.seen.folders.insert(role.path.clone(), parent.in_role(role));
            }
            for vars in role.keyword_vars.iter().chain([&role.params]) {
                self.variables(vars);
            }
        }
    }

    fn steps(&mut self, steps: &[Step]) {
        Step::for_each_task(steps, &mut |task| self.task(task));
    }

    fn handlers(&mut self, handlers: &[Arc<Task>]) {
        for handler in handlers {
            self.found.notifications.add_handler(handler);
            self.task(handler);
        }
    }

    fn task(&mut self, task: &Task) {
        self.found.notifications.add_task(task);
        for frame in task.frame.ancestry() {
            self.keywords(&frame.keywords);
        }
        if self.seen.tasks.insert(place(&task.span)) {
            let files = task.frame.ancestry().filter_map(|frame| frame.span.file());
            self.seen.files.extend(files.map(|file| file.path().to_owned()));
            self.call(task);
        }
        match &task.action {
            Action::IncludeTasks(request) => self.include_tasks(task, request),
            Action::IncludeRole(request) => self.include_role(task, request),
            _ => {}
        }
    }

    fn include_tasks(&mut self, task: &Task, request: &TasksRequest) {
        self.keywords(&request.apply);
        let Some(names) = known_values(self.project, task, &request.file) else {
            return self.open_folder(&task.frame, "tasks");
        };
        for name in names {
            let found = self.project.find_included(task, &name.to_string());
            let Some(path) = self.noting(found.map_err(|error| error.at(&request.file.span)))
            else {
                continue;
            };
            if request.apply.iter().any(|(keyword, _)| *keyword == Keyword::NoLog)
                && let Ok(file) = self.project.files.source(&path)
            {
                file.forbid_quoting();
            }
            if self.seen.includes.insert(path.display().to_string()) {
                self.included(self.project.tasks_partly(&path, &task.frame), &task.frame);
                self.seen.files.insert(path);
            }
        }
    }

    fn include_role(&mut self, task: &Task, request: &RoleRequest) {
        self.keywords(&request.apply);
        let known = |options: &Node| known_values(self.project, task, options);
        let name_only = || {
            let options = request.options.as_map()?;
            let is_name = |key: &Node| matches!(key.as_str(), Some("name" | "role"));
            let name = options.entries().filter(|(key, _)| is_name(key));
            known(&Node::map(name.map(|(k, v)| (k.clone(), v.clone())).collect(), &task.span))
        };
        let Some(uses) = known(&request.options).or_else(name_only) else {
            self.found.notifications.may_lack_handlers = true;
            let warning = "this role is not checked: its name is known only during the run";
            let warning = Diagnostic::invalid(warning).at(&task.span);
            return self.warn(warning.hint("give its folder to `converge lint` too"));
        };
        for options in uses.iter().filter_map(|options| options.as_map()) {
            if self.seen.includes.insert(format!("{options:?}")) {
                let role =
                    self.project.include_role_partly(task, request, options, &NodeMap::new());
                self.included(role, &task.frame);
            }
        }
    }

    pub(super) fn included(&mut self, loaded: Result<Partly<Included>>, parent: &Arc<Frame>) {
        let errors = match loaded {
            Ok((included, errors)) => {
                self.roles(&included.roles, parent);
                self.steps(&included.steps);
                self.handlers(&included.handlers);
                errors
            }
            Err(error) => vec![error],
        };
        self.found.notifications.allow_for(&errors);
        // The name of an import may use a variable of the include's loop or of a caller.
        self.found.errors.extend(errors.into_iter().filter(|error| error.kind != Kind::Undefined));
    }
}
