//! The lines of one section, and the edits to one option in them.

use super::{Condition, IniFile};
use crate::files::common::edit::Presence;
use crate::files::common::text;

const BLANKS: [char; 2] = [' ', '\t'];
const COMMENT_MARKS: [char; 2] = ['#', ';'];

/// A line that names an option.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Setting<'a> {
    is_active: bool,
    /// `None` if there is no `=`.
    value: Option<&'a str>,
}

impl<'a> Setting<'a> {
    fn parse(line: &'a str, option: &str) -> Option<Self> {
        let line = text::bare(line).trim_start_matches(BLANKS);
        let with_name = |text: &'a str, is_active| {
            let rest =
                text.trim_start_matches(BLANKS).strip_prefix(option)?.trim_start_matches(BLANKS);
            let value = rest.strip_prefix('=').map(|value| value.trim_start_matches(BLANKS));
            (value.is_some() || rest.is_empty()).then_some(Self { is_active, value })
        };
        with_name(line, true).or_else(|| with_name(line.strip_prefix(COMMENT_MARKS)?, false))
    }

    fn text(self) -> &'a str {
        self.value.unwrap_or_default()
    }
}

pub fn meets(lines: &[String], condition: &Condition) -> bool {
    let values = condition.values();
    let mut settings = lines.iter().filter_map(|line| Setting::parse(line, &condition.option));
    settings.any(|setting| values.is_empty() || values.contains(&setting.text()))
}

pub fn format_line(task: &IniFile, option: &str, value: Option<&str>, line_end: &str) -> String {
    let equals = if task.no_extra_spaces { "=" } else { " = " };
    value
        .map_or_else(|| format!("{option}{line_end}"), |v| format!("{option}{equals}{v}{line_end}"))
}

pub struct Section<'a> {
    task: &'a IniFile,
    pub lines: Vec<String>,
    line_end: &'static str,
    message: &'static str,
}

impl<'a> Section<'a> {
    pub fn new(task: &'a IniFile, lines: Vec<String>, line_end: &'static str) -> Self {
        Self { task, lines, line_end, message: "OK" }
    }

    /// Makes the task's option as it is wanted, and says what that took.
    pub fn edit(&mut self) -> &'static str {
        match (self.task.option(), self.task.state) {
            (Some(option), Presence::Present) => self.set(option),
            (Some(option), Presence::Absent) => self.unset(option),
            (None, _) => {}
        }
        self.message
    }

    fn unset(&mut self, option: &str) {
        let (values, count) = (self.task.values(), self.lines.len());
        let is_doomed =
            |s: Setting| s.is_active && (self.task.exclusive || values.contains(&s.text()));
        self.lines.retain(|line| !Setting::parse(line, option).is_some_and(is_doomed));
        if self.lines.len() < count {
            self.message = "option changed";
        }
    }

    fn set(&mut self, option: &str) {
        let mut missing: Vec<_> = self.task.values().into_iter().map(Some).collect();
        if missing.is_empty() {
            missing.push(None);
        }
        let others = self.keep_lines_with_values(option, &mut missing);
        if self.task.exclusive && !self.task.allow_no_value {
            let (reused, surplus) = others.split_at(others.len().min(missing.len()));
            for &index in reused {
                self.rewrite(index, option, missing.remove(0));
            }
            for &index in surplus.iter().rev() {
                self.lines.remove(index);
                self.message = "option changed";
            }
        }
        if !missing.is_empty() {
            let is_content = |line: &String| {
                !line.trim().is_empty() && !line.trim_start().starts_with(COMMENT_MARKS)
            };
            let index = self.lines.iter().rposition(is_content).map_or(0, |last| last + 1);
            let new =
                missing.iter().map(|value| format_line(self.task, option, *value, self.line_end));
            self.lines.splice(index..index, new);
            self.message = "option added";
        }
    }

    /// Tidies the lines that have one of the `missing` values, and strikes those values off.
    /// Returns the indices of the option's other lines.
    fn keep_lines_with_values(
        &mut self,
        option: &str,
        missing: &mut Vec<Option<&str>>,
    ) -> Vec<usize> {
        let mut others = Vec::new();
        for (index, line) in self.lines.clone().iter().enumerate() {
            let setting = Setting::parse(line, option);
            let Some(setting) = setting.filter(|s| s.is_active || self.task.modify_inactive_option)
            else {
                continue;
            };
            match missing.iter().position(|value| value.is_none_or(|value| value == setting.text()))
            {
                Some(position) => {
                    let value = missing
                        .remove(position)
                        .filter(|v| !v.is_empty() || !self.task.allow_no_value);
                    self.rewrite(index, option, value);
                }
                // A comment that only names the option is a heading, as in php.ini.
                None if !setting.is_active && setting.value.is_none() => {}
                None => others.push(index),
            }
        }
        others
    }

    fn rewrite(&mut self, index: usize, option: &str, value: Option<&str>) {
        let Some(line) = self.lines.get_mut(index) else { return };
        let new = format_line(self.task, option, value, text::line_end(line));
        let is_equivalent =
            self.task.ignore_spaces && Setting::parse(line, option) == Setting::parse(&new, option);
        if *line != new && !is_equivalent {
            *line = new;
            self.message = "option changed";
        }
    }
}
