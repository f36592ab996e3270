//! What `verify` found, by host: drift, what it could not predict, and what it really ran.

use std::collections::BTreeMap;

use converge_lang::secrets::mask;
use converge_modules::Effect;
use converge_run::{Event, TaskInfo, TaskResult};
use indexmap::{IndexMap, IndexSet};

use crate::recap::banner;
use crate::result::dependence;
use crate::views::{View, some_of};
use crate::{Console, Tone};

/// Each sign with its tone, and its words in a host's heading.
const SIGNS: [(char, Tone, &str); 6] = [
    ('+', Tone::Good, "to add"),
    ('~', Tone::Changed, "to change"),
    ('-', Tone::Bad, "to remove"),
    ('>', Tone::Changed, "to run"),
    ('?', Tone::Skipped, "unknown"),
    ('!', Tone::Notice, "really run, for `check_mode: false`"),
];
const MOST_LINES: usize = 200;

/// What is affected, with the sign of all that happens to it.
type Findings = IndexMap<String, char>;

#[derive(Default)]
pub(crate) struct DryRun {
    hosts: BTreeMap<String, Findings>,
    has_drift: bool,
    has_failures: bool,
}

impl View for DryRun {
    fn show(&mut self, event: &Event<'_>, console: &Console) {
        match event {
            Event::ItemFinished { task, host, result } => {
                add(self.hosts.entry(host.to_string()).or_default(), task, result)
            }
            Event::HostFinished { task, host, result } => {
                let findings = self.hosts.entry(host.to_string()).or_default();
                if !result.is_summary {
                    add(findings, task, result);
                }
                self.has_drift |= result.changed;
                self.has_failures |=
                    (result.failed || result.unreachable) && !result.ignored && !result.rescued;
            }
            Event::PlaybookFinished { .. } => std::mem::take(self).print(console),
            _ => {}
        }
    }
}

fn add(findings: &mut Findings, task: &TaskInfo, result: &TaskResult) {
    let name = format!("{} {}", if task.is_handler { "handler" } else { "task" }, task.name);
    if result.was_applied {
        findings.insert(name.clone(), '!');
    }
    if result.is_unknown {
        let reason = dependence(result).map(|words| format!(": {words}")).unwrap_or_default();
        findings.entry(format!("{name}{reason}")).or_insert('?');
    }
    if !result.changed || result.failed || result.was_applied {
        return;
    }
    let effects = result.effects.iter().filter(|_| !result.hidden && !task.is_handler);
    let known: Vec<_> = effects
        .filter(|effect| matches!(effect, Effect::File(_) | Effect::State(_)))
        .map(Effect::summary)
        .collect();
    if known.is_empty() {
        findings.insert(name, '>');
    }
    let place =
        result.delegate.as_ref().map(|delegate| format!(" on {delegate}")).unwrap_or_default();
    for (sign, what) in known {
        let what = format!("{}{place}", mask(&what));
        match (findings.get(&what), sign) {
            (Some('+'), '-') => _ = findings.shift_remove(&what),
            (Some('+'), _) => {}
            (Some('-'), '+') => _ = findings.insert(what, '~'),
            _ => _ = findings.insert(what, sign),
        }
    }
}

impl DryRun {
    fn print(&self, console: &Console) {
        banner(console, "VERIFY");
        let mut alike = IndexMap::<Vec<_>, IndexSet<&String>>::new();
        for (host, findings) in self.hosts.iter().filter(|(_, findings)| !findings.is_empty()) {
            alike.entry(findings.iter().collect()).or_default().insert(host);
        }
        alike.iter().for_each(|(findings, hosts)| list(&some_of(hosts), findings, console));
        if self.has_failures {
            console.say(Tone::Bad, "Incomplete: some hosts failed or were unreachable.");
        } else if !self.has_drift {
            let has_unknowns =
                self.hosts.values().flat_map(Findings::values).any(|sign| *sign == '?');
            let caveat = if has_unknowns { " in the tasks that could be checked" } else { "" };
            console.say(Tone::Good, &format!("No drift{caveat}."));
        }
    }
}

fn list(hosts: &str, findings: &[(&String, &char)], console: &Console) {
    let with = |wanted: char| findings.iter().filter(move |(_, sign)| **sign == wanted);
    let counts = SIGNS
        .iter()
        .map(|(sign, _, words)| (with(*sign).count(), words))
        .filter(|(count, _)| *count > 0);
    let counts: Vec<_> = counts.map(|(count, words)| format!("{count} {words}")).collect();
    console.say(Tone::Strong, &format!("{hosts}: {}", counts.join(", ")));
    for (sign, tone, _) in SIGNS {
        with(sign)
            .take(MOST_LINES)
            .for_each(|(what, _)| console.say(tone, &format!("  {sign} {what}")));
        if let more @ 1.. = with(sign).count().saturating_sub(MOST_LINES) {
            console.say(tone, &format!("  {sign} and {more} more"));
        }
    }
}
