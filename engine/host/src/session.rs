//! One task's loan of a shell.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use futures::FutureExt;
use tokio::sync::{MappedMutexGuard, Mutex, MutexGuard, OwnedSemaphorePermit};

use crate::ahead::{Asker, Change, Guessed, Guesses, LookAhead, Moment, Rehearsal};
use crate::forecast::Sight;
use crate::journal::Keeper;
use crate::read::batch::Batch;
use crate::read::{Read, Replies};
use crate::shell::{Listener, Ridden, Shell};
use crate::write::Turn;
use crate::{Answer, Command, HostError, Login, Output, Result};

/// For how long a shell may have been silent and still get a request without showing that it is
/// there. A change cannot be tried again, and a read can.
const TRUSTED_FOR_CHANGE: Duration = Duration::from_secs(5);
const TRUSTED_FOR_READ: Duration = Duration::from_secs(60);

/// Borrows a shell on first use, and returns it when dropped if it is still in step.
pub(crate) struct Session {
    pub asker: Asker,
    role: Role,
    pub sight: OnceLock<Sight>,
    pub keeper: OnceLock<Keeper>,
    pub listener: OnceLock<Listener>,
    pub turn: parking_lot::Mutex<Option<Turn>>,
    /// Only a task's first read can have been guessed. A later one may follow a wait.
    has_asked: AtomicBool,
    loan: Mutex<Option<(Shell, OwnedSemaphorePermit)>>,
}

pub(crate) enum Role {
    Plain,
    LookingAhead(LookAhead),
    Rehearsing(Arc<Rehearsal>),
}

impl Session {
    pub fn new(asker: Asker, role: Role) -> Self {
        let (sight, keeper, listener, turn, has_asked, loan) = Default::default();
        Self { asker, role, sight, keeper, listener, turn, has_asked, loan }
    }

    pub async fn read(&self, reads: Vec<Read>) -> Result<Replies> {
        self.rehearse(&reads)?;
        let is_first = !self.has_asked.swap(true, Ordering::Relaxed);
        let ahead = self.look_ahead().filter(|_| is_first);
        if let Some(replies) = ahead.and_then(|ahead| ahead.cache.answer(&self.asker, &reads)) {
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

    async fn ask(&self, reads: &[Read], ahead: Option<&LookAhead>) -> Result<Replies> {
        self.login().await?;
        let ahead = ahead.filter(|_| self.asker.connection.network().changes.calm().is_some());
        if let Some(renewed) = ahead.and_then(|ahead| ahead.cache.renew(&self.asker, reads)) {
            return self.ask_again(reads, renewed).await;
        }
        let (guessed, riders) = self.guess(ahead).await;
        let batch = Batch::new(reads, &self.asker.environment);
        let (outputs, early, moment) = self.exchange(&batch, &riders).await?;
        self.keep(guessed, early.map(|outputs| riders.distribute(outputs)), moment);
        Ok(batch.distribute(outputs))
    }

    /// Guesses that were answered a moment ago will not hold the task up, so they share its processes.
    async fn ask_again(&self, reads: &[Read], renewed: Guessed) -> Result<Replies> {
        let batch = Batch::new(reads.iter().chain(&renewed.reads), &self.asker.environment);
        let (outputs, _, moment) = self.exchange(&batch, &Batch::default()).await?;
        let all = batch.distribute(outputs);
        let own = all.subset(reads).ok_or_else(|| HostError::garbled("a query"))?;
        self.keep(renewed, Some(all), moment);
        Ok(own)
    }

    async fn exchange(
        &self,
        batch: &Batch,
        riders: &Batch,
    ) -> Result<(Vec<Output>, Ridden, Option<Moment>)> {
        let mut shell = self.request(TRUSTED_FOR_READ, None).await?;
        let (epoch, time) = (self.asker.connection.network().changes.calm(), Instant::now());
        let (outputs, early) = shell.exchange(batch.scripts(), riders.scripts()).await?;
        Ok((outputs, early, epoch.map(|epoch| Moment { epoch, time })))
    }

    pub async fn run(&self, command: &Command) -> Result<Output> {
        self.has_asked.store(true, Ordering::Relaxed);
        let rides = self.look_ahead().filter(|ahead| ahead.rides);
        self.login().await?;
        let (guessed, riders) = self.guess(rides).await;
        let change = self.asker.connection.network().changes.begin();
        let mut shell = self.request(TRUSTED_FOR_CHANGE, None).await?;
        let epoch = change.calm_after();
        let (output, ended, early) =
            shell.run(command, riders.scripts(), self.listener.get()).await?;
        let moment = epoch.map(|epoch| Moment { epoch, time: ended });
        self.keep(guessed, early.map(|outputs| riders.distribute(outputs)), moment);
        Ok(output)
    }

    pub async fn converse(&self, program: &Command, request: &str) -> Result<Answer> {
        self.rehearse(&[])?;
        let _change = self.asker.connection.network().changes.begin();
        let mut shell = self.request(TRUSTED_FOR_CHANGE, Some(program)).await?;
        if shell.resident.is_none()
            && let Some(refusal) = shell.start_resident(program).await?
        {
            return Ok(Answer::NotStarted(refusal));
        }
        shell.ask_resident(request).await.map(Answer::Sections)
    }

    /// The shell, for one request that changes files.
    pub async fn write(&self) -> Result<(MappedMutexGuard<'_, Shell>, Change)> {
        self.look_ahead().iter().for_each(|ahead| ahead.cache.expect_changes());
        let change = self.asker.connection.network().changes.begin();
        Ok((self.request(TRUSTED_FOR_CHANGE, None).await?, change))
    }

    pub async fn login(&self) -> Result<Arc<Login>> {
        match &self.role {
            Role::Rehearsing(rehearsal) => Ok(rehearsal.login.clone()),
            _ => Ok(self.shell(None).await?.login.clone()),
        }
    }

    /// Fails if this is a rehearsal, which must never reach the host.
    pub fn rehearse(&self, reads: &[Read]) -> Result<()> {
        let Role::Rehearsing(rehearsal) = &self.role else { return Ok(()) };
        rehearsal.note(reads.to_vec());
        Err(HostError::unreachable("this is only a rehearsal"))
    }

    /// Lets go of the shell, so that the next request starts another.
    pub async fn drop_shell(&self) {
        self.loan.lock().await.take();
    }

    /// Lets other tasks use the shell until the next request.
    pub async fn return_shell(&self) {
        let loan = self.loan.lock().await.take();
        self.give_back(loan);
    }

    /// Kills what the shell is still doing for a request that was given up.
    pub async fn kill_request(&self) -> Result<()> {
        let busy = self.loan.lock().await.take_if(|(shell, _)| shell.is_busy());
        let Some((busy, slot)) = busy else { return Ok(()) };
        drop(slot);
        let (mut shell, _change) = self.write().await?;
        shell.kill_request_of(&busy).await
    }

    fn look_ahead(&self) -> Option<&LookAhead> {
        if let Role::LookingAhead(ahead) = &self.role { Some(ahead) } else { None }
    }

    async fn guess(&self, ahead: Option<&LookAhead>) -> (Guessed, Batch) {
        let Some(ahead) = ahead else { return Default::default() };
        let guessed = Guesses::gather(self, ahead).await;
        let batch = Batch::new(&guessed.reads, &self.asker.environment);
        // That is for the task itself to be refused for.
        if batch.scripts().has_nul() { Default::default() } else { (guessed, batch) }
    }

    fn keep(&self, guessed: Guessed, replies: Option<Replies>, moment: Option<Moment>) {
        let Some(ahead) = self.look_ahead() else { return };
        match (replies, moment) {
            (Some(replies), Some(moment)) if replies.len() > 0 => {
                ahead.cache.keep(&self.asker, moment, guessed, replies)
            }
            (None, _) => ahead.cache.give_up(),
            _ => {}
        }
    }

    async fn request(
        &self,
        trusted: Duration,
        resident: Option<&Command>,
    ) -> Result<MappedMutexGuard<'_, Shell>> {
        self.asker.connection.count_round_trip();
        let mut shell = self.shell(resident).await?;
        if shell.is_alive(trusted).await {
            return Ok(shell);
        }
        drop(shell);
        tracing::info!("the idle connection was lost; connecting again");
        self.asker.connection.reset().await;
        self.shell(resident).await
    }

    async fn shell(&self, resident: Option<&Command>) -> Result<MappedMutexGuard<'_, Shell>> {
        let mut guard = self.loan.lock().await;
        let loan = match guard.take() {
            Some(loan) if loan.0.is_usable() && loan.0.resident.as_ref() == resident => loan,
            other => {
                self.give_back(other);
                self.asker.connection.borrow(&self.asker.account, resident).boxed().await?
            }
        };
        Ok(MutexGuard::map(guard, |slot| &mut slot.insert(loan).0))
    }

    fn give_back(&self, loan: Option<(Shell, OwnedSemaphorePermit)>) {
        if let Some((shell, _slot)) = loan.filter(|loan| loan.0.is_usable()) {
            self.asker.connection.give_back(self.asker.account.clone(), shell);
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let loan = self.loan.get_mut().take();
        self.give_back(loan);
    }
}
