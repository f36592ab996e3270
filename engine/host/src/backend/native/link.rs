//! The two ways to a native server: a thread of this process, or the helper's pipes.

use std::path::Path;
use std::sync::{Arc, mpsc};
use std::thread;

use converge_connect::transport::{Channel, Chunk, Transcript};
use converge_native::{Outlet, Server};
use converge_ops::wire::{self, Request, Response, Responses};
use tokio::io::AsyncWriteExt;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use crate::backend::transfer::Broken;
use crate::error::{HostError, Result};

pub enum Link {
    Thread {
        requests: mpsc::Sender<Request>,
        responses: UnboundedReceiver<Response>,
        kill: Arc<dyn Fn() + Send + Sync>,
    },
    Pipes {
        channel: Channel,
        responses: Responses,
        complaint: Transcript,
    },
}

struct Queue(UnboundedSender<Response>);

impl Outlet for Queue {
    fn send(&self, response: Response) {
        _ = self.0.send(response);
    }
}

impl Link {
    pub fn thread(directory: &Path) -> Result<Self> {
        let ((outlet, responses), (requests, waiting)) = (unbounded_channel(), mpsc::channel());
        let mut server = Server::start(directory, Queue(outlet));
        let kill = Arc::new(server.killer());
        let serve = move || {
            for request in waiting {
                server.answer(request);
            }
        };
        let refused = |error| HostError::failed(format!("cannot start a thread: {error}"));
        thread::Builder::new().spawn(serve).map_err(refused)?;
        Ok(Self::Thread { requests, responses, kill })
    }

    /// `early` is what the helper has said already.
    pub fn pipes(channel: Channel, early: &[u8]) -> Self {
        let mut responses = Responses::default();
        responses.push(early);
        Self::Pipes { channel, responses, complaint: Transcript::default() }
    }

    pub fn is_closed(&self) -> bool {
        match self {
            Self::Thread { responses, .. } => responses.is_closed(),
            Self::Pipes { channel, .. } => channel.output.is_closed(),
        }
    }

    /// If it cannot be sent the responses end, and the receiver says why.
    pub async fn send(&mut self, request: Request) -> Result<()> {
        match (self, request) {
            (Self::Thread { kill, .. }, Request::Kill) => {
                let kill = kill.clone();
                tokio::task::spawn_blocking(move || kill());
            }
            (Self::Thread { requests, .. }, request) => _ = requests.send(request),
            (Self::Pipes { channel, .. }, request) => {
                let too_large = |_| HostError::failed("a request is too large");
                channel.send(wire::encode(&request).map_err(too_large)?).await;
            }
        }
        Ok(())
    }

    /// Adds the size of what came over a pipe to `received`.
    pub async fn receive(&mut self, received: &mut usize) -> Result<Response, Broken> {
        match self {
            Self::Thread { responses, .. } => {
                responses.recv().await.ok_or(Broken::Ended(String::new()))
            }
            Self::Pipes { channel, responses, complaint } => loop {
                if let Some(response) = responses.take() {
                    return response.map_err(|_| Broken::Garbled);
                }
                let Some(chunk) = channel.output.recv().await else {
                    return Err(Broken::Ended(std::mem::take(&mut complaint.0)));
                };
                *received += chunk.bytes().len();
                match &chunk {
                    Chunk::Stdout(bytes) => responses.push(bytes),
                    Chunk::Stderr(_) => complaint.push(&chunk),
                }
            },
        }
    }

    /// Returns when the helper has ended.
    pub async fn close(self) {
        let Self::Pipes { mut channel, .. } = self else { return };
        _ = channel.input.shutdown().await;
        drop(channel.input);
        while channel.output.recv().await.is_some() {}
    }
}
