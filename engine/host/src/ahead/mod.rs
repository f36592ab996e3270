//! Look-ahead: the reads of coming tasks travel with an earlier request, and are kept for them.
//!
//! A guess only decides what is asked early. A task still makes its own plan, and gets a kept
//! answer only to the very read that it makes, and only while [`Changes`](crate::Changes) knows of nothing since.

mod cache;
mod layer;

use std::sync::Arc;

pub use cache::Cache;
use cache::{Guessed, Moment};
use converge_ops::Question;
use futures::future::BoxFuture;
pub(crate) use layer::{Prefetch, Role};
use parking_lot::Mutex;

use crate::login::Login;
use crate::pool::Asker;
use crate::read::Read;

/// Knows what a host is to do next.
pub trait Foresight: Send + Sync {
    /// Plans up to `count` of the coming tasks and loop items, each with a reader of `guesses`.
    fn foresee<'a>(&'a self, count: usize, guesses: &'a Guesses) -> BoxFuture<'a, ()>;
}

pub struct LookAhead {
    pub cache: Arc<Cache>,
    pub foresight: Box<dyn Foresight>,
    /// Whether the task's command is its last step, and no other host has one under way. Guesses
    /// then ride behind it.
    pub rides: bool,
}

/// The reads that coming tasks would start with.
pub struct Guesses {
    asker: Asker,
    login: Arc<Login>,
    reads: Mutex<Vec<Read>>,
}

/// Stands in for a host while one task is planned. It notes the first read, and answers none.
pub(crate) struct Rehearsal {
    pub login: Arc<Login>,
    first: Mutex<Option<Vec<Read>>>,
}

impl Rehearsal {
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
    async fn gather(asker: &Asker, login: Arc<Login>, ahead: &LookAhead) -> Guessed {
        let count @ 1.. = ahead.cache.window() else { return Guessed::default() };
        let guesses = Self { asker: asker.clone(), login, reads: Mutex::default() };
        ahead.foresight.foresee(count, &guesses).await;
        Guessed { reads: guesses.reads.into_inner(), is_renewal: false }
    }

    /// `None` for another connection, account or environment.
    pub(crate) fn rehearsal_for(&self, asker: &Asker) -> Option<Arc<Rehearsal>> {
        (*asker == self.asker).then(|| Rehearsal::new(self.login.clone()))
    }

    pub(crate) fn add(&self, rehearsal: &Rehearsal) {
        let first = rehearsal.take().filter(|reads| reads.iter().all(can_be_early));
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
