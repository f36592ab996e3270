//! Giving a staged file its owners, ACL, labels and mode, in that order. Until the last it is private.

use std::fs::File;
use std::io;
use std::path::Path;

use converge_ops::{Command, Dress};
use xattr::FileExt;

use super::Writer;
use super::attributes::{Numbers, Target};
use crate::command;
use crate::surroundings::into_bytes;

const ACL: &str = "system.posix_acl_access";
/// They vouch for the old content.
const SIGNATURES: [&str; 2] = ["security.evm", "security.ima"];
/// PATH STAGED
const LABEL: &str = r#"chcon "$(matchpathcon -n -m file "$1")" "$2""#;

impl Writer<'_> {
    pub(super) fn dress(&self, dress: &Dress) -> io::Result<()> {
        let [staged, path] = [&dress.staged, &dress.path].map(|path| self.surroundings.path(path));
        let (file, wanted) = (self.staging.file(&staged)?, self.numbers(&dress.wanted)?);
        let target = Target::File(file);
        let usual_mode = 0o666 & !self.surroundings.umask;
        let mode = wanted.mode.or(dress.old.map(|old| old.mode)).unwrap_or(usual_mode);
        target.set(Numbers { mode: None, ..wanted })?;
        match dress.old {
            Some(old) => {
                let (uid, gid) = (wanted.uid.or(Some(old.uid)), wanted.gid.or(Some(old.gid)));
                target.try_to_set(Numbers { uid, gid, mode: None });
                copy_extended_attributes(&path, file, mode);
            }
            None => self.label(&path, &staged),
        }
        let set = target.set(Numbers { mode: Some(mode), ..Numbers::default() });
        if wanted.mode.is_some() { set } else { Ok(()) }
    }

    /// Gives a new file the SELinux label that the policy has for its path.
    fn label(&self, path: &Path, staged: &Path) {
        if Path::new("/sys/fs/selinux/enforce").exists() {
            let argv = vec![into_bytes(path), into_bytes(staged)];
            let label = Command { script: Some(LABEL.into()), argv, ..Command::default() };
            _ = command::capture(self.surroundings, &label);
        }
    }
}

/// As far as the account and the file system allow. The ACL is made to agree with `mode`.
pub fn copy_extended_attributes(from: &Path, to: &File, mode: u32) {
    // The folder may have handed one down.
    _ = to.remove_xattr(ACL);
    let names = xattr::list(from).into_iter().flatten();
    for name in names.filter(|name| name != ACL && !SIGNATURES.iter().any(|other| name == other)) {
        if let Ok(Some(value)) = xattr::get(from, &name) {
            _ = to.set_xattr(&name, &value);
        }
    }
    if let Ok(Some(acl)) = xattr::get(from, ACL) {
        _ = to.set_xattr(ACL, &with_mode(acl, mode));
    }
}

/// What `chmod` would make of an ACL in Linux's format: a version of four bytes, then entries of a
/// tag and permissions, two bytes each, and an id of four.
fn with_mode(mut acl: Vec<u8>, mode: u32) -> Vec<u8> {
    const OWNER: u8 = 0x01;
    const MASK: u8 = 0x10;
    const OTHERS: u8 = 0x20;
    let entries = acl.get_mut(4..).unwrap_or_default().as_chunks_mut::<8>().0;
    for [tag, _, permissions, ..] in entries {
        match *tag {
            OWNER => *permissions = (mode >> 6 & 7) as u8,
            MASK => *permissions = (mode >> 3 & 7) as u8,
            OTHERS => *permissions = (mode & 7) as u8,
            _ => {}
        }
    }
    acl
}
