//! One entry of an ACL, as a task names it.

use std::fmt;

use crate::prelude::*;

#[derive(Choice, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Group,
    Mask,
    Other,
    User,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Entry {
    pub is_default: bool,
    pub kind: Kind,
    pub entity: String,
    pub permissions: Option<String>,
}

impl Entry {
    /// From `[default:]TYPE:ENTITY[:PERMISSIONS]`. The first two may be cut short.
    pub fn parse(text: &str) -> Option<Self> {
        let abbreviates = |word: &str, whole: &str| !word.is_empty() && whole.starts_with(word);
        let rest = text.split_once(':').filter(|(first, _)| abbreviates(first, "default"));
        let mut words = rest.map_or(text, |(_, rest)| rest).splitn(3, ':');
        let (word, kinds) = (words.next()?, [Kind::Group, Kind::Mask, Kind::Other, Kind::User]);
        Some(Self {
            is_default: rest.is_some(),
            kind: kinds.into_iter().find(|kind| abbreviates(word, &kind.to_string()))?,
            entity: words.next()?.into(),
            permissions: words.next().map(String::from),
        })
    }

    /// `setfacl` would read these characters as the start of another field or entry.
    pub fn checked(self) -> Result<Self> {
        if self.entity.contains([',', ':', '\n']) {
            return Err(Failure::new(format!("{:?} cannot be a user or a group", self.entity)));
        }
        let is_known = |text: &str| text.chars().all(|c| "rwxX-01234567".contains(c));
        match &self.permissions {
            Some(text) if !is_known(text) => Err(Failure::new(format!(
                "permissions are made of `rwxX-`, and cannot be {text:?}"
            ))),
            _ => Ok(self),
        }
    }

    /// What `getfacl` prints before the permissions.
    pub fn key(&self) -> String {
        format!("{}{}:{}", if self.is_default { "default:" } else { "" }, self.kind, self.entity)
    }
}

/// As `setfacl` takes it, which is told apart of a default.
impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.kind, self.entity)?;
        self.permissions.iter().try_for_each(|permissions| write!(f, ":{permissions}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_entry_cannot_hold_two() {
        let read = |text| Some(Entry::parse(text)?.checked().ok()?.key());
        assert_eq!(read("d:u:joe:rw-").unwrap(), "default:user:joe");
        assert_eq!(
            ["u:joe:r,o::rwx", "u:joe,o:r", "x:joe:r", "user"].map(read),
            [const { None }; 4]
        );
    }
}
