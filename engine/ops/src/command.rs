//! A program to run, and what came of it.

use bstr::BString;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Command {
    /// POSIX shell source that gets the words as `"$@"`. They are then in no process's arguments.
    pub script: Option<String>,
    pub argv: Vec<BString>,
    /// Added to the login's environment, in this order.
    pub env: Vec<(BString, BString)>,
    pub directory: Option<BString>,
    pub umask: Option<u32>,
    pub stdin: Option<BString>,
}

/// Why a command never started.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StartFailure {
    /// Its working directory could not be entered.
    Directory,
    /// The program was not found (status 127) or is not executable (126).
    Program,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Output {
    /// As a shell gives it: 128 and the number for a signal.
    pub status: i32,
    pub stdout: BString,
    pub stderr: BString,
    pub start_failure: Option<StartFailure>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stream {
    Stdout,
    Stderr,
}

impl Output {
    pub fn push(&mut self, stream: Stream, bytes: &[u8]) {
        match stream {
            Stream::Stdout => self.stdout.extend_from_slice(bytes),
            Stream::Stderr => self.stderr.extend_from_slice(bytes),
        }
    }

    pub fn size(&self) -> usize {
        self.stdout.len() + self.stderr.len()
    }
}
