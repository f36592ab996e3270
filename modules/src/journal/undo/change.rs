//! The journal's entries about files, with what else is known of each.

use std::collections::{BTreeMap, BTreeSet};

use converge_host::journal::{After, Entry, FileEntry, Line, Origin};
use converge_host::read::{RealPath, StatOf};

use super::tree::{Place, Tree};
use crate::files::paths;
use crate::journal::parts::{self, Part};
use crate::prelude::*;

/// In seconds. A change is made after its line is written.
const SETTLING: f64 = 2.0;

/// One entry of the journal.
pub(super) struct Change<'a> {
    pub part: usize,
    pub line: &'a Line,
    pub file: &'a FileEntry,
    /// Without the links that led to it then, if the journal has that.
    pub real: Option<String>,
    pub copy: Option<Place>,
    /// When the part's log was last written, by the host's clock.
    pub logged: f64,
    pub is_cut_off: bool,
    /// For version 1, which says nothing of owner and mode: a time by which the run had surely set them.
    pub settled: Option<f64>,
}

pub(super) async fn changes(parts: &[Part]) -> Result<Vec<Change<'_>>> {
    let mut logs = Vec::new();
    for part in parts {
        logs.push(part.host.read(StatOf::path(part.run.log())).await?);
    }
    let is_old =
        parts::has(parts, |entry| matches!(entry, Entry::Started(start) if start.version == 1));
    let last = logs.iter().flatten().map(|log| log.changed).reduce(f64::max);
    let settled = last.filter(|_| is_old).map(|last| last + SETTLING);
    let mut changes = Vec::new();
    for (part, line) in parts::merged(parts) {
        let (Entry::File(file), run) = (&line.entry, &parts[part].run) else { continue };
        let copy = run.copy_of(line).map(|path| Place { part, path });
        let (logged, is_cut_off) =
            (logs[part].as_ref().map_or(0.0, |log| log.modified), run.is_cut_off());
        let real = parts::real_path(run, line, file);
        changes.push(Change { part, line, file, real, copy, logged, is_cut_off, settled });
    }
    Ok(changes)
}

/// Asks for nearly all that the walk will want to know, which would else cost a round trip each.
pub(super) async fn prefetch(
    tree: &mut Tree<'_>,
    index: usize,
    part: &Part,
    changes: &[Change<'_>],
) -> Result<()> {
    let (mut named, mut copies) = (Vec::new(), Vec::new());
    for change in changes.iter().filter(|change| change.part == index) {
        let has_content = matches!(change.file.after, After::File { .. });
        named.push((paths::without_final_slash(change.path()), has_content));
        named.extend(change.originals().iter().map(|path| (&**path, change.is_copy())));
        copies.extend(change.copy.iter().map(|copy| copy.path.clone()));
    }
    let folders: BTreeSet<_> = named.iter().map(|(path, _)| paths::parent(path)).collect();
    let queries: Vec<_> = folders.iter().map(|folder| RealPath((*folder).into())).collect();
    let real: BTreeMap<_, _> = folders.into_iter().zip(part.host.read(queries).await?).collect();
    let (mut to_look, mut to_hash) = (BTreeSet::new(), Vec::new());
    for (path, has_content) in named {
        let folder = real[paths::parent(path)].as_deref().unwrap_or(paths::parent(path));
        let resolved = paths::join(folder, paths::name(path));
        let lineages = [paths::lineage(paths::parent(path)), paths::lineage(&resolved)];
        to_look.extend(lineages.concat().into_iter().map(String::from));
        to_hash.extend(has_content.then_some(resolved));
    }
    tree.prefetch(index, &Vec::from_iter(to_look), false).await?;
    tree.prefetch(index, &[to_hash, copies].concat(), true).await
}

impl<'a> Change<'a> {
    pub fn path(&self) -> &str {
        self.real.as_deref().unwrap_or(&self.file.path)
    }

    pub fn sent_checksum(&self) -> Option<&'a String> {
        match &self.file.after {
            After::File { sha256, origin: Some(Origin::Controller) } => sha256.as_ref(),
            _ => None,
        }
    }

    pub fn originals(&self) -> &'a [String] {
        match &self.file.after {
            After::File { origin: Some(Origin::Copy(path)), .. } => std::slice::from_ref(path),
            After::File { origin: Some(Origin::Archive(members)), .. } => members,
            _ => &[],
        }
    }

    pub fn is_copy(&self) -> bool {
        matches!(self.file.after, After::File { origin: Some(Origin::Copy(_)), .. })
    }
}
