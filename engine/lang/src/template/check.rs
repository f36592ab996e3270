//! What can be told about templates without any variables.

use std::sync::Arc;

use super::compile::{Form, Notice, Reading};
use super::conditions::{Wording, not_boolean};
use super::place::Origin;
use super::run::Operation;
use super::templar::is_template;
use super::{Engine, FileOptions, builtins, dialect};
use crate::{Node, NodeKind, SourceFile, Span, Value};

#[derive(Debug, Default)]
pub struct Findings {
    pub errors: Vec<crate::Diagnostic>,
    /// The lookups that are called by a literal name.
    pub lookups: Vec<(String, Span)>,
    /// The filters that there are none of. Each has an error at the same place.
    pub unknown_filters: Vec<(String, Span)>,
    /// The same for tests.
    pub unknown_tests: Vec<(String, Span)>,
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
                        Form::Inline.into(),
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
                self.check(&Origin::Node(text, node.span.clone()), form.into(), &mut findings)
            }
            Ok(None) => {}
            Err(error) => findings.errors.push(error),
        }
        findings
    }

    /// A template file with these delimiters, or those of its `#jinja2:` line.
    pub fn check_file(&self, file: &Arc<SourceFile>, options: &FileOptions) -> Findings {
        let mut findings = Findings::default();
        if options.finds_template(file.text()) {
            let reading = Reading { options: Some(Arc::new(options.clone())), ..Form::File.into() };
            self.check(&Origin::File(file.clone()), reading, &mut findings);
        }
        findings
    }

    fn check(&self, origin: &Origin, reading: Reading, findings: &mut Findings) {
        let program = match self.program(origin, &reading) {
            Ok(program) => program,
            Err(error) => return findings.errors.push(error),
        };
        for site in &program.sites {
            let span = || origin.span(site.range.clone());
            match &site.operation {
                Operation::Filter(None, name, _) => self.check_filter(name, span(), findings),
                Operation::Test(None, name, _) => check_test(name, span(), findings),
                Operation::Embedded(text) => {
                    self.check(&Origin::Node(text.clone(), span()), Form::Inline.into(), findings)
                }
                _ => {}
            }
        }
        for notice in &program.notices {
            match notice {
                Notice::FilterName(name, range) => {
                    self.check_filter(name, origin.span(range.clone()), findings)
                }
                Notice::TestName(name, range) => {
                    check_test(name, origin.span(range.clone()), findings)
                }
                Notice::Lookup(name, range) => {
                    findings.lookups.push((name.clone(), origin.span(range.clone())))
                }
                Notice::Legacy(_) | Notice::Deprecated(_) => {}
            }
        }
        findings.errors.sort_by_key(|error| error.span.range().start);
    }

    fn check_filter(&self, name: &str, span: Span, findings: &mut Findings) {
        let found = match self.is_salt() {
            // The caller knows which of the others are Salt's own.
            true => dialect::filter(name).ok_or_else(|| dialect::unknown_filter(name).at(&span)),
            false => builtins::require_filter(name, self.warnings(), &|| span.clone()),
        };
        if let Err(error) = found {
            findings.errors.push(error);
            findings.unknown_filters.push((name.to_owned(), span));
        }
    }
}

fn check_test(name: &str, span: Span, findings: &mut Findings) {
    if let Err(error) = builtins::require_test(name) {
        findings.errors.push(error.at(&span));
        findings.unknown_tests.push((name.to_owned(), span));
    }
}
