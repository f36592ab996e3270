//! The state of OpenTofu or Terraform: its outputs, or its `ansible_host` and `ansible_group`.

use std::collections::HashSet;
use std::path::Path;
use std::process::{Command, Stdio};

use converge_lang::{Diagnostic, Result, Value, secrets, source::read_bytes};

use super::outputs::{self, Output};
use super::source::{ask_for_json, field, items, parse_json};
use super::{Entry, Host, Rules, Source};
use crate::{paths, program};

pub(super) const OPTIONS: &str = "project_path state_file binary_path workspace";
const STATE_VERSION: i128 = 4;

pub(super) fn from_outputs(source: &Source) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for project in source.projects(source.folder())? {
        let state = state(source, &project, source.folder())?;
        let output = |(name, about): (&Value, &Value)| {
            let value = about.get("value").cloned().unwrap_or(Value::Null);
            let is_sensitive = about.get("sensitive").is_some_and(Value::is_truthy);
            (name.to_string(), Output { value, is_sensitive })
        };
        let found = state.get("outputs").and_then(Value::as_map).into_iter().flatten();
        entries.extend(outputs::read(source, &found.map(output).collect())?);
    }
    Ok(entries)
}

pub(super) fn from_resources(source: &Source) -> Result<Vec<Entry>> {
    // As in Ansible, this source's paths start from the working directory.
    let here = paths::from_argument(".");
    let searches_modules = source.flag("search_child_modules", true)?;
    let (mut entries, mut names) = (Vec::new(), HashSet::new());
    for project in source.projects(&here)? {
        let (state, known) = (state(source, &project, &here)?, names.len());
        let resources = items(&state, "resources").iter();
        for resource in resources.filter(|r| searches_modules || r.get("module").is_none()) {
            for entry in entries_of(resource)? {
                if let Entry::Host(Host { name, .. }) = &entry
                    && !names.insert(name.clone())
                {
                    return Err(Diagnostic::invalid(format!(
                        "two `ansible_host` resources are named `{name}`"
                    )));
                }
                entries.push(entry);
            }
        }
        if names.len() == known {
            let message = format!("the state of `{}` has no `ansible_host`", project.display());
            return Err(
                Diagnostic::invalid(message).hint("`plugin: tofu_output` reads outputs instead")
            );
        }
    }
    Ok(entries)
}

fn entries_of(resource: &Value) -> Result<Vec<Entry>> {
    let kind = field(resource, "type");
    if !["ansible_host", "ansible_group"].contains(&&*kind) || field(resource, "mode") != "managed"
    {
        return Ok(Vec::new());
    }
    let entry = |instance: &Value| {
        let attributes = instance.get("attributes").unwrap_or(&Value::Null);
        for path in items(instance, "sensitive_attributes") {
            if let Some(value) = follow(attributes, path) {
                secrets::hide_value(value);
            }
        }
        let name = field(attributes, "name");
        if name.is_empty() {
            return Err(Diagnostic::invalid(format!(
                "`{kind}.{}` has no name",
                field(resource, "name")
            )));
        }
        let names = |list| items(attributes, list).iter().map(Value::to_string).collect();
        let vars = attributes.get("variables").and_then(Value::as_map).cloned().unwrap_or_default();
        Ok(match &*kind {
            "ansible_host" => {
                Entry::Host(Host { name, groups: names("groups"), vars, rules: Rules::All })
            }
            _ => Entry::Group { name, children: names("children"), vars },
        })
    };
    // A deposed instance has been replaced, and waits to be destroyed.
    items(resource, "instances")
        .iter()
        .filter(|one| one.get("deposed").is_none())
        .map(entry)
        .collect()
}

/// What one of the paths in `sensitive_attributes` leads to.
fn follow<'a>(attributes: &'a Value, path: &Value) -> Option<&'a Value> {
    path.as_list()?.iter().try_fold(attributes, |within, step| {
        let step = step.get("value")?;
        match step.get("value").unwrap_or(step) {
            Value::Str(name) => within.get(name),
            index => within.as_list()?.get(usize::try_from(index.as_int()?).ok()?),
        }
    })
}

fn state(source: &Source, project: &Path, base: &Path) -> Result<Value> {
    let state = match source.text("state_file")?.filter(|file| !file.is_empty()) {
        Some(file) => from_file(source, &project.join(paths::expand_here(&file)))
            .map_err(|error| source.blame("state_file", error))?,
        None => pull(source, project, base)?,
    };
    let problem = |problem: &str| {
        Diagnostic::invalid(format!("the state of `{}` {problem}", project.display()))
    };
    match state.get("version").and_then(Value::as_int) {
        _ if state.is_null() => {
            Err(problem("is empty").hint("has it been applied, in this workspace?"))
        }
        _ if state.get("encrypted_data").is_some() => {
            Err(problem("is encrypted").hint("leave out `state_file`, and `tofu` opens it"))
        }
        Some(STATE_VERSION) => Ok(state),
        _ => Err(problem(&format!("is not of version {STATE_VERSION}"))),
    }
}

fn from_file(source: &Source, file: &Path) -> Result<Value> {
    if source.given("workspace").is_some() {
        return Err(Diagnostic::invalid("`state_file` and `workspace` cannot be used together"));
    }
    parse_json(&read_bytes(file)?, &format!("`{}`", file.display()))
}

/// Unlike `show`, `state pull` needs no provider. Both reach any backend, and decrypt.
fn pull(source: &Source, project: &Path, base: &Path) -> Result<Value> {
    let usual =
        if source.plugin == "tofu_output" { ["tofu", "terraform"] } else { ["terraform", "tofu"] };
    let command = |words: [&str; 2]| {
        let mut command = source.program(&usual, base)?;
        command.args(words).arg("-no-color").current_dir(project);
        command.envs([("TF_INPUT", "0"), ("TF_IN_AUTOMATION", "1"), ("CHECKPOINT_DISABLE", "1")]);
        Ok::<_, Diagnostic>(command)
    };
    let workspace = source.text("workspace")?;
    // `default` is always there, also where the backend has no workspaces to list.
    if let Some(name) = workspace.as_deref().filter(|name| !["", "default"].contains(name)) {
        require_workspace(command(["workspace", "list"])?, name)
            .map_err(|error| source.blame("workspace", error))?;
    }
    ask_for_json(command(["state", "pull"])?.envs(workspace.map(|name| ("TF_WORKSPACE", name))))
}

/// Some backends create a workspace when its state is asked for.
fn require_workspace(mut list: Command, name: &str) -> Result<()> {
    let printed = program::output(list.env_remove("TF_WORKSPACE").stdin(Stdio::null()))?;
    let printed = String::from_utf8_lossy(&printed);
    let names = printed.lines().map(|line| line.trim_start_matches('*').trim());
    let names: Vec<_> = names.filter(|name| !name.is_empty()).collect();
    if names.contains(&name) {
        return Ok(());
    }
    Err(Diagnostic::invalid(format!("there is no workspace `{name}`"))
        .hint(format!("the workspaces are {}", names.join(", "))))
}
