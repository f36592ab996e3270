//! Queries about the account databases, beyond single users and groups.

use converge_host::read::{Group, PlannedThings, ProbeQuery};
use converge_host::{Command, HostError, Output, Result};

/// FILE NAME: it starts no program.
const LINE_IN_FILE: &str = r#"
while IFS= read -r line; do
    case $line in "$2":*) printf '%s\n' "$line"; exit ;; esac
done <"/etc/$1""#;

/// Every group that the host can list.
pub struct AllGroups;

impl ProbeQuery for AllGroups {
    type Answer = Vec<Group>;

    fn command(&self) -> Command {
        Command::script("command -v getent >/dev/null && exec getent group; cat /etc/group")
    }

    fn parse(&self, output: &Output) -> Result<Vec<Group>> {
        let group = |line: &str| {
            let [name, _, gid, members] = line.split(':').collect::<Vec<_>>()[..] else {
                return None;
            };
            let members = members.split_terminator(',').map(String::from).collect();
            Some(Group { name: name.into(), gid: gid.parse().ok()?, members })
        };
        Ok(output.require("list the groups")?.stdout_text().lines().filter_map(group).collect())
    }

    fn foresee(&self, groups: &mut Vec<Group>, planned: &PlannedThings) {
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

/// Whether `/etc/passwd` or `/etc/group` itself has the name, whatever a directory service says.
pub struct IsLocal(pub &'static str, pub String);

impl ProbeQuery for IsLocal {
    type Answer = bool;

    fn command(&self) -> Command {
        Command::script(LINE_IN_FILE).args([self.0, &self.1])
    }

    fn parse(&self, output: &Output) -> Result<bool> {
        Ok(!output.require(format_args!("read /etc/{}", self.0))?.stdout.is_empty())
    }
}

/// A user's line in `/etc/shadow`.
pub struct ShadowOf(pub String);

/// Numbers are days, and -1 stands for an empty field.
#[derive(Clone, PartialEq, Eq)]
pub struct Shadow {
    pub hash: String,
    pub min: i64,
    pub max: i64,
    pub warn: i64,
    pub inactive: i64,
    pub expires: i64,
}

impl Default for Shadow {
    fn default() -> Self {
        Self { hash: String::new(), min: -1, max: -1, warn: -1, inactive: -1, expires: -1 }
    }
}

impl ProbeQuery for ShadowOf {
    type Answer = Shadow;

    fn command(&self) -> Command {
        Command::script(LINE_IN_FILE).args(["shadow", &self.0])
    }

    fn parse(&self, output: &Output) -> Result<Shadow> {
        let text = output.require("read /etc/shadow")?.stdout_text();
        let days = |field: &str| field.parse().unwrap_or(-1);
        match text.trim_end().split(':').collect::<Vec<_>>()[..] {
            [""] => Ok(Shadow::default()),
            [_, hash, _, min, max, warn, inactive, expires, ..] => Ok(Shadow {
                hash: hash.into(),
                min: days(min),
                max: days(max),
                warn: days(warn),
                inactive: days(inactive),
                expires: days(expires),
            }),
            _ => Err(HostError::garbled("/etc/shadow")),
        }
    }
}
