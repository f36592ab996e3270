//! Questions on the terminal.

use std::fs::File;
use std::io::{BufRead, BufReader, IsTerminal, Write, stderr, stdout};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use rustix::termios::{LocalModes, OptionalActions, tcgetattr, tcsetattr};

const PIPE_PATIENCE: Duration = Duration::from_secs(3);

/// Programs that answer prompts watch `/dev/tty`, and need each in one write with echo already off.
pub(crate) fn ask(text: &str, echo: bool) -> Option<String> {
    let mut terminal = terminal()?;
    let usual = tcgetattr(&terminal).ok()?;
    let mut asking = usual.clone();
    asking.local_modes.set(LocalModes::ECHO, echo);
    // Such a program may read a line end together with the next prompt, and then not know it.
    asking.local_modes.set(LocalModes::ECHONL, stdout().is_terminal() || stderr().is_terminal());
    tcsetattr(&terminal, OptionalActions::Now, &asking).ok()?;
    let answer =
        terminal.write_all(text.as_bytes()).ok().and_then(|()| line(BufReader::new(&terminal)));
    let _ = tcsetattr(&terminal, OptionalActions::Now, &usual);
    answer
}

/// Asks a question that only "y" or "yes" agrees to. Without a terminal the answer is no.
pub fn confirm(question: &str) -> bool {
    let answer = ask(&format!("{} [y/N] ", crate::console::harmless(question)), true);
    answer.is_some_and(|answer| matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

pub(crate) fn terminal() -> Option<File> {
    File::options().read(true).write(true).open("/dev/tty").ok()
}

/// A line that was piped in. A CI job's input is often a pipe that stays open and silent.
pub(crate) fn from_stdin() -> Option<String> {
    let (sender, answer) = mpsc::channel();
    thread::Builder::new().spawn(move || sender.send(line(std::io::stdin().lock()))).ok()?;
    answer.recv_timeout(PIPE_PATIENCE).ok()?
}

fn line(input: impl BufRead) -> Option<String> {
    input.lines().next()?.ok()
}
