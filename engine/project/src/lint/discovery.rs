//! Finds the playbooks in a folder.

use std::path::{Path, PathBuf};

/// They hold no playbooks of the project's own.
const PASSED_OVER: &str = "roles collections ansible_collections group_vars host_vars tasks handlers vars defaults \
    files templates molecule node_modules venv target";
const DEEPEST: usize = 6;

/// Empty for a role's folder, whose test playbooks are not what was meant.
pub fn playbooks_in(folder: &Path) -> Vec<PathBuf> {
    let is_role = ["tasks", "meta", "defaults"].iter().any(|part| {
        ["yml", "yaml"].iter().any(|end| folder.join(format!("{part}/main.{end}")).is_file())
    });
    let mut found = Vec::new();
    search(folder, if is_role { 0 } else { DEEPEST }, &mut found);
    found.sort();
    found
}

fn search(folder: &Path, depth: usize, found: &mut Vec<PathBuf>) {
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
        if name.starts_with('.') {
            continue;
        }
        if !path.is_dir() {
            found.extend(is_playbook(&path).then_some(path));
        } else if depth > 0 && !PASSED_OVER.split_whitespace().any(|other| other == name) {
            search(&path, depth - 1, found);
        }
    }
}

/// By its lines, so that one with a mistake in its YAML is found too.
pub fn is_playbook(path: &Path) -> bool {
    let is_yaml = path.extension().is_some_and(|ending| ending == "yml" || ending == "yaml");
    let text = is_yaml.then(|| std::fs::read(path).ok()).flatten().unwrap_or_default();
    let text = String::from_utf8_lossy(&text);
    let is_filler = |line: &&str| {
        line.trim().is_empty()
            || line.trim_start().starts_with(['#', '%'])
            || line.starts_with("---")
    };
    let mut lines =
        text.trim_start_matches('\u{feff}').lines().filter(|line| !is_filler(line)).peekable();
    let Some(indent) =
        lines.peek().and_then(|first| first.find("- ").filter(|at| first[..*at].trim().is_empty()))
    else {
        return false;
    };
    lines.filter_map(|line| line.get(indent + 2..)).any(|rest| {
        let key = rest.trim_start_matches("ansible.builtin.");
        key.starts_with("hosts:")
            || key.starts_with("import_playbook:")
            || (key.starts_with('{') && key.contains("hosts:"))
    })
}
