//! What a run printed, and the results that can be read from it.

use serde_json::{Map, Value};

const TAIL_LINES: usize = 12;
const STATUSES: [&str; 5] = ["ok", "changed", "skipping", "failed", "fatal"];

pub struct Output {
    pub exit: i32,
    /// Standard output and standard error together, without colour.
    pub text: String,
}

impl Output {
    pub(crate) fn new(exit: i32, text: &str) -> Self {
        let mut pieces = text.split("\x1b[");
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
            text.push_str(rest.strip_prefix('m').unwrap_or(piece));
        }
        Self { exit, text }
    }

    /// The counters of each host in the last `PLAY RECAP`.
    pub fn recap(&self) -> Value {
        let lines: Vec<_> = self.text.lines().collect();
        let start = lines.iter().rposition(|line| line.starts_with("PLAY RECAP"));
        let rows = lines.iter().skip(start.unwrap_or(lines.len()));
        Value::Object(rows.filter_map(|line| recap_row(line)).collect())
    }

    /// A line for each task and handler: its name, then the status of each of its results.
    pub fn tasks(&self) -> Vec<String> {
        let mut tasks: Vec<String> = Vec::new();
        for line in self.text.lines() {
            if let Some(name) = task_name(line) {
                tasks.push(format!("{name}:"));
            } else if let (Some(status), Some(task)) = (status(line), tasks.last_mut()) {
                task.push(' ');
                task.push_str(status);
            }
        }
        tasks
    }

    /// The requests to all hosts, which `-vvv` gives.
    pub fn round_trips(&self) -> u64 {
        let count =
            |line: &str| line.strip_suffix(" round trips")?.rsplit(' ').next()?.parse::<u64>().ok();
        self.text.lines().filter_map(count).sum()
    }

    /// The last lines, to show beside a failure.
    pub fn tail(&self) -> Vec<String> {
        let lines: Vec<_> = self.text.lines().filter(|line| !line.trim().is_empty()).collect();
        let tail = lines.iter().skip(lines.len().saturating_sub(TAIL_LINES));
        tail.map(|line| format!("  | {line:.300}")).collect()
    }
}

fn recap_row(line: &str) -> Option<(String, Value)> {
    let (host, rest) = line.split_once(char::is_whitespace)?;
    let counters = rest.trim_start().strip_prefix(": ")?.split_whitespace().map(|pair| {
        let (name, count) = pair.split_once('=')?;
        Some((name.to_owned(), count.parse::<u64>().ok()?.into()))
    });
    Some((host.to_owned(), counters.collect::<Option<Map<_, _>>>()?.into()))
}

fn task_name(line: &str) -> Option<&str> {
    let rest = line.strip_prefix("TASK [").or_else(|| line.strip_prefix("RUNNING HANDLER ["))?;
    Some(rest.rsplit_once(']')?.0)
}

fn status(line: &str) -> Option<&str> {
    line.split_once(": [").map(|(word, _)| word).filter(|word| STATUSES.contains(word))
}
