//! Writing into a file that cannot be renamed over.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::Path;

use super::attributes::{Numbers, Target};
use super::rename::set_aside;
use super::staging::{create_private, sync};
use crate::error::describe;

/// For a path with no content to lose. The kernel's files want theirs in one piece.
pub fn pour(staged: &Path, path: &Path, wanted: Numbers) -> io::Result<()> {
    fs::write(path, fs::read(staged)?)?;
    Target::Path(&path.canonicalize()?).set(wanted)
}

/// Gives a file new content, or else its old content back.
pub fn overwrite(staged: &Path, path: &Path, wanted: Numbers) -> io::Result<()> {
    if !path.exists() {
        return pour(staged, path, wanted);
    }
    let mut file = File::options().read(true).write(true).open(path)?;
    let old = staged.with_added_extension("old");
    let saved = create_private(&old).and_then(|mut copy| io::copy(&mut file, &mut copy));
    let written = saved.and_then(|_| fill_or_restore(&file, [staged, &old, path], wanted));
    _ = fs::remove_file(old);
    written
}

fn fill_or_restore(file: &File, [new, old, path]: [&Path; 3], wanted: Numbers) -> io::Result<()> {
    let target = Target::File(file);
    let old_mode = target.metadata()?.mode;
    let set_mode = |mode| target.try_to_set(Numbers { mode: Some(mode), ..Numbers::default() });
    // Those who may read the old content must not get to see the new.
    if wanted.uid.or(wanted.gid).or(wanted.mode).is_some() {
        set_mode(old_mode & !0o077);
    }
    let wanted = Numbers { mode: wanted.mode.or(Some(old_mode)), ..wanted };
    let Err(error) = fill(file, new).and_then(|()| target.set(wanted)) else { return Ok(()) };
    if fill(file, old).is_err() {
        return Err(set_aside(old, path, &describe(&error)));
    }
    set_mode(old_mode);
    Err(error)
}

/// Cuts the file to length only afterwards, so a full disk cannot take the room of its old content.
fn fill(mut file: &File, source: &Path) -> io::Result<()> {
    file.rewind()?;
    let length = io::copy(&mut File::open(source)?, &mut file)?;
    sync(file)?;
    file.set_len(length)
}
