//! Running commands, and killing them.

mod children;
mod pipes;
mod spawn;

use std::io;
use std::os::unix::process::ExitStatusExt;

pub use children::Children;
use converge_ops::{Command, MOST_BYTES, Output, StartFailure, Stream};

use crate::error::describe;
use crate::surroundings::Surroundings;

/// Gets output as it comes. If it returns false, the command is killed.
pub type Sink<'a> = &'a mut dyn FnMut(Stream, &[u8]) -> bool;

pub struct Ending {
    pub status: i32,
    pub start_failure: Option<StartFailure>,
}

pub fn run(surroundings: &Surroundings, command: &Command, sink: Sink) -> Ending {
    let input = spawn::input(command);
    let mut child = match spawn::start(surroundings, command, input.is_some()) {
        Ok(child) => child,
        Err(refusal) => {
            sink(Stream::Stderr, refusal.complaint.as_bytes());
            return Ending { status: refusal.status, start_failure: Some(refusal.failure) };
        }
    };
    let ended = pipes::attend(&mut child, input.as_deref().unwrap_or_default(), sink);
    surroundings.children.forget(&child);
    let status = match ended {
        Ok(status) => status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1),
        Err(error) => {
            sink(Stream::Stderr, format!("lost the command: {}\n", describe(&error)).as_bytes());
            1
        }
    };
    Ending { status, start_failure: None }
}

/// Runs a command for its whole output.
pub fn capture(surroundings: &Surroundings, command: &Command) -> io::Result<Output> {
    let mut output = Output::default();
    let Ending { status, start_failure } = run(surroundings, command, &mut |stream, bytes| {
        output.push(stream, bytes);
        output.size() <= MOST_BYTES
    });
    if output.size() > MOST_BYTES {
        return Err(too_large());
    }
    Ok(Output { status, start_failure, ..output })
}

pub fn too_large() -> io::Error {
    io::Error::other(format!(
        "that is more than {} MiB, which is all that a task may read at once. \
         Get large files with `fetch`",
        MOST_BYTES >> 20
    ))
}
