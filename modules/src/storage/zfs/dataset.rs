//! What ZFS says about one dataset, and about what depends on it.

use converge_host::read::{Planned, PlannedThings, ProbeQuery};
use converge_host::{Command, HostError, Output};

use super::property::Current;
use crate::accounts::sbin;
use crate::prelude::*;

pub const NOUN: &str = "dataset";

/// `zfs` reads other names as options, paths, bookmarks, or lists and ranges of snapshots.
pub fn check_name(parameter: &str, name: &str) -> Result<()> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_-.: ".contains(c);
    let is_part = |part: &str| !part.is_empty() && part.chars().all(is_allowed);
    let (dataset, snapshot) = name.split_once('@').unwrap_or((name, "none"));
    let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic());
    if starts_well && dataset.split('/').chain([snapshot]).all(is_part) {
        return Ok(());
    }
    Err(Failure::new(format!(
        "`{parameter}` cannot be {name:?}: write POOL/DATASET or POOL/DATASET@SNAPSHOT, \
         in letters, digits, spaces and `_-.:`"
    )))
}

pub fn pool_of(name: &str) -> &str {
    name.split(['/', '@']).next().unwrap_or(name)
}

/// Whether it is a descendant or a snapshot of `ancestor`.
pub fn lies_in(name: &str, ancestor: &str) -> bool {
    name.strip_prefix(ancestor).is_some_and(|rest| rest.starts_with(['/', '@']))
}

/// Fails unless the pool is there. What one holds that is not imported must not pass for absent.
pub struct RequirePool(pub String);

impl ProbeQuery for RequirePool {
    type Answer = ();

    fn command(&self) -> Command {
        sbin("zfs").args(["list", "-H", "-o", "name", &self.0])
    }

    fn parse(&self, output: &Output) -> converge_host::Result<()> {
        output.require(format_args!("open the pool {}", self.0)).map(|_| ())
    }
}

/// Some properties of a dataset, in the order asked for. `None` if there is no such dataset.
#[derive(Clone)]
pub struct Properties {
    pub dataset: String,
    pub names: Vec<String>,
}

impl ProbeQuery for Properties {
    type Answer = Option<Vec<Current>>;

    fn command(&self) -> Command {
        // With `type` there is always one to ask for.
        let names = [&["type".to_owned()], &self.names[..]].concat().join(",");
        sbin("zfs").args(["get", "-H", "-p", "-o", "name,source,value", &names, &self.dataset])
    }

    fn parse(&self, output: &Output) -> converge_host::Result<Self::Answer> {
        if !output.succeeded() {
            // Any other failure, such as a lack of rights, must not be taken for absence.
            let said = output.complaint();
            let reason = said.lines().next().unwrap_or_default();
            if reason == format!("cannot open '{}': dataset does not exist", self.dataset) {
                return Ok(None);
            }
            return Err(HostError::failed(format!("cannot ask about {}: {reason}", self.dataset)));
        }
        // A value may have line breaks.
        let text = output.stdout_text();
        let text = text.strip_suffix('\n').unwrap_or(&text);
        let start = format!("\n{}\t", self.dataset);
        let rows = text.split(&start).skip(1).filter_map(|row| row.split_once('\t'));
        let found = Vec::from_iter(rows.map(|(source, value)| Current::new(source, value)));
        if found.len() == self.names.len() {
            Ok(Some(found))
        } else {
            Err(HostError::garbled("zfs"))
        }
    }

    fn apply_planned(&self, found: &mut Self::Answer, planned: &PlannedThings) {
        let all = planned.things(NOUN);
        let is_parent =
            all.iter().any(|(name, state)| state.is_some() && lies_in(name, &self.dataset));
        let loses_base =
            all.iter().any(|(name, state)| state.is_none() && lies_in(&self.dataset, name));
        let set = match planned.thing(NOUN, &self.dataset) {
            Some(Planned::Present(set)) if !loses_base => set,
            _ if is_parent => Map::new(),
            None if !loses_base => return,
            _ => return *found = None,
        };
        let found = found.get_or_insert_with(|| vec![Current::default(); self.names.len()]);
        for (name, current) in self.names.iter().zip(found) {
            if let Some(value) = set.get(name.as_str()) {
                *current = Current::new("local", &value.to_string());
            }
        }
    }
}

/// A pool's file systems and volumes.
pub struct Members(pub String);

pub struct Member {
    pub name: String,
    /// The snapshot that it is a clone of, or `-`.
    pub origin: String,
}

impl ProbeQuery for Members {
    type Answer = Vec<Member>;

    fn command(&self) -> Command {
        sbin("zfs").args([
            "list",
            "-H",
            "-r",
            "-t",
            "filesystem,volume",
            "-o",
            "name,origin",
            &self.0,
        ])
    }

    fn parse(&self, output: &Output) -> converge_host::Result<Vec<Member>> {
        let text = output.require(format_args!("list the pool {}", self.0))?.stdout_text();
        let rows = text.lines().filter_map(|line| line.split_once('\t'));
        Ok(rows.map(|(name, origin)| Member { name: name.into(), origin: origin.into() }).collect())
    }

    fn apply_planned(&self, members: &mut Vec<Member>, planned: &PlannedThings) {
        members.retain(|member| planned.thing(NOUN, &member.name) != Some(Planned::Gone));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::printed;

    #[test]
    fn a_name_means_one_dataset() {
        assert!(["tank", "tank/a b@c:1"].iter().all(|name| check_name("name", name).is_ok()));
        let others =
            ["", "-r", "/tank", "tank/", "tank//a", "tank@", "tank@%", "tank@a,b", "tank#a"];
        assert!(others.iter().all(|name| check_name("name", name).is_err()));
    }

    #[test]
    fn a_value_may_have_several_lines() {
        let query = Properties { dataset: "t".into(), names: vec!["a:b".into(), "atime".into()] };
        let found = query.parse(&printed("t\t-\tfilesystem\nt\tlocal\tx\ny\tz\nt\tdefault\ton\n"));
        let values = Vec::from_iter(found.unwrap().unwrap().into_iter().map(|it| it.value));
        assert_eq!(values, ["x\ny\tz", "on"]);
    }
}
