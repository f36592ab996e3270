//! Queries about programs and the time.

use converge_ops::Answer;

use super::query::{SingleQuery, unexpected};
use super::replies::Reply;
use super::{ProbeQuery, Read};
use crate::command::{Command, Output, text};
use crate::error::Result;

/// The output of a command that changes nothing. It runs in check mode too, in the C locale.
pub struct Probe(pub Command);

impl ProbeQuery for Probe {
    type Answer = Output;

    fn command(&self) -> Command {
        self.0.clone()
    }

    fn parse(&self, output: &Output) -> Result<Output> {
        Ok(output.clone())
    }
}

/// The path of a program on `PATH` or in an sbin folder.
pub struct Program(pub String);

impl SingleQuery for Program {
    type Answer = Option<String>;

    fn read(&self) -> Read {
        Read::Program(self.0.clone())
    }

    fn take(&self, reply: &Reply) -> Result<Option<String>> {
        match reply {
            Ok(Answer::Path(path)) => Ok(path.as_ref().map(|path| text(path))),
            other => Err(unexpected(other, "look for", &self.0)),
        }
    }
}

/// Seconds since the epoch, by the clock that stamps the host's files.
pub struct Clock;

impl SingleQuery for Clock {
    type Answer = f64;

    fn read(&self) -> Read {
        Read::Clock
    }

    fn take(&self, reply: &Reply) -> Result<f64> {
        match reply {
            Ok(Answer::Time(seconds)) => Ok(*seconds),
            other => Err(unexpected(other, "read", "the time")),
        }
    }
}
