//! What the controller and the native back end say to each other.
//!
//! Over a pipe each message is a frame: its length in four bytes, then its postcard encoding. Both
//! ends are of one build, so there is no version. Requests are answered in order.

use bstr::BString;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{
    Answer, Command, Error, JournalWork, Login, MOST_BYTES, Read, Result, StartFailure, Stream,
    Write, Written,
};

pub const HEADER_SIZE: usize = 4;
/// Of a response.
const LARGEST_FRAME: usize = MOST_BYTES + (1 << 20);

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// Gets an answer for each read.
    Read(Vec<Read>),
    /// The same for reads that nothing depends on. Those fail that a little time and room do not cover.
    Trailing(Vec<Read>),
    Write(Option<JournalWork>, Vec<Write>),
    /// Adds to a staged file, and is answered like a write.
    Extend {
        staged: BString,
        bytes: BString,
    },
    /// Gets the output as it comes, and then the end.
    Run(Command),
    Ping,
    /// Ends the running commands with all that they have started, out of turn. No other starts afterwards.
    Kill,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Response {
    /// Comes first, unasked.
    Login(Login),
    Answer(Result<Answer>),
    Written(Written),
    Output(Stream, BString),
    Ended {
        status: i32,
        start_failure: Option<StartFailure>,
    },
    Pong,
    Killed,
}

pub fn encode(message: &impl Serialize) -> Result<Vec<u8>> {
    let mut frame = postcard::to_extend(message, vec![0; HEADER_SIZE]).map_err(garbled)?;
    let length = u32::try_from(frame.len() - HEADER_SIZE).map_err(garbled)?;
    frame[..HEADER_SIZE].copy_from_slice(&length.to_le_bytes());
    Ok(frame)
}

pub fn body_length(header: [u8; HEADER_SIZE]) -> usize {
    u32::from_le_bytes(header) as usize
}

pub fn decode<T: DeserializeOwned>(body: &[u8]) -> Result<T> {
    postcard::from_bytes(body).map_err(garbled)
}

fn garbled(error: impl ToString) -> Error {
    Error::other(error.to_string())
}

/// Takes responses out of a stream of bytes, however that was cut. A host may send anything.
#[derive(Default)]
pub struct Responses {
    bytes: Vec<u8>,
    taken: usize,
}

impl Responses {
    pub fn push(&mut self, bytes: &[u8]) {
        self.bytes.drain(..std::mem::take(&mut self.taken));
        self.bytes.extend_from_slice(bytes);
    }

    /// `None` until another is complete.
    pub fn take(&mut self) -> Option<Result<Response>> {
        let (header, rest) = self.bytes[self.taken..].split_first_chunk()?;
        let length = body_length(*header);
        if length > LARGEST_FRAME {
            return Some(Err(Error::other("an answer is too large")));
        }
        let body = rest.get(..length)?;
        self.taken += HEADER_SIZE + length;
        Some(decode(body))
    }
}
