//! A path's metadata, as `stat` and `find` return it.

use converge_host::read::{Algorithm, FileKind, Stat};

use crate::prelude::*;

const KINDS: [(&str, FileKind); 7] = [
    ("isdir", FileKind::Directory),
    ("ischr", FileKind::CharacterDevice),
    ("isblk", FileKind::BlockDevice),
    ("isreg", FileKind::File),
    ("isfifo", FileKind::Pipe),
    ("islnk", FileKind::Link),
    ("issock", FileKind::Socket),
];

const BITS: [(&str, u32); 11] = [
    ("wusr", 0o200),
    ("rusr", 0o400),
    ("xusr", 0o100),
    ("wgrp", 0o020),
    ("rgrp", 0o040),
    ("xgrp", 0o010),
    ("woth", 0o002),
    ("roth", 0o004),
    ("xoth", 0o001),
    ("isuid", 0o4000),
    ("isgid", 0o2000),
];

pub fn metadata(path: &str, stat: &Stat) -> Map {
    let mut values = map! { "path" => path, "mode" => format!("{:04o}", stat.mode) };
    for (key, kind) in KINDS {
        values.set(key, stat.kind == kind);
    }
    values.extend(map! {
        "uid" => stat.uid,
        "gid" => stat.gid,
        "size" => stat.size,
        "inode" => stat.inode,
        "dev" => stat.device,
        "nlink" => stat.links,
        "atime" => stat.accessed,
        "mtime" => stat.modified,
        "ctime" => stat.changed,
    });
    for (key, bit) in BITS {
        values.set(key, stat.mode & bit != 0);
    }
    values.set("blocks", stat.blocks);
    values.set("disk_usage_bytes", stat.blocks.saturating_mul(512));
    values
}

#[derive(Choice, Clone, Copy)]
pub enum ChecksumAlgorithm {
    Md5,
    Sha1,
    Sha224,
    Sha256,
    Sha384,
    Sha512,
}

impl From<ChecksumAlgorithm> for Algorithm {
    fn from(choice: ChecksumAlgorithm) -> Self {
        match choice {
            ChecksumAlgorithm::Md5 => Self::Md5,
            ChecksumAlgorithm::Sha1 => Self::Sha1,
            ChecksumAlgorithm::Sha224 => Self::Sha224,
            ChecksumAlgorithm::Sha256 => Self::Sha256,
            ChecksumAlgorithm::Sha384 => Self::Sha384,
            ChecksumAlgorithm::Sha512 => Self::Sha512,
        }
    }
}
