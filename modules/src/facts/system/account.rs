//! The account that gathers the facts, and its environment.

use crate::facts::collector::Collector;
use crate::facts::snapshot::Snapshot;
use crate::prelude::*;

const ENTRY: &str = r#"_cv_getent passwd "${LOGNAME:-${USER:-$(id -u)}}""#;

pub const USER: Collector = Collector::new("user", user).commands(&[ENTRY]);
pub const ENVIRONMENT: Collector = Collector::new("env", |host| {
    map! { "env" => Map::from_iter(&host.login.env) }
});

fn user(host: &Snapshot) -> Map {
    let login = &host.login;
    let fields: Vec<_> = host.output(ENTRY).trim_end_matches('\n').split(':').collect();
    let text = |index: usize| fields.get(index).copied().filter(|_| fields.len() == 7);
    let number = |index| text(index)?.parse::<u32>().ok();
    map! {
        "user_id" => text(0).unwrap_or(&login.user),
        "user_uid" => number(2).unwrap_or(login.uid),
        "user_gid" => number(3).unwrap_or(login.gid),
        "user_gecos" => text(4).unwrap_or_default(),
        "user_dir" => text(5).or(login.env.get("HOME").map(String::as_str)),
        "user_shell" => text(6).unwrap_or_default(),
        "real_user_id" => login.uid,
        "effective_user_id" => login.uid,
        "real_group_id" => login.gid,
        "effective_group_id" => login.gid,
    }
}
