//! Inventory scripts: programs that print JSON when asked with `--list`.

use std::collections::HashSet;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;

use converge_lang::{Node, NodeMap, Result, SourceFile, json, source};

use super::Statement;
use crate::program;

pub fn script(path: &Path) -> Result<Vec<Statement>> {
    listing(&*ask(path, &["--list"])?, |host| ask(path, &["--host", host]))
}

/// What a script prints for `--list`. `ask_for` gives a host's variables if that has none at all.
pub fn listing(
    top: &NodeMap,
    ask_for: impl Fn(&str) -> Result<Arc<NodeMap>>,
) -> Result<Vec<Statement>> {
    let meta = top.get("_meta").map(|meta| meta.expect_map("`_meta`")).transpose()?;
    let hostvars = meta.and_then(|meta| Some(meta.get("hostvars")?.expect_map("`hostvars`")));
    let hostvars = hostvars.transpose()?;
    let mut statements = Vec::new();
    for (key, body) in top.entries().filter(|(key, _)| key.as_str() != Some("_meta")) {
        read_group(key, body, &mut statements)?;
    }
    let mut asked = HashSet::new();
    for statement in &mut statements {
        let Statement::Hosts { names, vars, .. } = statement else { continue };
        let Some(name) = names.first().filter(|name| asked.insert(name.to_string())) else {
            continue;
        };
        *vars = match hostvars.as_ref().map(|hostvars| hostvars.get(name)) {
            Some(Some(vars)) => vars.expect_map("a host's variables")?,
            Some(None) => continue,
            None => ask_for(name)?,
        };
    }
    Ok(statements)
}

fn ask(path: &Path, arguments: &[&str]) -> Result<Arc<NodeMap>> {
    let printed = program::output(Command::new(path).args(arguments).stderr(Stdio::inherit()))?;
    let label = format!("<output of {} {}>", path.display(), arguments.join(" "));
    let file = SourceFile::new(&label, source::decode(label.as_ref(), &printed)?);
    if file.text().trim().is_empty() && arguments != ["--list"] {
        return Ok(Arc::default());
    }
    json::parse_source(&file)?.expect_map("an inventory script's output")
}

fn read_group(key: &Node, body: &Node, statements: &mut Vec<Statement>) -> Result<()> {
    let group = key.expect_str("a group's name")?;
    let (mut hosts, mut children) = (Arc::default(), Arc::default());
    let mut vars = Arc::default();
    match body.as_map() {
        None => hosts = body.expect_list("a group")?,
        Some(map) if ["hosts", "vars", "children"].iter().any(|name| map.contains(name)) => {
            let list = |name| map.get(name).map(|node| node.expect_list(&format!("`{name}`")));
            hosts = list("hosts").unwrap_or(Ok(hosts))?;
            children = list("children").unwrap_or(Ok(children))?;
            vars = map.get("vars").map_or(Ok(vars), |vars| vars.expect_map("`vars`"))?;
        }
        // An old short form: a group with one host of the same name.
        Some(map) => (hosts, vars) = (Arc::new([key.clone()]), map),
    }
    statements.push(Statement::group(group, vars, &key.span));
    for host in hosts.iter() {
        let names = vec![host.expect_str("a host's name")?.to_owned()];
        let (group, vars) = (group.to_owned(), Arc::default());
        statements.push(Statement::Hosts { names, port: None, group, vars });
    }
    for child in children.iter() {
        statements.push(Statement::child(group, child.expect_str("a group's name")?, &child.span));
    }
    Ok(())
}
