//! Unpacking archives from strangers: nothing may land, or point, outside the folder.

use std::fs;
use std::io::{self, Read};
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Component, Path, PathBuf};

use converge_lang::{Diagnostic, Result};
use tar::EntryType;

use crate::paths;

/// Unpacks a tar archive, gzipped or not, into a folder that does not exist yet.
pub fn unpack(bytes: &[u8], folder: &Path) -> Result<()> {
    let plain: Box<dyn Read> = match bytes {
        [0x1f, 0x8b, ..] => Box::new(flate2::read::MultiGzDecoder::new(bytes)),
        _ => Box::new(bytes),
    };
    unpack_entries(tar::Archive::new(plain), folder)
        .map_err(|error| Diagnostic::invalid(format!("cannot unpack the archive: {error}")))
}

fn unpack_entries(mut archive: tar::Archive<impl Read>, folder: &Path) -> io::Result<()> {
    fs::create_dir(folder)?;
    let mut links = Vec::new();
    for entry in archive.entries()? {
        let mut entry = entry?;
        let (name, kind) = (entry.path()?.into_owned(), entry.header().entry_type());
        let path = inside(folder, &name)?;
        let target = entry.link_name()?.unwrap_or_default().into_owned();
        fs::create_dir_all(if kind.is_dir() { &path } else { path.parent().unwrap_or(folder) })?;
        match kind {
            EntryType::Directory | EntryType::XGlobalHeader => {}
            EntryType::Regular => {
                let mode = if entry.header().mode()? & 0o100 == 0 { 0o644 } else { 0o755 };
                let mut options = fs::File::options();
                options.write(true).create(true).truncate(true).mode(mode);
                io::copy(&mut entry, &mut options.open(path)?)?;
            }
            EntryType::Link => fs::hard_link(inside(folder, &target)?, path)?,
            EntryType::Symlink => links.push((target, path)),
            _ => return Err(io::Error::other(format!("`{}` is a special file", name.display()))),
        }
    }
    // Links come last, when all their folders exist, so nothing is ever written through one.
    links.into_iter().try_for_each(|(target, path)| symlink(target, path))
}

pub fn inside(folder: &Path, name: &Path) -> io::Result<PathBuf> {
    if name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        return Ok(paths::absolute(folder, name));
    }
    Err(io::Error::other(format!("`{}` is outside the folder", name.display())))
}

/// Everything below the folder, parents first, without following links. `keep` gets relative paths.
pub fn contents(
    folder: &Path,
    keep: &dyn Fn(&Path) -> bool,
) -> io::Result<Vec<(PathBuf, fs::FileType)>> {
    let (mut found, mut waiting) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(inner) = waiting.pop() {
        for entry in folder.join(&inner).read_dir()? {
            let entry = entry?;
            let (path, kind) = (inner.join(entry.file_name()), entry.file_type()?);
            if keep(&path) {
                waiting.extend(kind.is_dir().then(|| path.clone()));
                found.push((path, kind));
            }
        }
    }
    Ok(found)
}

/// Copies what `keep` accepts into a folder that does not exist yet.
pub fn copy(from: &Path, to: &Path, keep: &dyn Fn(&Path) -> bool) -> io::Result<()> {
    fs::create_dir(to)?;
    for (path, kind) in contents(from, keep)? {
        let (old, new) = (from.join(&path), to.join(&path));
        if kind.is_dir() {
            fs::create_dir(new)?;
        } else if kind.is_symlink() {
            symlink(old.read_link()?, new)?;
        } else if kind.is_file() {
            fs::copy(old, new)?;
        }
    }
    Ok(())
}

/// Puts a copy of `from` at `to`. What was there stays until the copy is whole and checked.
pub fn install(
    from: &Path,
    to: &Path,
    keep: &dyn Fn(&Path) -> bool,
    note: (&str, &str),
) -> Result<()> {
    let run = || {
        let parent = to.parent().unwrap_or(to);
        fs::create_dir_all(parent)?;
        let (from, parent) = (&from.canonicalize()?, &parent.canonicalize()?);
        if from.starts_with(parent.join(to.file_name().unwrap_or_default())) {
            return Err(io::Error::other("that would replace its own sources"));
        }
        let stage = tempfile::Builder::new().prefix(".installing").tempdir_in(parent)?;
        let (new, old) = (stage.path().join("new"), stage.path().join("old"));
        copy(from, &new, &|path| keep(path) && from.join(path) != *parent)?;
        check_links(&new)?;
        let (name, text) = note;
        // The note may replace a link, and must not be written through it.
        let _ = fs::remove_file(new.join(name));
        fs::write(new.join(name), text)?;
        if to.symlink_metadata().is_ok() {
            fs::rename(to, &old)?;
        }
        fs::rename(&new, to).inspect_err(|_| drop(fs::rename(&old, to)))
    };
    run().map_err(|error| Diagnostic::io("install", to, &error))
}

fn check_links(folder: &Path) -> io::Result<()> {
    for (name, _) in contents(folder, &|_| true)?.iter().filter(|(_, kind)| kind.is_symlink()) {
        let link = folder.join(name);
        let target = link.parent().unwrap_or(folder).join(link.read_link()?);
        // For a link to nothing, the part that exists decides, and then the rest as written.
        let existing = target.ancestors().find_map(|at| Some((at.canonicalize().ok()?, at)));
        let end = existing
            .and_then(|(real, at)| Some(paths::absolute(&real, target.strip_prefix(at).ok()?)));
        if !end.is_some_and(|end| end.starts_with(folder)) {
            return Err(io::Error::other(format!("the link `{}` points outside", name.display())));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Entries are a kind, a name and a link's target.
    fn archive(entries: &[(EntryType, &str, &str)]) -> Vec<u8> {
        let mut builder = tar::Builder::new(Vec::new());
        for (kind, name, target) in entries {
            let mut header = tar::Header::new_old();
            header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
            header.as_old_mut().linkname[..target.len()].copy_from_slice(target.as_bytes());
            header.set_entry_type(*kind);
            header.set_mode(0o644);
            header.set_size(0);
            header.set_cksum();
            builder.append(&header, io::empty()).unwrap();
        }
        builder.into_inner().unwrap()
    }

    #[test]
    fn sources_are_never_replaced_by_their_copy() {
        let root = tempfile::tempdir().unwrap();
        fs::write(root.path().join("own"), "").unwrap();
        assert!(install(root.path(), root.path(), &|_| false, ("note", "")).is_err());
        install(root.path(), &root.path().join("in/x"), &|_| true, ("note", "")).unwrap();
        assert!(["own", "in/x/own"].iter().all(|name| root.path().join(name).exists()));
    }

    #[test]
    fn nothing_escapes_the_folder() {
        use EntryType::{Fifo, Link, Regular, Symlink};
        let cases: [(&[_], bool); 9] = [
            (&[(Regular, "a/b", ""), (Symlink, "a/c", "../a/b"), (Link, "d", "a/b")], true),
            (&[(Regular, "../out", "")], false),
            (&[(Link, "a", "../keep")], false),
            (&[(Fifo, "a", "")], false),
            (&[(Symlink, "a", "../absent")], false),
            (&[(Symlink, "a", ".."), (Regular, "a/out", "")], false),
            (&[(Symlink, "a", ".."), (Symlink, "a/out", "x")], false),
            (&[(Symlink, "a", "."), (Symlink, "b", "a/..")], false),
            (&[(Symlink, "a", "."), (Symlink, "b", "a/../absent")], false),
        ];
        for (entries, is_safe) in cases {
            let root = tempfile::tempdir().unwrap();
            let [unpacked, installed, kept] = ["in", "to", "keep"].map(|n| root.path().join(n));
            fs::write(kept, "").unwrap();
            let outcome = unpack(&archive(entries), &unpacked)
                .and_then(|()| install(&unpacked, &installed, &|_| true, ("note", "")));
            assert_eq!((outcome.is_ok(), installed.exists()), (is_safe, is_safe), "{entries:?}");
            assert!(root.path().join("out").symlink_metadata().is_err());
        }
    }
}
