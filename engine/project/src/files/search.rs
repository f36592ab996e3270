//! Where a task's relative file names are looked for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use converge_lang::{Diagnostic, Kind, Result};

use crate::paths;

/// Roles' folders (innermost first), the task file's folder, then the playbook's. Cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct SearchPath(Arc<[PathBuf]>);

impl SearchPath {
    pub fn new(folders: impl IntoIterator<Item = PathBuf>) -> Self {
        let distinct: indexmap::IndexSet<_> = folders.into_iter().collect();
        Self(distinct.into_iter().collect())
    }

    /// The value of `ansible_search_path`.
    pub fn folders(&self) -> &[PathBuf] {
        &self.0
    }

    /// The playbook's folder.
    pub fn base(&self) -> &Path {
        self.0.last().map_or(Path::new("."), PathBuf::as_path)
    }

    /// The file or folder `name`, in each folder's `subfolder` and then in the folder itself.
    pub fn find(&self, subfolder: &str, name: &str) -> Result<PathBuf> {
        let places = self.places(subfolder, name);
        if let Some(found) = places.iter().find(|place| place.exists()) {
            return Ok(found.clone());
        }
        let mut error =
            Diagnostic::new(Kind::NotFound, format!("Could not find or access '{name}'"));
        if !name.starts_with('/') && !places.is_empty() {
            let list: Vec<_> = places.iter().map(|place| place.to_string_lossy()).collect();
            error = error.hint(format!("looked for:\n{}", list.join("\n")));
        }
        Err(error)
    }

    fn is_tasks_of_role(&self, folder: &Path) -> bool {
        let roles = self.0.split_last().map(|(_, roles)| roles).unwrap_or_default();
        folder.ends_with("tasks") && roles.iter().any(|role| Some(&**role) == folder.parent())
    }

    /// Every path that `find` tries, in order.
    pub fn places(&self, subfolder: &str, name: &str) -> Vec<PathBuf> {
        if name.is_empty() {
            return Vec::new();
        }
        if name.starts_with(['/', '~']) {
            return vec![paths::absolute(self.base(), paths::expand_here(name))];
        }
        let names_subfolder = name.split('/').next() == Some(subfolder);
        let name = &converge_lang::utf8::to_path(name);
        let in_folder = |folder: &PathBuf| {
            let inner = (!names_subfolder).then(|| folder.join(subfolder).join(name));
            let in_tasks = folder.parent().filter(|above| self.is_tasks_of_role(above));
            in_tasks
                .map(|tasks| tasks.join(name))
                .into_iter()
                .chain(inner)
                .chain([folder.join(name)])
        };
        self.0.iter().flat_map(in_folder).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_subfolder_comes_first_unless_it_is_named() {
        let search = SearchPath::new(["/role", "/play", "/role"].map(PathBuf::from));
        let expected = ["/role/files/a", "/role/a", "/play/files/a", "/play/a"];
        assert_eq!(search.places("files", "a"), expected.map(PathBuf::from));
        assert_eq!(search.places("files", "files/a").len(), 2);
    }
}
