//! Lookups that find files.

use std::collections::HashSet;
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use converge_lang::library::files::glob;
use converge_lang::regex::{Flags, Regex};
use converge_lang::{Diagnostic, Kind, Map, Result, Value, map, utf8};

use super::Call;
use super::call::path_value;
use crate::files::vars::names_in;
use crate::paths;

pub fn fileglob(call: &Call) -> Result<Vec<Value>> {
    let mut found = Vec::new();
    for term in call.texts()? {
        let (folders, pattern) = match term.rsplit_once('/') {
            Some((folder, pattern)) => {
                let folder = call.find_file(if folder.is_empty() { "/" } else { folder });
                let missing = |error: Diagnostic| call.warn(call.error(&error.message));
                (folder.map_err(missing).into_iter().collect(), pattern)
            }
            None => (call.here.search.places("files", "."), term),
        };
        let files_in = |folder: &PathBuf| -> Vec<Value> {
            let folder = paths::absolute(folder, "");
            let names =
                glob(&format!("{}/{pattern}", glob::Pattern::escape(&folder.to_string_lossy())));
            names
                .into_iter()
                .filter(|name| utf8::to_path(name).is_file())
                .map(Value::from)
                .collect()
        };
        found.extend(
            folders.iter().map(files_in).find(|files| !files.is_empty()).unwrap_or_default(),
        );
    }
    Ok(found)
}

pub fn first_found(call: &Call) -> Result<Vec<Value>> {
    let (mut options, mut names) = (call.options.clone(), Vec::new());
    let terms = if call.terms.is_empty() { &[Map::new().into()][..] } else { &call.terms };
    candidates(call, terms, &mut options, &mut names)?;
    let (search, subfolder) = (&call.here.search, call.here.subfolder);
    if let Some(path) = names.iter().find_map(|name| search.find(subfolder, name).ok()) {
        return Ok(vec![path_value(&paths::absolute(search.base(), path))]);
    }
    if options.get("skip").and_then(Value::to_flag) == Some(true) {
        return Ok(Vec::new());
    }
    Err(Diagnostic::new(Kind::NotFound, "No file was found when using first_found.")
        .hint(format!("none of these exists: {}", names.join(", "))))
}

/// A term that is a mapping sets options for itself and for the terms after it.
fn candidates(
    call: &Call,
    terms: &[Value],
    options: &mut Map,
    names: &mut Vec<String>,
) -> Result<()> {
    for term in terms {
        let files = match term {
            Value::List(inner) => {
                candidates(call, inner, options, names)?;
                continue;
            }
            Value::Map(more) => {
                options.extend((**more).clone());
                words(options.get("files"), &[',', ';'])
            }
            Value::Str(_) => words(Some(term), &[',', ';']),
            other => return Err(call.mismatch("names, lists or mappings", other)),
        };
        let folders = words(options.get("paths"), &[',', ';', ':']);
        let within = |folder| files.iter().map(move |file| Path::new(folder).join(file));
        names.extend(folders.iter().flat_map(within).map(|path| path.display().to_string()));
        names.extend(files.iter().filter(|_| folders.is_empty()).cloned());
    }
    Ok(())
}

fn words(value: Option<&Value>, separators: &[char]) -> Vec<String> {
    match value {
        Some(Value::List(items)) => items.iter().flat_map(|i| words(Some(i), separators)).collect(),
        Some(Value::Null) | None => Vec::new(),
        Some(text) => text.to_string().split(separators).map(|word| word.trim().into()).collect(),
    }
}

pub fn filetree(call: &Call) -> Result<Vec<Value>> {
    let exclude =
        call.text("exclude").map(|text| Regex::new(&text, Flags::default())).transpose()?;
    let (mut entries, mut seen) = (Vec::new(), HashSet::new());
    for term in call.texts()? {
        let (folder, name) = term.rsplit_once('/').unwrap_or((".", term));
        let search = &call.here.search;
        let folder = if folder.is_empty() { Ok("/".into()) } else { search.find("files", folder) };
        let Ok(root) = folder.map(|at| paths::absolute(search.base(), at).join(name)) else {
            continue;
        };
        let mut waiting = if root.is_dir() { vec![PathBuf::new()] } else { vec![] };
        while let Some(folder) = waiting.pop() {
            let mut names = names_in(&root.join(&folder))?;
            let is_excluded = |name: &String| {
                exclude.as_ref().is_some_and(|e| e.match_start(name).is_ok_and(|m| m.is_some()))
            };
            names.retain(|name| !is_excluded(name));
            // Folders come first, so that a loop can make them before their files.
            names.sort_by_cached_key(|name| !root.join(&folder).join(name).is_dir());
            let below = waiting.len();
            for path in names.iter().map(|name| folder.join(name)) {
                let full = root.join(&path);
                let about =
                    full.symlink_metadata().map_err(|e| Diagnostic::io("read", &full, &e))?;
                if seen.insert(path.clone()) {
                    entries.extend(describe(&root, &path, &about).map(Value::from));
                }
                waiting.extend(about.is_dir().then_some(path));
            }
            waiting[below..].reverse();
        }
    }
    Ok(entries)
}

/// Nothing for devices, pipes and sockets.
fn describe(root: &Path, path: &Path, about: &Metadata) -> Option<Map> {
    let (state, source) = match about.file_type() {
        kind if kind.is_symlink() => ("link", Some(root.join(path).read_link().ok()?)),
        kind if kind.is_file() => ("file", Some(root.join(path))),
        kind if kind.is_dir() => ("directory", None),
        _ => return None,
    };
    let seconds = |whole: i64, nanoseconds: i64| whole as f64 + nanoseconds as f64 * 1e-9;
    let mut entry =
        map! { "root" => path_value(root), "path" => path_value(path), "state" => state };
    entry.extend(source.map(|source| ("src".into(), path_value(&source))));
    entry.extend(map! {
        "uid" => about.uid(),
        "gid" => about.gid(),
        "owner" => name_of("/etc/passwd", about.uid()),
        "group" => name_of("/etc/group", about.gid()),
        "mode" => format!("0{:03o}", about.mode() & 0o7777),
        "size" => about.len(),
        "mtime" => seconds(about.mtime(), about.mtime_nsec()),
        "ctime" => seconds(about.ctime(), about.ctime_nsec()),
    });
    Some(entry)
}

/// The name of an account or a group, or else its number.
pub fn name_of(database: &str, id: u32) -> Value {
    let text = std::fs::read_to_string(database).unwrap_or_default();
    let line = text.lines().find(|line| line.split(':').nth(2) == Some(&id.to_string()));
    line.and_then(|line| line.split(':').next()).map_or(id.into(), Value::from)
}
