//! The controller itself as a host.

use std::path::PathBuf;

use futures::FutureExt;
use futures::future::BoxFuture;
use tokio::process::Command;

use super::{Channel, Transport, Tunnel, process};
use crate::Result;
use crate::SHELL;

pub(crate) struct Local {
    pub directory: PathBuf,
}

impl Transport for Local {
    fn open(&self, command_line: String) -> BoxFuture<'_, Result<Channel>> {
        // Outside the foreground, a command that asks on the terminal would be stopped for ever.
        let source = format!("trap '' TTIN TTOU; {command_line}");
        let mut shell = Command::new(SHELL);
        async move { process::spawn_apart(shell.args(["-c", &source]).current_dir(&self.directory)) }
            .boxed()
    }

    fn connect_tcp(&self, host: String, port: u16) -> BoxFuture<'_, Result<Tunnel>> {
        async move {
            Ok(match tokio::net::TcpStream::connect((host, port)).await {
                Ok(stream) => Tunnel::Open(Box::new(stream)),
                Err(error) => Tunnel::Refused(error.to_string()),
            })
        }
        .boxed()
    }

    fn user(&self) -> Option<&str> {
        rustix::process::geteuid().is_root().then_some("root")
    }
}
