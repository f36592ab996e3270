//! A file's metadata.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileKind {
    Pipe = 0o01,
    CharacterDevice = 0o02,
    Directory = 0o04,
    BlockDevice = 0o06,
    File = 0o10,
    Link = 0o12,
    Socket = 0o14,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stat {
    pub kind: FileKind,
    /// The permission bits, with set-user-id, set-group-id and sticky.
    pub mode: u32,
    pub uid: u32,
    pub gid: u32,
    /// The names, where the numbers have one.
    pub owner: Option<String>,
    pub group: Option<String>,
    pub size: u64,
    pub links: u64,
    pub inode: u64,
    pub device: u64,
    pub blocks: u64,
    pub block_size: u64,
    /// The major and minor number of a device file.
    pub special_device: (u32, u32),
    /// Seconds since the epoch.
    pub accessed: f64,
    pub modified: f64,
    pub changed: f64,
}

/// The part of a [`Stat`] that a write keeps, or relies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Metadata {
    pub kind: FileKind,
    pub mode: u32,
    pub uid: u32,
    pub gid: u32,
}

impl FileKind {
    /// From the number in which the kernel keeps kind and permissions.
    pub fn of(raw_mode: u32) -> Option<Self> {
        use FileKind::*;
        let all = [Pipe, CharacterDevice, Directory, BlockDevice, File, Link, Socket];
        all.into_iter().find(|kind| *kind as u32 == raw_mode >> 12)
    }
}

impl Stat {
    pub fn is_file(&self) -> bool {
        self.kind == FileKind::File
    }

    pub fn is_directory(&self) -> bool {
        self.kind == FileKind::Directory
    }

    pub fn is_link(&self) -> bool {
        self.kind == FileKind::Link
    }

    /// The same for all names of one file.
    pub fn identity(&self) -> (u64, u64) {
        (self.device, self.inode)
    }

    /// Whether its file system is that of the device.
    pub fn lies_on(&self, device: &Self) -> bool {
        let (major, minor) =
            (u64::from(device.special_device.0), u64::from(device.special_device.1));
        self.device == (major << 8) | (minor & 0xff) | ((minor & !0xff) << 12)
    }

    pub fn metadata(&self) -> Metadata {
        Metadata { kind: self.kind, mode: self.mode, uid: self.uid, gid: self.gid }
    }

    /// Each back end gives a time in this way, so that theirs are equal.
    pub fn seconds(whole: i64, nanoseconds: i64) -> f64 {
        whole as f64 + nanoseconds as f64 * 1e-9
    }
}

impl Metadata {
    pub fn raw_mode(&self) -> u32 {
        (self.kind as u32) << 12 | self.mode
    }
}
