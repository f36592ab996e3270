//! A command that is under way in a sandbox.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use rustix::process::{Pid, Signal, kill_process_group};
use tempfile::NamedTempFile;

use crate::{Output, Result, Sandbox};

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Running<'a> {
    sandbox: &'a Sandbox,
    child: Child,
    /// A file rather than a pipe, which a daemon left by the playbook would hold open.
    log: NamedTempFile,
}

impl<'a> Running<'a> {
    pub(crate) fn start(
        sandbox: &'a Sandbox,
        command: &mut Command,
        log: NamedTempFile,
    ) -> Result<Self> {
        let file = log.as_file();
        command.stdin(Stdio::null()).stdout(file.try_clone()?).stderr(file.try_clone()?);
        Ok(Self { sandbox, child: command.process_group(0).spawn()?, log })
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn await_text(&self, text: &str) -> Result {
        eventually(|| match read(&self.log)? {
            printed if printed.contains(text) => Ok(()),
            printed => Err(format!("`{text}` is missing from:\n{printed}").into()),
        })
    }

    /// Presses Ctrl-C, which reaches the whole process group, and waits for this answer.
    pub fn interrupt(&self, answer: &str) -> Result {
        kill_process_group(Pid::from_child(&self.child), Signal::INT)?;
        self.await_text(answer)
    }

    /// What kills it, also from another thread.
    pub fn killer(&self) -> impl FnOnce() + Send + use<> {
        let group = Pid::from_child(&self.child);
        move || _ = kill_process_group(group, Signal::KILL)
    }

    /// With `--nocapture`, also shows what it printed. A signal gives the exit code that a shell would.
    pub fn finish(self) -> Result<Output> {
        let (kill, (sender, ended)) = (self.killer(), mpsc::channel());
        let Self { sandbox, mut child, log } = self;
        thread::spawn(move || sender.send(child.wait()));
        let status = ended.recv_timeout(sandbox.time_limit).inspect_err(|_| kill());
        let text = sandbox.with_placeholders(&read(&log)?);
        if env::args().any(|argument| argument == "--nocapture") {
            eprintln!("{text}");
        }
        let Ok(status) = status else {
            let tail = Output::new(0, &text).tail().join("\n");
            return Err(format!("no result within {:?}\n{tail}", sandbox.time_limit).into());
        };
        let status = status?;
        Ok(Output::new(
            status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(-1),
            &text,
        ))
    }
}

fn read(log: &NamedTempFile) -> Result<String> {
    Ok(String::from_utf8_lossy(&fs::read(log)?).into_owned())
}

/// Tries until it works, or for a minute.
pub fn eventually<T>(attempt: impl Fn() -> Result<T>) -> Result {
    let started = Instant::now();
    loop {
        match attempt() {
            Err(_) if started.elapsed() < PATIENCE => thread::sleep(Duration::from_millis(50)),
            outcome => return outcome.map(drop),
        }
    }
}
