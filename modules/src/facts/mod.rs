//! Facts about a host, all gathered in one round trip.
//!
//! A [`Collector`](collector::Collector) is data: the files, paths and commands that it needs, and
//! a pure function from the [`Snapshot`](snapshot::Snapshot) of those to facts.

mod collector;
mod gather_facts;
mod hardware;
mod interpreter;
mod network;
mod setup;
mod snapshot;
mod subsets;
mod system;

pub use self::interpreter::Discovery;
pub use self::system::QualifiedName;
use crate::prelude::*;

pub fn modules() -> Vec<Declaration> {
    vec![declare::<gather_facts::GatherFacts>(), declare::<setup::Setup>()]
}
