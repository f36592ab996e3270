//! Reads ssh_config. `Host` and `Include` are followed here; anything subtler is left to `ssh -G`.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use super::directives::{Directives, keyword_and_value, split, yes_or_no};
use super::keywords::{self, Origin};
use super::{Result, tokens};
use crate::ssh::pattern;
use crate::ssh::route::within;

const SYSTEM_FOLDER: &str = "/etc/ssh";
/// `Match exec` may run anything.
const LISTING_LIMIT: Duration = Duration::from_secs(60);
const DEEPEST_INCLUDE: usize = 16;

/// Adds what the named file, or else the user's and the system's, say about a host.
pub(super) async fn read(alias: &str, file: Option<&str>, given: &mut Directives) -> Result<()> {
    let user_folder = tokens::home_path("~/.ssh");
    let mut scan = Scan { alias, found: Vec::new(), needs_ssh: false };
    match file {
        Some("none") => {}
        Some(file) => {
            let path = tokens::home_path(file);
            fs::metadata(&path).map_err(|error| unreadable(&path, &error))?;
            scan.file(&path, &user_folder, DEEPEST_INCLUDE)?;
        }
        None => {
            scan.file(&user_folder.join("config"), &user_folder, DEEPEST_INCLUDE)?;
            let system = Path::new(SYSTEM_FOLDER);
            scan.file(&system.join("ssh_config"), system, DEEPEST_INCLUDE)?;
        }
    }
    if scan.needs_ssh {
        return ask_ssh(alias, file, given).await;
    }
    for Line { place, keyword, value } in scan.found {
        keywords::add(&keyword, &value, Origin::ConfigFile, given)
            .map_err(|problem| format!("{place}: {problem}"))?;
    }
    Ok(())
}

struct Scan<'a> {
    alias: &'a str,
    found: Vec<Line>,
    needs_ssh: bool,
}

struct Line {
    place: String,
    keyword: String,
    value: String,
}

impl Scan<'_> {
    /// Relative `Include` paths start from `folder`.
    fn file(&mut self, path: &Path, folder: &Path, depth_left: usize) -> Result<()> {
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            bytes => bytes.map_err(|error| unreadable(path, &error))?,
        };
        let mut applies = true;
        for (number, line) in (1..).zip(String::from_utf8_lossy(&bytes).lines()) {
            let place = format!("{}:{number}", path.display());
            let (keyword, value) = keyword_and_value(without_comment(line));
            let words = || split(keyword, value).map_err(|problem| format!("{place}: {problem}"));
            match keyword.to_ascii_lowercase().as_str() {
                "" => {}
                "host" => {
                    applies = pattern::list_matches(words()?.iter().map(|w| &**w), self.alias)
                }
                "match" if ["all", "final all"].contains(&value) => applies = true,
                "match" => self.needs_ssh = true,
                _ if !applies => {}
                "canonicalizehostname" => self.needs_ssh |= yes_or_no(value) != Some(false),
                "include" if value.contains(['%', '$']) => self.needs_ssh = true,
                "include" => {
                    let too_deep = format!("{place}: Include is nested too deeply");
                    let depth_left = depth_left.checked_sub(1).ok_or(too_deep)?;
                    for included in words()?.iter().flat_map(|word| included_files(folder, word)) {
                        self.file(&included, folder, depth_left)?;
                    }
                }
                _ => self.found.push(Line { place, keyword: keyword.into(), value: value.into() }),
            }
        }
        Ok(())
    }
}

/// A comment starts at an unquoted `#` that begins a word, but a command keeps its whole line.
fn without_comment(line: &str) -> &str {
    let keyword = keyword_and_value(line).0.to_ascii_lowercase();
    if keyword.ends_with("command") && !keyword.starts_with('#') {
        return line;
    }
    let starts_comment = |before: &&str| {
        before.chars().last().is_none_or(char::is_whitespace)
            && before.matches('"').count().is_multiple_of(2)
    };
    line.match_indices('#').map(|(at, _)| &line[..at]).find(starts_comment).unwrap_or(line)
}

fn included_files(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    let pattern = folder.join(tokens::home_path(pattern));
    let as_a_shell =
        glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let matches = glob::glob_with(&pattern.to_string_lossy(), as_a_shell).into_iter().flatten();
    matches.flatten().filter(|path| !path.is_dir()).collect()
}

async fn ask_ssh(alias: &str, file: Option<&str>, given: &mut Directives) -> Result<()> {
    let mut ssh = tokio::process::Command::new("ssh");
    ssh.args(["-G", "-T"]).stdin(Stdio::null()).kill_on_drop(true);
    let own = Some(tokens::home_path("~/.ssh/config")).filter(|path| path.exists());
    // `ssh` finds the home in the account database, which may disagree with $HOME.
    let own = own.filter(|_| !tokens::home_is_the_accounts());
    if let Some(file) = file.map(tokens::home_path).or(own) {
        ssh.arg("-F").arg(file);
    }
    for (keyword, flag) in [("User", "-l"), ("Port", "-p"), ("IdentityFile", "-i")] {
        ssh.args(given.text(keyword).into_iter().flat_map(|value| [flag, value]));
    }
    let answer = within(LISTING_LIMIT, ssh.args(["--", alias]).output()).await.map_err(|error| {
        format!(
            "ssh_config uses Match or CanonicalizeHostname, which need the program `ssh`: {error}"
        )
    })?;
    if !answer.status.success() {
        let complaint = String::from_utf8_lossy(&answer.stderr);
        return Err(format!("`ssh -G {alias}` cannot read ssh_config: {}", complaint.trim()));
    }
    let listing = String::from_utf8_lossy(&answer.stdout);
    // The listing cannot tell ssh's default from a choice, and ours is to send keepalives.
    for line in listing.lines().filter(|line| *line != "serveraliveinterval 0") {
        if let Some((keyword, value)) = line.split_once(' ').filter(|(_, value)| !value.is_empty())
        {
            keywords::add(keyword, value, Origin::Listing, given)?;
        }
    }
    Ok(())
}

fn unreadable(path: &Path, error: &std::io::Error) -> String {
    format!("cannot read the SSH configuration {}: {error}", path.display())
}
