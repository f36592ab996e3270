//! Cutting a stream of bytes at the markers that a request prints.

use memchr::memmem::Finder;

use super::reply::END;

/// The bytes before a marker, and the word that the marker carried.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Frame {
    pub data: Vec<u8>,
    pub tag: String,
}

/// Splits one stream at each `MARKER:TAG\n`, however the bytes were chunked on the way.
pub(crate) struct Framer {
    finder: Finder<'static>,
    pending: Vec<u8>,
    /// No marker starts before this offset in `pending`.
    searched: usize,
    frames: Vec<Frame>,
    /// How many frames there are up to the first with the tag [`END`].
    end: Option<usize>,
}

impl Framer {
    pub fn new(marker: &str) -> Self {
        let finder = Finder::new(&format!("{marker}:")).into_owned();
        Self { finder, pending: Vec::new(), searched: 0, frames: Vec::new(), end: None }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.pending.extend_from_slice(bytes);
        let needle = self.finder.needle().len();
        while let Some(found) = self.finder.find(&self.pending[self.searched..]) {
            self.searched += found;
            let tag_start = self.searched + needle;
            let Some(length) = memchr::memchr(b'\n', &self.pending[tag_start..]) else { return };
            let rest = self.pending.split_off(tag_start + length + 1);
            let mut data = std::mem::replace(&mut self.pending, rest);
            let tag = String::from_utf8_lossy(&data[tag_start..tag_start + length]).into_owned();
            data.truncate(std::mem::take(&mut self.searched));
            self.end = self.end.or((tag == END).then_some(self.frames.len() + 1));
            self.frames.push(Frame { data, tag });
        }
        self.searched = self.pending.len().saturating_sub(needle - 1);
    }

    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// Whether anything has followed the last marker.
    pub fn has_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    pub fn has_ended(&self) -> bool {
        self.end.is_some()
    }

    /// Takes out all up to the end. What follows is then like a reply of its own.
    pub fn take_to_end(&mut self) -> Vec<Frame> {
        let Some(end) = self.end else {
            let unfinished = Frame { data: std::mem::take(&mut self.pending), tag: String::new() };
            self.searched = 0;
            return self.frames.drain(..).chain([unfinished]).collect();
        };
        let begin = Frame { data: Vec::new(), tag: String::new() };
        let taken = self.frames.splice(..end, [begin]).collect();
        self.end = self.frames.iter().position(|frame| frame.tag == END).map(|at| at + 1);
        taken
    }

    pub fn ends_with(&self, tag: &str) -> bool {
        self.frames.last().is_some_and(|frame| frame.tag == tag)
    }

    /// All that has come, without the markers.
    pub fn unmarked(&self) -> Vec<u8> {
        self.frames.iter().flat_map(|frame| &frame.data).chain(&self.pending).copied().collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(converge_test_support::seeded(256))]

        #[test]
        fn chunking_does_not_matter(
            parts in prop::collection::vec("[MARK:\n\0 ]{0,20}", 1..5),
            chunk in 1..40_usize,
        ) {
            let stream: String = parts.iter().map(|part| format!("{part}MARKER:7\n")).collect();
            let mut framer = Framer::new("MARKER");
            for bytes in stream.as_bytes().chunks(chunk) { framer.push(bytes); }
            let frames = parts.into_iter().map(|part| Frame { data: part.into(), tag: "7".into() });
            prop_assert_eq!(framer.frames(), frames.collect::<Vec<_>>());
        }
    }
}
