//! apt's sources. As in Salt, a line for the same repository is amended, and not joined by another.

use converge_contract::Result;
use converge_lang::{Map, map};
use converge_modules::{AptSourceList, AptSourceLists};

use super::entry::Entry;
use super::{is_enabled, key};
use crate::states::Work;

const MAIN_LIST: &str = "/etc/apt/sources.list";

/// `None` if nothing changed, and else how a line that was there did.
pub fn source(work: &Work, is_wanted: bool) -> Result<Option<Map>> {
    let step = work.step;
    let (is_active, refreshes) = (is_wanted && is_enabled(work), step.flag("refresh", true));
    if let Some(ppa) = step.text("ppa").or(step.name.strip_prefix("ppa:").map(String::from)) {
        let state = if is_active { "present" } else { "absent" };
        let arguments = map! { "repo" => format!("ppa:{ppa}"), "state" => state, "update_cache" => is_active && refreshes };
        return Ok(work.call("apt_repository", arguments)?.changed.then(Map::new));
    }
    // What is no line cannot be in any list.
    if !is_wanted && Entry::parse(&step.name).is_none() {
        return Ok(None);
    }
    let (wanted, before) = (wanted(work)?, work.read(AptSourceLists)?);
    let mut after = before.clone();
    match is_wanted {
        true => add(work, &mut after, &wanted)?,
        false => {
            for list in &mut after {
                remove(list, &wanted);
            }
        }
    }
    after.retain(|list| !before.contains(list));
    let has_new_key = is_active && key::provide(work, &wanted, !after.is_empty())?;
    after.iter().try_for_each(|list| store(work, &before, list))?;
    let has_changed = has_new_key || !after.is_empty();
    if has_changed && is_wanted && refreshes && !work.is_test {
        work.call_aside("apt", map! { "update_cache" => true })?;
    }
    let old = before.iter().flat_map(AptSourceList::lines).filter_map(|line| Entry::parse(&line));
    let old = old.filter(|old| is_wanted && old.overlaps(&wanted)).max_by_key(|old| old.is_enabled);
    Ok(has_changed
        .then(|| old.map(|old| wanted.replacing(&old).changes_from(&old)).unwrap_or_default()))
}

fn wanted(work: &Work) -> Result<Entry> {
    let step = work.step;
    let wrong = || step.wrong("name", "a line such as `deb https://apt.example stable main`");
    let mut entry = Entry::parse(&step.name).ok_or_else(wrong)?;
    let list = |name| Some(step.texts(name).join(",")).filter(|list| !list.is_empty());
    entry.is_enabled &= is_enabled(work);
    entry.suite = step.text("dist").unwrap_or(entry.suite);
    entry.options.extend(list("architectures").map(|list| ("arch".into(), list)));
    if let Some(list) = list("comps") {
        entry.components = list.split(',').map(|component| component.trim().into()).collect();
    }
    if step.get("comments").is_some() {
        entry.comment = Some(step.texts("comments").join(" ").replace('\n', " "));
    }
    Ok(entry)
}

fn add(work: &Work, lists: &mut Vec<AptSourceList>, wanted: &Entry) -> Result<()> {
    let path = work.step.text("file").unwrap_or(MAIN_LIST.into());
    if path != MAIN_LIST
        && !(path.starts_with(&format!("{MAIN_LIST}.d/")) && path.ends_with(".list"))
    {
        return Err(work.step.wrong("file", "a `.list` in /etc/apt/sources.list.d").into());
    }
    let cleans = work.step.flag("clean_file", false) && work.step.get("file").is_some();
    let same = |line: &str| Entry::parse(line).filter(|old| old.overlaps(wanted));
    let all = lists.iter().flat_map(AptSourceList::lines).filter_map(|line| same(&line));
    // A line that is commented out is left so while another one serves.
    let state = all.map(|old| old.is_enabled).max();
    for list in lists.iter_mut() {
        let is_cleaned = cleans && list.path == path;
        list.rewrite(|line| match same(line).filter(|old| Some(old.is_enabled) == state) {
            Some(old) if wanted.replacing(&old) != old => Some(wanted.replacing(&old).to_string()),
            None if is_cleaned => None,
            _ => Some(line.into()),
        });
    }
    if state.is_none() {
        AptSourceList::among(lists, &path).add(&wanted.to_string());
    }
    Ok(())
}

fn remove(list: &mut AptSourceList, unwanted: &Entry) {
    list.rewrite(|line| match Entry::parse(line).filter(|old| old.overlaps(unwanted)) {
        Some(old) => old.without(unwanted).map(|rest| rest.to_string()),
        None => Some(line.into()),
    });
}

fn store(work: &Work, before: &[AptSourceList], list: &AptSourceList) -> Result<()> {
    let old = before.iter().find(|old| old.path == list.path).map(AptSourceList::bytes);
    let is_kept = !list.is_empty() || list.path == MAIN_LIST;
    work.rewrite(&list.path, &old.unwrap_or_default(), is_kept.then(|| list.bytes()))
}
