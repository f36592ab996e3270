//! Copies that keep all they can of the original: owners, modes, times, extended attributes and hard links.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, symlink};
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, CWD, Timespec, Timestamps};

use super::attributes::{Numbers, Target};
use super::dress::copy_extended_attributes;
use super::remove;
use super::staging::create_private;
use crate::digest::open_to_read;
use crate::read::stat::{identity, metadata};

/// Leaves a whole copy or none. No link is followed, and nothing is overwritten.
pub fn copy_all(from: &Path, to: &Path) -> io::Result<()> {
    if to.symlink_metadata().is_ok() {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    Copier::default().copy(from, to).inspect_err(|_| _ = remove(to))
}

#[derive(Default)]
struct Copier {
    /// The first copy of each file that has several names.
    linked: BTreeMap<(u64, u64), PathBuf>,
}

impl Copier {
    fn copy(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        let about = from.symlink_metadata()?;
        if let Some(first) = self.linked.get(&identity(&about)) {
            return fs::hard_link(first, to);
        }
        if about.is_dir() {
            self.copy_folder(from, to)?;
            dress(from, &File::open(to)?, &about)?;
        } else if about.is_file() {
            let mut copy = create_private(to)?;
            io::copy(&mut open_to_read(from)?, &mut copy)?;
            dress(from, &copy, &about)?;
            self.linked.extend((about.nlink() > 1).then(|| (identity(&about), to.to_owned())));
        } else {
            copy_special(from, to, &about)?;
            Target::Path(to).try_to_set(metadata(&about)?.into());
        }
        _ = rustix::fs::utimensat(CWD, to, &times(&about), AtFlags::SYMLINK_NOFOLLOW);
        Ok(())
    }

    fn copy_folder(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        fs::DirBuilder::new().mode(0o700).create(to)?;
        // Read first, so that a deep tree holds no folder open.
        let names = fs::read_dir(from)?.map(|entry| Ok(entry?.file_name()));
        for name in names.collect::<io::Result<Vec<_>>>()? {
            self.copy(&from.join(&name), &to.join(&name))?;
        }
        Ok(())
    }
}

fn copy_special(from: &Path, to: &Path, about: &fs::Metadata) -> io::Result<()> {
    if about.is_symlink() {
        return symlink(from.read_link()?, to);
    }
    #[cfg(target_os = "linux")]
    {
        let kind = rustix::fs::FileType::from_raw_mode(about.mode());
        Ok(rustix::fs::mknodat(CWD, to, kind, rustix::fs::Mode::empty(), about.rdev())?)
    }
    #[cfg(not(target_os = "linux"))]
    Err(io::ErrorKind::Unsupported.into())
}

/// A copy that has come into other hands gets no set-id bits.
fn dress(from: &Path, copy: &File, about: &fs::Metadata) -> io::Result<()> {
    let (target, original) = (Target::File(copy), metadata(about)?);
    target.try_to_set(Numbers { mode: None, ..original.into() });
    let now = target.metadata()?;
    let has_owners = (now.uid, now.gid) == (original.uid, original.gid);
    let mode = if has_owners { original.mode } else { original.mode & 0o1777 };
    copy_extended_attributes(from, copy, mode);
    target.try_to_set(Numbers { mode: Some(mode), ..Numbers::default() });
    Ok(())
}

fn times(about: &fs::Metadata) -> Timestamps {
    Timestamps {
        last_access: Timespec { tv_sec: about.atime(), tv_nsec: about.atime_nsec() as _ },
        last_modification: Timespec { tv_sec: about.mtime(), tv_nsec: about.mtime_nsec() as _ },
    }
}
