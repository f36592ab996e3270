//! Scheduling, variable scopes and handlers. It emits [`Event`]s and never prints.
//!
//! `runner` goes through the plays, `play` takes a batch of hosts through one in lock step, and
//! `task` runs one task on one host.

mod acceptance;
mod direct;
mod endings;
mod event;
mod explain;
mod known_commands;
mod ledger;
mod options;
mod play;
mod recap;
mod resume;
mod runner;
pub mod saved_plan;
mod secrets;
mod slice;
mod state_files;
mod statistics;
mod task;
mod undo;
mod unknowns;
mod variables;

pub use acceptance::{Excuse, Tally};
pub use converge_execute::{Executed, Journaling, Status, TaskResult};
pub use direct::{Direct, Manner, Request, Resident, UpcomingReads};
pub use event::{Event, Observer, TaskInfo};
pub use explain::{Explanation, Mention};
pub use ledger::{Ledger, LedgerKind};
pub use options::{Options, UnknownPolicy};
pub use play::Preview;
pub use recap::{Counters, Recap};
pub use resume::{CommandLine, OwedHandler, Resuming, Saved, Store, UnknownCommands};
pub use runner::{Ending, Runner};
pub use slice::Slice;
pub use statistics::Statistics;
pub use undo::{UndoPreview, UndoRequest};
pub use variables::ANSIBLE_VERSION;
