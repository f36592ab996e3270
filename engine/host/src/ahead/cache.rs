//! The answers that came early for one host, and how far to look next time.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::read::{Read, Replies};
use crate::{Account, Connection};

/// What something outside the run has changed is seen no later than this.
const LIFETIME: Duration = Duration::from_secs(2);
const FIRST_WINDOW: usize = 32;
const WIDEST_WINDOW: usize = 128;

/// All that an answer depends on, besides the read and the host's state.
#[derive(Clone)]
pub(crate) struct Asker {
    pub connection: Arc<Connection>,
    pub account: Account,
    pub environment: Vec<(String, String)>,
}

impl PartialEq for Asker {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.connection, &other.connection)
            && (&self.account, &self.environment) == (&other.account, &other.environment)
    }
}

/// No later than when the answers were true.
#[derive(Clone, Copy)]
pub(crate) struct Moment {
    pub epoch: u64,
    pub time: Instant,
}

pub struct Cache(Mutex<State>);

struct State {
    kept: Vec<Kept>,
    /// How many tasks to guess at. `None` for good, once a guess has held a request up.
    window: Option<usize>,
}

struct Kept {
    asker: Asker,
    moment: Moment,
    replies: Replies,
    used: HashSet<Read>,
}

impl Default for Cache {
    fn default() -> Self {
        Self(Mutex::new(State { kept: Vec::new(), window: Some(FIRST_WINDOW) }))
    }
}

impl Cache {
    /// The answers to all of the reads, or to none.
    pub(crate) fn answer(&self, asker: &Asker, reads: &[Read]) -> Option<Replies> {
        let (mut state, calm) = (self.0.lock(), asker.connection.network().changes.calm());
        let is_stale = |kept: &mut Kept| {
            Some(kept.moment.epoch) != calm || kept.moment.time.elapsed() > LIFETIME
        };
        let stale: Vec<_> = state.kept.extract_if(.., is_stale).collect();
        if stale.iter().any(Kept::was_wasted) {
            // In a large fleet the first answers of a task may age while its last hosts log in.
            let has_only_aged = stale.iter().all(|kept| Some(kept.moment.epoch) == calm);
            state.window = state.window.map(|window| if has_only_aged { window / 4 } else { 0 });
        }
        let kept = state.kept.iter_mut().find(|kept| kept.asker == *asker)?;
        let replies = kept.replies.subset(reads)?;
        kept.used.extend(reads.iter().cloned());
        Some(replies)
    }

    pub(crate) fn keep(&self, asker: &Asker, moment: Moment, replies: Replies) {
        let mut state = self.0.lock();
        let replaced: Vec<_> = state.kept.extract_if(.., |kept| kept.asker == *asker).collect();
        if replaced.iter().any(Kept::was_wasted) {
            state.window = state.window.map(|window| window / 8);
        }
        state.kept.push(Kept { asker: asker.clone(), moment, replies, used: HashSet::new() });
    }

    /// It doubles with each use, so a host that needs no changes is soon read far ahead.
    pub(crate) fn window(&self) -> usize {
        let mut state = self.0.lock();
        let Some(window) = &mut state.window else { return 0 };
        std::mem::replace(window, (*window * 2 + 1).min(WIDEST_WINDOW))
    }

    /// After one change, the next tasks will probably have their own, which would waste any guess.
    pub(crate) fn expect_changes(&self) {
        let mut state = self.0.lock();
        state.window = state.window.map(|_| 0);
    }

    pub(crate) fn give_up(&self) {
        self.0.lock().window = None;
    }
}

impl Kept {
    fn was_wasted(&self) -> bool {
        self.used.len() * 2 < self.replies.len()
    }
}
