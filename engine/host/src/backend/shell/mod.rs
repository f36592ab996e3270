//! The shell back end: ops as source for a POSIX shell, with the programs of GNU, BusyBox or uutils.

mod frames;
mod journal;
pub mod login;
mod protocol;
pub mod reads;
pub mod reply;
pub mod source;
pub mod stat;
mod writes;

use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use converge_connect::transport::Channel;
use converge_connect::{START_LIMIT, Starter};
use converge_ops::{self as ops, BString, JournalWork, Output, Read, Write, Written};
use protocol::Protocol;
use reads::Batch;
use reply::{END, Reply};
use source::sections;
use tokio::time::timeout;
pub use writes::STALE;

use super::transfer::Broken;
use super::{
    Answers, Backend, CLOSE_LIMIT, Listener, PING_LIMIT, Payload, REQUEST_LIMIT, Ran, State,
    TRAILING_LIMIT, Trailing, TrailingAnswers,
};
use crate::command::{Answer, LIBRARY};
use crate::error::{HostError, Result};
use crate::login::Login;

/// What [`source::command`] calls.
pub const PRELUDE: &str = include_str!("scripts/prelude.sh");
const RESOLVE: &str = include_str!("scripts/resolve.sh");
const READS: &str = include_str!("scripts/reads.sh");
const WRITES: &str = include_str!("scripts/writes.sh");
const KILL: &str = include_str!("scripts/kill.sh");

pub struct Shell {
    protocol: Protocol,
    login: Arc<Login>,
    /// A busy shell hears nothing, so it takes another to kill its command.
    starter: Starter,
}

impl Shell {
    pub async fn greet(channel: Channel, starter: &Starter) -> Result<Self> {
        let functions =
            [PRELUDE, LIBRARY, RESOLVE, READS, WRITES, "trap _cv_discard EXIT\n"].concat();
        let mut protocol = Protocol::new(channel, &functions).await;
        let mut reply = protocol.send(&sections(login::QUESTIONS)).await?;
        let answers =
            protocol.sections(&mut reply, START_LIMIT).await.map_err(|broken| match broken {
                Broken::Ended(complaint) => starter.explain_exit(&complaint),
                Broken::Late(limit) => Starter::not_started(&format!("no answer within {limit:?}")),
                Broken::Flooded | Broken::Garbled => {
                    Starter::not_started("the login prints without end")
                }
            })?;
        let told = login::parse(&answers).ok_or_else(|| HostError::garbled("the account"))?;
        let login = Arc::new(Login::new(told, starter.is_escalated()));
        Ok(Self { protocol, login, starter: starter.clone() })
    }

    /// Runs our own scripts in the shell itself, and then `behind`.
    async fn exchange(&mut self, scripts: &[String], behind: &str) -> Result<(Vec<Output>, Reply)> {
        let mut reply = self.protocol.send(&(sections(scripts) + behind)).await?;
        let outputs = self.protocol.sections(&mut reply, REQUEST_LIMIT).await;
        let outputs = outputs.map_err(|broken| broken.explain("a request was under way"))?;
        Ok((outputs, reply))
    }

    async fn collect_trailing(&mut self, mut reply: Reply, trailing: &[Read]) -> TrailingAnswers {
        if trailing.is_empty() {
            return Some(Vec::new());
        }
        Batch::new(trailing)
            .answers(&self.protocol.sections(&mut reply, TRAILING_LIMIT).await.ok()?)
    }

    /// Returns what the program said if it did not start. If it does, it answers its own start.
    async fn hand_over(&mut self, program: &ops::Command) -> Result<Option<Output>> {
        let program = source::command(program);
        let script = format!("{program} && exit; _cv_mark_both $?; _cv_mark_both {END}");
        let mut reply = self.protocol.send(&script).await?;
        let outputs = self.protocol.sections(&mut reply, START_LIMIT).await;
        let refusal = outputs.map_err(|broken| broken.explain("a program was starting"))?.pop();
        self.protocol.has_resident = refusal.is_none();
        Ok(refusal)
    }
}

fn riding(trailing: &[Read]) -> String {
    match trailing {
        [] => String::new(),
        _ => format!("; {}", sections(&Batch::new(trailing).scripts())),
    }
}

#[async_trait]
impl Backend for Shell {
    fn login(&self) -> &Arc<Login> {
        &self.login
    }

    fn state(&self) -> State {
        self.protocol.state()
    }

    fn last_heard(&self) -> Instant {
        self.protocol.last_heard
    }

    async fn ping(&mut self) -> bool {
        let nothing = if self.protocol.has_resident { String::new() } else { sections(&[":"]) };
        let Ok(mut reply) = self.protocol.send(&nothing).await else { return false };
        self.protocol.sections(&mut reply, PING_LIMIT).await.is_ok()
    }

    async fn read(
        &mut self,
        reads: Vec<Read>,
        trailing: Trailing<'_>,
    ) -> Result<(Answers, TrailingAnswers)> {
        let (batch, trailing) = (Batch::new(&reads), trailing.await);
        let (outputs, reply) = self.exchange(&batch.scripts(), &riding(&trailing)).await?;
        let trailing_answers = self.collect_trailing(reply, &trailing).await;
        Ok((
            batch.answers(&outputs).ok_or_else(|| HostError::garbled("a request"))?,
            trailing_answers,
        ))
    }

    async fn write_and_read(
        &mut self,
        journal: Option<JournalWork>,
        writes: Vec<Write>,
        trailing: Trailing<'_>,
    ) -> Result<(Written, TrailingAnswers)> {
        let trailing = trailing.await;
        let journal = journal.as_ref().map_or(":".to_owned(), journal::script);
        let scripts = [journal, writes::script(&writes, self.login.umask)];
        let (outputs, reply) = self.exchange(&scripts, &riding(&trailing)).await?;
        let trailing_answers = self.collect_trailing(reply, &trailing).await;
        let [journal, written] = &outputs[..] else { return Err(HostError::garbled("a write")) };
        let journal = if journal.status == 0 { Ok(()) } else { Err(writes::complaint(journal)) };
        Ok((Written { journal, failure: writes::failure(written) }, trailing_answers))
    }

    async fn upload(
        &mut self,
        staged: BString,
        payload: Payload<'_>,
        size: u64,
    ) -> Result<ops::Result<()>> {
        let (prepare, open) = (writes::remember(&staged), writes::create(&staged));
        let output = self.protocol.upload([&prepare, &open], payload, size).await?;
        Ok(writes::failure(&output).map_or(Ok(()), |(_, error)| Err(error)))
    }

    async fn run(
        &mut self,
        command: ops::Command,
        trailing: Trailing<'_>,
        listener: Option<&Listener>,
    ) -> Result<Ran> {
        let trailing = trailing.await;
        let (command, behind) = (source::command(&command), riding(&trailing));
        let (output, reply) = self.protocol.run(&command, &behind, listener).await?;
        let trailing_answers = match self.state() {
            State::Ready => self.collect_trailing(reply, &trailing).await,
            State::Busy | State::Gone => Some(Vec::new()),
        };
        Ok(Ran { output, trailing_answers })
    }

    async fn converse(&mut self, program: ops::Command, request: &str) -> Result<Answer> {
        if !self.protocol.has_resident
            && let Some(refusal) = self.hand_over(&program).await?
        {
            return Ok(Answer::NotStarted(refusal.into()));
        }
        let mut reply = self.protocol.send(request).await?;
        let outputs = self.protocol.sections(&mut reply, Duration::MAX).await;
        let outputs = outputs.map_err(|broken| broken.cut_off("a module was running"))?;
        Ok(Answer::Sections(outputs.into_iter().map(Into::into).collect()))
    }

    async fn kill(self: Box<Self>) -> Result<()> {
        let mut other = Self::greet(self.starter.open().await?, &self.starter).await?;
        let script = format!("( set -- {}\n{KILL} )", self.login.process);
        other.exchange(&[script], "").await.map(drop)
    }

    async fn close(self: Box<Self>) {
        _ = timeout(CLOSE_LIMIT, self.protocol.close()).await;
    }
}
