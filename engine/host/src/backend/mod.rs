//! The ways to have ops carried out on a host, as one account.
//!
//! [`native`] uses system calls, in this process or in the helper. [`shell`] needs only `sh` and
//! ordinary programs, and is used wherever the helper cannot be.

mod lines;
pub mod native;

pub mod shell;
mod start;
mod transfer;

use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use converge_ops::{self as ops, BString, JournalWork, Read, Write, Written};
use futures::FutureExt;
use futures::future::BoxFuture;
pub use lines::{Lines, Listener};
pub use start::{BackendChoice, Launcher, StandIn};
use tokio::io::AsyncRead;

use crate::command::Answer;
use crate::error::{HostError, Result};
use crate::login::Login;

/// For an idle back end to show that it is still there.
const PING_LIMIT: Duration = Duration::from_secs(10);
/// For a read or a write, which on a dead network file system would never end.
const REQUEST_LIMIT: Duration = Duration::from_secs(30 * 60);
const TRAILING_LIMIT: Duration = Duration::from_secs(10);
/// For a back end to end, once it is told to.
const CLOSE_LIMIT: Duration = Duration::from_secs(1);

pub type Answers = Vec<ops::Result<ops::Answer>>;

/// The reads that are to ride behind a request. They may be worked out while that is under way.
pub type Trailing<'a> = BoxFuture<'a, Vec<Read>>;

pub fn no_trailing() -> Trailing<'static> {
    std::future::ready(Vec::new()).boxed()
}

/// The answers to the reads that rode behind a request, unless they took too long or said too much.
/// Nothing depends on them, so their failure costs only the back end. The slow ones at the end may
/// be left for [`Backend::late_answers`].
pub type TrailingAnswers = Option<Answers>;

pub type Payload<'a> = Box<dyn AsyncRead + Send + Unpin + 'a>;

pub struct Ran {
    pub output: ops::Output,
    pub trailing_answers: TrailingAnswers,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Ready,
    /// A request has no complete answer, and never will if it was given up.
    Busy,
    Gone,
}

/// Each call is one round trip. An error is the back end's or the connection's, and not an op's.
#[async_trait]
pub trait Backend: Send + Sync {
    fn login(&self) -> &Arc<Login>;

    fn state(&self) -> State;

    fn last_heard(&self) -> Instant;

    /// Whether it lets those trailing reads fail that would take long or say much.
    fn bounds_trailing_reads(&self) -> bool {
        false
    }

    /// Waits for the rest of the last request's trailing answers. The next request drops them.
    async fn late_answers(&mut self) -> TrailingAnswers {
        Some(Vec::new())
    }

    /// Whether it is still there.
    async fn ping(&mut self) -> bool;

    async fn read(
        &mut self,
        reads: Vec<Read>,
        trailing: Trailing<'_>,
    ) -> Result<(Answers, TrailingAnswers)>;

    async fn write(&mut self, journal: Option<JournalWork>, writes: Vec<Write>) -> Result<Written> {
        Ok(self.write_and_read(journal, writes, no_trailing()).await?.0)
    }

    /// The trailing reads follow the writes, whether or not those succeed.
    async fn write_and_read(
        &mut self,
        journal: Option<JournalWork>,
        writes: Vec<Write>,
        trailing: Trailing<'_>,
    ) -> Result<(Written, TrailingAnswers)>;

    /// Stages a file whose content is too large for a request.
    async fn upload(
        &mut self,
        staged: BString,
        payload: Payload<'_>,
        size: u64,
    ) -> Result<ops::Result<()>>;

    /// Runs a command, which may start daemons. The trailing reads follow once it has ended.
    async fn run(
        &mut self,
        command: ops::Command,
        trailing: Trailing<'_>,
        listener: Option<&Listener>,
    ) -> Result<Ran>;

    /// Sends a line to a program that takes the back end's place, and starts that first if need be.
    async fn converse(&mut self, _program: ops::Command, _request: &str) -> Result<Answer> {
        Err(HostError::failed("only a shell can hand over to another program"))
    }

    /// Kills what it is doing for a request that was given up.
    async fn kill(self: Box<Self>) -> Result<()>;

    /// Ends it and waits until it is gone, so that its account can be removed.
    async fn close(self: Box<Self>);
}
