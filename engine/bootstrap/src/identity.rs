//! Who this machine is. Playbooks and state trees learn it from the same two files.

use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::Command;

use converge_lang::{Diagnostic, Kind, Map, Result, SourceFile, Value, Warnings, json, map, yaml};
use tempfile::TempDir;

use crate::pull::IdentityArgs;

pub const ID_FILE: &str = "/etc/salt/minion_id";
pub const GRAINS_FILE: &str = "/etc/salt/grains";

pub struct Identity {
    pub id: String,
    /// Whether the id is more than the host name.
    pub is_given: bool,
    pub roles: Vec<String>,
}

impl Identity {
    pub fn find(flags: &IdentityArgs, warnings: &Warnings) -> Result<Self> {
        let given = match &flags.id {
            Some(id) => Some(id.clone()),
            None => read(ID_FILE)?.map(|text| text.trim().to_owned()),
        };
        let (is_given, id) = (given.is_some(), given.unwrap_or_else(host_name));
        let roles =
            if flags.role.is_empty() { roles_in_grains(warnings)? } else { flags.role.clone() };
        roles.iter().chain([&id]).try_for_each(|name| check_name(name))?;
        Ok(Self { id, is_given, roles })
    }
}

fn read(path: &str) -> Result<Option<String>> {
    match std::fs::read_to_string(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            Err(Diagnostic::io("read", Path::new(path), &error))
        }
        outcome => Ok(outcome.ok().filter(|text| !text.trim().is_empty())),
    }
}

fn roles_in_grains(warnings: &Warnings) -> Result<Vec<String>> {
    let Some(text) = read(GRAINS_FILE)? else { return Ok(Vec::new()) };
    let grains = yaml::parse(&SourceFile::new(GRAINS_FILE, text), warnings)?
        .expect_map("the grains")?
        .unrendered();
    let given = ["role", "roles"]
        .into_iter()
        .filter_map(|name| grains.get(name))
        .filter(|value| !value.is_null());
    Ok(given.flat_map(Value::one_or_many).map(Value::to_string).collect())
}

/// These names become part of host patterns, where they must stand only for themselves.
pub fn check_name(name: &str) -> Result<()> {
    let is_plain = name.starts_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || "._-".contains(c));
    if is_plain && !["all", "ungrouped"].contains(&name) {
        return Ok(());
    }
    Err(Diagnostic::new(Kind::Usage, format!("`{name}` cannot be the name of a machine or a role"))
        .hint("use letters, digits, `.`, `_` and `-`"))
}

fn host_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}

/// The full name, the kernel's name and their first parts, in that order and each once.
pub fn host_names() -> Vec<String> {
    let asked =
        Command::new("hostname").arg("-f").output().ok().filter(|output| output.status.success());
    let full = asked.map(|output| String::from_utf8_lossy(&output.stdout).trim().to_owned());
    let whole: Vec<_> = full.into_iter().chain([host_name()]).collect();
    let first_parts = whole.iter().filter_map(|name| name.split('.').next());
    let mut names = Vec::new();
    for name in whole.iter().map(String::as_str).chain(first_parts).map(str::to_owned) {
        names.extend((!name.is_empty() && !names.contains(&name)).then_some(name));
    }
    names
}

/// An inventory source that lasts as long as this value.
pub struct ExtraInventory {
    pub path: String,
    /// Its own, since `group_vars` beside a source are read.
    _folder: TempDir,
}

impl ExtraInventory {
    pub fn new(hosts: &[String], groups: &[String], vars: &Map) -> Result<Self> {
        let hosts: Map = hosts.iter().map(|host| (host, vars.clone())).collect();
        let members = Value::from(map! { "hosts" => hosts });
        let names = groups.iter().map(String::as_str).chain(["all"]);
        let content = names.map(|group| (group, members.clone())).collect::<Map>().into();
        let write = || {
            let folder = tempfile::Builder::new().prefix("converge-").tempdir()?;
            let path = folder.path().join("hosts.json");
            std::fs::File::create(&path)?
                .write_all(json::dump(&content, &json::Style::default()).as_bytes())?;
            Ok(Self { path: path.to_string_lossy().into_owned(), _folder: folder })
        };
        write().map_err(|error| Diagnostic::io("write in", &std::env::temp_dir(), &error))
    }
}
