//! A request's reply, collected from both streams.

use super::frames::{Frame, Framer};
use crate::transport::Chunk;
use crate::{Output, StartFailure};

pub(crate) const BEGIN: &str = "begin";
pub(crate) const END: &str = "end";
pub(crate) const GO_AHEAD: &str = "go";

pub(crate) struct Reply {
    stdout: Framer,
    stderr: Framer,
}

impl Reply {
    pub fn new(marker: &str) -> Self {
        Self { stdout: Framer::new(marker), stderr: Framer::new(marker) }
    }

    pub fn push(&mut self, chunk: &Chunk) {
        match chunk {
            Chunk::Stdout(bytes) => self.stdout.push(bytes),
            Chunk::Stderr(bytes) => self.stderr.push(bytes),
        }
    }

    pub fn is_complete(&self) -> bool {
        self.stdout.ends_with(END) && self.stderr.ends_with(END)
    }

    pub fn wants_payload(&self) -> bool {
        self.stdout.ends_with(GO_AHEAD)
    }

    pub fn has_status(&self) -> bool {
        self.stdout.frames().iter().any(|frame| status(frame).is_some())
    }

    /// One output for each section, each of which ended with a status on both streams.
    pub fn into_sections(self) -> Vec<Output> {
        let mut outputs = Vec::new();
        let mut current = Output::default();
        for frame in after_begin(self.stdout) {
            let ended = status(&frame);
            absorb(&mut current, frame);
            outputs.extend(ended.map(|_| std::mem::take(&mut current)));
        }
        for (output, frame) in outputs.iter_mut().zip(after_begin(self.stderr)) {
            output.stderr = frame.data;
        }
        outputs
    }

    /// The output of a relayed command, including what its children wrote just after it ended.
    pub fn into_relayed(self) -> Output {
        let mut output = Output::default();
        after_begin(self.stdout).for_each(|frame| absorb(&mut output, frame));
        output.stderr = after_begin(self.stderr).flat_map(|frame| frame.data).collect();
        output
    }

    /// Everything on stderr, to explain a shell that ended.
    pub fn into_complaint(self) -> String {
        let bytes: Vec<_> = self.stderr.finish().into_iter().flat_map(|frame| frame.data).collect();
        String::from_utf8_lossy(&bytes).trim().to_owned()
    }
}

/// What came before the first marker is the noise of a login script, not ours.
fn after_begin(framer: Framer) -> impl Iterator<Item = Frame> {
    framer.finish().into_iter().skip(1)
}

fn status(frame: &Frame) -> Option<i32> {
    frame.tag.parse().ok()
}

fn absorb(output: &mut Output, mut frame: Frame) {
    output.status = status(&frame).unwrap_or(output.status);
    match frame.tag.as_str() {
        "directory" => output.start_failure = Some(StartFailure::Directory),
        "program" => output.start_failure = Some(StartFailure::Program),
        _ => {}
    }
    if output.stdout.is_empty() {
        output.stdout = frame.data;
    } else {
        output.stdout.append(&mut frame.data);
    }
}
