//! Which files in a folder hold variables.

use std::path::{Path, PathBuf};

use converge_lang::{Diagnostic, Result};

pub const EXTENSIONS: [&str; 3] = [".yml", ".yaml", ".json"];

/// Folders nested deeper than this are taken for a loop of links.
const MAX_DEPTH: usize = 24;

/// The names in a folder, sorted.
pub fn names_in(folder: &Path) -> Result<Vec<String>> {
    let list = || -> std::io::Result<Vec<String>> {
        let name = |entry: std::fs::DirEntry| entry.file_name().to_string_lossy().into_owned();
        folder.read_dir()?.map(|entry| entry.map(name)).collect()
    };
    let mut names = list().map_err(|error| Diagnostic::io("list", folder, &error))?;
    names.sort_unstable();
    Ok(names)
}

/// The files below `path` whose names and folders `is_wanted` accepts, or `path` if it is a file.
pub fn walk(path: PathBuf, is_wanted: &dyn Fn(&str, &Path) -> bool) -> Result<Vec<PathBuf>> {
    let (mut found, mut waiting) = (Vec::new(), vec![(path, 0)]);
    while let Some((path, depth)) = waiting.pop() {
        if !path.is_dir() {
            found.push(path);
        } else if depth == MAX_DEPTH {
            return Err(Diagnostic::invalid(format!("`{}` is nested too deeply", path.display()))
                .hint("look for a link to a folder above it"));
        } else {
            for name in names_in(&path)?.iter().rev() {
                let inner = path.join(name);
                waiting.extend(is_wanted(name, &inner).then_some((inner, depth + 1)));
            }
        }
    }
    Ok(found)
}

/// A file of variables, or those in a folder, in the order that they apply.
pub fn files_at(path: PathBuf) -> Result<Vec<PathBuf>> {
    walk(path, &|name, path| {
        let has_extension = EXTENSIONS.iter().any(|end| name.ends_with(end));
        let fits = if name.contains('.') { has_extension && path.is_file() } else { path.exists() };
        fits && !name.starts_with('.') && !name.ends_with('~')
    })
}
