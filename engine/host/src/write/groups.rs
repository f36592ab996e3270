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
        total <= REQUEST_SIZE && paths.insert(&change.path)
    });
    &changes[..bare.max(files.count()).max(1).min(changes.len())]
}

/// An edit must wait for its turn at the path, and a `validate` for its own file. A link that is
/// replaced may be the way to the next file.
fn plain_size(change: &FileChange) -> Option<usize> {
    let FileAction::Write(write) = &change.action else { return None };
    let Source::Bytes(content) = &write.content else { return None };
    let is_plain = change.basis == Basis::Kind
        && !change.before.as_ref().is_some_and(Stat::is_link)
        && write.validate.is_none()
        && write.backup.is_none()
        && !write.allow_in_place;
    Some(content.len()).filter(|size| is_plain && *size <= INLINE_LIMIT)
}
