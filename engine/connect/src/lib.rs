//! SSH, Docker and `become`: ways to start a process on a host and exchange bytes with it.
//!
//! An [`Endpoint`] opens a [transport](transport::Transport), and a [`Starter`] starts shells over
//! that as an [`Account`].

mod endpoint;
mod error;
mod escalation;
mod network;
pub mod ssh;
mod starter;
pub mod transport;

use std::time::Duration;

pub use endpoint::Endpoint;
pub use error::{ConnectError, Result};
pub use escalation::{Account, Become, BecomeMethod};
pub use network::{Network, Prompt};
pub use starter::Starter;

pub const SHELL: &str = "/bin/sh";
/// For a login's scripts, and for sudo's own look-ups.
pub const START_LIMIT: Duration = Duration::from_secs(120);

/// Random hexadecimal digits, for markers and temporary names that a host cannot guess.
pub fn random_token() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|e| ConnectError::failed(format!("no randomness: {e}")))?;
    Ok(hex::encode(bytes))
}
