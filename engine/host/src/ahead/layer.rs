//! The layer next to the back end: it sends guesses with a task's requests, and answers from them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use async_trait::async_trait;
use converge_ops as ops;
use foldhash::HashSet;
use parking_lot::Mutex;

use super::{Guessed, Guesses, LookAhead, Moment, Rehearsal};
use crate::backend::{Listener, Ridden};
use crate::changes::Change;
use crate::command::{Command, Output};
use crate::error::{HostError, Result};
use crate::login::Login;
use crate::pool::{Asker, Borrowed, Loan};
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
    LookingAhead(LookAhead),
    Rehearsing(Arc<Rehearsal>),
}

#[async_trait]
impl Layer for Prefetch {
    async fn login(&self) -> Result<Arc<Login>> {
        match &self.role {
            Role::Rehearsing(rehearsal) => Ok(rehearsal.login.clone()),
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
        self.rehearse(&reads)?;
        let is_first = !self.has_asked.swap(true, Ordering::Relaxed);
        let ahead = self.look_ahead().filter(|_| is_first);
        if let Some(replies) = ahead.and_then(|ahead| ahead.cache.answer(self.asker(), &reads)) {
            return Ok(replies);
        }
        tracing::trace!(count = reads.len(), "read");
        match self.ask(&reads, ahead).await {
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
    pub fn new(asker: Asker, role: Role) -> Self {
        Self {
            loan: Loan::new(asker),
            role,
            has_asked: AtomicBool::new(false),
            behind_write: Mutex::default(),
        }
    }

    pub fn asker(&self) -> &Asker {
        &self.loan.asker
    }

    pub async fn run(&self, command: &Command, listener: Option<&Listener>) -> Result<Output> {
        let environment = &self.asker().environment;
        if command.has_nul() {
            return Err(HostError::has_nul());
        }
        self.has_asked.store(true, Ordering::Relaxed);
        self.behind_write.lock().take();
        self.login().await?;
        let guessed = self.guess(self.look_ahead().filter(|ahead| ahead.rides)).await;
        let riders = distinct(&guessed.reads);
        let (mut backend, change) = self.loan.for_change().await?;
        let epoch = change.calm_after();
        let ran = backend.run(command.to_op(environment), self.to_ops(&riders), listener).await?;
        let early = paired(riders, ran.ridden);
        self.keep(guessed, early, epoch.map(|epoch| Moment { epoch, time: ran.ended }));
        Ok(ran.output.into())
    }

    /// The back end, for one request that changes files.
    pub async fn for_write(&self) -> Result<(Borrowed<'_>, Change)> {
        if let Some(ahead) = self.look_ahead() {
            ahead.cache.expect_changes();
        }
        self.behind_write.lock().take();
        self.loan.for_change().await
    }

    /// One request that changes files. `journal` is called once its turn has come.
    pub async fn write(
        &self,
        journal: impl FnOnce() -> Option<ops::JournalWork>,
        writes: Vec<ops::Write>,
        riders: Vec<Read>,
    ) -> Result<ops::Written> {
        let (mut backend, _change) = self.for_write().await?;
        let (written, ridden) =
            backend.write_and_read(journal(), writes, self.to_ops(&riders)).await?;
        *self.behind_write.lock() = paired(riders, ridden);
        Ok(written)
    }

    /// The answer as of the task's latest change, if it rode behind that.
    pub fn answer_behind_write<Q: Query>(&self, query: &Q) -> Option<Q::Answer> {
        query.answer(&self.behind_write.lock().take()?).ok()
    }

    /// Fails if this is a rehearsal, which must never reach the host.
    pub fn rehearse(&self, reads: &[Read]) -> Result<()> {
        let Role::Rehearsing(rehearsal) = &self.role else { return Ok(()) };
        rehearsal.note(reads.to_vec());
        Err(HostError::unreachable("this is only a rehearsal"))
    }

    async fn ask(&self, reads: &[Read], ahead: Option<&LookAhead>) -> Result<Replies> {
        self.login().await?;
        let ahead = ahead.filter(|_| self.asker().changes().calm().is_some());
        if let Some(renewed) = ahead.and_then(|ahead| ahead.cache.renew(self.asker(), reads)) {
            return self.ask_again(reads, renewed).await;
        }
        let guessed = self.guess(ahead).await;
        let (own, early, moment) = self.exchange(distinct(reads), distinct(&guessed.reads)).await?;
        self.keep(guessed, early, moment);
        Ok(own)
    }

    /// Guesses that were answered a moment ago will not hold the task up, so they share its request.
    async fn ask_again(&self, reads: &[Read], renewed: Guessed) -> Result<Replies> {
        let together = distinct(reads.iter().chain(&renewed.reads));
        let (all, _, moment) = self.exchange(together, Vec::new()).await?;
        let own = all.subset(reads).ok_or_else(|| HostError::garbled("a query"))?;
        self.keep(renewed, Some(all), moment);
        Ok(own)
    }

    async fn exchange(
        &self,
        reads: Vec<Read>,
        riders: Vec<Read>,
    ) -> Result<(Replies, Option<Replies>, Option<Moment>)> {
        let mut backend = self.loan.for_read().await?;
        let (epoch, time) = (self.asker().changes().calm(), Instant::now());
        let (answers, ridden) = backend.read(self.to_ops(&reads), self.to_ops(&riders)).await?;
        let own = reads.into_iter().zip(answers).collect();
        Ok((own, paired(riders, ridden), epoch.map(|epoch| Moment { epoch, time })))
    }

    fn to_ops(&self, reads: &[Read]) -> Vec<ops::Read> {
        reads.iter().map(|read| read.to_op(&self.asker().environment)).collect()
    }

    fn look_ahead(&self) -> Option<&LookAhead> {
        if let Role::LookingAhead(ahead) = &self.role { Some(ahead) } else { None }
    }

    async fn guess(&self, ahead: Option<&LookAhead>) -> Guessed {
        match (ahead, self.login().await) {
            (Some(ahead), Ok(login)) => Guesses::gather(self.asker(), login, ahead).await,
            _ => Guessed::default(),
        }
    }

    fn keep(&self, guessed: Guessed, replies: Option<Replies>, moment: Option<Moment>) {
        let Some(ahead) = self.look_ahead() else { return };
        match (replies, moment) {
            (Some(replies), Some(moment)) if replies.len() > 0 => {
                ahead.cache.keep(self.asker(), moment, guessed, replies)
            }
            (None, _) => ahead.cache.give_up(),
            _ => {}
        }
    }
}

fn distinct<'a>(reads: impl IntoIterator<Item = &'a Read>) -> Vec<Read> {
    let mut seen = HashSet::default();
    reads.into_iter().filter(|read| seen.insert(*read)).cloned().collect()
}

/// A failure of an unnamed cause may be due to the other riders, which can use up a request's
/// limit. The task then asks for itself.
fn paired(riders: Vec<Read>, ridden: Ridden) -> Option<Replies> {
    let is_telling = |(_, reply): &(Read, ops::Result<_>)| {
        !reply.as_ref().is_err_and(|error| error.cause == ops::Cause::Other)
    };
    Some(riders.into_iter().zip(ridden?).filter(is_telling).collect())
}
