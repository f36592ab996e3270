//! Commands and tunnels over a connection that is logged in.

use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use parking_lot::Mutex;
use russh::client::Msg;
use russh::{ChannelMsg, ChannelOpenFailure, ChannelReadHalf, ChannelWriteHalf};
use tokio::io::{AsyncReadExt, DuplexStream};
use tokio::sync::mpsc::{self, UnboundedSender};

use super::link::{self, Link};
use super::options::Settings;
use crate::transport::{Channel, Chunk, Transport, Tunnel};
use crate::{ConnectError, Result};

const INPUT_BUFFER: usize = 256 * 1024;
const SMALLEST_PIECE: usize = 16 * 1024;

pub(super) struct Ssh {
    settings: Settings,
    first: Arc<Link>,
    /// For a host whose MaxSessions is too low for all our shells.
    more: Mutex<Vec<Arc<Link>>>,
}

impl Ssh {
    pub fn new(settings: Settings, link: Link) -> Self {
        Self { settings, first: Arc::new(link), more: Mutex::default() }
    }

    async fn start(&self, command_line: String, on_terminal: bool) -> Result<Channel> {
        let (link, session) = self.open_session().await?;
        let (reader, writer) = session.split();
        // No replies are awaited, so that the command and its first input travel together.
        if link.forwards_agent {
            writer.agent_forward(false).await.map_err(lost)?;
        }
        if on_terminal {
            writer.request_pty(false, "dumb", 200, 50, 0, 0, &[]).await.map_err(lost)?;
        }
        for (name, value) in &self.settings.environment {
            writer.set_env(false, name, value).await.map_err(lost)?;
        }
        writer.exec(true, command_line).await.map_err(lost)?;

        let (input, pending) = tokio::io::duplex(INPUT_BUFFER);
        let (sender, output) = mpsc::unbounded_channel();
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

    async fn open_session(&self) -> Result<(Arc<Link>, russh::Channel<Msg>)> {
        let more = self.more.lock().clone();
        for link in [self.first.clone()].into_iter().chain(more) {
            match link.handle.channel_open_session().await {
                Err(russh::Error::ChannelOpenFailure(_)) => {}
                session => return Ok((link, session.map_err(lost)?)),
            }
        }
        let link = Arc::new(link::open(&self.settings).await?);
        let session = link.handle.channel_open_session().await.map_err(lost)?;
        self.more.lock().push(link.clone());
        Ok((link, session))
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
    // Most channels only ever carry short requests, and a fleet has thousands.
    let mut buffer = Vec::with_capacity(SMALLEST_PIECE);
    while let Ok(count @ 1..) = pending.read_buf(&mut buffer).await {
        let next = Vec::with_capacity((2 * count).clamp(SMALLEST_PIECE, INPUT_BUFFER));
        if writer.data_bytes(std::mem::replace(&mut buffer, next)).await.is_err() {
            break;
        }
    }
    drop(pending);
    _ = writer.eof().await;
    std::future::pending().await
}

fn lost(error: russh::Error) -> ConnectError {
    match error {
        russh::Error::ChannelOpenFailure(_) => ConnectError::unreachable(
            "logged in, but the host refuses a session; check MaxSessions in its sshd_config",
        ),
        _ => ConnectError::Lost(format!("the SSH connection was lost: {error}")),
    }
}

impl Transport for Ssh {
    fn open(&self, command_line: String) -> BoxFuture<'_, Result<Channel>> {
        self.start(command_line, false).boxed()
    }

    fn open_terminal(&self, command_line: String) -> BoxFuture<'_, Result<Channel>> {
        self.start(command_line, true).boxed()
    }

    fn connect_tcp(&self, host: String, port: u16) -> BoxFuture<'_, Result<Tunnel>> {
        async move {
            match self.first.tunnel(&host, port).await {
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
        Some(&self.settings.user)
    }

    fn is_closed(&self) -> bool {
        self.first.handle.is_closed() || self.more.lock().iter().any(|link| link.handle.is_closed())
    }
}
