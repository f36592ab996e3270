//! Accounts, the clock's zone, the host's name and the kernel's settings.

use converge_contract::{Failure, Result};
use converge_host::read::{FindGroup, FindUser};
use converge_lang::library::Arguments;
use converge_lang::{Value, map};

use super::{Action, as_state, changing};
use crate::states::Work;

pub const ACTIONS: &[Action] = &[
    changing("user.add", add_user),
    changing("user.delete", |work, args| {
        let [name, removes, force] = args.bind(["name", "remove", "force"])?;
        let wish = map! { "purge" => removes.flag(false), "force" => force.flag(false) };
        Ok((!work.bring_about("user.absent", &name.required()?.to_string(), wish)?.is_empty())
            .into())
    }),
    changing("group.add", |work, args| {
        as_state(work, "group.present", args, "name", &["gid", "system"])
    }),
    changing("group.delete", |work, args| as_state(work, "group.absent", args, "name", &[])),
    changing("group.adduser", |work, args| membership(work, args, "addusers")),
    changing("group.deluser", |work, args| membership(work, args, "delusers")),
    changing("timezone.set_zone", |work, args| {
        work.call("timezone", map! { "name" => crate::functions::only(args, "timezone")? })
            .map(|_| true.into())
    }),
    changing("system.set_computer_name", set_hostname),
    changing("sysctl.persist", |work, args| {
        as_state(work, "sysctl.present", args, "name", &["value", "config"])
    }),
];

/// Unlike the state, it leaves an account that is there as it is.
fn add_user(work: &Work, args: Arguments) -> Result<Value> {
    let name = args
        .positional
        .first()
        .or(args.keywords.get("name"))
        .map(Value::to_string)
        .unwrap_or_default();
    if work.read(FindUser(name))?.is_some() {
        return Ok(false.into());
    }
    as_state(work, "user.present", args, "name", &["uid", "gid", "groups", "home", "shell"])
}

fn membership(work: &Work, args: Arguments, change: &str) -> Result<Value> {
    let [group, user] = args.bind(["name", "username"])?;
    let group = group.required()?.to_string();
    if work.read(FindGroup(group.clone()))?.is_none() {
        return Err(Failure::new(format!("there is no group `{group}`")));
    }
    work.bring_about("group.present", &group, map! { change => vec![user.required()?] })
        .map(|_| true.into())
}

fn set_hostname(work: &Work, args: Arguments) -> Result<Value> {
    work.call("hostname", map! { "name" => crate::functions::only(args, "hostname")? })
        .map(|_| true.into())
}
