//! Just enough of D-Bus to ask systemd for strings. Whatever is unexpected gives `None`.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(2);
const LARGEST_MESSAGE: usize = 1 << 20;
/// A header's fixed part, with the length of its fields.
const START_SIZE: usize = 16;

// The kinds of message, a flag, and the codes of a header's fields.
const METHOD_CALL: u8 = 1;
const METHOD_RETURN: u8 = 2;
const SIGNAL: u8 = 4;
const NO_AUTO_START: u8 = 2;
const PATH: u8 = 1;
const INTERFACE: u8 = 2;
const MEMBER: u8 = 3;
const REPLY_SERIAL: u8 = 5;
const DESTINATION: u8 = 6;
const SIGNATURE: u8 = 8;

pub struct Call<'a> {
    pub destination: &'a str,
    pub path: &'a str,
    pub interface: &'a str,
    pub member: &'a str,
    pub arguments: &'a [&'a str],
}

pub struct Bus {
    stream: BufReader<UnixStream>,
    serial: u32,
}

impl Bus {
    /// A connection straight to a program, with no bus between.
    pub fn to_peer(socket: &str) -> Option<Self> {
        let mut stream = UnixStream::connect(socket).ok()?;
        stream.set_read_timeout(Some(PATIENCE)).ok()?;
        let uid = hex::encode(rustix::process::geteuid().as_raw().to_string());
        // As systemd's own clients do: it overlooks a message that arrives together with BEGIN.
        stream.write_all(format!("\0AUTH EXTERNAL {uid}\r\nBEGIN\r\n").as_bytes()).ok()?;
        let (mut stream, mut verdict) = (BufReader::new(stream), String::new());
        stream.read_line(&mut verdict).ok()?;
        verdict.starts_with("OK ").then_some(Self { stream, serial: 0 })
    }

    pub fn to_bus(socket: &str) -> Option<Self> {
        let (mut bus, name) = (Self::to_peer(socket)?, "org.freedesktop.DBus");
        let path = "/org/freedesktop/DBus";
        bus.call(&Call {
            destination: name,
            path,
            interface: name,
            member: "Hello",
            arguments: &[],
        })?;
        Some(bus)
    }

    /// The reply, if that is one string or a variant that holds one.
    pub fn call(&mut self, call: &Call) -> Option<String> {
        self.serial += 1;
        self.stream.get_mut().write_all(&encode(call, self.serial)).ok()?;
        let started = Instant::now();
        while started.elapsed() < PATIENCE {
            let message = self.receive()?;
            // systemd tells every peer of all that happens.
            if message[1] != SIGNAL {
                return returned_string(&message, self.serial);
            }
        }
        None
    }

    fn receive(&mut self) -> Option<Vec<u8>> {
        let mut message = vec![0; START_SIZE];
        self.stream.read_exact(&mut message).ok()?;
        let (body_start, body_size) = layout(&message)?;
        message.resize(body_start + body_size, 0);
        self.stream.read_exact(&mut message[START_SIZE..]).ok()?;
        Some(message)
    }
}

fn encode(call: &Call, serial: u32) -> Vec<u8> {
    let mut body = Vec::new();
    for argument in call.arguments {
        push_string(&mut body, argument);
    }
    let mut fields = Vec::new();
    for (code, kind, value) in [
        (PATH, b'o', call.path),
        (INTERFACE, b's', call.interface),
        (MEMBER, b's', call.member),
        (DESTINATION, b's', call.destination),
    ] {
        fields.extend([code, 1, kind, 0]);
        push_string(&mut fields, value);
        pad(&mut fields, 8);
    }
    fields.extend([SIGNATURE, 1, b'g', 0, call.arguments.len() as u8]);
    fields.extend(call.arguments.iter().map(|_| b's').chain([0]));
    let mut message = vec![b'l', METHOD_CALL, NO_AUTO_START, 1];
    message.extend([body.len() as u32, serial, fields.len() as u32].map(u32::to_le_bytes).concat());
    message.extend(fields);
    pad(&mut message, 8);
    message.extend(body);
    message
}

fn push_string(bytes: &mut Vec<u8>, text: &str) {
    pad(bytes, 4);
    bytes.extend((text.len() as u32).to_le_bytes());
    bytes.extend(text.bytes().chain([0]));
}

fn pad(bytes: &mut Vec<u8>, alignment: usize) {
    bytes.resize(bytes.len().next_multiple_of(alignment), 0);
}

/// Where a message's body starts, and its size.
fn layout(message: &[u8]) -> Option<(usize, usize)> {
    let size_at = |at| Cursor { message, at }.size();
    Some((START_SIZE + size_at(12)?.next_multiple_of(8), size_at(4)?))
}

fn returned_string(message: &[u8], serial: u32) -> Option<String> {
    let (body_start, _) = layout(message)?;
    let mut cursor = Cursor { message, at: START_SIZE };
    let (mut replies_to, mut signature) = (None, None);
    while cursor.at < body_start {
        match (cursor.take(1)?, cursor.signature()?) {
            ([REPLY_SERIAL], b"u") => replies_to = Some(cursor.number()?),
            ([SIGNATURE], b"g") => signature = Some(cursor.signature()?),
            (_, b"u") => _ = cursor.number()?,
            (_, b"s" | b"o") => _ = cursor.string()?,
            _ => return None,
        }
        cursor.at = cursor.at.next_multiple_of(8);
    }
    let kind = if signature? == b"v" { cursor.signature()? } else { signature? };
    let is_ours = message[1] == METHOD_RETURN && replies_to == Some(serial) && kind == b"s";
    String::from_utf8(cursor.string().filter(|_| is_ours)?.to_vec()).ok()
}

struct Cursor<'a> {
    message: &'a [u8],
    at: usize,
}

impl<'a> Cursor<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.at += count;
        self.message.get(self.at - count..self.at)
    }

    fn number(&mut self) -> Option<u32> {
        self.at = self.at.next_multiple_of(4);
        let bytes = self.take(4)?.try_into().ok()?;
        let is_little_endian = self.message.starts_with(b"l");
        Some(if is_little_endian { u32::from_le_bytes(bytes) } else { u32::from_be_bytes(bytes) })
    }

    fn size(&mut self) -> Option<usize> {
        Some(self.number()? as usize).filter(|size| *size <= LARGEST_MESSAGE)
    }

    fn string(&mut self) -> Option<&'a [u8]> {
        let size = self.size()?;
        self.take(size + 1)?.strip_suffix(b"\0")
    }

    fn signature(&mut self) -> Option<&'a [u8]> {
        let size = usize::from(self.take(1)?[0]);
        self.take(size + 1)?.strip_suffix(b"\0")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The return of call 7: a variant that holds "active".
    const REPLY: &[u8] = b"l\x02\x01\x01\x0f\0\0\0\x01\0\0\0\x0f\0\0\0\
        \x05\x01u\0\x07\0\0\0\x08\x01g\0\x01v\0\0\x01s\0\0\x06\0\0\0active\0";

    #[test]
    fn only_the_whole_return_of_the_call_is_taken() {
        assert_eq!(returned_string(REPLY, 7).as_deref(), Some("active"));
        assert_eq!(returned_string(REPLY, 8), None);
        assert_eq!(returned_string(&[b"l\x03", &REPLY[2..]].concat(), 7), None);
        for end in 0..REPLY.len() {
            assert_eq!(returned_string(&REPLY[..end], 7), None);
        }
    }
}
