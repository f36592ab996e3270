//! INI inventories: `[group]`, `[group:vars]` and `[group:children]`.

use std::collections::HashSet;
use std::sync::Arc;

use converge_lang::{Diagnostic, Node, NodeMap, Result, SourceFile, Span, shell};
use indexmap::IndexMap;

use super::{Statement, literal};

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Hosts,
    Vars,
    Children,
}

struct Reader<'a> {
    is_known: &'a dyn Fn(&str) -> bool,
    statements: Vec<Statement>,
    group: &'a str,
    section: Section,
    defined: HashSet<&'a str>,
    /// Groups that are named but not yet defined: where first, and the statements that wait.
    awaited: IndexMap<&'a str, (Span, Vec<Statement>)>,
}

/// `is_known` says which groups earlier sources defined.
pub fn ini(file: &Arc<SourceFile>, is_known: &dyn Fn(&str) -> bool) -> Result<Vec<Statement>> {
    let mut reader = Reader {
        is_known,
        statements: Vec::new(),
        group: "ungrouped",
        section: Section::Hosts,
        defined: HashSet::new(),
        awaited: IndexMap::new(),
    };
    for (line, span) in crate::ini::lines(file) {
        reader.read(line.trim(), &span)?;
    }
    let Some((name, (span, _))) = reader.awaited.first() else { return Ok(reader.statements) };
    Err(Diagnostic::syntax(format!("no section defines the group `{name}`"), span)
        .suggest(name, &reader.defined)
        .hint(format!("add the line `[{name}]`, even if the group has no hosts")))
}

/// A name without spaces or `:`, followed by nothing but a comment.
fn is_name_alone(name: &str, rest: &str) -> bool {
    let rest = rest.trim_start();
    !name.is_empty()
        && !name.contains(|c: char| c == ':' || c == ']' || c.is_whitespace())
        && (rest.is_empty() || rest.starts_with('#'))
}

fn header(line: &str) -> Option<(&str, &str)> {
    let (inside, rest) = line.strip_prefix('[')?.split_once(']')?;
    let (name, kind) = inside.split_once(':').unwrap_or((inside, "hosts"));
    let is_word = !kind.is_empty() && kind.chars().all(|c| c.is_alphanumeric() || c == '_');
    (is_word && is_name_alone(name, rest)).then_some((name, kind))
}

impl<'a> Reader<'a> {
    fn read(&mut self, line: &'a str, span: &Span) -> Result<()> {
        if line.is_empty() || line.starts_with(['#', ';']) {
            return Ok(());
        }
        if let Some((name, kind)) = header(line) {
            return self.open(name, kind, span);
        }
        if line.starts_with('[') && line.ends_with(']') {
            return Err(Diagnostic::syntax("this is not a valid section header", span)
                .hint("a group's name has no spaces"));
        }
        match self.section {
            Section::Hosts => self.read_host(line, span),
            Section::Children => self.read_child(line, span),
            Section::Vars => {
                let vars = NodeMap::from_iter([assignment(line, span, str::trim)?]);
                self.statements.push(Statement::group(self.group, vars.into(), span));
                Ok(())
            }
        }
    }

    fn is_defined(&self, group: &str) -> bool {
        self.defined.contains(group) || (self.is_known)(group)
    }

    fn await_group(&mut self, group: &'a str, span: &Span) -> &mut Vec<Statement> {
        &mut self.awaited.entry(group).or_insert_with(|| (span.clone(), Vec::new())).1
    }

    fn open(&mut self, name: &'a str, kind: &str, span: &Span) -> Result<()> {
        self.group = name;
        self.section = match kind {
            "hosts" => Section::Hosts,
            "vars" => Section::Vars,
            "children" => Section::Children,
            _ => {
                return Err(Diagnostic::syntax(format!("`{kind}` is not a kind of section"), span)
                    .suggest(kind, ["hosts", "vars", "children"]));
            }
        };
        self.statements.push(Statement::group(name, Arc::default(), span));
        if self.section != Section::Vars {
            self.defined.insert(name);
            self.statements.extend(self.awaited.swap_remove(name).into_iter().flat_map(|a| a.1));
        } else if !self.is_defined(name) {
            self.await_group(name, span);
        }
        Ok(())
    }

    fn read_child(&mut self, line: &'a str, span: &Span) -> Result<()> {
        let (name, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        if !is_name_alone(name, rest) {
            return Err(Diagnostic::syntax("expected the name of one group", span));
        }
        let statement = Statement::child(self.group, name, span);
        match self.is_defined(name) {
            true => self.statements.push(statement),
            false => self.await_group(name, span).push(statement),
        }
        Ok(())
    }

    fn read_host(&mut self, line: &str, span: &Span) -> Result<()> {
        let words = shell::split_before_comment(line)
            .map_err(|error| Diagnostic::syntax(error.to_string(), span))?;
        let Some((name, assignments)) = words.split_first() else { return Ok(()) };
        if name == "---" || (name.ends_with(':') && !name.ends_with("::")) {
            return Err(Diagnostic::syntax(format!("`{name}` is not a host's name"), span)
                .hint("if this file is YAML, its name must end in `.yaml` or `.yml`"));
        }
        let vars = assignments.iter().map(|word| assignment(word, &span.narrowed_to(word), |s| s));
        let vars = Arc::new(vars.collect::<Result<NodeMap>>()?);
        self.statements.push(Statement::hosts(name, self.group, vars, span)?);
        Ok(())
    }
}

fn assignment(text: &str, span: &Span, tidy: fn(&str) -> &str) -> Result<(Node, Node)> {
    let (name, value) = text.split_once('=').ok_or_else(|| {
        Diagnostic::syntax("expected a variable, written `key=value`", span)
            .hint("on a host's line, put quotation marks around a value with spaces")
    })?;
    let value = tidy(value);
    let value = literal::parse(value, span).unwrap_or_else(|| Node::text(value, span));
    Ok((Node::data(tidy(name)).at(span), value))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(converge_test_support::seeded(512))]

        #[test]
        fn every_error_has_a_position(
            text in "((\\[[ab](:vars|:children)?\\]|[\\[\\]ab:=#;'\"\\\\1é ]{0,9})\r?\n){0,5}"
        ) {
            let error = ini(&SourceFile::new("hosts", text), &|_| false).err();
            prop_assert!(error.is_none_or(|error| error.span.file().is_some()));
        }
    }
}
