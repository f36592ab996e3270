//! The fleet's status as a table, and under it what its counts stand for.

use console::{Term, measure_text_width, truncate_str};
use converge_host::journal::one_line;
use converge_report::{Console, Tone, some_of};
use indexmap::IndexMap;

use super::row::{Row, text};
use crate::commands::journal::in_words;

const HEADINGS: [&str; 9] =
    ["HOST", "RESULT", "COMMIT", "WHEN", "BY", "PLAYBOOK", "HANDLERS", "EDITED", "REBOOT"];
/// The columns that a narrow terminal cuts, and then does without, in that order. The details
/// repeat the last three.
const DISPENSABLE: [&str; 5] = ["PLAYBOOK", "BY", "REBOOT", "EDITED", "HANDLERS"];
const NARROWEST: usize = 10;
const GAP: usize = 2;
const SHORT_COMMIT: usize = 8;
/// Of each host, without `-v`.
const MOST_PATHS: usize = 5;

type Cell = (Tone, String);

pub(super) fn print(rows: &[Row], console: &Console, is_verbose: bool) {
    let headings = HEADINGS.map(|heading| (Tone::Strong, heading.to_owned())).to_vec();
    // Measured as they will be printed.
    let plain = |(tone, text): Cell| (tone, console.paint(Tone::Plain, &one_line(&text)));
    let lines = rows.iter().map(|row| cells(row).into_iter().map(plain).collect());
    let lines: Vec<Vec<Cell>> = std::iter::once(headings).chain(lines).collect();
    let widths = widths(&lines, Term::stdout().size_checked().map(|(_, width)| width.into()));
    for line in &lines {
        console.line(join(line, &widths, console).trim_end());
    }
    let mut shared = IndexMap::<Vec<String>, Vec<String>>::new();
    for row in rows {
        shared.entry(details(row, is_verbose)).or_default().push(one_line(&row.host));
    }
    for (details, hosts) in shared.iter().filter(|(details, _)| !details.is_empty()) {
        let hosts = if is_verbose { hosts.join(", ") } else { some_of(hosts) };
        console.line("");
        console.say(Tone::Strong, &hosts);
        for detail in details {
            console.say(Tone::Plain, &format!("  {}", one_line(detail)));
        }
    }
}

fn cells(row: &Row) -> Vec<Cell> {
    let host = (Tone::Plain, row.host.to_string());
    if let Some(trouble) = row.trouble {
        return vec![host, (Tone::Bad, trouble.into())];
    }
    let or_dash = |tone, text: String| match text.is_empty() {
        true => (Tone::Faint, "-".to_owned()),
        false => (tone, text),
    };
    let count = |name| match row.list(name).len() {
        0 => or_dash(Tone::Plain, String::new()),
        count => (Tone::Changed, count.to_string()),
    };
    let commit: String = row.applied("commit").chars().take(SHORT_COMMIT).collect();
    let age = row.time().map(|time| (chrono::Utc::now() - time).to_std().unwrap_or_default());
    vec![
        host,
        result(row),
        if row.is_dirty() {
            (Tone::Changed, commit + "-dirty")
        } else {
            or_dash(Tone::Plain, commit)
        },
        or_dash(Tone::Plain, age.map(|age| in_words(age) + " ago").unwrap_or_default()),
        or_dash(Tone::Plain, row.applied("by")),
        or_dash(Tone::Plain, row.applied("command")),
        count("pending_handlers"),
        count("edited"),
        or_dash(Tone::Changed, if row.list("reboot").is_empty() { "" } else { "yes" }.into()),
    ]
}

fn result(row: &Row) -> Cell {
    let word = row.applied("result");
    match &*word {
        "" if row.list("unreadable").is_empty() => (Tone::Faint, "never".into()),
        "" => (Tone::Changed, "unknown".into()),
        "ok" => (Tone::Good, word),
        "ended" => (Tone::Plain, word),
        "failed" | "unreachable" => (Tone::Bad, word),
        _ => (Tone::Changed, word),
    }
}

/// A column that there is no room for gets none.
fn widths(lines: &[Vec<Cell>], room: Option<usize>) -> [usize; HEADINGS.len()] {
    let natural: [usize; HEADINGS.len()] = std::array::from_fn(|column| {
        let cells = lines.iter().filter_map(|line| line.get(column));
        cells.map(|(_, text)| measure_text_width(text)).max().unwrap_or(0)
    });
    let excess = |widths: &[usize]| {
        let total: usize = widths.iter().filter(|it| **it > 0).map(|width| width + GAP).sum();
        (total - GAP).saturating_sub(room.unwrap_or(usize::MAX))
    };
    let columns = DISPENSABLE.map(|name| HEADINGS.iter().position(|it| *it == name).unwrap_or(0));
    let mut widths = natural;
    for dropped in 0..=columns.len() {
        widths = natural;
        for (index, column) in columns.into_iter().enumerate() {
            let cut = widths[column].saturating_sub(excess(&widths)).max(NARROWEST);
            widths[column] = if index < dropped { 0 } else { cut.min(widths[column]) };
        }
        if excess(&widths) == 0 {
            break;
        }
    }
    widths
}

fn join(line: &[Cell], widths: &[usize], console: &Console) -> String {
    let cell = |((tone, text), width): (&Cell, &usize)| {
        let fits = measure_text_width(text) <= *width;
        let text = if fits { text.into() } else { truncate_str(text, *width, "…") };
        let padding = (width + GAP).saturating_sub(measure_text_width(&text));
        console.paint(*tone, &text) + &" ".repeat(padding)
    };
    line.iter().zip(widths).filter(|(_, width)| **width > 0).map(cell).collect()
}

fn details(row: &Row, is_verbose: bool) -> Vec<String> {
    if let Some(trouble) = row.trouble {
        return vec![format!("{trouble}: {}", row.message())];
    }
    let handlers = row.list("pending_handlers").iter();
    let mut lines: Vec<_> = handlers.map(|name| format!("pending handler: {name}")).collect();
    let (edited, most) = (row.list("edited"), if is_verbose { usize::MAX } else { MOST_PATHS });
    for edit in edited.iter().take(most) {
        lines.push(format!("edited: {} ({})", text(edit.get("path")), text(edit.get("change"))));
    }
    if edited.len() > most {
        lines.push(format!("edited: {} more, which `-v` lists", edited.len() - most));
    }
    lines.extend(row.list("reboot").iter().map(|reason| format!("reboot: {reason}")));
    lines.extend(row.list("unreadable").iter().map(|it| {
        let (user, error) = (text(it.get("user")), text(it.get("error")));
        format!("the journal of `{user}` cannot be read, and is left out: {error}")
    }));
    lines
}
