//! Ways to start a process on a host and exchange bytes with it.

mod local;

use futures::future::BoxFuture;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::mpsc;

pub(crate) use local::Local;

use crate::Result;

pub trait Transport: Send + Sync {
    /// Starts a command line on the host.
    fn open(&self, command_line: String) -> BoxFuture<'_, Result<Channel>>;

    /// Opens a TCP connection from the host's side of the network.
    fn connect_tcp(&self, host: String, port: u16) -> BoxFuture<'_, Result<Tunnel>>;

    /// The account that commands run as, where it is known.
    fn user(&self) -> Option<&str>;

    /// Whether the transport has broken and a new one is needed.
    fn is_closed(&self) -> bool;
}

/// A running process. Dropping it closes the process's input.
pub struct Channel {
    pub input: Box<dyn AsyncWrite + Send + Unpin>,
    /// Unbounded, so that writing a request never waits on reading. Ends when the output does.
    pub output: mpsc::UnboundedReceiver<Chunk>,
}

#[derive(Debug)]
pub enum Chunk {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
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
