//! Roots that are Git repositories: `URL`, `URL#BRANCH` or `URL#BRANCH:FOLDER`.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use converge_lang::{Diagnostic, Kind, Result};
use tempfile::TempDir;

pub fn is_url(root: &str) -> bool {
    root.contains("://")
        || root.split_once(':').is_some_and(|(host, _)| host.contains('@') && !host.contains('/'))
}

/// The folder of each environment. With no branch named, the default one serves `env` and every
/// other is an environment of its own name.
pub fn fetch(root: &str, env: &str) -> Result<(TempDir, Vec<(String, PathBuf)>)> {
    let (url, part) = root.split_once('#').unwrap_or((root, ""));
    let (branch, folder) = part.split_once(':').unwrap_or((part, ""));
    refuse_password(url)?;
    let place = TempDir::new()
        .map_err(|error| Diagnostic::io("write in", &std::env::temp_dir(), &error))?;
    let chosen =
        if branch.is_empty() { "--no-single-branch".into() } else { format!("--branch={branch}") };
    let first = place.path().join("0");
    git(
        Path::new("."),
        &["clone", "--quiet", "--depth=1", &chosen, "--", url, &first.to_string_lossy()],
        url,
    )?;
    if !first.join(folder).is_dir() {
        return Err(Diagnostic::new(Kind::NotFound, format!("`{url}` has no folder `{folder}`")));
    }
    let mut folders = vec![(env.to_owned(), first.join(folder))];
    if branch.is_empty() && env == super::BASE {
        let own = git(&first, &["branch", "--show-current"], url)?;
        let all =
            git(&first, &["for-each-ref", "--format=%(refname:lstrip=3)", "refs/remotes"], url)?;
        for other in all.lines().filter(|name| !["HEAD", own.trim(), env].contains(name)) {
            let checkout = place.path().join(folders.len().to_string());
            let (path, name) = (checkout.to_string_lossy(), format!("refs/remotes/origin/{other}"));
            git(&first, &["worktree", "add", "--quiet", "--detach", &path, &name], url)?;
            folders.push((other.to_owned(), checkout.join(folder)));
        }
    }
    Ok((place, folders))
}

/// Git hands the URL on in its helpers' arguments.
fn refuse_password(url: &str) -> Result<()> {
    let authority = url.split_once("://").and_then(|(_, rest)| rest.split('/').next());
    match authority.and_then(|authority| authority.rsplit_once('@')) {
        Some((account, _)) if account.contains(':') => Err(Diagnostic::new(
            Kind::Usage,
            "the URL of a root holds a password, which every process could read",
        )
        .hint("use an SSH key, or one of Git's credential helpers")),
        _ => Ok(()),
    }
}

fn git(folder: &Path, words: &[&str], url: &str) -> Result<String> {
    let mut command = Command::new("git");
    command.args(words).current_dir(folder).env("GIT_TERMINAL_PROMPT", "0").stdin(Stdio::null());
    let output =
        command.output().map_err(|error| Diagnostic::io("run", Path::new("git"), &error))?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        return Err(Diagnostic::invalid(format!("cannot fetch `{url}`: {}", complaint.trim())));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
