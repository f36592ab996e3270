//! Imports, which are read with the playbook, and includes, which are read when they are reached.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use converge_lang::arguments::FreeForm;
use converge_lang::{Diagnostic, Kind, Map, Node, NodeMap, Result};

use super::keywords::{self, Level};
use super::loader::{Loader, Partly, whole};
use super::roles::RoleEntry;
use super::tasks::Draft;
use super::{Action, Frame, Included, Keyword, Project, Step, Task};
use crate::paths;

const ROLE_OPTIONS: [&str; 11] = [
    "rescuable",
    "name",
    "role",
    "tasks_from",
    "vars_from",
    "defaults_from",
    "handlers_from",
    "public",
    "allow_duplicates",
    "rolespec_validate",
    "apply",
];

pub struct TasksRequest {
    pub file: Node,
    pub(crate) apply: Vec<(Keyword, Node)>,
}

pub struct RoleRequest {
    /// `name`, `tasks_from` and the other arguments, as a mapping to render.
    pub options: Node,
    pub(crate) apply: Vec<(Keyword, Node)>,
}

impl Loader<'_> {
    pub(super) fn import_or_include(
        &mut self,
        action: &str,
        mut draft: Draft,
        entries: &NodeMap,
    ) -> Result<Vec<Step>> {
        let (mut args, bare) = draft.written.split_args(FreeForm::Words)?;
        let span = draft.written.name.span.clone();
        if action == "include" {
            return self.legacy_include(draft, args, bare);
        }
        let is_import = action.starts_with("import");
        if is_import {
            refuse_loop(&draft, &args, action)?;
        } else {
            self.check_include_keywords(entries);
        }
        let apply = self.take_apply(&mut args)?;
        if action.ends_with("tasks") {
            check_keys(&args, &format!("`{action}`"), &["file"])?;
            let nameless = || Diagnostic::syntax(format!("`{action}` needs a file"), &span);
            let file = bare.first().or(args.get("file")).ok_or_else(nameless)?.clone();
            if is_import {
                return self.import_tasks(&file, draft.frame);
            }
            draft.frame.is_include = true;
            return Ok(draft.into_step(Action::IncludeTasks(TasksRequest { file, apply })));
        }
        check_keys(&args, &format!("`{action}`"), &ROLE_OPTIONS)?;
        if self.in_handlers || !(args.contains("name") || args.contains("role")) {
            let problem = if self.in_handlers { "cannot be a handler" } else { "needs a `name`" };
            return Err(Diagnostic::syntax(format!("`{action}` {problem}"), &span));
        }
        let options = Node::map(args, &span);
        if is_import {
            return self.import_role(&options, draft.frame);
        }
        draft.frame.is_include = true;
        Ok(draft.into_step(Action::IncludeRole(RoleRequest { options, apply })))
    }

    fn check_include_keywords(&mut self, entries: &NodeMap) {
        let is_out_of_place = |name: &str| {
            Keyword::find(name, Level::INCLUDE).is_none()
                && Keyword::find(name, Level::TASK)
                    .is_some_and(|k| !(self.in_handlers && k == Keyword::Notify))
        };
        let keys = entries
            .entries()
            .map(|(key, _)| key)
            .filter(|key| key.as_str().is_some_and(is_out_of_place));
        let errors: Vec<_> = keys.map(|key| keywords::misplaced(key, Level::INCLUDE)).collect();
        self.errors.extend(errors);
    }

    fn take_apply(&mut self, args: &mut NodeMap) -> Result<Vec<(Keyword, Node)>> {
        let Some(apply) = args.remove("apply") else { return Ok(Vec::new()) };
        let (keywords, others) = keywords::split(&*apply.expect_map("`apply`")?, Level::BLOCK);
        self.errors.extend(others.entries().map(|(key, _)| keywords::misplaced(key, Level::BLOCK)));
        Ok(keywords)
    }

    fn import_tasks(&mut self, file: &Node, frame: Frame) -> Result<Vec<Step>> {
        let name = self.render_early(file, &frame)?.to_string();
        let path = find_tasks(&name, &frame).map_err(|error| error.at(&file.span))?;
        let is_in_file = |outer: &Frame| outer.span.file().is_some_and(|file| file.path() == path);
        if file.is_literal()
            && frame.ancestry().take_while(|outer| !outer.is_include).any(is_in_file)
        {
            return Err(Diagnostic::invalid(format!("`{name}` imports itself"))
                .at(&file.span)
                .hint("use `include_tasks` with a condition that ends the recursion"));
        }
        self.tasks_file(&path, &Arc::new(frame))
    }

    fn import_role(&mut self, options: &Node, frame: Frame) -> Result<Vec<Step>> {
        let rendered = self.render_early(options, &frame)?;
        let public = self.project.settings.private_role_vars != Some(true);
        let entry = RoleEntry::from_options(
            &rendered.as_map().cloned().unwrap_or_default(),
            &frame,
            public,
        )?;
        self.role_steps(&entry, &Arc::new(frame))
    }

    /// The old `include` imported where it could, and passed its keywords on either way.
    fn legacy_include(
        &mut self,
        mut draft: Draft,
        mut inline: NodeMap,
        bare: Vec<Node>,
    ) -> Result<Vec<Step>> {
        let form =
            Diagnostic::invalid("`include` was removed from Ansible").at(&draft.written.name.span);
        self.project
            .warnings()
            .legacy(form.clone().hint("write `include_tasks` or `import_tasks`"))?;
        let file = bare.first().cloned().or(inline.remove("file")).ok_or(form)?;
        draft.frame.keywords.extend(inline.remove("tags").map(|tags| (Keyword::Tags, tags)));
        inline.update(&draft.frame.vars.take().unwrap_or_default());
        draft.frame.vars = Some(Arc::new(inline));
        draft.frame.is_include = true;
        let exists = || find_tasks(file.as_str().unwrap_or_default(), &draft.frame).is_ok();
        if draft.repeat.is_none() && !self.in_handlers && file.is_literal() && exists() {
            return self.import_tasks(&file, draft.frame);
        }
        let passes_on = |keyword: Keyword| {
            keyword.is_inherited() && ![Keyword::When, Keyword::Vars].contains(&keyword)
        };
        let apply = draft
            .frame
            .keywords
            .iter()
            .filter(|(keyword, _)| passes_on(*keyword))
            .cloned()
            .collect();
        Ok(draft.into_step(Action::IncludeTasks(TasksRequest { file, apply })))
    }

    /// What included tasks descend from: the include's variables, but none of its keywords.
    fn include_frame(
        &self,
        task: &Task,
        item: &NodeMap,
        apply: &[(Keyword, Node)],
    ) -> Result<Arc<Frame>> {
        let mut vars = Arc::unwrap_or_clone(task.frame.vars.clone().unwrap_or_default());
        vars.update(item);
        let include =
            Frame { keywords: Vec::new(), vars: Some(Arc::new(vars)), ..Frame::clone(&task.frame) };
        Ok(Arc::new(self.furnish(Arc::new(include).child(&task.span), apply.to_vec())?))
    }
}

impl Project {
    /// Where an include's file is.
    pub fn find_included(&self, task: &Task, name: &str) -> Result<PathBuf> {
        // Unlike an import, an include looks in the role's own folder before the including file's.
        let in_role = task.frame.role().map(|role| paths::absolute(&role.path.join("tasks"), name));
        let is_task =
            |_: &PathBuf| task.frame.folder().is_some_and(|folder| !folder.ends_with("handlers"));
        in_role
            .filter(is_task)
            .filter(|path| path.is_file())
            .map_or_else(|| find_tasks(name, &task.frame), Ok)
    }

    /// `item` holds the loop's variables.
    pub fn include_tasks(
        &self,
        task: &Task,
        request: &TasksRequest,
        path: &Path,
        item: &NodeMap,
    ) -> Result<Included, Vec<Diagnostic>> {
        let frame = Loader::new(self).include_frame(task, item, &request.apply)?;
        let file = Loader::new(self).yaml_below(path, &frame)?;
        // Unlike other mistakes in the file, this one fails the host and not the run.
        file.expect_list("a file of tasks").map_err(|error| error.with_kind(Kind::Invalid))?;
        whole(self.tasks_partly(path, &frame)?)
    }

    pub fn include_role(
        &self,
        task: &Task,
        request: &RoleRequest,
        options: &Map,
        item: &NodeMap,
    ) -> Result<Included, Vec<Diagnostic>> {
        whole(self.include_role_partly(task, request, options, item)?)
    }

    pub(crate) fn include_role_partly(
        &self,
        task: &Task,
        request: &RoleRequest,
        options: &Map,
        item: &NodeMap,
    ) -> Result<Partly<Included>> {
        let mut loader = Loader::new(self);
        let frame = loader.include_frame(task, item, &request.apply)?;
        let public = self.settings.private_role_vars == Some(false);
        let entry =
            RoleEntry::from_options(options, frame.parent.as_deref().unwrap_or(&frame), public)?
                .included();
        let steps = loader.role_steps(&entry, &frame)?;
        Ok(loader.finish(entry.name, steps))
    }

    pub(crate) fn tasks_partly(
        &self,
        path: &Path,
        parent: &Arc<Frame>,
    ) -> Result<Partly<Included>> {
        let mut loader = Loader::new(self);
        let steps = loader.tasks_file(path, parent)?;
        Ok(loader.finish(path.display().to_string(), steps))
    }

    pub(crate) fn handlers_partly(
        &self,
        path: &Path,
        parent: &Arc<Frame>,
    ) -> Result<Partly<Included>> {
        let mut loader = Loader::new(self);
        loader.add_handlers(Some(&self.files.yaml(path)?), parent);
        Ok(loader.finish(path.display().to_string(), Vec::new()))
    }
}

fn refuse_loop(draft: &Draft, args: &NodeMap, action: &str) -> Result<()> {
    let (what, span) = match (&draft.repeat, args.key("apply")) {
        (Some(repeat), _) => ("a loop", &repeat.terms.span),
        (None, Some(key)) => ("`apply`", &key.span),
        (None, None) => return Ok(()),
    };
    Err(Diagnostic::syntax(format!("`{action}` cannot have {what}"), span)
        .hint(format!("use `{}`", action.replace("import", "include"))))
}

/// Looks beside the including files, nearest first, then in the role and beside the playbook.
fn find_tasks(name: &str, frame: &Frame) -> Result<PathBuf> {
    let role = frame.role().map(|role| &role.path);
    let in_same_role = |outer: &&Frame| outer.role().map(|role| &role.path) == role;
    let mut folders: Vec<_> =
        frame.ancestry().take_while(in_same_role).filter_map(Frame::folder).collect();
    if let Some(role) = role {
        folders.retain(|folder| folder.starts_with(role) || folder != frame.playbook_dir());
        folders.extend([role.join("tasks"), role.clone()]);
    }
    folders.extend([frame.playbook_dir().to_owned(), frame.playbook_dir().join("tasks")]);
    let places = folders.iter().map(|folder| paths::absolute(folder, paths::expand_here(name)));
    places.into_iter().find(|place| place.is_file()).ok_or_else(|| {
        let siblings = folders.first().and_then(|folder| crate::files::vars::names_in(folder).ok());
        Diagnostic::new(Kind::NotFound, format!("Could not find or access the task file `{name}`"))
            .suggest(name, siblings.unwrap_or_default())
    })
}

pub(super) fn check_keys(given: &NodeMap, owner: &str, known: &[&str]) -> Result<()> {
    let is_known = |key: &Node| key.as_str().is_some_and(|name| known.contains(&name));
    let Some((key, _)) = given.entries().find(|(key, _)| !is_known(key)) else { return Ok(()) };
    let name = key.unrendered().to_string();
    Err(Diagnostic::syntax(format!("{owner} has no option `{name}`"), &key.span)
        .suggest(&name, known))
}
