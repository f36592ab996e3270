//! Changes as ops. A file gets its content in one way: it is staged beside its place, dressed,
//! validated and synced, and then replaces the old one if that is as the plan found it.

use std::path::Path;

use converge_connect::random_token;
use converge_ops::{self as ops, Content, Dress, Expected, LinkTarget, Placement, Replace, Stat};
use sha2::{Digest, Sha256};

use super::{Basis, FileAction, FileChange, Source, Write};
use crate::command::bytes;
use crate::error::{HostError, Result};
use crate::login::Login;

/// Content up to this size travels inside the request; bash is slow with more.
pub const INLINE_LIMIT: usize = 64 << 10;

/// A write, and the temporary name of its content.
pub struct Staged<'a> {
    pub path: String,
    change: &'a FileChange,
    write: &'a Write,
    placement: Placement,
}

impl<'a> Staged<'a> {
    pub fn new(
        change: &'a FileChange,
        write: &'a Write,
        in_place: bool,
        login: &Login,
    ) -> Result<Self> {
        let placement = match in_place {
            true if is_kernel_file(&change.path) => Placement::Pour,
            true => Placement::Overwrite,
            false => Placement::Rename,
        };
        // Some validators go by a file's extension, so it is kept for them and for nobody else.
        let extension = Path::new(&change.path).extension().filter(|_| write.validate.is_some());
        let extension = extension.and_then(|extension| extension.to_str()).unwrap_or("tmp");
        let path = beside(if in_place { "/tmp/" } else { &change.path }, extension, login)?;
        Ok(Self { path, change, write, placement })
    }

    /// `None` for content that must be uploaded.
    pub fn stage(&self) -> Option<ops::Write> {
        let content = match &self.write.content {
            Source::Host(path) => Content::File(bytes(path)),
            Source::Bytes(content) if content.len() <= INLINE_LIMIT => {
                Content::Bytes(content[..].into())
            }
            Source::Bytes(_) | Source::Controller(_) => return None,
        };
        Some(ops::Write::Stage { staged: bytes(&self.path), content })
    }

    /// A file that is written in place keeps what it has.
    pub fn dress(&self) -> Option<ops::Write> {
        let dress = Dress {
            staged: bytes(&self.path),
            path: bytes(&self.change.path),
            old: self.change.before.as_ref().filter(|old| old.is_file()).map(Stat::metadata),
            wanted: self.write.attributes.clone(),
        };
        (self.placement == Placement::Rename).then_some(ops::Write::Dress(dress))
    }

    pub fn sync(all: &[Self]) -> Option<ops::Write> {
        let renamed = all.iter().filter(|staged| staged.placement == Placement::Rename);
        let paths: Vec<_> = renamed.map(|staged| bytes(&staged.path)).collect();
        (!paths.is_empty()).then_some(ops::Write::Sync(paths))
    }

    pub fn replace(&self) -> ops::Write {
        ops::Write::Replace(Replace {
            staged: bytes(&self.path),
            path: bytes(&self.change.path),
            expected: expected(self.change),
            sha256: self.write.sha256.clone(),
            backup: self.write.backup.as_deref().map(bytes),
            placement: self.placement,
            attributes: self.write.attributes.clone(),
        })
    }
}

pub fn without_content(change: &FileChange, login: &Login) -> Result<ops::Write> {
    let path = bytes(&change.path);
    let link = |target| {
        let (path, staged) = (bytes(&change.path), bytes(&beside(&change.path, "tmp", login)?));
        Ok(ops::Write::Link { path, staged, target, expected: expected(change) })
    };
    Ok(match &change.action {
        FileAction::MakeDirectory(attributes) => {
            ops::Write::MakeFolder { path, attributes: attributes.clone() }
        }
        FileAction::Symlink { target, .. } => return link(LinkTarget::Symbolic(bytes(target))),
        FileAction::HardLink { source } => return link(LinkTarget::Hard(bytes(source))),
        FileAction::Remove => {
            let expected = (change.basis != Basis::Kind).then(|| expected(change));
            ops::Write::Remove { path, expected }
        }
        FileAction::SetAttributes(attributes) => {
            let found = change.before.as_ref().map(Stat::metadata);
            ops::Write::SetAttributes { path, found, attributes: attributes.clone() }
        }
        &FileAction::SetTimes { accessed, modified } => {
            ops::Write::SetTimes { path, accessed, modified }
        }
        FileAction::Write(_) => return Err(HostError::failed("content must be staged")),
    })
}

pub fn is_kernel_file(path: &str) -> bool {
    path.starts_with("/proc/") || path.starts_with("/sys/")
}

fn expected(change: &FileChange) -> Expected {
    let Some(stat) = &change.before else { return Expected::Nothing };
    match &change.basis {
        Basis::Kind => Expected::Found(stat.metadata(), None),
        Basis::Content(sha256) => Expected::Found(stat.metadata(), Some(sha256.clone())),
        Basis::Untouched if stat.is_directory() => Expected::EmptyFolder,
        Basis::Untouched => {
            let modified = stat.modified.floor() as i64;
            Expected::Untouched { inode: stat.inode, size: stat.size, modified }
        }
    }
}

/// The name says which process makes it, so that one left by a killed back end can be told from one
/// in use. The host's name tells hosts apart that share a file system.
fn beside(path: &str, extension: &str, login: &Login) -> Result<String> {
    let folder = path.rfind('/').map_or("./", |slash| &path[..=slash]);
    let (machine, process) = (hex::encode(&Sha256::digest(&login.hostname)[..4]), login.process);
    Ok(format!("{folder}.converge-{machine}-{process}-{}.{extension}", &random_token()?[..8]))
}
