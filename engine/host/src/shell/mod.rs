//! One long-lived POSIX shell, and the protocol spoken with it.
//!
//! A request is shell source: one compound command, so that a request cut short never starts. It
//! prints a fresh random marker on stdout and stderr after each section, with the exit status.

mod dialogue;
mod escalate;
mod frames;
mod lines;
mod login;
mod reply;
mod resident;
mod sections;
mod terminal;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub use escalate::{Account, Become, BecomeMethod};
pub(crate) use lines::Lines;
pub use lines::Listener;
pub use login::Login;
pub(crate) use reply::Reply;
use reply::{BEGIN, END, GO_AHEAD};
pub(crate) use sections::Sections;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::time::timeout;

use converge_lang::utf8;

use crate::transport::{Channel, Transport};
use crate::{Command, HostError, Output, Result, random_token};

pub(crate) const PRELUDE: &str = include_str!("prelude.sh");
pub(crate) const SHELL: &str = "/bin/sh";

/// For a login's scripts, and for sudo's own look-ups.
pub(crate) const START_LIMIT: Duration = Duration::from_secs(120);
/// For an idle shell to show that it is still there.
const ECHO_LIMIT: Duration = Duration::from_secs(10);
/// For a read or a write, which on a dead network file system would never end.
const REQUEST_LIMIT: Duration = Duration::from_secs(30 * 60);

/// How long a finished command's children may go on writing, as in Ansible.
const LINGER: Duration = Duration::from_secs(1);

const BLOCK: u64 = 1 << 20;
const RIDERS_LIMIT: Duration = Duration::from_secs(10);

/// The outputs of the scripts that rode behind a request, unless they took too long or said too much.
pub(crate) type Ridden = Option<Vec<Output>>;

pub(crate) struct Shell {
    channel: Channel,
    pub login: Arc<Login>,
    /// False from the start of a request to the end of its reply, and for good if it has none.
    in_step: bool,
    last_heard: Instant,
    /// The program that has taken the shell's place, and answers its requests.
    pub resident: Option<Command>,
}

/// Why a reply is not complete.
enum Broken {
    Ended,
    Flooded,
    Late(Duration),
}

impl Shell {
    pub async fn start(transport: &dyn Transport, account: &Account) -> Result<Self> {
        let Some(wanted) = account.escalation(transport) else {
            return Self::greet(transport.open(format!("exec {SHELL}")).await?, None).await;
        };
        let start = async |on_terminal| {
            Self::greet(wanted.open(transport, on_terminal).await?, Some(wanted)).await
        };
        match start(wanted.starts_with_terminal()).await {
            Err(error) if escalate::asks_for_terminal(&error) => start(true).await,
            started => started,
        }
    }

    async fn greet(channel: Channel, escalation: Option<&Become>) -> Result<Self> {
        let mut shell = Self {
            channel,
            login: Arc::default(),
            in_step: true,
            last_heard: Instant::now(),
            resident: None,
        };
        shell.channel.send(PRELUDE).await;
        let mut reply =
            shell.send(&Sections::of(login::QUESTIONS.iter().copied()).source()).await?;
        let reason = match (shell.finish(&mut reply, START_LIMIT).await, escalation) {
            (Ok(()), _) => {
                shell.login = Arc::new(Login::parse(&reply.take_sections(), escalation.is_some())?);
                return Ok(shell);
            }
            (Err(Broken::Ended), Some(wanted)) => {
                return Err(wanted.explain_exit(&reply.into_complaint()));
            }
            (Err(Broken::Ended), None) => reply.into_complaint(),
            (Err(Broken::Flooded), _) => "the login prints without end".into(),
            (Err(Broken::Late(limit)), _) => format!("no answer within {limit:?}"),
        };
        Err(HostError::Lost(format!(
            "logged in, but {SHELL} did not start: {reason}. Check the account's shell and its start-up files"
        )))
    }

    /// Whether the shell can take another request.
    pub fn is_usable(&self) -> bool {
        self.in_step && !self.channel.output.is_closed()
    }

    /// Whether it may still be working on a request.
    pub fn is_busy(&self) -> bool {
        !self.in_step && !self.channel.output.is_closed()
    }

    /// Whether it is still there. It is asked only if it has been silent for longer than `trusted`.
    pub async fn is_alive(&mut self, trusted: Duration) -> bool {
        if self.last_heard.elapsed() < trusted {
            return true;
        }
        let nothing =
            if self.resident.is_some() { String::new() } else { Sections::default().source() };
        let Ok(mut reply) = self.send(&nothing).await else { return false };
        self.finish(&mut reply, ECHO_LIMIT).await.is_ok()
    }

    /// Runs our own scripts in the shell itself, in one round trip. `riders` follow them.
    pub async fn exchange(
        &mut self,
        scripts: &Sections,
        riders: &Sections,
    ) -> Result<(Vec<Output>, Ridden)> {
        let mut reply = self.send(&with_riders(scripts.source(), riders)).await?;
        if let Err(broken) = self.finish(&mut reply, REQUEST_LIMIT).await {
            return Err(broken.explain("a request was under way", reply));
        }
        let Some(outputs) = scripts.outputs(&mut reply) else {
            self.in_step = false;
            return Err(HostError::garbled("a request"));
        };
        Ok((outputs, self.collect_riders(reply, riders).await))
    }

    /// Nothing depends on them, so their failure costs only this shell.
    async fn collect_riders(&mut self, mut reply: Reply, riders: &Sections) -> Ridden {
        if !riders.is_empty() {
            self.in_step = false;
            self.finish(&mut reply, RIDERS_LIMIT).await.ok()?;
        }
        riders.outputs(&mut reply)
    }

    /// Kills what another shell of the same account is running, and that shell.
    pub async fn kill_request_of(&mut self, busy: &Self) -> Result<()> {
        let script =
            format!("( set -- {}\n{} )", busy.login.shell_process, include_str!("kill.sh"));
        self.exchange(&Sections::of([script]), &Sections::default()).await.map(drop)
    }

    /// Runs a command that may start daemons, behind relays that keep their output apart.
    /// Also returns when it ended. The riders start once nothing holds its output any more.
    pub async fn run(
        &mut self,
        command: &Command,
        riders: &Sections,
        listener: Option<&Listener>,
    ) -> Result<(Output, Instant, Ridden)> {
        let script = format!(
            "{{ {{ {{ {}; }} 2>&1 >&3 3>&-; _cv_mark $? >&3; }} | cat >&2 3>&-; }} 3>&1 </dev/null | cat; \
             _cv_mark_both {END}",
            command.to_shell()
        );
        let mut reply = self.send(&with_riders(script, riders)).await?;
        reply.counts_lines = true;
        listener.into_iter().for_each(|listener| reply.listen(listener));
        let ended =
            self.receive(&mut reply, |reply| reply.has_status() || reply.is_complete()).await;
        if let Err(broken) =
            ended.and_then(|()| reply.has_status().then_some(()).ok_or(Broken::Ended))
        {
            return Err(broken.cut_off("a command was running", reply));
        }
        let time = Instant::now();
        // A relay that is still open belongs to a daemon, and this shell is not used again.
        if let Err(broken @ Broken::Flooded) = self.finish(&mut reply, LINGER).await {
            return Err(broken.cut_off("a command was running", reply));
        }
        let output = reply.take_relayed();
        let ridden =
            if self.in_step { self.collect_riders(reply, riders).await } else { Some(Vec::new()) };
        Ok((output, time, ridden))
    }

    /// Runs `prepare`, then streams `size` bytes to where `open` points stdout, after a go-ahead.
    pub async fn upload(
        &mut self,
        prepare: &str,
        open: &str,
        payload: impl AsyncRead + Unpin,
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
            "{prepare}; ( exec 3>&1; {open} || exit 1; _cv_mark {GO_AHEAD} >&3; {take} || exit 99 ); \
             _cv_status=$?; [ $_cv_status -ne 99 ] || exit 1; \
             _cv_mark_both $_cv_status; _cv_mark_both {END}"
        );
        let mut reply = self.send(&script).await?;
        let go_ahead =
            self.receive(&mut reply, |reply| reply.wants_payload() || reply.is_complete());
        _ = timeout(REQUEST_LIMIT, go_ahead).await;
        if reply.wants_payload() {
            self.stream(payload, size).await?;
        }
        match self.finish(&mut reply, REQUEST_LIMIT).await {
            Ok(()) => {}
            Err(Broken::Ended) if reply.has_complaint() => {
                return Err(HostError::failed(format!(
                    "the transfer failed: {}",
                    reply.into_complaint()
                )));
            }
            Err(broken) => return Err(broken.explain("a file was being sent", reply)),
        }
        reply.take_sections().pop().ok_or_else(|| HostError::garbled("a transfer"))
    }

    /// Ends the shell and waits until it is gone, so that its account can be removed.
    pub async fn close(mut self) {
        let _ = self.channel.input.shutdown().await;
        drop(self.channel.input);
        let gone = async { while self.channel.output.recv().await.is_some() {} };
        let _ = timeout(LINGER, gone).await;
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
            let written = timeout(REQUEST_LIMIT, self.channel.input.write_all(&buffer[..count]));
            if written.await.map_err(|_| HostError::failed("the transfer has stalled"))?.is_err() {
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
        let request = match self.resident {
            Some(_) => format!("{marker} {script}\n"),
            None => format!("{{ _cv_marker={marker}; _cv_mark_both {BEGIN}; {script}\n}}\n"),
        };
        self.channel.send(utf8::encode(&request)).await;
        Ok(Reply::new(&marker))
    }

    /// Reads until `enough` holds.
    async fn receive(
        &mut self,
        reply: &mut Reply,
        enough: fn(&Reply) -> bool,
    ) -> Result<(), Broken> {
        while !enough(reply) {
            reply.push(&self.channel.output.recv().await.ok_or(Broken::Ended)?);
            if reply.is_too_large() {
                return Err(Broken::Flooded);
            }
        }
        Ok(())
    }

    async fn finish(&mut self, reply: &mut Reply, limit: Duration) -> Result<(), Broken> {
        timeout(limit, self.receive(reply, Reply::is_complete))
            .await
            .map_err(|_| Broken::Late(limit))??;
        (self.in_step, self.last_heard) = (true, Instant::now());
        Ok(())
    }
}

impl Broken {
    /// For work that was under way, and not only a question.
    fn cut_off(self, when: &str, reply: Reply) -> HostError {
        match self.explain(when, reply) {
            HostError::Failed(message) => HostError::CutOff(message),
            lost => lost,
        }
    }

    fn explain(self, when: &str, reply: Reply) -> HostError {
        match self {
            Self::Flooded => HostError::failed(format!(
                "the host sent more than {} while {when}, and was cut off. \
                 Keep such data in a file there, and get that with `fetch`",
                reply::LIMIT
            )),
            Self::Late(limit) => {
                HostError::failed(format!("no answer within {limit:?} while {when}"))
            }
            Self::Ended => {
                let complaint = reply.into_complaint();
                let last_words = complaint.lines().last().map(|line| format!(": {line:.500}"));
                HostError::Lost(format!(
                    "outcome unknown: the connection was lost while {when}{}",
                    last_words.unwrap_or_default()
                ))
            }
        }
    }
}

fn with_riders(script: String, riders: &Sections) -> String {
    if riders.is_empty() { script } else { format!("{script}; {}", riders.source()) }
}
