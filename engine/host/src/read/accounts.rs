//! Queries about users and groups, wherever the host keeps them.

use converge_ops::{Answer, Database};

use super::query::{SingleQuery, unexpected};
use super::replies::Reply;
use super::{PlannedThings, Read};
use crate::command::text;
use crate::error::{HostError, Result};

/// The user with this name or number.
pub struct FindUser(pub String);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct User {
    pub name: String,
    pub uid: u32,
    pub gid: u32,
    pub comment: String,
    pub home: String,
    pub shell: String,
}

impl SingleQuery for FindUser {
    type Answer = Option<User>;

    fn read(&self) -> Read {
        Read::Account(Database::Users, self.0.clone())
    }

    fn take(&self, reply: &Reply) -> Result<Option<User>> {
        parse_record(reply, &self.0, User::from_fields)
    }
}

impl User {
    fn from_fields(fields: &[&str]) -> Option<Self> {
        let &[name, _, uid, gid, comment, home, shell] = fields else { return None };
        Some(Self {
            name: name.into(),
            uid: uid.parse().ok()?,
            gid: gid.parse().ok()?,
            comment: comment.into(),
            home: home.into(),
            shell: shell.into(),
        })
    }
}

/// The user with this very name, even if that is all digits.
pub struct UserNamed(pub String);

impl SingleQuery for UserNamed {
    type Answer = Option<User>;

    fn read(&self) -> Read {
        by_name(Database::Users, &self.0)
    }

    fn take(&self, reply: &Reply) -> Result<Option<User>> {
        parse_record(reply, &self.0, User::from_fields)
    }
}

/// The same for a group.
pub struct GroupNamed(pub String);

impl SingleQuery for GroupNamed {
    type Answer = Option<Group>;

    fn read(&self) -> Read {
        by_name(Database::Groups, &self.0)
    }

    fn take(&self, reply: &Reply) -> Result<Option<Group>> {
        parse_record(reply, &self.0, Group::from_fields)
    }
}

/// A host takes digits for an account's number, so such a name is looked for in the whole list.
fn by_name(database: Database, name: &str) -> Read {
    match name.parse::<u32>() {
        Ok(_) => Read::Accounts(database),
        Err(_) => Read::Account(database, name.into()),
    }
}

/// The group with this name or number.
pub struct FindGroup(pub String);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    pub name: String,
    pub gid: u32,
    pub members: Vec<String>,
}

impl SingleQuery for FindGroup {
    type Answer = Option<Group>;

    fn read(&self) -> Read {
        Read::Account(Database::Groups, self.0.clone())
    }

    fn take(&self, reply: &Reply) -> Result<Option<Group>> {
        parse_record(reply, &self.0, Group::from_fields)
    }
}

impl Group {
    fn from_fields(fields: &[&str]) -> Option<Self> {
        let &[name, _, gid, members] = fields else { return None };
        let members = members.split_terminator(',').map(String::from).collect();
        Some(Self { name: name.into(), gid: gid.parse().ok()?, members })
    }
}

/// Every group that the host can list.
pub struct AllGroups;

impl SingleQuery for AllGroups {
    type Answer = Vec<Group>;

    fn read(&self) -> Read {
        Read::Accounts(Database::Groups)
    }

    fn take(&self, reply: &Reply) -> Result<Vec<Group>> {
        let Ok(Answer::Content(lines)) = reply else {
            return Err(unexpected(reply, "list", "the groups"));
        };
        let lines = text(lines);
        let records = lines.lines().map(str::trim_start).filter(|line| !line.starts_with('#'));
        Ok(records
            .filter_map(|line| Group::from_fields(&Vec::from_iter(line.split(':'))))
            .collect())
    }

    fn amend(&self, groups: &mut Vec<Group>, planned: &PlannedThings) {
        for (name, state) in planned.things("group") {
            let members = groups
                .extract_if(.., |group| group.name == name)
                .flat_map(|group| group.members)
                .collect();
            groups.extend(state.map(|_| Group { gid: planned.planned_gid(&name), name, members }));
        }
        for (user, state) in planned.things("user") {
            let Some(joined) = state.and_then(|state| state.get("groups").map(ToString::to_string))
            else {
                continue;
            };
            for group in groups.iter_mut() {
                group.members.retain(|member| *member != user);
                group
                    .members
                    .extend(joined.split(',').any(|name| name == group.name).then(|| user.clone()));
            }
        }
    }
}

fn parse_record<T>(reply: &Reply, key: &str, build: fn(&[&str]) -> Option<T>) -> Result<Option<T>> {
    let is_its = |line: &&str| line.split(':').next() == Some(key);
    let line = match reply {
        Ok(Answer::Account(line)) => line.as_ref().map(|line| text(line).to_string()),
        Ok(Answer::Content(all)) => text(all).lines().find(is_its).map(String::from),
        _ => return Err(unexpected(reply, "look up", key)),
    };
    let Some(line) = line else { return Ok(None) };
    let fields: Vec<_> = line.split(':').collect();
    build(&fields).map(Some).ok_or_else(|| HostError::garbled(key))
}
