//! Which changes can share a request.

use foldhash::HashSet;

use super::{Basis, FileAction, FileChange, INLINE_LIMIT, Source};
use crate::read::Stat;

/// Of content, for one request.
const REQUEST_SIZE: usize = 1 << 20;
/// Each stays open until all are stored.
const REQUEST_FILES: usize = 250;

/// The first changes that carry no content, or the first small plain files, or else the first change.
pub fn first_group(changes: &[FileChange]) -> &[FileChange] {
    let is_bare = |change: &&FileChange| !matches!(change.action, FileAction::Write(_));
    let bare = changes.iter().take_while(is_bare).count();
    let (mut total, mut paths) = (0, HashSet::default());
    let files = changes.iter().take(REQUEST_FILES).take_while(|change| {
        let Some(size) = plain_size(change) else { return false };
        total += size;
        let has_its_source = source_of(change).is_none_or(|source| !paths.contains(source));
        total <= REQUEST_SIZE && has_its_source && paths.insert(&change.path)
    });
    &changes[..bare.max(files.count()).max(1).min(changes.len())]
}

fn source_of(change: &FileChange) -> Option<&String> {
    let FileAction::Write(write) = &change.action else { return None };
    if let Source::Host(path) = &write.content { Some(path) } else { None }
}

/// An edit must wait for its turn at the path, and a `validate` for its own file. A link that is
/// replaced may be the way to the next file.
fn plain_size(change: &FileChange) -> Option<usize> {
    let FileAction::Write(write) = &change.action else { return None };
    let size = match &write.content {
        Source::Bytes(content) => content.len(),
        // Until they all have their places, the old files keep their room on the disk.
        Source::Host(_) => change.before.as_ref().map_or(0, |old| old.size as usize),
        Source::Controller(_) => return None,
    };
    let is_plain = change.basis == Basis::Kind
        && !change.before.as_ref().is_some_and(Stat::is_link)
        && write.validate.is_none()
        && write.backup.is_none()
        && !write.allow_in_place;
    Some(size).filter(|size| is_plain && *size <= INLINE_LIMIT)
}
