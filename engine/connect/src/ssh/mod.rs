//! The SSH transport: one connection to a host, made the way `ssh` would make it.
//!
//! [`options`] works out the settings, [`link`] takes a connection through its steps ([`route`],
//! [`trust`], [`login`]), and [`channels`] runs commands over it. What that cannot do is left to
//! the system's `ssh`, in [`program`].

mod algorithms;
mod channels;
mod identities;
mod link;
mod login;
mod options;
mod pattern;
mod program;
mod route;
mod shared;
pub mod supplied;
mod trust;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub use self::options::local_user;
pub(crate) use self::shared::Shared;
pub use self::trust::known_hosts::{hashed_host, names_host};
use crate::transport::Transport;
use crate::{ConnectError, Network, Result};

const LONGEST_PAUSE: Duration = Duration::from_secs(30);

/// How to reach a host, as the inventory and the settings give it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct SshOptions {
    pub host: String,
    pub port: Option<u16>,
    pub user: Option<String>,
    pub password: Option<String>,
    pub private_key_file: Option<PathBuf>,
    /// A key's content.
    pub private_key: Option<String>,
    pub passphrase: Option<String>,
    /// An `ssh` to use in place of our own client.
    pub executable: Option<String>,
    pub host_key_checking: bool,
    pub timeout: Duration,
    pub retries: u32,
    /// Options for `ssh`, unsplit: `ssh_args`, `ssh_common_args` and `ssh_extra_args`.
    pub arguments: Vec<String>,
}

/// How another program's `ssh` checks a host's key just as we do.
pub enum HostKeyCheck {
    Off,
    Against {
        /// The lines that are about this host. They fit any name.
        known_hosts: String,
        /// The name that a certificate must have, if not the host's own.
        alias: Option<String>,
        accepts_new: bool,
    },
    /// We leave the host to the system's `ssh` too, with the inventory's arguments.
    AsConfigured,
}

/// Why there is no connection, in words that name the step and say what to do.
#[derive(Clone, Debug)]
enum Failure {
    /// sshd hung up before it said anything, as it does with too many logins at once, or
    /// after failed ones.
    Crowded(String),
    /// The network or the host may do better next time.
    Transient(String),
    /// Trying again cannot help, and could lock an account.
    Permanent(String),
    /// Our client cannot do what the system's `ssh` may.
    Beyond(String),
}

impl Failure {
    fn reason(&mut self) -> &mut String {
        let (Self::Crowded(reason)
        | Self::Transient(reason)
        | Self::Permanent(reason)
        | Self::Beyond(reason)) = self;
        reason
    }
}

impl From<String> for Failure {
    fn from(reason: String) -> Self {
        Self::Permanent(reason)
    }
}

impl From<Failure> for ConnectError {
    fn from(mut failure: Failure) -> Self {
        Self::Unreachable(std::mem::take(failure.reason()))
    }
}

pub(crate) async fn connect(
    options: &SshOptions,
    network: &Arc<Network>,
) -> Result<Arc<dyn Transport>> {
    let obstacle = match options.executable {
        Some(_) => "`ssh_executable` is set".to_owned(),
        None => match connect_ourselves(options, network).await {
            Err(Failure::Beyond(obstacle)) => obstacle,
            ours => return Ok(Arc::new(ours?)),
        },
    };
    tracing::info!("using the program `ssh` for {}, since {obstacle}", options.host);
    let program =
        with_retries(options.retries, || program::Program::connect(options, network)).await;
    program.map(|program| Arc::new(program) as _).map_err(|mut failure| {
        *failure.reason() += &format!(". The program `ssh` was used, since {obstacle}");
        failure.into()
    })
}

pub async fn host_key_check(options: &SshOptions, network: &Arc<Network>) -> Result<HostKeyCheck> {
    match options::resolve(options, network).await {
        Ok(settings) => {
            let trust = trust::Trust::load(&settings).map_err(ConnectError::Failed)?;
            Ok(trust.for_other_client(settings.key_alias))
        }
        Err(Failure::Beyond(_)) if options.host_key_checking => Ok(HostKeyCheck::AsConfigured),
        Err(Failure::Beyond(_)) => Ok(HostKeyCheck::Off),
        Err(failure) => Err(failure.into()),
    }
}

async fn connect_ourselves(
    options: &SshOptions,
    network: &Arc<Network>,
) -> Result<channels::Ssh, Failure> {
    let settings = options::resolve(options, network).await?;
    let retries = options.retries.max(settings.attempts.saturating_sub(1));
    let link = with_retries(retries, || link::open(&settings)).await?;
    Ok(channels::Ssh::new(settings, link))
}

async fn with_retries<T, F>(count: u32, attempt: impl Fn() -> F) -> Result<T, Failure>
where
    F: Future<Output = Result<T, Failure>>,
{
    let mut retries = 0..count;
    loop {
        match (attempt().await, retries.next()) {
            (Err(Failure::Transient(reason) | Failure::Crowded(reason)), Some(retry)) => {
                tracing::info!("{reason}; trying again");
                let pause = Duration::from_secs(2u64.saturating_pow(retry) - 1);
                tokio::time::sleep(pause.min(LONGEST_PAUSE)).await;
            }
            (outcome, _) => return outcome,
        }
    }
}
