//! Continuing a run that failed.
//!
//! A run keeps a trail of what each task gave on each host. The next one goes through the same plays
//! and takes results from that trail while there are any, so includes, batches, variables and
//! notifications all come about as they did.

mod done;
mod saved;
mod store;

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::sync::Arc;

use converge_lang::{Diagnostic, Kind, Node, Result, json, secrets};
use converge_project::HostName;
use converge_project::playbook::{Action, Task};
pub(crate) use done::Done;
use parking_lot::Mutex;
pub use saved::Saved;
pub use store::Store;

use crate::TaskResult;
use crate::task::Finished;

/// These change nothing on a host, and what they give cannot be stored, so they simply run again.
const RUN_AGAIN: [&str; 3] = ["include_vars", "add_host", "group_by"];

pub(crate) struct Trail(Mutex<State>);

#[derive(Default)]
struct State {
    is_kept: bool,
    play: usize,
    tracks: HashMap<(usize, HostName), Track>,
    /// Those of the run that this one continues.
    earlier: HashMap<(usize, HostName), Track>,
    /// The tasks that failed somewhere, and so may be edited: in this run, and in that one.
    failed: HashSet<Wording>,
    editable: HashSet<Wording>,
    wordings: HashMap<usize, (Arc<Task>, Wording)>,
    /// By host and name.
    owed_handlers: BTreeSet<(String, String)>,
    run_handlers: BTreeSet<(String, String)>,
}

/// One host's way through one play.
#[derive(Clone, Default)]
struct Track {
    steps: VecDeque<(Wording, Done)>,
    /// How many steps came before a failure that nothing has rescued.
    failed_after: Option<usize>,
    /// The items that the last loop got done.
    items: Vec<(String, Done)>,
    is_complete: bool,
}

/// A task as it is written, by which it is known again.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Wording {
    file: Arc<str>,
    text: Arc<str>,
}

pub(crate) enum Replay {
    Done(Box<Finished>),
    /// The host has finished the play, and this task is new.
    Passed,
    Due,
}

impl State {
    fn track(&mut self, host: &HostName) -> &mut Track {
        self.tracks.entry((self.play, host.clone())).or_default()
    }

    fn wording(&mut self, task: &Arc<Task>) -> Wording {
        self.wordings
            .entry(Arc::as_ptr(task).addr())
            .or_insert_with(|| (task.clone(), Wording::of(task)))
            .1
            .clone()
    }
}

impl Wording {
    fn of(task: &Task) -> Self {
        let file = task.span.file();
        let text = file.and_then(|file| file.text().get(task.span.range())).unwrap_or_default();
        // A span runs up to the next task, and an implicit task has that of its whole play or role.
        let mut lines: Vec<_> = text.lines().collect();
        while lines
            .pop_if(|line| line.trim().is_empty() || line.trim_start().starts_with('#'))
            .is_some()
        {}
        let is_implicit =
            matches!(&task.action, Action::Module(call) if call.span.range() == task.span.range());
        match file.filter(|_| !is_implicit) {
            Some(file) => {
                Self { file: file.path().to_string_lossy().into(), text: lines.join("\n").into() }
            }
            None => Self { file: "".into(), text: task.action.name().into() },
        }
    }
}

impl Trail {
    pub fn new(is_kept: bool) -> Self {
        Self(Mutex::new(State { is_kept, ..State::default() }))
    }

    pub fn stop(&self) {
        let mut state = self.0.lock();
        (state.is_kept, state.tracks, state.earlier) = Default::default();
    }

    pub fn next_play(&self) {
        self.0.lock().play += 1;
    }

    pub fn is_kept(&self, task: &Task) -> bool {
        self.0.lock().is_kept && has_result(&task.action)
    }

    /// The one of the hosts that is to run a task for all: the one that did before, if any.
    pub fn single<'a>(&self, hosts: &'a [HostName], task: &Arc<Task>) -> &'a [HostName] {
        let state = &mut *self.0.lock();
        let wording = (!state.earlier.is_empty()).then(|| state.wording(task));
        let has_run = |host: &HostName| {
            let next = state
                .earlier
                .get(&(state.play, host.clone()))
                .and_then(|track| track.steps.front());
            next.is_some_and(|(next, _)| Some(next) == wording.as_ref())
        };
        let is_open = |host: &HostName| {
            state.earlier.get(&(state.play, host.clone())).is_none_or(|track| !track.is_complete)
        };
        &hosts[hosts.iter().position(has_run).or(hosts.iter().position(is_open)).unwrap_or(0)..]
            [..1]
    }

    pub fn replay(&self, host: &HostName, task: &Arc<Task>) -> Result<Replay> {
        let state = &mut *self.0.lock();
        if state.earlier.is_empty() || !has_result(&task.action) {
            return Ok(Replay::Due);
        }
        let wording = state.wording(task);
        let Some(Track { steps, is_complete, .. }) =
            state.earlier.get_mut(&(state.play, host.clone()))
        else {
            return Ok(Replay::Due);
        };
        let edited = steps
            .iter()
            .take_while(|(step, _)| state.editable.contains(step) && *step != wording)
            .count();
        let reach = if *is_complete { steps.len() } else { edited + 1 };
        let found = steps
            .iter()
            .take(reach)
            .position(|(step, _)| *step == wording)
            .or((edited > 0).then_some(0));
        match found.and_then(|at| steps.drain(..=at).next_back()) {
            Some((_, done)) => Ok(Replay::Done(done.into_finished().into())),
            None if *is_complete => Ok(Replay::Passed),
            None if steps.is_empty() => Ok(Replay::Due),
            None => Err(edited_refusal(&format!(
                "{host} had got past this place, and did not run this task there"
            ))
            .at(&task.span)),
        }
    }

    pub fn add(&self, host: &HostName, task: &Arc<Task>, done: Done) {
        let state = &mut *self.0.lock();
        if !done.is_replayed()
            && let Some(earlier) = state.earlier.get_mut(&(state.play, host.clone()))
        {
            earlier.items.clear();
        }
        let wording = state.wording(task);
        let track = state.track(host);
        track.steps.push_back((wording, done));
        if track.failed_after.is_none() {
            track.items.clear();
        }
    }

    /// What an item of the loop that failed gave, unless the task's arguments were edited since.
    pub fn earlier_item(&self, host: &HostName, item: (&Action, &Node)) -> Option<Finished> {
        let state = &mut *self.0.lock();
        let items = &mut state.earlier.get_mut(&(state.play, host.clone()))?.items;
        let key = item_key(item)?;
        Some(items.remove(items.iter().position(|(known, _)| *known == key)?).1.into_finished())
    }

    pub fn add_item(&self, host: &HostName, item: (&Action, &Node), finished: &Finished) {
        let mut state = self.0.lock();
        let went_well =
            !finished.result.failed && !finished.result.unreachable && finished.result.was_applied
                || finished.result.is_replayed;
        if state.is_kept && went_well && state.track(host).failed_after.is_none() {
            state
                .track(host)
                .items
                .extend(item_key(item).map(|key| (key, Done::with_values(finished))));
        }
    }

    pub fn conclude(
        &self,
        host: &HostName,
        task: &Arc<Task>,
        result: &TaskResult,
        is_handler: bool,
    ) {
        let state = &mut *self.0.lock();
        let has_failed = (result.failed || result.unreachable) && !result.ignored;
        if has_failed && state.is_kept {
            let wording = state.wording(task);
            state.failed.insert(wording);
        }
        if is_handler {
            let handlers =
                if has_failed { &mut state.owed_handlers } else { &mut state.run_handlers };
            handlers.insert(handler_key(host, task));
        }
    }

    pub fn fail(&self, host: &HostName) {
        let mut state = self.0.lock();
        let track = state.track(host);
        track.failed_after.get_or_insert(track.steps.len());
    }

    /// Those of the hosts that have no open failure.
    pub fn well(&self, hosts: &[HostName]) -> Vec<HostName> {
        let mut state = self.0.lock();
        hosts.iter().filter(|host| state.track(host).failed_after.is_none()).cloned().collect()
    }

    pub fn rescue(&self, host: &HostName) {
        let mut state = self.0.lock();
        let track = state.track(host);
        (track.failed_after, track.items) = Default::default();
    }

    pub fn complete(&self, host: &HostName) {
        let mut state = self.0.lock();
        let track = state.track(host);
        (track.failed_after, track.is_complete) = (None, true);
    }

    pub fn owe_handlers(&self, host: &HostName, handlers: Vec<Arc<Task>>) {
        self.0.lock().owed_handlers.extend(handlers.iter().map(|task| handler_key(host, task)));
    }
}

fn has_result(action: &Action) -> bool {
    match action {
        Action::Module(call) => {
            call.module.is_none_or(|module| !RUN_AGAIN.contains(&module.short_name()))
        }
        action => matches!(action, Action::Templated(_)),
    }
}

fn item_key((action, item): (&Action, &Node)) -> Option<String> {
    let Action::Module(call) = action else { return None };
    let parts = vec![(&call.name).into(), call.args.unrendered().into(), item.unrendered()];
    Some(json::dump(&parts.into(), &json::Style::default()))
}

fn handler_key(host: &HostName, task: &Task) -> (String, String) {
    (host.to_string(), secrets::mask(&task.qualified(&task.plain_name())).into_owned())
}

fn edited_refusal(what: &str) -> Diagnostic {
    Diagnostic::new(Kind::Usage, format!("cannot resume, since an earlier task has been edited: {what}"))
        .hint("only the task that failed, and later ones, may change; take the edit back, or start a new run")
}
