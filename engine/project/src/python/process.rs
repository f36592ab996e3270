//! A script of `scripts/` that runs on the controller's Python, with a socket for its input.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use converge_lang::template::Templar;
use converge_lang::{Diagnostic, Result, Value};
use parking_lot::ReentrantMutex;

use super::{Python, wire};

/// Makes a module of its first argument, and runs the second.
const WITH_LINK: &str = "import types
link = sys.modules['converge_link'] = types.ModuleType('converge_link')
exec(sys.argv.pop(1), vars(link))
exec(sys.argv.pop(1))";

const TIME_TO_END: Duration = Duration::from_secs(1);

pub(super) struct Process {
    child: Child,
    line: BufReader<UnixStream>,
}

/// The one for `plugins.py`. Re-entrant, since a variable that a lookup asks for may itself use a Python filter.
#[derive(Default)]
pub(super) struct Shared(ReentrantMutex<RefCell<Option<Process>>>);

impl Process {
    pub fn start(mut command: Command) -> Result<Self> {
        let failed = |error| Diagnostic::invalid(format!("cannot start Python: {error}"));
        let (ours, theirs) = UnixStream::pair().map_err(failed)?;
        // In a group of its own, so that the first Ctrl-C lets its work end.
        let child =
            command.stdin(OwnedFd::from(theirs)).process_group(0).spawn().map_err(failed)?;
        Ok(Self { child, line: BufReader::new(ours) })
    }

    pub fn socket(&self) -> &UnixStream {
        self.line.get_ref()
    }

    pub fn exchange(&mut self, message: &Value) -> Result<Value> {
        let mut answer = String::new();
        let sent = self.line.get_mut().write_all(wire::to_line(message).as_bytes());
        if sent.and_then(|()| self.line.read_line(&mut answer)).is_err() || answer.is_empty() {
            let status = self.end_soon();
            return Err(Diagnostic::invalid(format!(
                "Python ended while a plugin was running ({status})"
            )));
        }
        wire::from_line(&answer)
    }

    /// For one whose line is gone. It may have been cut because the plugin hangs.
    fn end_soon(&mut self) -> String {
        let deadline = Instant::now() + TIME_TO_END;
        while matches!(self.child.try_wait(), Ok(None)) && Instant::now() < deadline {
            std::thread::sleep(TIME_TO_END / 50);
        }
        _ = self.child.kill();
        self.end()
    }

    /// Returns how it has ended.
    pub fn end(&mut self) -> String {
        _ = self.socket().shutdown(Shutdown::Both);
        self.child.wait().map_or_else(|error| error.to_string(), |status| status.to_string())
    }
}

impl Python<'_> {
    pub(super) fn script(self, source: &str) -> Command {
        let mut command = self.command(WITH_LINK);
        command.args([include_str!("scripts/converge_link.py"), source]);
        command.envs(self.settings.config_file.iter().map(|file| ("ANSIBLE_CONFIG", file)));
        command.env("CONVERGE_TEMPLATE_KEY", &*wire::TEMPLATE);
        // converge keeps the log, and masks what goes into it.
        command.env("ANSIBLE_LOG_PATH", "/dev/null");
        command
    }

    /// `None` if there is no such plugin.
    pub(super) fn ask(self, request: &Value, templar: Option<&Templar>) -> Result<Option<Value>> {
        let _turn = self.state().process.0.lock();
        let mut answer = self.exchange(request)?;
        while let Some(reply) = self.attend_to(&answer, templar) {
            answer = self.exchange(&reply)?;
        }
        wire::error_in(&answer).map_or(Ok(answer.get("result").cloned()), Err)
    }

    fn exchange(self, message: &Value) -> Result<Value> {
        let slot = self.state().process.0.lock();
        let mut slot = slot.borrow_mut();
        let start = || Process::start(self.script(include_str!("scripts/plugins.py")));
        let mut process = slot.take().map_or_else(start, Ok)?;
        let answer = process.exchange(message)?;
        *slot = Some(process);
        Ok(answer)
    }
}
