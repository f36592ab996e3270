//! Makes a plan from what a dry run's calls would do, and from how its tasks end.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use converge_contract::{Effect, Failure};
use converge_host::Endpoint;
use converge_lang::{NodeMap, Result, Value, secrets};
use converge_project::{HostName, Inventory};
use parking_lot::Mutex;

use super::digest::{Digest, Key};
use super::format::{Heading, SavedPlan, Step, TaskName};
use super::{PlannedCall, change, inputs};
use crate::{Event, TaskInfo, TaskResult};

pub struct Recorder {
    key: Key,
    plan: Mutex<SavedPlan>,
}

impl Recorder {
    pub fn new(key: Key) -> Arc<Self> {
        Arc::new(Self { plan: Mutex::new(SavedPlan::new(&key)), key })
    }

    /// `read` names the files that the dry run read, and `sources` has all that the plan rests on.
    pub fn finish(
        &self,
        heading: Heading,
        read: Vec<String>,
        sources: &[(String, PathBuf)],
    ) -> Result<SavedPlan> {
        let mut plan = self.plan.lock().clone();
        (plan.heading, plan.read, plan.inputs) =
            (heading, read.into_iter().collect(), inputs::digests(sources, &self.key)?);
        // A later task may have made a secret of what an earlier one names.
        for task in plan.tasks.values_mut() {
            task.name = secrets::redact(&task.name);
        }
        for host in plan.hosts.values_mut() {
            for change in host.steps.values_mut().flat_map(|step| &mut step.changes) {
                change.what = secrets::redact(&change.what);
            }
            if !host.steps.values().any(|step| step.is_unknown) {
                host.reached.clear();
            }
        }
        Ok(plan)
    }

    /// An unknown task may use any of them, and so does not show that one has changed.
    pub(super) fn note_variables(&self, inventory: &Inventory, extra_vars: &NodeMap) {
        let (groups, mut all) = (inventory.groups(), BTreeMap::new());
        for (group, hosts) in groups.as_map().into_iter().flatten() {
            let hosts = BTreeSet::from_iter(hosts.one_or_many().iter().map(Value::to_string));
            all.insert(format!("the inventory's group `{group}`"), self.key.digest(hosts));
        }
        for host in inventory.host_names() {
            let layers = inventory.layers(host, &[]).unwrap_or_default();
            let texts = layers
                .iter()
                .flat_map(|layer| lasting(layer))
                .map(|(name, text)| format!("{name}={text}"));
            all.insert(format!("a variable of {host}"), self.key.digest(texts));
        }
        for (name, text) in lasting(extra_vars) {
            all.insert(format!("the extra variable `{name}`"), self.key.digest([text]));
        }
        self.plan.lock().variables = all;
    }

    pub(super) async fn note_call(&self, call: &PlannedCall<'_>) -> Result<(), Failure> {
        let endpoint = call.reader.endpoint();
        if call.delegate.is_none() && !matches!(endpoint, Endpoint::Local(_)) {
            let address = secrets::redact(&endpoint.address());
            self.plan
                .lock()
                .hosts
                .entry(call.host.to_string())
                .or_default()
                .address
                .get_or_insert(address);
        }
        if call.effects.is_empty() {
            return Ok(());
        }
        // What really runs in a dry run may find its work done the next time,
        // and a temporary file has another name each time.
        if !call.is_dry_run || call.module_name() == "tempfile" {
            self.note_unknown(call.host, call.task);
            return Ok(());
        }
        let changes = change::of_call(call, &self.key).await?;
        self.with_step(call.host, call.task, |step| {
            step.arguments.insert(arguments_digest(call.arguments, &self.key));
            step.changes.extend(changes);
        });
        Ok(())
    }

    pub(crate) fn note_unknown(&self, host: &HostName, task: &TaskInfo) {
        self.with_step(host, task, |step| {
            step.is_unknown = true;
            step.adds_hosts |=
                task.action.ends_with("add_host") || task.action.contains("include_");
        });
    }

    pub(crate) fn note_event(&self, event: &Event<'_>) {
        if let Event::HostFinished { task, host, result }
        | Event::ItemFinished { task, host, result } = event
        {
            self.plan
                .lock()
                .hosts
                .entry(host.to_string())
                .or_default()
                .reached
                .insert(task_id(task, &self.key));
            self.note_result(host, task, result);
        }
    }

    fn note_result(&self, host: &HostName, task: &TaskInfo, result: &TaskResult) {
        // A module that lacks what an earlier task brings may not get as far as its effects.
        let is_blank = result.changed && result.depends_on.is_some() && result.effects.is_empty();
        if result.is_unknown || is_blank {
            self.note_unknown(host, task);
        }
        if (result.failed || result.unreachable) && !result.ignored && !result.rescued {
            let message = result
                .values
                .get("msg")
                .filter(|_| !result.hidden)
                .map_or("it failed".into(), Value::to_string);
            self.with_step(host, task, |step| step.failure = Some(message));
        }
        if result.failed && (result.ignored || result.rescued) {
            self.with_step(host, task, |step| step.fails = true);
        }
        if result.changed && !result.was_applied {
            let reported =
                result.effects.iter().filter(|effect| matches!(effect, Effect::Reported(_)));
            let reported: Vec<_> =
                reported.map(|effect| change::reported(effect, result.hidden, &self.key)).collect();
            self.with_step(host, task, |step| {
                step.is_change = true;
                step.changes.extend(reported);
            });
        }
    }

    fn with_step(&self, host: &HostName, task: &TaskInfo, amend: impl FnOnce(&mut Step)) {
        let (id, mut plan) = (task_id(task, &self.key), self.plan.lock());
        let order = plan.tasks.len();
        plan.tasks.entry(id.clone()).or_insert_with(|| TaskName { order, ..name_of(task) });
        amend(plan.hosts.entry(host.to_string()).or_default().steps.entry(id).or_default());
    }
}

/// Each variable as text, but for those that only say how a job logs in.
fn lasting(variables: &NodeMap) -> BTreeMap<String, String> {
    let is_for_login = |name: &str| {
        name.starts_with("ansible_")
            && ["key_file", "_args", "pass", "password"].iter().any(|end| name.ends_with(end))
    };
    let texts = variables
        .unrendered()
        .into_iter()
        .map(|(name, value)| (name.to_string(), inputs::without_folder(&value.to_string())));
    texts.filter(|(name, _)| !is_for_login(name)).collect()
}

/// A playbook's task is known by its place, since its name may be rendered from what is unknown.
/// A state's place is in rendered text, and its name is its ID.
pub(super) fn task_id(task: &TaskInfo, key: &Key) -> Digest {
    match task.written {
        Some(_) => {
            key.digest([&task.action, &name_of(task).place, &task.span.range().start.to_string()])
        }
        None => key.digest([&task.action, &task.name]),
    }
}

pub(super) fn name_of(task: &TaskInfo) -> TaskName {
    let file = task.span.file().filter(|_| task.written.is_some());
    let place = file
        .zip(task.span.line_and_column())
        .map(|(file, (line, _))| format!("{}:{line}", inputs::name(file.path())));
    TaskName { name: task.name.clone(), place: place.unwrap_or_default(), order: 0 }
}

/// The project's own folder is left out, since the plan may be applied from another checkout.
pub(super) fn arguments_digest(arguments: &NodeMap, key: &Key) -> Digest {
    key.digest([inputs::without_folder(&Value::from(arguments.unrendered()).to_string())])
}
