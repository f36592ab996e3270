//! Prefetch: the reads of coming tasks travel with an earlier request, and are kept for them.
//!
//! A guess only decides what is asked early. A task still makes its own plan, and gets a kept
//! answer only to the very read that it makes, and only while [`Changes`](crate::Changes) knows of nothing since.

mod cache;
mod guesses;
mod layer;
mod riders;

use std::sync::Arc;

pub use cache::Cache;
use futures::future::BoxFuture;
pub(crate) use guesses::Recorder;
pub use guesses::{Guesses, Nearness};
pub(crate) use layer::{Prefetch, Role};

/// Knows what a host is to do next.
pub trait Upcoming: Send + Sync {
    /// Plans up to `count` of the coming tasks and loop items, each with a reader of `guesses`.
    fn guess<'a>(&'a self, count: usize, guesses: &'a Guesses) -> BoxFuture<'a, ()>;
}

pub struct Prefetching {
    pub cache: Arc<Cache>,
    pub upcoming: Box<dyn Upcoming>,
    /// Whether no other host has the task. Guesses can then ride behind its changes.
    pub is_alone: bool,
    /// Whether a command is all that the task does.
    pub is_one_command: bool,
}
