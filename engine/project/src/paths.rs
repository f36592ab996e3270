//! Paths on the controller, as a user writes them.

use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

/// `path` from `base`, with `.` and `..` worked out and no link followed.
pub fn absolute(base: &Path, path: impl AsRef<Path>) -> PathBuf {
    let mut clean = PathBuf::new();
    for part in base.join(path).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if clean.file_name().is_some() => drop(clean.pop()),
            Component::ParentDir if clean.has_root() => {}
            part => clean.push(part),
        }
    }
    clean
}

/// Expands `$NAME`, `${NAME}` and a leading `~`. Unset variables stay as written.
pub fn expand(text: &str, variable: &dyn Fn(&str) -> Option<String>) -> String {
    let expanded = converge_lang::library::files::expand_variables(text, variable);
    match (expanded.strip_prefix('~'), variable("HOME")) {
        (Some(rest), Some(home)) if rest.is_empty() || rest.starts_with('/') => home + rest,
        _ => expanded,
    }
}

/// [`expand`] with this process's environment.
pub fn expand_here(text: &str) -> PathBuf {
    converge_lang::utf8::to_path(&expand(text, &|name| std::env::var(name).ok()))
}

/// [`expand_here`], then made absolute from the working directory.
pub fn from_argument(text: &str) -> PathBuf {
    absolute(&std::env::current_dir().unwrap_or_default(), expand_here(text))
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|about| about.is_file() && about.permissions().mode() & 0o111 != 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn expands_and_cleans() {
        let variable = |name: &str| (name == "HOME").then(|| "/home/me".to_owned());
        assert_eq!(expand("~/a:$HOME/b:${HOME}c:$NO:$", &variable), {
            "/home/me/a:/home/me/b:/home/mec:$NO:$"
        });
        assert_eq!(absolute(Path::new("/a/b"), "./../c/"), Path::new("/a/c"));
        assert_eq!(absolute(Path::new("/a"), "../../c"), Path::new("/c"));
    }
}
