//! Answering reads.

mod bus;
mod entries;
mod matches;
pub mod paragraphs;
pub mod paths;
pub mod programs;
pub mod stat;
mod unit;

use std::fs::File;
use std::io::{self, BufReader, Read as _};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use converge_ops::wire::Response;
use converge_ops::{
    Answer, BString, Command, FileKind, Link, MOST_BYTES, Output, Permissions, Question, Read, Stat,
};
use rustix::fs::Access;

use crate::accounts::Accounts;
use crate::command::{self, too_large};
use crate::surroundings::{Surroundings, into_bytes};
use crate::{Outlet, digest, error};

/// How many more threads take the reads that may overlap.
const MOST_LANES: usize = 3;

/// For all the reads of a request.
#[derive(Clone, Copy)]
pub struct Limits {
    bytes: usize,
    /// No read starts after it.
    time: Duration,
}

impl Limits {
    pub const USUAL: Self = Self { bytes: MOST_BYTES, time: Duration::MAX };
    pub const TRAILING: Self = Self { bytes: 8 << 20, time: Duration::from_millis(250) };
}

/// Sends the answers in the order of their reads. Those before the first that runs aside do not wait for it.
pub fn answer_all(
    surroundings: &Surroundings,
    reads: &[Read],
    limits: Limits,
    outlet: &dyn Outlet,
) {
    let started = Instant::now();
    let (aside, in_turn): (Vec<_>, Vec<_>) =
        (0..reads.len()).partition(|index| reads[*index].runs_aside());
    let (next, budget) = (AtomicUsize::new(0), AtomicUsize::new(limits.bytes));
    let lane = |indices: &mut dyn Iterator<Item = &usize>| {
        let reader =
            Reader { surroundings, accounts: Accounts::new(surroundings), budget: &budget };
        let answer = |read| match started.elapsed() < limits.time {
            true => reader.answer(read),
            false => Err(io::Error::other("there was no time left")),
        };
        Vec::from_iter(indices.map(|index| (*index, answer(&reads[*index]))))
    };
    let shared_lane =
        || lane(&mut std::iter::from_fn(|| aside.get(next.fetch_add(1, Ordering::Relaxed))));
    thread::scope(|scope| {
        let count = aside.len().saturating_sub(usize::from(in_turn.is_empty())).min(MOST_LANES);
        // Where no thread can be had, this one does all the work.
        let start = |_| thread::Builder::new().spawn_scoped(scope, shared_lane).ok();
        let lanes: Vec<_> = (0..count).filter_map(start).collect();
        let mut first = lane(&mut in_turn.iter());
        let mut rest = first.split_off(aside.first().copied().unwrap_or(reads.len()));
        send(first, outlet);
        rest.extend(shared_lane());
        rest.extend(lanes.into_iter().flat_map(|lane| lane.join().unwrap_or_default()));
        rest.sort_by_key(|(index, _)| *index);
        send(rest, outlet);
    });
}

fn send(answers: Vec<(usize, io::Result<Answer>)>, outlet: &dyn Outlet) {
    for (_, answer) in answers {
        outlet.send(Response::Answer(answer.map_err(error::convert)));
    }
    outlet.flush();
}

struct Reader<'a> {
    surroundings: &'a Surroundings,
    accounts: Accounts<'a>,
    /// How many more bytes the request may take.
    budget: &'a AtomicUsize,
}

impl Reader<'_> {
    fn answer(&self, read: &Read) -> io::Result<Answer> {
        Ok(match read {
            Read::Path(path, question) => self.about(&self.surroundings.path(path), question)?,
            Read::Program { name, search_path } => {
                Answer::Path(programs::find(self.surroundings, name, search_path.as_ref()))
            }
            Read::Account(database, key) => Answer::Account(self.accounts.find(*database, key)?),
            Read::Accounts(database) => self.paid_for(self.accounts.all(*database)?)?,
            Read::Matches { pattern, most_bytes } => {
                Answer::Matches(matches::describe(self, pattern, *most_bytes)?)
            }
            Read::Unit { name, question, systemctl } => {
                match unit::ask(self.surroundings, name, *question, systemctl) {
                    Some(properties) => Answer::Unit(properties),
                    None => self.probe(systemctl)?,
                }
            }
            Read::Clock => Answer::Time(now()),
            Read::Probe { needs, .. } if self.lacks(needs) => Answer::Output(Output::default()),
            Read::Probe { command, .. } => self.probe(command)?,
        })
    }

    fn lacks(&self, needs: &[BString]) -> bool {
        let is_missing = |pattern: &BString| matches::expand(self.surroundings, pattern).is_empty();
        !needs.is_empty() && needs.iter().all(is_missing)
    }

    fn probe(&self, command: &Command) -> io::Result<Answer> {
        let output = command::capture(self.surroundings, command)?;
        self.spend(output.size())?;
        Ok(Answer::Output(output))
    }

    fn about(&self, path: &Path, question: &Question) -> io::Result<Answer> {
        Ok(match *question {
            Question::Stat { follow } => Answer::Stat(self.stat(path, follow)?),
            Question::Link => Answer::Link(self.link(path)),
            Question::RealPath => {
                Answer::Path(paths::resolve(path).map(|found| into_bytes(found.path)))
            }
            Question::Access => Answer::Access(permissions(path)),
            Question::Digest(algorithm) => Answer::Digest(digest::of_file(path, algorithm)?),
            Question::Content => self.paid_for(self.content(path, u64::MAX)?)?,
            Question::Paragraphs(ref starts) => {
                let input = BufReader::with_capacity(1 << 16, open(path)?.0);
                self.paid_for(paragraphs::paragraphs(input, starts)?)?
            }
            Question::Entries { depth, follow } => {
                Answer::Entries(entries::list(self, path, depth, follow)?)
            }
        })
    }

    fn stat(&self, path: &Path, follow: bool) -> io::Result<Stat> {
        let about = if follow { path.metadata() } else { path.symlink_metadata() };
        stat::with_names(&about?, &self.accounts)
    }

    fn link(&self, path: &Path) -> Option<Link> {
        let text = into_bytes(path.read_link().ok()?);
        let resolved = paths::resolve(path).filter(|found| found.has_folder);
        let resolved = resolved.map(|found| into_bytes(found.path));
        Some(Link { text, resolved, target: self.stat(path, true).ok() })
    }

    /// No more than `most` bytes, nor much more than the budget allows.
    fn content(&self, path: &Path, most: u64) -> io::Result<Vec<u8>> {
        let (file, size) = open(path)?;
        // The kernel's files do not tell their size.
        let most = most.min(self.budget.load(Ordering::Relaxed) as u64 + 1);
        let mut content = Vec::with_capacity(size.min(most) as usize);
        file.take(most).read_to_end(&mut content)?;
        Ok(content)
    }

    fn paid_for(&self, content: Vec<u8>) -> io::Result<Answer> {
        self.spend(content.len())?;
        Ok(Answer::Content(content.into()))
    }

    fn spend(&self, bytes: usize) -> io::Result<()> {
        let take = |left: usize| left.checked_sub(bytes);
        let spent = self.budget.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take);
        spent.map(drop).map_err(|_| too_large())
    }
}

/// With its size.
fn open(path: &Path) -> io::Result<(File, u64)> {
    let about = path.metadata()?;
    if !matches!(stat::metadata(&about)?.kind, FileKind::File | FileKind::Directory) {
        return Err(io::Error::other("not a regular file"));
    }
    Ok((digest::open_to_read(path)?, about.len()))
}

fn permissions(path: &Path) -> Permissions {
    let [readable, writable, executable] = [Access::READ_OK, Access::WRITE_OK, Access::EXEC_OK]
        .map(|access| rustix::fs::access(path, access).is_ok());
    Permissions { readable, writable, executable }
}

fn now() -> f64 {
    // Linux stamps files by a clock that lags a little.
    #[cfg(target_os = "linux")]
    let clock = rustix::time::ClockId::RealtimeCoarse;
    #[cfg(not(target_os = "linux"))]
    let clock = rustix::time::ClockId::Realtime;
    let time = rustix::time::clock_gettime(clock);
    Stat::seconds(time.tv_sec, time.tv_nsec as _)
}
