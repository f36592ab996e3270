//! A folder on the controller, as the members of a tree to copy.

use std::path::{Path, PathBuf};
use std::{fs, io};

use converge_lang::utf8;

use super::tree::{self, Existing, Kind, Member};
use super::{Copy, Original, Placement};
use crate::files::common::{Mode, folders, local, paths};
use crate::prelude::*;

pub async fn plan(copy: &Copy, task: &Task, folder: &Path, written: &str) -> Result<Plan> {
    let dest = paths::join(&copy.placement.dest, "");
    let is_whole = !written.ends_with('/');
    let top = if is_whole { paths::join(&dest, paths::name(written)) } else { dest.clone() };
    let walker = Walker {
        follow: copy.local_follow.unwrap_or(true),
        directory_mode: copy.placement.directory_mode.clone(),
        members: Vec::new(),
        above: Vec::new(),
    };
    let start = top.clone();
    let mut members = local::blocking(folder, move |folder| walker.run(folder, &start)).await?;
    if let [Member { dest, kind: Kind::LocalFile(path) }] = &members[..] {
        let (content, mode) = local::open(task, path, copy.decrypt).await?;
        let placement =
            Placement { dest: HostPath(paths::join(&top, "")), ..copy.placement.clone() };
        let (name, src) = (Some(paths::name(dest).into()), Some(path.display().to_string()));
        return placement.place(task, Original { content, mode, name, src }).await;
    }
    let src = folder.display().to_string();
    let src = if is_whole { src } else { paths::join(&src, "") };
    let files: Vec<_> = members.iter().filter(|it| matches!(it.kind, Kind::LocalFile(_))).collect();
    let named = if let [only] = files[..] { only.dest.as_str() } else { &dest };
    let mut plan = Plan::new(Outcome::new(map! { "dest" => named, "src" => src }));
    if !members.is_empty() {
        let above = folders::on_the_way(&top).map(|path| Member {
            dest: path.to_owned(),
            kind: Kind::Folder {
                mode: copy.placement.directory_mode.clone(),
                existing: Existing::LeftAlone,
            },
        });
        members.splice(0..0, above);
        tree::plan(copy, task, &mut plan, &members).await?;
    }
    Ok(plan)
}

struct Walker {
    follow: bool,
    directory_mode: Option<Mode>,
    members: Vec<Member>,
    /// The real paths of the folders being walked. A link to one of them stays a link.
    above: Vec<PathBuf>,
}

impl Walker {
    fn run(mut self, folder: &Path, dest: &str) -> io::Result<Vec<Member>> {
        self.add_folder(folder, dest)?;
        Ok(self.members)
    }

    /// Adds what the folder holds, and says whether a file is among it.
    fn add_folder(&mut self, folder: &Path, dest: &str) -> io::Result<bool> {
        let mut entries: Vec<_> = fs::read_dir(folder)?.collect::<io::Result<_>>()?;
        entries.sort_by_key(fs::DirEntry::file_name);
        self.above.push(folder.canonicalize()?);
        let mut has_files = false;
        for entry in entries {
            let dest = paths::join(dest, &utf8::from_path(entry.file_name()));
            has_files |= self.add(entry.path(), dest)?;
        }
        self.above.pop();
        Ok(has_files)
    }

    fn add(&mut self, path: PathBuf, dest: String) -> io::Result<bool> {
        let is_worth_following = || {
            let is_circular =
                |real: PathBuf| self.above.iter().any(|folder| folder.starts_with(&real));
            self.follow && path.canonicalize().is_ok_and(|real| !is_circular(real))
        };
        if path.is_symlink() && !is_worth_following() {
            self.members
                .push(Member { dest, kind: Kind::Link(utf8::from_path(fs::read_link(path)?)) });
            return Ok(false);
        }
        if !path.is_dir() {
            self.members.push(Member { dest, kind: Kind::LocalFile(path) });
            return Ok(true);
        }
        let position = self.members.len();
        let has_files = self.add_folder(&path, &dest)?;
        let existing = if has_files { Existing::LeftAlone } else { Existing::GetsOwnerAndMode };
        let kind = Kind::Folder { mode: self.directory_mode.clone(), existing };
        self.members.insert(position, Member { dest, kind });
        Ok(has_files)
    }
}
