//! The system's errors as those of ops.

use std::io;

use converge_ops::{Cause, Error};
use rustix::io::Errno;

/// Marks an [`io::Error`] as a precondition that does not hold.
#[derive(Debug)]
struct Stale;

impl std::fmt::Display for Stale {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Error::from(Cause::Stale).fmt(f)
    }
}

impl std::error::Error for Stale {}

pub fn stale() -> io::Error {
    io::Error::other(Stale)
}

pub fn is_stale(error: &io::Error) -> bool {
    error.get_ref().is_some_and(|inner| inner.is::<Stale>())
}

pub fn is_missing(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

/// The system's words, without the number that Rust adds.
pub fn describe(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error ").next().unwrap_or_default().to_owned()
}

pub fn convert(error: io::Error) -> Error {
    let cause = match Errno::from_io_error(&error) {
        Some(Errno::NOENT) => Cause::NoEntry,
        Some(Errno::NOTDIR) => Cause::NotDirectory,
        Some(Errno::ACCESS) => Cause::Denied,
        Some(Errno::LOOP) => Cause::Loop,
        _ if is_stale(&error) => Cause::Stale,
        _ => Cause::Other,
    };
    Error { cause, message: describe(&error) }
}

/// Says which part of a step failed.
pub fn while_doing(action: &str) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("{action}: {}", describe(&error)))
}
