//! Turns reads into one request. Forks are the cost, so all the files that need `stat`, or the
//! same checksum, share one process, and its output is dealt out again.

use converge_lang::shell::quote;
use foldhash::{HashMap, HashSet};

use super::stat::{BRIEF_FORMAT, FIELDS, FORMAT};
use super::{Algorithm, Read, Replies};
use crate::Output;
use crate::command::{operand, unambiguous};
use crate::shell::Sections;

/// Keeps a command line well under the smallest limit on arguments.
const FILES_PER_PROCESS: usize = 200;

/// A program that takes many files and prints a line for each.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shared {
    Stat { follow: bool },
    Digest(Algorithm),
    Link { follow: bool },
}

#[derive(Default)]
pub(crate) struct Batch {
    scripts: Sections,
    /// The reads that each script answers.
    groups: Vec<Vec<Read>>,
}

impl Batch {
    pub fn new<'a>(
        reads: impl IntoIterator<Item = &'a Read>,
        environment: &[(String, String)],
    ) -> Self {
        let mut seen = HashSet::default();
        let mut groups: Vec<Vec<Read>> = Vec::new();
        let mut open_groups: HashMap<Shared, usize> = HashMap::default();
        for read in reads.into_iter().filter(|read| seen.insert(*read)).cloned() {
            let program = shared(&read).filter(|(_, path)| is_one_line(path)).map(|found| found.0);
            let open = program.and_then(|program| groups.get_mut(*open_groups.get(&program)?));
            match open {
                Some(group) if group.len() < FILES_PER_PROCESS => group.push(read),
                _ => {
                    open_groups.extend(program.map(|program| (program, groups.len())));
                    groups.push(vec![read]);
                }
            }
        }
        let is_slow = |group: &mut Vec<Read>| matches!(&group[..], [Read::Probe(command)] if command.may_run_aside);
        let half = groups.len() / 2;
        let aside: Vec<_> = groups.extract_if(.., is_slow).take(half).collect();
        let scripts =
            |groups: &[Vec<Read>]| groups.iter().map(|group| script(group, environment)).collect();
        let scripts = Sections { main: scripts(&groups), aside: scripts(&aside) };
        groups.extend(aside);
        Self { scripts, groups }
    }

    pub fn scripts(&self) -> &Sections {
        &self.scripts
    }

    pub fn distribute(self, outputs: Vec<Output>) -> Replies {
        let mut replies = Vec::new();
        for (group, output) in self.groups.into_iter().zip(outputs) {
            let shares = match &group[..] {
                [Read::Link { .. }, ..] => deal_links(group.len(), &output),
                [_] => vec![output],
                _ => deal(&group, &output),
            };
            replies.extend(group.into_iter().zip(shares));
        }
        replies.into_iter().collect()
    }
}

fn shared(read: &Read) -> Option<(Shared, &str)> {
    match read {
        Read::Stat { path, follow, .. } => Some((Shared::Stat { follow: *follow }, path)),
        Read::Digest { path, algorithm } => Some((Shared::Digest(*algorithm), path)),
        Read::Link { path, follow } => Some((Shared::Link { follow: *follow }, path)),
        _ => None,
    }
}

/// Whether every program prints the path as it is, so that its line can be found again.
fn is_one_line(path: &str) -> bool {
    !path.contains(['\n', '\r', '\\'])
}

fn script(group: &[Read], environment: &[(String, String)]) -> String {
    let paths = group.iter().filter_map(shared).map(|(_, path)| operand(path));
    let paths = paths.collect::<Vec<_>>().join(" ");
    match group.first() {
        Some(Read::Stat { follow, .. }) => {
            let format = if group.iter().all(Read::is_brief) { BRIEF_FORMAT } else { FORMAT };
            format!(
                "LC_ALL=C TZ=UTC0 stat {}-c '{format}\t%n' {paths}",
                if *follow { "-L " } else { "" }
            )
        }
        Some(Read::Digest { algorithm, .. }) => {
            format!("_cv_digest {} {paths}", algorithm.program())
        }
        Some(Read::Link { follow, .. }) => {
            format!("_cv_links '{}' {paths}", if *follow { FORMAT } else { "" })
        }
        Some(Read::RealPath { path }) => {
            let path = operand(path);
            format!(
                "! _cv_loops {path} && {{ readlink -m {path} 2>/dev/null || readlink -f {path}; }}"
            )
        }
        Some(Read::Access { path }) => {
            format!("_cv_access {}", operand(path))
        }
        // A pipe would never end, and some devices neither.
        Some(Read::Content { path }) => format!(
            "if [ -p {0} ] || [ -b {0} ] || [ -c {0} ]; then ! echo 'not a regular file' >&2; \
             else LC_ALL=C cat {0}; fi",
            operand(path)
        ),
        // No path holds two slashes in a row, so they end a record whatever the name is.
        Some(Read::Entries { path, depth, follow }) => format!(
            "( export LC_ALL=C TZ=UTC0; CDPATH= cd -P {} && exec find {} . -mindepth 1 {} -exec stat -c '{FORMAT}\t%n//' {{}} + )",
            operand(path),
            if *follow { "-L" } else { "" },
            depth.map(|depth| format!("-maxdepth {depth}")).unwrap_or_default(),
        ),
        Some(Read::Program { name }) => {
            let path = environment.iter().rfind(|(name, _)| name == "PATH");
            format!(
                "_cv_which {} {}",
                quote(name),
                path.map_or("\"$PATH\"".into(), |p| quote(&p.1))
            )
        }
        Some(Read::Account { database, key }) => format!("_cv_getent {database} {}", quote(key)),
        Some(Read::Probe(command)) => command.clone().under(environment).untranslated().to_shell(),
        None => ":".to_owned(),
    }
}

/// Gives each file of a shared process the output that it would have had alone.
fn deal(group: &[Read], output: &Output) -> Vec<Output> {
    let files: Vec<_> = group.iter().filter_map(shared).collect();
    let stdout = output.stdout_text();
    let name_of = |line| match files.first()?.0 {
        Shared::Stat { .. } => str::splitn(line, FIELDS + 1, '\t').nth(FIELDS),
        Shared::Link { .. } => None,
        Shared::Digest(_) => line.split_once("  ").map(|(_, name)| name),
    };
    let lines: HashMap<_, _> = stdout.lines().filter_map(|l| Some((name_of(l)?, l))).collect();
    let stderr = output.stderr_text();
    let share = |(_, path): &(Shared, &str)| match lines.get(&*unambiguous(path)) {
        Some(line) => Output { stdout: (*line).into(), ..Output::default() },
        None => Output {
            status: output.status,
            stderr: complaint_about(&unambiguous(path), &stderr).into(),
            ..Output::default()
        },
    };
    files.iter().map(share).collect()
}

/// `_cv_links` prints a link's place among the paths and three facts, and nothing for the others.
fn deal_links(count: usize, output: &Output) -> Vec<Output> {
    let mut shares = vec![Output::default(); count];
    let fields: Vec<_> = output.stdout.split(|byte| *byte == 0).collect();
    for [place, facts @ ..] in fields.as_chunks::<4>().0 {
        let place = String::from_utf8_lossy(place).parse().ok();
        place
            .and_then(|place: usize| shares.get_mut(place))
            .into_iter()
            .for_each(|share| share.stdout = facts.join(&0));
    }
    shares
}

/// The line that names the file. If quoting hides the name, all of them, to err on failing.
fn complaint_about<'a>(path: &str, stderr: &'a str) -> &'a str {
    let spellings = [format!(" '{path}': "), format!(": {path}: ")];
    stderr.lines().find(|line| spellings.iter().any(|name| line.contains(name))).unwrap_or(stderr)
}
