//! A read-only view of a host.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use converge_connect::ssh::{self, HostKeyCheck, SshOptions};
use converge_connect::transport::Tunnel;
use converge_connect::{Account, Endpoint};

use super::{Connection, Session, Writer};
use crate::command::{Answer, Command};
use crate::error::Result;
use crate::login::Login;
use crate::machine::Machine;
use crate::overlay::{Overlaid, Overlay, OverlayView};
use crate::pool::{Pool, Requester};
use crate::prefetch::{Guesses, Nearness, Recorder, Role};
use crate::read::{Layer, Query, Read};
use crate::write::FileChange;

#[derive(Clone)]
pub struct Reader(pub(super) Arc<Session>);

impl Reader {
    /// Answers a query, or a tuple, `Vec` or `Option` of queries, in at most one round trip.
    pub async fn read<Q: Query>(&self, query: Q) -> Result<Q::Answer> {
        let overlaid = self.overlaid();
        let top: &dyn Layer = overlaid.as_ref().map_or(&self.0.host, |overlaid| overlaid);
        top.read(query).await
    }

    /// The answer as of the task's latest change. That mostly costs no round trip if the task has
    /// asked the same before, or asks about the path that it changed last.
    pub async fn read_after_change<Q: Query>(&self, query: Q) -> Result<Q::Answer> {
        let mut reads = Vec::new();
        query.list_reads(&mut reads);
        match self.0.host.replies_behind_change(&reads) {
            Some(replies) => query.answer(&replies),
            None => self.read(query).await,
        }
    }

    /// The account that the task runs as. Costs no round trip once a back end is up.
    pub async fn login(&self) -> Result<Arc<Login>> {
        self.0.host.login().await
    }

    /// Nor does this.
    pub async fn machine(&self) -> Result<Machine> {
        let (login, address) = (self.login().await?, self.endpoint().address());
        Ok(Machine { address, hostname: login.hostname.clone(), id: login.machine_id.clone() })
    }

    /// The task's `environment` keyword.
    pub fn environment(&self) -> &[(String, String)] {
        &self.requester().environment
    }

    /// A variable as the task's commands would see it.
    pub async fn variable(&self, name: &str) -> Result<Option<String>> {
        match self.environment().iter().rfind(|(key, _)| key == name) {
            Some((_, value)) => Ok(Some(value.clone())),
            None => Ok(self.login().await?.env.get(name).cloned()),
        }
    }

    /// Opens a TCP connection from the host's side of the network. As with a probe, its user
    /// declares that nothing changes: a plan may download, and leaves other requests to its steps.
    pub async fn connect_tcp(&self, host: &str, port: u16) -> Result<Tunnel> {
        self.in_earnest()?;
        Ok(self.pool().transport().await?.connect_tcp(host.to_owned(), port).await?)
    }

    /// Sends a line to a program that stays on the host, and starts that first if need be. Outside a
    /// plan's steps its user declares that the request changes nothing.
    pub async fn converse(&self, program: &Command, request: &str) -> Result<Answer> {
        self.in_earnest()?;
        self.0.host.loan.converse(program, request).await
    }

    pub fn account(&self) -> &Account {
        &self.requester().account
    }

    pub fn endpoint(&self) -> &Endpoint {
        &self.pool().endpoint
    }

    /// How the controller checks the key of the host with these options, which may be another host.
    pub async fn host_key_check(&self, options: &SshOptions) -> Result<HostKeyCheck> {
        Ok(ssh::host_key_check(options, &self.pool().coordinator.network).await?)
    }

    /// The same view as another account.
    #[must_use]
    pub fn for_account(&self, account: Account) -> Self {
        Self::clone(&self.0.connection.access(account, self.environment().to_vec()))
    }

    /// The controller as a host, with the task's environment.
    #[must_use]
    pub fn controller(&self, directory: PathBuf) -> Self {
        Self::clone(&self.local_access(directory))
    }

    pub(super) fn local_access(&self, directory: PathBuf) -> Writer {
        let Pool { choice, coordinator, .. } = self.pool();
        let connection = Connection::new(Endpoint::Local(directory), *choice, coordinator.clone());
        connection.access(Account::Login, self.environment().to_vec())
    }

    /// Fails if the plan is only made for prefetch. That must come before anything with a side effect.
    pub fn in_earnest(&self) -> Result<()> {
        self.0.host.in_earnest()
    }

    /// Lets `plan` plan a coming task that has this access, and adds its reads to the guesses.
    /// Does nothing if they are for another connection, account or environment.
    pub async fn record<F>(
        &self,
        guesses: &Guesses,
        nearness: Nearness,
        plan: impl FnOnce(Self) -> F,
    ) where
        F: Future<Output = ()>,
    {
        let Some(recorder) = guesses.recorder_for(self.requester()) else { return };
        let session = self.0.in_role(Role::Recording(recorder.clone()));
        if let Some(view) = self.0.view.get() {
            _ = session.view.set(OverlayView::new(view.overlay.clone()));
        }
        plan(Self(session)).await;
        guesses.add(&recorder, nearness);
    }

    /// What `plan` would ask first. It is given no answer.
    pub async fn first_reads<F>(&self, plan: impl FnOnce(Self) -> F) -> Result<Vec<Read>>
    where
        F: Future<Output = ()>,
    {
        let recorder = Recorder::new(self.login().await?, Arc::default());
        plan(Self(self.0.in_role(Role::Recording(recorder.clone())))).await;
        Ok(recorder.take().concat())
    }

    pub(super) fn requester(&self) -> &Requester {
        self.0.host.requester()
    }

    pub(super) fn pool(&self) -> &Pool {
        &self.requester().pool
    }
}

/// In a dry run that reads its own plans.
impl Reader {
    pub fn overlay(&self) -> Option<&Overlay> {
        self.0.view.get().map(|view| &*view.overlay)
    }

    /// The paths and names that the task looked for in vain, and that no plan has removed.
    pub fn missed(&self) -> Vec<String> {
        self.0.view.get().map(|view| view.missed.lock().clone()).unwrap_or_default()
    }

    /// Whether it asked a program, which knows nothing of the overlay.
    pub fn has_probed(&self) -> bool {
        self.0.view.get().is_some_and(|view| view.has_probed.load(Ordering::Relaxed))
    }

    pub fn note_missing(&self, name: &str) {
        if let Some(view) = self.0.view.get() {
            view.missed.lock().push(name.to_owned());
        }
    }

    /// Adds a change to the overlay, if this access reads one. With `needs_folder` it fails where the
    /// real change would for want of its folder.
    pub async fn plan_change(&self, change: &FileChange, needs_folder: bool) -> Result<()> {
        let Some(overlaid) = self.overlaid() else { return Ok(()) };
        overlaid.plan(change, needs_folder).await
    }

    fn overlaid(&self) -> Option<Overlaid<'_>> {
        self.0.view.get().map(|view| Overlaid { host: &self.0.host, view })
    }
}
