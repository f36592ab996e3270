//! What `setfacl --test` says that it would do.

use converge_contract::Subject;

use super::entry::Entry;
use crate::prelude::*;

pub const NOUN: &str = "ACL";
const UNCHANGED: &str = ": *,*";
const ABSENT: &str = "absent";

pub struct Forecast {
    /// The new entries of the path itself, in whichever of its two ACLs changes.
    own: Vec<Entry>,
    /// How many paths below it change.
    below: usize,
}

impl Forecast {
    /// Each line is `PATH: ACCESS,DEFAULT`, with `*` for an ACL that stays. The path's own is the first.
    pub fn parse(text: &str) -> Option<Self> {
        let changes = |line: &&str| !line.ends_with(UNCHANGED);
        let count = text.lines().filter(changes).count();
        let first = text.lines().next().filter(changes);
        let entries = first.and_then(|line| line.rsplit_once(": ")).map_or("", |(_, acl)| acl);
        let own = entries.split(',').filter_map(Entry::parse).collect();
        (count > 0).then(|| Self { own, below: count - usize::from(first.is_some()) })
    }

    /// `listed` is what `getfacl` printed for the entry.
    pub fn effect(&self, path: &str, entry: &Entry, listed: &str) -> Effect {
        let old = self.replaced(entry, listed);
        let (mut before, mut after) = (Map::new(), Map::new());
        for key in old.iter().chain(&self.own).map(Entry::key) {
            let (was, is) = (permissions(&old, &key), permissions(&self.own, &key));
            if was != is {
                before.set(&key, was);
                after.set(key, is);
            }
        }
        if self.below > 0 || after.is_empty() {
            let wanted = entry.permissions.as_deref().unwrap_or(ABSENT);
            before.set(below_key(entry), format!("differs in {} paths", self.below));
            after.set(below_key(entry), wanted);
        }
        Effect::state(Subject::Other(NOUN), path, Some(before), Some(after))
    }

    /// The path's present entries, in the ACL that changes.
    fn replaced(&self, entry: &Entry, listed: &str) -> Vec<Entry> {
        let lines = listed.lines().take_while(|line| !line.is_empty());
        let entries = lines.filter_map(|line| Entry::parse(line.split('\t').next()?));
        // Asked for the default ACL alone, `getfacl` leaves out the prefix.
        let entries =
            entries.map(|old| Entry { is_default: old.is_default || entry.is_default, ..old });
        entries.filter(|old| self.own.iter().any(|new| new.is_default == old.is_default)).collect()
    }

    /// The permission bits that follow from the path's new ACL.
    pub fn mode(&self) -> Option<u32> {
        let bits = |key: &str| {
            let letters = self.own.iter().find(|entry| entry.key() == key)?.permissions.as_ref()?;
            Some(letters.chars().fold(0, |bits, letter| bits << 1 | u32::from(letter != '-')))
        };
        Some(bits("user:")? << 6 | bits("mask:").or(bits("group:"))? << 3 | bits("other:")?)
    }
}

/// Stands in an effect for the entry in all paths below.
pub fn below_key(entry: &Entry) -> String {
    format!("{} below", entry.key())
}

fn permissions<'a>(entries: &'a [Entry], key: &str) -> &'a str {
    let found = entries.iter().find(|entry| entry.key() == key);
    found.and_then(|entry| entry.permissions.as_deref()).unwrap_or(ABSENT)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mask_is_the_mode_of_the_group() {
        let forecast = Forecast::parse("/a: b: u::rwx,u:joe:rw-,g::r--,m::rw-,o::--x,*\n").unwrap();
        assert_eq!((forecast.mode(), forecast.below), (Some(0o761), 0));
        assert!(Forecast::parse("/a: *,*\n/a/b: *,*\n").is_none());
        assert_eq!(Forecast::parse("/a: *,*\n/a/b: u::rw-,g::---,o::---,*\n").unwrap().below, 1);
    }
}
