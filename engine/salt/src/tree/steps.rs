//! From declarations to steps: one for each name, checked against what its state takes.

use std::sync::Arc;

use converge_lang::{Diagnostic, Kind, Map, Node, NodeMap, Result, Span, Value, map, secrets};
use converge_run::TaskInfo;

use super::order::{self, Link};
use super::sls::{Block, Declaration, High};
use crate::run::slots;
use crate::states::{self, State};
use crate::{Salt, data};

/// One state function with one name. Salt calls it a chunk.
#[derive(Clone)]
pub(crate) struct Step {
    pub id: String,
    pub name: String,
    pub sls: String,
    pub env: String,
    pub state: &'static State,
    pub span: Span,
    pub arguments: Arc<NodeMap>,
    /// By the places of their targets among the steps.
    pub links: Vec<Link>,
}

impl Step {
    /// One that no tree declares, for a function that does a state's work.
    pub fn undeclared(state: &'static State, name: &str, arguments: NodeMap, env: &str) -> Self {
        let (id, name, env, arguments) =
            (name.into(), name.into(), env.into(), Arc::new(arguments));
        Self {
            id,
            name,
            sls: String::new(),
            env,
            state,
            span: Span::default(),
            arguments,
            links: Vec::new(),
        }
    }

    /// The arguments that are for its function, and not for the scheduler or a guard.
    pub fn own_arguments(&self) -> Map {
        let mut all = self.arguments.unrendered();
        all.retain(|name, _| !states::is_common(&name.to_string()));
        all
    }

    /// As a requisite names it.
    pub fn label(&self) -> String {
        format!("{}: {}", self.module(), self.id)
    }

    /// How it is reported.
    pub fn task(&self, is_handler: bool) -> Arc<TaskInfo> {
        let name = if self.id == self.name {
            self.id.clone()
        } else {
            format!("{}: {}", self.id, self.name)
        };
        let (name, action) = (secrets::mask(&name).into_owned(), self.state.name.into());
        Arc::new(TaskInfo { name, action, span: self.span.clone(), is_handler, written: None })
    }

    /// As `state.show_lowstate` gives it.
    pub fn to_value(&self) -> Value {
        let mut all = map! {
            "state" => self.module(),
            "name" => &self.name,
            "__sls__" => &self.sls,
            "__env__" => &self.env,
            "__id__" => &self.id,
        };
        all.extend(self.arguments.unrendered());
        all.extend(map! { "name" => &self.name, "fun" => self.state.name.rsplit('.').next() });
        all.into()
    }
    pub fn module(&self) -> &'static str {
        self.state.name.split('.').next().unwrap_or_default()
    }

    /// Null counts as not given.
    pub fn get(&self, name: &str) -> Option<Value> {
        self.arguments.get(name).map(Node::unrendered).filter(|value| !value.is_null())
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.get(name).map(|value| value.to_string())
    }

    pub fn texts(&self, name: &str) -> Vec<String> {
        self.get(name).as_ref().map(data::texts).unwrap_or_default()
    }

    pub fn flag(&self, name: &str, default: bool) -> bool {
        self.get(name).map_or(default, |value| value.is_truthy())
    }

    pub fn required(&self, name: &str) -> Result<String> {
        self.text(name).ok_or_else(|| self.wrong(name, "given"))
    }

    pub fn number(&self, name: &str) -> Result<Option<u64>> {
        let whole = |value: Value| value.to_whole_number()?.try_into().ok();
        self.get(name)
            .map(|value| whole(value).ok_or_else(|| self.wrong(name, "a whole number")))
            .transpose()
    }

    pub fn wrong(&self, name: &str, wanted: &str) -> Diagnostic {
        let span = self.arguments.get(name).map_or(&self.span, |node| &node.span);
        Diagnostic::invalid(format!("`{name}` of `{}` must be {wanted}", self.state.name)).at(span)
    }
}

/// The steps in the order in which they run, or every mistake that was found.
/// In a dry run a state that converge lacks is no mistake, but a step that fails.
pub(crate) fn compile(
    high: &High,
    salt: &Salt,
    is_test: bool,
) -> Result<Vec<Step>, Vec<Diagnostic>> {
    let (mut steps, mut errors) = (Vec::new(), Vec::new());
    for (id, block) in &high.blocks {
        for (module, declaration) in &block.states {
            match expand(salt, is_test, id, block, module, declaration) {
                Ok(more) => steps.extend(more),
                Err(error) => errors.push(error),
            }
        }
    }
    for step in &steps {
        errors.extend(check(step, salt));
    }
    errors.dedup_by_key(|error| error.to_string());
    if errors.is_empty() { order::arrange(steps, high) } else { Err(errors) }
}

/// What is wrong with a step's arguments.
pub(crate) fn check(step: &Step, salt: &Salt) -> Vec<Diagnostic> {
    let mut errors = step.state.check(step, salt);
    errors.extend(slots::check(step, salt).err());
    errors.extend(check_template_engine(step).err());
    errors.extend(states::module::check(step, salt).err());
    errors
}

fn check_template_engine(step: &Step) -> Result<()> {
    // A database's `template` is another database.
    let renders = step.state.takes("template")
        && !["file.absent", "postgres_database.present"].contains(&step.state.name);
    let Some(node) = step.arguments.get("template").filter(|_| renders) else { return Ok(()) };
    match node.as_str() {
        None | Some("jinja" | "") => Ok(()),
        Some(name) => {
            let message = format!("converge lacks the template engine `{name}`");
            Err(Diagnostic::new(Kind::Unsupported, message).at(&node.span).hint("there is `jinja`"))
        }
    }
}

/// The tree's own outranks converge's.
pub(crate) fn find_state(salt: &Salt, name: &str) -> Result<&'static State> {
    salt.extensions.state(name).map_or_else(|| states::find(name), Ok)
}

fn expand(
    salt: &Salt,
    is_test: bool,
    id: &str,
    block: &Block,
    module: &str,
    declaration: &Declaration,
) -> Result<Vec<Step>> {
    let span = &declaration.span;
    let nameless =
        || Diagnostic::syntax(format!("the `{module}` state of `{id}` names no function"), span);
    let function = declaration.function.as_ref().ok_or_else(nameless)?;
    let name = format!("{module}.{function}");
    let state = match find_state(salt, &name).map_err(|error| error.at(span)) {
        Err(error) if is_test => {
            salt.warnings().warn(error);
            State::lacking(&name)
        }
        found => found?,
    };
    let mut shared = declaration.arguments.clone();
    let names = match shared.remove("names") {
        Some(names) => names.expect_list("`names`")?,
        None => {
            [shared.get("name").filter(|name| !name.is_null()).cloned().unwrap_or(Node::data(id))]
                .into()
        }
    };
    let mut steps: Vec<Step> = Vec::new();
    for entry in names.iter() {
        let (own, mut arguments) = (entry.as_map(), shared.clone());
        let (name, more) = own
            .as_ref()
            .and_then(|own| own.entries().next())
            .map_or((entry, None), |(name, more)| (name, Some(more)));
        for item in more.map(Node::one_or_many).unwrap_or_default().iter() {
            arguments.update(&*item.expect_map("an argument")?);
        }
        let name = name.unrendered().to_string();
        if !steps.iter().any(|step| step.name == name) {
            let (sls, env, arguments) = (block.sls.clone(), block.env.clone(), Arc::new(arguments));
            steps.push(Step {
                id: id.into(),
                name,
                sls,
                env,
                state,
                span: span.clone(),
                arguments,
                links: vec![],
            });
        }
    }
    Ok(steps)
}

/// The steps of one ID, and those that they wait for.
pub(crate) fn only(mut steps: Vec<Step>, id: &str) -> Result<Vec<Step>> {
    let mut is_kept: Vec<_> = steps.iter().map(|step| step.id == id).collect();
    if !is_kept.contains(&true) {
        return Err(Diagnostic::new(Kind::NotFound, format!("there is no ID `{id}`"))
            .suggest(id, steps.iter().map(|step| &step.id)));
    }
    for index in (0..steps.len()).rev() {
        if is_kept[index] {
            steps[index]
                .links
                .iter()
                .filter(|link| link.orders())
                .for_each(|link| is_kept[link.target] = true);
        }
    }
    for step in &mut steps {
        step.links.retain(|link| is_kept[link.target]);
        for link in &mut step.links {
            link.target = is_kept[..link.target].iter().filter(|kept| **kept).count()
        }
    }
    Ok(steps
        .into_iter()
        .zip(is_kept)
        .filter(|(_, is_kept)| *is_kept)
        .map(|(step, _)| step)
        .collect())
}
