//! The files and outputs from which grains are worked out. All of them take one round trip.

use std::collections::BTreeMap;

use converge_host::read::{Match, Matches, Probe};
use converge_host::{Command, Output};
use converge_lang::{Map, utf8};

use crate::minion::probe;

/// One group of grains.
pub struct Part {
    /// Patterns, with spaces between. A folder among them has no text.
    pub files: &'static str,
    pub calls: &'static [Call],
    pub grains: fn(&Survey) -> Map,
}

/// Shell source, and the program without which it is not worth starting.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Call(pub &'static str, pub Option<&'static str>);

pub struct Survey {
    files: BTreeMap<String, String>,
    outputs: BTreeMap<Call, String>,
}

const FOLDERS: [&str; 7] = [
    "/usr/bin",
    "/usr/sbin",
    "/bin",
    "/sbin",
    "/usr/local/bin",
    "/usr/local/sbin",
    "/run/current-system/sw/bin",
];

impl Call {
    fn probe(self) -> Probe {
        let Some(program) = self.1 else { return Probe(Command::script(self.0).aside()) };
        Probe(probe(self.0).0.needing(FOLDERS.map(|folder| format!("{folder}/{program}"))).aside())
    }
}

fn calls(parts: &[Part]) -> impl Iterator<Item = Call> {
    parts.iter().flat_map(|part| part.calls).copied()
}

impl Survey {
    pub fn query(parts: &[Part]) -> (Vec<Matches>, Vec<Probe>) {
        let patterns = parts.iter().flat_map(|part| part.files.split_whitespace());
        let files = patterns.map(|pattern| Matches::new(pattern).with_content());
        (files.collect(), calls(parts).map(Call::probe).collect())
    }

    pub fn new(parts: &[Part], (files, outputs): (Vec<Vec<Match>>, Vec<Output>)) -> Self {
        let file = |found: Match| {
            let text = found.content.map(|bytes| utf8::decode(&bytes).into_owned());
            (found.path, text.or(found.link).unwrap_or_default())
        };
        let texts = outputs.iter().map(|output| output.stdout_text().into_owned());
        Self {
            files: files.into_iter().flatten().map(file).collect(),
            outputs: calls(parts).zip(texts).collect(),
        }
    }

    /// A file's content, or the target of a link to a folder. Empty if it cannot be read.
    pub fn text(&self, path: &str) -> &str {
        self.files.get(path).map_or("", |text| text.trim())
    }

    pub fn exists(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    /// The rest of each path that starts so, with its text.
    pub fn starting(&self, start: &str) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().filter_map(move |(path, text)| Some((path.strip_prefix(start)?, &**text)))
    }

    pub fn output(&self, call: Call) -> &str {
        self.outputs.get(&call).map_or("", |text| text.trim_end())
    }
}

/// The value of the first line `key SEPARATOR value`, without quotes around it.
pub fn field<'a>(text: &'a str, separator: char, key: &str) -> Option<&'a str> {
    let mut pairs = text.lines().filter_map(|line| line.split_once(separator));
    pairs.find(|pair| pair.0.trim() == key).map(|pair| pair.1.trim().trim_matches(['"', '\'']))
}
