//! Running `git` in a checkout, with no questions and within a time limit.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use converge_lang::{Diagnostic, Kind, Result, shell};
use rustix::process::{Pid, Signal, kill_process};

use super::Job;

/// A Git hook that starts a pull has these set, for another repository.
const FOREIGN_VARIABLES: [&str; 4] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"];
const SETTINGS: [&str; 4] = [
    "gc.autoDetach=false",
    "maintenance.autoDetach=false",
    "http.lowSpeedLimit=1",
    "http.lowSpeedTime=60",
];

pub(super) struct Git {
    folder: PathBuf,
    ssh_command: Option<String>,
    limit: Duration,
}

impl Git {
    pub fn new(folder: &Path, job: &Job) -> Self {
        Self { folder: folder.to_owned(), ssh_command: ssh_command(job), limit: job.patience() }
    }

    /// What it printed, trimmed. The error has what it complained of, in English.
    pub fn run(&self, words: &[&str]) -> Result<String> {
        let scratch = || {
            tempfile::tempfile()
                .map_err(|error| Diagnostic::io("write in", &std::env::temp_dir(), &error))
        };
        // Files rather than pipes, which a lingering `ssh` would hold open.
        let (mut printed, mut complaint) = (scratch()?, scratch()?);
        let outcome = self.finish(words, &printed, &complaint).map_err(|error| {
            Diagnostic::io("run", Path::new("git"), &error)
                .with_kind(Kind::Unsupported)
                .hint("a pull needs Git on this machine")
        })?;
        match outcome {
            Some(true) => Ok(content(&mut printed)),
            Some(false) => Err(Diagnostic::invalid(
                content(&mut complaint).split_whitespace().collect::<Vec<_>>().join(" "),
            )),
            None => Err(Diagnostic::invalid(format!("git did not finish within {:?}", self.limit))),
        }
    }

    /// Whether it succeeded, or `None` if it took too long.
    fn finish(
        &self,
        words: &[&str],
        printed: &File,
        complaint: &File,
    ) -> std::io::Result<Option<bool>> {
        let mut command = Command::new("git");
        FOREIGN_VARIABLES.iter().for_each(|name| _ = command.env_remove(name));
        command.args(SETTINGS.iter().flat_map(|setting| ["-c", setting])).args(words);
        command.current_dir(&self.folder).envs([("LC_ALL", "C"), ("GIT_TERMINAL_PROMPT", "0")]);
        // A damaged checkout must not be mistaken for part of a repository above it.
        command.envs(self.folder.parent().map(|above| ("GIT_CEILING_DIRECTORIES", above)));
        command.envs(self.ssh_command.iter().map(|line| ("GIT_SSH_COMMAND", line)));
        command.stdin(Stdio::null()).stdout(printed.try_clone()?).stderr(complaint.try_clone()?);
        let (mut child, started) = (command.spawn()?, Instant::now());
        while started.elapsed() < self.limit {
            if let Some(status) = child.try_wait()? {
                return Ok(Some(status.success()));
            }
            std::thread::sleep(
                (started.elapsed() / 10)
                    .clamp(Duration::from_millis(1), Duration::from_millis(100)),
            );
        }
        // Unlike a kill, this lets it remove its lock files.
        kill_process(Pid::from_child(&child), Signal::TERM)?;
        child.wait().map(|_| None)
    }

    pub fn commit_of(&self, name: &str) -> Option<String> {
        self.run(&["rev-parse", "--quiet", "--verify", &format!("{name}^{{commit}}")]).ok()
    }
}

fn content(file: &mut File) -> String {
    let mut bytes = Vec::new();
    _ = file.rewind().and_then(|()| file.read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).trim().to_owned()
}

/// `None` leaves the choice to Git's own settings.
fn ssh_command(job: &Job) -> Option<String> {
    let mut options = Vec::new();
    if let Some(key) = &job.private_key {
        options.extend(["-oIdentitiesOnly=yes".to_owned(), "-i".to_owned(), key.clone()]);
    }
    options.extend(job.known_hosts.iter().map(|file| format!("-oUserKnownHostsFile=\"{file}\"")));
    options.extend(job.accept_host_key.then(|| "-oStrictHostKeyChecking=accept-new".to_owned()));
    let program = std::env::var("GIT_SSH_COMMAND").unwrap_or_else(|_| "ssh".into());
    (!options.is_empty()).then(|| format!("{program} {}", shell::join(options)))
}
