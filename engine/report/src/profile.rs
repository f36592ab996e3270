//! `--profile`: where a run's time went.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use converge_run::Event;
use indexmap::IndexMap;

use crate::Console;

use crate::views::View;

const ROWS: usize = 15;

#[derive(Default)]
pub(crate) struct Profile {
    /// When each running task began, by its address.
    running: HashMap<usize, Instant>,
    tasks: IndexMap<String, Cost>,
    hosts: IndexMap<String, Cost>,
}

#[derive(Default)]
struct Cost {
    time: Duration,
    round_trips: u64,
    count: usize,
}

impl View for Profile {
    fn show(&mut self, event: &Event<'_>, console: &Console) {
        let label = crate::views::label;
        match *event {
            Event::TaskStarted { task, .. } => {
                _ = self.running.insert(Arc::as_ptr(task).addr(), Instant::now())
            }
            Event::HostFinished { task, host, result } => {
                self.tasks.entry(label(task)).or_default().round_trips += result.round_trips;
                let cost = self.hosts.entry(host.to_string()).or_default();
                cost.add(result.elapsed);
                cost.round_trips += result.round_trips;
            }
            Event::TaskFinished { task } => {
                let started = self.running.remove(&Arc::as_ptr(task).addr());
                self.tasks
                    .entry(label(task))
                    .or_default()
                    .add(started.map_or(Duration::ZERO, |at| at.elapsed()));
            }
            Event::PlaybookFinished { .. } => {
                console.remark(&table("task", "runs", std::mem::take(&mut self.tasks)));
                console.remark(&table("host", "tasks", std::mem::take(&mut self.hosts)));
            }
            _ => {}
        }
    }
}

impl Cost {
    fn add(&mut self, time: Duration) {
        self.time += time;
        self.count += 1;
    }
}

fn table(subject: &str, counted: &str, mut rows: IndexMap<String, Cost>) -> String {
    rows.sort_by(|_, a, _, b| b.time.cmp(&a.time));
    let others = rows.split_off(ROWS.min(rows.len()));
    for cost in others.values() {
        let sum = rows.entry(format!("{} more", others.len())).or_default();
        sum.time += cost.time;
        sum.round_trips += cost.round_trips;
        sum.count += cost.count;
    }
    let row = |(name, Cost { time, round_trips, count }): (&String, &Cost)| {
        format!("{:>9.3} {round_trips:>11} {count:>6}  {name}\n", time.as_secs_f64())
    };
    format!(
        "  seconds round trips {counted:>6}  {subject}\n{}",
        rows.iter().map(row).collect::<String>()
    )
}
