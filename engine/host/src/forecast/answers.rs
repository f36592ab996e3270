//! Answers reads as the host would once the planned changes were made.

use sha2::digest::DynDigest;

use super::Forecast;
use super::files::{self, Body, Files, Found};
use crate::read::{Algorithm, Entry, Read, Replies, Stat};
use crate::write::Source;
use crate::{Login, Output, Reader, Result};

const NO_ACCOUNT: i32 = 2;

/// An output, or how to make one of what the host answers to another read.
enum Answer {
    Ready(Output),
    From(Read, Box<dyn FnOnce(Output) -> Output + Send>),
}

impl Reader {
    pub(crate) async fn fetch_forecast(
        &self,
        forecast: &Forecast,
        reads: Vec<Read>,
    ) -> Result<Replies> {
        // What a plan has seen of a file goes into the forecast, where a later task may want all of it.
        let outputs =
            match (forecast.is_empty() && !reads.iter().any(Read::is_brief)) || reads.is_empty() {
                true => self.fetch(reads).await?.into_outputs(),
                false => self.laid_over(forecast, reads).await?,
            };
        for name in outputs.iter().filter_map(|(read, output)| missed(read, output)) {
            self.note_missing(name);
        }
        Ok(outputs.into_iter().collect())
    }

    async fn laid_over(
        &self,
        forecast: &Forecast,
        reads: Vec<Read>,
    ) -> Result<Vec<(Read, Output)>> {
        let paths: Vec<_> = reads
            .iter()
            .filter_map(path_of)
            .flat_map(|path| [(path, false), (path, true)])
            .collect();
        let mut resolved = files::resolve(self, forecast, &paths).await?.into_iter();
        let login = self.login().await?;
        let answer =
            |read: &Read| match path_of(read).and_then(|_| resolved.next().zip(resolved.next())) {
                Some((own, end)) => {
                    let files = forecast.files.lock();
                    refusal(read, &end, &files)
                        .unwrap_or_else(|| about_path(read, &own, &end, &files, &login))
                }
                None => as_it_is(read.clone()),
            };
        let answers: Vec<_> = reads.iter().map(answer).collect();
        let asked = answers.iter().filter_map(|answer| {
            if let Answer::From(read, _) = answer { Some(read.clone()) } else { None }
        });
        let real = self.fetch(asked.collect()).await?;
        let finish = |(read, answer)| {
            let output = match answer {
                Answer::Ready(output) => output,
                Answer::From(asked, convert) => {
                    convert(real.output(&asked).cloned().unwrap_or_default())
                }
            };
            let output = with_accounts(&read, output, forecast);
            (read, output)
        };
        Ok(reads.into_iter().zip(answers).map(finish).collect())
    }
}

fn path_of(read: &Read) -> Option<&str> {
    match read {
        Read::Stat { path, .. }
        | Read::Link { path, .. }
        | Read::RealPath { path }
        | Read::Access { path }
        | Read::Digest { path, .. }
        | Read::Content { path }
        | Read::Entries { path, .. } => Some(&**path).filter(|path| !path.is_empty()),
        Read::Program { .. } | Read::Account { .. } | Read::Probe(_) => None,
    }
}

/// What a plan removes is surely gone, and says so by a status of its own.
const SURELY_GONE: i32 = 3;

/// The path or account that a read did not find.
fn missed<'a>(read: &'a Read, output: &Output) -> Option<&'a str> {
    match read {
        _ if output.succeeded() || output.status == SURELY_GONE => None,
        Read::Stat { .. } | Read::Content { .. } | Read::Entries { .. } => path_of(read),
        Read::Account { key, .. } => Some(key),
        _ => None,
    }
}

/// Where the kernel would not get to the end of a path.
fn refusal(read: &Read, end: &str, files: &Files) -> Option<Answer> {
    let wants_folder =
        path_of(read).is_some_and(|path| path.ends_with('/') || path.ends_with("/."));
    let stops_short =
        matches!(read, Read::Stat { follow: false, .. } | Read::Link { .. }) && !wants_folder;
    let reason = match files.find(end) {
        _ if stops_short || matches!(read, Read::RealPath { .. }) => return None,
        _ if matches!(files.link(end), Ok(Some(_))) => "Too many levels of symbolic links",
        Found::Planned(planned) if wants_folder && !planned.stat.is_directory() => {
            "Not a directory"
        }
        Found::Real if wants_folder => return Some(as_it_is(at(read, format!("{end}/.")))),
        _ => return None,
    };
    Some(match read {
        Read::Access { .. } | Read::Digest { .. } | Read::Link { .. } => printed(""),
        _ => Answer::Ready(Output {
            status: 1,
            stderr: format!("'{end}': {reason}\n").into(),
            ..Output::default()
        }),
    })
}

/// `own` is the path resolved but for its last part, and `end` where that leads.
fn about_path(read: &Read, own: &str, end: &str, files: &Files, login: &Login) -> Answer {
    let path = end.to_owned();
    match (read, files.find(end)) {
        (Read::Stat { follow: false, .. }, _) => stat(own, files),
        (Read::Stat { .. }, _) => stat(end, files),
        (Read::RealPath { .. }, _) => printed(path + "\n"),
        (Read::Link { .. }, _) => link(own, end, files),
        (Read::Access { .. } | Read::Digest { .. }, Found::Removed | Found::NotMade) => printed(""),
        (_, found @ (Found::Removed | Found::NotMade)) => missing(end, &found),
        (Read::Access { .. }, Found::Planned(planned)) => {
            printed(permissions(&planned.stat, login))
        }
        (Read::Entries { depth, follow, .. }, found) => {
            let (real, is_new) = (
                Read::Entries { path, depth: *depth, follow: *follow },
                matches!(found, Found::Planned(planned) if !matches!(planned.body, Body::Kept)),
            );
            let (planned, depth) = (files.below(end), *depth);
            match is_new {
                true => Answer::Ready(listing(Output::default(), &planned, depth)),
                false => {
                    Answer::From(real, Box::new(move |output| listing(output, &planned, depth)))
                }
            }
        }
        (Read::Digest { .. }, Found::Planned(planned)) if !planned.stat.is_file() => printed(""),
        (_, found) => {
            found.content().map_or_else(|| as_it_is(at(read, path)), |source| content(read, source))
        }
    }
}

fn at(read: &Read, path: String) -> Read {
    match read {
        Read::Digest { algorithm, .. } => Read::Digest { path, algorithm: *algorithm },
        Read::Access { .. } => Read::Access { path },
        Read::Stat { follow, .. } => Read::Stat { path, follow: *follow, is_brief: false },
        Read::Link { follow, .. } => Read::Link { path, follow: *follow },
        Read::Entries { depth, follow, .. } => {
            Read::Entries { path, depth: *depth, follow: *follow }
        }
        _ => Read::Content { path },
    }
}

fn as_it_is(read: Read) -> Answer {
    Answer::From(read, Box::new(|output| output))
}

fn printed(text: impl Into<Vec<u8>>) -> Answer {
    Answer::Ready(Output { stdout: text.into(), ..Output::default() })
}

fn missing(path: &str, found: &Found) -> Answer {
    let status = if matches!(found, Found::Removed) { SURELY_GONE } else { 1 };
    Answer::Ready(Output {
        status,
        stderr: format!("'{path}': No such file or directory\n").into(),
        ..Output::default()
    })
}

fn stat(path: &str, files: &Files) -> Answer {
    match files.find(path) {
        Found::Real => as_it_is(Read::Stat { path: path.into(), follow: false, is_brief: false }),
        Found::Planned(planned) => printed(planned.stat.line()),
        found => missing(path, &found),
    }
}

fn link(own: &str, end: &str, files: &Files) -> Answer {
    let Ok(Some(text)) = files.link(own) else { return printed("") };
    if matches!(files.link(end), Ok(Some(_))) || files.lacks_folder(end) {
        return printed(format!("{text}\n\0\0"));
    }
    let start = format!("{text}\n\0{end}\n\0").into_bytes();
    let joined = move |target: Output| Output {
        stdout: [start, target.stdout].concat(),
        ..Output::default()
    };
    match stat(end, files) {
        Answer::Ready(target) => Answer::Ready(joined(target)),
        Answer::From(read, _) => Answer::From(read, Box::new(joined)),
    }
}

/// Further groups are not known here, and count as others.
fn permissions(stat: &Stat, login: &Login) -> String {
    let bits = match () {
        () if login.uid == 0 => 6 | u32::from(stat.is_directory() || stat.mode & 0o111 != 0),
        () if login.uid == stat.uid => stat.mode >> 6,
        () if login.gid == stat.gid => stat.mode >> 3,
        () => stat.mode,
    };
    [(4, 'r'), (2, 'w'), (1, 'x')]
        .into_iter()
        .filter(|(bit, _)| bits & bit != 0)
        .map(|(_, letter)| letter)
        .collect()
}

fn content(read: &Read, source: &Source) -> Answer {
    let opened: std::io::Result<Box<dyn std::io::Read>> = match source {
        Source::Host(path) => return as_it_is(at(read, path.clone())),
        Source::Bytes(bytes) => Ok(Box::new(&bytes[..])),
        Source::Controller(path) => std::fs::File::open(path).map(|file| Box::new(file) as _),
    };
    let text = opened.and_then(|mut input| {
        let Read::Digest { algorithm, .. } = read else {
            let mut bytes = Vec::new();
            return input.read_to_end(&mut bytes).map(|_| bytes);
        };
        Ok(format!("{}  -\n", digest(*algorithm, &mut input)?).into())
    });
    text.map_or_else(
        |error| {
            Answer::Ready(Output {
                status: 1,
                stderr: error.to_string().into(),
                ..Output::default()
            })
        },
        printed,
    )
}

fn digest(algorithm: Algorithm, input: &mut dyn std::io::Read) -> std::io::Result<String> {
    let mut hasher: Box<dyn DynDigest> = match algorithm {
        Algorithm::Md5 => Box::new(md5::Md5::default()),
        Algorithm::Sha1 => Box::new(sha1::Sha1::default()),
        Algorithm::Sha224 => Box::new(sha2::Sha224::default()),
        Algorithm::Sha256 => Box::new(sha2::Sha256::default()),
        Algorithm::Sha384 => Box::new(sha2::Sha384::default()),
        Algorithm::Sha512 => Box::new(sha2::Sha512::default()),
    };
    let mut buffer = vec![0; 1 << 16];
    while let count @ 1.. = input.read(&mut buffer)? {
        hasher.update(&buffer[..count]);
    }
    Ok(hex::encode(hasher.finalize()))
}

fn listing(
    real: Output,
    planned: &[(String, Option<files::Planned>)],
    depth: Option<u32>,
) -> Output {
    let Some(mut entries) = Entry::parse_all(&real.stdout_text()).filter(|_| !planned.is_empty())
    else {
        return real;
    };
    for (path, planned) in planned {
        let keeps_inside =
            planned.as_ref().is_some_and(|planned| matches!(planned.body, Body::Kept));
        let is_inside =
            |entry: &Entry| entry.path.strip_prefix(path).is_some_and(|rest| rest.starts_with('/'));
        entries.retain(|entry| entry.path != *path && (keeps_inside || !is_inside(entry)));
        let is_near = depth.is_none_or(|depth| path.split('/').count() <= depth as usize);
        entries.extend(
            planned
                .iter()
                .filter(|_| is_near)
                .map(|planned| Entry { path: path.clone(), stat: planned.stat.clone() }),
        );
    }
    let record = |entry: &Entry| format!("{}\t./{}//\n", entry.stat.line(), entry.path);
    Output { stdout: entries.iter().map(record).collect::<String>().into(), ..real }
}

fn with_accounts(read: &Read, output: Output, forecast: &Forecast) -> Output {
    let Read::Account { database, key } = read else { return output };
    let now = output.stdout_text();
    match forecast.account_line(database, key, output.succeeded().then_some(&*now)) {
        Some(Some(line)) => Output { stdout: line.into(), ..Output::default() },
        Some(None) => Output { status: NO_ACCOUNT, ..Output::default() },
        None => output,
    }
}
