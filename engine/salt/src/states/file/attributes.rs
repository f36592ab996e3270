//! A file's owner, group and mode, and the folders above it.

use converge_contract::Result;
use converge_host::read::{Stat, StatOf};
use converge_lang::{Map, map};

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

    /// Those that differ, as Salt lists them.
    pub fn differences(&self, stat: Option<&Stat>) -> Map {
        let differs = |wanted: &&String, name: fn(&Stat) -> (&Option<String>, u32)| {
            stat.map(name).is_none_or(|(name, number)| {
                name.as_ref() != Some(*wanted) && number.to_string() != **wanted
            })
        };
        let mut all = map! {
            "user" => self.user.as_ref().filter(|user| differs(user, |stat| (&stat.owner, stat.uid))),
            "group" => self.group.as_ref().filter(|group| differs(group, |stat| (&stat.group, stat.gid))),
            "mode" => self.mode.filter(|mode| stat.is_none_or(|stat| stat.mode != *mode)).map(|mode| format!("{mode:04o}")),
        };
        all.retain(|_, value| !value.is_null());
        all
    }

    /// A module's arguments, with these added.
    pub fn onto(&self, mut arguments: Map) -> Map {
        let mode = self.mode.map(|mode| format!("{mode:04o}"));
        arguments.extend(
            map! { "owner" => self.user.clone(), "group" => self.group.clone(), "mode" => mode },
        );
        arguments
    }

    /// Gives them to what is at `path`, and tells whether that changed it. It may not, where two
    /// accounts share a number.
    pub fn apply(&self, work: &Work, path: &str, state: &str) -> Result<bool> {
        match work.call("file", self.onto(map! { "path" => path, "state" => state })) {
            Err(failure) if work.is_test && !failure.unreachable => Ok(true),
            result => Ok(result?.changed),
        }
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
        work.change("file", self.onto(map! { "path" => folder, "state" => "directory" }))
            .map(|()| true)
    }
}
