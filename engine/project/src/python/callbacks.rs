//! Callback plugins, and the process that `scripts/callbacks.py` describes.

use std::os::unix::net::UnixStream;

use converge_lang::template::PluginKind;
use converge_lang::warnings::Warnings;
use converge_lang::{Diagnostic, Map, Result, Value, map};

use super::Python;
use super::process::Process;

pub struct Callbacks {
    /// `None` once it has failed.
    process: Option<Process>,
    warnings: Warnings,
    /// Whether a plugin prints the run in converge's place.
    pub prints: bool,
}

impl Python<'_> {
    /// Those in the project's folders that Ansible runs without being told to.
    pub fn automatic_callbacks(self) -> Vec<String> {
        self.automatic_plugins(PluginKind::Callback)
    }

    /// `about` has the command line's `arguments`. Unless `may_print`, what they print goes to stderr.
    pub fn start_callbacks(
        self,
        printing: Option<&str>,
        others: &[String],
        about: Map,
        may_print: bool,
    ) -> Result<Callbacks> {
        let names: Vec<_> = printing.into_iter().chain(others.iter().map(String::as_str)).collect();
        let what = format!("the callback plugin `{}`", names.join("`, `"));
        self.check_allowed(&what)?;
        self.core(&what)?;
        let mut command = self.script(include_str!("scripts/callbacks.py"));
        if !may_print {
            command.stdout(std::io::stderr());
        }
        let (process, warnings) = (Some(Process::start(command)?), self.files.warnings().clone());
        let mut callbacks = Callbacks { process, warnings, prints: false };
        let mut start = self.plugin_places();
        start.extend(map! { "printing" => Vec::from_iter(printing), "others" => others.to_vec() });
        start.extend(about);
        callbacks.send(start);
        Ok(callbacks)
    }
}

impl Callbacks {
    /// Returns once the plugins have had the message. As in Ansible, their failure stops no run.
    pub fn send(&mut self, message: Map) {
        let Some(process) = &mut self.process else { return };
        match process.exchange(&message.into()) {
            Ok(answer) => {
                self.prints = answer.get("prints").is_some_and(Value::is_truthy);
                for complaint in
                    answer.get("complaints").map(Value::one_or_many).unwrap_or_default()
                {
                    self.warnings.warn(Diagnostic::invalid(complaint.to_string()));
                }
            }
            Err(error) => {
                (self.process, self.prints) = (None, false);
                self.warnings.warn(error.hint("the callback plugins get no more events"));
            }
        }
    }

    /// Shutting it down ends a `send` that waits, and the plugins with it.
    pub fn line(&self) -> Option<UnixStream> {
        self.process.as_ref()?.socket().try_clone().ok()
    }

    /// Waits for what the plugins do as Python ends, such as sending their records.
    pub fn finish(&mut self) {
        if let Some(mut process) = self.process.take() {
            process.end();
        }
    }
}
