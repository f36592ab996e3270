//! YAML and TOML inventories: a tree of groups with `hosts`, `vars` and `children`.

use std::sync::Arc;

use converge_lang::value::Timestamp;
use converge_lang::{Diagnostic, Node, NodeMap, Result, SourceFile, Span, Value, Warnings};

use super::Statement;

pub fn yaml(groups: &NodeMap, warnings: &Warnings) -> Result<Vec<Statement>> {
    let mut reader = Reader { statements: Vec::new(), warnings, takes_lists: false };
    groups.entries().try_for_each(|(name, body)| reader.group(name, body))?;
    Ok(reader.statements)
}

pub fn toml(file: &Arc<SourceFile>, warnings: &Warnings) -> Result<Vec<Statement>> {
    let table: toml::Table = file.text().parse().map_err(|error: toml::de::Error| {
        Diagnostic::syntax(error.message(), &Span::new(file, error.span().unwrap_or_default()))
    })?;
    let top = from_toml(&table.into(), &Span::new(file, 0..0)).expect_map("an inventory")?;
    let mut reader = Reader { statements: Vec::new(), warnings, takes_lists: true };
    top.entries().try_for_each(|(name, body)| reader.group(name, body))?;
    Ok(reader.statements)
}

fn from_toml(value: &toml::Value, span: &Span) -> Node {
    let data = |value: Value| Node::data(value).at(span);
    match value {
        toml::Value::String(text) => Node::text(text.as_str(), span),
        toml::Value::Integer(number) => data((*number).into()),
        toml::Value::Float(number) => data((*number).into()),
        toml::Value::Boolean(flag) => data((*flag).into()),
        toml::Value::Datetime(moment) => {
            let text = moment.to_string();
            data(Timestamp::parse(&text).map_or(text.into(), Value::Timestamp))
        }
        toml::Value::Array(items) => {
            Node::list(items.iter().map(|item| from_toml(item, span)).collect::<Vec<_>>(), span)
        }
        toml::Value::Table(table) => {
            let entries = table.iter().map(|(key, item)| (data(key.into()), from_toml(item, span)));
            Node::map(entries.collect(), span)
        }
    }
}

struct Reader<'a> {
    statements: Vec<Statement>,
    warnings: &'a Warnings,
    /// Whether `children` is a list of names.
    takes_lists: bool,
}

impl Reader<'_> {
    fn group(&mut self, key: &Node, body: &Node) -> Result<()> {
        let name = key.expect_str("a group's name")?;
        let sections = match body.expect_map(&format!("the group `{name}`")) {
            Ok(sections) => sections,
            Err(problem) => {
                self.warnings.warn(problem.hint("it is left out"));
                return Ok(());
            }
        };
        self.statements.push(Statement::group(name, Arc::default(), &key.span));
        for (section, content) in sections.entries() {
            match &*section.unrendered().to_string() {
                "vars" => {
                    let vars = self.entries("vars", content)?;
                    self.statements.push(Statement::group(name, vars, &key.span));
                }
                "hosts" => self.hosts(name, content)?,
                "children" => {
                    for (child, body) in self.entries("children", content)?.entries() {
                        self.group(child, body)?;
                        let written = child.expect_str("a group's name")?;
                        self.statements.push(Statement::child(name, written, &child.span));
                    }
                }
                other => self.warnings.warn(
                    Diagnostic::syntax(format!("`{other}` is ignored in a group"), &section.span)
                        .hint("a group has `hosts`, `vars` and `children`"),
                ),
            }
        }
        Ok(())
    }

    fn hosts(&mut self, group: &str, content: &Node) -> Result<()> {
        for (host, vars) in self.entries("hosts", content)?.entries() {
            let written = (host.expect_str("a host's name"))
                .map_err(|error| error.hint("put the name in quotation marks"))?;
            let vars = match vars.as_map() {
                Some(vars) => vars,
                None if !vars.unrendered().is_truthy() => Arc::default(),
                None => return Err(vars.mismatch("a host's variables", "a mapping")),
            };
            self.statements.push(Statement::hosts(written, group, vars, &host.span)?);
        }
        Ok(())
    }

    /// A section's entries. A single name stands for a mapping with that one key.
    fn entries(&self, section: &str, content: &Node) -> Result<Arc<NodeMap>> {
        let is_list = self.takes_lists && section == "children" && content.as_list().is_some();
        if is_list || content.as_str().is_some() {
            let alone = |name: &Node| (name.clone(), Node::data(Value::Null));
            return Ok(Arc::new(content.one_or_many().iter().map(alone).collect()));
        }
        (content.expect_map(&format!("`{section}`")))
            .map_err(|error| error.hint("write each entry as `name:`, without a dash"))
    }
}
