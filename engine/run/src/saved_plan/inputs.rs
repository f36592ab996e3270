//! The controller's files that a plan rests on.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use converge_lang::Result;
use converge_lang::regex::{Flags, Regex};

use super::digest::{self, Digest, Key};

/// Within a role, or beside a playbook or an inventory.
const FOLDERS: &str = "tasks handlers templates files vars defaults meta group_vars host_vars library module_utils \
    action_plugins filter_plugins lookup_plugins test_plugins vars_plugins";
const SETTINGS: [&str; 2] = ["ansible.cfg", "converge.yaml"];
/// Links may lead in circles.
const DEEPEST: usize = 20;

static PROJECT: LazyLock<PathBuf> = LazyLock::new(|| std::env::current_dir().unwrap_or_default());

/// From the project's folder, if it lies within that.
pub fn name(path: &Path) -> String {
    let path = std::path::absolute(path).unwrap_or(path.into());
    path.strip_prefix(&*PROJECT).unwrap_or(&path).to_string_lossy().into_owned()
}

pub(super) fn without_folder(text: &str) -> String {
    if PROJECT.parent().is_none() {
        text.into()
    } else {
        text.replace(&*PROJECT.to_string_lossy(), ".")
    }
}

/// The files that a dry run has read, and those around them that a real run may come to: behind an
/// unknown include, or as the template or script of an unknown task.
pub fn around(read: &[String]) -> Vec<(String, PathBuf)> {
    let mut files: BTreeSet<PathBuf> = read.iter().map(|name| PROJECT.join(name)).collect();
    let is_known_folder = |folder: &&Path| {
        folder.file_name().is_some_and(|own| FOLDERS.split_whitespace().any(|it| it == own))
    };
    let homes = files.iter().filter_map(|file| {
        file.ancestors()
            .find(is_known_folder)
            .filter(|it| !PROJECT.starts_with(it))
            .unwrap_or(file)
            .parent()
    });
    for home in BTreeSet::from_iter(homes.map(Path::to_owned)) {
        for folder in FOLDERS.split_whitespace() {
            walk(&home.join(folder), DEEPEST, &mut files);
        }
        files.extend(entries(&home).filter(|path| is_task_file(path)));
    }
    add_named(&mut files);
    files.extend(SETTINGS.map(|name| PROJECT.join(name)));
    files.into_iter().filter(|path| path.is_file()).map(|path| (name(&path), path)).collect()
}

/// Adds the files, folders and roles that the YAML files name, and those that these name in turn.
/// It goes by their text, since a dry run never loads what lies behind an unknown condition.
fn add_named(files: &mut BTreeSet<PathBuf>) {
    const FILE: &str = r#"(?:\b(?:src|script|cmd|file|include_tasks|import_tasks|include_vars)["']?\s*[:=]|["'](?:file|template)["'],)\s*["']?(?:\{\{\s*(?:playbook_dir|role_path)\s*\}\}/)?([\w.][\w./-]*)"#;
    const ROLE: &str = r#"(?:\b(?:name|role)["']?\s*[:=]|-)\s*["']?([\w][\w./-]*)"#;
    let (Ok(file_names), Ok(role_names)) =
        (Regex::new(FILE, Flags::NONE), Regex::new(ROLE, Flags::NONE))
    else {
        return;
    };
    let mut waiting = Vec::from_iter(files.iter().cloned());
    while let Some(source) = waiting.pop() {
        let (text, mut found) = (yaml_text(&source), BTreeSet::new());
        let names = |pattern: &Regex| {
            BTreeSet::from_iter(
                pattern.find_all(&text).unwrap_or_default().iter().filter_map(|it| it.group(1)),
            )
        };
        let (named_files, named_roles) = (names(&file_names), names(&role_names));
        for folder in source
            .ancestors()
            .skip(1)
            .take(3)
            .filter(|it| it.starts_with(&*PROJECT))
            .chain([&**PROJECT])
        {
            let roles =
                if folder.ends_with("roles") { folder.to_owned() } else { folder.join("roles") };
            let places = named_files
                .iter()
                .map(|name| folder.join(name))
                .chain(named_roles.iter().map(|name| roles.join(name)));
            for place in places
                .filter(|place| place.canonicalize().is_ok_and(|real| !PROJECT.starts_with(real)))
            {
                walk(&place, DEEPEST, &mut found);
                found.extend(place.is_file().then_some(place));
            }
        }
        let found = found.into_iter().map(|path| converge_project::paths::absolute(&PROJECT, path));
        waiting.extend(found.filter(|path| files.insert(path.clone())));
    }
}

/// Empty for another kind of file.
fn yaml_text(path: &Path) -> String {
    let is_yaml = path.extension().is_some_and(|ending| ending == "yml" || ending == "yaml");
    is_yaml.then(|| std::fs::read_to_string(path).ok()).flatten().unwrap_or_default()
}

/// Without what editors and Python leave.
fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_leftover =
        |name: &str| name.starts_with('.') || name.ends_with('~') || name == "__pycache__";
    let listed = std::fs::read_dir(folder).into_iter().flatten().flatten();
    listed
        .filter(move |entry| !is_leftover(&entry.file_name().to_string_lossy()))
        .map(|entry| entry.path())
}

fn walk(folder: &Path, depth: usize, files: &mut BTreeSet<PathBuf>) {
    for path in entries(folder) {
        match path.is_dir() {
            true if depth > 0 => walk(&path, depth - 1, files),
            _ => _ = files.insert(path),
        }
    }
}

/// A list in YAML that is no playbook.
fn is_task_file(path: &Path) -> bool {
    yaml_text(path).lines().any(|line| line.starts_with("- "))
        && !converge_project::lint::is_playbook(path)
}

pub(super) fn digests(
    sources: &[(String, PathBuf)],
    key: &Key,
) -> Result<BTreeMap<String, Digest>> {
    sources
        .iter()
        .map(|(name, path)| Ok((name.clone(), key.digest([digest::sha256_of_file(path)?]))))
        .collect()
}
