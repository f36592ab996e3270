//! Asking about a task that went on in the background.

mod async_status;

use crate::prelude::*;

pub fn modules() -> Vec<Declaration> {
    vec![declare::<async_status::AsyncStatus>()]
}
