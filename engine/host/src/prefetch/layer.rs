//! The layer next to the back end: it sends guesses with a task's requests, and answers from them.

use std::sync::Arc;
use std::time::Instant;

use async_trait::async_trait;
use converge_ops as ops;
use foldhash::HashSet;
use parking_lot::Mutex;

use super::cache::{Answers, GuessedReads, Moment, Scope};
use super::riders::{Riders, paired};
use super::{Cache, Guesses, Prefetching, Recorder};
use crate::backend::{Backend, Listener, Trailing, TrailingAnswers};
use crate::changes::Change;
use crate::command::{Command, Output};
use crate::error::{HostError, Result};
use crate::login::Login;
use crate::pool::{Borrowed, Loan, Requester, Worker};
use crate::read::{Layer, Read, Replies};

pub(crate) struct Prefetch {
    pub loan: Loan,
    role: Role,
    stage: Mutex<Stage>,

    /// What rode behind the task's latest change for the task itself.
    behind_change: Mutex<Replies>,
}

pub(crate) enum Role {
    Plain,
    Prefetching(Prefetching),
    Recording(Arc<Recorder>),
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
        let replies = match self.kept_or_asked(&reads, cache, stage).await {
            // Only a read can be repeated without harm.
            Err(HostError::Lost(reason)) => {
                tracing::info!("{reason}; asking again");
                self.ask(&reads, None, stage).await?
            }
            replies => replies?,
        };
        if let Some(cache) = cache {
            cache.note_asked(&replies);
        }
        Ok(replies)
    }
}

impl Prefetch {
    pub fn new(requester: Requester, role: Role) -> Self {
        let (stage, behind_change) = (Mutex::new(Stage::Starting), Mutex::default());
        Self { loan: Loan::new(requester), role, stage, behind_change }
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
            Some(it) if it.is_alone => it.cache.nearest_scope(),
            _ => Scope::default(),
        };
        let (mut backend, change) = self.loan.for_command().await?;
        let (epoch, own) = (change.idle_epoch_after(), self.own_riders(&**backend, &[]));
        let mut riders = Riders { sent: own.clone(), ..Riders::default() };
        let trailing = self.guess(&**backend, scope, &mut riders);
        let ran = backend.run(command.to_op(environment), trailing, listener).await?;
        let kept = self.keep(&mut backend, riders, ran.trailing_answers, epoch, Replies::default());
        *self.behind_change.lock() = kept.among(&own);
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
        let own = if afterwards.is_empty() {
            afterwards
        } else {
            self.own_riders(&**backend, &afterwards)
        };
        let mut riders = Riders { sent: own.clone(), ..Riders::default() };
        let trailing = self.guess(&**backend, scope, &mut riders);
        let (written, trailing_answers) =
            backend.write_and_read(journal(), writes, trailing).await?;
        let kept = self.keep(&mut backend, riders, trailing_answers, epoch, Replies::default());
        *self.behind_change.lock() = kept.among(&own);
        Ok(written)
    }

    /// The answers as of the task's latest change, if they all rode behind that.
    pub fn replies_behind_change(&self, reads: &[Read]) -> Option<Replies> {
        self.behind_change.lock().subset(reads)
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
        *self.behind_change.lock() = Replies::default();
        if let Some(prefetching) = self.prefetching().filter(|it| !it.is_one_command) {
            prefetching.cache.expect_changes();
        }
    }

    /// For the shell each read is a process, and so none is repeated on the off chance.
    fn own_riders(&self, backend: &dyn Backend, wanted: &[Read]) -> Vec<Read> {
        let is_worth_it = |it: &&Prefetching| backend.bounds_trailing_reads() && !it.is_one_command;
        let repeats = self.prefetching().filter(is_worth_it).map(|it| it.cache.repeats());
        distinct(wanted.iter().chain(repeats.iter().flatten()))
    }

    async fn kept_or_asked(
        &self,
        reads: &[Read],
        cache: Option<&Cache>,
        stage: Stage,
    ) -> Result<Replies> {
        let kept = || cache.and_then(|cache| cache.answer(self.requester(), reads));
        if let Some(replies) = kept() {
            return Ok(replies);
        }
        self.loan.catch_up().await?;
        match kept() {
            Some(replies) => Ok(replies),
            None => self.ask(reads, cache, stage).await,
        }
    }

    async fn ask(&self, reads: &[Read], cache: Option<&Cache>, stage: Stage) -> Result<Replies> {
        tracing::trace!(count = reads.len(), "read");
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
            && let Some(answers) = self.answers(Arc::new(own.among(reads)), epoch)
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
        if let (Some(cache), Some(answers)) = (self.cache(), self.answers(Arc::new(all), epoch)) {
            cache.keep(answers, renewed);
        }
        Ok(own)
    }

    /// Keeps the guesses' answers. Returns the others, and the epoch in which they hold.
    async fn exchange(&self, reads: Vec<Read>, scope: Scope) -> Result<(Replies, Option<u64>)> {
        let mut backend = self.loan.for_read().await?;
        let epoch = self.requester().changes().idle_epoch();
        let mut riders = Riders { own: &reads, ..Riders::default() };
        let trailing = self.guess(&**backend, scope, &mut riders);
        let (answers, trailing_answers) = backend.read(self.to_ops(&reads), trailing).await?;
        let riders = Riders { own: &[], ..riders };
        let own: Replies = reads.into_iter().zip(answers).collect();
        let shared = own.among(&riders.guessed.reads);
        self.keep(&mut backend, riders, trailing_answers, epoch, shared);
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

    /// Keeps the riders' answers together with `replies`, if there are guesses among them. Returns
    /// all that have arrived.
    fn keep(
        &self,
        backend: &mut Worker,
        Riders { guessed, mut sent, .. }: Riders,
        trailing_answers: TrailingAnswers,
        epoch: Option<u64>,
        mut replies: Replies,
    ) -> Arc<Replies> {
        let cache = self.prefetching().filter(|_| !guessed.reads.is_empty()).map(|it| &it.cache);
        let Some(prompt) = trailing_answers else {
            cache.inspect(|cache| cache.give_up());
            return Arc::default();
        };
        let late = sent.split_off(prompt.len().min(sent.len()));
        replies.extend(paired(sent, prompt));
        let replies = Arc::new(replies);
        if let (Some(cache), Some(answers)) = (cache, self.answers(replies.clone(), epoch)) {
            let (time, weak) = (answers.moment.time, Arc::downgrade(cache));
            cache.keep(answers, guessed);
            backend.pass_late_answers_to(move |answers, waited| match (weak.upgrade(), answers) {
                (Some(cache), Some(answers)) => {
                    cache.keep_late(time, paired(late, answers), waited)
                }
                (Some(cache), None) => cache.give_up(),
                (None, _) => {}
            });
        }
        replies
    }

    fn answers(&self, replies: Arc<Replies>, epoch: Option<u64>) -> Option<Answers> {
        let moment = Moment { epoch: epoch?, time: Instant::now() };
        Some(Answers { requester: self.requester().clone(), moment, replies })
    }
}

fn only_recorded() -> HostError {
    HostError::unreachable("reads are only being recorded")
}

fn distinct<'a>(reads: impl IntoIterator<Item = &'a Read>) -> Vec<Read> {
    let mut seen = HashSet::default();
    reads.into_iter().filter(|read| seen.insert(*read)).cloned().collect()
}
