//! Queries about the account databases, beyond single users and groups.

use converge_host::read::ProbeQuery;
use converge_host::{Command, HostError, Output, Result};

/// FILE NAME: it starts no program.
const LINE_IN_FILE: &str = r#"
while IFS= read -r line; do
    case $line in "$2":*) printf '%s\n' "$line"; exit ;; esac
done <"/etc/$1""#;

/// Whether `/etc/passwd` or `/etc/group` itself has the name, whatever a directory service says.
pub struct IsLocal(pub &'static str, pub String);

impl ProbeQuery for IsLocal {
    type Answer = bool;

    fn command(&self) -> Command {
        Command::script(LINE_IN_FILE).args([self.0, &self.1])
    }

    fn parse(&self, output: &Output) -> Result<bool> {
        Ok(!output.require(format_args!("read /etc/{}", self.0))?.stdout.is_empty())
    }
}

/// A user's line in `/etc/shadow`.
pub struct ShadowOf(pub String);

/// Numbers are days, and -1 stands for an empty field.
#[derive(Clone, PartialEq, Eq)]
pub struct Shadow {
    pub hash: String,
    pub min: i64,
    pub max: i64,
    pub warn: i64,
    pub inactive: i64,
    pub expires: i64,
}

impl Default for Shadow {
    fn default() -> Self {
        Self { hash: String::new(), min: -1, max: -1, warn: -1, inactive: -1, expires: -1 }
    }
}

impl ProbeQuery for ShadowOf {
    type Answer = Shadow;

    fn command(&self) -> Command {
        Command::script(LINE_IN_FILE).args(["shadow", &self.0])
    }

    fn parse(&self, output: &Output) -> Result<Shadow> {
        let text = output.require("read /etc/shadow")?.stdout_text();
        let days = |field: &str| field.parse().unwrap_or(-1);
        match text.trim_end().split(':').collect::<Vec<_>>()[..] {
            [""] => Ok(Shadow::default()),
            [_, hash, _, min, max, warn, inactive, expires, ..] => Ok(Shadow {
                hash: hash.into(),
                min: days(min),
                max: days(max),
                warn: days(warn),
                inactive: days(inactive),
                expires: days(expires),
            }),
            _ => Err(HostError::garbled("/etc/shadow")),
        }
    }
}
