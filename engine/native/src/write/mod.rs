//! Making changes to files.

mod attributes;
pub mod copy;
mod dress;
mod expected;
mod in_place;
mod rename;
mod replace;
mod staging;

use std::os::unix::fs::{DirBuilderExt, symlink};
use std::path::Path;
use std::{fs, io};

use converge_ops::{Attributes, Content, Expected, FileKind, LinkTarget, Time, Write};
use rustix::fs::{AtFlags, CWD, Timespec, Timestamps, UTIME_NOW, UTIME_OMIT};
pub use staging::Staging;

use crate::accounts::Accounts;
use crate::error::{is_missing, is_stale, stale, while_doing};
use crate::read::stat::identity;
use crate::surroundings::{Surroundings, as_path};

pub struct Writer<'a> {
    pub surroundings: &'a Surroundings,
    pub accounts: Accounts<'a>,
    pub staging: &'a mut Staging,
}

impl Writer<'_> {
    pub fn make(&mut self, write: &Write) -> io::Result<()> {
        let surroundings = self.surroundings;
        let at = |path: &[u8]| surroundings.path(path);
        match write {
            Write::Stage { staged, content } => self.stage(&at(staged), content),
            Write::Dress(dress) => self.dress(dress),
            Write::Sync(staged) => self.staging.sync(staged.iter().map(|path| at(path)).collect()),
            Write::Replace(replace) => self.replace(replace),
            Write::Discard => {
                self.staging.discard();
                Ok(())
            }
            Write::MakeFolder { path, attributes } => self.make_folder(&at(path), attributes),
            Write::Link { path, staged, target, expected } => {
                self.link(&at(path), &at(staged), target, expected)
            }
            Write::Remove { path, expected } => {
                refuse_to_remove(path, &at(path))?;
                remove_if_as_expected(&at(path), expected.as_ref())
            }
            Write::SetAttributes { path, found, attributes } => {
                self.set_attributes(&at(path), found.map(|found| found.kind), attributes)
            }
            Write::SetTimes { path, accessed, modified } => {
                set_times(&at(path), *accessed, *modified)
            }
        }
    }

    fn stage(&mut self, staged: &Path, content: &Content) -> io::Result<()> {
        let mut file = self.staging.create(staged)?;
        match content {
            Content::Bytes(bytes) => io::Write::write_all(&mut file, bytes),
            Content::File(source) => {
                let opened = fs::File::open(self.surroundings.path(source));
                let mut source = opened.map_err(while_doing(&format!("reading `{source}`")))?;
                io::copy(&mut source, &mut file).map(drop)
            }
        }
    }

    fn make_folder(&self, path: &Path, attributes: &Attributes) -> io::Result<()> {
        let made = fs::DirBuilder::new().mode(attributes.mode.unwrap_or(0o777)).create(path);
        made.or_else(|error| if path.is_dir() { Ok(()) } else { Err(error) })?;
        if *attributes == Attributes::default() {
            return Ok(());
        }
        self.set_attributes(path, Some(FileKind::Directory), attributes)
    }

    /// A link that replaces something is made beside it and renamed, so the path is never missing.
    fn link(
        &mut self,
        path: &Path,
        staged: &Path,
        target: &LinkTarget,
        expected: &Expected,
    ) -> io::Result<()> {
        let make = |place: &Path| match target {
            LinkTarget::Symbolic(text) => symlink(as_path(text), place),
            LinkTarget::Hard(source) => fs::hard_link(self.surroundings.path(source), place),
        };
        self.staging.sweep_beside(staged);
        if *expected == Expected::Nothing {
            let taken = || expected::check(path, expected).err().filter(is_stale);
            return make(path).map_err(|error| taken().unwrap_or(error));
        }
        make(staged)?;
        let placed = expected::check(path, expected).and_then(|()| {
            if path.symlink_metadata()?.is_dir() {
                fs::remove_dir(path)?;
            }
            fs::rename(staged, path)
        });
        // Renaming one name of a file to another leaves both.
        _ = fs::remove_file(staged);
        placed
    }
}

/// What `rm` refuses too.
fn refuse_to_remove(written: &[u8], path: &Path) -> io::Result<()> {
    let name = written.rsplit(|byte| *byte == b'/').find(|name| !name.is_empty());
    let root = Path::new("/").metadata()?;
    let is_root = path.symlink_metadata().is_ok_and(|about| identity(&about) == identity(&root));
    if is_root || matches!(name, Some(b"." | b"..")) {
        return Err(io::Error::other("refusing to remove `/`, `.` or `..`"));
    }
    Ok(())
}

fn remove_if_as_expected(path: &Path, expected: Option<&Expected>) -> io::Result<()> {
    match expected {
        _ if expected::check(path, &Expected::Nothing).is_ok() => Ok(()),
        // This cannot take what has come since the check.
        Some(Expected::EmptyFolder) => fs::remove_dir(path).map_err(|error| match error.kind() {
            io::ErrorKind::DirectoryNotEmpty | io::ErrorKind::NotADirectory => stale(),
            _ => error,
        }),
        Some(expected) => expected::check(path, expected).and_then(|()| remove(path)),
        None => remove(path),
    }
}

/// With everything below it. No link is followed.
pub fn remove(path: &Path) -> io::Result<()> {
    let removed = path.symlink_metadata().and_then(|about| match about.is_dir() {
        true => fs::remove_dir_all(path),
        false => fs::remove_file(path),
    });
    removed.or_else(|error| if is_missing(&error) { Ok(()) } else { Err(error) })
}

fn set_times(path: &Path, accessed: Option<Time>, modified: Option<Time>) -> io::Result<()> {
    let [last_access, last_modification] = [accessed, modified].map(|time| match time {
        None => Timespec { tv_sec: 0, tv_nsec: UTIME_OMIT },
        Some(Time::Now) => Timespec { tv_sec: 0, tv_nsec: UTIME_NOW },
        Some(Time::Epoch(seconds)) => Timespec { tv_sec: seconds, tv_nsec: 0 },
    });
    let times = Timestamps { last_access, last_modification };
    match rustix::fs::utimensat(CWD, path, &times, AtFlags::empty()) {
        Err(rustix::io::Errno::NOENT) => Ok(()),
        set => Ok(set?),
    }
}
