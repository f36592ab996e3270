//! The parameters that every module with a file to its name takes, and how they differ from it.

use std::sync::Arc;

use converge_host::Login;
use converge_host::read::{FindGroup, FindUser, Query, Read, Replies, Stat};
use converge_host::write::{Attributes, FileAction, FileChange};

use super::labels::{Labels, LabelsOf};
use super::{Mode, describe};
use crate::prelude::*;

const SET_USER_ID: u32 = 0o4000;
const SET_GROUP_ID: u32 = 0o2000;

/// Each is left as it is unless it is given.
#[derive(Params, Clone, Debug, Default, PartialEq, Eq)]
pub struct FileAttributes {
    /// The permissions, in octal digits such as `'0644'` or in letters such as `u=rw,g=r`.
    pub mode: Option<Mode>,
    /// The owner's name or number.
    pub owner: Option<String>,
    /// The group's name or number.
    pub group: Option<String>,
    /// The user in the SELinux label; `_default` takes it from the policy.
    pub seuser: Option<String>,
    /// The role in the SELinux label; `_default` takes it from the policy.
    pub serole: Option<String>,
    /// The type in the SELinux label; `_default` takes it from the policy.
    pub setype: Option<String>,
    /// The level in the SELinux label; `_default` takes it from the policy.
    pub selevel: Option<String>,
    /// Flags for `chattr`: `+i` adds one, `-i` removes it, and `i` makes it the only one.
    #[param(alias = "attr")]
    pub attributes: Option<String>,
    /// Overwrite the file in place if it cannot be replaced in one step.
    pub unsafe_writes: bool,
}

impl FileAttributes {
    /// Finds the numbers of the owner and group. The host is asked only about a name that none of
    /// the `seen` files bears. An account that does not exist is something that the plan lacks.
    pub async fn resolve(&self, task: &Task, plan: &mut Plan, seen: &[&Stat]) -> Result<Wanted> {
        self.complete(task, plan, self.ids_among(seen)).await
    }

    pub(super) fn ids_among(&self, seen: &[&Stat]) -> Ids {
        Ids {
            uid: known_id(self.owner.as_deref(), seen.iter().map(|stat| (&stat.owner, stat.uid))),
            gid: known_id(self.group.as_deref(), seen.iter().map(|stat| (&stat.group, stat.gid))),
        }
    }

    /// The query for the numbers that are not `known`.
    pub(super) fn find_ids(&self, known: Ids) -> FindIds {
        let user = self.owner.clone().filter(|_| known.uid.is_none()).map(FindUser);
        let group = self.group.clone().filter(|_| known.gid.is_none()).map(FindGroup);
        FindIds { known, accounts: (user, group) }
    }

    pub(super) async fn complete(
        &self,
        task: &Task,
        plan: &mut Plan,
        known: Ids,
    ) -> Result<Wanted> {
        let Ids { uid, gid } = task.host.read(self.find_ids(known)).await?;
        let wanted = Wanted { given: self.clone(), uid, gid, login: task.host.login().await? };
        wanted.check_accounts().unwrap_or_else(|failure| plan.lacks(failure));
        Ok(wanted)
    }

    /// Whether any path could differ from these attributes.
    pub fn any(&self) -> bool {
        *self != Self { unsafe_writes: self.unsafe_writes, ..Self::default() }
    }

    /// The same owner, group and labels with another mode.
    #[must_use]
    pub fn with_mode(&self, mode: Option<Mode>) -> Self {
        Self { mode, ..self.clone() }
    }

    /// The read of a path's flags and SELinux label. It asks nothing unless they are given.
    pub fn labels_of(&self, path: &str) -> LabelsOf {
        LabelsOf::new(self, path)
    }
}

/// The numbers of the owner and group, as far as they are known.
#[derive(Clone, Copy, Default)]
pub(super) struct Ids {
    uid: Option<u32>,
    gid: Option<u32>,
}

impl Ids {
    pub fn or(self, other: Self) -> Self {
        Self { uid: self.uid.or(other.uid), gid: self.gid.or(other.gid) }
    }
}

pub(super) struct FindIds {
    known: Ids,
    accounts: (Option<FindUser>, Option<FindGroup>),
}

impl Query for FindIds {
    type Answer = Ids;

    fn list_reads(&self, reads: &mut Vec<Read>) {
        self.accounts.list_reads(reads);
    }

    fn answer(&self, replies: &Replies) -> converge_host::Result<Ids> {
        let (user, group) = self.accounts.answer(replies)?;
        let (uid, gid) = (user.flatten().map(|it| it.uid), group.flatten().map(|it| it.gid));
        Ok(self.known.or(Ids { uid, gid }))
    }
}

fn known_id<'a>(
    name: Option<&str>,
    mut seen: impl Iterator<Item = (&'a Option<String>, u32)>,
) -> Option<u32> {
    let number = name?.trim().parse().ok();
    number.or_else(|| seen.find(|(bearer, _)| bearer.as_deref() == name).map(|(_, id)| id))
}

/// Attributes that are ready to be compared with any number of files.
#[derive(Clone)]
pub struct Wanted {
    pub given: FileAttributes,
    uid: Option<u32>,
    gid: Option<u32>,
    login: Arc<Login>,
}

impl Wanted {
    /// The same owner, group and labels with another mode.
    #[must_use]
    pub fn with_mode(&self, mode: Option<Mode>) -> Self {
        Self { given: self.given.with_mode(mode), ..self.clone() }
    }

    pub fn for_new_file(&self) -> Result<Attributes> {
        self.for_new(0o666, false)
    }

    pub fn for_new_folder(&self) -> Result<Attributes> {
        self.for_new(0o777, true)
    }

    fn for_new(&self, full_mode: u32, is_folder: bool) -> Result<Attributes> {
        Ok(Attributes {
            owner: self.given.owner.clone(),
            group: self.given.group.clone(),
            mode: self.mode(full_mode & !self.login.umask, is_folder)?,
        })
    }

    /// What must be set on an existing path. A link has no mode of its own.
    pub fn difference(&self, stat: &Stat) -> Result<Attributes> {
        let owner = self.given.owner.as_deref().filter(|_| self.uid != Some(stat.uid));
        let group = self.given.group.as_deref().filter(|_| self.gid != Some(stat.gid));
        let is_given_away = owner.or(group).is_some() && !stat.is_directory();
        let current = if is_given_away { after_chown(stat.mode) } else { stat.mode };
        let mode = self.mode(current, stat.is_directory())?.unwrap_or(current);
        Ok(Attributes {
            owner: owner.map(String::from),
            group: group.map(String::from),
            mode: Some(mode).filter(|&mode| !stat.is_link() && [stat.mode, current] != [mode; 2]),
        })
    }

    /// Plans whatever makes an existing path as wanted, and says whether there is anything.
    pub fn adjust(&self, plan: &mut Plan, path: &str, stat: &Stat, now: &Labels) -> Result<bool> {
        let difference = self.check_accounts().and_then(|()| self.difference(stat));
        let difference =
            difference.map_err(|failure| describe::failed(failure, "path", path, Some(stat)))?;
        let differs = difference != Attributes::default();
        if differs {
            let action = FileAction::SetAttributes(difference);
            plan.change_file(FileChange::new(path.into(), Some(stat.clone()), action));
        }
        Ok(now.adjust(plan, path, &self.given) | differs)
    }

    /// Plans the owner and group of a link that the plan makes.
    pub fn dress_new_link(&self, plan: &mut Plan, path: &str) -> Result<()> {
        let attributes = self.with_mode(None).for_new_file()?;
        if attributes != Attributes::default() {
            let action = FileAction::SetAttributes(attributes);
            plan.change_file(FileChange::new(path.into(), None, action));
        }
        Ok(())
    }

    /// Whether a new file would have come out otherwise by itself.
    pub fn differs_from_new_file(&self) -> bool {
        let usual_mode = 0o666 & !self.login.umask;
        self.mode(usual_mode, false).ok().flatten().is_some_and(|mode| mode != usual_mode)
            || self.uid.is_some_and(|uid| uid != self.login.uid)
            || self.gid.is_some_and(|gid| gid != self.login.gid)
    }

    fn check_accounts(&self) -> Result<()> {
        let problem = match (&self.given.owner, self.uid, &self.given.group, self.gid) {
            (Some(name), None, ..) => format!("chown failed: failed to look up user {name}"),
            (.., Some(name), None) => format!("chgrp failed: failed to look up group {name}"),
            _ => return Ok(()),
        };
        Err(Failure::new(problem))
    }

    fn mode(&self, current: u32, is_folder: bool) -> Result<Option<u32>> {
        let mode = self.given.mode.as_ref().filter(|mode| **mode != Mode::Symbolic(String::new()));
        mode.map(|m| m.applied_to(current, is_folder, self.login.umask)).transpose()
    }
}

/// The kernel takes a program's privileges away when it changes hands.
fn after_chown(mode: u32) -> u32 {
    let runs_as_group = mode & 0o010 != 0;
    mode & !SET_USER_ID & if runs_as_group { !SET_GROUP_ID } else { !0 }
}
