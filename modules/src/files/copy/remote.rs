//! `remote_src`: a copy from one place on the host to another.

use converge_host::read::{Algorithm, Attempt, Content, Digest, Entry, Inspect, Stat};
use converge_host::write::Source;

use super::Copy;
use super::tree::{self, Existing, Kind, Member};
use crate::files::common::walk::{self, Walked};
use crate::files::common::{FileContent, Mode, describe, folders, paths};
use crate::prelude::*;
use converge_contract::Diff;

pub async fn plan(copy: &Copy, task: &Task, src: &str) -> Result<Plan> {
    let (placement, name) = (&copy.placement, Some(paths::name(src)));
    let digests =
        [Algorithm::Sha256, Algorithm::Sha1, Algorithm::Md5].map(|a| Digest(src.into(), a));
    let (source, dest, digests, entries, candidates) = task
        .host
        .read((
            Inspect(src.into()),
            Inspect(placement.dest.to_string()),
            Attempt(Vec::from(digests)),
            Attempt(walk::listing(src)),
            placement.candidates(name),
        ))
        .await?;
    let source =
        source.followed().ok_or_else(|| Failure::new(format!("Source {src} not found")))?;
    if source.is_directory() {
        return plan_folder(copy, task, (src, source), entries?, dest.followed()).await;
    }
    let (dest, found) = placement.choose(name, candidates)?;
    let mut plan = Plan::new(Outcome::new(map! { "dest" => dest, "src" => src }));
    if placement.is_left_alone(&found) {
        return Ok(already_there(plan, found.stat()));
    }
    let digests = digests.map_err(|_| Failure::new(format!("Source {src} not readable")))?;
    let [Some(sha256), Some(sha1), md5] = &digests[..] else { return Err(tree::not_a_file(src)) };
    placement.verify(sha1)?;
    plan.predicted.values.extend(map! { "md5sum" => md5.clone(), "checksum" => sha1 });
    let mut content = FileContent { source: Source::Host(src.into()), sha256: sha256.clone() };
    if task.wants_diff && source.size <= Diff::MAX_SIZE && !found.holds(&content) {
        content = task.host.read(Content(src.into())).await?.map_or(content, FileContent::bytes);
        plan.sources.push(src.into());
    }
    let found = found.with_mode(placement.mode_for(source.mode));
    let changes = found.write(task, &mut plan, content).await?;
    describe::once_applied(&mut plan, "backup_file", changes.backup);
    describe::path(&mut plan, found.path(), found.stat());
    Ok(plan)
}

fn already_there(mut plan: Plan, stat: Option<&Stat>) -> Plan {
    plan.predicted.values.set("msg", "file already exists");
    plan.predicted.values.extend(stat.map(describe::values).unwrap_or_default());
    plan
}

async fn plan_folder(
    copy: &Copy,
    task: &Task,
    (src, source): (&str, &Stat),
    entries: Vec<Entry>,
    existing: Option<&Stat>,
) -> Result<Plan> {
    let (placement, dest) = (&copy.placement, &*copy.placement.dest);
    let top = paths::join(dest, paths::name(src));
    // The path that the result describes is also the only one that is given `mode`.
    let described = if existing.is_some() || dest.ends_with('/') { &top } else { dest };
    let values = map! { "dest" => described, "src" => src };
    let mut plan = Plan::new(Outcome::new(values));
    let now = match existing {
        Some(_) if !src.ends_with('/') => task.host.read(Inspect(top.clone())).await?.stat,
        _ => existing.cloned(),
    };
    if !placement.force && now.is_some() {
        return Ok(already_there(plan, now.as_ref()));
    }
    let parent = paths::parent(dest);
    if existing.is_none()
        && !dest.ends_with('/')
        && !folders::missing(task, parent).await?.is_empty()
    {
        return Err(Failure::new(format!("Destination directory {parent} does not exist")));
    }
    let given_mode = placement.directory_mode.clone().or(placement.mode_for(source.mode));
    let outer = folders::on_the_way(&top).map(|path| {
        let is_top = path == paths::without_final_slash(&top);
        let kind = match &given_mode {
            Some(_) if path == paths::without_final_slash(described) => {
                Kind::Folder { mode: given_mode.clone(), existing: Existing::GetsOwnerAndMode }
            }
            _ if is_top => {
                Kind::Folder { mode: Some(Mode::Bits(source.mode)), existing: Existing::GetsOwner }
            }
            _ => Kind::Folder {
                mode: placement.directory_mode.clone(),
                existing: Existing::LeftAlone,
            },
        };
        Member { dest: path.to_owned(), kind }
    });
    let walked = walk::walk(task, (src, source), entries, copy.local_follow == Some(true)).await?;
    let members: Vec<_> =
        outer.chain(walked.iter().map(|entry| member(entry, src, &top))).collect();
    tree::plan(copy, task, &mut plan, &members).await?;
    plan.predicted.values.extend(map! { "md5sum" => Value::Null, "checksum" => Value::Null });
    describe::path(&mut plan, described, now.as_ref());
    Ok(plan)
}

fn member(entry: &Walked, src: &str, top: &str) -> Member {
    let stat = entry.followed();
    let kind = match &entry.link {
        Some(link) if !entry.is_followed => Kind::Link(link.text.clone()),
        _ if stat.is_directory() => {
            Kind::Folder { mode: Some(Mode::Bits(stat.mode)), existing: Existing::GetsOwner }
        }
        _ => Kind::HostFile { path: paths::join(src, &entry.path), stat: stat.clone().into() },
    };
    Member { dest: paths::join(top, &entry.path), kind }
}
