//! `stdout_callback = json`: the whole playbook as one document, at its end.

use std::sync::Arc;

use converge_lang::{Map, Span, Value, json, map};
use converge_project::Settings;
use converge_run::{Event, Recap, TaskInfo};

use crate::Console;
use crate::views::View;

pub(super) struct Json {
    indent: usize,
    shows_statistics: bool,
    plays: Vec<(Part, Vec<Task>)>,
    /// Of the parts so far.
    count: usize,
}

/// A play or a task.
struct Part {
    about: Map,
    start: String,
    end: Option<String>,
}

struct Task {
    info: Arc<TaskInfo>,
    part: Part,
    hosts: Map,
}

impl View for Json {
    fn show(&mut self, event: &Event<'_>, console: &Console) {
        match *event {
            Event::PlayStarted { name, span, .. } => {
                let part = self.part(name, span);
                self.plays.push((part, Vec::new()));
            }
            Event::TaskStarted { task, .. } => {
                let task = Task {
                    info: task.clone(),
                    part: self.part(&task.name, &task.span),
                    hosts: Map::new(),
                };
                if let Some((_, tasks)) = self.plays.last_mut() {
                    tasks.push(task);
                }
            }
            Event::HostFinished { task, host, result } => {
                let mut values = super::values(result, task);
                values.set("action", &task.action);
                let flags = [("failed", result.failed), ("skipped", result.skipped)];
                values.extend(
                    flags.iter().filter(|flag| flag.1).map(|flag| (flag.0.into(), true.into())),
                );
                self.add_result(task, host, values);
            }
            Event::Included { task, what, hosts, .. } => {
                for host in hosts {
                    self.add_result(
                        task,
                        host,
                        map! { "action" => &task.action, "changed" => false, "include" => what },
                    );
                }
            }
            Event::PlaybookFinished { recap } => console.line(&self.document(recap)),
            _ => {}
        }
    }
}

impl Json {
    pub fn new(settings: &Settings) -> Self {
        let (indent, shows_statistics) =
            (settings.json_indent.min(100), settings.show_custom_stats);
        Self { indent, shows_statistics, plays: Vec::new(), count: 0 }
    }

    fn part(&mut self, name: &str, span: &Span) -> Part {
        self.count += 1;
        let id = format!("{:08x}-0000-0000-0000-{:012x}", std::process::id(), self.count);
        Part {
            about: map! { "id" => id, "name" => name, "path" => super::path(span) },
            start: now(),
            end: None,
        }
    }

    fn add_result(&mut self, info: &Arc<TaskInfo>, host: &str, values: Map) {
        let Some((play, tasks)) = self.plays.last_mut() else { return };
        if let Some(task) = tasks.iter_mut().rfind(|task| Arc::ptr_eq(&task.info, info)) {
            task.hosts.set(host, values);
            (task.part.end, play.end) = (Some(now()), Some(now()));
        }
    }

    fn document(&self, recap: &Recap) -> String {
        let task =
            |task: &Task| map! { "task" => task.part.to_map(), "hosts" => task.hosts.clone() };
        let play = |(play, tasks): &(Part, Vec<Task>)| {
            map! { "play" => play.to_map(), "tasks" => Value::from_iter(tasks.iter().map(task)) }
        };
        let (of_run, of_hosts) =
            if self.shows_statistics { super::statistics(recap) } else { Default::default() };
        let document = map! {
            "custom_stats" => of_hosts,
            "global_custom_stats" => of_run,
            "plays" => Value::from_iter(self.plays.iter().map(play)),
            "stats" => super::counters(recap),
        };
        let layout = if self.indent > 0 {
            json::Style::indented(self.indent)
        } else {
            json::Style::default()
        };
        json::dump(&document.into(), &json::Style { sort_keys: true, ..layout })
    }
}

impl Part {
    fn to_map(&self) -> Map {
        let mut duration = map! { "start" => &self.start };
        duration.extend(self.end.as_ref().map(|end| ("end".into(), end.into())));
        let mut about = self.about.clone();
        about.set("duration", duration);
        about
    }
}

fn now() -> String {
    chrono::Utc::now().format("%Y-%m-%dT%H:%M:%S%.6fZ").to_string()
}
