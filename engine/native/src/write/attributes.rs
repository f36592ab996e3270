//! Owners and modes.

use std::os::unix::fs::{PermissionsExt, fchown, lchown};
use std::path::Path;
use std::{fs, io};

use converge_ops::{Attributes, Database, FileKind, Metadata};

use super::Writer;
use crate::error::{stale, while_doing};
use crate::read::stat::metadata;

/// Each is left alone if `None`.
#[derive(Clone, Copy, Default)]
pub struct Numbers {
    pub uid: Option<u32>,
    pub gid: Option<u32>,
    pub mode: Option<u32>,
}

#[derive(Clone, Copy)]
pub enum Target<'a> {
    /// Nobody can put anything else in an open file's place.
    File(&'a fs::File),
    Path(&'a Path),
}

impl Writer<'_> {
    pub(super) fn numbers(&self, attributes: &Attributes) -> io::Result<Numbers> {
        let number = |database, name: &Option<String>| {
            name.as_ref().map(|name| self.accounts.number(database, name)).transpose()
        };
        Ok(Numbers {
            uid: number(Database::Users, &attributes.owner)?,
            gid: number(Database::Groups, &attributes.group)?,
            mode: attributes.mode,
        })
    }

    pub(super) fn set_attributes(
        &self,
        path: &Path,
        kind: Option<FileKind>,
        attributes: &Attributes,
    ) -> io::Result<()> {
        let (target, wanted) = (Target::Path(path), self.numbers(attributes)?);
        let now = target.metadata()?;
        if kind.is_some_and(|kind| kind != now.kind) {
            return Err(stale());
        }
        // Takes away what the new mode does not grant, before a new owner or group would get it.
        if let Some(mode) = wanted.mode.filter(|_| attributes.changes_hands()) {
            _ = target.set(Numbers { mode: Some(now.mode & mode), ..Numbers::default() });
        }
        target.set(wanted)
    }
}

impl Target<'_> {
    /// Sets only those that differ, since some file systems refuse to be told the rest.
    pub fn set(self, wanted: Numbers) -> io::Result<()> {
        let mut now = self.metadata()?;
        let uid = wanted.uid.filter(|uid| *uid != now.uid);
        let gid = wanted.gid.filter(|gid| *gid != now.gid);
        if uid.is_some() || gid.is_some() {
            self.chown(uid, gid).map_err(while_doing("changing its owner or group"))?;
            // That clears the set-id bits.
            now = self.metadata()?;
        }
        match wanted.mode {
            Some(mode) if mode != now.mode && now.kind != FileKind::Link => {
                self.chmod(mode).map_err(while_doing("changing its permissions"))
            }
            _ => Ok(()),
        }
    }

    /// Sets each that the account and the file system allow.
    pub fn try_to_set(self, Numbers { uid, gid, mode }: Numbers) {
        let nothing = Numbers::default();
        for one in
            [Numbers { gid, ..nothing }, Numbers { uid, ..nothing }, Numbers { mode, ..nothing }]
        {
            _ = self.set(one);
        }
    }

    pub fn metadata(self) -> io::Result<Metadata> {
        metadata(&match self {
            Self::File(file) => file.metadata()?,
            Self::Path(path) => path.symlink_metadata()?,
        })
    }

    fn chown(self, uid: Option<u32>, gid: Option<u32>) -> io::Result<()> {
        match self {
            Self::File(file) => fchown(file, uid, gid),
            Self::Path(path) => lchown(path, uid, gid),
        }
    }

    fn chmod(self, mode: u32) -> io::Result<()> {
        let permissions = fs::Permissions::from_mode(mode);
        match self {
            Self::File(file) => file.set_permissions(permissions),
            Self::Path(path) => fs::set_permissions(path, permissions),
        }
    }
}

impl From<Metadata> for Numbers {
    fn from(Metadata { uid, gid, mode, .. }: Metadata) -> Self {
        Self { uid: Some(uid), gid: Some(gid), mode: Some(mode) }
    }
}
