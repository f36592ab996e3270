//! What can be told about templates without any variables.

use std::sync::Arc;

use super::compile::{Form, Notice};
use super::conditions::{Wording, not_boolean};
use super::place::Origin;
use super::run::Operation;
use super::templar::is_template;
use super::{Engine, FileOptions, builtins};
use crate::{Node, NodeKind, SourceFile, Span, Value};

#[derive(Debug, Default)]
pub struct Findings {
    pub errors: Vec<crate::Diagnostic>,
    /// The lookups that are called by a literal name.
    pub lookups: Vec<(String, Span)>,
}

impl Engine {
    /// Every template within the node.
    pub fn check_node(&self, node: &Node) -> Findings {
        let mut findings = Findings::default();
        let mut waiting = vec![node];
        while let Some(node) = waiting.pop() {
            match &node.kind {
                NodeKind::Text(text) if is_template(text) => {
                    self.check(
                        &Origin::Node(text.clone(), node.span.clone()),
                        Form::Inline,
                        &mut findings,
                    );
                }
                NodeKind::List(items) => waiting.extend(items.iter().rev()),
                NodeKind::Map(map) => waiting.extend(map.entries().rev().map(|(_, value)| value)),
                _ => {}
            }
        }
        findings
    }

    /// One condition.
    pub fn check_condition(&self, node: &Node) -> Findings {
        let mut findings = Findings::default();
        let form = match &node.kind {
            NodeKind::Text(text) => {
                let text = text.trim().into();
                self.wording(&text, &node.span).map(|wording| match wording {
                    Wording::Empty => None,
                    Wording::Expression => Some((text, Form::Condition)),
                    Wording::Template => Some((text, Form::Inline)),
                })
            }
            NodeKind::Data(Value::Bool(_) | Value::Null | Value::Str(_)) => Ok(None),
            _ => self.warnings().legacy(not_boolean(node.describe(), &node.span)).map(|()| None),
        };
        match form {
            Ok(Some((text, form))) => {
                self.check(&Origin::Node(text, node.span.clone()), form, &mut findings)
            }
            Ok(None) => {}
            Err(error) => findings.errors.push(error),
        }
        findings
    }

    /// A template file with the usual delimiters, or those of its `#jinja2:` line.
    pub fn check_file(&self, file: &Arc<SourceFile>) -> Findings {
        let mut findings = Findings::default();
        if FileOptions::default().finds_template(file.text()) {
            self.check(&Origin::File(file.clone()), Form::File, &mut findings);
        }
        findings
    }

    fn check(&self, origin: &Origin, form: Form, findings: &mut Findings) {
        let program = match self.program(origin, &form.into()) {
            Ok(program) => program,
            Err(error) => return findings.errors.push(error),
        };
        let filter = |name: &str, span: Span| {
            builtins::require_filter(name, self.warnings(), &|| span.clone()).err()
        };
        let test = |name: &str, span: Span| {
            builtins::require_test(name).err().map(|error| error.at(&span))
        };
        for site in &program.sites {
            let span = || origin.span(site.range.clone());
            match &site.operation {
                Operation::Filter(None, name, _) => findings.errors.extend(filter(name, span())),
                Operation::Test(None, name, _) => findings.errors.extend(test(name, span())),
                Operation::Embedded(text) => {
                    self.check(&Origin::Node(text.clone(), span()), Form::Inline, findings)
                }
                _ => {}
            }
        }
        for notice in &program.notices {
            match notice {
                Notice::FilterName(name, range) => {
                    findings.errors.extend(filter(name, origin.span(range.clone())))
                }
                Notice::TestName(name, range) => {
                    findings.errors.extend(test(name, origin.span(range.clone())))
                }
                Notice::Lookup(name, range) => {
                    findings.lookups.push((name.clone(), origin.span(range.clone())))
                }
                Notice::Legacy(_) | Notice::Deprecated(_) => {}
            }
        }
        findings.errors.sort_by_key(|error| error.span.range().start);
    }
}
