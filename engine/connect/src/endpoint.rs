//! Where a host is and how to log in to it.

use std::path::PathBuf;
use std::sync::Arc;

use futures::FutureExt;

use crate::ssh::{self, SshOptions};
use crate::transport::{Guest, Local, Transport};
use crate::{Network, Result};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Endpoint {
    /// The controller, with commands starting in this directory.
    Local(PathBuf),
    Ssh(Box<SshOptions>),
    Guest(Box<Guest>),
}

impl Endpoint {
    pub async fn connect(&self, network: &Arc<Network>) -> Result<Arc<dyn Transport>> {
        Ok(match self {
            Self::Local(directory) => Arc::new(Local { directory: directory.clone() }),
            Self::Ssh(options) => ssh::connect(options, network).boxed().await?,
            Self::Guest(guest) => guest.enter(network).boxed().await?,
        })
    }

    pub fn address(&self) -> String {
        match self {
            Self::Local(_) => "this machine".into(),
            Self::Guest(guest) => guest.description.clone(),
            Self::Ssh(options) => match options.port {
                None | Some(22) => options.host.clone(),
                Some(port) => format!("{} port {port}", options.host),
            },
        }
    }
}
