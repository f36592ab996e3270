//! HTTP responses, as they come back to back out of `docker system dial-stdio`.

use httparse::Status;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Response {
    pub status: u16,
    pub body: Vec<u8>,
}

/// The responses that are complete.
pub fn responses(mut bytes: &[u8]) -> Vec<Response> {
    std::iter::from_fn(|| next_response(&mut bytes)).collect()
}

fn next_response(bytes: &mut &[u8]) -> Option<Response> {
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut head = httparse::Response::new(&mut headers);
    let Status::Complete(length) = head.parse(bytes).ok()? else { return None };
    bytes.split_off(..length)?;
    let header = |name: &str| {
        let found = head.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
        std::str::from_utf8(found.value).ok()
    };
    let status = head.code?;
    let body = match header("content-length") {
        _ if [204, 304].contains(&status) => Vec::new(),
        _ if header("transfer-encoding") == Some("chunked") => unchunk(bytes)?,
        Some(length) => bytes.split_off(..length.parse().ok()?)?.to_vec(),
        None => std::mem::take(bytes).to_vec(),
    };
    Some(Response { status, body })
}

fn unchunk(bytes: &mut &[u8]) -> Option<Vec<u8>> {
    let mut body = Vec::new();
    loop {
        let Status::Complete((start, size)) = httparse::parse_chunk_size(bytes).ok()? else {
            return None;
        };
        bytes.split_off(..start)?;
        body.extend(bytes.split_off(..usize::try_from(size).ok()?)?);
        *bytes = bytes.strip_prefix(b"\r\n")?;
        if size == 0 {
            return Some(body);
        }
    }
}

/// Joins the frames in which the engine sends the output of a container that has no terminal.
pub fn unframe(bytes: &[u8]) -> Vec<u8> {
    join_frames(bytes, |_| true)
}

/// The same, as standard output and standard error.
pub fn streams(bytes: &[u8]) -> [Vec<u8>; 2] {
    const STDOUT: u8 = 1;
    [join_frames(bytes, |stream| stream == STDOUT), join_frames(bytes, |stream| stream != STDOUT)]
}

fn join_frames(mut bytes: &[u8], is_wanted: impl Fn(u8) -> bool) -> Vec<u8> {
    let mut text = Vec::new();
    while let Some((&[stream, _, _, _, a, b, c, d], rest)) = bytes.split_first_chunk() {
        let length = (u32::from_be_bytes([a, b, c, d]) as usize).min(rest.len());
        let (frame, rest) = rest.split_at(length);
        if is_wanted(stream) {
            text.extend(frame);
        }
        bytes = rest;
    }
    text
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    fn encode(body: &[u8], is_chunked: bool) -> Vec<u8> {
        if !is_chunked {
            let head = format!("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n", body.len());
            return [head.as_bytes(), body].concat();
        }
        let mut bytes = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n".to_vec();
        for chunk in body.chunks(17).chain([&[][..]]) {
            bytes.extend([format!("{:x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat());
        }
        bytes
    }

    proptest! {
        #![proptest_config(converge_test_support::seeded(200))]

        #[test]
        fn only_whole_responses_are_read(
            sent in vec((vec(any::<u8>(), 0..60), any::<bool>()), 1..4),
            lost in 1..30_usize,
        ) {
            let bytes: Vec<_> = sent.iter().flat_map(|(body, is)| encode(body, *is)).collect();
            let bodies = |bytes| responses(bytes).into_iter().map(|r| r.body).collect::<Vec<_>>();
            let expected: Vec<_> = sent.into_iter().map(|(body, _)| body).collect();
            prop_assert_eq!(&bodies(&bytes), &expected);
            prop_assert_eq!(&bodies(&bytes[..bytes.len() - lost]), &expected[..expected.len() - 1]);
            prop_assert!(unframe(&bytes).len() < bytes.len());
        }
    }
}
