//! Keeps two pulls from working in one checkout at once.

use std::fs::{DirBuilder, File, TryLockError};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::Path;
use std::time::{Duration, Instant};

use converge_lang::{Diagnostic, Result};
use converge_report::Console;

/// The kernel's lock on the folder itself, which ends with the process, however that ends.
pub(super) struct Lock {
    _folder: File,
}

impl Lock {
    /// Makes the folder if need be. It is private, since a repository may hold secrets.
    pub fn take(folder: &Path, patience: Duration, console: &Console) -> Result<Self> {
        let (started, mut has_said) = (Instant::now(), false);
        loop {
            if let Some(lock) =
                Self::try_take(folder).map_err(|error| Diagnostic::io("lock", folder, &error))?
            {
                return Ok(lock);
            }
            if started.elapsed() >= patience {
                let message = format!("another pull is still at work in `{}`", folder.display());
                return Err(Diagnostic::invalid(message).hint("`--patience` says how long to wait"));
            }
            if !std::mem::replace(&mut has_said, true) {
                console.remark("Waiting for another pull to end.");
            }
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    fn try_take(folder: &Path) -> io::Result<Option<Self>> {
        folder.parent().into_iter().try_for_each(std::fs::create_dir_all)?;
        DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
        let opened = File::open(folder)?;
        match opened.try_lock() {
            Err(TryLockError::WouldBlock) => return Ok(None),
            locked => locked?,
        }
        // The pull before may have purged it.
        let inode = opened.metadata()?.ino();
        Ok(folder
            .metadata()
            .is_ok_and(|now| now.ino() == inode)
            .then_some(Self { _folder: opened }))
    }
}
