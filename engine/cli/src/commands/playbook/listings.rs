//! `--syntax-check`, `--list-hosts`, `--list-tasks` and `--list-tags`, laid out as Ansible does.

use std::collections::BTreeSet;
use std::sync::Arc;

use converge_lang::Result;
use converge_project::playbook::{Keyword, Play, Playbook, Step, TagFilter, Task};
use converge_report::{Console, Tone};
use converge_run::{Preview, Runner};

use super::PlaybookArgs;

#[derive(Clone, Copy)]
pub(super) struct Wanted {
    syntax: bool,
    hosts: bool,
    tasks: bool,
    tags: bool,
}

impl From<&PlaybookArgs> for Wanted {
    fn from(PlaybookArgs { run, choice, .. }: &PlaybookArgs) -> Self {
        Self {
            syntax: choice.syntax_check,
            hosts: run.list_hosts,
            tasks: choice.list_tasks,
            tags: choice.list_tags,
        }
    }
}

impl Wanted {
    pub fn is_any(self) -> bool {
        self.syntax || self.lists_plays()
    }

    fn lists_plays(self) -> bool {
        self.hosts || self.tasks || self.tags
    }
}

pub(super) fn print(
    wanted: Wanted,
    playbooks: &[Playbook],
    runner: &Arc<Runner>,
    filter: &TagFilter,
    console: &Console,
) -> Result<()> {
    for playbook in playbooks {
        let mut lines = vec![format!("\nplaybook: {}", playbook.name)];
        for (index, play) in playbook.plays.iter().enumerate() {
            // Even a syntax check finds a `hosts` that cannot be rendered.
            let preview = runner.preview(play)?;
            if wanted.lists_plays() {
                lines.extend(describe(index + 1, play, &preview, wanted, filter)?);
            }
        }
        console.say(Tone::Plain, &lines.join("\n"));
    }
    Ok(())
}

fn describe(
    number: usize,
    play: &Play,
    preview: &Preview,
    wanted: Wanted,
    filter: &TagFilter,
) -> Result<Vec<String>> {
    let own_tags = play.frame.tags(|| preview.templar.clone())?.join(",");
    let mut lines = vec![format!(
        "\n  play #{number} ({}): {}\tTAGS: [{own_tags}]",
        preview.patterns.join(","),
        preview.name
    )];
    if wanted.hosts {
        lines
            .push(format!("    pattern: {}", converge_lang::Value::from(preview.patterns.clone())));
        lines.push(format!("    hosts ({}):", preview.hosts.len()));
        lines.extend(preview.hosts.iter().map(|host| format!("      {host}")));
    }
    lines.extend(wanted.tasks.then(|| "    tasks:".to_owned()));
    let (mut tasks, mut all_tags) = (Vec::new(), BTreeSet::new());
    for section in &play.sections {
        listed_tasks(section, &mut tasks);
    }
    for task in tasks {
        let as_written = || {
            task.frame
                .accumulated(Keyword::Tags)
                .iter()
                .map(|tag| tag.unrendered().to_string())
                .collect()
        };
        let tags = task.frame.tags(|| preview.templar.clone()).unwrap_or_else(|_| as_written());
        // With no `--tags`, the list of tags also has those that only ever run on request.
        let is_on_request =
            wanted.tags && filter.only == ["all"] && tags.iter().any(|tag| tag == "never");
        if filter.selects(&tags) || is_on_request {
            let tags = BTreeSet::from_iter(tags);
            let name = task.plain_name();
            let name =
                if task.frame.own(Keyword::Name).is_some() { task.qualified(&name) } else { name };
            lines.extend(wanted.tasks.then(|| format!("      {name}\tTAGS: [{}]", joined(&tags))));
            all_tags.extend(tags);
        }
    }
    lines.extend(wanted.tags.then(|| format!("      TASK TAGS: [{}]", joined(&all_tags))));
    Ok(lines)
}

/// Ansible leaves out `rescue` and `always`.
fn listed_tasks<'a>(steps: &'a [Step], tasks: &mut Vec<&'a Task>) {
    for step in steps {
        match step {
            Step::Task(task) => tasks.push(task),
            Step::Block(block) => listed_tasks(&block.body, tasks),
            Step::Role(_, steps) => listed_tasks(steps, tasks),
        }
    }
}

fn joined(tags: &BTreeSet<String>) -> String {
    tags.iter().cloned().collect::<Vec<_>>().join(", ")
}
