//! Commands that run detached from the connection, against the clock.

use std::time::{Duration, Instant};

use converge_connect::{Endpoint, random_token};
use converge_lang::shell::join;
use converge_ops::StartFailure;

use super::Writer;
use crate::backend::Lines;
use crate::backend::shell::{PRELUDE, source};
use crate::command::{Command, Output};
use crate::error::{HostError, Result};
use crate::lock::ancestry;

/// FOLDER SOURCE: on its input, the source is in no process's arguments.
const START: &str = r#"mkdir -p -- "$1" && setsid test -w "$1" &&
( printf %s "$2" | setsid sh >/dev/null 2>&1 & ) >/dev/null 2>&1"#;
// Each of these gets a job's stem.
const STATE: &str = r#"[ ! -e "$1.status" ] || cat -- "$1.status" "$1.start""#;
const NEWS: &str = r#"exec tail -c "+$2" -- "$1.stdout""#;
const OUTPUT: &str = r#"cat -- "$1.stdout" && exec cat -- "$1.stderr" >&2"#;
const FORGET: &str = r#"exec rm -f -- "$1".*"#;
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

enum JobState {
    Running,
    Ended(Result<Output>),
}

impl Writer {
    /// Starts a command and returns. When it ends or is killed, `afterwards` runs on the host.
    pub async fn start_job(&self, job: &Job, command: Command, afterwards: Command) -> Result<()> {
        self.requester().changes().job_until(job.deadline);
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
            source::command(&command.to_op(self.environment())),
            source::command(&afterwards.to_op(&[])),
        ]);
        let folder = job.stem.rsplit_once('/').map_or(".", |(folder, _)| folder);
        let source = format!("{PRELUDE}{SUPERVISOR}_cv_supervise {call}\n");
        let started = self.script(START, &[folder, &source]).await?;
        started.require(format_args!("start a job in {folder}")).map(drop)
    }

    /// Runs one of our own scripts, and not as a job.
    async fn script(&self, script: &'static str, words: &[&str]) -> Result<Output> {
        let command = Command::script(script).args(words.iter().copied());
        self.session().host.run(&command.without_task_environment(), None).await
    }

    pub(super) async fn run_detached(&self, job: &Job, command: Command) -> Result<Output> {
        let job = Job { stem: format!("{}-{}", job.stem, &random_token()?[..8]), ..*job };
        self.login().await?;
        // The command may cut the connection before its start is confirmed.
        match self.launch(&job, command, Command::script(":")).await {
            Ok(()) | Err(HostError::Lost(_)) => {}
            Err(error) => return Err(error),
        }
        let stem = &*job.stem;
        let mut pause = FIRST_PAUSE;
        let mut live = self.session().listener.get().map(|listener| (Lines::all(listener), 0));
        loop {
            tokio::time::sleep(pause).await;
            pause = (pause * 2).min(LONGEST_PAUSE);
            let is_overdue = Instant::now() > job.deadline + GRACE;
            let state = self.look_at_job(stem).await;
            if let (Ok(_), Some((lines, shown))) = (&state, &mut live) {
                let first = format!("{}", *shown + 1);
                let news = tokio::time::timeout(SILENCE, self.script(NEWS, &[stem, &first])).await;
                let news = news.ok().and_then(Result::ok).unwrap_or_default().stdout;
                *shown += news.len();
                lines.push(&news);
            }
            match state {
                Ok(JobState::Running) if is_overdue => return Err(HostError::Overdue),
                Ok(JobState::Running) => {}
                Ok(JobState::Ended(outcome)) => {
                    // The outcome is known, whether or not the files can still be removed.
                    _ = self.script(FORGET, &[stem]).await;
                    return outcome;
                }
                Err(HostError::Unreachable(_) | HostError::Lost(_)) if !is_overdue => {
                    self.reconnect().await
                }
                Err(error) => return Err(error),
            }
        }
    }

    async fn look_at_job(&self, stem: &str) -> Result<JobState> {
        let silent = |_| HostError::unreachable("the host stopped answering");
        let state = tokio::time::timeout(SILENCE, self.script(STATE, &[stem])).await;
        let state = state.map_err(silent)??;
        let state = state.stdout_text();
        let mut lines = state.lines();
        let Some(status) = lines.next() else { return Ok(JobState::Running) };
        let Ok(status) = status.parse() else {
            return Ok(JobState::Ended(Err(HostError::Overdue)));
        };
        let start_failure = lines.next().map(|cause| match cause {
            "directory" => StartFailure::Directory,
            _ => StartFailure::Program,
        });
        let output = self.script(OUTPUT, &[stem]).await?;
        output.require("read the job's output")?;
        Ok(JobState::Ended(Ok(Output { status, start_failure, ..output })))
    }
}
