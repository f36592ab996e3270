//! What loading needs, and what it collects on the way.

use std::path::Path;
use std::sync::Arc;

use converge_lang::scope::check_variable_name;
use converge_lang::template::{Engine, Templar};
use converge_lang::{Diagnostic, Node, NodeMap, Result, Value, Warnings};

use super::{Frame, Keyword, Role, Step, Task};
use crate::lookups::ControllerLookups;
use crate::python::Python;
use crate::{Files, Settings};

/// Far beyond real playbooks, and well within the stack.
const MAX_DEPTH: usize = 600;

/// The user's repository, with the settings and extra variables of this invocation.
pub struct Project {
    pub settings: Arc<Settings>,
    pub files: Arc<Files>,
    pub engine: Arc<Engine>,
    pub extra_vars: Arc<NodeMap>,
    /// Variables beneath all others, such as `target`.
    pub base_vars: Arc<NodeMap>,
}

impl Project {
    pub fn new(settings: Arc<Settings>, files: Arc<Files>, engine: Arc<Engine>) -> Self {
        let (extra_vars, base_vars) = Default::default();
        Self { settings, files, engine, extra_vars, base_vars }
    }

    pub fn python(&self) -> Python<'_> {
        Python::new(&self.files, &self.settings)
    }

    pub fn warnings(&self) -> &Warnings {
        self.engine.warnings()
    }

    /// Sees the extra variables alone.
    pub fn extra_templar(&self) -> Templar {
        let frame = Frame::root(&crate::paths::from_argument("."), &Default::default());
        Templar::new(self.engine.clone(), self.extra_vars.clone(), self.lookups(&frame))
    }

    pub fn lookups(&self, frame: &Frame) -> Arc<ControllerLookups> {
        Arc::new(ControllerLookups::new(
            frame.search_path(),
            self.files.clone(),
            self.settings.clone(),
        ))
    }
}

/// What an include adds to the running play.
pub struct Included {
    /// The file's path, or the role's name.
    pub name: String,
    pub steps: Vec<Step>,
    pub handlers: Vec<Arc<Task>>,
    pub roles: Vec<Arc<Role>>,
}

/// What could be loaded, and the mistakes that kept the rest out.
pub(crate) type Partly<T> = (T, Vec<Diagnostic>);

pub(super) fn whole<T>((loaded, errors): Partly<T>) -> Result<T, Vec<Diagnostic>> {
    if errors.is_empty() { Ok(loaded) } else { Err(errors) }
}

/// Loads one play or one include, and goes on after a mistake.
pub(super) struct Loader<'a> {
    pub project: &'a Project,
    pub errors: Vec<Diagnostic>,
    pub roles: Vec<Arc<Role>>,
    pub handlers: Vec<Arc<Task>>,
    /// The variables of the `vars_files` that can be found without a host.
    pub file_vars: NodeMap,
    /// Whether the tasks being read are handlers.
    pub in_handlers: bool,
}

impl<'a> Loader<'a> {
    pub fn new(project: &'a Project) -> Self {
        let (errors, roles, handlers, file_vars) = Default::default();
        Self { project, errors, roles, handlers, file_vars, in_handlers: false }
    }

    /// Notes an error, so that the caller can go on without the value.
    pub fn noting<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.errors.push(error)).ok()
    }

    pub fn finish(self, name: String, steps: Vec<Step>) -> Partly<Included> {
        (Included { name, steps, handlers: self.handlers, roles: self.roles }, self.errors)
    }

    /// Gives the frame its keywords, and with them its variables.
    pub fn furnish(&self, mut frame: Frame, keywords: Vec<(Keyword, Node)>) -> Result<Frame> {
        if frame.depth > MAX_DEPTH {
            return Err(Diagnostic::invalid("tasks are nested too deeply")
                .at(&frame.span)
                .hint("look for a file or role that includes itself without end"));
        }
        frame.keywords = keywords;
        frame.vars = frame.own(Keyword::Vars).map(|vars| self.variables(vars)).transpose()?;
        if let Some(debugger) = frame.own(Keyword::Debugger).filter(|d| d.as_str() != Some("never"))
        {
            let warning =
                Diagnostic::invalid("`debugger` has no effect: there is no task debugger");
            self.project.warnings().warn(warning.at(&debugger.span));
        }
        Ok(frame)
    }

    pub fn variables(&self, node: &Node) -> Result<Arc<NodeMap>> {
        let vars = match node.as_list() {
            Some(items) => {
                let form = Diagnostic::syntax("`vars` is a list", &node.span);
                self.project.warnings().legacy(form.hint("write it as a mapping"))?;
                let mut merged = NodeMap::new();
                for item in items.iter() {
                    merged.update(&*item.expect_map("an entry of `vars`")?);
                }
                Arc::new(merged)
            }
            None => node.expect_map("`vars`")?,
        };
        for (key, _) in vars.entries() {
            let named = check_variable_name(&key.unrendered().to_string());
            named.map_err(|error| error.at(&key.span))?;
        }
        Ok(vars)
    }

    /// Renders the name of something imported, with the variables that need no host.
    pub fn render_early(&self, node: &Node, frame: &Frame) -> Result<Value> {
        if node.is_literal() {
            return Ok(node.unrendered());
        }
        self.early_templar(frame).render(node).map_err(|error| {
            error.hint(
                "imports are read before any host is known; an include can use a host's variables",
            )
        })
    }

    pub fn early_templar(&self, frame: &Frame) -> Templar {
        let layers = frame.layers();
        let public: Vec<_> = self.roles.iter().flat_map(Role::with_dependencies).collect();
        let mut vars = NodeMap::clone(&self.project.base_vars);
        let defaults = public.iter().flat_map(|role| &role.defaults).chain(&layers.defaults);
        for layer in defaults.chain(frame.play_vars()) {
            vars.update(layer);
        }
        vars.update(&self.file_vars);
        let higher =
            public.iter().flat_map(|role| &role.vars).chain(&layers.vars).chain(&layers.params);
        for layer in higher.chain([&self.project.extra_vars]) {
            vars.update(layer);
        }
        vars.set("playbook_dir", path_node(frame.playbook_dir()));
        if let Some(role) = frame.role() {
            vars.set("role_path", path_node(&role.path));
            vars.set("role_name", Node::data(&role.name));
        }
        Templar::new(self.project.engine.clone(), Arc::new(vars), self.project.lookups(frame))
    }
}

fn path_node(path: &Path) -> Node {
    Node::data(&*path.to_string_lossy())
}
