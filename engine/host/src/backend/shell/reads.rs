//! Reads as scripts, and their output as answers. Neighbours that need `stat`, or the same
//! checksum, share one process.

use converge_ops::{
    Answer, BString, ByteSlice, Cause, Error, Link, Listing, Match, Output, Permissions, Question,
    Read, Result,
};
use foldhash::HashMap;

use super::source::{self, operand, unambiguous, word};
use super::stat::{self, FORMAT};
use crate::backend::Answers;

/// Keeps a command line well under the smallest limit on arguments.
const FILES_PER_PROCESS: usize = 200;
/// No path is long enough to go deeper.
const DEEPEST: u32 = 4096;
/// What `getent` exits with.
const NO_ACCOUNT: i32 = 2;
/// What our functions exit with if the host's programs cannot tell.
const CANNOT_TELL: i32 = 76;

pub struct Batch<'a> {
    reads: &'a [Read],
    /// The places of the reads that each pair of scripts answers.
    groups: Vec<Vec<usize>>,
}

/// What a group's scripts have printed about one of its reads.
struct Share<'a> {
    output: &'a Output,
    /// For `stat` and checksums.
    line: Option<&'a [u8]>,
    /// A word of `_cv_causes` or `_cv_regular`.
    cause: &'a [u8],
}

impl<'a> Batch<'a> {
    pub fn new(reads: &'a [Read]) -> Self {
        let mut groups: Vec<Vec<usize>> = Vec::new();
        let mut open_groups: HashMap<&Question, usize> = HashMap::default();
        for (index, read) in reads.iter().enumerate() {
            let question = shared(read);
            match question.and_then(|question| groups.get_mut(*open_groups.get(question)?)) {
                Some(group) if group.len() < FILES_PER_PROCESS => group.push(index),
                _ => {
                    open_groups.extend(question.map(|question| (question, groups.len())));
                    groups.push(vec![index]);
                }
            }
        }
        Self { reads, groups }
    }

    /// Two for each group: one asks, and the other tells why an answer may be lacking.
    pub fn scripts(&self) -> Vec<String> {
        let of_group = |group: &Vec<usize>| {
            let paths = group.iter().filter_map(|index| path_of(&self.reads[*index]));
            let paths = paths.map(|path| operand(path)).collect::<Vec<_>>().join(" ");
            let first = &self.reads[group[0]];
            [asking(first, &paths), explaining(first, &paths)]
        };
        self.groups.iter().flat_map(of_group).collect()
    }

    /// `None` unless there is an output for each script.
    pub fn answers(&self, outputs: &[Output]) -> Option<Answers> {
        let mut answers = vec![Err(garbled()); self.reads.len()];
        for (group, [output, causes]) in self.groups.iter().zip(outputs.as_chunks().0) {
            let lines = lines_by_name(&self.reads[group[0]], output);
            let mut causes = causes.stdout.lines();
            for &index in group {
                let line = match (group.len(), path_of(&self.reads[index])) {
                    (2.., Some(path)) => lines.get(&unambiguous(path)[..]).copied(),
                    _ => Some(&output.stdout[..]).filter(|line| !line.is_empty()),
                };
                let share = Share { output, line, cause: causes.next().unwrap_or_default() };
                answers[index] = share.answer(&self.reads[index]);
            }
        }
        (outputs.len() == 2 * self.groups.len()).then_some(answers)
    }
}

fn path_of(read: &Read) -> Option<&BString> {
    if let Read::Path(path, _) = read { Some(path) } else { None }
}

/// Only where every program prints the path as it is can its line be found again.
fn shared(read: &Read) -> Option<&Question> {
    let Read::Path(path, question @ (Question::Stat { .. } | Question::Digest(_))) = read else {
        return None;
    };
    (path.is_utf8() && path.find_byteset("\n\r\\").is_none()).then_some(question)
}

fn asking(read: &Read, paths: &str) -> String {
    match read {
        Read::Path(_, question) => source::guarded(asking_about(paths, question)),
        Read::Program { name, search_path } => {
            let search_path = search_path.as_ref().map_or("\"$PATH\"".into(), |path| word(path));
            format!("_cv_which {} {search_path}", word(name))
        }
        Read::Account(database, key) => format!("_cv_getent {} {}", database.name(), word(key)),
        Read::Accounts(database) => format!("_cv_accounts {}", database.name()),
        Read::Matches { pattern, most_bytes } => {
            let literals = Vec::from_iter(pattern.split_str("*").map(word));
            format!("_cv_matches {most_bytes} {}", literals.join("*"))
        }
        // BusyBox's `date` has no fractions, but a process's files in `/proc` are as new as it is.
        Read::Clock => asking_about("/proc/self/stat", &Question::Stat { follow: false }),
        Read::Probe { command, .. } | Read::Unit { systemctl: command, .. } => {
            source::command(command)
        }
    }
}

fn asking_about(paths: &str, question: &Question) -> String {
    match question {
        Question::Stat { follow } => {
            let following = if *follow { "-L" } else { "" };
            format!("LC_ALL=C TZ=UTC0 stat {following} -c '{FORMAT}\t%n' {paths}")
        }
        Question::Link => format!("_cv_link '{FORMAT}' {paths}"),
        Question::RealPath => format!("_cv_real_path {paths}"),
        Question::Access => format!("_cv_access {paths}"),
        Question::Digest(algorithm) => {
            format!("_cv_digest {} {paths}", format!("{algorithm:?}sum").to_lowercase())
        }
        Question::Content => format!("_cv_content {paths} cat"),
        Question::Paragraphs(starts) if starts.is_empty() => {
            format!("_cv_content {paths} sed -n ''")
        }
        Question::Paragraphs(starts) => {
            let starts = alternatives(starts);
            format!(
                "_cv_content {paths} sed -nE {}",
                word(&[b"/^(", &starts[..], b")$/,/^$/p"].concat())
            )
        }
        Question::Entries { depth, follow } => format!(
            "( export LC_ALL=C TZ=UTC0; _cv_status=0; CDPATH= cd -P {paths} && {} '{}' . {} && exit $_cv_status )",
            if *follow { "_cv_list_following" } else { "_cv_list" },
            stat::listing_format(),
            depth.unwrap_or(DEEPEST).min(DEEPEST),
        ),
    }
}

/// An extended regular expression for any one of these texts.
fn alternatives(texts: &[BString]) -> Vec<u8> {
    let escape =
        |byte: &u8| br"\/.[()*+?{|^$".contains(byte).then_some(b'\\').into_iter().chain([*byte]);
    let literals = texts.iter().map(|text| Vec::from_iter(text.iter().flat_map(escape)));
    Vec::from_iter(literals).join(&b'|')
}

fn explaining(read: &Read, paths: &str) -> String {
    match read {
        Read::Path(_, Question::Stat { .. }) => format!("_cv_causes {paths}"),
        Read::Path(_, Question::Content | Question::Paragraphs(_)) => {
            format!(
                "if [ -e {paths} ]; then [ -r {paths} ] || echo denied; else _cv_causes {paths}; fi"
            )
        }
        Read::Path(_, Question::Entries { .. }) => format!("_cv_listable {paths}"),
        Read::Path(_, Question::Digest(_)) => format!("_cv_regular {paths}"),
        _ => ":".to_owned(),
    }
}

fn lines_by_name<'a>(read: &Read, output: &'a Output) -> HashMap<&'a [u8], &'a [u8]> {
    let name = |line: &'a [u8]| match shared(read)? {
        Question::Stat { .. } => stat::name(line),
        _ => line.split_once_str("  ").map(|(_, name)| name),
    };
    let lines = shared(read).into_iter().flat_map(|_| output.stdout.lines());
    lines.filter_map(|line| Some((name(line)?, line))).collect()
}

impl Share<'_> {
    fn answer(&self, read: &Read) -> Result<Answer> {
        let (stdout, succeeded) = (&self.output.stdout, self.output.status == 0);
        Ok(match read {
            Read::Path(_, question) => self.about_path(question)?,
            Read::Program { .. } => Answer::Path(succeeded.then(|| stdout.clone())),
            Read::Account(..) if self.output.status == NO_ACCOUNT => Answer::Account(None),
            Read::Account(..) if succeeded => {
                Answer::Account(stdout.lines().next().map(Into::into))
            }
            Read::Accounts(_) if succeeded => Answer::Content(stdout.clone()),
            Read::Account(..) | Read::Accounts(_) => return Err(self.error()),
            Read::Matches { pattern, .. } => {
                Answer::Matches(matches(pattern, stdout).ok_or_else(garbled)?)
            }
            Read::Clock => Answer::Time(self.stat()?.changed),
            Read::Probe { .. } | Read::Unit { .. } => Answer::Output(self.output.clone()),
        })
    }

    fn about_path(&self, question: &Question) -> Result<Answer> {
        let stdout = &self.output.stdout;
        Ok(match question {
            _ if self.output.status == CANNOT_TELL => return Err(self.complaint()),
            Question::Stat { .. } => Answer::Stat(self.stat()?),
            Question::Link if stdout.is_empty() => Answer::Link(None),
            Question::Link => Answer::Link(Some(link(stdout).ok_or_else(garbled)?)),
            Question::RealPath => Answer::Path(one_line(stdout)),
            Question::Access => {
                let [readable, writable, executable] = b"rwx".map(|bit| stdout.contains(&bit));
                Answer::Access(Permissions { readable, writable, executable })
            }
            Question::Digest(_) => Answer::Digest(self.digest()?),
            Question::Content | Question::Paragraphs(_) if self.output.status == 0 => {
                Answer::Content(stdout.clone())
            }
            Question::Entries { .. } if matches!(self.cause, b"there" | b"garbled") => {
                Answer::Entries(self.listing()?)
            }
            Question::Content | Question::Paragraphs(_) | Question::Entries { .. } => {
                return Err(self.error());
            }
        })
    }

    fn stat(&self) -> Result<converge_ops::Stat> {
        stat::parse(self.line.ok_or_else(|| self.error())?).ok_or_else(garbled)
    }

    fn digest(&self) -> Result<Option<String>> {
        let Some(line) = self.line else {
            return if self.cause == b"none" { Ok(None) } else { Err(self.error()) };
        };
        // GNU starts the line with a backslash when it has escaped the name.
        let (digits, _) = line.split_once_str(" ").ok_or_else(garbled)?;
        Ok(Some(digits.to_str_lossy().trim_start_matches('\\').to_owned()))
    }

    fn listing(&self) -> Result<Listing> {
        let mut entries = stat::parse_listing(&self.output.stdout).ok_or_else(garbled)?;
        let mut unreadable: Vec<_> = self.output.stderr.lines().map(unreadable).collect();
        if self.cause == b"garbled" {
            let misprinted = entries.extract_if(.., |entry| entry.path.contains_str("\u{fffd}"));
            unreadable.extend(misprinted.map(|entry| (entry.path, "its name is not UTF-8".into())));
        }
        if self.output.status != 0 && unreadable.is_empty() {
            unreadable.push((BString::default(), self.error().message));
        }
        Ok(Listing { entries, unreadable })
    }

    fn error(&self) -> Error {
        match self.cause {
            b"no-entry" => Cause::NoEntry.into(),
            b"not-directory" => Cause::NotDirectory.into(),
            b"denied" => Cause::Denied.into(),
            b"loop" => Cause::Loop.into(),
            _ => self.complaint(),
        }
    }

    fn complaint(&self) -> Error {
        match self.output.stderr.to_str_lossy().trim() {
            "" => Cause::Other.into(),
            said => Error::other(said),
        }
    }
}

fn link(printed: &[u8]) -> Option<Link> {
    let [text, resolved, target] = Vec::from_iter(printed.split_str("\0"))[..] else { return None };
    Some(Link { text: one_line(text)?, resolved: one_line(resolved), target: stat::parse(target) })
}

/// Takes apart what `_cv_matches` prints.
fn matches(pattern: &[u8], printed: &[u8]) -> Option<Vec<Match>> {
    let (separator, rest) = printed.split_at(printed.find_byte(b'\n')? + 1);
    let fields = Vec::from_iter(rest.split_str(separator));
    let (records, [b""]) = fields.as_chunks() else { return None };
    let parse = |&[path, link, content, status]: &[&[u8]; 4]| Match {
        path: path.into(),
        link: one_line(link),
        content: (status == b"0").then(|| content.into()),
    };
    let mut matches = Vec::from_iter(records.iter().map(parse));
    // Some shells let `.*` stand for `.` and `..`.
    matches.retain(|found| {
        let mut parts = found.path.split_str("/").zip(pattern.split_str("/"));
        parts.all(|(name, part)| name == part || !matches!(name, b"." | b".."))
    });
    matches.sort_by(|a, b| a.path.cmp(&b.path));
    Some(matches)
}

fn one_line(printed: &[u8]) -> Option<BString> {
    printed.strip_suffix(b"\n").map(BString::from)
}

/// The path and the reason in a line such as `find: './a': Permission denied`, only to be shown.
fn unreadable(complaint: &[u8]) -> (BString, String) {
    let (subject, reason) = complaint.rsplit_once_str(": ").unwrap_or((b"", complaint));
    let path = subject.split_once_str("./").map_or(&b""[..], |(_, path)| path);
    (path.trim_end_with(|last| "'\"/".contains(last)).into(), reason.to_str_lossy().into_owned())
}

fn garbled() -> Error {
    Error::other("the host's reply could not be understood")
}
