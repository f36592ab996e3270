//! Having a host's shell hand over to the helper, which is sent first if the host has no copy.

use converge_connect::transport::{Channel, Chunk, Transcript};
use converge_connect::{START_LIMIT, Starter, random_token};
use converge_ops::ByteSlice;
use tokio::time::timeout;

use super::{Link, Native};
use crate::error::Result;

/// Compressed, and empty where the build has none.
const HELPER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/converge-helper.gz"));
/// Of the program itself.
const SHA256: &str = env!("HELPER_SHA256");
const SCRIPT: &str = include_str!("launch.sh");
/// Of a login's scripts.
const MOST_NOISE: usize = 64 << 20;

pub enum Launch {
    Running(Box<Native>),
    /// The shell is still there, and takes source as before.
    Declined(Channel),
    /// The shell did start, and is of no more use.
    Failed,
}

/// The shell's words, each on a line of its own behind the marker.
struct Dialogue {
    channel: Channel,
    marker: String,
    unread: Vec<u8>,
    complaint: Transcript,
}

pub async fn launch(mut channel: Channel, starter: &Starter) -> Result<Launch> {
    if HELPER.is_empty() {
        return Ok(Launch::Declined(channel));
    }
    let (marker, machine, size) = (random_token()?, std::env::consts::ARCH, HELPER.len());
    channel.send(format!("{SCRIPT}_cv_launch {marker} {machine} {SHA256} {size}\n")).await;
    let mut dialogue =
        Dialogue { channel, marker, unread: Vec::new(), complaint: Transcript::default() };
    let late = |_| Starter::not_started(&format!("no answer within {START_LIMIT:?}"));
    let Some(mut word) = timeout(START_LIMIT, dialogue.word()).await.map_err(late)?? else {
        return Err(starter.explain_exit(dialogue.complaint.0.trim()).into());
    };
    if word == "send" {
        tracing::debug!("sending the helper");
        word = timeout(START_LIMIT, dialogue.send_helper()).await.unwrap_or_default();
    }
    let Dialogue { channel, unread, .. } = dialogue;
    Ok(match word.as_str() {
        "starting" => {
            let greeted =
                Native::greet(Link::pipes(channel, &unread), starter.is_escalated()).await;
            greeted.map_or(Launch::Failed, |helper| Launch::Running(Box::new(helper)))
        }
        "declined" => Launch::Declined(channel),
        _ => Launch::Failed,
    })
}

impl Dialogue {
    /// Returns the next word, or else an empty one.
    async fn send_helper(&mut self) -> String {
        self.channel.send(HELPER).await;
        self.word().await.ok().flatten().unwrap_or_default()
    }

    /// `None` if the shell has ended.
    async fn word(&mut self) -> Result<Option<String>> {
        let mut noise = 0;
        while noise < MOST_NOISE {
            if let Some(word) = self.take_word() {
                return Ok(Some(word));
            }
            let Some(chunk) = self.channel.output.recv().await else { return Ok(None) };
            noise += chunk.bytes().len();
            match &chunk {
                Chunk::Stdout(bytes) => self.unread.extend(bytes),
                Chunk::Stderr(_) => self.complaint.push(&chunk),
            }
        }
        Err(Starter::not_started("the login prints without end").into())
    }

    fn take_word(&mut self) -> Option<String> {
        let Some(start) = self.unread.find(&self.marker) else {
            self.unread.drain(..self.unread.len().saturating_sub(self.marker.len()));
            return None;
        };
        let (word, rest) = self.unread[start + self.marker.len()..].split_once_str("\n")?;
        let word = word.to_str_lossy().into_owned();
        self.unread = rest.to_vec();
        Some(word)
    }
}
