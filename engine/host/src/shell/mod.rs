//! One long-lived POSIX shell, and the protocol spoken with it.
//!
//! A request is shell source: one compound command, so that a request cut short never starts. It
//! prints a fresh random marker on stdout and stderr after each section, with the exit status.

mod escalate;
mod frames;
mod login;
mod reply;

use std::fmt::Write;
use std::sync::Arc;
use std::time::Duration;

pub use escalate::{Account, Become};
pub use login::Login;
use reply::{BEGIN, END, GO_AHEAD, Reply};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};

use crate::transport::{Channel, Transport};
use crate::{Command, HostError, Output, Result, random_token};

pub(crate) const PRELUDE: &str = include_str!("prelude.sh");

/// How long a finished command's children may go on writing, as in Ansible.
const LINGER: Duration = Duration::from_secs(1);

pub(crate) struct Shell {
    channel: Channel,
    pub login: Arc<Login>,
    /// False from the start of a request to the end of its reply, and for good if it has none.
    in_step: bool,
}

impl Shell {
    pub async fn start(transport: &dyn Transport, account: &Account) -> Result<Self> {
        let channel = escalate::open(transport, account).await?;
        let mut shell = Self { channel, login: Arc::default(), in_step: true };
        shell.write(PRELUDE).await;
        let mut reply = shell.send(&sections(login::QUESTIONS)).await?;
        if !shell.receive(&mut reply, Reply::is_complete).await {
            return Err(escalate::explain_exit(account, &reply.into_complaint()));
        }
        shell.in_step = true;
        shell.login = Arc::new(Login::parse(&reply.into_sections())?);
        Ok(shell)
    }

    /// Whether the shell can take another request.
    pub fn is_usable(&self) -> bool {
        self.in_step && !self.channel.output.is_closed()
    }

    /// Runs our own scripts in the shell itself, in one round trip.
    pub async fn exchange(&mut self, scripts: &[impl AsRef<str>]) -> Result<Vec<Output>> {
        let reply = self.send(&sections(scripts)).await?;
        let outputs = self.finish(reply).await?.into_sections();
        if outputs.len() != scripts.len() {
            return Err(HostError::garbled("a request"));
        }
        Ok(outputs)
    }

    /// Runs a command that may start daemons, behind relays that keep their output apart.
    pub async fn run(&mut self, command: &Command) -> Result<Output> {
        let script = format!(
            "{{ {{ {{ {}; }} 2>&1 >&3 3>&-; _cv_mark $? >&3; }} | {{ exec >&2 3>&-; _cv_relay; }}; }} \
             3>&1 </dev/null | _cv_relay",
            command.to_shell()
        );
        let mut reply = self.send(&script).await?;
        if !self.receive(&mut reply, |reply| reply.has_status() || reply.is_complete()).await
            || !reply.has_status()
        {
            return Err(lost("a command was running, so its outcome is unknown", reply));
        }
        // A relay that is still open belongs to a daemon, and this shell is not used again.
        let drained = tokio::time::timeout(LINGER, self.receive(&mut reply, Reply::is_complete));
        self.in_step = drained.await.unwrap_or(false);
        Ok(reply.into_relayed())
    }

    /// Runs `prepare`, then streams `size` bytes to where `open` points stdout, after a go-ahead.
    pub async fn upload(
        &mut self,
        prepare: &str,
        open: &str,
        payload: impl AsyncRead + Unpin,
        size: u64,
    ) -> Result<Output> {
        // After a failed write the rest of the payload would be read as source: leave instead.
        let script = format!(
            "{prepare}; ( exec 3>&1; {open} || exit 1; _cv_mark {GO_AHEAD} >&3; head -c {size} || exit 99 ); \
             _cv_status=$?; [ $_cv_status -ne 99 ] || exit 1; \
             _cv_mark_both $_cv_status; _cv_mark_both {END}"
        );
        let mut reply = self.send(&script).await?;
        self.receive(&mut reply, |reply| reply.wants_payload() || reply.is_complete()).await;
        if reply.wants_payload() {
            self.stream(payload, size).await?;
        }
        if !self.receive(&mut reply, Reply::is_complete).await {
            return Err(match reply.into_complaint() {
                silence if silence.is_empty() => HostError::unreachable("the connection was lost"),
                complaint => HostError::failed(format!("the transfer failed: {complaint}")),
            });
        }
        self.in_step = true;
        reply.into_sections().pop().ok_or_else(|| HostError::garbled("a transfer"))
    }

    /// Ends the shell and waits until it is gone, so that its account can be removed.
    pub async fn close(mut self) {
        let _ = self.channel.input.shutdown().await;
        drop(self.channel.input);
        let gone = async { while self.channel.output.recv().await.is_some() {} };
        let _ = tokio::time::timeout(LINGER, gone).await;
    }

    async fn stream(&mut self, payload: impl AsyncRead + Unpin, size: u64) -> Result<()> {
        let mut payload = payload.take(size);
        let mut buffer = vec![0; 256 * 1024];
        while payload.limit() > 0 {
            let count = match payload.read(&mut buffer).await {
                Ok(0) => {
                    return Err(HostError::failed("the source shrank while it was being sent"));
                }
                Ok(count) => count,
                Err(error) => {
                    return Err(HostError::failed(format!("cannot read the source: {error}")));
                }
            };
            if self.channel.input.write_all(&buffer[..count]).await.is_err() {
                // The shell has left, and its last words say why.
                return Ok(());
            }
        }
        let _ = self.channel.input.flush().await;
        Ok(())
    }

    async fn send(&mut self, script: &str) -> Result<Reply> {
        if script.contains('\0') {
            return Err(HostError::failed("a path or argument contains a NUL character"));
        }
        let marker = random_token()?;
        self.in_step = false;
        self.write(&format!("{{ _cv_marker={marker}; _cv_mark_both {BEGIN}; {script}\n}}\n")).await;
        Ok(Reply::new(&marker))
    }

    /// If the write fails the output ends too, and the reader reports what the shell last said.
    async fn write(&mut self, source: &str) {
        if self.channel.input.write_all(source.as_bytes()).await.is_ok() {
            let _ = self.channel.input.flush().await;
        }
    }

    /// Reads until `enough` holds. Returns false if the shell ended first.
    async fn receive(&mut self, reply: &mut Reply, enough: fn(&Reply) -> bool) -> bool {
        while !enough(reply) {
            let Some(chunk) = self.channel.output.recv().await else { return false };
            reply.push(&chunk);
        }
        true
    }

    async fn finish(&mut self, mut reply: Reply) -> Result<Reply> {
        if !self.receive(&mut reply, Reply::is_complete).await {
            return Err(lost("a request was under way", reply));
        }
        self.in_step = true;
        Ok(reply)
    }
}

fn sections(scripts: &[impl AsRef<str>]) -> String {
    let mut source = String::new();
    for script in scripts {
        let _ = write!(source, "{{ {}\n}} </dev/null; _cv_mark_both $?; ", script.as_ref());
    }
    source + "_cv_mark_both " + END
}

fn lost(when: &str, reply: Reply) -> HostError {
    let complaint = reply.into_complaint();
    let last_words = complaint.lines().last().map(|line| format!(": {line}")).unwrap_or_default();
    HostError::unreachable(format!("the connection was lost while {when}{last_words}"))
}
