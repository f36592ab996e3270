//! Bare expressions: `when` and its kin, and `debug`'s `var`.

use std::sync::Arc;

use super::authorship::{self, Author};
use super::compile::Form;
use super::object::{Flattening, Object, Outcome};
use super::place::Origin;
use super::templar::{misplaced_omit, needed_at};
use super::{Engine, Templar, run};
use crate::node::has_template;
use crate::{Diagnostic, Node, NodeKind, Result, Span, Value};

/// How the text of a condition is to be read.
pub(super) enum Wording {
    Empty,
    Expression,
    /// A template, whose result may be an expression in turn.
    Template,
}

impl Templar {
    /// One entry of `when`, `until`, `failed_when`, `changed_when` or `assert`'s `that`.
    pub fn condition(&self, node: &Node) -> Result<bool> {
        self.decide(node).map_err(|stop| needed_at(stop.diagnostic(), &node.span))
    }

    /// The conditions in `assert`'s `that`, which may be one template that gives a list of them.
    pub fn assertions(&self, that: &Node) -> Result<Arc<[Node]>> {
        match &that.kind {
            NodeKind::Text(text) if is_wrapped(text.trim()) => {
                Ok(self.render_loop(that)?.as_list().unwrap_or_else(|| that.one_or_many()))
            }
            NodeKind::Data(Value::Null) => self
                .engine()
                .warnings()
                .broken_condition(empty(&that.span))
                .map(|()| Arc::default()),
            _ => Ok(that.one_or_many()),
        }
    }

    /// A bare expression, or a template that gives one.
    pub fn evaluate(&self, node: &Node) -> Result<Value> {
        self.evaluate_or_omit(node)?.ok_or_else(|| misplaced_omit(&node.span))
    }

    /// The same, with `None` for `omit`.
    pub fn evaluate_or_omit(&self, node: &Node) -> Result<Option<Value>> {
        let evaluated = match &node.kind {
            NodeKind::Text(text) if !has_template(text) => {
                self.expression(text, Form::Expression, &node.span)
            }
            _ => self.indirect(node, Form::Expression).and_then(|(result, was_expression)| {
                if !was_expression {
                    let error = Diagnostic::invalid(format!(
                        "expected an expression, not {}",
                        result.describe()
                    ));
                    self.engine()
                        .warnings()
                        .legacy(error.hint("leave out the braces").at(&node.span))?;
                }
                Ok(result)
            }),
        };
        let object = evaluated.map_err(|stop| needed_at(stop.diagnostic(), &node.span))?;
        self.result(&object, Flattening::default(), &node.span)
    }

    fn decide(&self, node: &Node) -> Outcome<bool> {
        let span = &node.span;
        let result = match &node.kind {
            NodeKind::Data(Value::Null) => return Ok(true),
            NodeKind::Text(text) => {
                let text =
                    if text.trim().len() == text.len() { text.clone() } else { text.trim().into() };
                match self.engine().wording(&text, span)? {
                    Wording::Empty => return Ok(true),
                    Wording::Expression => self.expression(&text, Form::Condition, span)?,
                    Wording::Template => {
                        let (result, was_expression) =
                            self.indirect(&Node::text(text, span), Form::Condition)?;
                        if !was_expression {
                            self.engine().warnings().deprecated(needless_braces(span));
                        }
                        result
                    }
                }
            }
            _ => self.indirect(node, Form::Condition)?.0,
        };
        let is_true = result.is_truthy()?;
        if !matches!(result, Object::Bool(_)) {
            self.engine().warnings().broken_condition(not_boolean(&result.describe(), span))?;
        }
        Ok(is_true)
    }

    fn expression(&self, text: &Arc<str>, form: Form, span: &Span) -> Outcome<Object> {
        run::run(self, Origin::Node(text.clone(), span.clone()), &form.into())
    }

    /// Renders the node. If that gives the author's own text, evaluates it too, and says so.
    fn indirect(&self, node: &Node, form: Form) -> Outcome<(Object, bool)> {
        let (rendered, texts) = authorship::watch(|| self.object(node));
        let Some(text) =
            rendered.present()?.as_str().map(str::trim).filter(|text| !text.is_empty())
        else {
            return Ok((rendered, false));
        };
        let form = match texts.author_of(rendered.as_str().unwrap_or(text)) {
            Author::Proven => form,
            Author::Assembled => {
                self.engine().warnings().legacy(assembled(&node.span))?;
                // Its parts were rendered once already.
                Form::Expression
            }
            Author::Unknown => return Err(foreign(&node.span).into()),
        };
        Ok((self.expression(&text.into(), form, &node.span)?, true))
    }
}

impl Engine {
    /// `text` has no white space at its ends.
    pub(super) fn wording(&self, text: &Arc<str>, span: &Span) -> Result<Wording> {
        if text.is_empty() {
            return self.warnings().broken_condition(empty(span)).map(|()| Wording::Empty);
        }
        if !has_template(text) {
            return Ok(Wording::Expression);
        }
        if is_wrapped(text) {
            return Ok(Wording::Template);
        }
        match self.program(&Origin::Node(text.clone(), span.clone()), &Form::Condition.into()) {
            Ok(_) => Ok(Wording::Expression),
            Err(_) => self.warnings().legacy(assembled(span)).map(|()| Wording::Template),
        }
    }
}

fn is_wrapped(text: &str) -> bool {
    ["{{", "{%", "{#"].iter().any(|start| text.starts_with(start))
        && ["}}", "%}", "#}"].iter().any(|end| text.ends_with(end))
}

pub(super) fn not_boolean(found: &str, span: &Span) -> Diagnostic {
    Diagnostic::invalid(format!("a condition must be true or false, not {found}"))
        .at(span)
        .hint("add `| bool`, `| length > 0` or `is truthy`")
}

fn empty(span: &Span) -> Diagnostic {
    Diagnostic::invalid("Empty conditional expression").at(span).hint("write `true`, or remove it")
}

fn needless_braces(span: &Span) -> Diagnostic {
    Diagnostic::invalid("a condition should not be surrounded by templating delimiters")
        .at(span)
        .hint("leave the braces out; they are deprecated")
}

fn assembled(span: &Span) -> Diagnostic {
    Diagnostic::invalid("untrusted template or expression: it is put together by a template")
        .at(span)
        .hint("write variables without braces, as in `port == 80` or `vars[name] is defined`")
}

fn foreign(span: &Span) -> Diagnostic {
    Diagnostic::invalid(
        "untrusted template or expression: text that may not come from the playbook is never run",
    )
    .at(span)
    .hint("write variables without braces, as in `result.stdout == 'yes'`")
}
