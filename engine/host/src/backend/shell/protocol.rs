//! Talking to one long-lived POSIX shell.
//!
//! A request is shell source: one compound command, so that a request cut short never starts. It
//! prints a fresh random marker on stdout and stderr after each section, with the exit status.

use std::time::{Duration, Instant};

use converge_connect::random_token;
use converge_connect::transport::Channel;
use converge_lang::utf8;
use converge_ops::Output;
use tokio::io::AsyncWriteExt;
use tokio::time::timeout;

use super::reply::{BEGIN, END, GO_AHEAD, Reply};
use crate::backend::transfer::{Broken, next_chunk};
use crate::backend::{Listener, Payload, REQUEST_LIMIT, State};
use crate::error::{HostError, Result};

/// How long a finished command's children may go on writing, as in Ansible.
const LINGER: Duration = Duration::from_secs(1);
const BLOCK: u64 = 1 << 20;

pub struct Protocol {
    channel: Channel,
    /// False from the start of a request to the end of its reply, and for good if it has none.
    in_step: bool,
    pub last_heard: Instant,
    /// Whether a program has taken the shell's place. It reads one line for each request,
    /// `MARKER TEXT`, and answers with sections as the shell does.
    pub has_resident: bool,
}

impl Protocol {
    pub async fn new(mut channel: Channel, functions: &str) -> Self {
        channel.send(functions).await;
        Self { channel, in_step: true, last_heard: Instant::now(), has_resident: false }
    }

    pub fn state(&self) -> State {
        match self.in_step {
            _ if self.channel.output.is_closed() => State::Gone,
            true => State::Ready,
            false => State::Busy,
        }
    }

    pub async fn send(&mut self, script: &str) -> Result<Reply> {
        if script.contains('\0') {
            return Err(HostError::has_nul());
        }
        let marker = random_token()?;
        self.in_step = false;
        let request = match self.has_resident {
            true => format!("{marker} {script}\n"),
            false => format!("{{ _cv_marker={marker}; _cv_mark_both {BEGIN}; {script}\n}}\n"),
        };
        self.channel.send(utf8::encode(&request)).await;
        Ok(Reply::new(&marker))
    }

    /// Reads up to the reply's next end, and takes the sections before that.
    pub async fn sections(
        &mut self,
        reply: &mut Reply,
        limit: Duration,
    ) -> Result<Vec<Output>, Broken> {
        self.finish(reply, limit).await?;
        Ok(reply.take_sections())
    }

    /// Runs a command behind relays that keep a daemon's output out of later replies. Also returns
    /// when it ended. `behind` starts once nothing holds its output any more.
    pub async fn run(
        &mut self,
        command: &str,
        behind: &str,
        listener: Option<&Listener>,
    ) -> Result<(Output, Reply)> {
        let script = format!(
            "{{ {{ {{ {command}; }} 2>&1 >&3 3>&-; _cv_mark $? >&3; }} | cat >&2 3>&-; }} 3>&1 </dev/null | cat; \
             _cv_mark_both {END}{behind}"
        );
        let cut_off = |broken: Broken| broken.cut_off("a command was running");
        let mut reply = self.send(&script).await?;
        reply.counts_lines = true;
        if let Some(listener) = listener {
            reply.listen(listener);
        }
        let has_ended = |reply: &Reply| reply.has_status() || reply.is_complete();
        self.receive(&mut reply, has_ended).await.map_err(cut_off)?;
        if !reply.has_status() {
            return Err(cut_off(Broken::Ended(reply.complaint())));
        }
        // A relay that is still open belongs to a daemon, and this shell is not used again.
        if let Err(broken @ Broken::Flooded) = self.finish(&mut reply, LINGER).await {
            return Err(cut_off(broken));
        }
        Ok((reply.take_relayed(), reply))
    }

    /// Runs `prepare`, then streams `size` bytes to where `open` points stdout, after a go-ahead.
    pub async fn upload(
        &mut self,
        [prepare, open]: [&str; 2],
        payload: Payload<'_>,
        size: u64,
    ) -> Result<Output> {
        // `head` writes in small pieces, which is slow on FUSE and over NFS.
        let take = match (size / BLOCK, size % BLOCK) {
            (0, _) => format!("head -c {size}"),
            (blocks, rest) => format!(
                "dd bs={BLOCK} count={blocks} iflag=fullblock status=none && head -c {rest}"
            ),
        };
        // After a failed write the rest of the payload would be read as source: leave instead.
        let script = format!(
            "{prepare}( exec 3>&1; {open} || exit 1; _cv_mark {GO_AHEAD} >&3; {take} || exit 99 ); \
             _cv_status=$?; [ $_cv_status -ne 99 ] || exit 1; \
             _cv_conclude $_cv_status; _cv_mark_both $?; _cv_mark_both {END}"
        );
        let mut reply = self.send(&script).await?;
        let go_ahead =
            self.receive(&mut reply, |reply| reply.wants_payload() || reply.is_complete());
        _ = timeout(REQUEST_LIMIT, go_ahead).await;
        if reply.wants_payload() {
            self.stream(payload, size).await?;
        }
        match self.sections(&mut reply, REQUEST_LIMIT).await {
            Ok(mut outputs) => outputs.pop().ok_or_else(|| HostError::garbled("a transfer")),
            Err(Broken::Ended(complaint)) if reply.has_complaint() => {
                Ok(Output { status: 1, stderr: complaint.into(), ..Output::default() })
            }
            Err(broken) => Err(broken.explain("a file was being sent")),
        }
    }

    pub async fn close(mut self) {
        _ = self.channel.input.shutdown().await;
        drop(self.channel.input);
        while self.channel.output.recv().await.is_some() {}
    }

    async fn stream(&mut self, mut payload: Payload<'_>, mut left: u64) -> Result<()> {
        while left > 0 {
            let chunk = next_chunk(&mut payload, &mut left).await?;
            let written = timeout(REQUEST_LIMIT, self.channel.input.write_all(&chunk));
            if written.await.map_err(|_| HostError::failed("the transfer has stalled"))?.is_err() {
                // The shell has left, and its last words say why.
                return Ok(());
            }
        }
        _ = self.channel.input.flush().await;
        Ok(())
    }

    /// Reads until `enough` holds.
    async fn receive(
        &mut self,
        reply: &mut Reply,
        enough: fn(&Reply) -> bool,
    ) -> Result<(), Broken> {
        while !enough(reply) {
            let chunk = self.channel.output.recv().await;
            reply.push(&chunk.ok_or_else(|| Broken::Ended(reply.complaint()))?);
            if reply.is_too_large() {
                return Err(Broken::Flooded);
            }
        }
        Ok(())
    }

    async fn finish(&mut self, reply: &mut Reply, limit: Duration) -> Result<(), Broken> {
        self.in_step = false;
        let complete = timeout(limit, self.receive(reply, Reply::is_complete));
        complete.await.map_err(|_| Broken::Late(limit))??;
        (self.in_step, self.last_heard) = (true, Instant::now());
        Ok(())
    }
}
