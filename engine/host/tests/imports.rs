//! The crate's folders and files stack: none imports another that leads back to it.
#![cfg(test)]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The word after each path to the crate's root, in the code below `path` that is no test.
fn imports(path: &Path, depth: usize) -> BTreeSet<String> {
    if let Ok(entries) = fs::read_dir(path) {
        return entries.flat_map(|entry| imports(&entry.unwrap().path(), depth + 1)).collect();
    }
    let text = fs::read_to_string(path).unwrap();
    let lines = text.lines().take_while(|line| *line != "mod tests {");
    let code: String = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
    let way_up = "super::".repeat(depth - usize::from(path.ends_with("mod.rs")));
    let word = |rest: &str| rest.chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect();
    code.replace(&way_up, "crate::").split("crate::").skip(1).map(word).collect()
}

#[test]
fn imports_form_no_circle() {
    let mut parts = BTreeMap::new();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        parts.insert(name, imports(&path, 1));
    }
    assert!(parts["access"].contains("pool"));
    for (name, used) in &parts {
        let unknown: Vec<_> = used.iter().filter(|it| !parts.contains_key(*it)).collect();
        assert!(unknown.is_empty(), "`{name}` must import {unknown:?} from where it is defined");
    }
    while let Some(lowest) = parts
        .iter()
        .find(|(name, used)| used.iter().all(|it| it == *name || !parts.contains_key(it)))
        .map(|(name, _)| name.clone())
    {
        parts.remove(&lowest);
    }
    assert!(parts.is_empty(), "these are in a circle, or above one: {parts:#?}");
}
