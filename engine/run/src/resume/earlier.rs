//! How far each host had got in the run that is being continued.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use converge_host::Machine;
use converge_lang::secrets;

use super::UnknownCommands;
use super::digest::Digest;
use super::record::{Attempt, HostEvent, Item, Record, Role, Step};
use super::stored::Stored;

#[derive(Clone, Default)]
pub(super) struct Earlier {
    pub tracks: BTreeMap<String, Track>,
    /// The machines that each name led to, and when it first did.
    pub machines: BTreeMap<String, Vec<(Machine, u64)>>,
    /// The cached facts that each host began with.
    pub cached: BTreeMap<String, Stored>,
    /// By a machine's address: what each host's tasks set out to change there. Several names, or
    /// delegation, may lead to one.
    touched: BTreeMap<String, BTreeMap<String, BTreeSet<String>>>,
}

/// What the run itself did on a machine after one of a host's steps.
pub(super) struct Afterwards {
    /// When that ended.
    pub at: u64,
    pub is_touched: bool,
    /// Whether it was begun, and may have ended only after the run did.
    pub is_open: bool,
}

#[derive(Clone, Default)]
pub(super) struct Track {
    pub steps: VecDeque<Step>,
    /// How many have been taken from their front.
    pub taken: usize,
    /// How many steps came before a failure that nothing has rescued.
    stopped_after: Option<usize>,
    /// Of the loop that did not end.
    pub items: Vec<Item>,
    /// What was begun and did not end well.
    pub open: Vec<(Attempt, Outcome)>,
    /// When the host was last heard of.
    pub at: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Outcome {
    Unknown,
    /// It failed, or the user has asked for it to be repeated.
    Due,
    /// The user has said that it is done.
    Skipped,
}

impl Earlier {
    pub fn add(&mut self, record: Record) {
        match record {
            Record::Host { name, at, event } => {
                if let HostEvent::Began(Attempt { address, marks, .. }) = &event {
                    let hosts = self.touched.entry(address.clone()).or_default();
                    hosts.entry(name.clone()).or_default().extend(marks.touched.iter().cloned());
                }
                let track = self.tracks.entry(name).or_default();
                if !matches!(event, HostEvent::Redone(..)) {
                    track.at = at;
                }
                track.add(event);
            }
            Record::Machine { name, at, machine } => {
                self.machines.entry(name).or_default().push((machine, at));
            }
            Record::Cached { name, facts } => _ = self.cached.entry(name).or_insert(facts),
            Record::Secret(secret) => secrets::hide(&secret),
            Record::Resumed(unknown) => {
                for track in self.tracks.values_mut() {
                    track.resume(unknown);
                }
            }
        }
    }

    /// After the host's steps that have been taken so far, as far as it concerns one thing.
    pub fn afterwards(
        &self,
        host: &str,
        address: &str,
        is_it: impl Fn(&str) -> bool,
    ) -> Option<Afterwards> {
        let has_it = |touched: &BTreeSet<String>| touched.iter().any(|touched| is_it(touched));
        let is_open = |track: &Track| track.open.iter().any(|(it, _)| has_it(&it.marks.touched));
        let own = self.tracks.get(host)?;
        let mut later = (own.steps.iter().map(|step| &step.marks))
            .chain(own.items.iter().map(|item| &item.marks));
        let is_touched = is_open(own) || later.any(|marks| has_it(&marks.touched));
        let mut found = Afterwards { at: own.at, is_touched, is_open: is_open(own) };
        for (name, touched) in self.touched.get(address).into_iter().flatten() {
            if let Some(other) = self.tracks.get(name).filter(|_| name != host) {
                found.at = found.at.max(other.at);
                found.is_touched |= has_it(touched);
                found.is_open |= is_open(other);
            }
        }
        Some(found)
    }

    /// The hosts of each command that may or may not have done its work, by the task's name.
    pub fn unknown_commands(&self) -> BTreeMap<&str, BTreeSet<&str>> {
        let mut unknown = BTreeMap::<_, BTreeSet<_>>::new();
        for (host, track) in &self.tracks {
            for (attempt, outcome) in &track.open {
                if *outcome == Outcome::Unknown && attempt.marks.is_command {
                    unknown.entry(&*attempt.name).or_default().insert(&**host);
                }
            }
        }
        unknown
    }

    /// Whether some of it comes from version 1, which did not note what a task used.
    pub fn lacks_inputs(&self) -> bool {
        self.tracks.values().any(|track| {
            let steps = track.steps.iter().map(|step| &step.wording);
            steps.chain(track.items.iter().map(|it| &it.wording)).any(|it| it.keywords.is_none())
        })
    }

    /// A host, and a task of `rescue` or `always` that changed it after its failure.
    pub fn changed_after_failure(&self) -> Option<(&str, &str)> {
        self.tracks.iter().find_map(|(host, track)| {
            let mut later = track.steps.iter().skip(track.stopped_after?);
            // `changed_when: false` is usual on a clean-up.
            let changing = later.find(|step| {
                (step.changed || step.marks.is_command)
                    && !step.has_failed
                    && step.role == Role::Task
            });
            Some((&**host, &*changing?.name))
        })
    }
}

impl Track {
    fn add(&mut self, event: HostEvent) {
        match event {
            HostEvent::Began(attempt) => {
                self.close(attempt.task, |item| item == attempt.item);
                self.open.push((attempt, Outcome::Unknown));
            }
            HostEvent::Failed { task, item } => {
                // A single change that failed has left nothing behind.
                self.open.retain(|(attempt, _)| {
                    let is_single = attempt.marks.touched.len() == 1 && !attempt.marks.is_command;
                    (attempt.task, attempt.item) != (task, item) || !is_single
                });
                for (attempt, outcome) in &mut self.open {
                    if (attempt.task, attempt.item) == (task, item) {
                        *outcome = Outcome::Due;
                    }
                }
            }
            HostEvent::Item(item) => {
                self.close(item.wording.text, |open| open == Some(item.value));
                self.items.extend(self.stopped_after.is_none().then_some(item));
            }
            HostEvent::Step(step) => self.add_step(step),
            HostEvent::Redone(place, step) => {
                if let Some(old) = self.steps.get_mut(place).filter(|_| !step.has_failed) {
                    *old = step;
                }
            }
            HostEvent::Stopped => _ = self.stopped_after.get_or_insert(self.steps.len()),
            HostEvent::Rescued => (self.stopped_after, self.items, self.open) = Default::default(),
        }
    }

    fn add_step(&mut self, step: Step) {
        if !step.has_failed {
            // An attempt at a task that has been edited since ends with it too.
            self.open.retain(|(attempt, outcome)| {
                !attempt.is_of(&step.wording)
                    && (*outcome != Outcome::Skipped || step.role == Role::Aside)
            });
        }
        if self.stopped_after.is_none() && step.is_loop && step.role != Role::Aside {
            self.items.clear();
        }
        self.steps.push_back(step);
    }

    fn close(&mut self, task: Digest, is_item: impl Fn(Option<Digest>) -> bool) {
        self.open.retain(|(attempt, _)| attempt.task != task || !is_item(attempt.item));
    }

    fn resume(&mut self, unknown: UnknownCommands) {
        if let Some(count) = self.stopped_after.take() {
            self.steps.truncate(count);
        }
        for (attempt, outcome) in &mut self.open {
            *outcome = match (*outcome, unknown) {
                (Outcome::Unknown, UnknownCommands::Skip) if attempt.marks.is_command => {
                    Outcome::Skipped
                }
                (Outcome::Skipped, UnknownCommands::Ask | UnknownCommands::Skip) => {
                    Outcome::Skipped
                }
                _ => Outcome::Due,
            };
        }
    }
}
