//! Prefetch: the reads of coming tasks travel with an earlier request, and are kept for them.
//!
//! A guess only decides what is asked early. A task still makes its own plan, and gets a kept
//! answer only to the very read that it makes, and only while [`Changes`](crate::Changes) knows of nothing since.

mod cache;
mod layer;

use std::sync::Arc;

pub use cache::Cache;
use cache::{GuessedReads, Moment};
use converge_ops::Question;
use futures::future::BoxFuture;
pub(crate) use layer::{Prefetch, Role};
use parking_lot::Mutex;

use crate::login::Login;
use crate::pool::Requester;
use crate::read::Read;

/// Knows what a host is to do next.
pub trait Upcoming: Send + Sync {
    /// Plans up to `count` of the coming tasks and loop items, each with a reader of `guesses`.
    fn guess<'a>(&'a self, count: usize, guesses: &'a Guesses) -> BoxFuture<'a, ()>;
}

pub struct Prefetching {
    pub cache: Arc<Cache>,
    pub upcoming: Box<dyn Upcoming>,
    /// Whether the task's command is its last step, and no other host has one under way. Guesses
    /// then ride behind it.
    pub trails_command: bool,
}

/// The reads that coming tasks would start with.
pub struct Guesses {
    requester: Requester,
    login: Arc<Login>,
    reads: Mutex<Vec<Read>>,
}

/// Stands in for a host while one task is planned. It notes the first read, and answers none.
pub(crate) struct Recorder {
    pub login: Arc<Login>,
    first: Mutex<Option<Vec<Read>>>,
}

impl Recorder {
    pub fn new(login: Arc<Login>) -> Arc<Self> {
        Arc::new(Self { login, first: Mutex::default() })
    }

    pub fn take(&self) -> Option<Vec<Read>> {
        self.first.lock().take()
    }

    pub fn note(&self, reads: Vec<Read>) {
        self.first.lock().get_or_insert(reads);
    }
}

impl Guesses {
    async fn gather(
        requester: &Requester,
        login: Arc<Login>,
        prefetching: &Prefetching,
    ) -> GuessedReads {
        let count @ 1.. = prefetching.cache.window() else { return GuessedReads::default() };
        let guesses = Self { requester: requester.clone(), login, reads: Mutex::default() };
        prefetching.upcoming.guess(count, &guesses).await;
        GuessedReads { reads: guesses.reads.into_inner(), is_renewal: false }
    }

    /// `None` for another connection, account or environment.
    pub(crate) fn recorder_for(&self, requester: &Requester) -> Option<Arc<Recorder>> {
        (*requester == self.requester).then(|| Recorder::new(self.login.clone()))
    }

    pub(crate) fn add(&self, recorder: &Recorder) {
        let first = recorder.take().filter(|reads| reads.iter().all(can_be_early));
        self.reads.lock().extend(first.unwrap_or_default());
    }
}

/// A folder may be huge, and the kernel's files change by themselves, or by being read.
fn can_be_early(read: &Read) -> bool {
    match read {
        Read::Path(_, Question::Entries { .. }) | Read::Clock => false,
        Read::Path(path, _) | Read::Matches(path, _) => {
            !["/proc/", "/sys/", "/dev/"].iter().any(|folder| path.starts_with(folder))
        }
        Read::Probe(command) => !command.waits_its_turn,
        Read::Program(_) | Read::Account(..) | Read::Accounts(_) | Read::Unit(..) => true,
    }
}
