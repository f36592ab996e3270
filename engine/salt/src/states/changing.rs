//! The ways in which several states change a host.

use converge_contract::{Effect, Plan, Result};
use converge_host::Command;
use converge_host::read::Content;
use converge_lang::{Map, Value, utf8};

use super::Work;

/// A file to edit. Bytes that are not UTF-8 come through as they are.
pub struct TextFile {
    path: String,
    /// Empty if the file is missing.
    pub text: String,
}

impl TextFile {
    pub fn read(work: &Work, path: impl Into<String>) -> Result<Self> {
        let path = path.into();
        let bytes = work.read(Content(path.clone()))?.unwrap_or_default();
        Ok(Self { path, text: utf8::decode(&bytes).into_owned() })
    }

    /// Tells whether the text is new.
    pub fn save(&self, work: &Work, text: &str) -> Result<bool> {
        if text != self.text {
            work.rewrite(&self.path, &utf8::encode(&self.text), Some(utf8::encode(text).into()))?;
        }
        Ok(text != self.text)
    }
}

/// Each with a line end.
pub fn joined<S: AsRef<str>>(lines: impl IntoIterator<Item = S>) -> String {
    lines.into_iter().map(|line| format!("{}\n", line.as_ref())).collect()
}

impl Work<'_> {
    /// Calls a module, and tells whether it changes anything. In a dry run it is taken to if it
    /// fails, since an earlier state may bring what it needs.
    pub fn ensure(&self, module: &str, arguments: Map) -> Result<bool> {
        match self.call(module, arguments) {
            Err(failure)
                if self.is_test && !failure.unreachable && failure.diagnostic.is_none() =>
            {
                self.in_earnest()?;
                self.expect_unknown(format!("would fail as things are: {}", failure.message));
                Ok(true)
            }
            result => Ok(result?.changed),
        }
    }

    /// Runs a command that must succeed, and that has this effect.
    pub fn run_command(&self, effect: Effect, command: Command) -> Result<()> {
        let plan = |_, mut plan: Plan| async {
            plan.run([effect], command);
            Ok(plan)
        };
        self.carry_out(plan).map(drop)
    }

    pub fn grain(&self, name: &str) -> &str {
        self.minion.grains.get(name).and_then(Value::as_str).unwrap_or_default()
    }

    pub fn has_systemd(&self) -> bool {
        self.grain("init") == "systemd"
    }

    /// One of the options that Salt looks for in the settings, the grains and the pillar.
    pub fn option(&self, name: &str) -> Option<String> {
        let (minion, settings) = (self.minion, &self.minion.salt.settings.values);
        let found = settings.get(name).or(minion.grains.get(name)).or(minion.pillar.get(name));
        found.map(Value::to_string)
    }
}
