//! The layer next to the back end: it sends guesses with a task's requests, and answers from them.

use std::sync::Arc;
use std::time::Instant;

use async_trait::async_trait;
use converge_ops as ops;
use foldhash::HashSet;
use parking_lot::Mutex;

use super::cache::{Answers, GuessedReads, Moment, Scope};
use super::{Cache, Guesses, Prefetching, Recorder};
use crate::backend::{Backend, Listener, Trailing, TrailingAnswers};
use crate::changes::Change;
use crate::command::{Command, Output};
use crate::error::{HostError, Result};
use crate::login::Login;
use crate::pool::{Borrowed, Loan, Requester};
use crate::read::{Layer, Query, Read, Replies};

pub(crate) struct Prefetch {
    pub loan: Loan,
    role: Role,
    stage: Mutex<Stage>,
    /// What rode behind the task's latest change, if that was a write.
    behind_write: Mutex<Option<Replies>>,
}

pub(crate) enum Role {
    Plain,
    Prefetching(Prefetching),
    Recording(Arc<Recorder>),
}

/// What travels behind a request.
#[derive(Default)]
struct Riders<'a> {
    /// The request's own reads, which need not be asked twice.
    own: &'a [Read],
    guessed: GuessedReads,
    sent: Vec<Read>,
}

/// How far the task has got.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Starting,
    Planning,
    /// Its reads may follow a wait now, and so get no kept answers.
    Changing,
}

#[async_trait]
impl Layer for Prefetch {
    async fn login(&self) -> Result<Arc<Login>> {
        match &self.role {
            Role::Recording(recorder) => Ok(recorder.login.clone()),
            _ => self.loan.login().await,
        }
    }

    async fn fetch(&self, reads: Vec<Read>) -> Result<Replies> {
        if reads.is_empty() {
            return Ok(Replies::default());
        }
        if reads.iter().any(Read::has_nul) {
            return Err(HostError::has_nul());
        }
        if let Role::Recording(recorder) = &self.role {
            return recorder.answer(reads).ok_or_else(only_recorded);
        }
        let stage = self.advance(Stage::Planning);
        let cache = self.cache().filter(|_| stage != Stage::Changing);
        if let Some(replies) = cache.and_then(|cache| cache.answer(self.requester(), &reads)) {
            return Ok(replies);
        }
        tracing::trace!(count = reads.len(), "read");
        match self.ask(&reads, cache, stage).await {
            // Only a read can be repeated without harm.
            Err(HostError::Lost(reason)) => {
                tracing::info!("{reason}; asking again");
                self.ask(&reads, None, stage).await
            }
            replies => replies,
        }
    }
}

impl Prefetch {
    pub fn new(requester: Requester, role: Role) -> Self {
        let (stage, behind_write) = (Mutex::new(Stage::Starting), Mutex::default());
        Self { loan: Loan::new(requester), role, stage, behind_write }
    }

    pub fn requester(&self) -> &Requester {
        &self.loan.requester
    }

    pub async fn run(&self, command: &Command, listener: Option<&Listener>) -> Result<Output> {
        let environment = &self.requester().environment;
        if command.has_nul() {
            return Err(HostError::has_nul());
        }
        self.begin_changing();
        let scope = match self.prefetching() {
            Some(it) if it.is_one_command && it.is_alone => it.cache.next_scope(),
            _ => Scope::default(),
        };
        let (mut backend, change) = self.loan.for_change().await?;
        let (epoch, mut riders) = (change.idle_epoch_after(), Riders::default());
        let trailing = self.guess(&**backend, scope, &mut riders);
        let ran = backend.run(command.to_op(environment), trailing, listener).await?;
        self.keep(riders.guessed, paired(riders.sent, ran.trailing_answers), epoch);
        Ok(ran.output.into())
    }

    /// The back end, for one request that changes files.
    pub async fn for_write(&self) -> Result<(Borrowed<'_>, Change)> {
        self.begin_changing();
        self.loan.for_change().await
    }

    /// One request that changes files. `journal` is called once its turn has come. If the task may
    /// end with it, `afterwards` has what that would read of the outcome.
    pub async fn write(
        &self,
        journal: impl FnOnce() -> Option<ops::JournalWork>,
        writes: Vec<ops::Write>,
        afterwards: Vec<Read>,
    ) -> Result<ops::Written> {
        let scope = match self.prefetching() {
            Some(it) if it.is_alone && !afterwards.is_empty() => it.cache.nearest_scope(),
            _ => Scope::default(),
        };
        let (mut backend, change) = self.for_write().await?;
        let epoch = change.idle_epoch_after();
        let mut riders = Riders { sent: afterwards.clone(), ..Riders::default() };
        let trailing = self.guess(&**backend, scope, &mut riders);
        let (written, trailing_answers) =
            backend.write_and_read(journal(), writes, trailing).await?;
        let early = paired(riders.sent, trailing_answers);
        *self.behind_write.lock() = early.as_ref().and_then(|all| all.subset(&afterwards));
        self.keep(riders.guessed, early, epoch);
        Ok(written)
    }

    /// The answer as of the task's latest change, if it rode behind that.
    pub fn answer_behind_write<Q: Query>(&self, query: &Q) -> Option<Q::Answer> {
        query.answer(&self.behind_write.lock().take()?).ok()
    }

    /// Fails while reads are only recorded.
    pub fn in_earnest(&self) -> Result<()> {
        let Role::Recording(recorder) = &self.role else { return Ok(()) };
        recorder.cut_off();
        Err(only_recorded())
    }

    /// Returns the stage before.
    fn advance(&self, to: Stage) -> Stage {
        let mut stage = self.stage.lock();
        let next = to.max(*stage);
        std::mem::replace(&mut stage, next)
    }

    fn begin_changing(&self) {
        self.advance(Stage::Changing);
        self.behind_write.lock().take();
        if let Some(prefetching) = self.prefetching().filter(|it| !it.is_one_command) {
            prefetching.cache.expect_changes();
        }
    }

    async fn ask(&self, reads: &[Read], cache: Option<&Cache>, stage: Stage) -> Result<Replies> {
        self.login().await?;
        let cache = cache.filter(|_| self.requester().changes().idle_epoch().is_some());
        if let Some(renewed) = cache.and_then(|cache| cache.renew(self.requester(), reads)) {
            return self.ask_again(reads, renewed).await;
        }
        let scope = cache.map(|cache| match stage {
            Stage::Starting => cache.next_scope(),
            _ => cache.deeper_scope(self.requester()),
        });
        let (own, epoch) = self.exchange(distinct(reads), scope.unwrap_or_default()).await?;
        if let Some(cache) = cache.filter(|_| Cache::takes_as_recent(reads))
            && let Some(answers) = own.subset(reads).and_then(|it| self.answers(it, epoch))
        {
            cache.keep_recent(answers);
        }
        Ok(own)
    }

    /// Guesses that were answered a moment ago will not hold the task up, so they share its request.
    async fn ask_again(&self, reads: &[Read], renewed: GuessedReads) -> Result<Replies> {
        let together = distinct(reads.iter().chain(&renewed.reads));
        let (all, epoch) = self.exchange(together, Scope::default()).await?;
        let own = all.subset(reads).ok_or_else(|| HostError::garbled("a query"))?;
        self.keep(renewed, Some(all), epoch);
        Ok(own)
    }

    /// Keeps the guesses' answers. Returns the others, and the epoch in which they hold.
    async fn exchange(&self, reads: Vec<Read>, scope: Scope) -> Result<(Replies, Option<u64>)> {
        let mut backend = self.loan.for_read().await?;
        let epoch = self.requester().changes().idle_epoch();
        let mut riders = Riders { own: &reads, ..Riders::default() };
        let trailing = self.guess(&**backend, scope, &mut riders);
        let (answers, trailing_answers) = backend.read(self.to_ops(&reads), trailing).await?;
        let Riders { guessed, sent, .. } = riders;
        let own: Replies = reads.into_iter().zip(answers).collect();
        let mut early = paired(sent, trailing_answers);
        if let Some(early) = &mut early {
            early.extend(own.among(&guessed.reads));
        }
        self.keep(guessed, early, epoch);
        Ok((own, epoch))
    }

    fn to_ops(&self, reads: &[Read]) -> Vec<ops::Read> {
        reads.iter().map(|read| read.to_op(&self.requester().environment)).collect()
    }

    fn prefetching(&self) -> Option<&Prefetching> {
        if let Role::Prefetching(prefetching) = &self.role { Some(prefetching) } else { None }
    }

    fn cache(&self) -> Option<&Cache> {
        self.prefetching().map(|prefetching| &*prefetching.cache)
    }

    /// Adds to the riders, when the back end asks for them.
    fn guess<'a>(
        &'a self,
        backend: &dyn Backend,
        Scope { count, hints, deepenings }: Scope,
        riders: &'a mut Riders<'_>,
    ) -> Trailing<'a> {
        let (login, is_bounded) = (backend.login().clone(), backend.bounds_trailing_reads());
        Box::pin(async move {
            if let Some(prefetching) = self.prefetching().filter(|_| count > 0) {
                // The request is on its way only once the connection's tasks have had their turn.
                tokio::task::yield_now().await;
                let guesses = Guesses::new(self.requester(), login, hints.clone(), is_bounded);
                prefetching.upcoming.guess(count, &guesses).await;
                let reads = distinct(&guesses.into_reads());
                if !reads.iter().all(|read| hints.has(read)) {
                    riders.add(GuessedReads { reads, count, deepenings, is_renewal: false });
                }
            }
            self.to_ops(&riders.sent)
        })
    }

    fn keep(&self, guessed: GuessedReads, replies: Option<Replies>, epoch: Option<u64>) {
        let Some(cache) = self.cache().filter(|_| !guessed.reads.is_empty()) else { return };
        let Some(replies) = replies else { return cache.give_up() };
        if let Some(answers) = self.answers(replies, epoch) {
            cache.keep(answers, guessed);
        }
    }

    fn answers(&self, replies: Replies, epoch: Option<u64>) -> Option<Answers> {
        let moment = Moment { epoch: epoch?, time: Instant::now() };
        Some(Answers { requester: self.requester().clone(), moment, replies: Arc::new(replies) })
    }
}

impl Riders<'_> {
    fn add(&mut self, guessed: GuessedReads) {
        let asked: HashSet<_> = self.own.iter().chain(&self.sent).collect();
        let others = Vec::from_iter(guessed.reads.iter().filter(|it| !asked.contains(it)).cloned());
        self.sent.extend(others);
        self.guessed = guessed;
    }
}

fn only_recorded() -> HostError {
    HostError::unreachable("reads are only being recorded")
}

fn distinct<'a>(reads: impl IntoIterator<Item = &'a Read>) -> Vec<Read> {
    let mut seen = HashSet::default();
    reads.into_iter().filter(|read| seen.insert(*read)).cloned().collect()
}

/// A failure of an unnamed cause may be due to the other trailing reads, which can use up a request's
/// time or room. The task then asks for itself.
fn paired(trailing: Vec<Read>, trailing_answers: TrailingAnswers) -> Option<Replies> {
    let is_telling = |(_, reply): &(Read, ops::Result<_>)| {
        !reply.as_ref().is_err_and(|error| error.cause == ops::Cause::Other)
    };
    Some(trailing.into_iter().zip(trailing_answers?).filter(is_telling).collect())
}
