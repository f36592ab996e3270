//! The steps that make the changes where there is only BusyBox, as on Alpine. It has no `usermod`.

use converge_host::Command;
use converge_host::read::{self, FindUser};

use super::User;
use super::edits::Edits;
use crate::accounts::tools::{self, edit_record, sbin};
use crate::prelude::*;

/// OLD NEW
const MOVE_HOME: &str = r#"[ ! -d "$1" ] || [ -e "$2" ] || mv -- "$1" "$2""#;

pub fn create(user: &User, task: &Task, edits: &Edits, has_namesake: bool) -> Result<Vec<Step>> {
    if user.umask.is_some() || user.uid_min.or(user.uid_max).is_some() || user.non_unique {
        let message = "BusyBox knows none of `umask`, `uid_min`, `uid_max` and `non_unique`";
        return Err(Failure::new(message));
    }
    let command = (sbin("adduser").arg("-D").option("-u", edits.uid))
        .option("-G", edits.group.as_ref().or(has_namesake.then_some(&user.name)))
        .option("-g", edits.comment.as_ref())
        .option("-h", edits.home.as_ref())
        .option("-s", edits.shell.as_ref())
        .option("-k", user.skeleton.as_ref())
        .flag("-H", !user.create_home)
        .flag("-S", user.system);
    Ok([user.run(command)].into_iter().chain(finish(user, task, edits)?).collect())
}

pub async fn modify(
    user: &User,
    task: &Task,
    now: &read::User,
    edits: &Edits,
) -> Result<Vec<Step>> {
    let uid = edits.uid.map(|uid| uid.to_string());
    let holder = task.host.read(uid.clone().map(FindUser)).await?.flatten();
    if let Some(holder) = holder.filter(|_| !user.non_unique) {
        return Err(Failure::new(format!("uid '{}' in use by {}", holder.uid, holder.name)));
    }
    let fields =
        [uid, edits.group.clone(), edits.comment.clone(), edits.home.clone(), edits.shell.clone()];
    let mut steps =
        Vec::from_iter(edit_record(task, "/etc/passwd", &user.name, (2..).zip(fields))?);
    if let Some(home) = edits.home.as_ref().filter(|_| user.move_home) {
        steps.push(tools::run(&user.name, Command::script(MOVE_HOME).args([&now.home, home])));
    }
    steps.extend(finish(user, task, edits)?);
    Ok(steps)
}

fn finish(user: &User, task: &Task, edits: &Edits) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    let joined = edits.join.iter().map(|group| ("adduser", group));
    for (program, group) in joined.chain(edits.leave.iter().map(|group| ("delgroup", group))) {
        steps.push(tools::run(&user.name, sbin(program).args([&user.name, group])));
    }
    steps.extend(user.set_hash(edits));
    let ages = [edits.min, edits.max, edits.warn, edits.inactive, edits.expires];
    let field = |days: i64| if days < 0 { String::new() } else { days.to_string() };
    let mut fields = Vec::from_iter((3..).zip(ages.map(|days| days.map(field))));
    // Unlocking must not leave an account that needs no password.
    fields.push((1, edits.lock.clone().map(|(_, hash)| hash).filter(|hash| !hash.is_empty())));
    steps.extend(edit_record(task, "/etc/shadow", &user.name, fields)?);
    Ok(steps)
}
