//! The states that make, move and remove names, and leave content as it is.

use converge_contract::{Effect, Failure, Result, Task};
use converge_host::read::{Inspect, StatOf};
use converge_host::write::{FileAction, FileChange};
use converge_host::{Command, HostError};
use converge_lang::{Value, map};

use super::attributes::Attributes;
use super::{literal, missing, parent, path};
use crate::states::{Verdict, Work};

pub fn absent(work: &Work) -> Result<Verdict> {
    let path = path(work)?;
    if path.split('/').all(|part| ["", ".", ".."].contains(&part)) {
        return Ok(Verdict::failed("Refusing to make \"/\" absent"));
    }
    let Some(stat) = work.read(StatOf::path(path))? else {
        return Ok(Verdict::unchanged(format!("File {path} is not present")));
    };
    remove(work, path)?;
    let (noun, title) =
        if stat.is_directory() { ("directory", "Directory") } else { ("file", "File") };
    Ok(work.changed(
        map! { "removed" => path },
        format!("Removed {noun} {path}"),
        format!("{title} {path} is set for removal"),
    ))
}

fn remove(work: &Work, path: &str) -> Result<()> {
    work.change("file", map! { "path" => path, "state" => "absent" })
}

fn provide_parent(work: &Work, path: &str, attributes: &Attributes) -> Result<()> {
    let is_there = attributes.provide_parent(work, path)?;
    is_there
        .then_some(())
        .ok_or_else(|| Failure::new(format!("Directory {} is not present", parent(path))))
}

pub fn expect(work: &Work, is_wanted: bool) -> Result<Verdict> {
    let name = &work.step.name;
    let exists = work.read(StatOf::target(name))?.is_some();
    let comment = format!("Path {name} {}", if exists { "exists" } else { "does not exist" });
    Ok(if exists == is_wanted { Verdict::unchanged(comment) } else { missing(work, comment) })
}

/// Makes a link, which may lead nowhere, provided that nothing but a link is in its place.
pub fn link(work: &Work, path: &str, target: &str) -> Result<()> {
    let (path, target, is_test) = (path.to_owned(), target.to_owned(), work.is_test);
    let owners = Attributes::of(work, &[])?.with_primary_group(work)?.resource();
    let plan = |task: Task, mut plan| async move {
        let found = task.host.read(Inspect(path.clone())).await?;
        // A dry run has left there what was to make way.
        if found.stat.is_some() && found.link.is_none() && !is_test {
            return Err(HostError::Stale(path).into());
        }
        let wanted = owners.resolve(&task, &mut plan, &[]).await?;
        let action =
            FileAction::Symlink { target, previous_target: found.link.map(|link| link.text) };
        plan.change_file(FileChange::new(path.clone(), found.stat, action));
        wanted.dress_new_link(&mut plan, &path)?;
        Ok(plan)
    };
    work.excusing(work.carry_out(plan)).map(drop)
}

pub fn symlink(work: &Work) -> Result<Verdict> {
    let (path, target) = (path(work)?, work.step.required("target")?);
    let found = work.read(Inspect(path.into()))?;
    let (done, would) = (
        format!("Created new symlink {path} -> {target}"),
        format!("Symlink {path} to {target} is set for creation"),
    );
    let mut verdict = work.changed(map! { "new" => path }, &done, &would);
    match (&found.link, &found.stat) {
        (Some(link), Some(stat))
            if link.text.trim_end_matches('/') == target.trim_end_matches('/') =>
        {
            let differences =
                Attributes::of(work, &[])?.with_primary_group(work)?.apply_to(work, path, stat)?;
            if differences.is_empty() {
                return Ok(Verdict::unchanged(format!("Symlink {path} is present")));
            }
            return Ok(work.changed(
                map! { "ownership" => differences },
                format!("Set ownership of symlink {path}"),
                format!("Ownership of symlink {path} would be set"),
            ));
        }
        (Some(_), _) if work.is_test => verdict = verdict.with(map! { "change" => path }),
        (Some(_), _) => {}
        (None, Some(_)) => {
            make_way(work, path)?;
            verdict = work.changed_quietly(map! { "new" => path }, done, would);
        }
        (None, None) => provide_parent(work, path, &Attributes::of(work, &["mode"])?)?,
    }
    link(work, path, &target).map(|()| verdict)
}

pub fn hardlink(work: &Work) -> Result<Verdict> {
    let (path, target) = (path(work)?, work.step.required("target")?);
    let (original, present) = work.read((StatOf::target(literal(&target)?), StatOf::path(path)))?;
    let Some(original) = original else {
        return Ok(missing(work, format!("Target {target} for hard link does not exist")));
    };
    match present {
        Some(stat) if (stat.device, stat.inode) == (original.device, original.inode) => {
            return Ok(Verdict::unchanged(format!("Hard link {path} is present")));
        }
        // Only a name that is not the last of its content goes unasked.
        Some(stat)
            if stat.is_directory() || (stat.links < 2 && !work.step.flag("force", false)) =>
        {
            return Ok(Verdict::failed(format!(
                "File exists where the hard link {path} should be"
            )));
        }
        _ => provide_parent(work, path, &Attributes::of(work, &["dir_mode"])?)?,
    }
    work.change(
        "file",
        map! { "path" => path, "src" => &target, "state" => "hard", "force" => true },
    )?;
    Ok(work.changed(
        map! { "new" => path },
        format!("Created new hard link {path} -> {target}"),
        format!("Hard link {path} to {target} is set for creation"),
    ))
}

/// Moves what stands in the path's place to `backupname`, or with `force` removes it.
pub fn make_way(work: &Work, path: &str) -> Result<()> {
    let forces = work.step.flag("force", false);
    let Some(name) = work.step.text("backupname") else {
        let refusal = || Failure::new(format!("File exists where the symlink {path} should be"));
        return if forces { remove(work, path) } else { Err(refusal()) };
    };
    let backup = if name.starts_with('/') { name } else { format!("{}/{name}", parent(path)) };
    match work.read(StatOf::path(&backup))? {
        Some(_) if forces => remove(work, literal(&backup)?)?,
        Some(_) => {
            return Err(Failure::new(format!(
                "The backup {backup} exists, and `force` is not set"
            )));
        }
        None => {}
    }
    move_to(work, path, &backup)
}

/// The place was found empty, or has been cleared.
fn move_to(work: &Work, from: &str, to: &str) -> Result<()> {
    let script = r#"[ ! -e "$2" ] && [ ! -L "$2" ] || exit 75; exec mv -- "$1" "$2""#;
    let effect = Effect::unknown(format!("moves {from} to {to}"));
    work.run_unless_stale(to, effect, Command::script(script).args([from, to]))
}

pub fn touch(work: &Work) -> Result<Verdict> {
    let path = path(work)?;
    let exists = work.read(StatOf::target(path))?.is_some();
    provide_parent(work, path, &Attributes::default())?;
    work.change("file", map! { "path" => path, "state" => "touch" })?;
    let changes = map! { if exists { "touched" } else { "new" } => path };
    Ok(work.changed(
        changes,
        format!("Touched file {path}"),
        format!("File {path} is set to be touched"),
    ))
}

fn is_kept(work: &Work, path: &str, exists: bool) -> Option<Verdict> {
    (exists && !work.step.flag("force", false)).then(|| {
        Verdict::unchanged(format!("The target file \"{path}\" exists and will not be overwritten"))
    })
}

pub fn copy(work: &Work) -> Result<Verdict> {
    let (path, source) = (path(work)?, work.step.required("source")?);
    let inside = format!("{path}/{}", source.rsplit('/').next().unwrap_or_default());
    let is_file =
        || work.read(StatOf::target(&source)).map(|stat| stat.is_some_and(|it| it.is_file()));
    let path = if work.step.flag("subdir", false) && is_file()? { &inside } else { path };
    let (original, present) = work.read((StatOf::target(literal(&source)?), StatOf::path(path)))?;
    let Some(original) = original else {
        return Ok(missing(work, format!("Source file \"{source}\" is not present")));
    };
    if let Some(verdict) = is_kept(work, path, present.is_some()) {
        return Ok(verdict);
    }
    let mut attributes = Attributes::of(work, &["mode"])?.with_primary_group(work)?;
    provide_parent(work, path, &attributes.for_parents(work)?)?;
    let mut changes = attributes.unlike_new(work, original.mode);
    changes.set(path, &source);
    if work.step.flag("preserve", false) {
        (attributes.user, attributes.group, attributes.mode) =
            (Some(original.uid.to_string()), Some(original.gid.to_string()), None);
    }
    let replaces = present.is_some() || original.is_directory();
    if present.is_some_and(|present| present.is_directory() || original.is_directory()) {
        remove(work, path)?;
    }
    let from = if original.is_directory() {
        format!("{}/", source.trim_end_matches('/'))
    } else {
        source.clone()
    };
    let mut arguments = attributes
        .onto(map! { "src" => from, "dest" => path, "remote_src" => true, "force" => replaces });
    arguments.entry("mode".into()).and_modify(|mode| {
        *mode = if mode.is_null() { Value::from("preserve") } else { mode.clone() }
    });
    work.change("copy", arguments)?;
    Ok(work.changed_quietly(
        changes,
        format!("Copied \"{source}\" to \"{path}\""),
        format!("File \"{source}\" is set to be copied to \"{path}\""),
    ))
}

pub fn rename(work: &Work) -> Result<Verdict> {
    let (path, source) = (path(work)?, work.step.required("source")?);
    let (original, present) = work.read((StatOf::path(&source), StatOf::path(path)))?;
    if original.is_none() || source.trim_end_matches('/') == path {
        return Ok(Verdict::unchanged(format!(
            "Source file \"{source}\" has already been moved out of place"
        )));
    }
    if let Some(verdict) = is_kept(work, path, present.is_some()) {
        return Ok(verdict);
    }
    provide_parent(work, path, &Attributes::default())?;
    present.map(|_| remove(work, path)).transpose()?;
    move_to(work, &source, path)?;
    Ok(work.changed_quietly(
        map! { path => &source },
        format!("Moved \"{source}\" to \"{path}\""),
        format!("File \"{source}\" is set to be moved to \"{path}\""),
    ))
}
