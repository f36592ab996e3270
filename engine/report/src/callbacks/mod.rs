//! What Ansible's callback plugins do. The common ones are written here, and the others run with Python.

mod bridge;
mod json;
mod retry_file;
mod times;

use std::os::unix::net::UnixStream;

use converge_lang::{Diagnostic, Map, Value, map, secrets};
use converge_project::Settings;
use converge_project::playbook::Project;
use converge_run::{Counters, Options, Recap, TaskInfo, TaskResult};

use crate::views::{AdHoc, View};
use crate::{Console, Display, Format};
use bridge::Bridge;
use times::{Profile, Subject, Timer};

const HOMES: [&str; 3] = ["ansible.builtin.", "ansible.legacy.", "ansible.posix."];

#[derive(Default)]
pub(crate) struct Chosen {
    /// Takes the place of converge's own view.
    pub printing: Option<Box<dyn View>>,
    pub others: Vec<Box<dyn View>>,
    /// Whether Python is among the others, which may print across a progress line.
    pub has_python: bool,
    /// The line to that Python.
    pub line: Option<UnixStream>,
}

pub(crate) struct Occasion<'a> {
    pub project: &'a Project,
    pub options: &'a Options,
    pub playbooks: &'a [String],
    pub display: Display,
    pub format: Format,
}

pub(crate) fn choose(occasion: &Occasion, console: &Console) -> Chosen {
    let (settings, may_print) = (&*occasion.project.settings, !console.prints_json());
    let (mut chosen, mut with_python) = (Chosen::default(), Vec::new());
    let mut printing = Some(&*settings.stdout_callback).filter(|_| may_print);
    let ad_hoc = |format| Some(Box::new(AdHoc { display: occasion.display, format }) as _);
    match printing
        .take_if(|name| ["default", "json", "minimal", "oneline"].contains(&short(name)))
        .map(short)
    {
        Some("json") => chosen.printing = Some(Box::new(json::Json::new(settings))),
        Some("minimal") => chosen.printing = ad_hoc(Format::AdHoc),
        Some("oneline") => chosen.printing = ad_hoc(Format::OneLine),
        _ => {}
    }
    for name in &settings.callbacks_enabled {
        match native(short(name), settings, occasion.format) {
            Some(view) => chosen.others.extend(may_print.then_some(view)),
            None => with_python.push(name.clone()),
        }
    }
    for name in occasion.project.python().automatic_callbacks() {
        if !with_python.contains(&name) && printing != Some(&name) {
            with_python.push(name);
        }
    }
    if printing.is_some() || !with_python.is_empty() {
        add_python(&mut chosen, occasion, printing, &with_python, may_print);
    }
    if settings.retry_files_enabled {
        chosen.others.push(Box::new(retry_file::RetryFile::new(settings)));
    }
    chosen
}

fn short(name: &str) -> &str {
    HOMES.iter().find_map(|home| name.strip_prefix(home)).unwrap_or(name)
}

fn native(name: &str, settings: &Settings, format: Format) -> Option<Box<dyn View>> {
    Some(match name {
        "profile_tasks" => Box::new(Profile::new(Subject::Tasks, settings, format)),
        "profile_roles" => Box::new(Profile::new(Subject::Roles, settings, format)),
        "timer" => Box::new(Timer::default()),
        _ => return None,
    })
}

fn add_python(
    chosen: &mut Chosen,
    occasion: &Occasion,
    printing: Option<&str>,
    others: &[String],
    may_print: bool,
) {
    let python = occasion.project.python();
    let started = python.start_callbacks(printing, others, bridge::about(occasion), may_print);
    chosen.line = started.as_ref().ok().and_then(|callbacks| callbacks.line());
    match started {
        Ok(callbacks) if callbacks.prints => {
            chosen.printing = Some(Box::new(Bridge::new(callbacks, occasion.display)))
        }
        Ok(callbacks) => {
            chosen.others.push(Box::new(Bridge::new(callbacks, occasion.display)));
            chosen.has_python = true;
        }
        Err(error) => {
            occasion.project.warnings().warn(Diagnostic::hint(error, "the run goes on without"))
        }
    }
}

/// A result as callbacks get it, masked.
fn values(result: &TaskResult, task: &TaskInfo) -> Map {
    let mut values = map! { "changed" => result.changed };
    values.extend(crate::result::visible(result, &task.action));

    values
}

/// Under the names that callbacks know.
fn counters(recap: &Recap) -> Map {
    let of_host = |&Counters { ok, changed, unreachable, failed, skipped, rescued, ignored }| {
        map! {
            "changed" => changed, "failures" => failed, "ignored" => ignored, "ok" => ok,
            "rescued" => rescued, "skipped" => skipped, "unreachable" => unreachable,
        }
    };
    recap.hosts.iter().map(|(host, counters)| (host.clone(), of_host(counters))).collect()
}

/// The custom statistics of the whole run, and those of each host, masked.
pub(crate) fn statistics(recap: &Recap) -> (Map, Map) {
    let of_hosts = recap.statistics.of_hosts.iter();
    let of_hosts =
        of_hosts.map(|(host, values)| (host.clone(), Value::from(secrets::mask_map(values))));
    (secrets::mask_map(&recap.statistics.of_run), of_hosts.collect())
}

/// Such as `/srv/site.yml:12`.
fn path(span: &converge_lang::Span) -> String {
    let whole = span.to_string();
    whole.rsplit_once(':').map_or(&*whole, |(without_column, _)| without_column).to_owned()
}
