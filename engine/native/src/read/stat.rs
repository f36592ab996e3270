//! The system's metadata as that of ops.

use std::os::unix::fs::MetadataExt;
use std::{fs, io};

use converge_ops::{Database, FileKind, Metadata, Stat};

use crate::accounts::Accounts;

pub fn metadata(about: &fs::Metadata) -> io::Result<Metadata> {
    let kind =
        FileKind::of(about.mode()).ok_or_else(|| io::Error::other("unknown kind of file"))?;
    Ok(Metadata { kind, mode: about.mode() & 0o7777, uid: about.uid(), gid: about.gid() })
}

pub fn with_names(about: &fs::Metadata, accounts: &Accounts) -> io::Result<Stat> {
    let Metadata { kind, mode, uid, gid } = metadata(about)?;
    let special = about.rdev() as _;
    Ok(Stat {
        kind,
        mode,
        uid,
        gid,
        owner: accounts.name(Database::Users, uid),
        group: accounts.name(Database::Groups, gid),
        size: about.size(),
        links: about.nlink(),
        inode: about.ino(),
        device: about.dev(),
        blocks: about.blocks(),
        block_size: about.blksize(),
        special_device: (rustix::fs::major(special), rustix::fs::minor(special)),
        accessed: Stat::seconds(about.atime(), about.atime_nsec()),
        modified: Stat::seconds(about.mtime(), about.mtime_nsec()),
        changed: Stat::seconds(about.ctime(), about.ctime_nsec()),
    })
}

pub fn identity(about: &fs::Metadata) -> (u64, u64) {
    (about.dev(), about.ino())
}
