//! The account that gathers the facts, and its environment.

use crate::facts::collector::Collector;
use crate::facts::snapshot::Snapshot;
use crate::prelude::*;

pub const USER: Collector = Collector::new("user", user);
pub const ENVIRONMENT: Collector = Collector::new("env", |host| {
    map! { "env" => Map::from_iter(&host.login.env) }
});

fn user(host: &Snapshot) -> Map {
    let (login, user) = (&host.login, host.user.as_ref());
    map! {
        "user_id" => user.map_or(&login.user, |user| &user.name),
        "user_uid" => user.map_or(login.uid, |user| user.uid),
        "user_gid" => user.map_or(login.gid, |user| user.gid),
        "user_gecos" => user.map_or("", |user| &user.comment),
        "user_dir" => user.map(|user| &user.home).or(login.env.get("HOME")).cloned(),
        "user_shell" => user.map_or("", |user| &user.shell),
        "real_user_id" => login.uid,
        "effective_user_id" => login.uid,
        "real_group_id" => login.gid,
        "effective_group_id" => login.gid,
    }
}
