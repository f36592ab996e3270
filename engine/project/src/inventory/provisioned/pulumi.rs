//! The outputs of a Pulumi stack.

use std::path::Path;

use converge_lang::{Diagnostic, Map, Result, Value};

use super::outputs::{self, Output};
use super::source::ask_for_json;
use super::{Entry, Source};

pub(super) const OPTIONS: &str = "project_path stack binary_path";
/// What Pulumi prints in place of a secret.
const HIDDEN: &str = "[secret]";

pub(super) fn read(source: &Source) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for project in source.projects(source.folder())? {
        // Only the masked answer tells which outputs are secret.
        let masked = ask(source, &project, &[])?;
        let wanted = wanted_outputs(source)?;
        let needs_secrets =
            wanted.iter().filter_map(|name| masked.get(name.as_str())).any(has_secret);
        let clear = if needs_secrets {
            ask(source, &project, &["--show-secrets"])?
        } else {
            masked.clone()
        };
        let output = |(name, value): (Value, Value)| {
            let is_sensitive = masked.get(&name).is_none_or(|shown| *shown != value);
            (name.to_string(), Output { value, is_sensitive })
        };
        entries.extend(outputs::read(source, &clear.into_iter().map(output).collect())?);
    }
    Ok(entries)
}

fn wanted_outputs(source: &Source) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for option in ["hosts", "vars"].into_iter().filter_map(|name| source.given(name)?.as_map()) {
        for node in option.entries().flat_map(|(_, named)| named.one_or_many().to_vec()) {
            names.push(source.text_of(&node, "an output's name")?);
        }
    }
    Ok(names)
}

fn has_secret(value: &Value) -> bool {
    match value {
        Value::List(items) => items.iter().any(has_secret),
        Value::Map(map) => map.values().any(has_secret),
        _ => value.as_str() == Some(HIDDEN),
    }
}

fn ask(source: &Source, project: &Path, flags: &[&str]) -> Result<Map> {
    let mut command = source.program(&["pulumi"], source.folder())?;
    command.args(["stack", "output", "--json", "--non-interactive"]).args(flags);
    command.args(source.text("stack")?.map(|stack| format!("--stack={stack}")));
    let answer =
        ask_for_json(command.current_dir(project).env("PULUMI_SKIP_UPDATE_CHECK", "true"))?;
    answer.as_map().cloned().ok_or_else(|| Diagnostic::invalid("`pulumi` printed no outputs"))
}
