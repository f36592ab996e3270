mod archive;
mod local_commits;
mod state;
mod update;

use converge_host::Command;
use converge_lang::shell::quote;

use self::state::State;
use crate::files::paths;
use crate::prelude::*;
use converge_contract::Subject;

/// Keeps a clone of a git repository at a version.
///
/// Local commits that the version lacks are put on a branch `converge-kept-ID`.
#[derive(Params)]
#[module(
    name = "ansible.builtin.git",
    returns(
        "before",
        "after",
        "remote_url_changed",
        "submodules_changed",
        "git_dir_before",
        "git_dir_now"
    )
)]
#[module(prefetchable, has_source)]
#[params(exclusive("separate_git_dir", "bare"), exclusive("accept_hostkey", "accept_newhostkey"))]
#[module(domain = &domains::NETWORK)]
pub struct Git {
    /// The repository's URL or path.
    #[param(alias = "name")]
    repo: String,
    /// The clone's folder. Needed unless `clone` is false.
    dest: Option<HostPath>,
    /// A branch, a tag, a commit or `HEAD`.
    #[param(default = "HEAD")]
    version: String,
    /// The name that the clone has for the repository.
    #[param(default = "origin")]
    remote: String,
    /// More to fetch, for a version that no branch or tag leads to.
    refspec: Option<String>,
    /// Throw away local commits, changes to tracked files, and untracked files that are in the way.
    force: bool,
    /// Clone if there is no clone.
    #[param(default = "true")]
    clone: bool,
    /// Fetch if there is one.
    #[param(default = "true")]
    update: bool,
    /// Fetch only this many commits.
    depth: Option<u32>,
    /// Fetch only the history of `version`.
    single_branch: bool,
    /// Make a clone without a work tree.
    bare: bool,
    /// A repository on the host to borrow objects from.
    reference: Option<String>,
    /// Keep git's own files in this folder, not in `.git`.
    separate_git_dir: Option<HostPath>,
    /// Include submodules.
    #[param(default = "true")]
    recursive: bool,
    /// Move submodules to the newest commit of their branches.
    track_submodules: bool,
    /// Require a valid GPG signature on the commit or tag.
    verify_commit: bool,
    /// The fingerprints of the only keys whose signatures count.
    #[param(alias = "gpg_whitelist")]
    gpg_allowlist: Vec<String>,
    /// A `.zip`, `.tar`, `.tar.gz` or `.tgz` file in which to pack the version.
    archive: Option<HostPath>,
    /// What to put before each path in the archive.
    archive_prefix: Option<String>,
    /// Have ssh accept any host key.
    accept_hostkey: bool,
    /// Have ssh accept the key of a host that it does not know yet.
    accept_newhostkey: bool,
    /// A private key on the host.
    key_file: Option<HostPath>,
    /// More options for ssh.
    ssh_opts: Option<String>,
    /// The git program.
    executable: Option<HostPath>,
    /// The umask for new files, in octal digits.
    umask: Option<Value>,
}

impl Module for Git {
    async fn plan(mut self, task: &Task) -> Result<Plan> {
        self.normalise(task).await?;
        let git = self.surroundings(Command::new([self.program()]), task).await?;
        let state = match State::read(&self, task).await? {
            Ok(state) => state,
            Err(missing) => {
                let mut plan = Plan::new(Outcome::default());
                plan.lacks(missing);
                return Ok(plan);
            }
        };
        let before = state.head.clone();
        let mut plan = Plan::new(Outcome::default().with("before", before.clone()));
        if state.is_clone && !self.update {
            plan.predicted.values.set("after", before);
        } else if state.is_clone || self.clone {
            return self.plan_update(plan, git, state, task);
        } else {
            plan.predicted =
                plan.predicted.with("after", state.target(&self)?.commit).changed(true);
            return Ok(plan);
        }
        self.plan_relocation(&mut plan, &git, &state);
        self.plan_archive(&mut plan, &git, &state)?;
        Ok(plan)
    }
}

impl Git {
    async fn normalise(&mut self, task: &Task) -> Result<()> {
        let wrong = |message: &str| Err(Failure::at(message, &task.span));
        if self.dest.as_ref().is_none_or(|path| path.is_empty()) && self.clone {
            return wrong("the destination directory must be specified unless clone=no");
        }
        if [&self.repo, &self.version, &self.remote].iter().any(|word| word.starts_with('-')) {
            return wrong("`repo`, `version` and `remote` must not start with a dash");
        }
        if self.archive.is_none() && self.archive_prefix.is_some() {
            return wrong("missing parameter(s) required by 'archive_prefix': archive");
        }
        if self.archive.is_some() && self.archive_format().is_none() {
            return wrong("`archive` must end with .zip, .tar, .tar.gz or .tgz");
        }
        let login = task.host.login().await?;
        for path in
            [&mut self.dest, &mut self.archive, &mut self.separate_git_dir].into_iter().flatten()
        {
            path.0 = paths::without_final_slash(&paths::join(&login.directory, path)).to_owned();
        }
        // Only a URL makes git honour `depth`.
        if self.repo.starts_with(['/', '~']) {
            self.repo = format!("file://{}", HostPath::expand(&task.host, &self.repo).await?);
        }
        self.depth = self.depth.filter(|depth| *depth > 0);
        self.refspec = self.refspec.take().filter(|refspec| !refspec.is_empty());
        Ok(())
    }

    fn program(&self) -> &str {
        self.executable.as_deref().unwrap_or("git")
    }

    fn folder(&self) -> &str {
        self.dest.as_deref().unwrap_or_default()
    }

    /// Gives a command the umask, and the ssh that git is to use.
    async fn surroundings(&self, mut command: Command, task: &Task) -> Result<Command> {
        if let Some(written) = &self.umask {
            let mask = written.as_str().and_then(|digits| u32::from_str_radix(digits, 8).ok());
            let wrong =
                || Failure::at("umask must be defined as a quoted octal integer", &task.span);
            command = command.umask(mask.ok_or_else(wrong)?);
        }
        let checking = [(self.accept_hostkey, "no"), (self.accept_newhostkey, "accept-new")];
        let checking = checking.iter().filter(|choice| choice.0).map(|choice| choice.1);
        // ssh reads all of these, and adds a key that it accepts to the first.
        let forgetting = (task.is_dry_run && (self.accept_hostkey || self.accept_newhostkey))
            .then(|| "-o 'UserKnownHostsFile=/dev/null ~/.ssh/known_hosts'".to_owned());
        let options: Vec<_> = (self.ssh_opts.iter().cloned())
            .chain(forgetting)
            .chain(checking.map(|choice| format!("-o StrictHostKeyChecking={choice}")))
            .chain(
                self.key_file.iter().map(|key| format!("-i {} -o IdentitiesOnly=yes", quote(key))),
            )
            .collect();
        if !options.is_empty() {
            let own = task
                .host
                .variable("GIT_SSH_COMMAND")
                .await?
                .or(task.host.variable("GIT_SSH").await?);
            let ssh = format!(
                "{} {} -o BatchMode=yes",
                own.as_deref().unwrap_or("ssh"),
                options.join(" ")
            );
            command = command.env("GIT_SSH_COMMAND", ssh);
        }
        // Or `git status` would rewrite the index, even in a dry run.
        let command = command.env("GIT_OPTIONAL_LOCKS", "0");
        Ok(command.untranslated().env("GIT_TERMINAL_PROMPT", "0"))
    }

    fn plan_update(self, mut plan: Plan, git: Command, state: State, task: &Task) -> Result<Plan> {
        if state.is_dirty && !self.force {
            let message = format!(
                "Local modifications exist in the destination: {} (force=no).",
                self.folder()
            );
            return Err(Failure::new(message).with_outcome(plan.predicted));
        }
        let target = state.target(&self)?;
        let url_changes = state.is_clone && !state.has_url(&self.repo);
        let moves = target.commit.is_none() || target.commit != state.head;
        plan.predicted.values.set("after", target.commit.as_ref().unwrap_or(&self.version));
        plan.predicted.changed = moves || url_changes || state.is_dirty || state.submodules_lag;
        if state.is_clone {
            plan.predicted.values.set("remote_url_changed", url_changes);
        }
        if state.is_dirty {
            plan.predicted.values.set(
                "msg",
                format!("Local modifications exist in the destination: {}", self.folder()),
            );
        }
        let effects = self.effects(&state, &plan.predicted);
        let is_commit = self.version.bytes().all(|byte| byte.is_ascii_hexdigit());
        if self.refspec.is_some() && target.branch.is_none() && !target.is_tag && !is_commit {
            plan.add_unknown(
                task,
                format!("follows `{}` to where `refspec` takes it", self.version),
            );
        }
        let has_work = plan.predicted.changed
            || self.verify_commit
            || self.track_submodules
            || self.refspec.is_some()
            || state.is_stale(&self, &target);
        self.plan_relocation(&mut plan, &git, &state);
        let mut archiving = Plan::new(Outcome::default());
        if has_work {
            self.pack(&mut archiving, &git, plan.predicted.changed || !state.archive_is_current)?;
            let task = task.clone();
            let update = Step::opaque(|host, outcome| async move {
                update::Update { wanted: &self, state: &state, target: &target, git, host, task }
                    .run(outcome)
                    .await
            });
            plan.add(effects, update);
        } else {
            self.plan_archive(&mut archiving, &git, &state)?;
        }
        plan.append(archiving);
        Ok(plan)
    }

    fn effects(&self, state: &State, predicted: &Outcome) -> Vec<Effect> {
        let is_moved = !state.has_url(&self.repo);
        let describe = |commit: Value, url: &str, is_dirty: bool| {
            let mut properties = map! { "commit" => commit };
            properties.extend(
                is_moved.then(|| ("url".into(), super::get_url::without_secrets(url).into())),
            );
            properties.extend(is_dirty.then(|| ("local changes".into(), true.into())));
            properties
        };
        let before =
            state.is_clone.then(|| describe(state.head.clone().into(), &state.url, state.is_dirty));
        let after = Some(describe(
            predicted.values.get("after").cloned().unwrap_or_default(),
            &self.repo,
            false,
        ));
        let clone = (before != after)
            .then(|| Effect::state(Subject::Other("git clone"), self.folder(), before, after));
        let submodules = (state.submodules_lag || self.track_submodules)
            .then(|| Effect::unknown(format!("updates the submodules of {}", self.folder())));
        clone.into_iter().chain(submodules).collect()
    }

    fn plan_relocation(&self, plan: &mut Plan, git: &Command, state: &State) {
        let wanted = self.separate_git_dir.as_deref();
        let Some(path) = wanted.filter(|path| state.is_clone && *path != state.git_dir) else {
            return;
        };
        plan.predicted
            .values
            .extend(map! { "git_dir_before" => &state.git_dir, "git_dir_now" => path });
        let [before, after] =
            [&state.git_dir, path].map(|path| Some(map! { "git folder" => path }));
        let command =
            git.clone().args(["init", "--separate-git-dir", path]).directory(self.folder());
        plan.run(
            [Effect::state(Subject::Other("git clone"), self.folder(), before, after)],
            command,
        );
    }
}
