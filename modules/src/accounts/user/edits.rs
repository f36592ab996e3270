//! How an account differs from what is wanted.

use std::collections::BTreeSet;

use converge_host::read::{self, Group};

use super::{UpdatePassword, User};
use crate::accounts::records::Shadow;
use crate::prelude::*;

const DAY: f64 = 86_400.0;

/// What has to be set; `None` is as it should be.
#[derive(Default)]
pub struct Edits {
    pub uid: Option<u32>,
    /// A name or number for a new account, and a number otherwise.
    pub group: Option<String>,
    pub join: Vec<String>,
    pub leave: Vec<String>,
    /// All the groups that the user is to be in, if any must be left.
    pub only_groups: Option<Vec<String>>,
    pub comment: Option<String>,
    pub home: Option<String>,
    pub shell: Option<String>,
    pub hash: Option<String>,
    /// Set only when `hash` is not, with the hash that locking or unlocking leaves.
    pub lock: Option<(bool, String)>,
    /// As in [`Shadow`].
    pub min: Option<i64>,
    pub max: Option<i64>,
    pub warn: Option<i64>,
    pub inactive: Option<i64>,
    pub expires: Option<i64>,
    /// The same for a diff, without secrets.
    pub before: Map,
    pub after: Map,
}

pub fn find_group<'a>(groups: &'a [Group], key: &str) -> Result<&'a Group> {
    let by_number =
        key.parse().ok().and_then(|gid: u32| groups.iter().find(|group| group.gid == gid));
    let found = by_number.or_else(|| groups.iter().find(|group| group.name == key));
    found.ok_or_else(|| Failure::new(format!("Group {key} does not exist")))
}

pub fn memberships<'a>(groups: &'a [Group], user: &'a str) -> impl Iterator<Item = &'a Group> {
    groups.iter().filter(move |group| group.members.iter().any(|member| member == user))
}

/// A day as `useradd` takes it: a date, or nothing for never.
pub fn date(days: i64) -> String {
    let moment = chrono::DateTime::from_timestamp(days.saturating_mul(DAY as i64), 0);
    let date = moment.map_or(days.to_string(), |moment| moment.format("%Y-%m-%d").to_string());
    if days < 0 { String::new() } else { date }
}

impl Edits {
    pub fn for_new(wanted: &User) -> Self {
        let mut edits = Self::default();
        edits.compare_fields(wanted, None);
        edits.group = edits.note("group", None, wanted.group.clone());
        edits.join = wanted.named_groups().into_iter().flatten().map(String::from).collect();
        edits.note("groups", Some(String::new()), Some(edits.join.join(",")));
        edits.compare_ages(wanted, None);
        if let Some(password) = &wanted.password {
            edits.set_hash(password, wanted.password_lock == Some(true));
        }
        edits
    }

    pub fn between(
        wanted: &User,
        now: &read::User,
        groups: &[Group],
        shadow: Option<Shadow>,
    ) -> Result<Self> {
        let mut edits = Self::default();
        edits.compare_fields(wanted, Some(now));
        let gid =
            wanted.group.as_ref().map(|key| find_group(groups, key)).transpose()?.map(|g| g.gid);
        edits.group = edits.note("group", Some(now.gid), gid).map(|gid| gid.to_string());
        edits.compare_groups(wanted, groups)?;
        if let Some(shadow) = shadow {
            edits.compare_ages(wanted, Some(&shadow));
            edits.compare_password(wanted, &shadow.hash);
        }
        Ok(edits)
    }

    /// The wanted value if it differs, which then goes into the diff.
    fn note<T>(&mut self, name: &str, now: Option<T>, wanted: Option<T>) -> Option<T>
    where
        T: Clone + PartialEq + Into<Value>,
    {
        let wanted = wanted.filter(|wanted| Some(wanted) != now.as_ref())?;
        if let Some(now) = now {
            self.before.set(name, now);
        }
        self.after.set(name, wanted.clone());
        Some(wanted)
    }

    fn compare_fields(&mut self, wanted: &User, now: Option<&read::User>) {
        let path = |path: &Option<HostPath>| path.as_ref().map(|path| path.0.clone());
        self.uid = self.note("uid", now.map(|now| now.uid), wanted.uid);
        self.comment =
            self.note("comment", now.map(|now| now.comment.clone()), wanted.comment.clone());
        self.home = self.note("home", now.map(|now| now.home.clone()), path(&wanted.home));
        self.shell = self.note("shell", now.map(|now| now.shell.clone()), path(&wanted.shell));
    }

    fn compare_groups(&mut self, wanted: &User, groups: &[Group]) -> Result<()> {
        let Some(named) = wanted.named_groups() else { return Ok(()) };
        let now: BTreeSet<_> = memberships(groups, &wanted.name).map(|g| g.name.clone()).collect();
        let named = named.map(|key| Ok(find_group(groups, key)?.name.clone()));
        let mut then = named.collect::<Result<BTreeSet<_>>>()?;
        if wanted.append {
            then.extend(now.iter().cloned());
        }
        self.join = then.difference(&now).cloned().collect();
        self.leave = now.difference(&then).cloned().collect();
        let (now, then) = (Vec::from_iter(now), Vec::from_iter(then));
        self.note("groups", Some(now.join(",")), Some(then.join(",")));
        self.only_groups = (!self.leave.is_empty()).then_some(then);
        Ok(())
    }

    fn compare_ages(&mut self, wanted: &User, now: Option<&Shadow>) {
        let mut days = |name: &str, field: fn(&Shadow) -> i64, wanted: Option<i64>| {
            self.note(&format!("password_expire_{name}"), now.map(field), wanted)
        };
        let min = days("min", |now| now.min, wanted.password_expire_min);
        let max = days("max", |now| now.max, wanted.password_expire_max);
        let warn = days("warn", |now| now.warn, wanted.password_expire_warn);
        let inactive =
            days("account_disable", |now| now.inactive, wanted.password_expire_account_disable);
        (self.min, self.max, self.warn, self.inactive) = (min, max, warn, inactive);
        let expires = wanted.expires.map(|seconds| (seconds / DAY).floor().max(-1.0) as i64);
        self.expires =
            self.note("expires", now.map(|now| date(now.expires)), expires.map(date)).and(expires);
    }

    fn compare_password(&mut self, wanted: &User, hash: &str) {
        let (is_locked, bare) = (hash.starts_with('!'), hash.trim_start_matches('!'));
        // `!` and the empty hash differ only by the lock, but the second lets anybody in.
        let differs = |new: &&String| {
            new.trim_start_matches('!') != bare || (hash.is_empty() && !new.is_empty())
        };
        let password =
            wanted.password.as_ref().filter(|_| wanted.update_password == UpdatePassword::Always);
        let lock = self.note("password_lock", Some(is_locked), wanted.password_lock);
        match password.filter(differs) {
            Some(password) => {
                self.before.set("password", "(hidden)");
                self.set_hash(password, wanted.password_lock == Some(true));
            }
            None => {
                self.lock =
                    lock.map(|lock| (lock, if lock { format!("!{hash}") } else { bare.into() }))
            }
        }
    }

    fn set_hash(&mut self, password: &str, locked: bool) {
        self.hash = Some(format!("{}{password}", if locked { "!" } else { "" }));
        self.after.set("password", "(new, hidden)");
    }
}
