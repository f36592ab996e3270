//! A program on the controller as a channel.

use std::io;
use std::process::Stdio;

use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::Command;
use tokio::sync::mpsc;

use super::{Channel, Chunk};
use crate::{ConnectError, Result};

/// Starts it in a process group of its own, so that a Ctrl-C lets it end in peace.
pub(crate) fn spawn_apart(command: &mut Command) -> Result<Channel> {
    spawn(command.process_group(0))
}

pub(crate) fn spawn(command: &mut Command) -> Result<Channel> {
    connect_pipes(command).map_err(|error| {
        let program = command.as_std().get_program().display();
        ConnectError::unreachable(format!("cannot start `{program}`: {error}"))
    })
}

fn connect_pipes(command: &mut Command) -> io::Result<Channel> {
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let missing = || io::Error::other("a pipe is missing");
    let (sender, output) = mpsc::unbounded_channel();
    tokio::spawn(pump(child.stdout.take().ok_or_else(missing)?, Chunk::Stdout, sender.clone()));
    tokio::spawn(pump(child.stderr.take().ok_or_else(missing)?, Chunk::Stderr, sender));
    Ok(Channel { input: Box::new(child.stdin.take().ok_or_else(missing)?), output })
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
