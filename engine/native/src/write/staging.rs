//! The files that wait beside their places.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rustix::io::Errno;
use rustix::process::{Pid, test_kill_process};

use super::remove;

const PREFIX: &str = ".converge-";
/// After this long a staged file of any machine is left over.
const LONGEST_STAY: Duration = Duration::from_secs(24 * 60 * 60);

/// None of its files outlives it.
#[derive(Default)]
pub struct Staging {
    /// Kept open, so that nothing that takes a file's name can be mistaken for it.
    files: BTreeMap<PathBuf, File>,
    swept: BTreeSet<PathBuf>,
}

impl Staging {
    pub fn create(&mut self, staged: &Path) -> io::Result<&File> {
        self.sweep_beside(staged);
        let file = create_private(staged)?;
        Ok(self.files.entry(staged.to_owned()).or_insert(file))
    }

    pub fn file(&self, staged: &Path) -> io::Result<&File> {
        self.files.get(staged).ok_or_else(|| io::Error::other("its content was not staged"))
    }

    pub fn extend(&self, staged: &Path, bytes: &[u8]) -> io::Result<()> {
        self.file(staged)?.write_all(bytes)
    }

    pub fn sync(&self, staged: Vec<PathBuf>) -> io::Result<()> {
        let files = staged.iter().map(|path| self.file(path)).collect::<io::Result<Vec<_>>>()?;
        // Once they are all on their way, one commit of the file system's journal serves for all.
        #[cfg(target_os = "linux")]
        for file in files.iter().skip(1) {
            _ = rustix::fs::fadvise(file, 0, None, rustix::fs::Advice::DontNeed);
        }
        files.into_iter().try_for_each(sync)
    }

    /// Closes a file that is about to get its place. Some file systems store it only then.
    pub fn close(&mut self, staged: &Path) {
        self.files.remove(staged);
    }

    pub fn discard(&mut self) {
        for (path, file) in std::mem::take(&mut self.files) {
            drop(file);
            _ = fs::remove_file(path);
        }
    }

    /// Removes what dead processes have left in the folder.
    pub fn sweep_beside(&mut self, staged: &Path) {
        let (Some(folder), Some((machine, _))) = (staged.parent(), maker(staged)) else { return };
        if !self.swept.insert(folder.to_owned()) {
            return;
        }
        for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
            let Some((its_machine, process)) = maker(&path) else { continue };
            let is_dead = its_machine == machine && test_kill_process(process) == Err(Errno::SRCH);
            if is_dead || is_old(&path) {
                _ = remove(&path);
            }
        }
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        self.discard();
    }
}

/// It never goes through a planted link.
pub fn create_private(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create_new(true).mode(0o600).open(path)
}

/// Some file systems cannot sync, and others say only now that the content was not stored.
pub fn sync(file: &File) -> io::Result<()> {
    match rustix::fs::fsync(file) {
        Ok(()) | Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

/// The machine and the process in the name of a staged file.
fn maker(path: &Path) -> Option<(&str, Pid)> {
    let (name, _extension) = path.file_name()?.to_str()?.strip_prefix(PREFIX)?.split_once('.')?;
    let [machine, process, random] = name.split('-').collect::<Vec<_>>()[..] else { return None };
    let process = Pid::from_raw(process.parse().ok()?)?;
    (machine.len() == 8 && random.len() == 8).then_some((machine, process))
}

fn is_old(path: &Path) -> bool {
    let changed = path.symlink_metadata().ok().and_then(|about| u64::try_from(about.ctime()).ok());
    let age =
        |seconds| SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(seconds))?.elapsed().ok();
    changed.and_then(age).is_some_and(|age| age > LONGEST_STAY)
}
