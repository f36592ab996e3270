//! `file.tidied`.

use converge_contract::Result;
use converge_host::read::{Clock, Entries, Stat, StatOf};
use converge_lang::map;
use converge_lang::regex::{Flags, Regex};

use super::{literal, path};
use crate::states::{Verdict, Work};

pub fn tidied(work: &Work) -> Result<Verdict> {
    let (step, folder) = (work.step, path(work)?);
    if !work.read(StatOf::target(folder))?.is_some_and(|stat| stat.is_directory()) {
        return Ok(super::missing(work, format!("{folder} does not exist or is not a directory")));
    }
    let (entries, now) =
        work.read((Entries { path: folder.into(), depth: None, follow: false }, Clock))?;
    let mut removed = Vec::new();
    for entry in entries {
        let full = format!("{folder}/{}", entry.path);
        let name = if step.flag("full_path_match", false) {
            &full
        } else {
            full.rsplit('/').next().unwrap_or(&full)
        };
        let is_named = step.get("matches").is_none() || fits(work, "matches", name)?;
        if is_named && !fits(work, "exclude", name)? && is_due(work, &entry.stat, now)? {
            work.change("file", map! { "path" => literal(&full)?, "state" => "absent" })?;
            removed.push(full);
        }
    }
    if removed.is_empty() {
        return Ok(Verdict::unchanged(format!("Nothing to remove from directory {folder}")));
    }
    let done = format!("Removed {} files or directories from directory {folder}", removed.len());
    Ok(work.changed(map! { "removed" => removed }, done, format!("{folder} is set for tidy")))
}

fn fits(work: &Work, argument: &str, name: &str) -> Result<bool> {
    work.step.texts(argument).iter().try_fold(false, |any, pattern| {
        Ok(any || Regex::new(pattern, Flags::NONE)?.match_start(name)?.is_some())
    })
}

/// A limit that is not given does not count. In Salt it lets every file go, however new.
fn is_due(work: &Work, stat: &Stat, now: f64) -> Result<bool> {
    let step = work.step;
    if (stat.is_directory() && !step.flag("rmdirs", false))
        || (stat.is_link() && !step.flag("rmlinks", true))
    {
        return Ok(false);
    }
    let time = match step.text("time_comparison").as_deref() {
        Some("mtime") => stat.modified,
        Some("ctime") => stat.changed,
        _ => stat.accessed,
    };
    let counts = |name: &str| step.text("age_size_only").is_none_or(|only| only == name);
    let limit = |name| {
        Ok::<_, converge_contract::Failure>(step.number(name)?.filter(|it| *it > 0 && counts(name)))
    };
    let is_old = limit("age")?.map(|days| now - time >= days as f64 * 86_400.0);
    let is_large = limit("size")?.map(|size| stat.is_file() && stat.size >= size);
    let tests: Vec<_> = is_old.into_iter().chain(is_large).collect();
    let needs_all =
        step.text("age_size_logical_operator").is_some_and(|it| it.eq_ignore_ascii_case("and"));
    Ok(!tests.contains(&false) || (!needs_all && tests.contains(&true)))
}
