//! Why no process could be started on a host.

pub type Result<T, E = ConnectError> = std::result::Result<T, E>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ConnectError {
    /// The host could not be reached. The text says what to do.
    #[error("{0}")]
    Unreachable(String),
    /// A connection that worked has broken, and a new one may work again.
    #[error("{0}")]
    Lost(String),
    /// The host answered, and refused.
    #[error("{0}")]
    Failed(String),
}

impl ConnectError {
    pub fn unreachable(message: impl Into<String>) -> Self {
        Self::Unreachable(message.into())
    }

    pub fn failed(message: impl Into<String>) -> Self {
        Self::Failed(message.into())
    }
}
