//! A saved plan as text.

use std::collections::BTreeSet;

use converge_lang::shell;
use converge_report::{Console, Tone, some_of};
use converge_run::saved_plan::{Hold, PlannedTask, SavedPlan};
use indexmap::IndexMap;

pub(super) fn print(plan: &SavedPlan, console: &Console) {
    let heading = &plan.heading;
    console.say(Tone::Strong, format!("converge {}", shell::join(&heading.words)).trim_end());
    console.say(
        Tone::Plain,
        &format!(
            "Planned at {} by {}, with converge {}.",
            heading.made, heading.by, heading.converge
        ),
    );
    let mut alike = IndexMap::<_, BTreeSet<_>>::new();
    for (host, tasks) in plan.listing() {
        alike.entry(tasks).or_default().insert(host);
    }
    for (tasks, hosts) in &alike {
        console.line("");
        console.say(Tone::Strong, &format!("{}: {}", some_of(hosts), counts(tasks)));
        for task in tasks {
            print_task(task, console);
        }
    }
}

fn print_task(task: &PlannedTask, console: &Console) {
    let place = if task.place.is_empty() { String::new() } else { format!(" ({})", task.place) };
    let (tone, remark) =
        if task.is_unknown { (Tone::Skipped, ", unknown") } else { (Tone::Plain, "") };
    console.say(tone, &format!("  {}{place}{remark}", task.name));
    for change in &task.changes {
        let tone = match change.as_bytes().first() {
            Some(b'+') => Tone::Good,
            Some(b'-') => Tone::Bad,
            _ => Tone::Changed,
        };
        console.say(tone, &format!("    {change}"));
    }
}

fn counts(tasks: &[PlannedTask]) -> String {
    let unknown = tasks.iter().filter(|task| task.is_unknown).count();
    match (tasks.len() - unknown, unknown) {
        (0, 0) => "no change".into(),
        (1, 0) => "1 task changes something".into(),
        (known, 0) => format!("{known} tasks change something"),
        (known, unknown) => format!("{known} to change, {unknown} unknown"),
    }
}

pub(super) fn print_unreviewed(hold: &Hold, console: &Console) {
    let tasks = hold.unreviewed();
    if !tasks.is_empty() {
        console.remark("These ran although the plan could not tell what they would do:");
    }
    for (task, hosts) in tasks {
        console.remark(&converge_lang::secrets::mask(&format!("  ? {task} on {}", some_of(hosts))));
    }
}
