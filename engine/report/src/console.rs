//! The one way out, for text, diagnostics and records alike: colour, the progress line, and text
//! that cannot steer the terminal.

use std::borrow::Cow;
use std::io::{IsTerminal, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use converge_contract::Prompt;
use converge_lang::{Diagnostic, Result, secrets, utf8};
use converge_run::Recap;
use indicatif::ProgressBar;
use parking_lot::Mutex;

use crate::diagnostics::{self, Severity};
use crate::log::Log;
use crate::record::{Destinations, Outcome, Record, Recorder, Run};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Strong,
    Faint,
    Good,
    Changed,
    Bad,
    Skipped,
    Notice,
}

pub struct Console {
    colours_results: AtomicBool,
    colours_diagnostics: AtomicBool,
    speaks_as_ansible: AtomicBool,
    progress: Mutex<Option<ProgressBar>>,
    recorder: Mutex<Option<Recorder>>,
    /// It gets the diagnostics.
    log: OnceLock<Arc<Log>>,
    /// Whether results go there too, and nothing anywhere else.
    is_log_only: bool,
}

impl Default for Console {
    fn default() -> Self {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        let allowed = !is_set("NO_COLOR") && std::env::var("TERM").as_deref() != Ok("dumb");
        Self {
            colours_results: (allowed && std::io::stdout().is_terminal()).into(),
            colours_diagnostics: (allowed && std::io::stderr().is_terminal()).into(),
            speaks_as_ansible: false.into(),
            progress: Mutex::default(),
            recorder: Mutex::default(),
            log: OnceLock::new(),
            is_log_only: false,
        }
    }
}

impl Console {
    /// Overrides what was decided from the terminal.
    pub fn set_colour(&self, is_on: bool) {
        self.colours_results.store(is_on, Ordering::Relaxed);
        self.colours_diagnostics.store(is_on, Ordering::Relaxed);
    }

    pub fn speak_as_ansible(&self) {
        self.speaks_as_ansible.store(true, Ordering::Relaxed);
    }

    pub fn keep_log(&self, path: &Path) -> Result<()> {
        _ = self.log.set(Arc::new(Log::open(path)?));
        Ok(())
    }

    /// One that writes to the log, if there is one.
    pub(crate) fn for_log(&self) -> Option<Self> {
        let console =
            Self { log: self.log.get()?.clone().into(), is_log_only: true, ..Self::default() };
        console.set_colour(false);
        Some(console)
    }

    /// Whether a progress line can be drawn between the results.
    pub fn is_interactive(&self) -> bool {
        std::io::stdout().is_terminal()
            && std::io::stderr().is_terminal()
            && std::env::var("TERM").as_deref() != Ok("dumb")
    }

    /// Whether someone is there to answer questions. A CI job may have a terminal, and nobody at it.
    pub fn is_attended(&self) -> bool {
        let is_job = std::env::var("CI").is_ok_and(|value| !["", "false", "0"].contains(&&*value));
        !is_job && std::io::stdin().is_terminal() && crate::prompt::terminal().is_some()
    }

    /// The text made harmless, and coloured if results are. Each line carries its own colour.
    pub fn paint(&self, tone: Tone, text: &str) -> String {
        let text = harmless(text);
        let style = console::Style::new().force_styling(true);
        let style = match tone {
            _ if !self.colours_results.load(Ordering::Relaxed) => return text.into_owned(),
            Tone::Plain => return text.into_owned(),
            Tone::Strong => style.bold(),
            Tone::Faint => style.dim(),
            Tone::Good => style.green(),
            Tone::Changed => style.yellow(),
            Tone::Bad => style.red(),
            Tone::Skipped => style.cyan(),
            Tone::Notice => style.magenta(),
        };
        let lines: Vec<_> = text.split('\n').map(|line| style.apply_to(line).to_string()).collect();
        lines.join("\n")
    }

    pub fn say(&self, tone: Tone, text: &str) {
        self.line(&self.paint(tone, text));
    }

    /// A line of results that is already painted, or is the user's own text.
    pub fn line(&self, text: &str) {
        match self.log.get().filter(|_| self.is_log_only) {
            Some(log) => log.add("INFO", text),
            None => self.bytes(format!("{text}\n").as_bytes()),
        }
    }

    /// A reader that has gone away does not stop a run midway.
    pub fn bytes(&self, bytes: &[u8]) {
        let mut stdout = std::io::stdout();
        self.around_progress(|| drop(stdout.write_all(bytes).and_then(|()| stdout.flush())));
    }

    /// A line on stderr.
    pub fn remark(&self, text: &str) {
        self.to_stderr(&harmless(&secrets::mask(text)));
    }

    pub fn warning(&self, warning: &Diagnostic) {
        self.diagnostic(Severity::Warning, warning);
        self.record(Record::Warning(warning.into()));
    }

    pub fn error(&self, error: &Diagnostic) {
        self.diagnostic(Severity::Error, error);
        self.record(Record::Error(error.into()));
    }

    /// Asks on the terminal. `None` if there is none.
    pub fn ask(&self, prompt: &Prompt) -> Option<String> {
        let progress = self.progress.lock().clone();
        let ask = || crate::prompt::ask(&harmless(&prompt.text), prompt.echo);
        let answer = progress.map_or_else(ask, |progress| progress.suspend(ask));
        for answer in answer.iter().filter(|_| !prompt.echo) {
            secrets::hide(answer);
        }
        answer
    }

    /// Asks without echo, on the terminal or else on standard input.
    pub fn ask_secret(&self, text: &str) -> Result<String> {
        let answer = self.ask(&Prompt { text: text.to_owned(), echo: false });
        answer.or_else(crate::prompt::from_stdin).ok_or_else(|| {
            Diagnostic::invalid(format!("there is no terminal to ask `{}` on", text.trim()))
                .hint("give a password file instead; the vault's may be in CONVERGE_VAULT_PASSWORD")
        })
    }

    /// Takes the progress line off the screen.
    pub fn end_progress(&self) {
        self.set_progress(None);
    }

    pub(crate) fn set_progress(&self, progress: Option<ProgressBar>) {
        if let Some(old) = std::mem::replace(&mut *self.progress.lock(), progress) {
            old.finish_and_clear();
        }
    }

    pub(crate) fn diagnostic(&self, severity: Severity, diagnostic: &Diagnostic) {
        let coloured = self.colours_diagnostics.load(Ordering::Relaxed);
        let as_ansible = self.speaks_as_ansible.load(Ordering::Relaxed);
        let text = diagnostics::render(severity, diagnostic, coloured, as_ansible);
        if let Some(log) = self.log.get() {
            log.add(if matches!(severity, Severity::Error) { "ERROR" } else { "WARNING" }, &text);
        }
        self.to_stderr(&text);
    }

    fn to_stderr(&self, text: &str) {
        self.around_progress(|| drop(std::io::stderr().write_all(format!("{text}\n").as_bytes())));
    }

    fn around_progress(&self, write: impl FnOnce()) {
        match self.progress.lock().clone() {
            Some(progress) => progress.suspend(write),
            None => write(),
        }
    }
}

/// A run's records, from which JSON, JUnit and the summary are all made.
impl Console {
    /// Opens the files at once, so that a wrong path stops the run before it touches a host.
    pub fn start_recording(
        &self,
        run: Run,
        destinations: &Destinations,
    ) -> Result<(), Vec<Diagnostic>> {
        let mut slot = self.recorder.lock();
        let recorder = slot.insert(Recorder::new(&run, destinations.json)?);
        self.publish(recorder, Record::RunStarted(run));
        let errors = recorder.open_files(destinations);
        if errors.is_empty() { Ok(()) } else { Err(errors) }
    }

    pub fn record_recap(&self, recap: &Recap) {
        self.record(recap.into());
    }

    /// Writes the files and the last record. Returns the exit code, which is not 0 if a file is lost.
    pub fn finish_recording(&self, mut outcome: Outcome, mut exit_code: u8) -> u8 {
        // Taken out, so that a task that is still running adds nothing after the last record.
        let Some(mut recorder) = self.recorder.lock().take() else { return exit_code };
        for error in recorder.write_files(outcome, exit_code) {
            self.diagnostic(Severity::Error, &error);
            self.publish(&mut recorder, Record::Error((&error).into()));
            if exit_code == 0 {
                (outcome, exit_code) = (Outcome::Error, 1);
            }
        }
        let seconds = recorder.seconds();
        self.publish(&mut recorder, Record::RunFinished { outcome, exit_code, seconds });
        exit_code
    }

    pub(crate) fn is_recording(&self) -> bool {
        self.recorder.lock().is_some()
    }

    pub fn prints_json(&self) -> bool {
        self.recorder.lock().as_ref().is_some_and(Recorder::prints_json)
    }

    pub(crate) fn record(&self, record: Record) {
        if let Some(recorder) = self.recorder.lock().as_mut() {
            self.publish(recorder, record);
        }
    }

    fn publish(&self, recorder: &mut Recorder, record: Record) {
        if let Some(line) = &recorder.add(record) {
            self.line(line);
        }
    }
}

/// Spells out control characters, which text from a host could use to rewrite the screen, and bytes
/// that are not UTF-8.
pub(crate) fn harmless(text: &str) -> Cow<'_, str> {
    let is_dangerous =
        |c: char| (c.is_control() && c != '\n' && c != '\t') || utf8::stray_byte(c).is_some();
    if !text.contains(is_dangerous) {
        return text.into();
    }
    let spell = |c: char| match utf8::stray_byte(c) {
        Some(byte) => byte.escape_ascii().to_string(),
        None if is_dangerous(c) => c.escape_default().to_string(),
        None => c.to_string(),
    };
    text.chars().map(spell).collect::<String>().into()
}
