//! Filters and tests that look at the controller's files and environment, never at a host's.

use std::fs;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::paths::{components, normalize, of_path};
use super::{Arguments, Filter, Test, input};
use crate::regex::fnmatch;
use crate::{Diagnostic, Result, Value, utf8, vault};

pub(super) const FILTERS: &[(&str, Filter)] = &[
    ("ansible.builtin.expanduser", |v, a| of_path(&v, a, |path| expand_user(path).into())),
    ("ansible.builtin.expandvars", |v, a| {
        of_path(&v, a, |text| expand_variables(text, |name| std::env::var(name).ok()).into())
    }),
    ("ansible.builtin.fileglob", |v, a| of_path(&v, a, fileglob)),
    ("ansible.builtin.realpath", |v, a| of_path(&v, a, |path| text_of(&real_path(path)))),
    ("ansible.builtin.relpath", relpath),
];

pub(super) const TESTS: &[(&str, Test)] = &[
    ("ansible.builtin.directory", is_folder),
    ("ansible.builtin.exists", |v, a| of_path(&v, a, |path| Path::new(path).exists())),
    ("ansible.builtin.file", is_file),
    ("ansible.builtin.is_dir", is_folder),
    ("ansible.builtin.is_file", is_file),
    ("ansible.builtin.is_link", is_link),
    ("ansible.builtin.is_mount", is_mount),
    ("ansible.builtin.is_same_file", is_same_file),
    ("ansible.builtin.link", is_link),
    ("ansible.builtin.link_exists", |v, a| of_path(&v, a, |p| fs::symlink_metadata(p).is_ok())),
    ("ansible.builtin.mount", is_mount),
    ("ansible.builtin.same_file", is_same_file),
    ("ansible.builtin.vaulted_file", is_vaulted),
];

/// The limit that Linux sets, which also ends a loop of links.
const MAX_LINKS: usize = 40;

fn text_of(path: &Path) -> Value {
    path.to_string_lossy().as_ref().into()
}

/// Replaces a leading `~` or `~name` with that home folder, if it is known.
pub fn expand_user(path: &str) -> String {
    let Some(after) = path.strip_prefix('~') else { return path.to_owned() };
    let (name, rest) = after.split_at(after.find('/').unwrap_or(after.len()));
    let home = if name.is_empty() { std::env::home_dir() } else { home_of(name) };
    match home.map(|home| format!("{}{rest}", home.to_string_lossy().trim_end_matches('/'))) {
        Some(expanded) if expanded.is_empty() => "/".to_owned(),
        expanded => expanded.unwrap_or_else(|| path.to_owned()),
    }
}

fn home_of(name: &str) -> Option<PathBuf> {
    let accounts = fs::read_to_string("/etc/passwd").ok()?;
    let account = accounts.lines().find(|line| line.split(':').next() == Some(name))?;
    account.split(':').nth(5).map(PathBuf::from)
}

/// Replaces `$NAME` and `${NAME}`. A variable that has no value stays as written.
pub fn expand_variables(text: &str, mut value_of: impl FnMut(&str) -> Option<String>) -> String {
    let (mut expanded, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('$') {
        let braced = after.strip_prefix('{').and_then(|inner| inner.split_once('}'));
        let end = after.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let (name, tail) = braced.unwrap_or(after.split_at(end.unwrap_or(after.len())));
        let value = Some(name).filter(|name| !name.is_empty()).and_then(&mut value_of);
        let written = &rest[before.len()..rest.len() - tail.len()];
        expanded.extend([before, value.as_deref().unwrap_or(written)]);
        rest = tail;
    }
    expanded + rest
}

/// The paths that fit a pattern, in the folders' own order. A wildcard skips hidden names.
pub fn glob(pattern: &str) -> Vec<String> {
    let mut found = vec![String::new()];
    for (index, part) in pattern.split('/').enumerate() {
        let within = |folder: &String| {
            let folder = if index == 0 { String::new() } else { format!("{folder}/") };
            names_like(&folder, part).into_iter().map(move |name| format!("{folder}{name}"))
        };
        found = found.iter().flat_map(within).collect();
    }
    found.retain(|path| fs::symlink_metadata(utf8::to_path(path)).is_ok());
    found
}

fn names_like(folder: &str, pattern: &str) -> Vec<String> {
    if !pattern.contains(['*', '?', '[']) {
        return vec![pattern.to_owned()];
    }
    let entries =
        fs::read_dir(Path::new(".").join(utf8::to_path(folder))).into_iter().flatten().flatten();
    (entries.map(|entry| utf8::from_path(entry.file_name())))
        .filter(|name| {
            fnmatch(pattern, name) && (pattern.starts_with('.') || !name.starts_with('.'))
        })
        .collect()
}

fn fileglob(pattern: &str) -> Value {
    glob(pattern).into_iter().filter(|path| utf8::to_path(path).is_file()).collect()
}

fn absolute(path: &str) -> String {
    std::env::current_dir().unwrap_or_default().join(path).to_string_lossy().into_owned()
}

/// Follows every link. Unlike `canonicalize`, this allows parts that do not exist.
fn real_path(path: &str) -> PathBuf {
    let reversed = |path: &str| path.rsplit('/').map(str::to_owned).collect::<Vec<_>>();
    let (mut pending, mut resolved, mut links) = (reversed(&absolute(path)), PathBuf::from("/"), 0);
    while let Some(name) = pending.pop() {
        match (name.as_str(), fs::read_link(resolved.join(&name))) {
            ("" | ".", _) => {}
            ("..", _) => drop(resolved.pop()),
            (_, Ok(target)) if links < MAX_LINKS => {
                links += 1;
                if target.is_absolute() {
                    resolved = "/".into();
                }
                pending.extend(reversed(&target.to_string_lossy()));
            }
            _ => resolved.push(name),
        }
    }
    resolved
}

fn relpath(value: Value, arguments: Arguments) -> Result<Value> {
    let [start] = arguments.bind(["start"])?;
    let path = Some(input::text(&value)?).filter(|path| !path.is_empty());
    let path = path.ok_or_else(|| Diagnostic::invalid("the path is empty"))?;
    let [path, start] = [path, &start.text_or(".")?].map(|path| normalize(&absolute(path)));
    let common = components(&path).zip(components(&start)).take_while(|(a, b)| a == b).count();
    let up = components(&start).skip(common).map(|_| "..");
    Ok(normalize(&up.chain(components(&path).skip(common)).collect::<Vec<_>>().join("/")).into())
}

fn is_folder(value: Value, arguments: Arguments) -> Result<bool> {
    of_path(&value, arguments, |path| Path::new(path).is_dir())
}

fn is_file(value: Value, arguments: Arguments) -> Result<bool> {
    of_path(&value, arguments, |path| Path::new(path).is_file())
}

fn is_link(value: Value, arguments: Arguments) -> Result<bool> {
    of_path(&value, arguments, |path| Path::new(path).is_symlink())
}

/// A mount point is on another device than its parent, or is its own parent.
fn is_mount(value: Value, arguments: Arguments) -> Result<bool> {
    of_path(&value, arguments, |path| {
        match (fs::symlink_metadata(path), fs::metadata(real_path(&format!("{path}/..")))) {
            (Ok(own), Ok(parent)) if !own.is_symlink() => {
                own.dev() != parent.dev() || own.ino() == parent.ino()
            }
            _ => false,
        }
    })
}

fn is_same_file(value: Value, arguments: Arguments) -> Result<bool> {
    let [other] = arguments.bind(["f2"])?;
    let identity = |path: &str| {
        let found = fs::metadata(path).map_err(|e| Diagnostic::io("find", Path::new(path), &e));
        found.map(|file| (file.dev(), file.ino()))
    };
    Ok(identity(input::text(&value)?)? == identity(&other.text()?)?)
}

fn is_vaulted(value: Value, arguments: Arguments) -> Result<bool> {
    arguments.none()?;
    let (path, mut start) = (Path::new(input::text(&value)?), Vec::new());
    (fs::File::open(path).and_then(|file| file.take(64).read_to_end(&mut start)))
        .map_err(|error| Diagnostic::io("read", path, &error))?;
    Ok(vault::is_encrypted(&start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_links_and_skips_hidden_files() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let at = |name: &str| format!("{}/{name}", root.display());
        fs::create_dir_all(at("real/sub.conf")).unwrap();
        for name in &["real/a.conf", "real/.b.conf"] {
            fs::write(at(name), "").unwrap();
        }
        std::os::unix::fs::symlink("real/sub.conf", at("link")).unwrap();
        std::os::unix::fs::symlink("loop", at("loop")).unwrap();

        assert_eq!(fileglob(&at("r*/*.conf")), vec![at("real/a.conf")].into());
        assert_eq!(real_path(&at("link/../missing")), Path::new(&at("real/missing")));
        assert_eq!(real_path(&at("loop/x")), Path::new(&at("loop/x")));
    }
}
