//! Reading an account's journal back.

use std::collections::{HashMap, HashSet};

use super::entry::VERSION;
use super::place::APPLIED;
use super::{After, Entry, FileEntry, Line};
use crate::command::{Command, Output};
use crate::error::{HostError, Result};
use crate::read::ProbeQuery;

/// As `tail -v` names a log.
const HEADING_END: &str = "/log <==";

/// The runs in the journal of the account that asks.
#[derive(Clone, Copy)]
pub struct KeptRuns;

/// Their logs alone, at less cost, and the note of the last run that was applied.
#[derive(Clone, Copy)]
pub struct KeptLogs;

#[derive(Clone, Default)]
pub struct KeptRun {
    pub folder: String,
    /// The same under every name and login that reaches this folder on this machine.
    pub identity: String,
    pub lines: Vec<Line>,
    /// The lines that have a copy of what they replaced.
    copies: HashSet<u64>,
    /// Where the folder of a line's path really was.
    places: HashMap<u64, String>,
}

impl KeptRun {
    pub fn id(&self) -> &str {
        self.folder.rsplit('/').next().unwrap_or_default()
    }

    pub fn log(&self) -> String {
        format!("{}/log", self.folder)
    }

    /// Whether it is the note of an applied run, and no part of the journal.
    pub fn is_note(&self) -> bool {
        self.folder.rsplit('/').nth(1).is_some_and(|root| root.contains(APPLIED))
    }

    pub fn copy_of(&self, line: &Line) -> Option<String> {
        self.copies.contains(&line.at).then(|| format!("{}/{}", self.folder, line.at))
    }

    pub fn place_of(&self, line: &Line) -> Option<&str> {
        self.places.get(&line.at).map(String::as_str)
    }

    pub fn has(&self, is_wanted: impl Fn(&Entry) -> bool) -> bool {
        self.lines.iter().any(|line| is_wanted(&line.entry))
    }

    /// Whether the run, or its last continuation, never came to write its end.
    pub fn is_cut_off(&self) -> bool {
        let is_bound = |line: &&Line| matches!(line.entry, Entry::Started(_) | Entry::Finished(_));
        !self
            .lines
            .iter()
            .rfind(is_bound)
            .is_some_and(|line| matches!(line.entry, Entry::Finished(_)))
    }

    /// Applies the lines that amend earlier ones.
    fn amend(&mut self) {
        let (mut digests, mut void) = (HashMap::new(), HashSet::new());
        for line in self.lines.iter_mut().rev() {
            match &mut line.entry {
                Entry::Digest { of, sha256 } => _ = digests.insert(*of, sha256.clone()),
                Entry::File(FileEntry {
                    after: After::File { sha256: sha256 @ None, .. }, ..
                }) => {
                    *sha256 = digests.remove(&line.at);
                }
                Entry::Void { of } => _ = void.insert(*of),
                _ => {}
            }
        }
        self.lines.retain(|line| !void.contains(&line.at));
    }
}

impl ProbeQuery for KeptRuns {
    type Answer = Vec<KeptRun>;

    fn command(&self) -> Command {
        Command::script(include_str!("list.sh"))
    }

    fn parse(&self, output: &Output) -> Result<Vec<KeptRun>> {
        parse_runs(output)
    }
}

impl ProbeQuery for KeptLogs {
    type Answer = Vec<KeptRun>;

    fn command(&self) -> Command {
        KeptRuns.command().arg("logs")
    }

    fn parse(&self, output: &Output) -> Result<Vec<KeptRun>> {
        parse_runs(output)
    }
}

fn parse_runs(output: &Output) -> Result<Vec<KeptRun>> {
    let mut runs = parse_listing(&output.require("read the journal")?.stdout_text());
    for run in &mut runs {
        if run.has(|entry| matches!(entry, Entry::Started(start) if start.version > VERSION)) {
            let problem = format!("the journal `{}` was written by a newer converge", run.folder);
            return Err(HostError::failed(problem));
        }
        run.amend();
    }
    Ok(runs)
}

fn parse_listing(listing: &str) -> Vec<KeptRun> {
    let mut runs = Vec::<KeptRun>::new();
    for text in listing.split('\n') {
        match (text.split_once(' '), runs.last_mut()) {
            (Some(("run", folder)), _) => {
                runs.push(KeptRun { folder: folder.into(), ..KeptRun::default() });
            }
            (Some(("==>", heading)), _) if heading.ends_with(HEADING_END) => {
                let folder = heading.trim_end_matches(HEADING_END).to_owned();
                runs.push(KeptRun { identity: folder.clone(), folder, ..KeptRun::default() });
            }
            (Some(("identity", identity)), Some(run)) => run.identity = identity.into(),
            (Some(("copies", names)), Some(run)) => {
                let copies = names.split(' ').filter_map(|name| name.parse().ok());
                run.copies = copies.collect();
            }
            (Some(("place", rest)), Some(run)) => {
                let place = rest.split_once(' ');
                run.places.extend(place.and_then(|(of, it)| Some((of.parse().ok()?, it.into()))));
            }
            // A line that cannot be read was cut short, and its change never made.
            (_, Some(run)) => run.lines.extend(serde_json::from_str::<Line>(text).ok()),
            (_, None) => {}
        }
    }
    runs
}
