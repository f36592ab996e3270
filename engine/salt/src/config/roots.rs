//! Salt's file server: for each environment, folders that are searched in order.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use converge_lang::{Diagnostic, Result, utf8};
use indexmap::IndexMap;
use tempfile::TempDir;

use super::git;

/// Links may lead in circles.
const DEEPEST: usize = 40;

#[derive(Default)]
pub(crate) struct Roots {
    folders: IndexMap<String, Vec<Root>>,
    _checkouts: Vec<TempDir>,
}

pub(crate) struct Root {
    pub folder: PathBuf,
    /// As the user gave it.
    pub name: String,
}

impl Roots {
    pub fn open(given: &[(String, String)]) -> Result<Self> {
        let mut roots = Self::default();
        for (env, name) in given {
            let folders = if git::is_url(name) {
                let (checkout, folders) = git::fetch(name, env)?;
                roots._checkouts.push(checkout);
                folders
            } else {
                let unknown = |error| Diagnostic::io("find", name.as_ref(), &error);
                vec![(env.clone(), std::path::absolute(name).map_err(unknown)?)]
            };
            for (env, folder) in folders {
                roots.folders.entry(env).or_default().push(Root { folder, name: name.clone() });
            }
        }
        Ok(roots)
    }

    pub fn environments(&self) -> impl Iterator<Item = &str> {
        self.folders.keys().map(String::as_str)
    }

    pub fn of(&self, env: &str) -> &[Root] {
        self.folders.get(env).map_or(&[], Vec::as_slice)
    }

    /// No name leads out of the roots.
    pub fn find(&self, env: &str, name: &str) -> Option<PathBuf> {
        let name = inside(name)?;
        self.of(env).iter().map(|root| root.folder.join(&name)).find(|path| path.is_file())
    }

    /// The name under which a file is served.
    pub fn name_of(&self, env: &str, path: &Path) -> Option<String> {
        let name = self.of(env).iter().find_map(|root| path.strip_prefix(&root.folder).ok())?;
        Some(name.to_string_lossy().into_owned())
    }

    /// The files and folders below a folder, by their names within it.
    pub fn list(&self, env: &str, folder: &str) -> Result<BTreeMap<String, PathBuf>> {
        let mut found = BTreeMap::new();
        let tops = inside(folder)
            .into_iter()
            .flat_map(|name| self.of(env).iter().map(move |root| root.folder.join(&name)));
        for top in tops.filter(|top| top.is_dir()) {
            walk(&top, "", &mut found)?;
        }
        Ok(found)
    }
}

fn inside(name: &str) -> Option<PathBuf> {
    let mut path = PathBuf::new();
    for part in Path::new(name).components() {
        match part {
            Component::Normal(part) => path.push(part),
            Component::ParentDir if !path.pop() => return None,
            _ => {}
        }
    }
    Some(path)
}

fn walk(folder: &Path, prefix: &str, found: &mut BTreeMap<String, PathBuf>) -> Result<()> {
    let unreadable = |error| Diagnostic::io("list", folder, &error);
    for entry in std::fs::read_dir(folder).map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let (name, path) =
            (format!("{prefix}{}", utf8::from_path(entry.file_name())), entry.path());
        if entry.file_name() == ".git" {
            continue;
        }
        if path.is_dir() && prefix.matches('/').count() < DEEPEST {
            walk(&path, &format!("{name}/"), found)?;
        }
        found.entry(name).or_insert(path);
    }
    Ok(())
}
