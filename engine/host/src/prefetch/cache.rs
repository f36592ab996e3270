//! The answers that came early for one host, and how far to look next time.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use converge_ops::Question;
use foldhash::HashSet;
use parking_lot::Mutex;

use super::guesses::is_fleeting;
use super::riders::Repeats;
use crate::pool::Requester;
use crate::read::{Read, Replies};

/// For how long an answer is used, once it has arrived.
const LIFETIME: Duration = Duration::from_millis(250);
const FIRST_WINDOW: usize = 32;
const WIDEST_WINDOW: usize = 512;
const GROWTH: usize = 4;
/// How often the same tasks are guessed at again, for reads that follow from earlier answers.
const MOST_DEEPENINGS: usize = 4;
/// So many reads cost hardly more than one.
const FEWEST_RENEWED: usize = 32;
const MOST_RECENT: usize = 8;
/// In reads: enough for the folders on the way to a path.
const LARGEST_RECENT: usize = 16;

/// When answers arrived.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    pub epoch: u64,
    pub time: Instant,
}

pub struct Cache(Mutex<State>);

struct State {
    /// One for each requester.
    kept: Vec<Kept>,
    /// What has only grown too old, and is still a good guess.
    aged: Option<Kept>,
    /// Small answers that tasks have asked for themselves, such as about a folder that they share.
    recent: VecDeque<Answers>,
    repeats: Repeats,
    /// How many tasks to guess at. `None` for good, once a guess has held a request up.
    window: Option<usize>,
}

/// What to guess at.
#[derive(Clone, Default)]
pub(super) struct Scope {
    /// Of tasks and loop items.
    pub count: usize,
    /// The answers to the last guess at the same tasks.
    pub hints: Arc<Replies>,
    /// How many such guesses there have been.
    pub deepenings: usize,
}

/// Reads to send early.
#[derive(Default)]
pub(super) struct GuessedReads {
    /// In the order of their tasks.
    pub reads: Vec<Read>,
    pub count: usize,
    pub deepenings: usize,
    /// Whether they have been answered before, and then aged.
    pub is_renewal: bool,
}

pub(super) struct Answers {
    pub requester: Requester,
    pub moment: Moment,
    pub replies: Arc<Replies>,
}

struct Kept {
    answers: Answers,
    guessed: GuessedReads,
    used: HashSet<Read>,
}

impl Default for Cache {
    fn default() -> Self {
        let (kept, aged, recent, repeats) = Default::default();
        Self(Mutex::new(State { kept, aged, recent, repeats, window: Some(FIRST_WINDOW) }))
    }
}

impl Cache {
    /// When the first of its answers grows too old, if any is still young enough.
    pub fn expiry(&self) -> Option<Instant> {
        let (state, now) = (self.0.lock(), Instant::now());
        let ends = state.kept.iter().map(|kept| kept.answers.moment.time + LIFETIME);
        ends.filter(|end| *end > now).min()
    }

    /// The answers to all of the reads, or to none.
    pub(super) fn answer(&self, requester: &Requester, reads: &[Read]) -> Option<Replies> {
        let mut state = self.0.lock();
        state.drop_stale(requester.changes().idle_epoch());
        for kept in &mut state.kept {
            if let Some(replies) = kept.answers.to(requester, reads) {
                kept.used.extend(reads.iter().cloned());
                return Some(replies);
            }
        }
        state.recent.iter().find_map(|answers| answers.to(requester, reads))
    }

    /// The guesses that aged unused, if all of `reads` are among them, and so may be kept too. In a large
    /// fleet a host's turn may come too late, and asking again is much cheaper than guessing again.
    pub(super) fn renew(&self, requester: &Requester, reads: &[Read]) -> Option<GuessedReads> {
        let mut state = self.0.lock();
        let is_fitting = |aged: &mut Kept| {
            let Answers { requester: its, replies, .. } = &aged.answers;
            its == requester && reads.iter().all(|read| replies.has(read))
        };
        state.window?;
        let aged = state.aged.take_if(is_fitting)?;
        let is_hopeless = aged.guessed.is_renewal && aged.was_wasted();
        let mut left = aged.guessed.reads;
        left.retain(|read| is_cheap(read) && !aged.used.contains(read) && !reads.contains(read));
        if is_hopeless {
            left.truncate(FEWEST_RENEWED.max(left.len() / 2));
            state.window = state.window.map(|window| window / 2);
        }
        (!left.is_empty()).then_some(GuessedReads { reads: left, is_renewal: true, ..aged.guessed })
    }

    pub(super) fn keep(&self, answers: Answers, guessed: GuessedReads) {
        let mut state = self.0.lock();
        let is_replaced = |kept: &mut Kept| kept.answers.requester == answers.requester;
        let replaced: Vec<_> = state.kept.extract_if(.., is_replaced).collect();
        if guessed.deepenings == 0 && replaced.iter().any(Kept::was_wasted) {
            state.window = state.window.map(|window| window / (GROWTH * GROWTH));
        }
        state.kept.push(Kept { answers, guessed, used: HashSet::default() });
    }

    /// Adds to the answers that arrived at `time`. They all count as having arrived with the last.
    pub(super) fn keep_late(&self, time: Instant, late: Replies, waited: Duration) {
        let mut state = self.0.lock();
        let mut all = state.kept.iter_mut().map(|kept| &mut kept.answers);
        if let Some(answers) = all.find(|answers| answers.moment.time == time) {
            answers.moment.time += waited;
            Arc::make_mut(&mut answers.replies).extend(late);
        }
    }

    /// Whether the answers to a task's own reads are worth [keeping](Self::keep_recent).
    pub(super) fn takes_as_recent(reads: &[Read]) -> bool {
        let is_small = |read: &Read| {
            matches!(
                read,
                Read::Account(..) | Read::Path(_, Question::Stat { .. } | Question::Access)
            )
        };
        reads.len() <= LARGEST_RECENT
            && reads.iter().all(|read| is_small(read) && !is_fleeting(read))
    }

    pub(super) fn keep_recent(&self, answers: Answers) {
        let mut state = self.0.lock();
        state.recent.truncate(MOST_RECENT - 1);
        state.recent.push_front(answers);
    }

    pub(super) fn note_asked(&self, replies: &Replies) {
        self.0.lock().repeats.note(replies);
    }

    pub(super) fn repeats(&self) -> Vec<Read> {
        self.0.lock().repeats.reads()
    }

    /// For a task's first read. It grows with each use, so a host that needs no changes is soon read
    /// far ahead.
    pub(super) fn next_scope(&self) -> Scope {
        let mut state = self.0.lock();
        let Some(window) = &mut state.window else { return Scope::default() };
        let count = std::mem::replace(window, (*window * GROWTH + 1).min(WIDEST_WINDOW));
        Scope { count, ..Scope::default() }
    }

    /// For a later read. The tasks that were last guessed at probably have such a one too.
    pub(super) fn deeper_scope(&self, requester: &Requester) -> Scope {
        let mut state = self.0.lock();
        let State { kept, aged, .. } = &mut *state;
        let last = kept.iter_mut().chain(aged).find(|it| it.answers.requester == *requester);
        let Some(last) = last.filter(|last| last.guessed.deepenings < MOST_DEEPENINGS) else {
            return Scope::default();
        };
        last.guessed.deepenings += 1;
        let GuessedReads { count, deepenings, .. } = last.guessed;
        Scope { count, hints: last.answers.replies.clone(), deepenings }
    }

    /// For behind a change: the next task will ask in any case.
    pub(super) fn nearest_scope(&self) -> Scope {
        Scope { count: usize::from(self.0.lock().window.is_some()), ..Scope::default() }
    }

    /// After one change, the next tasks will probably have their own, which would waste any guess.
    pub(super) fn expect_changes(&self) {
        let mut state = self.0.lock();
        state.window = state.window.map(|_| 0);
    }

    pub(super) fn give_up(&self) {
        self.0.lock().window = None;
    }
}

impl State {
    fn drop_stale(&mut self, idle_epoch: Option<u64>) {
        let is_outdated = |answers: &Answers| Some(answers.moment.epoch) != idle_epoch;
        let outdated: Vec<_> = self.kept.extract_if(.., |it| is_outdated(&it.answers)).collect();
        if outdated.iter().any(Kept::was_wasted) {
            self.window = self.window.map(|_| 0);
        }
        self.aged = self.kept.extract_if(.., |kept| kept.answers.has_aged()).last();
        self.recent.retain(|answers| !is_outdated(answers) && !answers.has_aged());
    }
}

impl Answers {
    fn to(&self, requester: &Requester, reads: &[Read]) -> Option<Replies> {
        (self.requester == *requester).then(|| self.replies.subset(reads))?
    }

    fn has_aged(&self) -> bool {
        self.moment.time.elapsed() > LIFETIME
    }
}

impl Kept {
    fn was_wasted(&self) -> bool {
        self.used.len() * 2 < self.answers.replies.len()
    }
}

fn is_cheap(read: &Read) -> bool {
    !matches!(read, Read::Probe(_) | Read::Path(_, Question::Entries { .. }))
}

#[cfg(test)]
mod tests {
    use converge_lang::warnings::{LegacyForms, Warnings};
    use converge_ops::Answer;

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
        let answers = Answers { requester: requester.clone(), moment, replies: Arc::new(replies) };
        cache.keep(answers, GuessedReads { reads, count, deepenings: 0, is_renewal });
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
    fn the_same_tasks_are_guessed_at_only_so_often() {
        let (cache, requester) = filled(3, Duration::ZERO, false);
        let counts = [(); 6].map(|()| cache.deeper_scope(&requester).count);
        assert_eq!(counts, [3, 3, 3, 3, 0, 0]);
    }

    #[test]
    fn renewals_that_age_unused_get_shorter() {
        let count = |is_renewal| renewed(&filled(201, LIFETIME * 2, is_renewal), 0).unwrap().len();
        assert_eq!([count(false), count(true)], [200, 100]);
    }
}
