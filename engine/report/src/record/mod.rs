//! A run as records, and the reports that are made of nothing else.
//!
//! `views::Records` turns events into the records of [`schema`]. Each is printed as a line of JSON,
//! and gathered in a [`digest`] from which [`junit`], [`summary`] and [`page`] write their files.

mod digest;
mod junit;
mod page;
mod reading;
mod schema;
mod summary;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use chrono::{DateTime, SecondsFormat, Utc};
use converge_lang::{Diagnostic, Result};
use digest::{Digest, Ending};
pub use reading::page_of_files;
pub(crate) use schema::{Difference, HostResult, Note, Position, Record, Status, json_of};
pub use schema::{Outcome, Run, RunKind};

/// Where a run's records go.
pub struct Destinations {
    /// One record a line on stdout, in place of the text.
    pub json: bool,
    pub junit: Option<PathBuf>,
    /// Markdown, appended.
    pub summary: Option<PathBuf>,
    pub html: Option<PathBuf>,
}

pub(crate) struct Recorder {
    id: String,
    /// Times are counted from here, so that a change of the clock cannot reorder them.
    start: (DateTime<Utc>, Instant),
    prints_json: bool,
    digest: Digest,
    junit: Option<ReportFile>,
    summary: Option<ReportFile>,
    html: Option<ReportFile>,
}

impl Recorder {
    pub fn new(run: &Run, prints_json: bool) -> Result<Self> {
        let id =
            converge_connect::random_token().map_err(|e| Diagnostic::invalid(e.to_string()))?;
        let (start, digest) = ((Utc::now(), Instant::now()), Digest::new(run.clone()));
        Ok(Self { id, start, prints_json, digest, junit: None, summary: None, html: None })
    }

    /// Returns what went wrong. A file that could be opened still gets its report.
    pub fn open_files(&mut self, destinations: &Destinations) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        let mut open = |path: &Option<PathBuf>, appends| {
            ReportFile::open(path.as_deref()?, appends).map_err(|error| errors.push(error)).ok()
        };
        self.junit = open(&destinations.junit, false);
        self.summary = open(&destinations.summary, true);
        self.html = open(&destinations.html, false);
        // A run that is killed must leave neither an earlier run's report nor an empty one.
        if let Some(file) = self.junit.as_mut().filter(|file| file.is_rewritten) {
            errors.extend(file.write(&junit::render(&self.digest, None)).err());
        }
        if let Some(file) = self.html.as_mut().filter(|file| file.is_rewritten) {
            errors.extend(file.write(&page::render(&[&self.digest])).err());
        }
        errors
    }

    pub fn prints_json(&self) -> bool {
        self.prints_json
    }

    pub fn seconds(&self) -> f64 {
        seconds(self.start.1.elapsed())
    }

    /// Returns the line to print, if there is one.
    pub fn add(&mut self, record: Record) -> Option<String> {
        let time = self.start.0 + self.start.1.elapsed();
        let line = self
            .prints_json
            .then(|| record.to_line(&self.id, &time.to_rfc3339_opts(SecondsFormat::Millis, true)));
        if self.junit.is_some() || self.summary.is_some() || self.html.is_some() {
            self.digest.now = time.timestamp_millis() as f64 / 1000.0;
            self.digest.add(record);
        }
        line
    }

    /// Returns what went wrong.
    pub fn write_files(&mut self, outcome: Outcome, exit_code: u8) -> Vec<Diagnostic> {
        let ending = *self.digest.ending.insert(Ending {
            outcome,
            exit_code,
            seconds: seconds(self.start.1.elapsed()),
        });
        let digest = &self.digest;
        let written = [
            self.html.as_mut().map(|file| file.write(&page::render(&[digest]))),
            self.junit.as_mut().map(|file| file.write(&junit::render(digest, Some(ending)))),
            self.summary.as_mut().map(|file| file.write(&summary::render(digest, ending))),
        ];
        written.into_iter().flatten().filter_map(Result::err).collect()
    }
}

/// To the millisecond.
pub(crate) fn seconds(duration: Duration) -> f64 {
    duration.as_millis() as f64 / 1000.0
}

struct ReportFile {
    path: PathBuf,
    file: File,
    /// Each write replaces the last, which a pipe or a device cannot do.
    is_rewritten: bool,
}

impl ReportFile {
    fn open(path: &Path, appends: bool) -> Result<Self> {
        let open = || -> io::Result<Self> {
            path.parent().map(std::fs::create_dir_all).transpose()?;
            let file = File::options()
                .create(true)
                .truncate(false)
                .write(true)
                .append(appends)
                .open(path)?;
            let is_rewritten = !appends && file.metadata()?.is_file();
            Ok(Self { path: path.to_owned(), file, is_rewritten })
        };
        open().map_err(|error| Diagnostic::io("write", path, &error))
    }

    fn write(&mut self, text: &str) -> Result<()> {
        let mut write = || {
            if self.is_rewritten {
                self.file.set_len(0)?;
                self.file.rewind()?;
            }
            self.file.write_all(text.as_bytes())
        };
        write().map_err(|error| Diagnostic::io("write", &self.path, &error))
    }
}

/// About `longest` bytes of a text: its start and its end, where a command's error usually is.
fn abridged(text: &str, longest: usize) -> String {
    if text.len() <= longest {
        return text.to_owned();
    }
    let head = text.floor_char_boundary(longest / 2);
    let tail = text.ceil_char_boundary(text.len() - longest / 2);
    format!("{} [{} bytes left out] {}", &text[..head], tail - head, &text[tail..])
}
