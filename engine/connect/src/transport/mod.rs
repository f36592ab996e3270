//! Ways to start a process on a host and exchange bytes with it.

mod guest;
mod local;
pub(crate) mod process;

use std::time::Duration;

use futures::FutureExt;
use futures::future::{BoxFuture, ready};
pub use guest::Guest;
pub(crate) use local::Local;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::sync::mpsc;

use crate::{ConnectError, Result};

/// How much of what a program says before it is ready is kept, from the end.
const LAST_WORDS: usize = 4096;

pub trait Transport: Send + Sync {
    /// Starts a command line on the host.
    fn open(&self, command_line: String) -> BoxFuture<'_, Result<Channel>>;

    /// The same with a terminal, which joins the two outputs and may alter any byte.
    fn open_terminal(&self, _command_line: String) -> BoxFuture<'_, Result<Channel>> {
        ready(Err(ConnectError::failed("it needs a terminal, which only SSH can give"))).boxed()
    }

    /// Opens a TCP connection from the host's side of the network.
    fn connect_tcp(&self, _host: String, _port: u16) -> BoxFuture<'_, Result<Tunnel>> {
        ready(Ok(Tunnel::Forbidden)).boxed()
    }

    /// The account that commands run as, where it is known.
    fn user(&self) -> Option<&str>;

    /// Whether the transport has broken and a new one is needed.
    fn is_closed(&self) -> bool {
        false
    }
}

/// A running process. Dropping it closes the process's input.
pub struct Channel {
    pub input: Box<dyn AsyncWrite + Send + Sync + Unpin>,
    /// Unbounded, so that writing a request never waits on reading. Ends when the output does.
    pub output: mpsc::UnboundedReceiver<Chunk>,
}

impl Channel {
    /// If the write fails the output ends too, and the reader reports what was last said.
    pub async fn send(&mut self, text: impl AsRef<[u8]>) {
        if self.input.write_all(text.as_ref()).await.is_ok() {
            _ = self.input.flush().await;
        }
    }

    /// Reads until either output has the word. Otherwise returns what the process said instead.
    pub async fn await_word(&mut self, word: &str, limit: Duration) -> Result<(), String> {
        let mut said = Transcript::default();
        let heard = async {
            while !said.0.contains(word) {
                said.push(&self.output.recv().await?);
            }
            Some(())
        };
        match tokio::time::timeout(limit, heard).await {
            Ok(Some(())) => Ok(()),
            Ok(None) => Err(said.0.trim().to_owned()),
            Err(_) => Err(format!("no answer within {limit:?}")),
        }
    }
}

#[derive(Debug)]
pub enum Chunk {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
}

impl Chunk {
    pub fn bytes(&self) -> &[u8] {
        let (Self::Stdout(bytes) | Self::Stderr(bytes)) = self;
        bytes
    }
}

/// The end of what a process has said.
#[derive(Default)]
pub struct Transcript(pub String);

impl Transcript {
    pub fn push(&mut self, chunk: &Chunk) {
        self.0.drain(..self.0.floor_char_boundary(self.0.len().saturating_sub(LAST_WORDS)));
        self.0 += &String::from_utf8_lossy(chunk.bytes());
    }
}

/// The outcome of asking a host that was reached for a TCP connection.
pub enum Tunnel {
    Open(Box<dyn Stream>),
    /// The host tried and failed, for this reason.
    Refused(String),
    /// The host does not allow forwarding, so a program on it must connect instead.
    Forbidden,
}

pub trait Stream: AsyncRead + AsyncWrite + Send + Sync + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Sync + Unpin> Stream for T {}
