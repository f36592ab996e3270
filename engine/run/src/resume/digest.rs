//! Short fingerprints, by which `resume` knows a task, a value or a file again without keeping it.

use std::collections::HashMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use converge_lang::Value;
use parking_lot::Mutex;
use sha2::{Digest as _, Sha256};

use crate::state_files;

pub(crate) type Digest = u64;

/// A larger file is known by its size and time, as are those in a folder.
const LARGEST_READ: u64 = 1 << 20;
/// Of the members of a value that is worth remembering, such as a host's facts.
const FEWEST_CACHED: usize = 16;
const MOST_CACHED: usize = 4096;
const DEEPEST_FOLDER: usize = 32;

pub(crate) fn of_text(text: &str) -> Digest {
    finish(Sha256::new_with_prefix(text))
}

pub(crate) fn of_value(value: &Value) -> Digest {
    let mut hasher = Sha256::new();
    add_value(&mut hasher, value);
    finish(hasher)
}

/// What all hosts of a run share.
#[derive(Default)]
pub(crate) struct Digests {
    /// By address. Each value is held, so that its address is not used again.
    values: Mutex<HashMap<usize, (Value, Digest)>>,
    files: Mutex<HashMap<PathBuf, Digest>>,
}

impl Digests {
    pub fn of_value(&self, value: &Value) -> Digest {
        let address = match value {
            Value::List(items) if items.len() >= FEWEST_CACHED => Arc::as_ptr(items).addr(),
            Value::Map(map) if map.len() >= FEWEST_CACHED => Arc::as_ptr(map).addr(),
            _ => return of_value(value),
        };
        if let Some((_, digest)) = self.values.lock().get(&address) {
            return *digest;
        }
        let (digest, mut values) = (of_value(value), self.values.lock());
        if values.len() >= MOST_CACHED {
            values.clear();
        }
        values.insert(address, (value.clone(), digest));
        digest
    }

    /// Of a file or folder on the controller, as it was when the run first asked.
    pub fn of_path(&self, path: &Path) -> Digest {
        *self.files.lock().entry(path.to_owned()).or_insert_with(|| {
            let mut hasher = Sha256::new();
            match path.metadata() {
                Ok(about) if about.is_file() && about.len() <= LARGEST_READ => {
                    hasher.update(std::fs::read(path).unwrap_or_default());
                }
                _ => add_stamps(&mut hasher, path, 0),
            }
            finish(hasher)
        })
    }
}

fn add_stamps(hasher: &mut Sha256, path: &Path, depth: usize) {
    add_bytes(hasher, b'p', path.as_os_str().as_encoded_bytes());
    let Ok(about) = path.metadata() else { return };
    if !about.is_dir() {
        for number in [about.len() as i64, about.mtime(), about.mtime_nsec()] {
            hasher.update(number.to_le_bytes());
        }
    } else if depth == 0 || depth < DEEPEST_FOLDER && !path.is_symlink() {
        for inner in state_files::list(path) {
            add_stamps(hasher, &inner, depth + 1);
        }
    }
}

fn add_value(hasher: &mut Sha256, value: &Value) {
    match value {
        Value::Str(text) => add_bytes(hasher, b's', text.as_bytes()),
        Value::Bytes(bytes) => add_bytes(hasher, b'b', bytes),
        Value::List(items) => {
            add_bytes(hasher, b'l', &(items.len() as u64).to_le_bytes());
            for item in items.iter() {
                add_value(hasher, item);
            }
        }
        Value::Map(map) => {
            add_bytes(hasher, b'm', &(map.len() as u64).to_le_bytes());
            for (key, member) in map.iter() {
                add_value(hasher, key);
                add_value(hasher, member);
            }
        }
        scalar => add_bytes(hasher, b'v', scalar.to_string().as_bytes()),
    }
}

fn add_bytes(hasher: &mut Sha256, tag: u8, bytes: &[u8]) {
    hasher.update([tag]);
    hasher.update((bytes.len() as u64).to_le_bytes());
    hasher.update(bytes);
}

fn finish(hasher: Sha256) -> Digest {
    hasher.finalize().first_chunk().copied().map_or(0, u64::from_le_bytes)
}
