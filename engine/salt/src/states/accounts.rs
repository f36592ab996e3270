//! `user.*` and `group.*`.

use std::collections::BTreeSet;

use converge_contract::{Effect, Failure, Result, Subject};
use converge_host::Command;
use converge_host::read::{AllGroups, FindGroup, FindUser, Group, User};
use converge_lang::{Map, Value, map, secrets};
use converge_run::TaskResult;

use super::{State, Verdict, Work};

/// The parts of an account's comment.
pub const GECOS: [&str; 5] = ["fullname", "roomnumber", "workphone", "homephone", "other"];

const USER: &[&str] = &[
    "uid gid groups optional_groups remove_groups home createhome shell unique system usergroup allow_uid_change \
    allow_gid_change password enforce_password empty_password hash_password fullname roomnumber workphone homephone \
    other expire mindays maxdays inactdays warndays password_lock persist_home local",
    // The first is for the BSDs, and the second concerns only the log of logins.
    "loginclass nologinit",
];

pub const STATES: &[State] = &[
    State::new("user.present", USER, user_present),
    State::new("user.absent", &["purge force local"], user_absent),
    State::new(
        "group.present",
        &["gid system non_unique members addusers delusers local"],
        group_present,
    ),
    State::new("group.absent", &["local"], group_absent),
];

fn user_present(work: &Work) -> Result<Verdict> {
    let (step, name) = (work.step, &work.step.name);
    let (needed, optional) = (step.texts("groups"), step.texts("optional_groups"));
    let find = |names: &[String]| Vec::from_iter(names.iter().cloned().map(FindGroup));
    let primary = FindGroup(step.text("gid").unwrap_or(name.clone()));
    let (user, primary, found, optional, all) =
        work.read((FindUser(name.clone()), primary, find(&needed), find(&optional), AllGroups))?;
    let mut missing: Vec<_> = needed
        .iter()
        .zip(&found)
        .filter(|(_, found)| found.is_none())
        .map(|(name, _)| name.clone())
        .collect();
    missing.extend(step.text("gid").filter(|_| primary.is_none()));
    let pending =
        format!("User {name} set to be {}", if user.is_some() { "changed" } else { "added" });
    match missing.join(",") {
        list if list.is_empty() => {}
        list if work.is_test => {
            return Ok(Verdict::pending(format!("{pending} (pending groups: {list})")));
        }
        list => {
            return Ok(Verdict::failed(format!("The following group(s) are not present: {list}")));
        }
    }
    user.iter().try_for_each(|user| refuse_new_numbers(work, user, primary.as_ref()))?;

    let mut arguments = user_arguments(work, user.as_ref())?;
    if !step.flag("usergroup", true) && step.get("gid").is_none() {
        return Err(step.wrong("gid", "given if `usergroup` is False").into());
    }
    let primary =
        primary.filter(|_| user.is_none() || step.get("gid").is_some()).map(|group| group.name);
    arguments.set("group", primary.clone());
    let wanted: Vec<_> = found.into_iter().chain(optional).flatten().collect();
    // An account is listed in its primary group only if it needs other changes to its groups too.
    let is_primary = |group: &Group| match &user {
        Some(user) => group.gid == user.gid,
        None => Some(&group.name) == primary.as_ref(),
    };
    let is_member = |group: &Group| user.is_some() && group.members.contains(name);
    let is_unwanted = |group: &Group| wanted.iter().all(|other| other.name != group.name);
    let is_exact = step.flag("remove_groups", true) && step.get("groups").is_some();
    let joins = wanted.iter().any(|group| !is_primary(group) && !is_member(group));
    let leaves =
        all.iter().any(|group| is_member(group) && !is_primary(group) && is_unwanted(group));
    if joins || is_exact && leaves {
        let names = BTreeSet::from_iter(wanted.iter().map(|group| &group.name));
        arguments.extend(map! { "groups" => Value::from_iter(names), "append" => !is_exact });
    }
    let result = work.call("user", arguments)?;
    let done = if user.is_some() {
        format!("Updated user {name}")
    } else {
        format!("New user {name} created")
    };
    if !result.changed {
        return Ok(Verdict::unchanged(format!("User {name} is present and up to date")));
    }
    let before = user.map(|user| describe(&user, &all));
    Ok(work.changed_quietly(changes(work, before, &result)?, done, pending))
}

fn refuse_new_numbers(work: &Work, user: &User, primary: Option<&Group>) -> Result<()> {
    let gid = primary.filter(|_| work.step.get("gid").is_some()).map(|group| group.gid.into());
    for (kind, old, new) in [("uid", user.uid, work.step.number("uid")?), ("gid", user.gid, gid)] {
        if let Some(new) = new.filter(|new| {
            *new != u64::from(old) && !work.step.flag(&format!("allow_{kind}_change"), false)
        }) {
            return Err(Failure::new(format!(
                "Changing {kind} ({old} -> {new}) not permitted, set allow_{kind}_change to True to force this change"
            )));
        }
    }
    Ok(())
}

fn user_arguments(work: &Work, user: Option<&User>) -> Result<Map> {
    let step = work.step;
    if step.flag("hash_password", false) {
        return Err(step
            .wrong("hash_password", "False, with a `password` that is already a hash")
            .into());
    }
    if let Some(hash) = &step.text("password") {
        secrets::hide(hash);
    }
    let mut arguments = work.pass(
        "uid home shell system password password_lock local persist_home=move_home \
        mindays=password_expire_min maxdays=password_expire_max \
        warndays=password_expire_warn inactdays=password_expire_account_disable",
    );
    let old =
        user.map_or("", |user| &user.comment).splitn(GECOS.len(), ',').chain(std::iter::repeat(""));
    let parts: Vec<_> =
        GECOS.iter().zip(old).map(|(name, old)| step.text(name).unwrap_or(old.into())).collect();
    let comment = parts.join(",").trim_end_matches(',').to_owned();
    let is_same = comment == user.map_or("", |user| user.comment.trim_end_matches(','));
    arguments.extend(map! {
        "name" => &step.name, "comment" => (!is_same).then_some(comment), "create_home" => step.flag("createhome", true),
        "non_unique" => !step.flag("unique", true),
        "update_password" => if step.flag("enforce_password", true) { "always" } else { "on_create" },
        "expires" => step.get("expire").and_then(|days| days.to_whole_number()).map(|days| days.saturating_mul(86_400)),
    });
    if step.flag("empty_password", false) {
        arguments.set("password", "");
    }
    Ok(arguments)
}

/// An account as Salt lists it.
fn describe(user: &User, groups: &[Group]) -> Map {
    let own = groups.iter().filter(|it| it.gid == user.gid || it.members.contains(&user.name));
    let mut all = map! {
        "name" => &user.name, "passwd" => "x", "uid" => user.uid, "gid" => user.gid, "home" => &user.home,
        "shell" => &user.shell, "groups" => Value::from_iter(BTreeSet::from_iter(own.map(|it| &it.name))),
    };
    let parts = user.comment.splitn(GECOS.len(), ',').chain(std::iter::repeat(""));
    all.extend(Map::from_iter(GECOS.into_iter().zip(parts)));
    all
}

/// What differs from `before`. Of the password and its ages only the module knows.
fn changes(work: &Work, before: Option<Map>, result: &TaskResult) -> Result<Map> {
    let name = &work.step.name;
    let (user, groups) = work.read((FindUser(name.clone()), AllGroups))?;
    let mut changes = user.map(|user| describe(&user, &groups)).unwrap_or_default();
    changes.retain(|key, value| before.as_ref().is_none_or(|old| old.get(key) != Some(value)));
    let planned = result.effects.iter().filter_map(|effect| {
        if let Effect::State(change) = effect { change.after.clone() } else { None }
    });
    let mut planned: Map = planned.flatten().collect();
    if planned.take("password").is_some() {
        changes.set(if before.is_some() { "passwd" } else { "password" }, "XXX-REDACTED-XXX");
    }
    if before.is_none() {
        changes.extend(work.pass("mindays maxdays inactdays warndays expire"));
    }
    Ok(if changes.is_empty() { planned } else { changes })
}

fn user_absent(work: &Work) -> Result<Verdict> {
    let name = &work.step.name;
    let mut arguments = work.pass("purge=remove force local");
    arguments.extend(map! { "name" => name, "state" => "absent" });
    let had_group = work.read(FindGroup(name.clone()))?.is_some();
    if !work.call("user", arguments)?.changed {
        return Ok(Verdict::unchanged(format!("User {name} is not present")));
    }
    let mut changes = map! { name => "removed" };
    if had_group && work.read(FindGroup(name.clone()))?.is_none() {
        changes.set(format!("{name} group"), "removed");
    }
    Ok(work.changed_quietly(
        changes,
        format!("Removed user {name}"),
        format!("User {name} set for removal"),
    ))
}

fn group_present(work: &Work) -> Result<Verdict> {
    let (step, name) = (work.step, &work.step.name);
    let (group, gid) = (work.read(FindGroup(name.clone()))?, step.number("gid")?);
    let old = group.as_ref().map(|group| group.members.clone()).unwrap_or_default();
    let mut members =
        if step.get("members").is_some() { step.texts("members") } else { old.clone() };
    members.extend(step.texts("addusers"));
    members.retain(|member| !step.texts("delusers").contains(member));
    let (members, mut changes) =
        (Vec::from_iter(indexmap::IndexSet::<String>::from_iter(members)), Map::new());
    if group.as_ref().is_none_or(|group| gid.is_some_and(|gid| gid != u64::from(group.gid))) {
        let mut arguments = work.pass("gid system non_unique local");
        arguments.set("name", name);
        work.call("group", arguments)?;
        changes.extend(map! { "name" => name, "gid" => gid });
    }
    if BTreeSet::from_iter(&members) != BTreeSet::from_iter(&old) {
        set_members(work, &old, &members)?;
        changes.set("members", members);
    }
    Ok(match (changes.is_empty(), group) {
        (true, _) => Verdict::unchanged(format!("Group {name} is present and up to date")),
        (_, None) => work.changed_quietly(
            describe_group(work)?,
            format!("New group {name} created"),
            format!("Group {name} set to be added"),
        ),
        _ => work.changed_quietly(
            changes,
            format!("Updated group {name}"),
            format!("Group {name} set to be changed"),
        ),
    })
}

fn describe_group(work: &Work) -> Result<Map> {
    let describe = |it: Group| map! { "name" => it.name, "passwd" => "x", "gid" => it.gid, "members" => it.members };
    Ok(work.read(FindGroup(work.step.name.clone()))?.map(describe).unwrap_or_default())
}

fn set_members(work: &Work, old: &[String], new: &[String]) -> Result<()> {
    let name = &work.step.name;
    let [before, after] = [old, new].map(|names| Some(map! { "members" => names.join(",") }));
    let effect = Effect::state(Subject::Group, name, before, after);
    let command = Command::new(["gpasswd", "-M", &new.join(","), name]);
    work.run_command(effect, command)
}

fn group_absent(work: &Work) -> Result<Verdict> {
    let name = &work.step.name;
    if !work
        .call(
            "group",
            map! { "name" => name, "state" => "absent", "local" => work.step.get("local") },
        )?
        .changed
    {
        return Ok(Verdict::unchanged("Group not present"));
    }
    Ok(work.changed_quietly(
        map! { name => "" },
        format!("Removed group {name}"),
        format!("Group {name} is set for removal"),
    ))
}
