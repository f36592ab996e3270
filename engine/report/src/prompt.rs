//! Questions on the terminal.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};

use rustix::termios::{LocalModes, OptionalActions, tcgetattr, tcsetattr};

/// Programs that answer prompts watch `/dev/tty`, and need each in one write with echo already off.
pub(crate) fn ask(text: &str, echo: bool) -> Option<String> {
    let mut terminal = File::options().read(true).write(true).open("/dev/tty").ok()?;
    let usual = tcgetattr(&terminal).ok()?;
    let mut asking = usual.clone();
    asking.local_modes.set(LocalModes::ECHO, echo);
    asking.local_modes.insert(LocalModes::ECHONL);
    tcsetattr(&terminal, OptionalActions::Now, &asking).ok()?;
    let answer =
        terminal.write_all(text.as_bytes()).ok().and_then(|()| line(BufReader::new(&terminal)));
    let _ = tcsetattr(&terminal, OptionalActions::Now, &usual);
    answer
}

pub(crate) fn from_stdin() -> Option<String> {
    line(std::io::stdin().lock())
}

fn line(input: impl BufRead) -> Option<String> {
    input.lines().next()?.ok()
}
