//! `log_path`: a run's plain lines in a file, each with the time, the process and the user.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use converge_lang::{Diagnostic, Result};

pub(crate) struct Log {
    file: File,
    /// The process and the user.
    writer: String,
}

impl Log {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::options().append(true).create(true).open(path);
        let file = file.map_err(|error| Diagnostic::io("write the log", path, &error))?;
        let user = converge_connect::ssh::local_user().unwrap_or_default();
        Ok(Self { file, writer: format!("p={} u={user} n=ansible", std::process::id()) })
    }

    /// In one write, so that runs which share the file do not mix their lines.
    pub fn add(&self, level: &str, text: &str) {
        let text = console::strip_ansi_codes(text.trim_start_matches('\n'));
        if !text.is_empty() {
            let now = chrono::Local::now().format("%F %T,%3f");
            _ = (&self.file)
                .write_all(format!("{now} {} {level}| {text}\n", self.writer).as_bytes());
        }
    }
}
