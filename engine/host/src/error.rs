//! The ways in which work on a host goes wrong.

use converge_connect::ConnectError;

use crate::command::Output;

pub type Result<T, E = HostError> = std::result::Result<T, E>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum HostError {
    /// The host could not be reached. The text says what to do.
    #[error("{0}")]
    Unreachable(String),
    /// A connection that worked has broken, and a new one may work again.
    #[error("{0}")]
    Lost(String),
    /// The host answered, and the operation failed.
    #[error("{0}")]
    Failed(String),
    /// A command was ended midway, and may have changed anything by then.
    #[error("{0}")]
    CutOff(String),
    /// A background job was killed at its deadline.
    #[error("Timeout exceeded")]
    Overdue,
    /// A file's `validate` command refused the new content, with this output.
    #[error("failed to validate: {}", .0.complaint())]
    Rejected(Box<Output>),
    /// What this names is no longer as the plan found it, and was left alone.
    #[error("`{0}` was changed by another program meanwhile, and is left as that wrote it")]
    Stale(String),
}

impl From<ConnectError> for HostError {
    fn from(error: ConnectError) -> Self {
        match error {
            ConnectError::Unreachable(message) => Self::Unreachable(message),
            ConnectError::Lost(message) => Self::Lost(message),
            ConnectError::Failed(message) => Self::Failed(message),
        }
    }
}

impl HostError {
    pub fn unreachable(message: impl Into<String>) -> Self {
        Self::Unreachable(message.into())
    }

    pub fn failed(message: impl Into<String>) -> Self {
        Self::Failed(message.into())
    }

    pub(crate) fn has_nul() -> Self {
        Self::failed("a path or argument contains a NUL character")
    }

    /// A reply that does not have the shape that was asked for.
    pub fn garbled(what: &str) -> Self {
        Self::Failed(format!("the host's reply about {what} could not be understood"))
    }
}

impl Output {
    /// An error of the form "cannot `action`: complaint", unless the command succeeded.
    pub fn require(&self, action: impl std::fmt::Display) -> Result<&Self> {
        if self.succeeded() {
            return Ok(self);
        }
        Err(HostError::failed(format!("cannot {action}: {}", self.complaint())))
    }
}
