//! The `blockinfile` module.

use converge_lang::regex::{Flags, Regex};

use super::common::edit::{EditedFile, Presence};
use super::common::text;
use crate::prelude::*;

/// Keeps some lines in a file, between two marker lines.
#[derive(Params)]
#[module(name = "ansible.builtin.blockinfile", returns("msg", "backup_file"))]
#[module(prefetchable)]
#[params(exclusive("insertbefore", "insertafter"))]
#[module(domain = &domains::FILES, on_router = OnRouter::Controller)]
pub struct BlockInFile {
    #[param(flatten)]
    file: EditedFile,
    /// Whether the block is to be there.
    #[param(default = "present")]
    state: Presence,
    /// The lines. An empty block is removed, with its markers.
    #[param(alias = "content", default = "")]
    block: String,
    /// The line before and after the block, with `{mark}` where the two differ.
    #[param(default = "# {mark} ANSIBLE MANAGED BLOCK")]
    marker: String,
    /// What `{mark}` is before the block.
    #[param(default = "BEGIN")]
    marker_begin: String,
    /// What `{mark}` is after the block.
    #[param(default = "END")]
    marker_end: String,
    /// A new block goes after the last line that matches this, or at `EOF`.
    insertafter: Option<String>,
    /// A new block goes before the last line that matches this, or at `BOF`.
    insertbefore: Option<String>,
    /// Keep an empty line before the block, unless it starts the file.
    prepend_newline: bool,
    /// Keep an empty line after the block, unless it ends the file.
    append_newline: bool,
    /// Create the file, and its folders, if it is missing.
    create: bool,
}

impl Module for BlockInFile {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let opened = self.file.open(task).await?;
        let message = match &opened.text {
            None if !self.create => return Err(self.file.missing("Path")),
            None if self.state == Presence::Absent => {
                let message = format!("File {} not present", self.file.path);
                return Ok(Outcome::new(map! { "msg" => message }).into());
            }
            None => "File created",
            Some(_) if self.has_block() => "Block inserted",
            Some(_) => "Block removed",
        };
        let new = self.edit(opened.text.as_deref().unwrap_or_default())?;
        let mut plan = opened.save(task, Some(&new), message, "backup_file").await?;
        opened.add_diff(task, &mut plan, Some(&new)).await?;
        Ok(plan)
    }
}

impl BlockInFile {
    fn has_block(&self) -> bool {
        self.state == Presence::Present && !self.block.is_empty()
    }

    fn edit(&self, old: &str) -> Result<String> {
        let mut lines = text::lines(old);
        let [begin, end] = [&self.marker_begin, &self.marker_end]
            .map(|mark| format!("{}\n", self.marker.replace("{mark}", mark)));
        let last = |marker: &String| lines.iter().rposition(|line| line == marker);
        let index = match last(&begin).zip(last(&end)) {
            Some((one, other)) => {
                lines.drain(one.min(other)..=one.max(other));
                one.min(other)
            }
            None => self.place(old, &lines)?.unwrap_or(lines.len()).min(lines.len()),
        };
        let mut block = Vec::new();
        if self.has_block() {
            let line_end = if self.block.ends_with('\n') { "" } else { "\n" };
            block = vec![begin, format!("{}{line_end}", self.block), end];
        }
        if self.state == Presence::Present {
            let has_text = |line: Option<&String>| line.is_some_and(|line| line != "\n");
            if self.prepend_newline && has_text(index.checked_sub(1).and_then(|i| lines.get(i))) {
                block.insert(0, "\n".into());
            }
            if self.append_newline && has_text(lines.get(index)) {
                block.push("\n".into());
            }
        }
        text::insert(&mut lines, index, block, "\n");
        Ok(lines.concat())
    }

    /// The index that `insertafter` or `insertbefore` gives to a new block, if it matches.
    fn place(&self, old: &str, lines: &[String]) -> Result<Option<usize>> {
        let (anchor, is_after) = match (self.insertafter.as_deref(), self.insertbefore.as_deref()) {
            (_, Some("BOF")) => return Ok(Some(0)),
            (Some("EOF"), _) | (None, None) => return Ok(None),
            (Some(after), _) => (after, true),
            (_, Some(before)) => (before, false),
        };
        let regex = Regex::new(anchor, Flags::NONE)?;
        let mut matched = None;
        if spans_lines(anchor) {
            let edge =
                regex.search(old)?.map(|m| if is_after { m.range().end } else { m.range().start });
            matched =
                edge.and_then(|edge| old.get(..edge)).map(|before| before.matches('\n').count());
        } else {
            for (index, line) in lines.iter().enumerate() {
                matched = regex.is_found(line)?.then_some(index).or(matched);
            }
        }
        Ok(matched.map(|index| index + usize::from(is_after)))
    }
}

/// Whether the pattern starts with the flag `(?m)`, alone or among others.
fn spans_lines(pattern: &str) -> bool {
    let flags = pattern.strip_prefix("(?").and_then(|rest| rest.split_once(')'));
    flags.is_some_and(|(flags, _)| {
        flags.contains('m') && flags.chars().all(|c| "aiLmsux".contains(c))
    })
}
