//! The local copy of the repository, and what is remembered in it between pulls.

use std::fs;
use std::path::{Path, PathBuf};

use converge_lang::{Diagnostic, Kind, Result, shell};
use converge_project::files::write_atomically;
use converge_project::git::Git;

use super::lock::Lock;
use super::{PullJob, digest, short};

/// Says what the last run applied, if it succeeded.
const STAMP: &str = ".git/converge-applied";

pub(super) struct Checkout {
    pub folder: PathBuf,
    job: PullJob,
    git: Git,
    /// Kept apart for each URL and ref, so that a fall-back is never to another's commit.
    refs: String,
    /// Nobody else keeps work in it, so it may be cleaned without asking.
    is_ours: bool,
    _lock: Lock,
}

impl Checkout {
    pub fn open(folder: PathBuf, job: PullJob, lock: Lock) -> Result<Self> {
        let is_ours = job.directory.is_none() && !job.is_ansible;
        let git = Git { ssh_command: ssh_command(&job), limit: job.patience(), ..Git::at(&folder) };
        let is_empty = fs::read_dir(&folder).is_ok_and(|mut entries| entries.next().is_none());
        if !is_empty && !folder.join(".git").is_dir() {
            let message = format!("`{}` is neither empty nor a Git checkout", folder.display());
            return Err(Diagnostic::invalid(message).hint("name another folder with `--directory`"));
        }
        if is_ours {
            // Left by a power cut, since no other pull is at work.
            for name in ["index", "shallow", "HEAD", "config"] {
                _ = fs::remove_file(folder.join(format!(".git/{name}.lock")));
            }
        }
        if is_empty || is_ours {
            git.run(&["init", "--quiet"])?;
        }
        git.run(&["config", "--", "remote.origin.url", &job.url])?;
        let refs = format!("refs/converge/{}", job.origin_digest());
        Ok(Self { folder, job, git, refs, is_ours, _lock: lock })
    }

    /// An error of the kind `Invalid` means that the remote could not be read.
    pub fn fetch(&self) -> Result<String> {
        let wanted = self.job.reference.as_deref().unwrap_or("HEAD");
        let fetch = |words: &[&str]| {
            self.git.run(&[&["fetch", "--quiet", "--no-recurse-submodules"], words].concat())
        };
        let is_shallow = self.folder.join(".git/shallow").exists();
        let depth: &[&str] = match (self.job.full || self.checks_signatures(), is_shallow) {
            (true, true) => &["--unshallow"],
            (false, _) if is_shallow || self.git.commit_of("HEAD").is_none() => &["--depth=1"],
            _ => &[],
        };
        let mut fetched = fetch(&[depth, &["--no-tags", "origin", wanted]].concat());
        if fetched.as_ref().is_err_and(|error| error.message.contains("support shallow")) {
            fetched = fetch(&["--no-tags", "origin", wanted]);
        }
        let is_absent = |error: &Diagnostic| {
            ["find remote ref", "not our ref", "unadvertised object"]
                .iter()
                .any(|words| error.message.contains(words))
        };
        let commit = match fetched {
            Ok(_) => self.git.commit_of("FETCH_HEAD"),
            Err(error) if !is_absent(&error) => return Err(error),
            // Few servers can be asked for a commit, and none by the start of its name.
            Err(_) if wanted.bytes().all(|byte| byte.is_ascii_hexdigit()) => {
                let depth: &[&str] = if is_shallow { &["--unshallow"] } else { &[] };
                fetch(
                    &[depth, &["--tags", "origin", "+refs/heads/*:refs/remotes/origin/*"]].concat(),
                )?;
                self.git
                    .commit_of(wanted)
                    .filter(|commit| commit.starts_with(&wanted.to_lowercase()))
            }
            Err(_) => None,
        };
        commit.ok_or_else(|| {
            Diagnostic::new(
                Kind::NotFound,
                format!("`{}` has no branch, tag or commit `{wanted}`", self.job.url),
            )
        })
    }

    /// The last commit that was applied with success, or else the last that was checked out.
    pub fn last_good(&self) -> Option<String> {
        ["good", "taken"]
            .iter()
            .find_map(|name| self.git.commit_of(&format!("{}/{name}", self.refs)))
    }

    pub fn commit(&self) -> Option<String> {
        self.git.commit_of("HEAD")
    }

    fn checks_signatures(&self) -> bool {
        self.job.allowed_signers.is_some() || self.job.verify_commit
    }

    /// Takes what the remote has served. Old commits keep their signatures, so a remote that is
    /// not trusted must not lead back to one.
    pub fn take_fetched(&self, commit: &str) -> Result<()> {
        if !self.checks_signatures() {
            return self.take(commit);
        }
        if let Some(last) = self.git.commit_of(&format!("{}/signed", self.refs))
            && self.is_older(commit, &last)?
        {
            let message = format!(
                "the commit {} is older than {}, which was pulled before, so nothing was applied",
                short(commit),
                short(&last)
            );
            return Err(Diagnostic::invalid(message)
                .hint("to go back, push a signed `git revert`, or name the commit with `--ref`"));
        }
        self.take(commit)?;
        self.remember("signed", commit)
    }

    /// By ancestry, or where history was rewritten by the dates, which are signed too.
    fn is_older(&self, commit: &str, other: &str) -> Result<bool> {
        let leads_to = |from, to| self.git.run(&["merge-base", "--is-ancestor", from, to]).is_ok();
        if leads_to(other, commit) {
            return Ok(false);
        }
        let time = |commit| -> Result<Option<u64>> {
            let words = ["log", "-1", "--no-show-signature", "--format=%ct", commit];
            Ok(self.git.run(&words)?.parse().ok())
        };
        Ok(leads_to(commit, other) || time(commit)? <= time(other)?)
    }

    /// Checks the signature first, so that the files of a refused commit never appear.
    pub fn take(&self, commit: &str) -> Result<()> {
        self.verify(commit)?;
        let may_discard = self.is_ours || self.job.clean;
        let status = ["status", "--porcelain", "--untracked-files=no"];
        if !may_discard && !self.git.run(&status)?.is_empty() {
            let message = format!("files in `{}` have been edited", self.folder.display());
            return Err(Diagnostic::invalid(message).hint("`--clean` discards the edits"));
        }
        let force: &[&str] = if may_discard { &["--force"] } else { &[] };
        self.git.run(&[&["checkout", "--quiet", "--detach"], force, &[commit]].concat())?;
        if self.is_ours {
            self.git.run(&["clean", "--quiet", "-ffd"])?;
        }
        if self.folder.join(".gitmodules").exists() {
            let newest: &[&str] = if self.job.track_subs { &["--remote"] } else { &[] };
            self.git.run(&["submodule", "--quiet", "sync", "--recursive"])?;
            self.git.run(
                &[&["submodule", "--quiet", "update", "--init", "--recursive"], force, newest]
                    .concat(),
            )?;
        }
        self.remember("taken", commit)
    }

    fn verify(&self, commit: &str) -> Result<()> {
        let settings = match &self.job.allowed_signers {
            // Otherwise any key in this account's GnuPG keyring would do as well.
            Some(file) => vec![
                format!("gpg.ssh.allowedSignersFile={file}"),
                "gpg.openpgp.program=false".into(),
                "gpg.x509.program=false".into(),
                "gpg.minTrustLevel=fully".into(),
            ],
            None if self.job.verify_commit => Vec::new(),
            None => return Ok(()),
        };
        let words =
            settings.iter().flat_map(|setting| ["-c", setting]).chain(["verify-commit", commit]);
        self.git.run(&words.collect::<Vec<_>>()).map(drop).map_err(|error| {
            let reason = if error.message.is_empty() {
                "it has none, or one of another kind"
            } else {
                &error.message
            };
            Diagnostic::invalid(format!(
                "the commit {} has no trusted signature, so nothing was applied",
                short(commit)
            ))
            .hint(reason)
        })
    }

    fn remember(&self, name: &str, commit: &str) -> Result<()> {
        self.git.run(&["update-ref", &format!("{}/{name}", self.refs), commit]).map(drop)
    }

    /// Stands for these files applied in this way.
    pub fn stamp(&self, commit: &str, manner: &[String]) -> Result<String> {
        let tracked =
            self.job.track_subs.then(|| self.git.run(&["submodule", "status", "--recursive"]));
        Ok(digest(
            &[&[commit.to_owned(), tracked.transpose()?.unwrap_or_default()], manner].concat(),
        ))
    }

    pub fn was_applied(&self, stamp: &str) -> bool {
        fs::read_to_string(self.folder.join(STAMP)).is_ok_and(|last| last == stamp)
    }

    /// A run that fails or is cut off leaves the machine at no commit.
    pub fn note_start(&self) -> Result<()> {
        write_atomically(&self.folder.join(STAMP), b"")
    }

    pub fn note_success(&self, commit: &str, stamp: &str) -> Result<()> {
        self.remember("good", commit)?;
        write_atomically(&self.folder.join(STAMP), stamp.as_bytes())
    }

    pub fn purge(&self) -> Result<()> {
        _ = std::env::set_current_dir(Path::new("/"));
        fs::remove_dir_all(&self.folder)
            .map_err(|error| Diagnostic::io("remove", &self.folder, &error))
    }
}

fn ssh_command(job: &PullJob) -> Option<String> {
    let mut options = Vec::new();
    if let Some(key) = &job.private_key {
        options.extend(["-oIdentitiesOnly=yes".to_owned(), "-i".to_owned(), key.clone()]);
    }
    options.extend(job.known_hosts.iter().map(|file| format!("-oUserKnownHostsFile=\"{file}\"")));
    options.extend(job.accept_host_key.then(|| "-oStrictHostKeyChecking=accept-new".to_owned()));
    let program = std::env::var("GIT_SSH_COMMAND").unwrap_or_else(|_| "ssh".into());
    (!options.is_empty()).then(|| format!("{program} {}", shell::join(options)))
}
