//! The paths that fit a pattern with `*`.

use std::{fs, io};

use converge_ops::{BString, ByteSlice, Match};

use super::Reader;
use crate::surroundings::{Surroundings, into_bytes};

pub(super) fn describe(reader: &Reader, pattern: &[u8], most_bytes: u32) -> io::Result<Vec<Match>> {
    let describe = |path: BString| {
        let place = reader.surroundings.path(&path);
        let link = place.read_link().ok().map(into_bytes);
        let content = (most_bytes > 0).then(|| reader.content(&place, most_bytes.into()).ok());
        let content = content.flatten().map(BString::from);
        reader.spend(link.iter().chain(&content).chain([&path]).map(|bytes| bytes.len()).sum())?;
        Ok(Match { path, link, content })
    };
    expand(reader.surroundings, pattern).into_iter().map(describe).collect()
}

pub(super) fn expand(surroundings: &Surroundings, pattern: &[u8]) -> Vec<BString> {
    let mut paths = vec![BString::default()];
    for (index, part) in pattern.split_str("/").enumerate() {
        let mut longer = Vec::new();
        for mut folder in paths {
            folder.extend((index > 0).then_some(b'/'));
            let names = names(surroundings, &folder, part).into_iter();
            longer.extend(names.map(|name| BString::from([&folder[..], &name].concat())));
        }
        paths = longer;
    }
    paths.retain(|path| surroundings.path(path).symlink_metadata().is_ok());
    paths.sort();
    paths
}

/// What one part of a pattern may stand for in a folder.
fn names(surroundings: &Surroundings, folder: &[u8], part: &[u8]) -> Vec<BString> {
    if !part.contains(&b'*') {
        return vec![part.into()];
    }
    let entries = fs::read_dir(surroundings.path(&[folder, b"."].concat()));
    let names = entries.into_iter().flatten().flatten().map(|entry| into_bytes(entry.file_name()));
    names.filter(|name| fits(part, name).is_some()).collect()
}

fn fits(part: &[u8], name: &[u8]) -> Option<()> {
    let (first, middle) = part.split_once_str("*")?;
    let (middle, last) = middle.rsplit_once_str("*").unwrap_or((b"", middle));
    let mut rest = name.strip_prefix(first)?.strip_suffix(last)?;
    for piece in middle.split_str("*") {
        rest = rest.split_once_str(piece)?.1;
    }
    (part.starts_with(b".") || !name.starts_with(b".")).then_some(())
}
