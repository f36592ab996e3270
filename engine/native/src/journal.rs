//! Writing the undo journal.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use converge_ops::{Algorithm, JournalStep, JournalWork};

use crate::digest;
use crate::error::while_doing;
use crate::surroundings::{Surroundings, into_bytes};
use crate::write::copy::copy_all;
use crate::write::remove;

const LOG: &str = "log";

struct Journal<'a> {
    surroundings: &'a Surroundings,
    root: PathBuf,
    is_exposed: bool,
    folder: PathBuf,
    log: Option<File>,
}

pub fn carry_out(surroundings: &Surroundings, work: &JournalWork) -> io::Result<()> {
    let root = surroundings.path(&work.root);
    let (folder, is_exposed) = (root.join(&work.run), work.is_exposed);
    let mut journal = Journal { surroundings, root, is_exposed, folder, log: None };
    let done = journal
        .check_root()
        .and_then(|()| work.steps.iter().try_for_each(|step| journal.take(step)));
    done.map_err(while_doing(&journal.root.to_string_lossy()))
}

impl Journal<'_> {
    fn check_root(&self) -> io::Result<()> {
        let is_own = |about: fs::Metadata| {
            !about.is_symlink() && about.uid() == rustix::process::geteuid().as_raw()
        };
        if self.is_exposed && !self.root.symlink_metadata().map_or(true, is_own) {
            return Err(io::Error::other("it belongs to another account"));
        }
        Ok(())
    }

    fn take(&mut self, step: &JournalStep) -> io::Result<()> {
        let surroundings = self.surroundings;
        match step {
            JournalStep::Open { most_runs, most_bytes } => {
                fs::DirBuilder::new().recursive(true).mode(0o700).create(&self.folder)?;
                self.check_root()?;
                self.prune(*most_runs, *most_bytes)?;
            }
            JournalStep::Log(text) => self.log(text)?,
            JournalStep::Keep { path, at, needed_bytes } => {
                self.keep(&surroundings.path(path), *at, *needed_bytes)
            }
            JournalStep::KeepFolder { path, at, reserve_bytes, most_bytes } => {
                let path = surroundings.path(path);
                let room = most_bytes.saturating_sub(size_of(&self.folder));
                if let Some(size) = size_on_disks(&path, room) {
                    self.keep(&path, *at, reserve_bytes + size);
                }
            }
            JournalStep::LogDigest { path, before, after } => {
                if let Ok(Some(sum)) = digest::of_file(&surroundings.path(path), Algorithm::Sha256)
                {
                    _ = self.log(format!("{before}{sum}{after}").as_bytes());
                }
            }
            JournalStep::LogPlace { folder, before } => {
                let real = surroundings.path(folder).join(".").canonicalize().map(into_bytes);
                if let Some(real) = real.ok().filter(|real| !real.contains(&b'\n')) {
                    _ = self.log(&[before.as_bytes(), &real, b"\n"].concat());
                }
            }
            JournalStep::Release { needed_bytes } => self.release(*needed_bytes)?,
        }
        Ok(())
    }

    fn log(&mut self, text: &[u8]) -> io::Result<()> {
        let log = match self.log.take() {
            Some(log) => log,
            None => {
                File::options().append(true).create(true).mode(0o600).open(self.folder.join(LOG))?
            }
        };
        self.log.insert(log).write_all(text)
    }

    /// Names of runs sort by age.
    fn prune(&self, most_runs: u32, most_bytes: u64) -> io::Result<()> {
        let mut runs = children(&self.root)?;
        runs.sort();
        let mut total = 0;
        for (count, run) in (1..).zip(runs.iter().rev()) {
            total += size_of(run);
            if *run != self.folder && (count > most_runs || total > most_bytes) {
                _ = remove(run);
            }
        }
        Ok(())
    }

    fn keep(&self, path: &Path, at: u64, needed_bytes: u64) {
        if path.is_symlink() || (self.free_bytes() >= needed_bytes && !may_lie_in_memory(path)) {
            _ = copy_all(path, &self.folder.join(at.to_string()));
        }
    }

    fn release(&self, needed_bytes: u64) -> io::Result<()> {
        let mut copies = children(&self.folder)?;
        copies.retain(|path| !path.ends_with(LOG));
        if copies.is_empty() || self.free_bytes() >= needed_bytes {
            return Err(io::Error::other("there is no room to gain"));
        }
        copies.iter().try_for_each(|copy| remove(copy))
    }

    fn free_bytes(&self) -> u64 {
        rustix::fs::statvfs(&self.folder)
            .map_or(0, |disk| disk.f_bavail.saturating_mul(disk.f_frsize))
    }
}

fn children(folder: &Path) -> io::Result<Vec<PathBuf>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
}

/// The path itself and all that can be seen below it. No link is followed.
fn tree(top: &Path) -> impl Iterator<Item = (PathBuf, fs::Metadata)> {
    let mut waiting = vec![top.to_owned()];
    let next = move || {
        let path = waiting.pop()?;
        let about = path.symlink_metadata().ok();
        if about.as_ref().is_some_and(fs::Metadata::is_dir) {
            waiting.extend(children(&path).unwrap_or_default());
        }
        Some(about.map(|about| (path, about)))
    };
    std::iter::from_fn(next).flatten()
}

fn size_of(top: &Path) -> u64 {
    tree(top).map(|(_, about)| about.blocks() * 512).sum()
}

/// `None` if it is more than `most`, or a part of it lies in memory. A copy fills a sparse file's holes.
fn size_on_disks(top: &Path, most: u64) -> Option<u64> {
    tree(top).try_fold(0, |size, (path, about)| {
        let size = size + about.size().max(about.blocks() * 512);
        (size <= most && (about.is_symlink() || !may_lie_in_memory(&path))).then_some(size)
    })
}

/// What is kept on tmpfs or ramfs is often kept there so that it reaches no disk.
fn may_lie_in_memory(path: &Path) -> bool {
    const TMPFS: u32 = 0x0102_1994;
    const RAMFS: u32 = 0x8584_58f6;
    #[allow(clippy::unnecessary_cast, reason = "the type differs between systems")]
    rustix::fs::statfs(path).map_or(true, |disk| [TMPFS, RAMFS].contains(&(disk.f_type as u32)))
}
