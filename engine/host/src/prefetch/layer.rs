//! The layer next to the back end: it sends guesses with a task's requests, and answers from them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use async_trait::async_trait;
use converge_ops as ops;
use foldhash::HashSet;
use parking_lot::Mutex;

use super::{GuessedReads, Guesses, Moment, Prefetching, Recorder};
use crate::backend::{Listener, TrailingAnswers};
use crate::changes::Change;
use crate::command::{Command, Output};
use crate::error::{HostError, Result};
use crate::login::Login;
use crate::pool::{Borrowed, Loan, Requester};
use crate::read::{Layer, Query, Read, Replies};

pub(crate) struct Prefetch {
    pub loan: Loan,
    role: Role,
    /// Only a task's first read can have been guessed. A later one may follow a wait.
    has_asked: AtomicBool,
    /// What rode behind the task's latest change, if that was a write.
    behind_write: Mutex<Option<Replies>>,
}

pub(crate) enum Role {
    Plain,
    Prefetching(Prefetching),
    Recording(Arc<Recorder>),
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
        self.record(&reads)?;
        let is_first = !self.has_asked.swap(true, Ordering::Relaxed);
        let prefetching = self.prefetching().filter(|_| is_first);
        if let Some(replies) =
            prefetching.and_then(|prefetching| prefetching.cache.answer(self.requester(), &reads))
        {
            return Ok(replies);
        }
        tracing::trace!(count = reads.len(), "read");
        match self.ask(&reads, prefetching).await {
            // Only a read can be repeated without harm.
            Err(HostError::Lost(reason)) => {
                tracing::info!("{reason}; asking again");
                self.ask(&reads, None).await
            }
            replies => replies,
        }
    }
}

impl Prefetch {
    pub fn new(requester: Requester, role: Role) -> Self {
        Self {
            loan: Loan::new(requester),
            role,
            has_asked: AtomicBool::new(false),
            behind_write: Mutex::default(),
        }
    }

    pub fn requester(&self) -> &Requester {
        &self.loan.requester
    }

    pub async fn run(&self, command: &Command, listener: Option<&Listener>) -> Result<Output> {
        let environment = &self.requester().environment;
        if command.has_nul() {
            return Err(HostError::has_nul());
        }
        self.has_asked.store(true, Ordering::Relaxed);
        self.behind_write.lock().take();
        self.login().await?;
        let guessed =
            self.guess(self.prefetching().filter(|prefetching| prefetching.trails_command)).await;
        let trailing = distinct(&guessed.reads);
        let (mut backend, change) = self.loan.for_change().await?;
        let epoch = change.idle_epoch_after();
        let ran = backend.run(command.to_op(environment), self.to_ops(&trailing), listener).await?;
        let early = paired(trailing, ran.trailing_answers);
        self.keep(guessed, early, epoch.map(|epoch| Moment { epoch, time: ran.ended }));
        Ok(ran.output.into())
    }

    /// The back end, for one request that changes files.
    pub async fn for_write(&self) -> Result<(Borrowed<'_>, Change)> {
        if let Some(prefetching) = self.prefetching() {
            prefetching.cache.expect_changes();
        }
        self.behind_write.lock().take();
        self.loan.for_change().await
    }

    /// One request that changes files. `journal` is called once its turn has come.
    pub async fn write(
        &self,
        journal: impl FnOnce() -> Option<ops::JournalWork>,
        writes: Vec<ops::Write>,
        trailing: Vec<Read>,
    ) -> Result<ops::Written> {
        let (mut backend, _change) = self.for_write().await?;
        let (written, trailing_answers) =
            backend.write_and_read(journal(), writes, self.to_ops(&trailing)).await?;
        *self.behind_write.lock() = paired(trailing, trailing_answers);
        Ok(written)
    }

    /// The answer as of the task's latest change, if it rode behind that.
    pub fn answer_behind_write<Q: Query>(&self, query: &Q) -> Option<Q::Answer> {
        query.answer(&self.behind_write.lock().take()?).ok()
    }

    /// Fails while reads are recorded, which must never reach the host.
    pub fn record(&self, reads: &[Read]) -> Result<()> {
        let Role::Recording(recorder) = &self.role else { return Ok(()) };
        recorder.note(reads.to_vec());
        Err(HostError::unreachable("reads are only being recorded"))
    }

    async fn ask(&self, reads: &[Read], prefetching: Option<&Prefetching>) -> Result<Replies> {
        self.login().await?;
        let prefetching = prefetching.filter(|_| self.requester().changes().idle_epoch().is_some());
        if let Some(renewed) =
            prefetching.and_then(|prefetching| prefetching.cache.renew(self.requester(), reads))
        {
            return self.ask_again(reads, renewed).await;
        }
        let guessed = self.guess(prefetching).await;
        let (own, early, moment) = self.exchange(distinct(reads), distinct(&guessed.reads)).await?;
        self.keep(guessed, early, moment);
        Ok(own)
    }

    /// Guesses that were answered a moment ago will not hold the task up, so they share its request.
    async fn ask_again(&self, reads: &[Read], renewed: GuessedReads) -> Result<Replies> {
        let together = distinct(reads.iter().chain(&renewed.reads));
        let (all, _, moment) = self.exchange(together, Vec::new()).await?;
        let own = all.subset(reads).ok_or_else(|| HostError::garbled("a query"))?;
        self.keep(renewed, Some(all), moment);
        Ok(own)
    }

    async fn exchange(
        &self,
        reads: Vec<Read>,
        trailing: Vec<Read>,
    ) -> Result<(Replies, Option<Replies>, Option<Moment>)> {
        let mut backend = self.loan.for_read().await?;
        let (epoch, time) = (self.requester().changes().idle_epoch(), Instant::now());
        let (answers, trailing_answers) =
            backend.read(self.to_ops(&reads), self.to_ops(&trailing)).await?;
        let own = reads.into_iter().zip(answers).collect();
        Ok((own, paired(trailing, trailing_answers), epoch.map(|epoch| Moment { epoch, time })))
    }

    fn to_ops(&self, reads: &[Read]) -> Vec<ops::Read> {
        reads.iter().map(|read| read.to_op(&self.requester().environment)).collect()
    }

    fn prefetching(&self) -> Option<&Prefetching> {
        if let Role::Prefetching(prefetching) = &self.role { Some(prefetching) } else { None }
    }

    async fn guess(&self, prefetching: Option<&Prefetching>) -> GuessedReads {
        match (prefetching, self.login().await) {
            (Some(prefetching), Ok(login)) => {
                Guesses::gather(self.requester(), login, prefetching).await
            }
            _ => GuessedReads::default(),
        }
    }

    fn keep(&self, guessed: GuessedReads, replies: Option<Replies>, moment: Option<Moment>) {
        let Some(prefetching) = self.prefetching() else { return };
        match (replies, moment) {
            (Some(replies), Some(moment)) if replies.len() > 0 => {
                prefetching.cache.keep(self.requester(), moment, guessed, replies)
            }
            (None, _) => prefetching.cache.give_up(),
            _ => {}
        }
    }
}

fn distinct<'a>(reads: impl IntoIterator<Item = &'a Read>) -> Vec<Read> {
    let mut seen = HashSet::default();
    reads.into_iter().filter(|read| seen.insert(*read)).cloned().collect()
}

/// A failure of an unnamed cause may be due to the other trailing reads, which can use up a request's
/// limit. The task then asks for itself.
fn paired(trailing: Vec<Read>, trailing_answers: TrailingAnswers) -> Option<Replies> {
    let is_telling = |(_, reply): &(Read, ops::Result<_>)| {
        !reply.as_ref().is_err_and(|error| error.cause == ops::Cause::Other)
    };
    Some(trailing.into_iter().zip(trailing_answers?).filter(is_telling).collect())
}
