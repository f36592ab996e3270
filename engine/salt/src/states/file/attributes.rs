//! A file's owner, group and mode, and the folders above it.

use converge_contract::{Effect, Result};
use converge_host::read::{FindUser, Stat, StatOf};
use converge_host::write::{FileAction, FileChange};
use converge_lang::{Map, map};
use converge_modules::files::{FileAttributes, Mode};
use converge_run::TaskResult;

use super::parent;
use crate::states::Work;

#[derive(Clone, Default)]
pub struct Attributes {
    pub user: Option<String>,
    pub group: Option<String>,
    pub mode: Option<u32>,
    /// `mode: keep`: that of the source.
    pub keeps_mode: bool,
}

impl Attributes {
    /// The mode is the first of `modes` that is given. Its digits are octal, however they are written.
    pub fn of(work: &Work, modes: &[&str]) -> Result<Self> {
        let step = work.step;
        let written = modes.iter().find_map(|name| Some((name, step.text(name)?)));
        let keeps_mode =
            written.as_ref().is_some_and(|(_, text)| text.eq_ignore_ascii_case("keep"));
        let mode = written.filter(|_| !keeps_mode).map(|(name, text)| {
            let bits = u32::from_str_radix(text.trim_start_matches("0o"), 8)
                .ok()
                .filter(|bits| *bits <= 0o7777);
            bits.ok_or_else(|| step.wrong(name, "octal digits, such as 0644"))
        });
        Ok(Self {
            user: step.text("user"),
            group: step.text("group"),
            mode: mode.transpose()?,
            keeps_mode,
        })
    }

    pub fn resource(&self) -> FileAttributes {
        let (owner, group, mode) =
            (self.user.clone(), self.group.clone(), self.mode.map(Mode::Bits));
        FileAttributes { owner, group, mode, ..FileAttributes::default() }
    }

    /// Those of them that a change sets, as Salt lists them.
    pub fn listed(&self, change: &FileChange) -> Map {
        let set = match &change.action {
            FileAction::SetAttributes(set) => set,
            FileAction::Write(write) => &write.attributes,
            _ => return Map::new(),
        };
        let mode = set.mode.and(self.mode).map(|mode| format!("{mode:04o}"));
        let mut all =
            map! { "user" => set.owner.clone(), "group" => set.group.clone(), "mode" => mode };
        all.retain(|_, value| !value.is_null());
        all
    }

    /// Those that differ from what the account in use gives a new file of this mode.
    pub fn unlike_new(&self, work: &Work, mode: u32) -> Map {
        let unlike =
            |name: &Option<String>, grain| name.clone().filter(|name| name != work.grain(grain));
        let mode = self.mode.filter(|own| *own != mode).map(|mode| format!("{mode:04o}"));
        let mut all = map! { "user" => unlike(&self.user, "username"), "group" => unlike(&self.group, "groupname"), "mode" => mode };
        all.retain(|_, value| !value.is_null());
        all
    }

    /// Links and copies that are given only an owner get its group too.
    pub fn with_primary_group(self, work: &Work) -> Result<Self> {
        let owner = work.read(self.user.clone().filter(|_| self.group.is_none()).map(FindUser))?;
        Ok(Self {
            group: owner.flatten().map(|owner| owner.gid.to_string()).or(self.group),
            ..self
        })
    }

    /// A module's arguments, with these added.
    pub fn onto(&self, mut arguments: Map) -> Map {
        let mode = self.mode.map(|mode| format!("{mode:04o}"));
        arguments.extend(
            map! { "owner" => self.user.clone(), "group" => self.group.clone(), "mode" => mode },
        );
        arguments
    }

    /// Gives them to these paths, none of which is followed. Returns the changes by path.
    pub fn apply(&self, work: &Work, paths: Vec<(String, Stat)>) -> Result<Vec<(String, Map)>> {
        let attributes = self.resource();
        if !attributes.any() || paths.is_empty() {
            return Ok(Vec::new());
        }
        let result = work.carry_out(|task, mut plan| async move {
            let seen: Vec<_> = paths.iter().map(|(_, stat)| stat).collect();
            let wanted = attributes.resolve(&task, &mut plan, &seen).await?;
            for (path, stat) in paths {
                let difference = wanted.difference(&stat)?;
                if difference != Default::default() {
                    let action = FileAction::SetAttributes(difference);
                    plan.change_file(FileChange::new(path, Some(stat), action));
                }
            }
            Ok(plan)
        })?;
        Ok(file_changes(&result).map(|change| (change.path.clone(), self.listed(change))).collect())
    }

    /// The same for one path.
    pub fn apply_to(&self, work: &Work, path: &str, stat: &Stat) -> Result<Map> {
        let changes = self.apply(work, vec![(path.into(), stat.clone())])?.pop();
        Ok(changes.map(|(_, changes)| changes).unwrap_or_default())
    }

    pub fn make_folder(&self, work: &Work, path: &str) -> Result<()> {
        work.change("file", self.onto(map! { "path" => path, "state" => "directory" }))
    }

    /// For the folders made for a file: `dir_mode`, or else whoever may use the file may enter them.
    pub fn for_parents(&self, work: &Work) -> Result<Self> {
        let enter = |mode: u32| {
            [6, 3, 0]
                .iter()
                .fold(mode & 0o777, |all, shift| all | (u32::from(mode >> shift & 7 != 0) << shift))
        };
        Ok(Self {
            mode: Self::of(work, &["dir_mode"])?.mode.or(self.mode.map(enter)),
            ..self.clone()
        })
    }

    /// Makes the missing folders above `path` if `makedirs` allows it. False if they stay missing.
    pub fn provide_parent(&self, work: &Work, path: &str) -> Result<bool> {
        let folder = parent(path);
        if work.read(StatOf::target(folder))?.is_some() {
            return Ok(true);
        }
        if !work.step.flag("makedirs", work.step.state.name == "file.recurse") {
            return Ok(work.is_test);
        }
        self.make_folder(work, folder).map(|()| true)
    }
}

pub fn file_changes(result: &TaskResult) -> impl Iterator<Item = &FileChange> {
    result.effects.iter().filter_map(|effect| match effect {
        Effect::File(change) => Some(change),
        _ => None,
    })
}
