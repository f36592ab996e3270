//! The limits on what travels, and why a request has no complete answer.

use std::time::Duration;

use converge_ops::MOST_BYTES;
use tokio::io::AsyncReadExt;

use super::Payload;
use crate::error::{HostError, Result};

/// A command's result also holds each line by itself.
const MOST_LINES: usize = 2_000_000;
const CHUNK_SIZE: u64 = 256 << 10;

pub enum Broken {
    /// With the last that the host said.
    Ended(String),
    Flooded,
    Late(Duration),
    Garbled,
}

impl Broken {
    /// For work that was under way, and not only a question.
    pub fn cut_off(self, when: &str) -> HostError {
        match self.explain(when) {
            HostError::Failed(message) => HostError::CutOff(message),
            lost => lost,
        }
    }

    pub fn explain(self, when: &str) -> HostError {
        match self {
            Self::Flooded => HostError::failed(format!(
                "the host sent more than 64 MiB (or, from a command, 2 million lines) while {when}, \
                 and was cut off. Keep such data in a file there, and get that with `fetch`",
            )),
            Self::Late(limit) => {
                HostError::failed(format!("no answer within {limit:?} while {when}"))
            }
            Self::Garbled => HostError::garbled("a request"),
            Self::Ended(complaint) => {
                let last_words =
                    complaint.trim().lines().last().map(|line| format!(": {line:.500}"));
                HostError::Lost(format!(
                    "outcome unknown: the connection was lost while {when}{}",
                    last_words.unwrap_or_default()
                ))
            }
        }
    }
}

/// How much a host has sent for one request.
#[derive(Default)]
pub struct Volume {
    bytes: usize,
    lines: usize,
}

impl Volume {
    pub fn add(&mut self, bytes: &[u8]) {
        self.bytes += bytes.len();
        self.lines += memchr::memchr_iter(b'\n', bytes).count();
    }

    pub fn is_too_large(&self, counts_lines: bool) -> bool {
        self.bytes > MOST_BYTES || (counts_lines && self.lines > MOST_LINES)
    }
}

/// The next piece of an upload, of which `left` bytes are to come.
pub async fn next_chunk(payload: &mut Payload<'_>, left: &mut u64) -> Result<Vec<u8>> {
    let mut chunk = vec![0; CHUNK_SIZE.min(*left) as usize];
    payload.read_exact(&mut chunk).await.map_err(|error| match error.kind() {
        std::io::ErrorKind::UnexpectedEof => {
            HostError::failed("the source shrank while it was being sent")
        }
        _ => HostError::failed(format!("cannot read the source: {error}")),
    })?;
    *left -= chunk.len() as u64;
    Ok(chunk)
}
