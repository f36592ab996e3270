//! A run's records gathered into one case for each task on each host.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::Value as Json;

use super::schema::{Counters, Problem};
use super::{Difference, HostResult, Outcome, Position, Record, Run, RunKind, Status};

/// What explains a result to a reader, in the order to read it.
const TELLING_KEYS: [&str; 6] = ["msg", "assertion", "cmd", "rc", "stdout", "stderr"];

/// Marks the unknown results that keep `verify` from succeeding.
const MAY_CHANGE: &str = "may change the host\n";

pub(super) struct Digest {
    pub run: Run,
    pub cases: Vec<Case>,
    pub recap: BTreeMap<String, Counters>,
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
    pub halts: Vec<String>,
    /// When the record that is added next was made, in seconds since the epoch.
    pub now: f64,
    pub ending: Option<Ending>,
    /// The names of the tasks that needed Python, each with what for.
    pub python: BTreeSet<(String, String)>,
    play: String,
    tasks: HashMap<usize, Task>,
    /// The cases that have no result yet, by task and host.
    open: BTreeMap<(usize, String), Case>,
}

#[derive(Clone, Copy)]
pub(super) struct Ending {
    pub outcome: Outcome,
    pub exit_code: u8,
    pub seconds: f64,
}

pub(super) struct Task {
    pub play: String,
    pub name: String,
    pub position: Option<Position>,
}

pub(super) struct Case {
    task: usize,
    pub host: String,
    pub verdict: Verdict,
    pub seconds: f64,
    /// In seconds since the epoch.
    pub ended: f64,
    /// Messages and output, of all its items.
    pub details: String,
    pub diff: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Ok,
    Changed,
    Skipped,
    /// A dry run cannot tell.
    Unknown,
    /// A failure that was ignored or rescued.
    Excused,
    Failed,
    Unreachable,
    /// The run ended while it waited for the result.
    Unfinished,
}

impl Digest {
    pub fn new(run: Run) -> Self {
        Self {
            run,
            cases: Vec::new(),
            recap: BTreeMap::new(),
            errors: Vec::new(),
            warnings: Vec::new(),
            halts: Vec::new(),
            now: 0.0,
            ending: None,
            python: BTreeSet::new(),
            play: String::new(),
            tasks: HashMap::new(),
            open: BTreeMap::new(),
        }
    }

    pub fn add(&mut self, record: Record) {
        match record {
            Record::PlayStarted { name, .. } => self.play = name,
            Record::TaskStarted { task, name, position, hosts, .. } => {
                self.tasks.insert(task, Task { play: self.play.clone(), name, position });
                self.open
                    .extend(hosts.into_iter().map(|h| ((task, h.clone()), Case::new(task, h))));
            }
            Record::ItemFinished(result) => {
                if let Some(case) = self.open.get_mut(&(result.task, result.host.clone())) {
                    case.add(&result);
                }
            }
            Record::HostFinished(result) => {
                self.python
                    .extend(result.python.iter().map(|used| (result.name.clone(), used.clone())));
                let open = self.open.remove(&(result.task, result.host.clone()));
                let case = open.unwrap_or_else(|| Case::new(result.task, result.host.clone()));
                self.cases.push(Case { ended: self.now, ..case.close(&result) });
            }
            // Includes, `meta` and hosts that an interrupt kept from starting have no result.
            // Of an include, only some items may be unknown.
            Record::TaskFinished { task } => {
                let left = self.open.extract_if(.., |(open, _), _| *open == task);
                let unknown = left.filter(|(_, case)| case.verdict == Verdict::Unknown);
                self.cases.extend(unknown.map(|(_, case)| Case { ended: self.now, ..case }));
            }
            Record::Halted { reason } => self.halts.push(reason),
            Record::Warning(warning) => self.warnings.push(warning),
            Record::Error(error) => self.errors.push(error),
            Record::Recap { hosts } => {
                self.recap = hosts;
                let open = std::mem::take(&mut self.open).into_values();
                self.cases.extend(open.map(|case| Case {
                    verdict: Verdict::Unfinished,
                    ended: self.now,
                    ..case
                }));
            }
            Record::RunFinished { outcome, exit_code, seconds } => {
                self.ending = Some(Ending { outcome, exit_code, seconds })
            }
            Record::RunStarted(_)
            | Record::Retrying { .. }
            | Record::Printed { .. }
            | Record::Included { .. }
            | Record::Other => {}
        }
    }

    /// Each case with its task.
    pub fn cases(&self) -> impl Iterator<Item = (&Task, &Case)> {
        self.cases.iter().filter_map(|case| Some((self.tasks.get(&case.task)?, case)))
    }

    /// The command as one would say it, such as `converge verify`.
    pub fn title(&self) -> &'static str {
        match self.run.command {
            RunKind::Apply if self.run.check => "converge --check",
            RunKind::Apply => "converge",
            RunKind::Verify => "converge verify",
            RunKind::Ping => "converge ping",
            RunKind::Exec => "converge exec",
            RunKind::History => "converge history",
            RunKind::Undo => "converge undo",
            RunKind::Status => "converge status",
            RunKind::Blame => "converge blame",
        }
    }
}

impl Outcome {
    pub(super) fn in_words(self) -> &'static str {
        match self {
            Self::Succeeded => "succeeded",
            Self::Drift => "found drift",
            Self::Unknown => "could not judge every task",
            Self::Failed => "a host failed",
            Self::Unreachable => "a host was unreachable",
            Self::Interrupted => "interrupted",
            Self::Error => "stopped by an error",
        }
    }
}

impl Case {
    fn new(task: usize, host: String) -> Self {
        let (details, diff) = Default::default();
        Self { task, host, verdict: Verdict::Ok, seconds: 0.0, ended: 0.0, details, diff }
    }

    fn add(&mut self, result: &HostResult) {
        if result.unknown {
            self.verdict = Verdict::Unknown;
        }
        if result.may_change && !self.details.contains(MAY_CHANGE) {
            self.details.push_str(MAY_CHANGE);
        }
        self.details.extend(
            result
                .depends_on
                .iter()
                .map(|task| format!("depends on: {}\n", task.message))
                .filter(|line| !self.details.contains(line))
                .collect::<Vec<_>>(),
        );
        let details = details(result);
        if !details.is_empty() {
            self.details.extend(result.item.as_ref().map(|item| format!("item: {item}\n")));
            self.details.extend([details.trim_end(), "\n"]);
        }
        for difference in &result.diffs {
            match difference {
                Difference::Text { unified, .. } => self.diff.push_str(unified),
                Difference::Note { note } => self.diff.extend([note, "\n"]),
            }
        }
    }

    fn close(mut self, result: &HostResult) -> Self {
        self.add(result);
        let verdict = match result.status {
            Status::Failed | Status::Unreachable if result.ignored || result.rescued => {
                Verdict::Excused
            }
            Status::Failed => Verdict::Failed,
            Status::Unreachable => Verdict::Unreachable,
            Status::Changed => Verdict::Changed,
            _ if self.verdict == Verdict::Unknown => Verdict::Unknown,
            Status::Skipped => Verdict::Skipped,
            Status::Ok => Verdict::Ok,
        };
        if result.hidden && self.details.is_empty() && result.status != Status::Ok {
            self.details.push_str("hidden by no_log\n");
        }
        Self { verdict, seconds: result.seconds, ..self }
    }
}

fn details(result: &HostResult) -> String {
    let Some(values) = &result.values else { return String::new() };
    let line = |key: &&str| {
        let value = values.get(*key).filter(|value| !value.is_null())?;
        let text = value.as_str().map_or_else(|| value.to_string(), |text| text.trim_end().into());
        let label = if *key == "msg" { String::new() } else { format!("{key}: ") };
        (!text.is_empty()).then(|| label + &text)
    };
    let lines: Vec<_> = TELLING_KEYS.iter().filter_map(line).collect();
    match &result.error {
        Some(error) => error.to_string(),
        None if lines.is_empty() => format!("{:#}", Json::Object(values.clone())),
        None => lines.join("\n"),
    }
}
