//! States that edit a file's text as a whole.

use converge_contract::Result;
use converge_host::read::{Content, StatOf};
use converge_lang::regex::{self, Flags, Regex};
use converge_lang::{Value, map, utf8};

use super::attributes::Attributes;
use super::source::{self, Source};
use super::{diff, encoding, path};
use crate::states::{Verdict, Work};

pub const UNCHANGED: &str = "No changes needed to be made";
pub const BACKUP: Option<&str> = Some(".bak");

/// The file's text, or `None` if it is missing.
pub fn text(work: &Work) -> Result<Option<String>> {
    let content = work.read(Content(path(work)?.into()))?;
    content.map(|bytes| encoding::decode(work, &bytes)).transpose()
}

/// Writes an edit, and tells whether the texts may be shown.
pub fn write_text(work: &Work, old: &str, new: &str) -> Result<bool> {
    let (path, new) = (path(work)?, encoding::encode(work, new)?);
    // Encoding the old text again need not give the bytes that it came from.
    let found = work.read(work.step.get("encoding").map(|_| Content(path.into())))?.flatten();
    let found = found.filter(|bytes| encoding::decode(work, bytes).is_ok_and(|text| text == old));
    let old = found.unwrap_or_else(|| utf8::encode(old).into_owned());
    work.may_show(|| work.rewrite(path, &old, Some(new)))
}

pub fn not_found(work: &Work) -> Verdict {
    match work.step.flag("ignore_if_missing", false) {
        true => Verdict::unchanged(UNCHANGED),
        false => Verdict::failed(format!("{}: file not found", work.step.name)),
    }
}

/// Writes the new text if it differs. `usual_backup` is the ending of the copy that is kept.
pub fn save(work: &Work, old: &str, new: &str, usual_backup: Option<&str>) -> Result<Verdict> {
    let path = path(work)?;
    if old == new {
        return Ok(Verdict::unchanged(UNCHANGED));
    }
    let ending = match work.step.get("backup") {
        Some(Value::Str(ending)) => Some(ending.to_string()).filter(|ending| !ending.is_empty()),
        Some(flag) => BACKUP.filter(|_| flag.is_truthy()).map(String::from),
        None => usual_backup.map(String::from),
    };
    if let Some((ending, stat)) = ending
        .map(|ending| work.read(StatOf::target(path)).map(|stat| (ending, stat)))
        .transpose()?
    {
        let mode = stat.map(|stat| format!("{:04o}", stat.mode));
        work.change(
            "copy",
            map! { "dest" => format!("{path}{ending}"), "content" => Value::from_bytes(encoding::encode(work, old)?), "mode" => mode },
        )?;
    }
    let may_show = write_text(work, old, new)?;
    let (old, new) = (utf8::encode(old), utf8::encode(new));
    Ok(work.changed(
        map! { "diff" => diff(work, &old, &new, may_show) },
        "Changes were made",
        "Changes would be made",
    ))
}

pub fn terminated(text: &str) -> String {
    if text.is_empty() || text.ends_with('\n') { text.into() } else { format!("{text}\n") }
}

/// The text with `lines` added as `append_if_not_found` or `prepend_if_not_found` asks, if either does.
pub fn with_missing(work: &Work, text: &str, lines: &str) -> Option<String> {
    match (
        work.step.flag("append_if_not_found", false),
        work.step.flag("prepend_if_not_found", false),
    ) {
        (true, _) => Some(terminated(text) + &terminated(lines)),
        (_, true) => Some(terminated(lines) + text),
        _ => None,
    }
}

pub fn replace(work: &Work) -> Result<Verdict> {
    let step = work.step;
    let Some(old) = text(work)? else { return Ok(not_found(work)) };
    let (pattern, replacement) =
        (Regex::new(&step.required("pattern")?, flags(work)?)?, step.required("repl")?);
    let is_literal = step.flag("backslash_literal", false);
    let template = if is_literal { replacement.replace('\\', "\\\\") } else { replacement.clone() };
    let (new, count) =
        pattern.substitute(&old, &template, step.number("count")?.unwrap_or(0) as usize)?;
    let addition = step.text("not_found_content").unwrap_or(replacement);
    let is_there = || {
        Regex::new(&format!("^{}(?=\r?$)", regex::escape(&addition)), Flags::MULTILINE)?
            .is_found(&old)
    };
    let added = if count == 0 && !is_there()? { with_missing(work, &old, &addition) } else { None };
    save(work, &old, &added.unwrap_or(new), BACKUP)
}

fn flags(work: &Work) -> Result<Flags> {
    const BITS: [(&str, i128); 3] = [("IGNORECASE", 2), ("MULTILINE", 8), ("DOTALL", 16)];
    let bit = |flag: &Value| {
        flag.as_int().or(BITS
            .iter()
            .find(|(name, _)| flag.to_string().eq_ignore_ascii_case(name))
            .map(|(_, bit)| *bit))
    };
    let all = work
        .step
        .get("flags")
        .unwrap_or(8.into())
        .one_or_many()
        .iter()
        .try_fold(0, |all, flag| Some(all | bit(flag)?));
    let all = all
        .filter(|all| all & !26 == 0)
        .ok_or_else(|| work.step.wrong("flags", "among IGNORECASE, MULTILINE and DOTALL"))?;
    Ok(Flags { ignore_case: all & 2 != 0, multiline: all & 8 != 0, dot_all: all & 16 != 0 })
}

/// The texts of an argument, or else those of the first `source` or of all `sources`.
fn given(work: &Work, argument: &str) -> Result<Vec<String>> {
    let step = work.step;
    let mut choices: Vec<_> = step.texts("sources").into_iter().map(|url| vec![url]).collect();
    choices.extend(step.get("source").map(|_| step.texts("source")));
    if choices.is_empty() {
        return Ok(step.texts(argument));
    }
    let text = |urls: &Vec<String>| {
        let bytes = source::rendered(work, &Source::require(work, urls)?, &step.name)?;
        Ok(utf8::decode(&bytes).into_owned())
    };
    choices.iter().map(text).collect()
}

/// `file.append` and `file.prepend`. A text counts as there if its words are, however they are spaced.
pub fn add(work: &Work, at_end: bool) -> Result<Verdict> {
    let found = text(work)?;
    if found.is_none() && !Attributes::default().provide_parent(work, path(work)?)? {
        return Ok(not_found(work));
    }
    let (is_new, old, mut missing) = (found.is_none(), found.unwrap_or_default(), String::new());
    let chunks = given(work, "text")?;
    if work.step.flag("header", false) {
        let header = String::from_iter(chunks.iter().map(|chunk| terminated(chunk)));
        return save(
            work,
            &old,
            &format!("{header}{}", old.strip_prefix(&header).unwrap_or(&old)),
            None,
        );
    }
    for chunk in chunks {
        let line =
            |line: &str| Vec::from_iter(line.split_whitespace().map(regex::escape)).join(r"\s*");
        let pattern = match work.step.flag("ignore_whitespace", true) {
            true => {
                format!(r"^[ \t]*{}[ \t\r]*$", Vec::from_iter(chunk.lines().map(line)).join(r"\s*"))
            }
            false => regex::escape(&chunk),
        };
        if !Regex::new(&pattern, Flags::MULTILINE)?.is_found(&old)? {
            missing += &terminated(if chunk.is_empty() { "\n" } else { &chunk });
        }
    }
    let new =
        if at_end && !missing.is_empty() { terminated(&old) + &missing } else { missing + &old };
    let verdict = save(work, &old, &new, None)?;
    Ok(if is_new && work.is_test { verdict.with(map! { "new" => path(work)? }) } else { verdict })
}

pub fn blockreplace(work: &Work) -> Result<Verdict> {
    let step = work.step;
    let Some(old) = text(work)? else { return Ok(not_found(work)) };
    let start = step.text("marker_start").unwrap_or("#-- start managed zone --".into());
    let end = step.text("marker_end").unwrap_or("#-- end managed zone --".into());
    let content = block(work)?;
    let (mut new, mut is_inside, mut is_found) = (String::new(), false, false);
    for line in old.split_inclusive('\n') {
        match line.find(&end).filter(|_| is_inside) {
            Some(place) => {
                new.extend([&content, &line[place..]]);
                (is_inside, is_found) = (false, true);
            }
            None if is_inside => {}
            None => {
                new.push_str(line);
                is_inside = line.contains(&start);
            }
        }
    }
    if is_inside {
        return Ok(Verdict::failed(
            "Unterminated marked block. End of file reached before marker_end.",
        ));
    }
    let marked = format!("{start}\n{content}{end}\n");
    let new = if is_found {
        Some(new)
    } else {
        with_missing(work, &old, &marked).or(beside_match(work, &old, &marked)?)
    };
    match new {
        Some(new) => save(work, &old, &new, BACKUP),
        None => Ok(Verdict::failed("Cannot edit marked block. Markers were not found in file.")),
    }
}

/// What goes between the markers.
fn block(work: &Work) -> Result<String> {
    let mut parts = given(work, "content")?;
    parts.retain(|part| !part.is_empty());
    parts.extend(work.accumulated(&work.step.name));
    let last = parts.pop().unwrap_or_default();
    let text = String::from_iter(parts.iter().map(|part| terminated(part))) + &last;
    Ok(match work.step.get("append_newline").map(|flag| flag.is_truthy()) {
        Some(true) => text + "\n",
        Some(false) => text,
        None => terminated(&text),
    })
}

/// The text with `lines` put where `insert_before_match` or `insert_after_match` asks, if a line matches.
fn beside_match(work: &Work, text: &str, lines: &str) -> Result<Option<String>> {
    let before = work.step.text("insert_before_match");
    let Some(pattern) = before.clone().or(work.step.text("insert_after_match")) else {
        return Ok(None);
    };
    let (pattern, mut start) = (Regex::new(&pattern, Flags::NONE)?, 0);
    for line in text.split_inclusive('\n') {
        if pattern.is_found(line)? {
            let (above, below) =
                text.split_at(if before.is_some() { start } else { start + line.len() });
            return Ok(Some(format!("{}{lines}{below}", terminated(above))));
        }
        start += line.len();
    }
    Ok(None)
}
