//! Planned users and groups, laid over the host's own.

use converge_lang::{Map, Value};
use converge_ops::{self as ops, Answer, Database};

use crate::command::{bytes, text};
use crate::read::{Planned, PlannedThings, Read};

pub(super) fn laid_over(
    things: &PlannedThings,
    read: &Read,
    reply: ops::Result<Answer>,
) -> ops::Result<Answer> {
    let (Read::Account(database, key), Ok(Answer::Account(now))) = (read, &reply) else {
        return reply;
    };
    let now = now.as_ref().map(|line| text(line));
    let old: Vec<_> = now.iter().flat_map(|line| line.split(':')).collect();
    let name = old.first().copied().unwrap_or(key);
    let planned = match database {
        Database::Users => things.thing("user", name),
        Database::Groups => group(things, name, now.is_some()),
    };
    match planned {
        None => reply,
        Some(Planned::Gone) => Ok(Answer::Account(None)),
        Some(Planned::Present(planned)) => {
            let line = Record { things, name, old: &old, planned }.line(*database);
            Ok(Answer::Account(Some(bytes(&line))))
        }
    }
}

/// A new user who is given no group gets one of its own name.
fn group(things: &PlannedThings, name: &str, exists: bool) -> Option<Planned> {
    let implied =
        || things.properties("user", name).filter(|user| !exists && !user.contains_key("group"));
    things.thing("group", name).or_else(|| implied().map(|_| Planned::Present(Map::new())))
}

struct Record<'a> {
    things: &'a PlannedThings,
    name: &'a str,
    /// The fields of the host's line, if it has one.
    old: &'a [&'a str],
    planned: Map,
}

impl Record<'_> {
    fn line(&self, database: Database) -> String {
        let (name, number) = (self.name, PlannedThings::invented_number(self.name).to_string());
        if database == Database::Groups {
            let (gid, members) = (self.field(2, "gid", &number), self.field(3, "members", ""));
            return format!("{name}:x:{gid}:{members}");
        }
        let group = self.field(3, "group", name);
        let gid = group.parse().unwrap_or_else(|_| self.things.planned_gid(&group));
        let (uid, comment) = (self.field(2, "uid", &number), self.field(4, "comment", ""));
        let home = self.field(5, "home", &format!("/home/{name}"));
        format!("{name}:x:{uid}:{gid}:{comment}:{home}:{}", self.field(6, "shell", "/bin/sh"))
    }

    fn field(&self, index: usize, property: &str, otherwise: &str) -> String {
        let old = || self.old.get(index).copied().unwrap_or(otherwise).to_owned();
        self.planned.get(property).map_or_else(old, Value::to_string)
    }
}
