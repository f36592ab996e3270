//! Putting a staged file in its place.

use std::path::Path;
use std::{fs, io};

use converge_ops::{Placement, Replace};

use super::{Writer, copy, expected, in_place, rename};
use crate::error::{is_stale, while_doing};

impl Writer<'_> {
    pub(super) fn replace(&mut self, replace: &Replace) -> io::Result<()> {
        let at = |path: &[u8]| self.surroundings.path(path);
        let (staged, path) = (at(&replace.staged), at(&replace.path));
        let backup = replace.backup.as_ref().map(|backup| at(backup));
        if let Some(backup) = &backup {
            back_up(&path, backup)?;
        }
        self.staging.close(&staged);
        let placed = self.place(&staged, &path, replace);
        _ = fs::remove_file(&staged);
        if let Some(backup) = backup.filter(|_| placed.as_ref().is_err_and(is_stale)) {
            _ = fs::remove_file(backup);
        }
        placed
    }

    fn place(&self, staged: &Path, path: &Path, replace: &Replace) -> io::Result<()> {
        let wanted = || self.numbers(&replace.attributes);
        expected::check(path, &replace.expected)?;
        match replace.placement {
            Placement::Pour => in_place::pour(staged, path, wanted()?),
            Placement::Overwrite => in_place::overwrite(staged, path, wanted()?),
            Placement::Rename => {
                match rename::rename(staged, path, &replace.expected, replace.sha256.as_deref()) {
                    Err(error) if error.kind() == io::ErrorKind::ResourceBusy => {
                        in_place::overwrite(staged, path, wanted()?)
                    }
                    renamed => renamed,
                }
            }
        }
    }
}

fn back_up(path: &Path, backup: &Path) -> io::Result<()> {
    let copied = path.canonicalize().and_then(|file| match file.is_file() {
        true => copy::copy_all(&file, backup),
        false => Err(io::Error::other("not a regular file")),
    });
    copied.map_err(while_doing("making the backup"))
}
