//! Picking records out of a file such as dpkg's database.

use std::io::{self, BufRead};

use converge_ops::BString;

/// The answer to [`Question::Paragraphs`](converge_ops::Question::Paragraphs).
pub fn paragraphs(mut input: impl BufRead, starts: &[BString]) -> io::Result<Vec<u8>> {
    let (mut kept, mut line, mut is_inside) = (Vec::new(), Vec::new(), false);
    while input.read_until(b'\n', &mut line)? > 0 {
        let text = line.strip_suffix(b"\n").unwrap_or(&line);
        if is_inside || starts.iter().any(|start| start == text) {
            kept.extend_from_slice(&line);
            is_inside = !text.is_empty();
        }
        line.clear();
    }
    Ok(kept)
}
