//! The callbacks `profile_tasks`, `profile_roles` and `timer`.

use std::fmt::Write;
use std::time::{Duration, Instant};

use converge_project::Settings;
use converge_project::settings::SortOrder;
use converge_run::{Event, TaskInfo};
use indexmap::IndexMap;

use crate::recap::{WIDTH, banner};
use crate::views::View;
use crate::{Console, Format, Tone};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Subject {
    Tasks,
    Roles,
}

pub(super) struct Profile {
    subject: Subject,
    /// Whether each task's heading gets the time.
    shows_each: bool,
    time_format: String,
    order: SortOrder,
    limit: usize,
    began: Instant,
    /// The row that the clock runs for, and since when.
    running: (Option<String>, Instant),
    /// Each with its name.
    rows: IndexMap<String, (String, Duration)>,
}

impl View for Profile {
    fn show(&mut self, event: &Event<'_>, console: &Console) {
        match *event {
            Event::TaskStarted { task, .. } => {
                let (key, name) = self.row_of(task);
                self.rows.entry(key.clone()).or_insert((name, Duration::ZERO));
                let line = self.turn_to(Some(key));
                if self.shows_each {
                    console.say(Tone::Plain, &line);
                }
            }
            Event::PlaybookFinished { .. } => {
                banner(
                    console,
                    if self.subject == Subject::Tasks { "TASKS RECAP" } else { "ROLES RECAP" },
                );
                let lines = [self.turn_to(None), "=".repeat(WIDTH)];
                for line in lines.into_iter().chain(self.table()) {
                    console.say(Tone::Plain, &line);
                }
            }
            _ => {}
        }
    }
}

impl Profile {
    pub fn new(subject: Subject, settings: &Settings, format: Format) -> Self {
        let (is_brief, order, limit) = match subject {
            Subject::Tasks => (
                settings.profile_tasks_summary_only,
                settings.profile_order,
                settings.profile_limit.parse().ok(),
            ),
            Subject::Roles => (settings.profile_roles_summary_only, SortOrder::Descending, None),
        };
        Self {
            subject,
            shows_each: !is_brief && format != Format::Live,
            time_format: settings.profile_time_format.clone(),
            order,
            limit: limit.unwrap_or(usize::MAX),
            began: Instant::now(),
            running: (None, Instant::now()),
            rows: IndexMap::new(),
        }
    }

    fn row_of(&self, task: &TaskInfo) -> (String, String) {
        if self.subject == Subject::Tasks {
            return (format!("{} {}", task.span, task.name), task.name.clone());
        }
        let role = task.written.as_ref().and_then(|written| written.frame.role());
        let name = role.map_or(&task.action, |role| &role.name);
        (name.clone(), name.clone())
    }

    /// Returns the line with the time of day, that of the last task, and that of all.
    fn turn_to(&mut self, next: Option<String>) -> String {
        let (last, since) = std::mem::replace(&mut self.running, (next, Instant::now()));
        if let Some((_, time)) = last.and_then(|key| self.rows.get_mut(&key)) {
            *time += since.elapsed();
        }
        let mut line = String::new();
        // A mistake in the format leaves the time of day out.
        _ = write!(line, "{} ", chrono::Local::now().format(&self.time_format));
        line += &format!("({})       {} ", clock(since.elapsed()), clock(self.began.elapsed()));
        format!("{line:*<WIDTH$}")
    }

    fn table(&self) -> Vec<String> {
        let mut rows: Vec<_> = self.rows.values().collect();
        match self.order {
            SortOrder::Descending => rows.sort_by_key(|row| std::cmp::Reverse(row.1)),
            SortOrder::Ascending => rows.sort_by_key(|row| row.1),
            SortOrder::Unsorted => {}
        }
        let mut lines: Vec<_> =
            rows.iter().take(self.limit).map(|(name, time)| row(name, *time)).collect();
        if self.subject == Subject::Roles {
            lines.extend(["~".repeat(WIDTH), row("total", rows.iter().map(|row| row.1).sum())]);
        }
        lines
    }
}

fn row(name: &str, time: Duration) -> String {
    format!("{:-<70}{:->9}", format!("{name} "), format!(" {:.2}s", time.as_secs_f64()))
}

fn clock(time: Duration) -> String {
    let seconds = time.as_secs();
    format!(
        "{}:{:02}:{:02}.{:03}",
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60,
        time.subsec_millis()
    )
}

pub(super) struct Timer(Instant);

impl Default for Timer {
    fn default() -> Self {
        Self(Instant::now())
    }
}

impl View for Timer {
    fn show(&mut self, event: &Event<'_>, console: &Console) {
        let Event::PlaybookFinished { .. } = event else { return };
        let all = self.0.elapsed().as_secs();
        let (days, hours, minutes, seconds) =
            (all / 86_400, all / 3600 % 24, all / 60 % 60, all % 60);
        banner(console, "PLAYBOOK RECAP");
        let line = format!(
            "Playbook run took {days} days, {hours} hours, {minutes} minutes, {seconds} seconds"
        );
        console.say(Tone::Plain, &line);
    }
}
