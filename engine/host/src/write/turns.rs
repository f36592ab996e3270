//! Tasks that share a connection, as delegated ones do, write each file one at a time.
//!
//! Otherwise two could pass their checks together, and the later rename would undo the earlier.

use std::sync::{Arc, Weak};

use foldhash::HashMap;
use parking_lot::Mutex;
use tokio::sync::OwnedMutexGuard;

type Queue = tokio::sync::Mutex<()>;

/// By path.
#[derive(Default)]
pub(crate) struct Turns(Mutex<HashMap<String, Weak<Queue>>>);

pub(crate) struct Turn {
    pub path: String,
    _held: OwnedMutexGuard<()>,
}

impl Turns {
    /// `before_waiting` is awaited only if another task has the turn.
    pub async fn take(&self, path: &str, before_waiting: impl Future<Output = ()>) -> Turn {
        let queue = self.queue(path);
        let held = match queue.clone().try_lock_owned() {
            Ok(held) => held,
            Err(_) => {
                before_waiting.await;
                queue.lock_owned().await
            }
        };
        Turn { path: path.to_owned(), _held: held }
    }

    fn queue(&self, path: &str) -> Arc<Queue> {
        let mut queues = self.0.lock();
        queues.retain(|_, queue| queue.strong_count() > 0);
        let queue = queues.get(path).and_then(Weak::upgrade).unwrap_or_default();
        queues.insert(path.to_owned(), Arc::downgrade(&queue));
        queue
    }
}
