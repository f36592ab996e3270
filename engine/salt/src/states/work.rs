//! What a state function works with: its step, and the host.

use std::cell::{Cell, RefCell};
use std::path::Path;
use std::sync::Arc;

use converge_contract::{Effect, Failure, Result};
use converge_host::read::{Query, Read};
use converge_host::write::STALE;
use converge_host::{Command, HostError, Output};
use converge_lang::{Map, Value, map, secrets};
use converge_modules::files::FileContent;
use converge_run::{Coming, Manner, TaskInfo, TaskResult};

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
    coming: Coming,
    /// What the module calls add to the step's report.
    record: RefCell<TaskResult>,
    /// The host's files that the state has taken content from.
    sources: RefCell<Vec<String>>,
    /// Whether it has taken content from a private file of the roots.
    has_private_source: Cell<bool>,
    /// If set, the host is not reached, and the first read is noted here.
    rehearsal: Option<RefCell<Vec<Read>>>,
}

impl<'a> Work<'a> {
    pub fn new(
        minion: &'a Minion,
        steps: &'a [Step],
        step: &'a Step,
        task: Arc<TaskInfo>,
        is_test: bool,
        coming: Coming,
        has_fresh_lists: &'a Cell<bool>,
    ) -> Self {
        Self {
            minion,
            steps,
            step,
            is_test,
            has_fresh_lists,
            task,
            coming,
            record: RefCell::default(),
            sources: RefCell::default(),
            has_private_source: Cell::default(),
            rehearsal: None,
        }
    }

    /// The same circumstances, to find out what another step manages.
    pub fn for_step(&self, step: &'a Step) -> Self {
        let (task, coming) = (self.task.clone(), self.coming.clone());
        Self::new(self.minion, self.steps, step, task, true, coming, self.has_fresh_lists)
    }

    /// What the state would ask first, so that look-ahead can ask it early.
    pub fn first_reads(mut self) -> Vec<Read> {
        self.rehearsal = Some(RefCell::default());
        _ = (self.step.state.run)(&self);
        self.rehearsal.map(RefCell::into_inner).unwrap_or_default()
    }

    /// Fails in a rehearsal, which must have no effect of any kind.
    pub fn in_earnest(&self) -> Result<()> {
        if self.rehearsal.is_some() {
            Err(Failure::new("this is only a rehearsal"))
        } else {
            Ok(())
        }
    }

    pub fn read<Q: Query>(&self, query: Q) -> Result<Q::Answer> {
        self.rehearsal.iter().for_each(|reads| query.list_reads(&mut reads.borrow_mut()));
        self.in_earnest()?;
        Ok(self.minion.host.read(query, self.coming.clone())?)
    }

    pub fn ask(&self, command: Command, manner: &Manner) -> Result<Output> {
        self.in_earnest()?;
        self.minion.host.ask(command, manner)
    }

    /// Calls a module, which in a dry run only plans. Arguments that are null are left out.
    pub fn call(&self, module: &str, arguments: Map) -> Result<TaskResult> {
        self.call_as(module, arguments, &Manner::default())
    }

    pub fn call_as(&self, module: &str, arguments: Map, manner: &Manner) -> Result<TaskResult> {
        let result = self.invoke(Some(&self.task), module, arguments, manner)?;
        let mut record = self.record.borrow_mut();
        if !result.values.flag("stale") {
            record.effects.extend_from_slice(&result.effects);
        }
        record.was_applied |= result.was_applied;
        record.shows_diff |= result.shows_diff && self.shows_changes();
        succeeded(result)
    }

    /// Makes a change that the state has decided on. A dry run does not fail over what an earlier
    /// state has yet to make.
    pub fn change(&self, module: &str, arguments: Map) -> Result<()> {
        match self.call(module, arguments) {
            Err(failure) if !self.is_test || failure.unreachable || self.rehearsal.is_some() => {
                Err(failure)
            }
            _ => Ok(()),
        }
    }

    /// Writes an edit of `old`, or with `None` removes the file. If another program has changed
    /// that since, the state is run again.
    pub fn rewrite(&self, path: &str, old: &[u8], new: Option<Vec<u8>>) -> Result<()> {
        let (sha256, content) = (FileContent::bytes(old).sha256, new.map(Value::from_bytes));
        self.change(
            "converge_rewrite",
            map! { "path" => path, "sha256" => sha256, "content" => content },
        )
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
    pub fn change_unless_stale(&self, name: &str, arguments: Map) -> Result<()> {
        self.change("command", arguments).map_err(|failure| {
            if failure.values.get("rc") != Some(&STALE.into()) {
                return failure;
            }
            Failure::from(HostError::Stale(name.into())).with("stale", true)
        })
    }

    /// What a call would do.
    pub fn foresee(&self, module: &str, arguments: Map) -> Result<TaskResult> {
        succeeded(self.invoke(
            None,
            module,
            arguments,
            &Manner { check: true, ..Manner::default() },
        )?)
    }

    /// A call that is no part of what the state manages, such as filling a cache.
    pub fn call_aside(&self, module: &str, arguments: Map) -> Result<TaskResult> {
        succeeded(self.invoke(Some(&self.task), module, arguments, &Manner::default())?)
    }

    fn invoke(
        &self,
        task: Option<&Arc<TaskInfo>>,
        module: &str,
        mut arguments: Map,
        manner: &Manner,
    ) -> Result<TaskResult> {
        self.in_earnest()?;
        arguments.retain(|_, value| !value.is_null());
        Ok(self.minion.host.call(
            task,
            module,
            arguments,
            &Manner { check: manner.check || self.is_test, ..manner.clone() },
        ))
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
        self.record.into_inner()
    }
}

pub(crate) fn succeeded(result: TaskResult) -> Result<TaskResult> {
    if !result.failed && !result.unreachable {
        return Ok(result);
    }
    let mut failure =
        Failure::new(result.values.get("msg").map(Value::to_string).unwrap_or_default());
    (failure.unreachable, failure.changed) = (result.unreachable, result.changed);
    (failure.diagnostic, failure.values) = (result.diagnostic, result.values);
    Err(failure)
}
