//! Describes what a playbook left in `out`, in the form of `expected.json`.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::{Map, Value, json};

use crate::{Result, Sandbox};

/// Describes every entry under `out`, without following links, and empties it.
pub(crate) fn take(sandbox: &Sandbox) -> Result<Value> {
    let mut entries = Map::new();
    add_folder(sandbox, &sandbox.out(), &mut entries)?;
    fs::remove_dir_all(sandbox.out())?;
    fs::create_dir(sandbox.out())?;
    Ok(entries.into())
}

fn add_folder(sandbox: &Sandbox, folder: &Path, entries: &mut Map<String, Value>) -> Result {
    // Only root could read and remove everything whatever its mode.
    fs::set_permissions(folder, Permissions::from_mode(0o700))?;
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    for path in paths {
        let entry = describe(sandbox, &path)?;
        let is_folder = entry["type"] == "directory";
        entries.insert(path.strip_prefix(sandbox.out())?.to_string_lossy().into_owned(), entry);
        if is_folder {
            add_folder(sandbox, &path, entries)?;
        }
    }
    Ok(())
}

fn describe(sandbox: &Sandbox, path: &Path) -> Result<Value> {
    let about = path.symlink_metadata()?;
    if about.is_symlink() {
        let target = sandbox.with_placeholders(&fs::read_link(path)?.to_string_lossy());
        return Ok(json!({"type": "link", "target": target}));
    }
    let mode = format!("{:04o}", about.permissions().mode() & 0o7777);
    if !about.is_file() {
        let kind = if about.is_dir() { "directory" } else { "other" };
        return Ok(json!({"type": kind, "mode": mode}));
    }
    let bytes = fs::read(path).or_else(|_| {
        fs::set_permissions(path, Permissions::from_mode(0o400))?;
        let bytes = fs::read(path);
        // Another name of the same file may be described next.
        fs::set_permissions(path, about.permissions()).and(bytes)
    })?;
    Ok(match str::from_utf8(&bytes) {
        Ok(text) => {
            let text = sandbox.with_placeholders(text);
            let lines: Vec<_> = text.split_inclusive('\n').collect();
            json!({"type": "file", "mode": mode, "lines": lines})
        }
        Err(_) => json!({"type": "file", "mode": mode, "base64": BASE64_STANDARD.encode(bytes)}),
    })
}
