//! Writing a file on the controller without ever leaving half of it.

use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use converge_lang::{Diagnostic, Result};

/// Replaces the file, through any link and with its mode and owner. A new one is private.
pub fn write_atomically(path: &Path, content: &[u8]) -> Result<()> {
    let write = || {
        let old = path.metadata().ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return std::fs::write(path, content);
        }
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let mut new = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
        new.write_all(content)?;
        if let Some(old) = old {
            // Only root may give a file away. For anyone else it becomes theirs, as with an editor.
            let _ = std::os::unix::fs::fchown(new.as_file(), Some(old.uid()), Some(old.gid()));
            new.as_file().set_permissions(old.permissions())?;
        }
        new.as_file().sync_all()?;
        new.persist(&path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| Diagnostic::io("write", path, &error))
}
