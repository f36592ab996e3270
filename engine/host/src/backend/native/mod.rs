//! The native back end: requests to a [`converge_native::Server`], here or in the helper.

mod launch;
mod link;

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use converge_connect::START_LIMIT;
use converge_ops::wire::{Request, Response};
use converge_ops::{self as ops, BString, JournalWork, MOST_BYTES, Read, Write, Written};
pub use launch::{Launch, launch};
use link::Link;
use tokio::time::timeout;

use super::transfer::{Broken, Volume, next_chunk};
use super::{
    Answers, Backend, CLOSE_LIMIT, Lines, Listener, PING_LIMIT, Payload, REQUEST_LIMIT, Ran, State,
    TRAILING_LIMIT, Trailing, TrailingAnswers,
};
use crate::error::{HostError, Result};
use crate::login::Login;

/// Pieces of an upload that may be on their way at once.
const UPLOAD_WINDOW: usize = 32;
/// For the answers to one request. An honest server keeps well below it.
const MOST_RECEIVED: usize = 2 * MOST_BYTES;

pub struct Native {
    link: Link,
    login: Arc<Login>,
    phase: Phase,
    last_heard: Instant,
    /// Bytes since the last request.
    received: usize,
}

#[derive(PartialEq, Eq)]
enum Phase {
    Idle,
    /// If it was given up now, the server has a part of a request and can be told nothing more.
    Sending,
    Waiting,
    /// So many trailing answers are still to come.
    Owing(usize),
}

/// How many trailing answers come at once, and how many take their time.
struct Expected {
    prompt: usize,
    late: usize,
}

impl Native {
    pub async fn in_process(directory: &Path) -> Result<Self> {
        let greeted = Self::greet(Link::thread(directory)?, false).await;
        greeted.map_err(|broken| broken.explain("it was starting"))
    }

    async fn greet(mut link: Link, is_escalated: bool) -> Result<Self, Broken> {
        let Response::Login(login) = within(START_LIMIT, link.receive(&mut 0)).await? else {
            return Err(Broken::Garbled);
        };
        let login = Arc::new(Login::new(login, is_escalated));
        Ok(Self { link, login, phase: Phase::Idle, last_heard: Instant::now(), received: 0 })
    }

    async fn send(&mut self, request: Request) -> Result<()> {
        if self.late_answers().await.is_none() {
            return Err(HostError::garbled("the reads behind a request"));
        }
        (self.phase, self.received) = (Phase::Sending, 0);
        let stalled = |_| HostError::failed("the transfer has stalled");
        timeout(REQUEST_LIMIT, self.link.send(request)).await.map_err(stalled)??;
        self.phase = Phase::Waiting;
        Ok(())
    }

    /// The trailing reads are a request of their own, so that the first one's answer does not wait for them.
    async fn send_with_trailing(
        &mut self,
        request: Request,
        trailing: Trailing<'_>,
    ) -> Result<Expected> {
        self.send(request).await?;
        let trailing = trailing.await;
        let late = trailing.iter().rev().take_while(|read| read.runs_aside()).count();
        let expected = Expected { prompt: trailing.len() - late, late };
        if !trailing.is_empty() {
            self.send(Request::Trailing(trailing)).await?;
        }
        Ok(expected)
    }

    async fn receive(&mut self) -> Result<Response, Broken> {
        let response = self.link.receive(&mut self.received).await?;
        if self.received > MOST_RECEIVED { Err(Broken::Flooded) } else { Ok(response) }
    }

    fn settle(&mut self) {
        (self.phase, self.last_heard) = (Phase::Idle, Instant::now());
    }

    async fn answers(&mut self, count: usize) -> Result<Answers, Broken> {
        let mut answers = Vec::with_capacity(count);
        for _ in 0..count {
            let Response::Answer(answer) = self.receive().await? else {
                return Err(Broken::Garbled);
            };
            answers.push(answer);
        }
        Ok(answers)
    }

    async fn collect_trailing(&mut self, Expected { prompt, late }: Expected) -> TrailingAnswers {
        (self.phase, self.received) = (Phase::Waiting, 0);
        let answers = within(TRAILING_LIMIT, self.answers(prompt)).await.ok()?;
        self.settle();
        if late > 0 {
            self.phase = Phase::Owing(late);
        }
        Some(answers)
    }

    async fn written(&mut self, when: &str) -> Result<Written> {
        match within(REQUEST_LIMIT, self.receive()).await {
            Ok(Response::Written(written)) => Ok(written),
            Ok(_) => Err(Broken::Garbled.explain(when)),
            Err(broken) => Err(broken.explain(when)),
        }
    }

    async fn output(&mut self, listener: Option<&Listener>) -> Result<ops::Output, Broken> {
        let mut live = listener.map(|listener| [(); 2].map(|()| Lines::all(listener)));
        let (mut output, mut volume) = (ops::Output::default(), Volume::default());
        while !volume.is_too_large(true) {
            // The frames of many small writes take more room than their content.
            match self.link.receive(&mut 0).await? {
                Response::Output(stream, bytes) => {
                    if let Some(live) = &mut live {
                        live[stream as usize].push(&bytes);
                    }
                    volume.add(&bytes);
                    output.push(stream, &bytes);
                }
                Response::Ended { status, start_failure } => {
                    for lines in live.iter_mut().flatten() {
                        lines.finish_line();
                    }
                    return Ok(ops::Output { status, start_failure, ..output });
                }
                _ => return Err(Broken::Garbled),
            }
        }
        Err(Broken::Flooded)
    }
}

#[async_trait]
impl Backend for Native {
    fn login(&self) -> &Arc<Login> {
        &self.login
    }

    fn state(&self) -> State {
        match self.phase {
            _ if self.link.is_closed() => State::Gone,
            Phase::Idle | Phase::Owing(_) => State::Ready,
            Phase::Sending => State::Gone,
            Phase::Waiting => State::Busy,
        }
    }

    fn last_heard(&self) -> Instant {
        self.last_heard
    }

    fn bounds_trailing_reads(&self) -> bool {
        true
    }

    async fn late_answers(&mut self) -> TrailingAnswers {
        let Phase::Owing(count) = self.phase else { return Some(Vec::new()) };
        // They may have been waiting here for long, and so are no sign of life.
        let last_heard = self.last_heard;
        let answers = self.collect_trailing(Expected { prompt: count, late: 0 }).await;
        self.last_heard = last_heard;
        answers
    }

    async fn ping(&mut self) -> bool {
        let is_there = self.send(Request::Ping).await.is_ok()
            && matches!(within(PING_LIMIT, self.receive()).await, Ok(Response::Pong));
        if is_there {
            self.settle();
        }
        is_there
    }

    async fn read(
        &mut self,
        reads: Vec<Read>,
        trailing: Trailing<'_>,
    ) -> Result<(Answers, TrailingAnswers)> {
        let count = reads.len();
        let trailing = self.send_with_trailing(Request::Read(reads), trailing).await?;
        let answers = within(REQUEST_LIMIT, self.answers(count)).await;
        let answers = answers.map_err(|broken| broken.explain("a request was under way"))?;
        Ok((answers, self.collect_trailing(trailing).await))
    }

    async fn write_and_read(
        &mut self,
        journal: Option<JournalWork>,
        writes: Vec<Write>,
        trailing: Trailing<'_>,
    ) -> Result<(Written, TrailingAnswers)> {
        let trailing = self.send_with_trailing(Request::Write(journal, writes), trailing).await?;
        let written = self.written("a request was under way").await?;
        Ok((written, self.collect_trailing(trailing).await))
    }

    async fn upload(
        &mut self,
        staged: BString,
        mut payload: Payload<'_>,
        size: u64,
    ) -> Result<ops::Result<()>> {
        let create =
            Write::Stage { staged: staged.clone(), content: ops::Content::Bytes("".into()) };
        self.send(Request::Write(None, vec![create])).await?;
        let (mut left, mut unanswered, mut failure) = (size, 1, None);
        while unanswered > 0 {
            if left > 0 && failure.is_none() && unanswered < UPLOAD_WINDOW {
                let bytes = next_chunk(&mut payload, &mut left).await?.into();
                self.send(Request::Extend { staged: staged.clone(), bytes }).await?;
                unanswered += 1;
            } else {
                failure = failure.or(self.written("a file was being sent").await?.failure);
                unanswered -= 1;
            }
        }
        self.settle();
        Ok(failure.map_or(Ok(()), |(_, error)| Err(error)))
    }

    async fn run(
        &mut self,
        command: ops::Command,
        trailing: Trailing<'_>,
        listener: Option<&Listener>,
    ) -> Result<Ran> {
        let trailing = self.send_with_trailing(Request::Run(command), trailing).await?;
        let output = self.output(listener).await;
        let output = output.map_err(|broken| broken.cut_off("a command was running"))?;
        Ok(Ran { output, trailing_answers: self.collect_trailing(trailing).await })
    }

    async fn kill(mut self: Box<Self>) -> Result<()> {
        self.send(Request::Kill).await?;
        loop {
            match self.link.receive(&mut 0).await {
                Ok(Response::Killed) => return Ok(()),
                Ok(_) => {}
                Err(broken) => return Err(broken.explain("a command was being killed")),
            }
        }
    }

    async fn close(self: Box<Self>) {
        _ = timeout(CLOSE_LIMIT, self.link.close()).await;
    }
}

async fn within<T>(
    limit: Duration,
    work: impl Future<Output = Result<T, Broken>>,
) -> Result<T, Broken> {
    timeout(limit, work).await.map_err(|_| Broken::Late(limit))?
}
