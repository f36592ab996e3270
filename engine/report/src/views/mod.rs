//! The ways to show a run.

mod ad_hoc;
mod live;
mod messages;
mod ping;
mod plain;
mod records;

pub(crate) use ad_hoc::AdHoc;
use std::collections::HashMap;
use std::sync::Arc;

use converge_run::Event;
use converge_run::TaskInfo;
pub(crate) use live::Live;
pub(crate) use messages::Messages;
pub(crate) use ping::Ping;
pub(crate) use plain::Plain;
pub(crate) use records::Records;

use crate::Console;

pub(crate) trait View: Send {
    fn show(&mut self, event: &Event<'_>, console: &Console);

    /// Prints what it has been holding back, since closing words follow.
    fn settle(&mut self, _console: &Console) {}

    /// There will be no more events.
    fn finish(&mut self) {}
}

/// A view that writes to a console of its own.
pub(crate) struct Diverted<V>(pub V, pub Console);

impl<V: View> View for Diverted<V> {
    fn show(&mut self, event: &Event<'_>, _: &Console) {
        self.0.show(event, &self.1);
    }
}

/// Each task's number by its address. Holding the task keeps the address its own.
#[derive(Default)]
pub(crate) struct TaskNumbers(HashMap<usize, (usize, Arc<TaskInfo>)>);

impl TaskNumbers {
    pub fn of(&mut self, task: &Arc<TaskInfo>) -> usize {
        let next = self.0.len() + 1;
        self.0.entry(Arc::as_ptr(task).addr()).or_insert_with(|| (next, task.clone())).0
    }
}

/// The first few names, and how many more there are.
pub fn some_of<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    const SHOWN: usize = 6;
    let mut names = names.into_iter();
    let first: Vec<_> = names.by_ref().take(SHOWN).map(|name| name.as_ref().to_owned()).collect();
    match names.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}

/// A task's name and place.
pub(crate) fn label(task: &converge_run::TaskInfo) -> String {
    match crate::place(&task.span) {
        place if place.is_empty() => task.name.clone(),
        place => format!("{}  ({place})", task.name),
    }
}

/// A line of a running command.
pub(crate) fn printed(host: &str, line: &str) -> String {
    format!("{host} | {}", converge_lang::secrets::mask(line))
}
