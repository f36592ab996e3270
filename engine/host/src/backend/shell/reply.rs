//! A request's reply, collected from both streams.

use converge_connect::transport::Chunk;
use converge_ops::{Output, StartFailure};

use super::frames::{Frame, Framer};
use crate::backend::transfer::Volume;
use crate::backend::{Lines, Listener};

pub(crate) const BEGIN: &str = "begin";
pub(crate) const END: &str = "end";
pub(crate) const GO_AHEAD: &str = "go";

pub(crate) struct Reply {
    stdout: Framer,
    stderr: Framer,
    volume: Volume,
    pub counts_lines: bool,
    marker: String,
    /// For stdout and stderr.
    live: Option<[Lines; 2]>,
}

impl Reply {
    pub fn new(marker: &str) -> Self {
        Self {
            stdout: Framer::new(marker),
            stderr: Framer::new(marker),
            volume: Volume::default(),
            counts_lines: false,
            marker: marker.to_owned(),
            live: None,
        }
    }

    pub fn listen(&mut self, listener: &Listener) {
        self.live = Some([(); 2].map(|()| Lines::between_markers(&self.marker, listener)));
    }

    pub fn push(&mut self, chunk: &Chunk) {
        if let Some(live) = &mut self.live {
            live[usize::from(matches!(chunk, Chunk::Stderr(_)))].push(chunk.bytes());
        }
        self.volume.add(chunk.bytes());
        match chunk {
            Chunk::Stdout(bytes) => self.stdout.push(bytes),
            Chunk::Stderr(bytes) => self.stderr.push(bytes),
        }
    }

    pub fn is_too_large(&self) -> bool {
        self.volume.is_too_large(self.counts_lines)
    }

    /// Whether stderr has had more than markers since the request began.
    pub fn has_complaint(&self) -> bool {
        self.stderr.has_pending()
    }

    pub fn is_complete(&self) -> bool {
        self.stdout.has_ended() && self.stderr.has_ended()
    }

    pub fn wants_payload(&self) -> bool {
        self.stdout.ends_with(GO_AHEAD)
    }

    pub fn has_status(&self) -> bool {
        self.stdout.frames().iter().any(|frame| status(frame).is_some())
    }

    /// One output for each section, each of which ended with a status on both streams.
    pub fn take_sections(&mut self) -> Vec<Output> {
        let mut outputs = Vec::new();
        let mut current = Output::default();
        for frame in after_begin(&mut self.stdout) {
            let ended = status(&frame);
            absorb(&mut current, frame);
            outputs.extend(ended.map(|_| std::mem::take(&mut current)));
        }
        for (output, frame) in outputs.iter_mut().zip(after_begin(&mut self.stderr)) {
            output.stderr = frame.data.into();
        }
        outputs
    }

    /// The output of a relayed command, including what its children wrote just after it ended.
    pub fn take_relayed(&mut self) -> Output {
        let mut output = Output::default();
        for frame in after_begin(&mut self.stdout) {
            absorb(&mut output, frame);
        }
        output.stderr = after_begin(&mut self.stderr).flat_map(|frame| frame.data).collect();
        output
    }

    /// Everything on stderr, to explain a shell that ended.
    pub fn complaint(&self) -> String {
        let bytes = self.stderr.unmarked();
        String::from_utf8_lossy(&bytes).trim().to_owned()
    }
}

/// What came before the first marker is the noise of a login script, not ours.
fn after_begin(framer: &mut Framer) -> impl Iterator<Item = Frame> + use<> {
    framer.take_to_end().into_iter().skip(1)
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
        output.stdout = frame.data.into();
    } else {
        output.stdout.append(&mut frame.data);
    }
}
