//! Tasks that share a connection, as delegated ones do, write each file one at a time.
//!
//! Otherwise two could pass their checks together, and the later rename would undo the earlier.

use std::sync::{Arc, Weak};

use foldhash::HashMap;
use parking_lot::Mutex;
use tokio::sync::OwnedMutexGuard;

use super::Writer;

type Queue = tokio::sync::Mutex<()>;

/// By path.
#[derive(Default)]
pub(crate) struct Turns(Mutex<HashMap<String, Weak<Queue>>>);

pub(crate) struct Turn {
    path: String,
    _held: OwnedMutexGuard<()>,
}

impl Turns {
    fn queue(&self, path: &str) -> Arc<Queue> {
        let mut queues = self.0.lock();
        queues.retain(|_, queue| queue.strong_count() > 0);
        let queue = queues.get(path).and_then(Weak::upgrade).unwrap_or_default();
        queues.insert(path.to_owned(), Arc::downgrade(&queue));
        queue
    }
}

impl Writer {
    /// Keeps other tasks from writing the path until this one has written a file. A task that
    /// plans again takes its turn before it reads, and so cannot be overtaken a second time.
    pub async fn take_turn(&self, path: &str) {
        let session = self.session();
        if session.turn.lock().as_ref().is_some_and(|turn| turn.path == path) {
            return;
        }
        self.end_turn();
        let queue = session.asker.connection.turns.queue(path);
        let held = match queue.clone().try_lock_owned() {
            Ok(held) => held,
            Err(_) => {
                // The task whose turn it is may need a shell.
                session.return_shell().await;
                queue.lock_owned().await
            }
        };
        *session.turn.lock() = Some(Turn { path: path.to_owned(), _held: held });
    }

    pub fn end_turn(&self) {
        self.session().turn.lock().take();
    }
}
