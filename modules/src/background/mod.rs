//! The `async` and `poll` keywords, and `async_status`.

mod async_status;
mod job;

pub use job::{Launch, adapt};

use crate::prelude::*;

pub fn modules() -> Vec<Declaration> {
    vec![declare::<async_status::AsyncStatus>()]
}
