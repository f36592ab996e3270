//! Running `git` on the controller, for Galaxy, pulls and the roots of state trees.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use converge_lang::{Diagnostic, Kind, Result};
use rustix::process::{Pid, Signal, kill_process};

/// A Git hook that starts converge has these set, for another repository.
const FOREIGN_VARIABLES: [&str; 4] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"];
const SETTINGS: [&str; 4] = [
    "gc.autoDetach=false",
    "maintenance.autoDetach=false",
    "http.lowSpeedLimit=1",
    "http.lowSpeedTime=60",
];

pub struct Git {
    pub folder: PathBuf,
    /// `None` leaves the choice to Git's own settings.
    pub ssh_command: Option<String>,
    /// For each command. A transfer over HTTP that stalls for a minute ends in any case.
    pub limit: Duration,
    /// Whether Git may ask on the terminal for a user and password.
    pub may_ask: bool,
    pub ignores_certs: bool,
}

impl Git {
    pub fn at(folder: &Path) -> Self {
        let (folder, limit) = (folder.to_owned(), Duration::MAX);
        Self { folder, ssh_command: None, limit, may_ask: false, ignores_certs: false }
    }

    pub fn clone_to(&self, folder: &Path, url: &str, flags: &[&str]) -> Result<()> {
        let place = folder.to_string_lossy();
        match self.run(&[&["clone", "--quiet"], flags, &["--", url, &place]].concat()) {
            Err(error) if error.kind == Kind::Invalid => {
                let login = login_in(url).map(|login| format!("{login}@")).unwrap_or_default();
                let url = url.replacen(&login, "", 1);
                Err(Diagnostic::invalid(format!("cannot fetch `{url}`: {}", error.message)))
            }
            outcome => outcome.map(drop),
        }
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
                .hint("install Git on this machine")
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
        let mut command = self.command(words);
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

    fn command(&self, words: &[&str]) -> Command {
        let mut command = Command::new("git");
        for name in FOREIGN_VARIABLES {
            command.env_remove(name);
        }
        let settings =
            SETTINGS.into_iter().chain(self.ignores_certs.then_some("http.sslVerify=false"));
        command.args(settings.flat_map(|setting| ["-c", setting])).args(words);
        command.current_dir(&self.folder).env("LC_ALL", "C");
        command.envs((!self.may_ask).then_some(("GIT_TERMINAL_PROMPT", "0")));
        // A damaged checkout must not be mistaken for part of a repository above it.
        command.envs(self.folder.parent().map(|above| ("GIT_CEILING_DIRECTORIES", above)));
        command.envs(self.ssh_command.iter().map(|line| ("GIT_SSH_COMMAND", line)));
        command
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

/// What a URL has before its `@`: a user, and perhaps a colon and a password.
pub fn login_in(url: &str) -> Option<&str> {
    Some(url.split_once("://")?.1.split('/').next()?.rsplit_once('@')?.0)
}
