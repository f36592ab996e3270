//! Gives a connection a [`Host`] in place of its transport and its back ends.

use std::sync::Arc;
use std::time::Instant;

use async_trait::async_trait;
use converge_connect::ConnectError;
use converge_host::transport::{Channel, Transport};
use converge_host::{
    Account, Answers, Backend, BackendChoice, Connection, Coordinator, Endpoint, HostError,
    Listener, Login, Network, Payload, Ran, Result, StandIn, State, Trailing, TrailingAnswers,
    Writer,
};
use converge_lang::warnings::{LegacyForms, Warnings};
use converge_ops::{
    self as ops, Answer, BString, Command, Content, JournalWork, Output, Read, Write, Written,
};
use futures::FutureExt;
use futures::future::{BoxFuture, ready};
use tokio::io::AsyncReadExt;
use tokio::sync::Mutex;

pub(crate) const PATH: &str = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
pub(crate) const UMASK: u32 = 0o022;

/// What is left of a [`Backend`] without a connection.
#[async_trait]
pub trait Host: Send + 'static {
    async fn read(&mut self, read: Read) -> Result<ops::Result<Answer>>;

    async fn write(&mut self, journal: Option<JournalWork>, writes: Vec<Write>) -> Result<Written>;

    async fn run(&mut self, command: Command) -> Result<Output>;
}

pub fn backend(host: Arc<Mutex<dyn Host>>) -> Box<dyn Backend> {
    Box::new(Plugged::new(host))
}

/// Root's access to the host, which modules take to be at `endpoint`. Nothing is connected to.
pub fn access(host: Arc<Mutex<dyn Host>>, endpoint: Endpoint) -> Writer {
    let mut coordinator = Coordinator::new(Network::new(Warnings::collected(LegacyForms::Warn).0));
    coordinator.stand_in = Some(Arc::new(Plugged::new(host)));
    Connection::new(endpoint, BackendChoice::Native, coordinator.into())
        .access(Account::Login, Vec::new())
}

#[derive(Clone)]
struct Plugged {
    host: Arc<Mutex<dyn Host>>,
    login: Arc<Login>,
}

/// It forwards no TCP, so modules turn to the host's programs for that.
impl Transport for Plugged {
    fn open(&self, _command_line: String) -> BoxFuture<'_, Result<Channel, ConnectError>> {
        ready(Err(ConnectError::failed("a fake host starts no process"))).boxed()
    }

    fn user(&self) -> Option<&str> {
        Some(&self.login.user)
    }
}

impl StandIn for Plugged {
    fn start(&self) -> Box<dyn Backend> {
        Box::new(self.clone())
    }
}

impl Plugged {
    fn new(host: Arc<Mutex<dyn Host>>) -> Self {
        let variables =
            [("HOME", "/root"), ("PATH", PATH), ("SHELL", "/bin/bash"), ("USER", "root")];
        let login = ops::Login {
            user: Some("root".into()),
            process: 1,
            hostname: "target".into(),
            umask: UMASK,
            directory: "/root".into(),
            env: variables.map(|(name, value)| (name.into(), value.into())).into(),
            ..ops::Login::default()
        };
        Self { host, login: Login::new(login, false).into() }
    }

    async fn answers(&self, reads: Vec<Read>) -> Result<Answers> {
        let mut answers = Vec::new();
        for read in reads {
            answers.push(self.host.lock().await.read(read).await?);
        }
        Ok(answers)
    }
}

#[async_trait]
impl Backend for Plugged {
    fn login(&self) -> &Arc<Login> {
        &self.login
    }

    fn state(&self) -> State {
        State::Ready
    }

    fn last_heard(&self) -> Instant {
        Instant::now()
    }

    async fn ping(&mut self) -> bool {
        true
    }

    async fn read(
        &mut self,
        reads: Vec<Read>,
        trailing: Trailing<'_>,
    ) -> Result<(Answers, TrailingAnswers)> {
        Ok((self.answers(reads).await?, self.answers(trailing.await).await.ok()))
    }

    async fn write_and_read(
        &mut self,
        journal: Option<JournalWork>,
        writes: Vec<Write>,
        trailing: Trailing<'_>,
    ) -> Result<(Written, TrailingAnswers)> {
        let written = self.host.lock().await.write(journal, writes).await?;
        Ok((written, self.answers(trailing.await).await.ok()))
    }

    async fn upload(
        &mut self,
        staged: BString,
        mut payload: Payload<'_>,
        _size: u64,
    ) -> Result<ops::Result<()>> {
        let mut bytes = Vec::new();
        payload.read_to_end(&mut bytes).await.map_err(|e| HostError::failed(e.to_string()))?;
        let stage = Write::Stage { staged, content: Content::Bytes(bytes.into()) };
        let failure = self.host.lock().await.write(None, vec![stage]).await?.failure;
        Ok(failure.map_or(Ok(()), |(_, error)| Err(error)))
    }

    async fn run(
        &mut self,
        command: Command,
        trailing: Trailing<'_>,
        _listener: Option<&Listener>,
    ) -> Result<Ran> {
        let output = self.host.lock().await.run(command).await?;
        Ok(Ran { output, trailing_answers: self.answers(trailing.await).await.ok() })
    }

    async fn kill(self: Box<Self>) -> Result<()> {
        Ok(())
    }

    async fn close(self: Box<Self>) {}
}
