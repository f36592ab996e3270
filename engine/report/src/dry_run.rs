//! What `verify` found: drift, what it could not predict, and what it really ran.

use std::collections::BTreeSet;

use converge_run::Event;
use indexmap::IndexMap;

use crate::recap::banner;
use crate::result::is_unknown;
use crate::views::View;
use crate::{Console, Tone};

/// Task names, each with its hosts.
type Findings = IndexMap<String, BTreeSet<String>>;

#[derive(Default)]
pub(crate) struct DryRun {
    drifted: Findings,
    unknown: Findings,
    applied: Findings,
    has_failures: bool,
}

impl View for DryRun {
    fn show(&mut self, event: &Event<'_>, console: &Console) {
        match event {
            Event::HostFinished { task, host, result }
            | Event::ItemFinished { task, host, result } => {
                let verdicts = [
                    (&mut self.drifted, result.changed),
                    (&mut self.unknown, is_unknown(result)),
                    (&mut self.applied, result.was_applied),
                ];
                for (findings, _) in verdicts.into_iter().filter(|(_, applies)| *applies) {
                    findings.entry(task.name.clone()).or_default().insert(host.to_string());
                }
                self.has_failures |= (result.failed || result.unreachable)
                    && !result.ignored
                    && !result.rescued
                    && matches!(event, Event::HostFinished { .. });
            }
            Event::PlaybookFinished { .. } => std::mem::take(self).print(console),
            _ => {}
        }
    }
}

impl DryRun {
    fn print(&self, console: &Console) {
        banner(console, "VERIFY");
        list(console, Tone::Changed, "Drift: these tasks would change something", &self.drifted);
        list(
            console,
            Tone::Skipped,
            "Unknown: a dry run cannot tell what these would do",
            &self.unknown,
        );
        list(console, Tone::Notice, "Really run, because of `check_mode: false`", &self.applied);
        if self.has_failures {
            console.say(Tone::Bad, "Incomplete: some hosts failed or were unreachable.");
        } else if self.drifted.is_empty() {
            let caveat =
                if self.unknown.is_empty() { "" } else { " in the tasks that could be checked" };
            console.say(Tone::Good, &format!("No drift{caveat}."));
        }
    }
}

fn list(console: &Console, tone: Tone, heading: &str, findings: &Findings) {
    if !findings.is_empty() {
        console.say(tone, heading);
    }
    for (task, hosts) in findings {
        console.say(Tone::Plain, &format!("  {task}  ({})", crate::views::some_of(hosts)));
    }
}
