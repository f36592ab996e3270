//! What a state function works with: its step, and the host.

use std::cell::{Cell, RefCell};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use converge_contract::{Declaration, Effect, Failure, Outcome, Plan, Result, Run, Task, registry};
use converge_host::read::{Query, Read};
use converge_host::write::STALE;
use converge_host::{Command, HostError, Output};
use converge_lang::{Map, NodeMap, Value, secrets};
use converge_modules::files::{FileContent, ManagedFile};
use converge_run::{Executed, Manner, Request, TaskInfo, TaskResult, UpcomingReads};
use futures::FutureExt;

use super::Verdict;
use crate::minion::Minion;
use crate::tree::Step;

pub(crate) struct Work<'a> {
    pub minion: &'a Minion,
    pub steps: &'a [Step],
    pub step: &'a Step,
    pub is_test: bool,
    /// Whether this run has updated the package lists, and changed no repository since.
    pub has_fresh_lists: &'a Cell<bool>,
    task: Arc<TaskInfo>,
    /// The name by which other steps watch it.
    label: String,
    /// Its arguments as the tree has them, before any slot is filled in.
    declared: Arc<NodeMap>,
    coming: UpcomingReads,
    /// What the module calls add to the step's report.
    record: Rc<RefCell<TaskResult>>,
    /// The step's name, once its slots are filled in.
    name: Rc<RefCell<String>>,
    /// The steps whose changes it reacts to.
    answers: RefCell<Vec<String>>,
    /// Whether it is only tried out, as for a `prereq`.
    is_trial: bool,
    /// The host's files that the state has taken content from.
    sources: RefCell<Vec<String>>,
    /// Whether it has taken content from a private file of the roots.
    has_private_source: Cell<bool>,
    /// If set, the host is not reached, and the first read is noted here.
    recorded: Option<RefCell<Vec<Read>>>,
}

impl<'a> Work<'a> {
    pub fn new(
        minion: &'a Minion,
        steps: &'a [Step],
        step: &'a Step,
        is_listener: bool,
        coming: UpcomingReads,
        has_fresh_lists: &'a Cell<bool>,
    ) -> Self {
        Self {
            minion,
            steps,
            step,
            is_test: minion.is_test,
            has_fresh_lists,
            task: step.task(is_listener),
            label: step.label(),
            declared: step.arguments.clone(),
            coming,
            record: Rc::default(),
            name: Rc::new(step.name.clone().into()),
            answers: RefCell::default(),
            is_trial: false,
            sources: RefCell::default(),
            has_private_source: Cell::default(),
            recorded: None,
        }
    }

    /// Changes nothing, not even what the rest of a dry run sees.
    pub fn into_trial(self) -> Self {
        Self { is_test: true, is_trial: true, ..self }
    }

    /// The same circumstances, to find out what another step manages.
    pub fn for_step(&self, step: &'a Step) -> Self {
        Self::new(self.minion, self.steps, step, false, self.coming.clone(), self.has_fresh_lists)
            .into_trial()
    }

    /// Another step that does this one's work, and is reported and journaled as part of it.
    pub fn with_step(&self, step: &'a Step) -> Self {
        Self {
            is_test: self.is_test,
            is_trial: self.is_trial,
            task: self.task.clone(),
            label: self.label.clone(),
            declared: self.declared.clone(),
            record: self.record.clone(),
            name: self.name.clone(),
            answers: self.answers.clone(),
            ..self.for_step(step)
        }
    }

    /// The same work, with another view of the host.
    pub fn for_minion(&self, minion: &'a Minion) -> Self {
        Self { minion, ..self.with_step(self.step) }
    }

    pub fn is_trial(&self) -> bool {
        self.is_trial
    }

    pub fn note_name(&self) {
        self.name.replace(self.step.name.clone());
    }

    pub fn name(&self) -> String {
        self.name.borrow().clone()
    }

    pub fn answer(&self, labels: impl Iterator<Item = String>) {
        self.answers.borrow_mut().extend(labels);
    }

    /// What the state would ask first, so that prefetch can ask it early.
    pub fn first_reads(mut self) -> Vec<Read> {
        self.recorded = Some(RefCell::default());
        _ = (self.step.state.run)(&self);
        self.recorded.map(RefCell::into_inner).unwrap_or_default()
    }

    /// Fails while reads are recorded, which must have no effect of any kind.
    pub fn in_earnest(&self) -> Result<()> {
        if self.recorded.is_some() {
            Err(Failure::new("reads are only being recorded"))
        } else {
            Ok(())
        }
    }

    pub fn read<Q: Query>(&self, query: Q) -> Result<Q::Answer> {
        if let Some(reads) = &self.recorded {
            query.list_reads(&mut reads.borrow_mut());
        }
        self.in_earnest()?;
        Ok(self.minion.host.read(query, self.coming.clone())?)
    }

    pub fn ask(&self, command: Command, manner: &Manner) -> Result<Output> {
        self.in_earnest()?;
        self.minion.host.ask(command, manner, self.coming.clone())
    }

    /// Calls a module, which in a dry run only plans. Arguments that are null are left out.
    pub fn call(&self, module: &str, arguments: Map) -> Result<TaskResult> {
        self.call_as(module, arguments, &Manner::default())
    }

    pub fn call_as(&self, module: &str, arguments: Map, manner: &Manner) -> Result<TaskResult> {
        self.record(self.invoke(module, arguments, self.request(manner))?)
    }

    /// Carries out what `plan` adds to an empty plan, which in a dry run changes nothing.
    pub fn carry_out<F>(&self, plan: impl FnOnce(Task, Plan) -> F) -> Result<TaskResult>
    where
        F: Future<Output = Result<Plan>> + Send + 'static,
    {
        self.in_earnest()?;
        let plan = |task| plan(task, Plan::new(Outcome::default())).boxed();
        self.record(self.minion.host.carry_out(self.request(&Manner::default()), plan)?)
    }

    fn record(&self, executed: Executed) -> Result<TaskResult> {
        let (mut record, result) = (self.record.borrow_mut(), &executed.result);
        if executed.failure.as_ref().is_none_or(|failure| failure.stale.is_none()) {
            record.effects.extend_from_slice(&result.effects);
        }
        record.was_applied |= result.was_applied;
        record.shows_diff |= result.shows_diff && self.shows_changes();
        drop(record);
        succeeded(executed)
    }

    /// Makes a change that the state has decided on.
    pub fn change(&self, module: &str, arguments: Map) -> Result<()> {
        self.excusing(self.call(module, arguments)).map(drop)
    }

    /// A dry run does not fail a change over what an earlier state has yet to make.
    pub fn excusing(&self, change: Result<TaskResult>) -> Result<TaskResult> {
        let is_dry_run = self.is_test && self.recorded.is_none();
        match change {
            Err(failure) if is_dry_run && !failure.unreachable => {
                self.minion.host.note_unknown(&self.task);
                Ok(TaskResult::default())
            }
            change => change,
        }
    }

    /// Writes an edit of `old`, or with `None` removes the file. If another program has changed
    /// that since, the state is run again.
    pub fn rewrite(&self, path: &str, old: &[u8], new: Option<Vec<u8>>) -> Result<()> {
        let (file, old) = (ManagedFile::new(path), FileContent::bytes(old));
        let edit = |task: Task, mut plan| async move {
            let found = task.host.read(file.inspect()).await?.edited_from(&old);
            match new {
                Some(new) => _ = found.write(&task, &mut plan, FileContent::bytes(new)).await?,
                None => _ = found.remove(&mut plan),
            }
            Ok(plan)
        };
        self.excusing(self.carry_out(edit)).map(drop)
    }

    /// Has `write` give a file new content. Returns whether that and the old may be shown.
    pub fn may_show(&self, write: impl FnOnce() -> Result<()>) -> Result<bool> {
        let earlier = self.record.borrow().effects.len();
        write()?;
        if secrets::shows_private_files() || !self.shows_changes() {
            return Ok(self.shows_changes());
        }
        if self.has_private_source.get() {
            return Ok(false);
        }
        let mut record = self.record.borrow_mut();
        let public =
            self.minion.host.public_files(&record.effects[earlier..], &self.sources.borrow());
        let is_public = !public.is_empty();
        record.public_files.extend(public);
        Ok(is_public)
    }

    /// Notes that content is taken from this file on the host.
    pub fn draw_on(&self, path: &str) {
        self.sources.borrow_mut().push(path.into());
    }

    /// The same for a file in the roots.
    pub fn draw_on_served(&self, path: &Path) {
        self.has_private_source
            .set(self.has_private_source.get() || secrets::is_private_file(path));
    }

    /// Runs a command that first makes sure of what the state has read about `name`. If it finds
    /// otherwise it exits with [`STALE`], and the state is run again.
    pub fn run_unless_stale(&self, name: &str, effect: Effect, command: Command) -> Result<()> {
        let name = name.to_owned();
        let run = Run::new(command, |output, outcome| match output.status {
            0 => Ok(outcome.changed(true)),
            STALE => Err(HostError::Stale(name).into()),
            _ => Err(Failure::new(output.complaint())),
        });
        let plan = |_, mut plan: Plan| async {
            plan.add([effect], run);
            Ok(plan)
        };
        self.carry_out(plan).map(drop)
    }

    /// What a call would do.
    pub fn predict(&self, module: &str, arguments: Map) -> Result<TaskResult> {
        succeeded(self.invoke(
            module,
            arguments,
            self.request(&Manner { check: true, ..Manner::default() }),
        )?)
    }

    /// A call that is no part of what the state manages, such as filling a cache.
    pub fn call_aside(&self, module: &str, arguments: Map) -> Result<TaskResult> {
        succeeded(self.invoke(
            module,
            arguments,
            Request { arguments: None, ..self.request(&Manner::default()) },
        )?)
    }

    fn invoke(&self, module: &str, mut arguments: Map, request: Request) -> Result<Executed> {
        let (host, module) = (&self.minion.host, find_module(module)?);
        arguments.retain(|_, value| !value.is_null());
        let is_plain = request.manner.user.is_none() && request.manner.environment.is_empty();
        if let Some(reads) = self.recorded.as_ref().filter(|_| is_plain) {
            reads.borrow_mut().extend(host.first_reads(module, &arguments));
        }
        self.in_earnest()?;
        host.call(module, &arguments, request)
    }

    fn request(&self, manner: &Manner) -> Request {
        Request {
            step: Some(self.task.clone()),
            arguments: Some(self.declared.clone()),
            manner: Manner { check: manner.check || self.is_trial, ..manner.clone() },
            coming: self.coming.clone(),
            notifies: Some(self.label.clone()),
            answers: self.answers.borrow().clone(),
            is_guarded: ["onlyif", "unless", "creates"]
                .iter()
                .any(|guard| self.declared.contains(guard)),
        }
    }

    /// The step's arguments under a module's names for them. `a=b` renames, and a plain word does not.
    pub fn pass(&self, names: &str) -> Map {
        let pairs =
            names.split_whitespace().map(|word| word.split_once('=').unwrap_or((word, word)));
        pairs.filter_map(|(own, theirs)| Some((theirs, self.step.get(own)?))).collect()
    }

    pub fn shows_changes(&self) -> bool {
        self.step.flag("show_changes", true)
            && self.step.flag("show_diff", true)
            && !self.minion.host.refuses_diffs()
    }

    pub fn expect_unknown(&self, what: String) {
        self.record.borrow_mut().effects.push(Effect::unknown(what));
    }

    /// The verdict for changes that were made, or in a dry run would be.
    pub fn changed(
        &self,
        changes: Map,
        done: impl Into<String>,
        would: impl Into<String>,
    ) -> Verdict {
        if self.is_test { Verdict::pending(would) } else { Verdict::unchanged(done) }.with(changes)
    }

    /// The same, where Salt's dry run lists no changes.
    pub fn changed_quietly(
        &self,
        changes: Map,
        done: impl Into<String>,
        would: impl Into<String>,
    ) -> Verdict {
        self.changed(if self.is_test { Map::new() } else { changes }, done, would)
    }

    pub fn verdict_of(&self, failure: &Failure) -> Verdict {
        let error = self.minion.explain(failure);
        self.record.borrow_mut().diagnostic =
            failure.diagnostic.clone().map(|error| error.at(&self.step.span));
        let said = failure
            .values
            .get("stderr")
            .map(Value::to_string)
            .filter(|said| !error.message.contains(said.trim()));
        Verdict::failed(
            said.map_or(error.message.clone(), |said| format!("{}\n{said}", error.message)),
        )
    }

    pub fn into_record(self) -> TaskResult {
        self.record.take()
    }
}

pub(crate) fn find_module(name: &str) -> Result<&'static Declaration> {
    registry::find(name).ok_or_else(|| Failure::new(format!("there is no module `{name}`")))
}

pub(crate) fn succeeded(Executed { result, failure, .. }: Executed) -> Result<TaskResult> {
    let Some(mut failure) = failure else { return Ok(result) };
    // The result's texts are free of secret parameters.
    failure.message = result.values.get("msg").map(Value::to_string).unwrap_or_default();
    failure.values = result.values;
    Err(failure)
}
