//! One module call on one host: plan, check, journal, apply.
//!
//! Ansible's tasks and Salt's states both come here. They differ in how they arrive at a [`Call`],
//! and in what they make of its [`TaskResult`].

mod call;
mod journal;
mod result;
mod secrets;

pub use call::{Call, Caller, Executed, Work};
pub use journal::{Journaling, journal_irreversible};
pub use result::{Status, TaskResult};
