//! How far each host had got in the run that is being continued.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use converge_host::Machine;
use converge_lang::secrets;

use super::digest::Digest;
use super::record::{Attempt, HostEvent, Item, Record, Role, Step};

#[derive(Default)]
pub(super) struct Earlier {
    pub tracks: BTreeMap<String, Track>,
    /// The machines that each name led to, and when it first did.
    pub machines: BTreeMap<String, Vec<(Machine, u64)>>,
}

#[derive(Default)]
pub(super) struct Track {
    pub steps: VecDeque<Step>,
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
                let track = self.tracks.entry(name).or_default();
                track.at = at;
                track.add(event);
            }
            Record::Machine { name, at, machine } => {
                self.machines.entry(name).or_default().push((machine, at));
            }
            Record::Secret(secret) => secrets::hide(&secret),
            Record::Resumed { skips_unknown } => {
                for track in self.tracks.values_mut() {
                    track.resume(skips_unknown);
                }
            }
        }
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

    /// A host, and a task of `rescue` or `always` that changed it after its failure.
    pub fn changed_after_failure(&self) -> Option<(&str, &str)> {
        self.tracks.iter().find_map(|(host, track)| {
            let mut later = track.steps.iter().skip(track.stopped_after?);
            let changing =
                later.find(|step| step.changed && !step.has_failed && step.role == Role::Task);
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
            HostEvent::Stopped => _ = self.stopped_after.get_or_insert(self.steps.len()),
            HostEvent::Rescued => (self.stopped_after, self.items, self.open) = Default::default(),
        }
    }

    fn add_step(&mut self, step: Step) {
        if !step.has_failed {
            self.close(step.wording.text, |_| true);
        }
        if self.stopped_after.is_none() && step.is_loop && step.role != Role::Aside {
            self.items.clear();
        }
        self.steps.push_back(step);
    }

    fn close(&mut self, task: Digest, is_item: impl Fn(Option<Digest>) -> bool) {
        self.open.retain(|(attempt, _)| attempt.task != task || !is_item(attempt.item));
    }

    fn resume(&mut self, skips_unknown: bool) {
        if let Some(count) = self.stopped_after.take() {
            self.steps.truncate(count);
        }
        for (attempt, outcome) in self.open.iter_mut().filter(|open| open.1 == Outcome::Unknown) {
            let is_skipped = skips_unknown && attempt.marks.is_command;
            *outcome = if is_skipped { Outcome::Skipped } else { Outcome::Due };
        }
    }

    /// Whether something that came after the steps taken so far set out to change this.
    pub fn touches_later(&self, is_it: impl Fn(&str) -> bool) -> bool {
        let marks = (self.steps.iter().map(|step| &step.marks))
            .chain(self.items.iter().map(|item| &item.marks))
            .chain(self.open.iter().map(|(attempt, _)| &attempt.marks));
        marks.flat_map(|marks| &marks.touched).any(|touched| is_it(touched))
    }
}
