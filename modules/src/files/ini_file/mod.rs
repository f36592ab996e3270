//! The `ini_file` module.

mod section;

use std::ops::Range;

use self::section::Section;
use super::common::edit::{Presence, refuse_all_but_files};
use super::common::{FileAttributes, FileContent, ManagedFile, describe, result_diff, text};
use crate::prelude::*;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Sets or removes an option or a section in an INI file, and leaves the other lines as they are.
#[derive(Params)]
#[module(name = "community.general.ini_file")]
#[module(prefetchable)]
#[module(returns(
    "msg",
    "path",
    "backup_file",
    "state",
    "owner",
    "group",
    "uid",
    "gid",
    "mode",
    "size"
))]
#[params(exclusive("value", "values"))]
#[module(domain = &domains::FILES)]
pub struct IniFile {
    /// The file to edit.
    #[param(alias = "dest")]
    path: HostPath,
    /// The section's name. Without one, the lines before the first section are meant.
    section: Option<String>,
    /// Among sections of the same name, take the first that has all these options and values.
    section_has_values: Vec<Condition>,
    /// The option's name. Without one, the whole section is meant.
    option: Option<String>,
    /// The option's value.
    value: Option<String>,
    /// The values of an option that is written once for each.
    values: Option<Vec<String>>,
    /// Whether the option or section is to be there.
    #[param(default = "present")]
    state: Presence,
    /// The option has no other values afterwards. With `false`, only the given ones are touched.
    #[param(default = "true")]
    exclusive: bool,
    /// An option may stand alone, with no `=`.
    allow_no_value: bool,
    /// Write no spaces around `=`.
    no_extra_spaces: bool,
    /// Leave a line alone that differs only in the spaces around `=`.
    ignore_spaces: bool,
    /// Reuse a line in which the option is commented out.
    #[param(default = "true")]
    modify_inactive_option: bool,
    /// Create the file, and its folders, if it is missing.
    #[param(default = "true")]
    create: bool,
    /// Write through a link at `path`, and do not replace it.
    follow: bool,
    /// Keep the old content beside the file, under a name with the time in it.
    backup: bool,
    #[param(flatten)]
    attributes: FileAttributes,
}

#[derive(Params)]
#[params(exclusive("value", "values"))]
struct Condition {
    /// An option that the section must have.
    option: String,
    /// The value that it must have.
    value: Option<String>,
    /// Values of which it must have one.
    values: Vec<String>,
}

impl Condition {
    fn values(&self) -> Vec<&str> {
        self.value.iter().chain(&self.values).map(String::as_str).collect()
    }
}

impl Module for IniFile {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let has_value = self.value.is_some() || self.values.as_ref().is_some_and(|v| !v.is_empty());
        if self.state == Presence::Present && !self.allow_no_value && !has_value {
            let message =
                "Parameter 'value(s)' must be defined if state=present and allow_no_value=False.";
            return Err(Failure::new(message));
        }
        let file = ManagedFile::new(&*self.path).attributes(&self.attributes).parents();
        let found = task.host.read(file.backup(self.backup).read()).await?;
        refuse_all_but_files(&self.path, found.stat())?;
        if !found.exists() && !self.create {
            let message = format!("Destination {} does not exist!", self.path);
            return Err(Failure::new(message).with("rc", 257));
        }
        let old = found.text().unwrap_or_default();
        let (new, message) = self.edit(&old);
        let mut plan = Plan::new(Outcome::new(map! { "msg" => message, "path" => &*self.path }));
        let header = format!("{} (content)", self.path);
        let diff =
            result_diff::texts_if_wanted(task, &header, &old, new.as_deref().unwrap_or(&old));
        plan.predicted.values.set("diff", diff);
        let own = found.inspected.stat.clone();
        let changes = match new.filter(|new| *new != old) {
            Some(new) => {
                found.following(self.follow).write(task, &mut plan, FileContent::text(&new)).await?
            }
            None => found.keep(task, &mut plan).await?,
        };
        describe::once_applied(&mut plan, "backup_file", changes.backup);
        describe::path(&mut plan, &self.path, own.as_ref());
        Ok(plan)
    }
}

impl IniFile {
    /// The new text, unless the file stays as it is, and a message that says what was done.
    fn edit(&self, old: &str) -> (Option<String>, &'static str) {
        let body = old.strip_prefix(BYTE_ORDER_MARK).unwrap_or(old);
        let line_end = text::line_end(body);
        let mut lines = text::lines(if body.is_empty() { "\n" } else { body });
        let end = lines.len();
        text::insert(&mut lines, end, Vec::new(), line_end);
        let message = match (self.find_section(&lines), self.state) {
            (None, Presence::Absent) => "OK",
            (None, Presence::Present) => self.add_section(&mut lines, line_end),
            (Some(range), Presence::Absent) if self.option().is_none() => {
                let header = usize::from(self.section().is_some());
                let removed = lines.drain(range.start - header..range.end).count();
                if removed == 0 || body.is_empty() { "OK" } else { "section removed" }
            }
            (Some(range), _) => {
                let mut section =
                    Section::new(self, lines.drain(range.clone()).collect(), line_end);
                let message = section.edit();
                lines.splice(range.start..range.start, section.lines);
                message
            }
        };
        // As in Ansible, a byte-order mark goes when the file is written.
        (
            (message != "OK" || !body.is_empty() && lines.concat() != body).then(|| lines.concat()),
            message,
        )
    }

    fn section(&self) -> Option<&str> {
        self.section.as_deref().filter(|name| !name.is_empty())
    }

    fn option(&self) -> Option<&str> {
        self.option.as_deref().filter(|name| !name.is_empty())
    }

    /// The given values, each once.
    fn values(&self) -> Vec<&str> {
        let given = self.value.iter().chain(self.values.iter().flatten()).map(String::as_str);
        given.collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }

    /// The lines below the header of the first section that fits.
    fn find_section(&self, lines: &[String]) -> Option<Range<usize>> {
        let is_header = |line: &String| line.starts_with('[');
        let body_from = |start: usize| {
            start..lines.iter().skip(start).position(is_header).map_or(lines.len(), |n| start + n)
        };
        let starts: Vec<_> = match self.section() {
            None => vec![0],
            Some(name) => (1..)
                .zip(lines)
                .filter(|(_, line)| is_header_of(line, name))
                .map(|(n, _)| n)
                .collect(),
        };
        let fits = |range: &Range<usize>| {
            let lines = lines.get(range.clone()).unwrap_or_default();
            self.section_has_values.iter().all(|condition| section::meets(lines, condition))
        };
        starts.into_iter().map(body_from).find(fits)
    }

    fn add_section(&self, lines: &mut Vec<String>, line_end: &'static str) -> &'static str {
        lines.extend(self.section().map(|name| format!("[{name}]{line_end}")));
        let format = |option, value| section::format_line(self, option, value, line_end);
        for condition in
            self.section_has_values.iter().filter(|c| Some(&*c.option) != self.option())
        {
            match &condition.values()[..] {
                [] if self.allow_no_value => lines.push(format(&condition.option, None)),
                values => {
                    lines.extend(values.iter().map(|value| format(&condition.option, Some(*value))))
                }
            }
        }
        let Some(option) = self.option() else { return "only section added" };
        let mut values = indexmap::IndexSet::<_>::from_iter(self.values());
        for condition in
            self.section_has_values.iter().filter(|c| c.option == option && !self.exclusive)
        {
            values.extend(condition.values());
        }
        if values.is_empty() {
            lines.push(format(option, None));
        }
        lines.extend(values.iter().map(|value| format(option, Some(*value))));
        "section and option added"
    }
}

fn is_header_of(line: &str, name: &str) -> bool {
    let after_name =
        line.strip_prefix('[').and_then(|rest| rest.trim_start().strip_prefix(name.trim()));
    after_name.is_some_and(|rest| rest.trim_start().starts_with(']'))
}
