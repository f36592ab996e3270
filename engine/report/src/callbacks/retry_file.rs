//! `retry_files_enabled`: the hosts that failed, for `--limit @FILE`.

use std::fs;
use std::path::PathBuf;

use converge_lang::Diagnostic;
use converge_project::{Settings, paths};
use converge_run::{Event, Recap};

use crate::Console;
use crate::views::View;

pub(super) struct RetryFile {
    folder: Option<PathBuf>,
    /// `None` for an ad hoc command.
    path: Option<PathBuf>,
}

impl View for RetryFile {
    fn show(&mut self, event: &Event<'_>, console: &Console) {
        match *event {
            Event::PlaybookStarted { name, .. } if !name.is_empty() => {
                let beside = paths::from_argument(name).with_extension("retry");
                let elsewhere = self.folder.as_ref().zip(beside.file_name());
                self.path =
                    Some(elsewhere.map(|(folder, name)| folder.join(name)).unwrap_or(beside));
            }
            Event::PlaybookFinished { recap } => self.write(recap, console),
            _ => {}
        }
    }
}

impl RetryFile {
    pub fn new(settings: &Settings) -> Self {
        Self { folder: settings.retry_files_save_path.clone(), path: None }
    }

    fn write(&self, recap: &Recap, console: &Console) {
        let lost = recap.hosts.iter().filter(|(_, it)| it.failed + it.unreachable > 0);
        let lines: String = lost.map(|(host, _)| format!("{host}\n")).collect();
        let Some(path) = self.path.as_ref().filter(|_| !lines.is_empty()) else { return };
        match self
            .folder
            .iter()
            .try_for_each(fs::create_dir_all)
            .and_then(|()| fs::write(path, lines))
        {
            Ok(()) => console.remark(&format!("\tto retry, use: --limit @{}", path.display())),
            Err(error) => console.warning(&Diagnostic::io("write", path, &error)),
        }
    }
}
