//! The controller itself as a host.

use std::path::PathBuf;
use std::process::Stdio;

use futures::FutureExt;
use futures::future::BoxFuture;
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::sync::mpsc;

use super::{Channel, Chunk, Transport, Tunnel};
use crate::{HostError, Result};

pub(crate) struct Local {
    pub directory: PathBuf,
}

impl Local {
    fn spawn(&self, command_line: &str) -> std::io::Result<Channel> {
        let mut child = tokio::process::Command::new("/bin/sh")
            .args(["-c", command_line])
            .current_dir(&self.directory)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let missing = || std::io::Error::other("a pipe is missing");
        let (sender, output) = mpsc::unbounded_channel();
        tokio::spawn(pump(child.stdout.take().ok_or_else(missing)?, Chunk::Stdout, sender.clone()));
        tokio::spawn(pump(child.stderr.take().ok_or_else(missing)?, Chunk::Stderr, sender));
        Ok(Channel { input: Box::new(child.stdin.take().ok_or_else(missing)?), output })
    }
}

async fn pump(
    mut pipe: impl AsyncRead + Unpin,
    wrap: fn(Vec<u8>) -> Chunk,
    sender: mpsc::UnboundedSender<Chunk>,
) {
    let mut buffer = vec![0; 32 * 1024];
    loop {
        let count = tokio::select! {
            count = pipe.read(&mut buffer) => count.unwrap_or(0),
            () = sender.closed() => 0,
        };
        if count == 0 || sender.send(wrap(buffer[..count].to_vec())).is_err() {
            return;
        }
    }
}

impl Transport for Local {
    fn open(&self, command_line: String) -> BoxFuture<'_, Result<Channel>> {
        let failure = |error| HostError::unreachable(format!("cannot start /bin/sh: {error}"));
        async move { self.spawn(&command_line).map_err(failure) }.boxed()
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

    fn is_closed(&self) -> bool {
        false
    }
}
