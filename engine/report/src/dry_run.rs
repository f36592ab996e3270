//! What `verify` found, by host: drift, what it could not predict, and what it really ran.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use converge_contract::Effect;
use converge_lang::secrets::mask;
use converge_run::{Ending, Event, Excuse, Recap, TaskInfo, TaskResult};
use indexmap::{IndexMap, IndexSet};

use crate::recap::banner;
use crate::result::{aspects, dependence};
use crate::views::{View, some_of};
use crate::{Console, Tone};

/// Each sign with its tone, and its words in a host's heading.
const SIGNS: [(char, Tone, &str); 6] = [
    ('+', Tone::Good, "to add"),
    ('~', Tone::Changed, "to change"),
    ('-', Tone::Bad, "to remove"),
    ('>', Tone::Changed, "to run"),
    ('?', Tone::Skipped, "unknown"),
    ('!', Tone::Notice, "really run"),
];
const MOST_LINES: usize = 200;

#[derive(Default)]
struct Findings {
    /// What is affected, with the sign of all that happens to it.
    signs: IndexMap<String, char>,
    /// What changes about each file.
    aspects: HashMap<String, BTreeSet<&'static str>>,
}

impl Findings {
    /// A change of content alone is the usual one, and goes without saying.
    fn listed(&self) -> Vec<(String, char)> {
        let line = |(what, sign): (&String, &char)| match self.aspects.get(what) {
            Some(aspects) if *sign == '~' && aspects.iter().any(|aspect| *aspect != "content") => {
                (format!("{what} ({})", Vec::from_iter(aspects.iter().copied()).join(", ")), *sign)
            }
            _ => (what.clone(), *sign),
        };
        self.signs.iter().map(line).collect()
    }
}

#[derive(Default)]
pub(crate) struct DryRun {
    hosts: BTreeMap<String, Findings>,
}

impl View for DryRun {
    fn show(&mut self, event: &Event<'_>, console: &Console) {
        match event {
            Event::ItemFinished { task, host, result } => {
                add(self.hosts.entry(host.to_string()).or_default(), task, result)
            }
            Event::HostFinished { task, host, result } if !result.is_summary => {
                add(self.hosts.entry(host.to_string()).or_default(), task, result)
            }
            Event::Verified { ending, recap } => {
                self.print(console);
                conclude(*ending, recap, console);
            }
            _ => {}
        }
    }
}

fn add(found: &mut Findings, task: &TaskInfo, result: &TaskResult) {
    let findings = &mut found.signs;
    let name = format!("{} {}", if task.is_handler { "handler" } else { "task" }, task.name);
    if result.was_applied {
        findings.insert(name.clone(), '!');
    }
    if result.is_unknown {
        let is_hidden_change =
            result.may_change && result.values.contains_key("changed_when_result");
        let hidden = is_hidden_change.then(|| "`changed_when` hides a change".to_owned());
        let reason =
            dependence(result).or(hidden).map(|words| format!(": {words}")).unwrap_or_default();
        let weight = if result.may_change { "" } else { " (changes nothing)" };
        findings.entry(format!("{name}{reason}{weight}")).or_insert('?');
    }
    if task.is_handler && !result.skipped && !result.failed && !result.is_unknown {
        findings.entry(name.clone()).or_insert('>');
    }
    if !result.changed || result.failed || result.was_applied {
        return;
    }
    let effects = result.effects.iter().filter(|_| !result.hidden);
    let known: Vec<_> =
        effects.filter(|effect| matches!(effect, Effect::File(_) | Effect::State(_))).collect();
    if known.is_empty() {
        findings.insert(name, '>');
    }
    let place =
        result.delegate.as_ref().map(|delegate| format!(" on {delegate}")).unwrap_or_default();
    for effect in known {
        let (sign, what) = effect.summary();
        let what = format!("{}{place}", mask(&what));
        found.aspects.entry(what.clone()).or_default().extend(aspects(effect));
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
        for (host, findings) in self.hosts.iter().filter(|(_, findings)| !findings.signs.is_empty())
        {
            alike.entry(findings.listed()).or_default().insert(host);
        }
        for (findings, hosts) in &alike {
            list(&some_of(hosts), findings, console);
        }
    }
}

/// Says in words what the exit code says. Drift speaks for itself.
fn conclude(ending: Ending, recap: &Recap, console: &Console) {
    for Excuse { pattern, reason, hosts } in &recap.excuses {
        console
            .say(Tone::Skipped, &format!("Accepted on {}: {pattern} ({reason})", some_of(hosts)));
    }
    let (tone, verdict) = match ending {
        Ending::Succeeded if !recap.excuses.is_empty() && !recap.has_unjudged() => {
            (Tone::Good, "No drift but what is accepted.")
        }
        Ending::Succeeded if recap.unjudged == 0 => (Tone::Good, "No drift."),
        Ending::Succeeded => (Tone::Good, "No drift in the tasks that could be checked."),
        Ending::Drifted if recap.has_changes() => return,
        Ending::Drifted => (Tone::Changed, "With `--fail-on-unknown`, what is unknown is drift."),
        Ending::Undecided => (
            Tone::Changed,
            "Undecided: tasks that may change a host are unknown. `--run-probes` runs the commands \
             that have `changed_when: false`, and `--allow-unknown` accepts the rest.",
        ),
        Ending::HostsFailed | Ending::HostsUnreachable => {
            (Tone::Bad, "Incomplete: some hosts failed or were unreachable.")
        }
        Ending::Interrupted => (Tone::Bad, "Incomplete: the run was interrupted."),
    };
    console.say(tone, verdict);
}

fn list(hosts: &str, findings: &[(String, char)], console: &Console) {
    let with = |wanted: char| findings.iter().filter(move |(_, sign)| *sign == wanted);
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
