//! States that edit a file line by line. Lines that they leave alone keep their bytes.

use converge_contract::{Failure, Result};
use converge_lang::regex::{Flags, Regex};
use converge_lang::{Map, map};

use converge_modules::files::ManagedFile;

use super::attributes::Attributes;
use super::edits::{BACKUP, not_found, save, terminated, text, with_missing};
use super::path;
use crate::data;
use crate::states::{Verdict, Work};

pub fn comment(work: &Work, comments: bool) -> Result<Verdict> {
    let Some(old) = text(work)? else { return Ok(not_found(work)) };
    let (sign, written) =
        (work.step.text("char").unwrap_or("#".into()), work.step.required("regex")?);
    let (pattern, unanchored) = (
        Regex::new(&written, Flags::NONE)?,
        Regex::new(written.trim_start_matches('^'), Flags::NONE)?,
    );
    let (mut new, mut is_done) = (String::new(), false);
    for line in old.split_inclusive('\n') {
        let behind = line.trim_start().strip_prefix(&sign);
        let is_match = match behind {
            Some(rest) if comments => unanchored.is_found(rest.trim_end_matches('\n'))?,
            Some(rest) => {
                unanchored.match_start(rest.trim_end_matches('\n'))?.is_some()
                    && line.starts_with(&sign)
            }
            None if comments => pattern.is_found(line.trim_end_matches('\n'))?,
            None => unanchored.match_start(line.trim())?.is_some(),
        };
        match behind {
            None if is_match && comments => new.extend([&sign, line]),
            Some(rest) if is_match && !comments => new.push_str(rest),
            _ => {
                is_done |= is_match;
                new.push_str(line);
            }
        }
    }
    if new == old && !is_done && !work.step.flag("ignore_missing", false) {
        return Ok(Verdict::failed(format!("{written}: Pattern not found")));
    }
    let verdict = save(work, &old, &new, BACKUP)?;
    Ok(match verdict.changes.get("diff").filter(|_| work.is_test).cloned() {
        Some(diff) => verdict.with(map! { path(work)? => diff }),
        None => verdict,
    })
}

pub fn line(work: &Work) -> Result<Verdict> {
    let step = work.step;
    let Some(old) = text(work)?.or(step.flag("create", false).then(String::new)) else {
        return Ok(not_found(work));
    };
    let mut lines: Vec<String> = old.split_inclusive('\n').map(String::from).collect();
    let content = || step.required("content");
    let matching = || places(&lines, &step.text("match").map_or_else(content, Ok)?);
    match step.required("mode")?.to_lowercase().as_str() {
        "delete" => {
            for place in matching()?.into_iter().rev() {
                lines.remove(place);
            }
        }
        "replace" => {
            for place in matching()? {
                lines[place] = like(work, &lines[place], &content()?);
            }
        }
        "insert" | "ensure" => insert(work, &mut lines, &content()?)?,
        _ => return Err(step.wrong("mode", "`ensure`, `replace`, `delete` or `insert`").into()),
    }
    dress(work, save(work, &old, &lines.concat(), None)?)
}

/// Adds to the verdict of an edit the file's `user`, `group` and `file_mode`.
fn dress(work: &Work, verdict: Verdict) -> Result<Verdict> {
    let attributes = Attributes::of(work, &["file_mode"])?;
    let look = attributes.resource().any().then_some(ManagedFile::new(path(work)?).inspect());
    let Some(found) = work.read(look)? else { return Ok(verdict) };
    let own = found.stat().map(|stat| attributes.apply_to(work, found.path(), stat)).transpose()?;
    Ok(match own.filter(|own| !own.is_empty() && verdict.changes.is_empty()) {
        Some(own) => work.changed(own, "Changes were made", "Changes would be made"),
        None => verdict,
    })
}

/// The lines that hold the text, or in which it is found as an expression.
fn places(lines: &[String], wanted: &str) -> Result<Vec<usize>> {
    let pattern = Regex::new(wanted, Flags::NONE).ok();
    let is_found = |line: &str| {
        pattern
            .as_ref()
            .is_some_and(|pattern| pattern.is_found(line.trim_end_matches('\n')).unwrap_or(false))
    };
    Ok((0..lines.len())
        .filter(|place| lines[*place].contains(wanted) || is_found(&lines[*place]))
        .collect())
}

/// A line with this content, and the indentation and line end of `model`.
fn like(work: &Work, model: &str, content: &str) -> String {
    let end = if model.ends_with("\r\n") { "\r\n" } else { "\n" };
    match work.step.flag("indent", true) {
        true => format!(
            "{}{}{end}",
            &model[..model.len() - model.trim_start_matches([' ', '\t']).len()],
            content.trim()
        ),
        false => format!("{}{end}", content.trim_end_matches('\n')),
    }
}

fn insert(work: &Work, lines: &mut Vec<String>, content: &str) -> Result<()> {
    let step = work.step;
    let anchor = |name: &str| match step
        .text(name)
        .map(|wanted| places(lines, &wanted))
        .transpose()?
        .as_deref()
    {
        None => Ok(None),
        Some(&[only]) => Ok(Some(only)),
        Some(all) => {
            Err(Failure::new(format!("`{name}` must match one line, and matches {}", all.len())))
        }
    };
    let is_content =
        |place: usize| lines.get(place).is_some_and(|line| line.trim() == content.trim());
    // Where the line goes, the neighbour that may already be it, and the line that it looks like.
    let (place, neighbour, model) =
        match (step.text("location").as_deref(), anchor("after")?, anchor("before")?) {
            (Some("start"), ..) => (0, 0, None),
            (Some("end"), ..) => {
                (lines.len(), lines.len().wrapping_sub(1), lines.len().checked_sub(1))
            }
            (None, Some(after), Some(before)) if step.text("mode").as_deref() == Some("ensure") => {
                match before.checked_sub(after) {
                    Some(1) => (before, usize::MAX, Some(before)),
                    Some(2) if is_content(after + 1) => return Ok(()),
                    Some(2) => {
                        lines[after + 1] = like(work, &lines[before], content);
                        return Ok(());
                    }
                    _ => {
                        return Err(Failure::new(
                            "`after` and `before` must have at most one line between them",
                        ));
                    }
                }
            }
            (None, _, Some(before)) => (before, before.wrapping_sub(1), Some(before)),
            (None, Some(after), None) => (after + 1, after + 1, Some(after)),
            _ => {
                return Err(step
                    .wrong("location", "`start` or `end`, unless there is `before` or `after`")
                    .into());
            }
        };
    if !is_content(neighbour) {
        let new = like(work, model.map_or("", |model| &lines[model]), content);
        if let Some(previous) = place.checked_sub(1) {
            lines[previous] = terminated(&lines[previous]);
        }
        lines.insert(place, new);
    }
    Ok(())
}

pub fn keyvalue(work: &Work) -> Result<Verdict> {
    let step = work.step;
    let Some(old) = text(work)?.or(step.flag("create_if_missing", false).then(String::new)) else {
        return Ok(not_found(work));
    };
    let pairs: Map = match step.get("key_values") {
        Some(pairs) => data::flattened(&pairs),
        None => map! { step.required("key")? => step.required("value")? },
    };
    let mut new = old.clone();
    for (key, value) in &pairs {
        new = set_key(work, &new, &key.to_string(), &value.to_string());
    }
    if step.flag("prune", false) {
        new = new.split_inclusive('\n').filter(|line| !is_surplus(work, line, &pairs)).collect();
    }
    save(work, &old, &new, None)
}

/// Whether the line sets a key that is not among the pairs.
fn is_surplus(work: &Work, line: &str, pairs: &Map) -> bool {
    let separator = work.step.text("separator").unwrap_or("=".into());
    let key = line.trim().split_once(&separator).map(|(key, _)| key.trim());
    let is_it = |key: &str, wanted: String| {
        wanted == key
            || (work.step.flag("key_ignore_case", false) && wanted.eq_ignore_ascii_case(key))
    };
    key.is_some_and(|key| {
        !key.starts_with(['#', ';']) && !pairs.keys().any(|wanted| is_it(key, wanted.to_string()))
    })
}

/// The first `count` lines with the key get the value, and any further ones are dropped.
fn set_key(work: &Work, text: &str, key: &str, value: &str) -> String {
    let step = work.step;
    let (separator, signs) =
        (step.text("separator").unwrap_or("=".into()), step.text("uncomment").unwrap_or_default());
    let same =
        |a: &str, b: &str, flag| a == b || (step.flag(flag, false) && a.eq_ignore_ascii_case(b));
    let (count, mut seen) = (step.get("count").and_then(|count| count.as_int()).unwrap_or(1), 0);
    let mut new = String::new();
    for line in text.split_inclusive('\n') {
        let bare = line.trim_start_matches(|sign| signs.contains(sign));
        let pair =
            bare.trim().split_once(&separator).map(|(key, value)| (key.trim(), value.trim()));
        let Some((own_key, own_value)) = pair.filter(|(own, _)| same(own, key, "key_ignore_case"))
        else {
            new.push_str(line);
            continue;
        };
        let is_commented = bare.trim_start() != line.trim_start();
        seen += 1;
        match count < 0 || seen <= count {
            true if !is_commented && same(own_value, value, "value_ignore_case") => {
                new.push_str(line)
            }
            true => new += &format!("{own_key}{separator}{value}\n"),
            false if is_commented => new.push_str(line),
            false => {}
        }
    }
    (seen == 0)
        .then(|| with_missing(work, &new, &format!("{key}{separator}{value}")))
        .flatten()
        .unwrap_or(new)
}
