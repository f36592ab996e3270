//! A command's output line by line, while it runs.

use std::sync::Arc;

use converge_lang::utf8;

/// Gets each line that a command prints.
pub type Listener = Arc<dyn Fn(&str) + Send + Sync>;

/// A longer line is not shown: cutting it could split a secret, which masking would then miss.
const LONGEST: usize = 1 << 16;

pub struct Lines {
    listener: Listener,
    /// Only what lies between its first two appearances is the command's.
    marker: Option<String>,
    markers_seen: usize,
    line: Vec<u8>,
}

impl Lines {
    pub fn all(listener: &Listener) -> Self {
        Self { listener: listener.clone(), marker: None, markers_seen: 1, line: Vec::new() }
    }

    pub fn between_markers(marker: &str, listener: &Listener) -> Self {
        Self { marker: Some(format!("{marker}:")), markers_seen: 0, ..Self::all(listener) }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        // Progress meters end their lines with a carriage return.
        for piece in bytes.split_inclusive(|byte| b"\r\n".contains(byte)) {
            self.line.extend(piece);
            if self.line.pop_if(|last| b"\r\n".contains(last)).is_some() {
                self.finish_line();
            }
        }
    }

    /// Also for a last line that has no end.
    pub fn finish_line(&mut self) {
        let line = std::mem::take(&mut self.line);
        let line = utf8::decode(&line);
        let marked = self.marker.as_ref().and_then(|marker| line.find(marker));
        let own = &line[..marked.unwrap_or(line.len())];
        if self.markers_seen == 1 && !own.is_empty() {
            (self.listener)(if own.len() > LONGEST { "(a very long line)" } else { own });
        }
        self.markers_seen += usize::from(marked.is_some());
    }
}
