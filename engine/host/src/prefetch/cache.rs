//! The answers that came early for one host, and how far to look next time.

use std::time::{Duration, Instant};

use foldhash::HashSet;
use parking_lot::Mutex;

use crate::pool::Requester;
use crate::read::{Read, Replies};

/// What something outside the run has changed is seen no later than this.
const LIFETIME: Duration = Duration::from_millis(250);
const FIRST_WINDOW: usize = 32;
const WIDEST_WINDOW: usize = 128;
/// So many reads cost hardly more than one.
const FEWEST_RENEWED: usize = 32;

/// No later than when the answers were true.
#[derive(Clone, Copy)]
pub(crate) struct Moment {
    pub epoch: u64,
    pub time: Instant,
}

pub struct Cache(Mutex<State>);

struct State {
    kept: Vec<Kept>,
    /// What has only grown too old, and is still a good guess.
    aged: Option<Kept>,
    /// How many tasks to guess at. `None` for good, once a guess has held a request up.
    window: Option<usize>,
}

/// Reads to send early.
#[derive(Default)]
pub(crate) struct GuessedReads {
    /// In the order of their tasks.
    pub reads: Vec<Read>,
    /// Whether they have been answered before, and then aged.
    pub is_renewal: bool,
}

struct Kept {
    requester: Requester,
    moment: Moment,
    guessed: GuessedReads,
    replies: Replies,
    used: HashSet<Read>,
}

impl Default for Cache {
    fn default() -> Self {
        Self(Mutex::new(State { kept: Vec::new(), aged: None, window: Some(FIRST_WINDOW) }))
    }
}

impl Cache {
    /// When the first of its answers grows too old, if any is still young enough.
    pub fn expiry(&self) -> Option<Instant> {
        let (state, now) = (self.0.lock(), Instant::now());
        state.kept.iter().map(|kept| kept.moment.time + LIFETIME).filter(|end| *end > now).min()
    }

    /// The answers to all of the reads, or to none.
    pub(crate) fn answer(&self, requester: &Requester, reads: &[Read]) -> Option<Replies> {
        let mut state = self.0.lock();
        state.drop_stale(requester.changes().idle_epoch());
        let kept = state.kept.iter_mut().find(|kept| kept.requester == *requester)?;
        let replies = kept.replies.subset(reads)?;
        kept.used.extend(reads.iter().cloned());
        Some(replies)
    }

    /// The guesses that aged unused, if all of `reads` are among them, and so may be kept too. In a large
    /// fleet a host's turn may come too late, and asking again is much cheaper than guessing again.
    pub(crate) fn renew(&self, requester: &Requester, reads: &[Read]) -> Option<GuessedReads> {
        let mut state = self.0.lock();
        let is_fitting = |aged: &Kept| {
            aged.requester == *requester && reads.iter().all(|read| aged.replies.has(read))
        };
        let aged = state.aged.take().filter(is_fitting).filter(|_| state.window.is_some())?;
        let is_hopeless = aged.guessed.is_renewal && aged.was_wasted();
        let mut left = aged.guessed.reads;
        left.retain(|read| !aged.used.contains(read) && !reads.contains(read));
        if is_hopeless {
            left.truncate(FEWEST_RENEWED.max(left.len() / 2));
            state.window = state.window.map(|window| window / 2);
        }
        (!left.is_empty()).then_some(GuessedReads { reads: left, is_renewal: true })
    }

    pub(crate) fn keep(
        &self,
        requester: &Requester,
        moment: Moment,
        guessed: GuessedReads,
        replies: Replies,
    ) {
        let mut state = self.0.lock();
        let replaced: Vec<_> =
            state.kept.extract_if(.., |kept| kept.requester == *requester).collect();
        if replaced.iter().any(Kept::was_wasted) {
            state.window = state.window.map(|window| window / 8);
        }
        state.kept.push(Kept {
            requester: requester.clone(),
            moment,
            guessed,
            replies,
            used: HashSet::default(),
        });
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

impl State {
    fn drop_stale(&mut self, idle_epoch: Option<u64>) {
        let is_outdated = |kept: &mut Kept| Some(kept.moment.epoch) != idle_epoch;
        let outdated: Vec<_> = self.kept.extract_if(.., is_outdated).collect();
        if outdated.iter().any(Kept::was_wasted) {
            self.window = self.window.map(|_| 0);
        }
        self.aged = self.kept.extract_if(.., |kept| kept.moment.time.elapsed() > LIFETIME).last();
    }
}

impl Kept {
    fn was_wasted(&self) -> bool {
        self.used.len() * 2 < self.replies.len()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use converge_lang::warnings::{LegacyForms, Warnings};
    use converge_ops::{Answer, Question};

    use super::*;
    use crate::pool::Pool;
    use crate::{Account, BackendChoice, Coordinator, Endpoint, Network};

    fn read(number: usize) -> Read {
        Read::Path(number.to_string(), Question::Content)
    }

    /// A cache with answers of this age to the first `count` reads.
    fn filled(count: usize, age: Duration, is_renewal: bool) -> (Cache, Requester) {
        let network = Network::new(Warnings::collected(LegacyForms::Warn).0);
        let run = Arc::new(Coordinator::new(network));
        let moment =
            Moment { epoch: run.changes.idle_epoch().unwrap(), time: Instant::now() - age };
        let pool = Arc::new(Pool::new(Endpoint::Local("/".into()), BackendChoice::Native, run));
        let requester = Requester { pool, account: Account::Login, environment: Vec::new() };
        let (cache, reads) = (Cache::default(), (0..count).map(read).collect::<Vec<_>>());
        let replies =
            reads.iter().map(|read| (read.clone(), Ok(Answer::Content("".into())))).collect();
        cache.keep(&requester, moment, GuessedReads { reads, is_renewal }, replies);
        (cache, requester)
    }

    /// What would be asked again with a read that has no answer.
    fn renewed((cache, requester): &(Cache, Requester), number: usize) -> Option<Vec<Read>> {
        assert!(cache.answer(requester, &[read(number)]).is_none());
        cache.renew(requester, &[read(number)]).map(|guessed| guessed.reads)
    }

    #[test]
    fn an_aged_answer_is_never_given_but_asked_for_again() {
        let (young, requester) = filled(3, Duration::ZERO, false);
        assert!(young.expiry().is_some() && young.answer(&requester, &[read(0)]).is_some());
        let aged = filled(3, LIFETIME * 2, false);
        assert_eq!(aged.0.expiry(), None);
        assert_eq!(renewed(&aged, 0), Some(vec![read(1), read(2)]));
    }

    #[test]
    fn guesses_are_not_renewed_after_a_change_or_when_they_were_wrong() {
        let changed = filled(3, LIFETIME * 2, false);
        drop(changed.1.changes().begin());
        assert_eq!(renewed(&changed, 0), None);
        assert_eq!(renewed(&filled(3, LIFETIME * 2, false), 7), None);
    }

    #[test]
    fn renewals_that_age_unused_get_shorter() {
        let count = |is_renewal| renewed(&filled(201, LIFETIME * 2, is_renewal), 0).unwrap().len();
        assert_eq!([count(false), count(true)], [200, 100]);
    }
}
