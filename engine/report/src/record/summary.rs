//! Markdown for a job's page. Whatever is not our own wording is set as code, so it stays text.

use indexmap::{IndexMap, IndexSet};

use super::digest::{Digest, Ending, Verdict};
use super::schema::{Counters, Problem};
use super::{RunKind, abridged};
use crate::console::harmless;
use crate::views::some_of;

// GitHub drops a summary of more than 1 MiB, and these keep it well below that.
const MOST_HOSTS: usize = 100;
const MOST_ENTRIES: usize = 100;
const LONGEST_SECTION: usize = 50 << 10;
const LONGEST_BLOCK: usize = 4 << 10;
const LONGEST_SPAN: usize = 300;

pub(super) fn render(digest: &Digest, ending: Ending) -> String {
    let changes = if digest.run.check { "Would change" } else { "Changed" };
    let results = if digest.run.command == RunKind::Exec { &[Verdict::Ok][..] } else { &[] };
    let tasks = |verdicts: &[Verdict]| task_entries(digest, verdicts);
    let parts = [
        format!("## {}: {}", digest.title(), ending.outcome.in_words()),
        facts(digest, ending),
        section("Errors", problems(&digest.errors)),
        table(digest),
        section("Failed", tasks(&[Verdict::Failed, Verdict::Unreachable])),
        section("Without a result when the run ended", tasks(&[Verdict::Unfinished])),
        section(changes, tasks(&[Verdict::Changed])),
        section("Unchanged", tasks(results)),
        section("Unknown to a dry run", tasks(&[Verdict::Unknown])),
        section("Failed, and ignored or rescued", tasks(&[Verdict::Excused])),
        section(
            "Needed Python",
            digest
                .python
                .iter()
                .map(|(task, used)| format!("{}: {}", span(task), span(used)))
                .collect(),
        ),
        section("Warnings", problems(&digest.warnings)),
    ];
    // The file may end in the middle of another step's line.
    let parts = parts.iter().filter(|part| !part.is_empty());
    parts.fold("\n".to_owned(), |page, part| page + "\n" + part + "\n")
}

fn facts(digest: &Digest, ending: Ending) -> String {
    let mut facts = format!("Exit code {} after {:.1} s.", ending.exit_code, ending.seconds);
    for (name, pattern) in [("Target", &digest.run.target), ("Limit", &digest.run.limit)] {
        facts.extend(pattern.as_deref().map(|pattern| format!(" {name}: {}.", span(pattern))));
    }
    facts.extend(digest.halts.last().map(|reason| format!(" Halted: {}.", span(reason))));
    if digest.recap.is_empty() {
        facts.push_str(" No task ended on any host.");
    }
    facts
}

/// The recap, with the hosts that need a look first.
fn table(digest: &Digest) -> String {
    let mut hosts: Vec<_> = digest.recap.iter().collect();
    if hosts.is_empty() {
        return String::new();
    }
    hosts.sort_by_key(|(_, counters)| {
        (counters.failed + counters.unreachable == 0, counters.changed == 0)
    });
    let mut table =
        "| Host | ok | changed | unreachable | failed | skipped | rescued | ignored |\n\
                     |---|--:|--:|--:|--:|--:|--:|--:|"
            .to_owned();
    for (host, counters) in hosts.iter().take(MOST_HOSTS) {
        let Counters { ok, changed, unreachable, failed, skipped, rescued, ignored } = counters;
        let cells =
            [ok, changed, unreachable, failed, skipped, rescued, ignored].map(u32::to_string);
        table += &format!("\n| {} | {} |", span(host).replace('|', "\\|"), cells.join(" | "));
    }
    table + &left_out(hosts.len().saturating_sub(MOST_HOSTS))
}

/// One entry for all the hosts on which a task came out the same.
fn task_entries(digest: &Digest, verdicts: &[Verdict]) -> Vec<String> {
    let mut groups: IndexMap<_, IndexSet<&str>> = IndexMap::new();
    for (task, case) in digest.cases().filter(|(_, case)| verdicts.contains(&case.verdict)) {
        let position = task.position.as_ref().map(ToString::to_string);
        groups
            .entry((&task.name, position, &case.details, &case.diff))
            .or_default()
            .insert(&case.host);
    }
    let entries = groups.into_iter().map(|((name, position, details, diff), hosts)| {
        let position = position.map(|position| format!(", at {}", span(&position)));
        let lead = format!("{} on {}", span(name), span(&some_of(hosts)));
        lead + &position.unwrap_or_default() + &block("text", details) + &block("diff", diff)
    });
    entries.collect()
}

fn problems(problems: &[Problem]) -> Vec<String> {
    problems.iter().map(|problem| block("text", &problem.to_string()).trim_start().into()).collect()
}

fn section(heading: &str, entries: Vec<String>) -> String {
    if entries.is_empty() {
        return String::new();
    }
    let (mut text, mut shown) = (format!("### {heading}"), 0);
    for entry in entries.iter().take(MOST_ENTRIES) {
        if text.len() < LONGEST_SECTION {
            text.extend(["\n\n", entry]);
            shown += 1;
        }
    }
    text + &left_out(entries.len() - shown)
}

fn left_out(count: usize) -> String {
    if count == 0 { String::new() } else { format!("\n\n{count} more are left out.") }
}

fn span(text: &str) -> String {
    let text = abridged(&harmless(text), LONGEST_SPAN).replace('\n', " ");
    let fence = fence(&text, 1);
    let pad = if text.is_empty() || text.contains('`') { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

fn block(language: &str, text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    let text = abridged(&harmless(text), LONGEST_BLOCK);
    let fence = fence(&text, 3);
    format!("\n\n{fence}{language}\n{}\n{fence}", text.trim_end_matches('\n'))
}

/// More backticks than the text has in a row, so that nothing in it ends the code.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}
