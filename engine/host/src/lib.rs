//! Connections, the shell session, and every read of and write to a host.
//!
//! A [`Connection`] carries long-lived shells over a transport. A task borrows one as a
//! [`Reader`], which can only ask typed [queries](read), or as a [`Writer`], which can also run
//! commands and [change files](write).

pub mod ahead;
mod command;
mod connection;
mod error;
pub mod forecast;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
pub mod journal;
mod lock;
mod machine;
mod network;
pub mod read;
mod session;
mod shell;
pub mod ssh;
pub mod transport;
pub mod write;

pub use command::{Answer, Command, Output, StartFailure};
pub use connection::{Connection, Endpoint};
pub use error::{HostError, Result};
pub use machine::Machine;
pub use network::{Network, Prompt};
pub use read::Reader;
pub use shell::{Account, Become, BecomeMethod, Listener, Login};
pub use write::Writer;

/// Random hexadecimal digits, for markers and temporary names that a host cannot guess.
pub fn random_token() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|e| HostError::failed(format!("no randomness: {e}")))?;
    Ok(hex::encode(bytes))
}
