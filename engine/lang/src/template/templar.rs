//! Rendering nodes and files with one set of variables.

use std::sync::Arc;

use super::compile::{Form, Reading};
use super::object::{Dict, Flattening, List, Object, Outcome, Shape, Slot, Stop};
use super::options::has_header;
use super::place::Origin;
use super::{Engine, FileOptions, LookupCall, Lookups, authorship, builtins, run, trail};
use crate::node::has_template;
use crate::scope::{Binding, Scope, Stacked};
use crate::{Diagnostic, Map, Node, NodeKind, NodeMap, Result, SourceFile, Span, Value};

/// Cheap to make and to clone. Its methods block while a lookup does.
#[derive(Clone)]
pub struct Templar(Arc<Parts>);

struct Parts {
    engine: Arc<Engine>,
    scope: Arc<dyn Scope>,
    lookups: Arc<dyn Lookups>,
}

impl Templar {
    pub fn new(engine: Arc<Engine>, scope: Arc<dyn Scope>, lookups: Arc<dyn Lookups>) -> Self {
        Self(Arc::new(Parts { engine, scope, lookups }))
    }

    pub fn scope(&self) -> &Arc<dyn Scope> {
        &self.0.scope
    }

    pub fn engine(&self) -> &Arc<Engine> {
        &self.0.engine
    }

    /// With `top` laid over the variables.
    #[must_use]
    pub fn with_vars(&self, top: NodeMap) -> Templar {
        self.within(Arc::new(Stacked { top, below: self.0.scope.clone() }))
    }

    /// Renders at every depth, and leaves out entries that are `omit`. Keys stay as written.
    pub fn render(&self, node: &Node) -> Result<Value> {
        self.render_or_omit(node)?.ok_or_else(|| misplaced_omit(&node.span))
    }

    /// As [`Templar::render`], with `None` for `omit`.
    pub fn render_or_omit(&self, node: &Node) -> Result<Option<Value>> {
        self.result(&self.object(node), Flattening::default(), &node.span)
    }

    /// As [`Templar::render_or_omit`], with the keys of a mapping that were left out for `omit`.
    pub fn render_with_omitted_keys(&self, node: &Node) -> Result<(Option<Value>, Vec<Value>)> {
        let object = self.object(node);
        let value = self.result(&object, Flattening::default(), &node.span)?;
        let Object::Dict(dict) = object else { return Ok((value, Vec::new())) };
        let omitted = dict.iter().filter(|(_, value)| matches!(value, Object::Omit));
        Ok((value, omitted.map(|(key, _)| key).collect()))
    }

    /// The value of a task's `loop`, in which the author's own plain strings are still text, so
    /// that they can serve as conditions. Keys that `dict2items` gives are rendered, as in Ansible.
    pub fn render_loop(&self, node: &Node) -> Result<Node> {
        Self::keeping_authorship(&node.span, || trail::in_loop(|| self.render(node)))
    }

    /// What `render` gives, with the author's own plain strings as text and all else as data.
    pub fn keeping_authorship(span: &Span, render: impl FnOnce() -> Result<Value>) -> Result<Node> {
        let (value, texts) = authorship::watch(render);
        Ok(texts.node_of(&value?, span))
    }

    /// A variable's value. `None` if there is no such variable, or it is `omit`.
    pub fn variable(&self, name: &str) -> Result<Option<Value>> {
        let found = self.find_variable(name);
        found.map_or(Ok(None), |found| self.result(&found, Flattening::default(), &Span::default()))
    }

    /// The items of `with_NAME: terms`.
    pub fn loop_lookup(&self, name: &str, terms: &Node) -> Result<Vec<Value>> {
        let flattening = Flattening {
            drops_undefined: builtins::short_name(name) == "first_found",
            renders_keys: builtins::short_name(name) == "dict",
            ..Flattening::default()
        };
        let rendered =
            trail::in_loop(|| self.result(&self.object(terms), flattening, &terms.span))?;
        let values = match rendered.ok_or_else(|| misplaced_omit(&terms.span))? {
            Value::List(items) => items.to_vec(),
            single => vec![single],
        };
        let call =
            LookupCall { name: name.into(), terms: values, options: Map::new(), from_loop: true };
        self.0.lookups.lookup(call, self).map_err(|error| error.at(&terms.span))
    }

    /// The text that the `template` module writes.
    pub fn render_file(&self, file: &Arc<SourceFile>, options: &FileOptions) -> Result<String> {
        let whole = Span::new(file, 0..0);
        let mut text = String::new();
        match self.file_object(file, options)? {
            Object::Omit => return Err(misplaced_omit(&whole)),
            Object::Null => {}
            result => result.print(&mut text).map_err(|stop| stop.diagnostic().at(&whole))?,
        }
        Ok(text)
    }

    /// What the `template` lookup gives: a file with a single expression keeps that one's type.
    pub fn render_file_value(
        &self,
        file: &Arc<SourceFile>,
        options: &FileOptions,
    ) -> Result<Value> {
        let whole = Span::new(file, 0..0);
        let result =
            self.result(&self.file_object(file, options)?, Flattening::default(), &whole)?;
        result.ok_or_else(|| misplaced_omit(&whole))
    }

    fn file_object(&self, file: &Arc<SourceFile>, options: &FileOptions) -> Outcome<Object> {
        // Salt leaves even plain text to Jinja, which changes its line ends.
        if !options.finds_template(file.text()) && !self.engine().is_salt() {
            return Ok(file.text().into());
        }
        let reading = Reading { options: Some(Arc::new(options.clone())), ..Form::File.into() };
        run::run(self, Origin::File(file.clone()), &reading)
    }

    pub(super) fn lookups(&self) -> &dyn Lookups {
        &*self.0.lookups
    }

    /// The same, with other variables.
    #[must_use]
    pub fn within(&self, scope: Arc<dyn Scope>) -> Templar {
        Self::new(self.0.engine.clone(), scope, self.0.lookups.clone())
    }

    pub(super) fn find_variable(&self, name: &str) -> Option<Object> {
        Some(self.bound(self.0.scope.get(name)?))
    }

    pub(super) fn bound(&self, binding: Binding) -> Object {
        match binding {
            Binding::Node(node) => self.object(&node),
            Binding::Scopes(scopes) => Dict::of_scopes(scopes, self.clone()).into(),
        }
    }

    /// Renders a node's top level. What is within is rendered when it is read, and a failure is a hole.
    pub(super) fn object(&self, node: &Node) -> Object {
        match &node.kind {
            NodeKind::Data(value) => value.clone().into(),
            NodeKind::Unknown(cause) => Object::Hole(cause.clone().into()),
            NodeKind::Text(text) if is_template(text) => {
                self.render_text(text, &node.span).unwrap_or_else(Stop::deferred)
            }
            NodeKind::Text(text) => {
                authorship::note_written(text);
                Object::Str(text.clone())
            }
            NodeKind::Vault(armoured) => match self.0.engine.open_vault(armoured) {
                Ok(plain) => plain.into(),
                Err(error) => super::object::Hole::sealed(armoured.clone(), error.at(&node.span)),
            },
            NodeKind::List(items) => {
                let slots = items.iter().map(|item| Slot::Node(item.clone(), self.clone()));
                List::from_slots(Shape::List, slots.collect()).into()
            }
            NodeKind::Map(map) => Dict::from_nodes(map.clone(), self.clone()).into(),
        }
    }

    pub(super) fn render_text(&self, text: &Arc<str>, span: &Span) -> Outcome<Object> {
        let identity = (text.as_ptr().addr(), Arc::as_ptr(&self.0.scope).addr());
        let render =
            || run::run(self, Origin::Node(text.clone(), span.clone()), &Form::Inline.into());
        trail::once(identity, render).unwrap_or_else(|| {
            let error = Diagnostic::invalid("a variable refers to itself").at(span);
            Err(error.hint("give the new value a name of its own, or use `set_fact`").into())
        })
    }

    /// The plain value of what was rendered for `span`, or `None` for `omit`.
    pub(super) fn result(
        &self,
        object: &Object,
        mut flattening: Flattening,
        span: &Span,
    ) -> Result<Option<Value>> {
        if let Object::Omit = object {
            return Ok(None);
        }
        let value = flattening.value(object).map_err(|stop| needed_at(stop.diagnostic(), span))?;
        if let Some(form) = flattening.met_legacy {
            self.0.engine.warnings().legacy(form.at(span))?;
        }
        Ok(Some(value))
    }
}

pub(super) fn is_template(text: &str) -> bool {
    has_template(text) || has_header(text)
}

pub(super) fn misplaced_omit(span: &Span) -> Diagnostic {
    Diagnostic::invalid("`omit` cannot be used here").at(span)
}

/// An error within a variable's definition also shows where the variable was wanted.
pub(super) fn needed_at(error: Diagnostic, span: &Span) -> Diagnostic {
    let is_elsewhere = error.span.file().zip(span.file()).is_some_and(|(failed, wanted)| {
        !Arc::ptr_eq(failed, wanted) || !span.range().contains(&error.span.range().start)
    });
    if is_elsewhere && !span.range().is_empty() {
        error.note("needed here", span)
    } else {
        error.at(span)
    }
}
