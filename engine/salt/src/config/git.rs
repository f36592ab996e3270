//! Roots that are Git repositories.

use std::path::{Path, PathBuf};

use converge_lang::regex::{Flags, Regex, fnmatch};
use converge_lang::{Diagnostic, Kind, Result};
use converge_project::git::{self, Git};
use indexmap::IndexMap;
use tempfile::TempDir;

use super::BASE;

/// A repository, and how it is served.
#[derive(Clone, Default)]
pub(crate) struct Remote {
    pub url: String,
    pub ssh_command: Option<String>,
    /// Whether files are served as they were committed, without the conversions of `.gitattributes`.
    pub is_verbatim: bool,
    /// For the environments that `named` does not have.
    pub usual: Part,
    /// By environment. These must exist.
    pub named: IndexMap<String, Part>,
    /// Whether each other branch is an environment of its own name.
    pub serves_branches: bool,
    /// An environment that a tag or commit of that name may serve. A repository can have hundreds
    /// of tags, so only the one that is asked for is checked out.
    pub asked_env: Option<String>,
    /// Patterns of the only environments to serve, and of those not to.
    pub allowed: Vec<String>,
    pub denied: Vec<String>,
}

#[derive(Clone, Default)]
pub(crate) struct Part {
    /// A branch, tag or commit. Empty means the default branch.
    pub reference: String,
    /// The folder of the repository that is served.
    pub folder: String,
    /// Below which name it is served.
    pub mountpoint: String,
}

pub fn is_url(root: &str) -> bool {
    root.contains("://")
        || root.split_once(':').is_some_and(|(host, _)| host.contains('@') && !host.contains('/'))
}

impl Remote {
    /// `URL`, `URL#BRANCH` or `URL#BRANCH:FOLDER`.
    pub fn parse(root: &str, env: &str) -> Self {
        let (url, part) = root.split_once('#').unwrap_or((root, ""));
        let (branch, folder) = part.split_once(':').unwrap_or((part, ""));
        let usual = Part { folder: folder.into(), ..Part::default() };
        let named =
            IndexMap::from([(env.to_owned(), Part { reference: branch.into(), ..usual.clone() })]);
        Self {
            url: url.into(),
            usual,
            named,
            serves_branches: branch.is_empty() && env == BASE,
            ..Self::default()
        }
    }

    /// The folder of each environment.
    pub fn fetch(&self) -> Result<(TempDir, Vec<(String, PathBuf)>)> {
        refuse_password(&self.url)?;
        let place = TempDir::new()
            .map_err(|error| Diagnostic::io("write in", &std::env::temp_dir(), &error))?;
        let git =
            Git { ssh_command: self.ssh_command.clone(), ..Git::at(&place.path().join("git")) };
        let outside = Git { ssh_command: self.ssh_command.clone(), ..Git::at(Path::new(".")) };
        outside.clone_to(&git.folder, &self.url, &["--bare", "--depth=1", "--no-single-branch"])?;

        if self.is_verbatim {
            let (info, unset) =
                (git.folder.join("info"), "* -text -eol -ident -filter -working-tree-encoding\n");
            std::fs::create_dir_all(&info)
                .and_then(|()| std::fs::write(info.join("attributes"), unset))
                .map_err(|error| Diagnostic::io("write in", &info, &error))?;
        }
        let mut folders = Vec::new();
        for (env, part) in self.parts(&git)? {
            let folder =
                self.check_out(&git, &part, &place.path().join(folders.len().to_string()))?;
            if !folder.join(&part.mountpoint).is_dir() && self.named.contains_key(&env) {
                let message = format!("`{}` has no folder `{}`", self.url, part.folder);
                return Err(Diagnostic::new(Kind::NotFound, message));
            }
            folders.push((env, folder));
        }
        Ok((place, folders))
    }

    fn parts(&self, git: &Git) -> Result<IndexMap<String, Part>> {
        let mut parts = self.named.clone();
        let branches = git.run(&["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"])?;
        let base = match self.named.get(BASE).filter(|base| !base.reference.is_empty()) {
            Some(base) => base.reference.clone(),
            None => git.run(&["branch", "--show-current"])?,
        };
        let others = branches.lines().filter(|branch| self.serves_branches && *branch != base);
        let asked = self.asked_env.as_deref().filter(|name| self.commit(git, name).is_some());
        for name in others.chain(asked) {
            parts
                .entry(name.into())
                .or_insert(Part { reference: name.into(), ..self.usual.clone() });
        }
        parts.retain(|env, _| self.allows(env));
        Ok(parts)
    }

    fn allows(&self, env: &str) -> bool {
        let is_whole_match = |pattern: &str| {
            Regex::new(pattern, Flags::NONE)
                .is_ok_and(|pattern| matches!(pattern.fullmatch(env), Ok(Some(_))))
        };
        let fits = |pattern: &String| fnmatch(pattern, env) || is_whole_match(pattern);
        (self.allowed.is_empty() || self.allowed.iter().any(fits)) && !self.denied.iter().any(fits)
    }

    /// A shallow clone lacks the tags and commits that are at no branch's tip.
    fn commit(&self, git: &Git, reference: &str) -> Option<String> {
        if reference.starts_with('-') {
            return None;
        }
        git.commit_of(if reference.is_empty() { "HEAD" } else { reference }).or_else(|| {
            git.run(&["fetch", "--quiet", "--depth=1", "origin", "--", reference]).ok()?;
            git.commit_of("FETCH_HEAD")
        })
    }

    /// Returns the folder to serve, which lies in `place`.
    fn check_out(&self, git: &Git, part: &Part, place: &Path) -> Result<PathBuf> {
        let commit = self.commit(git, &part.reference).ok_or_else(|| {
            Diagnostic::new(
                Kind::NotFound,
                format!("`{}` has no branch, tag or commit `{}`", self.url, part.reference),
            )
        })?;
        let tree = place.join("tree");
        git.run(&["worktree", "add", "--quiet", "--detach", &tree.to_string_lossy(), &commit])?;
        if part.mountpoint.is_empty() {
            return Ok(tree.join(&part.folder));
        }
        let link = place.join("mounted").join(&part.mountpoint);
        std::fs::create_dir_all(link.parent().unwrap_or(place))
            .and_then(|()| std::os::unix::fs::symlink(tree.join(&part.folder), &link))
            .map_err(|error| Diagnostic::io("write", &link, &error))?;
        Ok(place.join("mounted"))
    }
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
