//! Choosing a back end, and starting it.

use std::sync::atomic::{AtomicBool, Ordering};

use converge_connect::transport::Transport;
use converge_connect::{Endpoint, Starter};

use super::Backend;
use super::native::{self, Launch, Native};
use super::shell::Shell;
use crate::error::{HostError, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BackendChoice {
    /// The native one wherever it can run, and otherwise the shell.
    Native,
    Shell,
}

/// Takes the place of a host, in tests.
pub trait StandIn: Transport {
    fn start(&self) -> Box<dyn Backend>;
}

/// Starts the back ends of one connection.
#[derive(Default)]
pub struct Launcher {
    /// The helper is not sent again to a host where it could not run.
    has_fallen_back: AtomicBool,
}

impl Launcher {
    pub async fn start(
        &self,
        endpoint: &Endpoint,
        starter: Starter,
        choice: BackendChoice,
    ) -> Result<Box<dyn Backend>> {
        if let Endpoint::Local(directory) = endpoint
            && choice == BackendChoice::Native
            && !starter.is_escalated()
        {
            return Ok(Box::new(Native::in_process(directory).await?));
        }
        match self.start_remote(&starter, choice).await {
            Err(HostError::Failed(reason)) => match starter.with_terminal_after(&reason) {
                Some(starter) => self.start_remote(&starter, choice).await,
                None => Err(HostError::Failed(reason)),
            },
            started => started,
        }
    }

    async fn start_remote(
        &self,
        starter: &Starter,
        choice: BackendChoice,
    ) -> Result<Box<dyn Backend>> {
        let mut channel = starter.open().await?;
        if choice == BackendChoice::Native && !self.has_fallen_back.load(Ordering::Relaxed) {
            channel = match native::launch(channel, starter).await? {
                Launch::Running(helper) => return Ok(helper),
                Launch::Declined(channel) => channel,
                Launch::Failed => starter.open().await?,
            };
            tracing::info!("the helper cannot run on this host; using the shell");
            self.has_fallen_back.store(true, Ordering::Relaxed);
        }
        Ok(Box::new(Shell::greet(channel, starter).await?))
    }
}
