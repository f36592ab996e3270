//! `creates` and `removes`: what makes a command unnecessary.

use converge_host::read::{Attempt, Probe, StatOf};
use converge_host::{Command, Reader, StartFailure};

use crate::prelude::*;

/// Prints `y` or `n` for each pattern. With no `IFS`, a pattern is expanded and never split.
const MATCHES: &str = r#"IFS=
for pattern do
    found=n
    for path in $pattern; do
        case /$path in "/$pattern") ;; */. | */..) continue ;; esac
        if [ -e "$path" ] || [ -L "$path" ]; then found=y; break; fi
    done
    printf $found
done"#;

pub enum Verdict {
    Run,
    /// What the command creates is there already.
    Created(String),
    /// What the command removes is gone already.
    Removed(String),
    NoDirectory,
}

#[derive(Clone, Copy)]
pub struct Guards<'a> {
    creates: Option<&'a str>,
    removes: Option<&'a str>,
}

impl<'a> Guards<'a> {
    /// `None` if neither is given.
    pub fn new(creates: Option<&'a HostPath>, removes: Option<&'a HostPath>) -> Option<Self> {
        let given = |path: Option<&'a HostPath>| path.map(|p| &**p).filter(|p| !p.is_empty());
        let (creates, removes) = (given(creates), given(removes));
        creates.or(removes).map(|_| Self { creates, removes })
    }

    pub async fn check(self, host: &Reader, directory: Option<&str>) -> Result<Verdict> {
        let patterns = [self.creates, self.removes].map(Option::unwrap_or_default);
        let probe = in_directory(Command::script(MATCHES).args(patterns), directory);
        let output = host.read(Probe(probe)).await?;
        if output.start_failure == Some(StartFailure::Directory) {
            return Ok(Verdict::NoDirectory);
        }
        let mut found = output.require("look for `creates` and `removes`")?.stdout.clone();
        for (pattern, answer) in
            patterns.iter().zip(&mut found).filter(|_| host.forecast().is_some())
        {
            // The shell knows nothing of what a dry run has planned.
            if pattern.starts_with('/') && !pattern.contains(['*', '?', '[']) {
                let there = host.read(Attempt(StatOf::path(*pattern))).await?;
                *answer = there.map_or(*answer, |there| if there.is_some() { b'y' } else { b'n' });
            }
        }
        Ok(match (self.creates, self.removes) {
            (Some(path), _) if found.starts_with(b"y") => Verdict::Created(path.to_owned()),
            (_, Some(path)) if found.ends_with(b"n") => Verdict::Removed(path.to_owned()),
            _ => Verdict::Run,
        })
    }
}

pub fn in_directory(command: Command, directory: Option<&str>) -> Command {
    match directory.filter(|path| !path.is_empty()) {
        Some(path) => command.directory(path),
        None => command,
    }
}
