//! The SSH transport: one connection to a host, made the way `ssh` would make it.
//!
//! [`options`] works out the settings, [`link`] takes a connection through its steps ([`route`],
//! [`trust`], [`login`]), and [`channels`] runs commands over it.

mod algorithms;
mod channels;
mod identities;
mod link;
mod login;
mod options;
mod pattern;
mod route;
pub mod supplied;
mod trust;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use converge_lang::Warnings;

pub use self::trust::known_hosts::{hashed_host, names_host};
use crate::transport::Transport;
use crate::{HostError, Result};

const LONGEST_PAUSE: Duration = Duration::from_secs(30);

/// How to reach a host, as the inventory and the settings give it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct SshOptions {
    pub host: String,
    pub port: Option<u16>,
    pub user: Option<String>,
    pub password: Option<String>,
    pub private_key_file: Option<PathBuf>,
    pub host_key_checking: bool,
    pub timeout: Duration,
    pub retries: u32,
    /// Options for `ssh`, unsplit: `ssh_args`, `ssh_common_args` and `ssh_extra_args`.
    pub arguments: Vec<String>,
}

/// Why there is no connection, in words that name the step and say what to do.
#[derive(Debug)]
enum Failure {
    /// The network or the host may do better next time.
    Transient(String),
    /// Trying again cannot help, and could lock an account.
    Permanent(String),
}

pub(crate) async fn connect(
    options: &SshOptions,
    warnings: &Warnings,
) -> Result<Arc<dyn Transport>> {
    let settings = options::resolve(options, warnings).await.map_err(HostError::Unreachable)?;
    let mut retries = 0..options.retries.max(settings.attempts.saturating_sub(1));
    loop {
        match (link::open(&settings).await, retries.next()) {
            (Ok(link), _) => return Ok(Arc::new(channels::Ssh(Arc::new(link)))),
            (Err(Failure::Transient(reason)), Some(retry)) => {
                tracing::info!("{reason}; trying again");
                let pause = Duration::from_secs(2u64.saturating_pow(retry) - 1);
                tokio::time::sleep(pause.min(LONGEST_PAUSE)).await;
            }
            (Err(Failure::Transient(reason) | Failure::Permanent(reason)), _) => {
                return Err(HostError::Unreachable(reason));
            }
        }
    }
}
