//! The SSH transport.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::transport::Transport;
use crate::{HostError, Result};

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

pub(crate) async fn connect(options: &SshOptions) -> Result<Arc<dyn Transport>> {
    Err(HostError::unreachable(format!("cannot reach {}: SSH is not built in", options.host)))
}
