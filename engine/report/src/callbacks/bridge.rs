//! Events as messages for the callback plugins that run with Python.

use std::sync::Arc;

use converge_lang::{Map, Value, map, secrets, utf8};
use converge_project::playbook::{Action, Keyword, Task};
use converge_project::python::Callbacks;
use converge_project::{HostName, paths};
use converge_run::{Event, Status, TaskInfo, TaskResult};

use super::Occasion;
use crate::views::{TaskNumbers, View};
use crate::{Console, Display};

/// What an ad hoc command's playbook is called.
const AD_HOC: &str = "__adhoc_playbook__";

pub(super) struct Bridge {
    callbacks: Callbacks,
    display: Display,
    tasks: TaskNumbers,
}

/// The command line, under the names of Ansible's own parser.
pub(super) fn about(Occasion { project, options, playbooks, .. }: &Occasion) -> Map {
    let settings = &project.settings;
    let arguments = map! {
        "args" => playbooks.to_vec(),
        "become" => settings.r#become,
        "check" => options.check,
        "connection" => &settings.transport,
        "diff" => options.diff,
        "extra_vars" => Vec::<Value>::new(),
        "forks" => options.forks,
        "inventory" => settings.inventory.clone(),
        "remote_user" => settings.remote_user.clone(),
        "skip_tags" => options.tags.skip.clone(),
        "subset" => options.limits.first().or(options.target.as_ref()).cloned(),
        "tags" => options.tags.only.clone(),
        "verbosity" => options.verbosity,
    };
    map! { "arguments" => arguments, "extra_vars" => masked(&project.extra_vars) }
}

/// No task may have read them yet, so the secrets among them are found by their names.
fn masked(variables: &converge_lang::NodeMap) -> Map {
    let written = variables.unrendered();
    secrets::hide_by_names(&written.clone().into());
    secrets::mask_map(&written)
}

impl View for Bridge {
    fn show(&mut self, event: &Event<'_>, console: &Console) {
        if let Some((name, mut message)) = self.message(event, console) {
            message.set("event", name);
            self.callbacks.send(message);
        }
    }

    fn finish(&mut self) {
        self.callbacks.finish();
    }
}

impl Bridge {
    pub fn new(callbacks: Callbacks, display: Display) -> Self {
        Self { callbacks, display, tasks: TaskNumbers::default() }
    }

    fn message(&mut self, event: &Event<'_>, console: &Console) -> Option<(&'static str, Map)> {
        Some(match *event {
            Event::PlaybookStarted { name, .. } => {
                let path = if name.is_empty() { AD_HOC } else { name };
                let folder = paths::from_argument(path).parent().map(utf8::from_path);
                ("playbook_started", map! { "path" => path, "folder" => folder })
            }
            Event::PlayStarted { name, span, hosts, variables, .. } => (
                "play_started",
                map! { "name" => name, "path" => super::path(span), "hosts" => hosts.to_vec(), "vars" => variables.map(masked).unwrap_or_default() },
            ),
            Event::TaskStarted { task, hosts } => ("task_started", self.task(task, hosts)),
            Event::Retrying { task, host, retries_left } => {
                let values = map! { "attempts" => 0, "retries" => retries_left };
                let task = self.tasks.of(task);
                (
                    "retrying",
                    map! { "task" => task, "host" => host.clone(), "values" => values, "status" => "failed" },
                )
            }
            Event::ItemFinished { task, host, result } => {
                ("item_finished", self.result(task, host, result, console))
            }
            Event::HostFinished { task, host, result }
            | Event::Including { task, host, result } => {
                ("host_finished", self.result(task, host, result, console))
            }
            Event::Included { task, what, hosts, label } => {
                let task = self.tasks.of(task);
                (
                    "included",
                    map! { "task" => task, "what" => what, "hosts" => hosts.to_vec(), "label" => label },
                )
            }
            Event::NoHostsMatched => ("no_hosts_matched", Map::new()),
            Event::Halted { is_by_share, .. } => ("halted", map! { "is_by_share" => is_by_share }),
            Event::Prompting { name, options } => {
                let options = options.as_map().map(secrets::mask_map).unwrap_or_default();
                ("prompting", map! { "name" => name, "options" => options })
            }
            Event::Notified { handler, host } => {
                ("notified", self.task(handler, std::slice::from_ref(host)))
            }
            Event::JobPolled { host, id, .. } => {
                let values =
                    map! { "ansible_job_id" => id, "started" => true, "finished" => false };
                ("job_polled", map! { "host" => host.clone(), "values" => values })
            }
            Event::JobEnded { task, host, result } => {
                ("job_ended", self.result(task, host, result, console))
            }
            Event::PlaybookFinished { recap } => {
                let (of_run, mut custom) = super::statistics(recap);
                custom.extend((!of_run.is_empty()).then(|| ("_run".into(), of_run.into())));
                (
                    "playbook_finished",
                    map! { "hosts" => super::counters(recap), "custom" => custom },
                )
            }
            Event::Printed { .. } | Event::TaskFinished { .. } | Event::Verified { .. } => {
                return None;
            }
        })
    }

    fn task(&mut self, task: &Arc<TaskInfo>, hosts: &[HostName]) -> Map {
        let role = task.written.as_ref().and_then(|written| written.frame.role());
        let prefix = role.map(|role| format!("{} : ", role.name)).unwrap_or_default();
        let mut keywords = task.written.as_deref().map(keywords).unwrap_or_default();
        keywords.set("name", task.name.strip_prefix(&prefix).unwrap_or(&task.name));
        keywords.set("action", &task.action);
        let module = converge_contract::registry::find(&task.action);
        map! {
            "task" => self.tasks.of(task),
            "keywords" => keywords,
            "resolved_action" => module.map_or(&*task.action, |module| module.full_name()),
            "path" => super::path(&task.span),
            "role" => role.map(|role| vec![role.name.clone(), utf8::from_path(&role.path)]),
            "is_handler" => task.is_handler,
            "hosts" => hosts.to_vec(),
        }
    }

    fn result(
        &mut self,
        task: &Arc<TaskInfo>,
        host: &HostName,
        result: &TaskResult,
        console: &Console,
    ) -> Map {
        let mut values = super::values(result, task);
        values.set("_ansible_no_log", result.hidden);
        values.extend(result.is_message.then(|| ("_ansible_verbose_always".into(), true.into())));
        values
            .extend(result.label.clone().map(|label| ("_ansible_item_label".into(), label.into())));
        let diff = self.display.diff(result, console);
        if !diff.is_empty() {
            values.set("diff", map! { "prepared" => diff.join("\n") + "\n" });
        }
        let status = match result.status() {
            Status::Ok | Status::Changed => "ok",
            Status::Skipped => "skipped",
            Status::Failed => "failed",
            Status::Unreachable => "unreachable",
        };
        map! {
            "task" => self.tasks.of(task),
            "host" => host.clone(),
            "delegate" => result.delegate.clone(),
        "connection" => result.connection,
            "values" => values,
            "status" => status,
            "is_ignored" => result.ignored,
        }
    }
}

/// As they are written. Arguments are left out where `no_log` may apply, or the module takes a secret.
fn keywords(task: &Task) -> Map {
    let written = |keyword| task.frame.nearest_first(keyword).next().map(|node| node.unrendered());
    let is_hidden = written(Keyword::NoLog).is_some_and(|flag| flag.to_flag() != Some(false));
    let mut arguments = Map::new();
    if let (Action::Module(call), false) = (&task.action, is_hidden) {
        let is_public = |name: &Value| {
            let param = call.module.and_then(|module| module.signature.find(&name.to_string()));
            param.is_some_and(|param| !param.secret)
        };
        arguments = call.args.unrendered();
        arguments.retain(|name, _| is_public(name));
    }
    let tags = task.frame.accumulated(Keyword::Tags);
    map! {
        "args" => secrets::mask_map(&arguments),
        "ignore_errors" => written(Keyword::IgnoreErrors).and_then(|flag| flag.to_flag()),
        "loop" => task.repeat.as_ref().map(|_| vec![Value::Null]),
        "no_log" => is_hidden,
        "tags" => Value::from_iter(tags.iter().map(|tag| tag.unrendered().to_string())),
    }
}
