//! Look-ahead: the reads of coming tasks travel with an earlier request, and are kept for them.
//!
//! A guess only decides what is asked early. A task still makes its own plan, and gets a kept
//! answer only to the very read that it makes, and only while [`Changes`] knows of nothing since.

mod cache;
mod changes;

use std::sync::Arc;

pub use cache::Cache;
pub(crate) use cache::{Asker, Guessed, Moment};
pub use changes::{Change, Changes};
use futures::future::BoxFuture;
use parking_lot::Mutex;

use crate::read::Read;
use crate::session::{Role, Session};
use crate::{Login, Reader, Writer};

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
    pub fn note(&self, reads: Vec<Read>) {
        self.first.lock().get_or_insert(reads);
    }
}

impl Guesses {
    pub(crate) async fn gather(session: &Session, ahead: &LookAhead) -> Guessed {
        let count = ahead.cache.window();
        let (1.., Ok(login)) = (count, session.login().await) else { return Guessed::default() };
        let guesses = Self { asker: session.asker.clone(), login, reads: Mutex::default() };
        ahead.foresight.foresee(count, &guesses).await;
        Guessed { reads: guesses.reads.into_inner(), is_renewal: false }
    }

    /// Lets `plan` plan a task that has this access. Returns false, without calling it, for
    /// another connection, account or environment.
    pub async fn rehearse<F: Future<Output = ()>>(
        &self,
        access: &Writer,
        plan: impl FnOnce(Reader) -> F,
    ) -> bool {
        if access.session().asker != self.asker {
            return false;
        }
        let rehearsal = Arc::new(Rehearsal { login: self.login.clone(), first: Mutex::default() });
        plan(Reader(Arc::new(Session::new(
            self.asker.clone(),
            Role::Rehearsing(rehearsal.clone()),
        ))))
        .await;
        let first = rehearsal.first.lock().take();
        self.reads
            .lock()
            .extend(first.filter(|reads| reads.iter().all(can_be_early)).unwrap_or_default());
        true
    }
}

/// A folder may be huge, and the kernel's files change by themselves, or by being read.
fn can_be_early(read: &Read) -> bool {
    match read {
        Read::Entries { .. } => false,
        Read::Content { path } | Read::Digest { path, .. } | Read::Stat { path, .. } => {
            !["/proc/", "/sys/", "/dev/"].iter().any(|folder| path.starts_with(folder))
        }
        Read::Probe(command) => !command.waits_its_turn,
        _ => true,
    }
}
