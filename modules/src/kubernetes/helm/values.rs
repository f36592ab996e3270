//! A release's values. Those given in the task reach `helm` on its input.

use converge_host::Command;
use converge_lang::secrets;

use crate::containers::json::{dump, put};
use crate::prelude::*;

#[derive(Params)]
pub struct Values {
    /// The chart's values. They win over `values_files`.
    #[param(alias = "values")]
    pub release_values: Map,
    /// Files of values on the host, or their URLs. Later ones win.
    values_files: Vec<String>,
    /// Values as `helm --set` takes them. They win over the others.
    set_values: Vec<Assignment>,
    /// Start from the chart's own values. It must be false for either way of reusing.
    #[param(default = "true")]
    reset_values: bool,
    /// Start from the last release's values.
    reuse_values: bool,
    /// Start from the chart's own values, with the last release's on top.
    reset_then_reuse_values: bool,
}

#[derive(Params)]
struct Assignment {
    /// Such as `image.tag=1`.
    value: String,
    /// How the part after `=` is read.
    #[param(default = "raw")]
    value_type: Reading,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum Reading {
    Raw,
    String,
    Json,
    File,
}

impl Assignment {
    fn is_secret(&self) -> bool {
        self.value.split_once('=').is_some_and(|(_, text)| secrets::is_in_text(text))
    }

    /// Whether a secret would be among `helm`'s arguments, where every account could read it.
    fn exposes_secret(&self) -> bool {
        // Anything shorter, such as a port, is more likely to equal a secret by chance.
        const SHORTEST: usize = 6;
        let is_long = self.value.split_once('=').is_some_and(|(_, text)| text.len() >= SHORTEST);
        let is_path = matches!(self.value_type, Reading::File);
        is_long && !is_path && self.is_secret() && self.as_secret_entry().is_none()
    }

    /// Its path and value, if it holds a secret and none of the syntax of `--set`.
    fn as_secret_entry(&self) -> Option<(&str, Value)> {
        let (path, text) = self.value.split_once('=').filter(|_| self.is_secret())?;
        if path.contains(['[', '\\', ',']) {
            return None;
        }
        let number = text.parse::<i64>().ok().filter(|_| !text.starts_with('0'));
        let value = match self.value_type {
            Reading::Json => converge_lang::json::parse(text).ok()?,
            _ if text.contains(['\\', ',']) || text.starts_with('{') => return None,
            Reading::File => return None,
            Reading::String => text.into(),
            Reading::Raw => match text.to_lowercase().as_str() {
                "true" | "false" | "null" => return None,
                _ => number.map_or_else(|| text.into(), Value::from),
            },
        };
        Some((path, value))
    }
}

impl Values {
    pub fn check(&self, task: &Task) -> Result<()> {
        if self.set_values.iter().any(Assignment::exposes_secret) {
            let problem = "a secret in `set_values` would be visible in `helm`'s arguments; \
                           put it in `values`";
            return Err(Failure::at(problem, &task.span));
        }
        if self.reset_values && (self.reuse_values || self.reset_then_reuse_values) {
            task.warn("no values are reused unless `reset_values` is false");
        }
        Ok(())
    }

    /// What `helm` reads as the last file of values.
    pub fn input(&self) -> String {
        let mut values = self.release_values.clone();
        let secret = self.set_values.iter().filter_map(Assignment::as_secret_entry);
        for (path, value) in secret {
            put(&mut values, path, value);
        }
        dump(values)
    }

    pub fn add_to(&self, command: Command, is_upgrade: bool) -> Command {
        let plain = self.set_values.iter().filter(|set| set.as_secret_entry().is_none());
        command
            .flag("--reset-values", is_upgrade && self.reset_values)
            .flag("--reuse-values", is_upgrade && self.reuse_values)
            .flag("--reset-then-reuse-values", is_upgrade && self.reset_then_reuse_values)
            .args(self.values_files.iter().map(|file| format!("--values={file}")))
            .arg("--values=-")
            .args(plain.map(|set| match set.value_type {
                Reading::Raw => format!("--set={}", set.value),
                reading => format!("--set-{reading}={}", set.value),
            }))
    }
}
