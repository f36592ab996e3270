//! What one group of facts needs from a host, and how it is worked out.

use super::snapshot::Snapshot;
use crate::prelude::*;

pub struct Collector {
    /// The subset that it belongs to. Several collectors may share one.
    pub subset: &'static str,
    /// Files to read, as shell patterns with spaces between.
    pub files: &'static str,
    /// Paths whose presence, or whose target as links, matters. Also patterns.
    pub paths: &'static str,
    /// Each costs a process.
    pub commands: &'static [Call],
    /// The facts, named without `ansible_`.
    pub collect: fn(&Snapshot) -> Map,
}

impl Collector {
    pub const fn new(subset: &'static str, collect: fn(&Snapshot) -> Map) -> Self {
        Self { subset, files: "", paths: "", commands: &[], collect }
    }

    pub const fn files(self, files: &'static str) -> Self {
        Self { files, ..self }
    }

    pub const fn paths(self, paths: &'static str) -> Self {
        Self { paths, ..self }
    }

    pub const fn commands(self, commands: &'static [Call]) -> Self {
        Self { commands, ..self }
    }
}

/// A command that changes nothing. Its programs may also be in the sbin folders.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Call {
    /// Words with spaces between. Where the program is missing, no process is started.
    Program(&'static str),
    /// A program's words and its input, and then the words for a host on which that fails.
    Preferring(&'static [&'static str], &'static str, &'static [&'static str]),
    /// Shell source, which gets `gather_timeout` as `$1` and `fact_path` as `$2`.
    Script(&'static str, Needs),
}

/// What a script prints nothing without.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Needs {
    Nothing,
    Program(&'static str),
    FactFiles,
}

pub fn all() -> impl Iterator<Item = &'static Collector> {
    use super::{hardware, network, system};
    [system::COLLECTORS, hardware::COLLECTORS, network::COLLECTORS].into_iter().flatten()
}

/// The lines of the form `key SEPARATOR value`, both trimmed.
pub fn pairs(text: &str, separator: char) -> impl Iterator<Item = (&str, &str)> {
    text.lines()
        .filter_map(move |line| line.split_once(separator))
        .map(|(k, v)| (k.trim(), v.trim()))
}

/// The value of the first line `key SEPARATOR value`, without quotes around it.
pub fn field<'a>(text: &'a str, separator: char, key: &str) -> Option<&'a str> {
    pairs(text, separator).find(|pair| pair.0 == key).map(|pair| pair.1.trim_matches(['"', '\'']))
}

pub fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

/// The last part of a path.
pub fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
