//! Renames that lose nothing which another program has put at the path since it was checked.

use std::path::{Path, PathBuf};
use std::{fs, io};

use converge_ops::{Expected, FileKind};
use rustix::fs::{CWD, RenameFlags, renameat_with};
use rustix::io::Errno;

use super::expected::{check, has_content};
use crate::error::stale;

/// `sha256` is that of the staged file.
pub fn rename(
    staged: &Path,
    path: &Path,
    expected: &Expected,
    sha256: Option<&str>,
) -> io::Result<()> {
    let flags = match expected {
        Expected::Nothing => RenameFlags::NOREPLACE,
        // An exchange would also take a folder's place.
        Expected::Found(found, Some(_)) if found.kind == FileKind::File => RenameFlags::EXCHANGE,
        _ => return fs::rename(staged, path),
    };
    match renameat_with(CWD, staged, CWD, path, flags) {
        Ok(()) if flags == RenameFlags::EXCHANGE => confirm(staged, path, expected, sha256),
        Ok(()) => Ok(()),
        Err(Errno::EXIST | Errno::NOENT) if staged.exists() => Err(stale()),
        // NFS and most of FUSE have only the plain kind, and old sandboxes forbid the others.
        Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP | Errno::PERM) => {
            rename_plainly(staged, path, expected, sha256)
        }
        Err(error) => Err(error.into()),
    }
}

/// A second name keeps the old file at hand, where there is one and the file system allows that.
fn rename_plainly(
    staged: &Path,
    path: &Path,
    expected: &Expected,
    sha256: Option<&str>,
) -> io::Result<()> {
    let old = staged.with_added_extension("old");
    if *expected == Expected::Nothing || fs::hard_link(path, &old).is_err() {
        return check(path, expected).and_then(|()| fs::rename(staged, path));
    }
    let placed = fs::rename(staged, path).and_then(|()| confirm(&old, path, expected, sha256));
    _ = fs::remove_file(old);
    placed
}

/// The old file now has a staged name. It is put back if it was written since the check.
fn confirm(old: &Path, path: &Path, expected: &Expected, sha256: Option<&str>) -> io::Result<()> {
    if check(old, expected).is_ok() {
        return Ok(());
    }
    let is_unwritten = sha256.is_none_or(|sha256| has_content(path, sha256).unwrap_or(false));
    if is_unwritten && fs::rename(old, path).is_ok() {
        return Err(stale());
    }
    Err(set_aside(
        old,
        path,
        "another program wrote to it just before and just after it was replaced",
    ))
}

/// Leaves old content under a name that is never swept, and says where.
pub fn set_aside(old: &Path, path: &Path, problem: &str) -> io::Error {
    let mut name = path.file_name().unwrap_or_default().to_owned();
    name.push(".old");
    name.push(old.file_name().unwrap_or_default());
    let kept: PathBuf = old.with_file_name(name);
    match fs::rename(old, &kept) {
        Ok(()) => io::Error::other(format!("{problem}; its old content is in {}", kept.display())),
        Err(_) => io::Error::other(problem.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use converge_ops::Algorithm;

    use super::*;
    use crate::error::is_stale;
    use crate::read::stat::metadata;

    type Rename = fn(&Path, &Path, &Expected, Option<&str>) -> io::Result<()>;

    /// Renames `ours` over a file that held `checked` at its check, and holds `now`.
    fn renamed(rename: Rename, checked: Option<&str>, now: &str) -> (io::Result<()>, String) {
        let folder = tempfile::tempdir().unwrap();
        let [staged, path] = ["staged", "file"].map(|name| folder.path().join(name));
        let sha256 = |text: &str| crate::digest(Algorithm::Sha256, &mut text.as_bytes()).unwrap();
        fs::write(&staged, "ours").unwrap();
        fs::write(&path, now).unwrap();
        let found = metadata(&path.metadata().unwrap()).unwrap();
        let expected =
            checked.map_or(Expected::Nothing, |text| Expected::Found(found, Some(sha256(text))));
        (
            rename(&staged, &path, &expected, Some(&sha256("ours"))),
            fs::read_to_string(path).unwrap(),
        )
    }

    #[test]
    fn what_was_written_after_the_check_stays() {
        for rename in [rename as Rename, rename_plainly] {
            for checked in [None, Some("old")] {
                let (outcome, content) = renamed(rename, checked, "other");
                assert!(outcome.is_err_and(|error| is_stale(&error)) && content == "other");
            }
            let (outcome, content) = renamed(rename, Some("old"), "old");
            assert!(outcome.is_ok() && content == "ours");
        }
    }
}
