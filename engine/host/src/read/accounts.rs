//! Queries about users and groups, wherever the host keeps them.

use super::{Read, SingleQuery};
use crate::{HostError, Output, Result};

const NOT_FOUND: i32 = 2;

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
        Read::Account { database: "passwd", key: self.0.clone() }
    }

    fn parse(&self, output: &Output) -> Result<Option<User>> {
        parse_record(output, &self.0, |fields| {
            let &[name, _, uid, gid, comment, home, shell] = fields else { return None };
            Some(User {
                name: name.into(),
                uid: uid.parse().ok()?,
                gid: gid.parse().ok()?,
                comment: comment.into(),
                home: home.into(),
                shell: shell.into(),
            })
        })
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
        Read::Account { database: "group", key: self.0.clone() }
    }

    fn parse(&self, output: &Output) -> Result<Option<Group>> {
        parse_record(output, &self.0, |fields| {
            let &[name, _, gid, members] = fields else { return None };
            let members = members.split_terminator(',').map(String::from).collect();
            Some(Group { name: name.into(), gid: gid.parse().ok()?, members })
        })
    }
}

fn parse_record<T>(
    output: &Output,
    key: &str,
    build: fn(&[&str]) -> Option<T>,
) -> Result<Option<T>> {
    if output.status == NOT_FOUND {
        return Ok(None);
    }
    let text = output.require(format_args!("look up `{key}`"))?.stdout_text();
    let fields: Vec<_> = text.lines().next().unwrap_or_default().split(':').collect();
    build(&fields).map(Some).ok_or_else(|| HostError::garbled(key))
}
