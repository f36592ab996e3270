//! What commands print and leave behind.

use std::collections::BTreeMap;

use converge_host::{HostError, Result};
use converge_lang::shell;
use converge_ops::{Answer, ByteSlice, Command, Error, Output, StartFailure, Write};
use serde::{Deserialize, Serialize};

use crate::files::{Bytes, Files, is_default};
use crate::varying::{self, masked};

const LIBRARY: &str = include_str!("../../../engine/host/src/library.sh");
/// Of a longer input only the end counts.
const LONGEST_INPUT: usize = 2000;
const END_OF_INPUT: usize = 400;

/// A command as text. A script goes by how it starts, so that not every edit of it spoils a case.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Call {
    pub command: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub input: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Moment {
    /// From 1.
    pub task: usize,
    /// How many commands and changes of files the task has behind it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub after: usize,
}

/// A probe keeps its answer until a later moment has another. Any other command has one moment.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scripted {
    #[serde(flatten)]
    pub moment: Moment,
    #[serde(flatten)]
    pub call: Call,
    #[serde(default, skip_serializing_if = "is_default")]
    pub probe: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    status: i32,
    #[serde(default, skip_serializing_if = "is_default")]
    stdout: Bytes,
    #[serde(default, skip_serializing_if = "is_default")]
    stderr: Bytes,
    #[serde(default, skip_serializing_if = "is_default")]
    start_failure: Option<StartFailure>,
    /// What systemd itself has said, in place of `systemctl`.
    #[serde(default, skip_serializing_if = "is_default")]
    unit: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub leaves: Files,
}

#[derive(Clone, Default)]
pub struct Script {
    commands: Vec<Scripted>,
    pub now: Moment,
    /// What was asked for in vain. A module may get over the error, and its case must not.
    pub missed: Vec<Call>,
    /// The varying names in the script, and those of this run.
    renamed: BTreeMap<String, String>,
}

impl Call {
    pub fn of(command: &Command) -> Self {
        let directory = command.directory.iter().map(|path| format!("cd {path};"));
        let umask = command.umask.map(|mask| format!("umask {mask:03o};"));
        let variables = command.env.iter().map(|(name, value)| format!("{name}={value}"));
        let variables = Vec::from_iter(variables).join(" ").replace("LC_ALL=C LANGUAGE=C", "[C]");
        let script = command.script.as_deref().map(|source| format!("[{}]", start_of(source)));
        let words = shell::join(command.argv.iter().map(|word| word.to_str_lossy()));
        let parts = directory.chain(umask).chain([variables]).chain(script).chain([words]);
        let command_line = Vec::from_iter(parts.filter(|part| !part.is_empty())).join(" ");
        let input = match command.stdin.as_ref().map_or(Ok(""), |input| input.to_str()) {
            Ok(text) if text.len() <= LONGEST_INPUT => text.into(),
            Ok(text) => {
                format!("…{}", &text[text.floor_char_boundary(text.len() - END_OF_INPUT)..])
            }
            Err(_) => "(binary)".into(),
        };
        Self { command: command_line, input }
    }

    fn text(&self) -> String {
        format!("{}\n{}", self.command, self.input)
    }
}

impl PartialEq for Call {
    fn eq(&self, other: &Self) -> bool {
        masked(&self.text()) == masked(&other.text())
    }
}

fn start_of(script: &str) -> String {
    let lines = script.trim_start_matches(LIBRARY).lines().filter(|line| !line.starts_with('#'));
    let text = Vec::from_iter(lines.flat_map(str::split_whitespace)).join(" ");
    if text.len() > 50 { format!("{text:.50}…") } else { text }
}

impl Moment {
    /// Counts the writes that have changed more than a staged file.
    pub fn pass(&mut self, writes: &[Write], failure: &Option<(usize, Error)>) {
        let done = failure.as_ref().map_or(writes, |(index, _)| &writes[..*index]);
        let prepares = |write: &&Write| {
            matches!(write, Write::Stage { .. } | Write::Dress(_) | Write::Sync(_) | Write::Discard)
        };
        self.after += done.iter().filter(|write| !prepares(write)).count();
    }
}

impl Scripted {
    pub fn new(moment: Moment, call: Call, probe: bool, answer: &Answer) -> Self {
        let mut scripted = Self { moment, call, probe, ..Self::default() };
        if let Answer::Unit(properties) = answer {
            scripted.unit = properties.iter().cloned().collect();
        }
        if let Answer::Output(Output { status, stdout, stderr, start_failure }) = answer {
            (scripted.status, scripted.start_failure) = (*status, *start_failure);
            (scripted.stdout, scripted.stderr) = (Bytes::new(stdout), Bytes::new(stderr));
        }
        scripted
    }

    pub fn answer(&self) -> Answer {
        match self.unit.is_empty() {
            true => Answer::Output(self.output()),
            false => Answer::Unit(self.unit.clone().into_iter().collect()),
        }
    }

    pub(crate) fn output(&self) -> Output {
        let (stdout, stderr) = (self.stdout.decoded(), self.stderr.decoded());
        Output { status: self.status, stdout, stderr, start_failure: self.start_failure }
    }

    fn rename(&mut self, old: &str, new: &str) {
        for bytes in [&mut self.stdout, &mut self.stderr] {
            *bytes = Bytes::new(&bytes.decoded().replace(old, new));
        }
        let leaves = std::mem::take(&mut self.leaves).into_iter();
        self.leaves = leaves.map(|(place, file)| (place.replace(old, new), file)).collect();
    }
}

impl Script {
    pub fn new(commands: Vec<Scripted>) -> Self {
        Self { commands, ..Self::default() }
    }

    pub(crate) fn probe(&mut self, call: &Call) -> Result<Scripted> {
        let now = self.now;
        self.find(call, |scripted| scripted.probe && scripted.moment <= now)
    }

    pub(crate) fn run(&mut self, call: &Call) -> Result<Scripted> {
        let now = self.now;
        self.now.after += 1;
        self.find(call, |scripted| !scripted.probe && scripted.moment == now)
    }

    fn find(&mut self, call: &Call, is_due: impl Fn(&Scripted) -> bool) -> Result<Scripted> {
        let fits = |scripted: &&Scripted| is_due(scripted) && scripted.call == *call;
        let Some(mut found) = self.commands.iter().rfind(fits).cloned() else {
            self.missed.push(call.clone());
            return Err(HostError::failed(format!("not scripted: {}", call.command)));
        };
        self.renamed.extend(varying::parts(&found.call.text()).zip(varying::parts(&call.text())));
        for (old, new) in &self.renamed {
            found.rename(old, new);
        }
        Ok(found)
    }
}
