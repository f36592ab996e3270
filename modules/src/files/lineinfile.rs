//! The `lineinfile` module.

use converge_lang::regex::{Flags, Regex};

use super::common::edit::{EditedFile, Presence};
use super::common::text;
use crate::prelude::*;

/// Makes sure that a line is in a file, or that it is not.
#[derive(Params)]
#[module(name = "ansible.builtin.lineinfile", returns("msg", "backup", "found"))]
#[module(prefetchable)]
#[params(exclusive("insertbefore", "insertafter"))]
#[params(exclusive("regexp", "search_string"), exclusive("backrefs", "search_string"))]
#[module(domain = &domains::FILES, on_router = OnRouter::Controller)]
pub struct LineInFile {
    #[param(flatten)]
    file: EditedFile,
    /// Whether the line is to be there.
    #[param(default = "present")]
    state: Presence,
    /// The line.
    #[param(alias = "value")]
    line: Option<String>,
    /// The last line that matches is replaced; with `state: absent`, all that match are removed.
    #[param(alias = "regex")]
    regexp: Option<String>,
    /// As `regexp`, but plain text.
    search_string: Option<String>,
    /// Expand `\1` and the like in `line`, and add nothing if `regexp` does not match.
    backrefs: Option<bool>,
    /// A new line goes after the last line that matches this, or at `EOF`.
    insertafter: Option<String>,
    /// A new line goes before the last line that matches this, or at `BOF`.
    insertbefore: Option<String>,
    /// Take the first line that matches, and not the last.
    firstmatch: bool,
    /// Create the file, and its folders, if it is missing.
    create: bool,
}

/// How lines are picked.
enum Pattern<'a> {
    Regex(Regex),
    Containing(&'a str),
    Equal(&'a str),
}

impl Module for LineInFile {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let pattern = self.pattern(task)?;
        let opened = self.file.open(task).await?;
        let mut lines = text::lines(opened.text.as_deref().unwrap_or_default());
        let mut values = map! { "backup" => "" };
        let message = match self.state {
            Presence::Present if opened.text.is_none() && !self.create => {
                return Err(self.file.missing("Destination"));
            }
            Presence::Present => self.put(&mut lines, &pattern)?.to_owned(),
            Presence::Absent if opened.text.is_none() => {
                return Ok(Outcome::new(map! { "msg" => "file not present" }).into());
            }
            Presence::Absent => {
                let matches = pattern.find_all(&lines)?;
                for &index in matches.iter().rev() {
                    lines.remove(index);
                }
                values.set("found", matches.len());
                format!("{} line(s) removed", matches.len())
            }
        };
        let new = (!message.is_empty()).then(|| lines.concat());
        let mut plan = opened.save(task, new.as_deref(), &message, "backup").await?;
        opened.add_diff(task, &mut plan, new.as_deref()).await?;
        plan.predicted.values.extend(values);
        Ok(plan)
    }
}

impl LineInFile {
    fn pattern(&self, task: &Task) -> Result<Pattern<'_>> {
        let is_present = self.state == Presence::Present;
        if is_present && self.backrefs == Some(true) && self.regexp.is_none() {
            return Err(Failure::new("regexp is required with backrefs=true"));
        }
        if is_present && self.line.is_none() {
            return Err(Failure::new("line is required with state=present"));
        }
        if self.regexp.as_deref().or(self.search_string.as_deref()) == Some("") {
            task.warn("an empty pattern matches every line; write `regexp: ^` if that is meant");
        }
        match (&self.regexp, &self.search_string, &self.line) {
            (Some(regexp), ..) => Ok(Pattern::Regex(Regex::new(regexp, Flags::NONE)?)),
            (_, Some(part), _) => Ok(Pattern::Containing(part)),
            (.., Some(line)) => Ok(Pattern::Equal(line)),
            _ => Err(Failure::new(
                "one of line, search_string, or regexp is required with state=absent",
            )),
        }
    }

    /// Replaces or adds the line, and says which. The message is empty if there is nothing to do.
    fn put(&self, lines: &mut Vec<String>, pattern: &Pattern) -> Result<&'static str> {
        let line = self.line.as_deref().unwrap_or_default();
        let line_end = text::line_end(lines.first().map_or("", String::as_str));
        let matched = match pattern {
            Pattern::Equal(_) => None,
            _ => self.pick(pattern.find_all(lines)?),
        };
        if matched.is_none() && self.backrefs == Some(true) {
            return Ok("");
        }
        let place = if matched.is_none() { self.place(lines)? } else { None };
        // With `firstmatch`, a copy of the line counts only as far down as its place.
        let searched = place.filter(|_| self.firstmatch).map_or(lines.len(), |place| place + 1);
        let copy = lines.iter().take(searched).rposition(|other| text::bare(other) == line);
        let Some(old) = matched.or(copy).and_then(|index| lines.get_mut(index)) else {
            let index = if self.is_at_top() { 0 } else { place.unwrap_or(lines.len()) };
            text::insert(lines, index, vec![ended(line, line_end)], line_end);
            return Ok("line added");
        };
        let mut new = match pattern {
            Pattern::Regex(regex) if self.backrefs == Some(true) => {
                let subject = as_matched(regex, old);
                regex
                    .search(&subject)?
                    .map(|found| found.expand(line))
                    .transpose()?
                    .unwrap_or_default()
            }
            _ => line.to_owned(),
        };
        if !new.ends_with('\n') {
            new = ended(&new, if old.ends_with('\n') { text::line_end(old) } else { line_end });
        }
        *old = new;
        Ok("line replaced")
    }

    fn pick(&self, matches: Vec<usize>) -> Option<usize> {
        if self.firstmatch { matches.first() } else { matches.last() }.copied()
    }

    fn is_at_top(&self) -> bool {
        self.insertbefore.as_deref().or(self.insertafter.as_deref()) == Some("BOF")
    }

    /// The index that `insertafter` or `insertbefore` gives to a new line, if it matches.
    fn place(&self, lines: &[String]) -> Result<Option<usize>> {
        let (anchor, offset) = match (self.insertafter.as_deref(), self.insertbefore.as_deref()) {
            (Some("BOF" | "EOF" | ""), _) | (_, Some("BOF" | "")) | (None, None) => {
                return Ok(None);
            }
            (Some(after), _) => (after, 1),
            (_, Some(before)) => (before, 0),
        };
        let matches = Pattern::Regex(Regex::new(anchor, Flags::NONE)?).find_all(lines)?;
        Ok(self.pick(matches).map(|index| index + offset))
    }
}

impl Pattern<'_> {
    fn find_all(&self, lines: &[String]) -> Result<Vec<usize>> {
        let mut matches = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            let is_match = match self {
                Self::Regex(regex) => regex.is_found(&as_matched(regex, line))?,
                Self::Containing(part) => line.contains(part),
                Self::Equal(wanted) => text::bare(line) == *wanted,
            };
            matches.extend(is_match.then_some(index));
        }
        Ok(matches)
    }
}

/// A line may bring its own carriage return, which is how Ansible is made to keep one.
fn ended(line: &str, line_end: &str) -> String {
    [line, if line.ends_with('\r') { "\n" } else { line_end }].concat()
}

fn as_matched<'a>(regex: &Regex, line: &'a str) -> std::borrow::Cow<'a, str> {
    if text::hides_carriage_returns(regex, line) {
        line.replace("\r\n", "\n").into()
    } else {
        line.into()
    }
}
