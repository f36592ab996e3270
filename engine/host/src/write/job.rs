//! Commands that run detached from the connection, against the clock.

use std::time::{Duration, Instant};

use converge_lang::shell::join;

use super::Writer;
use crate::command::{operand, printf};
use crate::lock::ancestry;
use crate::shell::{Lines, PRELUDE};
use crate::{Command, Endpoint, HostError, Output, Result, StartFailure, random_token};

const SUPERVISOR: &str = include_str!("job.sh");

/// A job that ends is noticed soon, and one that goes on is not pestered.
const FIRST_PAUSE: Duration = Duration::from_millis(20);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// A connection that is silent for this long was cut, as by a restart of the network.
const SILENCE: Duration = Duration::from_secs(30);
/// How long after the limit the supervisor's verdict is still waited for.
const GRACE: Duration = Duration::from_secs(10);

/// Where a job keeps its files and when it is killed.
#[derive(Clone)]
pub struct Job {
    /// Its files are this path with `.stdout`, `.stderr`, `.status`, `.start` and `.exit`.
    pub stem: String,
    pub deadline: Instant,
}

impl Writer {
    /// The same access, but each command runs as a job and survives a dropped connection.
    #[must_use]
    pub fn detached(&self, job: Job) -> Self {
        Self(self.0.clone(), Some(job))
    }

    /// Starts a command and returns. When it ends or is killed, `afterwards` runs on the host.
    pub async fn start_job(&self, job: &Job, command: Command, afterwards: Command) -> Result<()> {
        self.session().asker.connection.network().changes.job_until(job.deadline);
        self.launch(job, command, afterwards).await
    }

    async fn launch(&self, job: &Job, mut command: Command, afterwards: Command) -> Result<()> {
        if matches!(self.endpoint(), Endpoint::Local(_)) {
            command = command.env(ancestry::VARIABLE, ancestry::as_words());
        }
        let left = job.deadline.saturating_duration_since(Instant::now());
        let call = join([
            job.stem.clone(),
            left.as_secs_f64().ceil().to_string(),
            command.under(self.environment()).to_shell(),
            afterwards.to_shell(),
        ]);
        // On its input, the source is in no process's arguments.
        let source = printf(format!("{PRELUDE}{SUPERVISOR}_cv_supervise {call}\n").as_bytes());
        let folder = operand(job.stem.rsplit_once('/').map_or(".", |(folder, _)| folder));
        let script = format!(
            "mkdir -p {folder} && setsid test -w {folder} && ( {source} | setsid sh >/dev/null 2>&1 & ) >/dev/null 2>&1"
        );
        self.script(script).await?.require(format_args!("start a job in {folder}")).map(drop)
    }

    pub(super) async fn run_detached(&self, job: &Job, command: Command) -> Result<Output> {
        let job = Job { stem: format!("{}-{}", job.stem, &random_token()?[..8]), ..*job };
        self.login().await?;
        // The command may cut the connection before its start is confirmed.
        match self.launch(&job, command, Command::script(":")).await {
            Ok(()) | Err(HostError::Lost(_)) => {}
            Err(error) => return Err(error),
        }
        let stem = operand(&job.stem);
        let mut pause = FIRST_PAUSE;
        let mut live = self.session().listener.get().map(|listener| (Lines::all(listener), 0));
        loop {
            tokio::time::sleep(pause).await;
            pause = (pause * 2).min(LONGEST_PAUSE);
            let is_overdue = Instant::now() > job.deadline + GRACE;
            let state = self.look_at_job(&stem).await;
            if let (Ok(_), Some((lines, shown))) = (&state, &mut live) {
                let news = tokio::time::timeout(
                    SILENCE,
                    self.script(format!("tail -c +{} {stem}.stdout", *shown + 1)),
                )
                .await;
                let news = news.ok().and_then(Result::ok).unwrap_or_default().stdout;
                *shown += news.len();
                lines.push(&news);
            }
            match state {
                Ok(Some(output)) => {
                    // The outcome is known, whether or not the files can still be removed.
                    _ = self.script(format!("rm -f {stem}.*")).await;
                    return output.ok_or(HostError::Overdue);
                }
                Ok(None) if is_overdue => return Err(HostError::Overdue),
                Ok(None) => {}
                Err(HostError::Unreachable(_) | HostError::Lost(_)) if !is_overdue => {
                    self.reconnect().await
                }
                Err(error) => return Err(error),
            }
        }
    }

    /// `None` while the job runs, and `Some(None)` if it was killed.
    async fn look_at_job(&self, stem: &str) -> Result<Option<Option<Output>>> {
        let look = self.script(format!("[ ! -e {stem}.status ] || cat {stem}.status {stem}.start"));
        let silent = |_| HostError::unreachable("the host stopped answering");
        let state = tokio::time::timeout(SILENCE, look).await.map_err(silent)??;
        let state = state.stdout_text();
        let mut lines = state.lines();
        let Some(status) = lines.next() else { return Ok(None) };
        let Ok(status) = status.parse() else { return Ok(Some(None)) };
        let start_failure = lines.next().map(|cause| match cause {
            "directory" => StartFailure::Directory,
            _ => StartFailure::Program,
        });
        let output = self.script(format!("cat {stem}.stdout && cat {stem}.stderr >&2")).await?;
        output.require("read the job's output")?;
        Ok(Some(Some(Output { status, start_failure, ..output })))
    }
}
