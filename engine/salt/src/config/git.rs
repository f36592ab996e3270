//! Roots that are Git repositories: `URL`, `URL#BRANCH` or `URL#BRANCH:FOLDER`.

use std::path::{Path, PathBuf};

use converge_lang::{Diagnostic, Kind, Result};
use converge_project::git::{self, Git};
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
    Git::at(Path::new(".")).clone_to(&first, url, &["--depth=1", &chosen])?;
    if !first.join(folder).is_dir() {
        return Err(Diagnostic::new(Kind::NotFound, format!("`{url}` has no folder `{folder}`")));
    }
    let mut folders = vec![(env.to_owned(), first.join(folder))];
    if branch.is_empty() && env == super::BASE {
        let git = Git::at(&first);
        let own = git.run(&["branch", "--show-current"])?;
        let all = git.run(&["for-each-ref", "--format=%(refname:lstrip=3)", "refs/remotes"])?;
        for other in all.lines().filter(|name| !["HEAD", &own, env].contains(name)) {
            let checkout = place.path().join(folders.len().to_string());
            let (path, name) = (checkout.to_string_lossy(), format!("refs/remotes/origin/{other}"));
            git.run(&["worktree", "add", "--quiet", "--detach", &path, &name])?;
            folders.push((other.to_owned(), checkout.join(folder)));
        }
    }
    Ok((place, folders))
}

/// Git hands the URL on in its helpers' arguments.
fn refuse_password(url: &str) -> Result<()> {
    match git::login_in(url) {
        Some(login) if login.contains(':') => Err(Diagnostic::new(
            Kind::Usage,
            "the URL of a root holds a password, which every process could read",
        )
        .hint("use an SSH key, or one of Git's credential helpers")),
        _ => Ok(()),
    }
}
