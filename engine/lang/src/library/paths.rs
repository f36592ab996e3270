//! Paths as text, by the rules of Python's `os.path`. Nothing here looks at a file.

use super::{Arguments, Filter, Test, input};
use crate::{Diagnostic, Result, Value};

pub(super) const FILTERS: &[(&str, Filter)] = &[
    ("ansible.builtin.basename", |v, a| of_path(&v, a, |path| split(path, &['/']).1.into())),
    ("ansible.builtin.commonpath", commonpath),
    ("ansible.builtin.dirname", |v, a| of_path(&v, a, |path| split(path, &['/']).0.into())),
    ("ansible.builtin.normpath", |v, a| of_path(&v, a, |path| normalize(path).into())),
    ("ansible.builtin.path_join", path_join),
    ("ansible.builtin.splitext", |v, a| of_path(&v, a, splitext)),
    ("ansible.builtin.win_basename", |v, a| of_path(&v, a, win_basename)),
    ("ansible.builtin.win_dirname", |v, a| of_path(&v, a, win_dirname)),
    ("ansible.builtin.win_splitdrive", |v, a| of_path(&v, a, |path| pair(split_drive(path)))),
];

pub(super) const TESTS: &[(&str, Test)] =
    &[("ansible.builtin.abs", is_absolute), ("ansible.builtin.is_abs", is_absolute)];

const WINDOWS_SEPARATORS: &[char] = &['\\', '/'];

/// Applies a function to the input of a filter that takes a path and no arguments.
pub(super) fn of_path<T>(value: &Value, arguments: Arguments, read: fn(&str) -> T) -> Result<T> {
    arguments.none()?;
    input::text(value).map(read)
}

fn is_absolute(value: Value, arguments: Arguments) -> Result<bool> {
    of_path(&value, arguments, |path| path.starts_with('/'))
}

fn pair((first, second): (&str, &str)) -> Value {
    vec![first, second].into()
}

/// The folder, without its last separators unless it is the root, and the name.
fn split<'a>(path: &'a str, separators: &[char]) -> (&'a str, &'a str) {
    let (folder, name) = path.split_at(path.rfind(separators).map_or(0, |at| at + 1));
    let trimmed = folder.trim_end_matches(separators);
    (if trimmed.is_empty() { folder } else { trimmed }, name)
}

/// The dots that start a name are not an extension.
fn splitext(path: &str) -> Value {
    let name = split(path, &['/']).1.trim_start_matches('.');
    pair(path.split_at(path.len() - name.rfind('.').map_or(0, |dot| name.len() - dot)))
}

/// The names in a path, without `.`.
pub(super) fn components(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|name| !["", "."].contains(name))
}

/// Removes `.`, `..` and doubled slashes, without regard to symbolic links.
pub fn normalize(path: &str) -> String {
    // POSIX gives exactly two leading slashes a meaning of their own.
    let root = match path.len() - path.trim_start_matches('/').len() {
        0 => "",
        2 => "//",
        _ => "/",
    };
    let mut names = Vec::new();
    for name in components(path) {
        let goes_up = name == ".." && names.last().map_or(!root.is_empty(), |last| *last != "..");
        if goes_up {
            names.pop();
        } else {
            names.push(name);
        }
    }
    if root.is_empty() && names.is_empty() {
        ".".to_owned()
    } else {
        root.to_owned() + &names.join("/")
    }
}

fn paths(value: &Value) -> Result<Vec<&str>> {
    let paths = input::list(value)?.iter().map(input::text).collect::<Result<Vec<_>>>()?;
    if paths.is_empty() {
        Err(Diagnostic::invalid("the list of paths is empty"))
    } else {
        Ok(paths)
    }
}

/// An absolute part replaces all before it.
fn path_join(value: Value, arguments: Arguments) -> Result<Value> {
    arguments.none()?;
    if value.as_str().is_some() {
        return Ok(value);
    }
    let joined: std::path::PathBuf = paths(&value)?.into_iter().collect();
    Ok(joined.to_string_lossy().as_ref().into())
}

fn commonpath(value: Value, arguments: Arguments) -> Result<Value> {
    arguments.none()?;
    let paths = paths(&value)?;
    let root = match paths.iter().filter(|path| path.starts_with('/')).count() {
        0 => "",
        absolute if absolute == paths.len() => "/",
        _ => return Err(Diagnostic::invalid("absolute and relative paths are mixed")),
    };
    let common =
        paths.into_iter().map(|path| components(path).collect::<Vec<_>>()).reduce(|a, b| {
            a.into_iter().zip(b).take_while(|(a, b)| a == b).map(|(name, _)| name).collect()
        });
    Ok((root.to_owned() + &common.unwrap_or_default().join("/")).into())
}

/// The drive is `C:` or `\\server\share`.
fn split_drive(path: &str) -> (&str, &str) {
    let separators: Vec<_> = path.match_indices(WINDOWS_SEPARATORS).map(|(at, _)| at).collect();
    let length = match (&separators[..], path.char_indices().nth(1)) {
        ([0, 1, _, end, ..], _) => *end,
        ([0, 1, ..], _) => path.len(),
        ([0, ..], _) => 0,
        (_, Some((at, ':'))) => at + 1,
        _ => 0,
    };
    path.split_at(length)
}

fn win_basename(path: &str) -> Value {
    split(split_drive(path).1, WINDOWS_SEPARATORS).1.into()
}

fn win_dirname(path: &str) -> Value {
    let (drive, rest) = split_drive(path);
    format!("{drive}{}", split(rest, WINDOWS_SEPARATORS).0).into()
}
