//! Commands and tunnels over a connection that is logged in.

use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use futures::future::BoxFuture;
use russh::client::Msg;
use russh::{ChannelMsg, ChannelOpenFailure, ChannelReadHalf, ChannelWriteHalf};
use tokio::io::{AsyncReadExt, DuplexStream};
use tokio::sync::mpsc::{self, UnboundedSender};

use super::link::Link;
use crate::transport::{Channel, Chunk, Transport, Tunnel};
use crate::{HostError, Result};

const INPUT_BUFFER: usize = 256 * 1024;
/// sshd counts a closed session against its limit until the process has ended.
const SESSION_WAITS: [Duration; 3] =
    [Duration::from_millis(50), Duration::from_millis(250), Duration::from_secs(1)];

pub(super) struct Ssh(pub Arc<Link>);

impl Ssh {
    async fn start(&self, command_line: String) -> Result<Channel, russh::Error> {
        let (reader, writer) = self.open_session().await?.split();
        // No replies are awaited, so that the command and its first input travel together.
        if self.0.forwards_agent {
            writer.agent_forward(false).await?;
        }
        for (name, value) in &self.0.environment {
            writer.set_env(false, name, value).await?;
        }
        writer.exec(true, command_line).await?;

        let (input, pending) = tokio::io::duplex(INPUT_BUFFER);
        let (sender, output) = mpsc::unbounded_channel();
        let link = self.0.clone();
        // A task for each channel, since one that is not read would block all the others.
        tokio::spawn(async move {
            tokio::select! {
                () = receive(reader, &sender) => {}
                () = send(pending, &writer) => {}
                () = sender.closed() => {}
            }
            drop(sender);
            _ = writer.close().await;
            drop(link);
        });
        Ok(Channel { input: Box::new(input), output })
    }

    async fn open_session(&self) -> Result<russh::Channel<Msg>, russh::Error> {
        let mut waits = SESSION_WAITS.into_iter();
        loop {
            match (self.0.handle.channel_open_session().await, waits.next()) {
                (Err(russh::Error::ChannelOpenFailure(_)), Some(wait)) => {
                    tokio::time::sleep(wait).await
                }
                (result, _) => return result,
            }
        }
    }
}

/// Passes the process's output on, and ends when the channel does.
async fn receive(mut reader: ChannelReadHalf, sender: &UnboundedSender<Chunk>) {
    while let Some(message) = reader.wait().await {
        match message {
            ChannelMsg::Data { data } => _ = sender.send(Chunk::Stdout(data.into())),
            ChannelMsg::ExtendedData { data, .. } => _ = sender.send(Chunk::Stderr(data.into())),
            ChannelMsg::Failure => {
                _ = sender.send(Chunk::Stderr(b"the host refuses to run commands".into()));
                return;
            }
            ChannelMsg::Close => return,
            _ => {}
        }
    }
}

/// Passes the input on. It never ends, since output may follow the end of the input.
async fn send(mut pending: DuplexStream, writer: &ChannelWriteHalf<Msg>) {
    let mut buffer = vec![0; INPUT_BUFFER];
    while let Ok(count @ 1..) = pending.read(&mut buffer).await {
        if writer.data_bytes(buffer[..count].to_vec()).await.is_err() {
            break;
        }
    }
    drop(pending);
    _ = writer.eof().await;
    std::future::pending().await
}

fn lost(error: russh::Error) -> HostError {
    HostError::unreachable(match error {
        russh::Error::ChannelOpenFailure(_) => {
            "the host refuses another SSH session; check MaxSessions in its sshd_config".into()
        }
        _ => format!("the SSH connection was lost: {error}"),
    })
}

impl Transport for Ssh {
    fn open(&self, command_line: String) -> BoxFuture<'_, Result<Channel>> {
        async move { self.start(command_line).await.map_err(lost) }.boxed()
    }

    fn connect_tcp(&self, host: String, port: u16) -> BoxFuture<'_, Result<Tunnel>> {
        async move {
            match self.0.tunnel(&host, port).await {
                Ok(stream) => Ok(Tunnel::Open(Box::new(stream))),
                Err(russh::Error::ChannelOpenFailure(ChannelOpenFailure::ConnectFailed)) => {
                    Ok(Tunnel::Refused("Connection failed".into()))
                }
                Err(russh::Error::ChannelOpenFailure(_)) => Ok(Tunnel::Forbidden),
                Err(error) => Err(lost(error)),
            }
        }
        .boxed()
    }

    fn user(&self) -> Option<&str> {
        Some(&self.0.user)
    }

    fn is_closed(&self) -> bool {
        self.0.handle.is_closed()
    }
}
