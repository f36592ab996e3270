//! Why a host could not answer or act.

use std::fmt;

use serde::{Deserialize, Serialize};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Error {
    pub cause: Cause,
    /// For people. Nothing is decided from it.
    pub message: String,
}

/// The error numbers that decide something, by name, since systems number them differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    /// `ENOENT`
    NoEntry,
    /// `ENOTDIR`
    NotDirectory,
    /// `EACCES`
    Denied,
    /// `ELOOP`
    Loop,
    /// A path was not as a write [expected](crate::Expected) it, and was left alone.
    Stale,
    Other,
}

impl Error {
    pub fn other(message: impl Into<String>) -> Self {
        Self { cause: Cause::Other, message: message.into() }
    }

    /// Whether nothing is at the path. One that cannot be seen is not missing.
    pub fn is_missing(&self) -> bool {
        matches!(self.cause, Cause::NoEntry | Cause::NotDirectory)
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        let message = match cause {
            Cause::NoEntry => "No such file or directory",
            Cause::NotDirectory => "Not a directory",
            Cause::Denied => "Permission denied",
            Cause::Loop => "Too many levels of symbolic links",
            Cause::Stale => "it has changed meanwhile",
            Cause::Other => "Input/output error",
        };
        Self { cause, message: message.into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
