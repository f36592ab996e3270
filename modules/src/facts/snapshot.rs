//! Everything that the collectors asked for. All files share one process, and all paths another.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use converge_host::read::Probe;
use converge_host::{Command, Login, Reader};

use super::collector::Collector;
use crate::prelude::*;

const READ_FILES: &str = "[ -z \"$1\" ] || exec head -v -n 1000000 $1";
const LIST_PATHS: &str = "[ -z \"$1\" ] || QUOTING_STYLE=shell-always exec stat -c %N $1";
const RUN: &str = "PATH=$PATH:/sbin:/usr/sbin:/usr/local/sbin; eval \"$3\"";

#[derive(Default)]
pub struct Snapshot {
    /// Its `env` includes the task's `environment`.
    pub login: Login,
    files: BTreeMap<String, String>,
    /// With its target, if the path is a link.
    paths: BTreeMap<String, Option<String>>,
    outputs: HashMap<&'static str, String>,
    pub warnings: RefCell<Vec<String>>,
}

impl Snapshot {
    /// `arguments` are `$1` and `$2` of the collectors' commands.
    pub async fn take(host: &Reader, wanted: &[&Collector], arguments: [&str; 2]) -> Result<Self> {
        let patterns = |script, list: fn(&Collector) -> &'static str| {
            let distinct: BTreeSet<_> =
                wanted.iter().flat_map(|c| list(c).split_whitespace()).collect();
            Probe(Command::script(script).arg(Vec::from_iter(distinct).join(" ")))
        };
        let commands: Vec<_> = wanted.iter().flat_map(|c| c.commands).copied().collect();
        let run = |source: &&str| Probe(Command::script(RUN).args(arguments).arg(*source).aside());
        let (files, paths, outputs) = host
            .read((
                patterns(READ_FILES, |collector| collector.files),
                patterns(LIST_PATHS, |collector| collector.paths),
                commands.iter().map(run).collect::<Vec<_>>(),
            ))
            .await?;
        // Missing files are expected; a missing program would make every fact a wrong one.
        for output in [&files, &paths].into_iter().filter(|output| output.status > 1) {
            output.require("gather facts")?;
        }
        let mut login = Login::clone(&*host.login().await?);
        login.env.extend(host.environment().iter().cloned());
        let texts = outputs.iter().map(|output| output.stdout_text().into_owned());
        Ok(Self {
            login,
            files: split_files(&files.stdout_text()),
            paths: paths.stdout_text().lines().map(split_link).collect(),
            outputs: commands.into_iter().zip(texts).collect(),
            warnings: RefCell::default(),
        })
    }

    /// A file's content, trimmed. Empty if it is missing or unreadable.
    pub fn text(&self, path: &str) -> &str {
        self.files.get(path).map_or("", |text| text.trim())
    }

    /// A file's content, trimmed, unless there is none.
    pub fn value(&self, path: &str) -> Option<&str> {
        Some(self.text(path)).filter(|text| !text.is_empty())
    }

    pub fn number(&self, path: &str) -> Option<i64> {
        self.text(path).parse().ok()
    }

    pub fn exists(&self, path: &str) -> bool {
        self.paths.contains_key(path) || self.files.contains_key(path)
    }

    pub fn link(&self, path: &str) -> Option<&str> {
        self.paths.get(path)?.as_deref()
    }

    /// The names directly below a folder, as far as anything at or below them was asked for.
    pub fn names_in(&self, folder: &str) -> BTreeSet<&str> {
        let prefix = format!("{folder}/");
        names_after(&self.files, &prefix).chain(names_after(&self.paths, &prefix)).collect()
    }

    /// What a collector's command printed.
    pub fn output(&self, command: &str) -> &str {
        self.outputs.get(command).map_or("", String::as_str)
    }

    pub fn warn(&self, message: &str) {
        self.warnings.borrow_mut().push(message.to_owned());
    }
}

fn names_after<'a, T>(all: &'a BTreeMap<String, T>, prefix: &str) -> impl Iterator<Item = &'a str> {
    let below =
        all.range(prefix.to_owned()..).map_while(move |(path, _)| path.strip_prefix(prefix));
    below.filter_map(|rest| rest.split('/').next())
}

/// Takes apart what `head -v` prints: `==> PATH <==` before each file.
fn split_files(listing: &str) -> BTreeMap<String, String> {
    let mut files: Vec<(String, String)> = Vec::new();
    for line in listing.split_inclusive('\n') {
        let header = line.strip_prefix("==> ").and_then(|rest| rest.strip_suffix(" <==\n"));
        match (header.filter(|path| path.starts_with('/')), files.last_mut()) {
            (Some(path), _) => files.push((path.to_owned(), String::new())),
            (None, Some((_, content))) => content.push_str(line),
            (None, None) => {}
        }
    }
    files.into_iter().collect()
}

/// Takes apart `'PATH' -> 'TARGET'`. BusyBox quotes only links.
fn split_link(line: &str) -> (String, Option<String>) {
    let bare = |text: &str| text.trim_matches('\'').to_owned();
    line.split_once("' -> '").map_or((bare(line), None), |(path, to)| (bare(path), Some(bare(to))))
}

#[cfg(test)]
impl Snapshot {
    pub fn with_file(mut self, path: &str, content: &str) -> Self {
        self.files.insert(path.to_owned(), content.to_owned());
        self
    }

    pub fn with_link(mut self, path: &str, target: &str) -> Self {
        self.paths.insert(path.to_owned(), Some(target.to_owned()));
        self
    }

    pub fn with_output(mut self, command: &'static str, text: &str) -> Self {
        self.outputs.insert(command, text.to_owned());
        self
    }
}
