//! The programs that make and change each type of file system.

use converge_host::Command;

use crate::accounts::sbin;
use crate::prelude::*;

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Bcachefs,
    Btrfs,
    Ext2,
    Ext3,
    Ext4,
    Ext4dev,
    F2fs,
    Gfs2,
    Lvm,
    Ocfs2,
    Reiserfs,
    Swap,
    Ufs,
    Vfat,
    Xfs,
}

impl Kind {
    pub fn is_ext(self) -> bool {
        matches!(self, Self::Ext2 | Self::Ext3 | Self::Ext4 | Self::Ext4dev)
    }

    /// Its name in `blkid`'s answers.
    pub fn signature(self) -> String {
        if self == Self::Lvm { "LVM2_member".into() } else { self.to_string() }
    }

    /// The program that makes it, told not to ask questions.
    pub fn maker(self) -> Command {
        let mkfs = sbin(&format!("mkfs.{self}"));
        match self {
            Self::Ext2 | Self::Ext3 | Self::Ext4 | Self::Ext4dev => mkfs.arg("-F"),
            Self::Btrfs | Self::F2fs | Self::Xfs => mkfs.arg("-f"),
            Self::Bcachefs => mkfs.arg("--force"),
            Self::Gfs2 => mkfs.arg("-O"),
            Self::Ocfs2 => mkfs.arg("-Fx"),
            Self::Reiserfs => mkfs.arg("-q"),
            Self::Vfat => mkfs,
            Self::Lvm => sbin("pvcreate").arg("-f"),
            Self::Swap => sbin("mkswap").arg("-f"),
            Self::Ufs => sbin("newfs"),
        }
    }

    /// The maker's options for a UUID, unless those that are `given` have one.
    pub fn uuid_options(self, uuid: &str, given: &[String]) -> Result<Vec<String>> {
        let words = match self {
            Self::Xfs => vec!["-m".into(), format!("uuid={uuid}")],
            Self::Lvm => vec!["--uuid".into(), uuid.into(), "--norestorefile".into()],
            _ if self.is_ext() || matches!(self, Self::Gfs2 | Self::Bcachefs) => {
                vec!["-U".into(), uuid.into()]
            }
            _ => return Err(self.no_uuid()),
        };
        let short = if self == Self::Lvm { "-u" } else { "-U" };
        let sets_it = |word: &String| word.starts_with(short) || word.contains("uuid");
        Ok(if given.iter().any(sets_it) { Vec::new() } else { words })
    }

    pub fn uuid_changer(self, uuid: &str) -> Result<Command> {
        match self {
            _ if self.is_ext() => Ok(sbin("tune2fs").args(["-U", uuid])),
            Self::Xfs => Ok(sbin("xfs_admin").args(["-U", uuid])),
            Self::Gfs2 => Ok(sbin("tunegfs2").args(["-U", uuid])),
            Self::Lvm => Ok(sbin("pvchange").arg("-u")),
            _ => Err(self.no_uuid()),
        }
    }

    fn no_uuid(self) -> Failure {
        Failure::new(format!(
            "module does not support UUID option for this filesystem ({self}) yet."
        ))
    }

    /// Its name in `grow.sh`, if it can be grown.
    pub fn grown_as(self) -> Option<String> {
        match self {
            _ if self.is_ext() => Some("ext".into()),
            Self::Btrfs | Self::F2fs | Self::Lvm | Self::Vfat | Self::Xfs => Some(self.to_string()),
            _ => None,
        }
    }
}
