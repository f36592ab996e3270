//! The lock on the controller's own machine, which needs no other process.

use std::fs::{self, File, TryLockError};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use super::{Attempt, Lock};

/// Names a folder that a local run locks in place of `/run`, to keep a sandbox apart from its machine.
const FOLDER_VARIABLE: &str = "CONVERGE_LOCK_FOLDER";

pub fn folder() -> String {
    let named = std::env::var(FOLDER_VARIABLE).ok().filter(|folder| !folder.is_empty());
    named.unwrap_or_else(|| if Path::new("/run").is_dir() { "/run" } else { "/" }.to_owned())
}

/// It takes the same lock as `lock.sh`, and gives the machine the same name.
pub(super) fn attempt() -> Attempt {
    let Ok(folder) = File::open(folder()) else { return Attempt::Unable };
    let Ok(about) = folder.metadata() else { return Attempt::Unable };
    let boot = fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default();
    let machine = format!("{}/{}/{}", boot.trim(), about.dev(), about.ino());
    match folder.try_lock() {
        Ok(()) => Attempt::Held(Lock::Local { _held: folder }, machine),
        Err(TryLockError::WouldBlock) => Attempt::Busy(machine),
        Err(TryLockError::Error(_)) => Attempt::Unable,
    }
}
