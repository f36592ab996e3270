//! Templates: their syntax, and the filters, tests and lookups that they name.

use std::path::Path;

use converge_lang::template::{FileOptions, Findings, PluginKind};
use converge_lang::{Node, NodeMap, Span};

use super::Linter;

impl Linter<'_> {
    pub(super) fn templates_in(&mut self, node: &Node) {
        self.accept(self.project.engine.check_node(node));
    }

    pub(super) fn conditions(&mut self, node: &Node) {
        for condition in node.one_or_many().iter() {
            self.accept(self.project.engine.check_condition(condition));
        }
    }

    /// The first of the `readings` in which the file can be parsed counts.
    pub(super) fn template_file(&mut self, path: &Path, readings: &[FileOptions]) {
        self.seen.files.insert(path.to_owned());
        let Some(file) = self.noting(self.project.files.template(path)) else { return };
        let findings =
            readings.iter().map(|options| self.project.engine.check_file(&file, options));
        let is_unparsed = |found: &Findings| {
            found.errors.len() > found.unknown_filters.len() + found.unknown_tests.len()
        };
        self.accept(findings.min_by_key(is_unparsed).unwrap_or_default());
    }

    pub(super) fn lookup(&mut self, name: &str, span: &Span) {
        if let Err(error) = crate::lookups::check_name(name) {
            self.found.unknown.push((PluginKind::Lookup, name.to_owned(), error.at(span)));
        }
    }

    fn accept(&mut self, findings: Findings) {
        let Findings { errors, lookups, unknown_filters, unknown_tests } = findings;
        for (name, span) in &lookups {
            self.lookup(name, span);
        }
        let unknown = [(PluginKind::Filter, unknown_filters), (PluginKind::Test, unknown_tests)];
        for error in errors {
            let is_cause = |(name, span): &&(String, Span)| {
                span.range() == error.span.range() && error.message.contains(name.as_str())
            };
            let cause = unknown
                .iter()
                .find_map(|(kind, names)| Some((*kind, names.iter().find(is_cause)?)));
            match cause {
                Some((kind, (name, _))) => {
                    self.found.unknown.push((kind, name.clone(), error));
                }
                None => self.found.errors.push(error),
            }
        }
    }
}

/// The delimiters that a `template` task reads its file with. `None` if they are templated.
pub(super) fn delimiters(args: &NodeMap) -> Option<FileOptions> {
    let mut options = FileOptions::default();
    for (name, delimiter) in [
        ("block_start_string", &mut options.block_start_string),
        ("block_end_string", &mut options.block_end_string),
        ("variable_start_string", &mut options.variable_start_string),
        ("variable_end_string", &mut options.variable_end_string),
        ("comment_start_string", &mut options.comment_start_string),
        ("comment_end_string", &mut options.comment_end_string),
    ] {
        if let Some(node) = args.get(name) {
            *delimiter = node.as_str().filter(|_| node.is_literal())?.to_owned();
        }
    }
    Some(options)
}
