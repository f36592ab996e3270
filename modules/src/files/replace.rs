//! The `replace` module.

use std::ops::Range;

use converge_lang::regex::{Flags, Regex};

use super::common::edit::EditedFile;
use super::common::{result_diff, text};
use crate::prelude::*;

/// Replaces every match of a regular expression in a file.
#[derive(Params)]
#[module(name = "ansible.builtin.replace", returns("msg", "rc", "backup_file"))]
#[module(prefetchable)]
#[module(domain = &domains::FILES, on_router = OnRouter::Controller)]
pub struct Replace {
    #[param(flatten)]
    file: EditedFile,
    /// What to replace. `^` and `$` match on every line.
    regexp: String,
    /// What to put there, with `\1` or `\g<name>` for a group.
    #[param(default = "")]
    replace: String,
    /// Replace only after the first match of this.
    after: Option<String>,
    /// Replace only before the last match of this, or with `after`, before the next.
    before: Option<String>,
}

impl Module for Replace {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let regex = Regex::new(&self.regexp, Flags::MULTILINE)?;
        // A faulty replacement is an error even where nothing matches.
        regex.substitute("", &self.replace, 0).map_err(|problem| {
            Failure::new(format!("Unable to process replace due to error: {}", problem.message))
        })?;
        let opened = self.file.open(task).await?;
        let old = opened.text.as_deref().ok_or_else(|| self.file.missing("Path"))?;
        let view = View::new(old, &regex);
        let mut section = 0..view.text.len();
        if let Some(fence) = self.fence() {
            let fence_regex = Regex::new(&fence, Flags::DOT_ALL)?;
            let group = fence_regex.group_number("subsection").unwrap_or_default();
            let Some(range) = fence_regex.search(&view.text)?.and_then(|m| m.group_range(group))
            else {
                let message = format!(
                    "Pattern for before/after params did not match the given file: {fence}"
                );
                return Ok(Outcome::new(map! { "msg" => message, "rc" => 0 }).into());
            };
            section = range;
        }
        let (new, count) = view.substitute(section, &regex, &self.replace)?;
        let message = format!("{count} replacements made");
        let mut plan = opened.save(task, Some(&new), &message, "backup_file").await?;
        plan.predicted.values.set("rc", 0);
        if task.wants_diff && new != old {
            plan.predicted.values.set("diff", result_diff::texts(&self.file.path, old, &new));
        }
        Ok(plan)
    }
}

impl Replace {
    /// A pattern whose group `subsection` is the part of the file to work on.
    fn fence(&self) -> Option<String> {
        match [&self.after, &self.before].map(|pattern| pattern.as_deref().unwrap_or_default()) {
            ["", ""] => None,
            [after, ""] => Some(format!("{after}(?P<subsection>.*)")),
            ["", before] => Some(format!("(?P<subsection>.*){before}")),
            [after, before] => Some(format!("{after}(?P<subsection>.*?){before}")),
        }
    }
}

/// A file as the pattern sees it, with the way back to the file's own line ends.
struct View<'a> {
    original: &'a str,
    text: String,
    /// The positions in `text` of the line ends that have lost a carriage return.
    shortened: Vec<usize>,
}

impl<'a> View<'a> {
    fn new(original: &'a str, regex: &Regex) -> Self {
        if !text::hides_carriage_returns(regex, original) {
            return Self { original, text: original.to_owned(), shortened: Vec::new() };
        }
        let positions = original.match_indices("\r\n").enumerate();
        let shortened = positions.map(|(earlier, (position, _))| position - earlier).collect();
        Self { original, text: original.replace("\r\n", "\n"), shortened }
    }

    fn original_text(&self, range: Range<usize>) -> &str {
        let back = |position| position + self.shortened.partition_point(|end| *end < position);
        self.original.get(back(range.start)..back(range.end)).unwrap_or_default()
    }

    /// The whole new file, and the number of matches.
    fn substitute(
        &self,
        section: Range<usize>,
        regex: &Regex,
        template: &str,
    ) -> Result<(String, usize)> {
        let line_end = if self.shortened.is_empty() { "\n" } else { text::line_end(self.original) };
        let matches = regex.find_all(self.text.get(section.clone()).unwrap_or_default())?;
        let (mut new, mut position) = (String::new(), 0);
        for found in &matches {
            let replacement = found.expand(template)?;
            if replacement != found.as_str() {
                new += self.original_text(position..section.start + found.range().start);
                new += &replacement.replace('\n', line_end);
                position = section.start + found.range().end;
            }
        }
        Ok((new + self.original_text(position..self.text.len()), matches.len()))
    }
}
