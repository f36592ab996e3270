//! Ansible's `PLAY RECAP`, which other tools parse.

use converge_lang::json;
use converge_run::{Counters, Recap};

use crate::{Console, Tone};

pub(crate) const WIDTH: usize = 79;

/// A heading such as `TASK [name] ****`, after an empty line.
pub(crate) fn banner(console: &Console, title: &str) {
    let stars = "*".repeat(WIDTH.saturating_sub(title.chars().count()).max(3));
    console.say(Tone::Plain, &format!("\n{title} {stars}"));
}

pub(crate) fn print(console: &Console, recap: &Recap, display: crate::Display) {
    banner(console, "PLAY RECAP");
    for (host, counters) in &recap.hosts {
        console.line(&row(console, host, counters));
    }
    console.line("");
    if display.shows_statistics {
        print_statistics(console, recap);
    }
}

/// What `set_stats` has gathered.
fn print_statistics(console: &Console, recap: &Recap) {
    let (of_run, mut rows) = crate::callbacks::statistics(recap);
    rows.extend((!of_run.is_empty()).then(|| ("RUN".into(), of_run.into())));
    if !rows.is_empty() {
        banner(console, "CUSTOM STATS:");
    }
    let style = json::Style { sort_keys: true, ensure_ascii: false, ..json::Style::indented(1) };
    for (owner, values) in &rows {
        console.say(
            Tone::Plain,
            &format!("\t{owner}: {}", json::dump(values, &style).replace('\n', "")),
        );
    }
}

fn row(console: &Console, host: &str, counters: &Counters) -> String {
    let columns = [
        ("ok", counters.ok, Tone::Good),
        ("changed", counters.changed, Tone::Changed),
        ("unreachable", counters.unreachable, Tone::Bad),
        ("failed", counters.failed, Tone::Bad),
        ("skipped", counters.skipped, Tone::Skipped),
        ("rescued", counters.rescued, Tone::Good),
        ("ignored", counters.ignored, Tone::Notice),
    ];
    let columns = columns.map(|(name, count, tone)| {
        console.paint(if count == 0 { Tone::Plain } else { tone }, &format!("{name}={count:<4}"))
    });
    let tone = match counters {
        Counters { failed: 0, unreachable: 0, changed: 0, .. } => Tone::Good,
        Counters { failed: 0, unreachable: 0, .. } => Tone::Changed,
        _ => Tone::Bad,
    };
    let padding = " ".repeat(26_usize.saturating_sub(host.chars().count()));
    format!("{}{padding} : {}", console.paint(tone, host), columns.join(" "))
}
