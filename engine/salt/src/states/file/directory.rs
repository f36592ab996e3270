//! `file.directory` and `file.recurse`.

use std::collections::BTreeSet;
use std::path::Path;

use converge_contract::{Failure, Result};
use converge_host::read::{Entries, Entry, Inspect, Inspected, Stat};
use converge_lang::regex::{Flags, Regex, fnmatch};
use converge_lang::{Map, Value, map, utf8};
use converge_modules::files::{Found, ManagedFile};

use super::attributes::Attributes;
use super::claims::Claims;
use super::source::{self, Place, Source};
use super::{literal, managed, path, places};
use crate::data;
use crate::states::{Verdict, Work};

/// Of the content of new files that are to be written together.
const MOST_WAITING: usize = 16 << 20;
const CLEANED: &str = "Removed due to clean";

pub fn directory(work: &Work) -> Result<Verdict> {
    let (step, path) = (work.step, path(work)?);
    let (found, attributes) =
        (work.read(Inspect(path.into()))?, Attributes::of(work, &["dir_mode", "mode"])?);
    let (mut stat, mut changes) = (found.followed(), Map::new());
    let is_unwanted_link = found.link.is_some() && !step.flag("allow_symlink", true);
    if is_unwanted_link || (found.stat.is_some() && !stat.is_some_and(Stat::is_directory)) {
        if !step.flag("force", false) && step.get("backupname").is_none() {
            let kind = if found.link.is_some() { "symlink" } else { "file" };
            return Ok(Verdict::failed(format!(
                "Specified location {path} exists and is a {kind}"
            )));
        }
        places::make_way(work, path)?;
        match step.text("backupname") {
            Some(name) if work.is_test => {
                changes.set("backup", format!("{path} would be renamed to {name}"))
            }
            Some(_) => {}
            None => changes.set("forced", "File was forcibly replaced"),
        }
        stat = None;
    }
    if stat.is_none() && !attributes.provide_parent(work, path)? {
        let changes = map! { path => map! { "directory" => "new" } };
        return Ok(Verdict::failed(format!("No directory to create {path} in")).with(changes));
    }
    if stat.is_none() || !step.flag("children_only", false) {
        dress(work, path, stat.map(|_| &found), &attributes, &mut changes)?;
    }
    if stat.is_some() && (step.flag("recurse", false) || step.flag("clean", false)) {
        let mut entries = list(work, path)?;
        let removed = clean(work, path, &mut entries, BTreeSet::new())?;
        changes.extend(Map::from_iter(
            removed.iter().map(|path| (path, map! { "removed" => CLEANED })),
        ));
        let depth = step.number("max_depth")?;
        entries.retain(|entry| depth.is_none_or(|most| level(&entry.path) < most));
        dress_below(work, path, &entries, &attributes, &mut changes)?;
    }
    if !work.is_test {
        sum_up(&mut changes);
    }
    Ok(conclude(work, path, changes))
}

/// After a real run Salt also lists each kind of change by itself.
fn sum_up(changes: &mut Map) {
    let mut kinds: Map = changes.values().flat_map(data::flattened).collect();
    kinds.take("directory");
    let removed = changes.iter().filter(|(_, own)| own.get("removed").is_some());
    let removed: Value = removed.map(|(path, _)| path.clone()).collect();
    kinds.entry("removed".into()).and_modify(|all| *all = removed);
    changes.extend(kinds);
}

fn conclude(work: &Work, path: &str, changes: Map) -> Verdict {
    match changes.is_empty() {
        true => Verdict::unchanged(format!("The directory {path} is in the correct state")),
        false => work.changed(
            changes,
            format!("Directory {path} updated"),
            format!("The directory {path} is set to be changed"),
        ),
    }
}

/// How many folders lie above it in its tree.
fn level(name: &str) -> u64 {
    name.matches('/').count() as u64
}

fn list(work: &Work, path: &str) -> Result<Vec<Entry>> {
    work.read(Entries { path: path.into(), depth: None, follow: false })
}

/// Makes a folder if none is there, and gives the one that is there the attributes.
fn dress(
    work: &Work,
    path: &str,
    found: Option<&Inspected>,
    attributes: &Attributes,
    changes: &mut Map,
) -> Result<()> {
    let found = found.map(|found| ManagedFile::new(path).found_as(found.clone()));
    let own = match found.as_ref().and_then(|found| Some((found.path(), found.stat()?))) {
        Some((real_path, stat)) => attributes.apply_to(work, real_path, stat)?,
        None => {
            attributes.make_folder(work, literal(path)?)?;
            map! { "directory" => "new" }
        }
    };
    if !own.is_empty() {
        changes.set(path, own);
    }
    Ok(())
}

fn dress_below(
    work: &Work,
    path: &str,
    entries: &[Entry],
    folders: &Attributes,
    changes: &mut Map,
) -> Result<()> {
    let asked = work.step.texts("recurse");
    if asked.iter().any(|word| {
        !["user", "group", "mode", "ignore_files", "ignore_dirs", "silent"].contains(&&**word)
    }) {
        return Err(work
            .step
            .wrong("recurse", "a list of `user`, `group`, `mode`, `ignore_files` and `ignore_dirs`")
            .into());
    }
    if !asked.is_empty()
        && work.step.flag("follow_symlinks", false)
        && entries.iter().any(|it| it.stat.is_link())
    {
        return Err(work
            .step
            .wrong("follow_symlinks", "False to `recurse` over a folder with links")
            .into());
    }
    let has = |word: &str| asked.iter().any(|given| given == word);
    let files = Attributes::of(work, &["file_mode", "mode"])?;
    for (all, is_folder, exemption) in
        [(folders, true, "ignore_dirs"), (&files, false, "ignore_files")]
    {
        let (user, group) =
            (all.user.clone().filter(|_| has("user")), all.group.clone().filter(|_| has("group")));
        let attributes =
            Attributes { user, group, mode: all.mode.filter(|_| has("mode")), keeps_mode: false };
        let is_meant = |entry: &&Entry| {
            !has(exemption) && !entry.stat.is_link() && entry.stat.is_directory() == is_folder
        };
        let meant = entries.iter().filter(is_meant);
        let paths = meant.map(|entry| (format!("{path}/{}", entry.path), entry.stat.clone()));
        for (path, own) in attributes.apply(work, paths.collect())? {
            changes.set(path, own);
        }
    }
    Ok(())
}

/// Whether a name fits one of the globs or `E@` expressions of an argument.
fn fits(work: &Work, argument: &str, name: &str) -> Result<bool> {
    work.step.texts(argument).iter().try_fold(false, |any, pattern| {
        match pattern.strip_prefix("E@") {
            Some(expression) => Ok(any | Regex::new(expression, Flags::NONE)?.is_found(name)?),
            None => Ok(any | fnmatch(pattern, name)),
        }
    })
}

/// With `clean`, removes all but `kept`, what is excluded, and what other states manage. Returns the paths.
fn clean(
    work: &Work,
    path: &str,
    entries: &mut Vec<Entry>,
    mut kept: BTreeSet<String>,
) -> Result<Vec<String>> {
    if !work.step.flag("clean", false) {
        return Ok(Vec::new());
    }
    let claims = Claims::within(work, path)?;
    let is_below = |name: &str, folder: &str| {
        name.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    for entry in entries.iter() {
        if claims.covers(entry.path.as_ref()) || fits(work, "exclude_pat", &entry.path)? {
            kept.insert(entry.path.clone());
        }
    }
    let mut removed: Vec<String> = Vec::new();
    for entry in
        entries.extract_if(.., |entry| !kept.iter().any(|name| is_below(name, &entry.path)))
    {
        let full = format!("{path}/{}", entry.path);
        if !removed.iter().any(|folder| is_below(&full, folder)) {
            work.change("file", map! { "path" => literal(&full)?, "state" => "absent" })?;
        }
        removed.push(full);
    }
    Ok(removed)
}

/// A folder in the roots.
#[derive(Default)]
struct Tree {
    folders: BTreeSet<String>,
    files: Vec<(String, Source)>,
    links: Vec<(String, String)>,
}

/// The first of the sources that has anything, or with `merge` all of them.
fn tree(work: &Work) -> Result<Tree> {
    let mut tree = None;
    for url in work.step.texts("source") {
        let (name, env) = source::served_name(work, &url)
            .ok_or_else(|| work.step.wrong("source", "a `salt://` URL"))?;
        let top = name.trim_end_matches('/');
        for (name, path) in work.minion.salt.files.list(&env, name)? {
            let url = format!("salt://{top}/{name}");
            let source = Source { url, place: Place::Served(path.clone(), env.clone()) };
            Tree::add(tree.get_or_insert_default(), work, name, &path, source)?;
        }
        if tree.is_some() && !work.step.flag("merge", false) {
            break;
        }
    }
    tree.ok_or_else(|| Failure::new("Recurse failed: none of the specified sources were found"))
}

impl Tree {
    fn add(&mut self, work: &Work, name: String, path: &Path, source: Source) -> Result<()> {
        let step = work.step;
        let is_included = (step.get("include_pat").is_none() || fits(work, "include_pat", &name)?)
            && step.number("maxdepth")?.is_none_or(|most| level(&name) <= most);
        let is_in_link = self.links.iter().any(|(link, _)| name.starts_with(&format!("{link}/")));
        let is_hidden = step.flag("merge", false) && self.files.iter().any(|(own, _)| *own == name);
        match path.read_link().ok().filter(|_| step.flag("keep_symlinks", false)) {
            _ if !is_included || is_in_link || is_hidden || fits(work, "exclude_pat", &name)? => {
                return Ok(());
            }
            Some(target) => self.links.push((name.clone(), utf8::from_path(target))),
            None if !path.is_dir() => self.files.push((name.clone(), source)),
            None if step.flag("include_empty", false) => _ = self.folders.insert(name.clone()),
            None => return Ok(()),
        }
        self.folders.extend(name.match_indices('/').map(|(end, _)| name[..end].to_owned()));
        Ok(())
    }

    fn names(&self) -> BTreeSet<String> {
        let (files, links) =
            (self.files.iter().map(|file| &file.0), self.links.iter().map(|link| &link.0));
        files.chain(links).chain(&self.folders).cloned().collect()
    }
}

/// All that a `file.recurse` puts below its folder.
pub fn served_names(work: &Work) -> Result<BTreeSet<String>> {
    Ok(tree(work)?.names())
}

/// New files are made many at a time, unless each has a mode of its own.
fn put_files(
    work: &Work,
    folder: &str,
    tree: &Tree,
    seen: Vec<Found>,
    attributes: &Attributes,
) -> Result<Map> {
    let (mut changes, mut new, mut new_bytes) = (Map::new(), Vec::new(), 0);
    for ((name, source), seen) in tree.files.iter().zip(seen) {
        let path = format!("{folder}/{name}");
        let mode = if attributes.keeps_mode { source.mode(work)? } else { attributes.mode };
        let is_written = !managed::is_kept(work, &seen);
        let content = is_written.then(|| source::rendered(work, source, &path)).transpose()?;
        literal(&path)?;
        match content {
            Some(content) if seen.inspected.stat.is_none() && !attributes.keeps_mode => {
                new_bytes += content.len();
                new.push((seen, content));
            }
            content => {
                let attributes = Attributes { mode, ..attributes.clone() };
                let own = managed::put(work, &path, seen, content, &attributes)?;
                changes.extend((!own.is_empty()).then(|| (path.into(), own.into())));
            }
        }
        if new_bytes > MOST_WAITING {
            changes.extend(managed::create_all(work, std::mem::take(&mut new), attributes)?);
            new_bytes = 0;
        }
    }
    changes.extend(managed::create_all(work, new, attributes)?);
    Ok(changes)
}

pub fn recurse(work: &Work) -> Result<Verdict> {
    let (path, tree) = (path(work)?, tree(work)?);
    let (for_folders, for_files) =
        (Attributes::of(work, &["dir_mode"])?, Attributes::of(work, &["file_mode"])?);
    let full = |name: &String| format!("{path}/{name}");
    let folders: Vec<_> =
        [path.to_owned()].into_iter().chain(tree.folders.iter().map(full)).collect();
    let looks = tree.files.iter().map(|(name, _)| managed::look(work, &full(name), &for_files));
    let looks = looks.collect::<Result<Vec<_>>>()?;
    let (found, seen) = work.read((Vec::from_iter(folders.iter().cloned().map(Inspect)), looks))?;
    let mut changes = Map::new();
    for (folder, found) in folders.iter().zip(&found) {
        if found.followed().is_some_and(|stat| !stat.is_directory()) {
            return Ok(Verdict::failed(format!("The path {folder} exists and is not a directory"))
                .with(changes));
        }
        dress(work, folder, Some(found), &for_folders, &mut changes)?;
    }
    changes.extend(put_files(work, path, &tree, seen, &for_files)?);
    for (name, target) in &tree.links {
        let found = work.read(Inspect(full(name)))?;
        if found.stat.is_some() && found.link.is_none() && work.step.flag("force_symlinks", false) {
            work.change("file", map! { "path" => literal(&full(name))?, "state" => "absent" })?;
        } else if found.stat.is_some() && found.link.is_none() {
            let comment = format!("File exists where the symlink {} should be", full(name));
            return Ok(Verdict::failed(comment).with(changes));
        }
        if found.link.is_none_or(|link| link.text != *target) {
            places::link(work, &full(name), target)?;
            changes.set(full(name), map! { "new" => target });
        }
    }
    let is_new = found.first().is_none_or(|top| top.followed().is_none());
    let cleans = work.step.flag("clean", false) && !is_new;
    let removed =
        if cleans { clean(work, path, &mut list(work, path)?, tree.names())? } else { vec![] };
    Ok(conclude_tree(work, path, changes, is_new, removed))
}

/// Salt lists a new top folder only in a dry run, and what `clean` removes only in a real one.
fn conclude_tree(
    work: &Work,
    path: &str,
    mut changes: Map,
    is_new: bool,
    removed: Vec<String>,
) -> Verdict {
    if is_new && !work.is_test && changes.len() > 1 {
        changes.take(path);
    }
    let listing = String::from_iter(removed.iter().map(|path| format!("\n{path}: {CLEANED}")));
    if !removed.is_empty() && (!work.is_test || changes.is_empty()) {
        changes.set("removed", removed);
    }
    let verdict = conclude(work, path, changes);
    Verdict { comment: format!("{}{listing}", verdict.comment), ..verdict }
}
