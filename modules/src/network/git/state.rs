//! What a clone and its origin hold, read in one round trip.

use std::collections::HashMap;

use converge_host::Command;
use converge_host::read::Probe;

use super::Git;
use crate::prelude::*;

const READ: &str = include_str!("state.sh");

#[derive(Default)]
pub struct State {
    pub is_clone: bool,
    pub git_dir: String,
    pub url: String,
    pub head: Option<String>,
    pub is_dirty: bool,
    pub submodules_lag: bool,
    pub archive_is_current: bool,
    branch: Option<String>,
    /// The full name of `version`, if it is a commit that the clone has.
    commit: Option<String>,
    own_refs: HashMap<String, String>,
    origin_refs: HashMap<String, String>,
    default_branch: Option<String>,
}

/// What `version` stands for.
pub struct Target {
    /// `None` if only fetching can tell.
    pub commit: Option<String>,
    pub branch: Option<String>,
    pub is_tag: bool,
}

impl State {
    /// The inner error is a host without git, which an earlier task may yet install.
    pub async fn read(wanted: &Git, task: &Task) -> Result<Result<Self>> {
        let flag = |is_set| if is_set { "yes" } else { "" };
        let command = Command::script(READ).args([
            wanted.program(),
            wanted.folder(),
            &wanted.repo,
            &wanted.remote,
            &wanted.version,
            flag(wanted.update),
            flag(wanted.recursive && !wanted.track_submodules),
            wanted.archive.as_deref().unwrap_or_default(),
            wanted.archive_format().unwrap_or_default(),
            wanted.archive_prefix.as_deref().unwrap_or_default(),
        ]);
        let command = wanted.surroundings(command, task).await?;
        // ssh then adds a new host key, and its options may have it do anything.
        let has_side_effect =
            wanted.accept_hostkey || wanted.accept_newhostkey || wanted.ssh_opts.is_some();
        let command =
            if has_side_effect { command.in_its_turn() } else { command.in_its_task().aside() };
        let output = task.host.read(Probe(command)).await?;
        match output.status {
            0 => Ok(Ok(Self::parse(&output.stdout_text()))),
            127 => Ok(Err(Failure::new(format!(
                "Failed to find required executable \"{}\"",
                wanted.program()
            )))),
            _ => Err(Failure::new(output.complaint())
                .with("rc", 128)
                .with("stderr", &*output.stderr_text())),
        }
    }

    fn parse(report: &str) -> Self {
        let mut state = Self::default();
        let branch = |pointer: &str| pointer.strip_prefix("ref: refs/heads/").map(String::from);
        for line in report.lines() {
            match (line.split_once('\t'), line.split_once(' ').unwrap_or_default()) {
                (Some((pointer, "HEAD")), ("ref:", _)) => state.default_branch = branch(pointer),
                (Some((commit, name)), _) => {
                    _ = state.origin_refs.insert(name.into(), commit.into())
                }
                (_, ("folder", path)) => (state.is_clone, state.git_dir) = (true, path.into()),
                (_, ("branch", pointer)) => state.branch = branch(pointer),
                (_, ("url", url)) => state.url = url.into(),
                (_, ("commit", commit)) => state.commit = Some(commit.into()),
                (_, ("bare", commit)) => state.head = Some(commit.into()),
                (_, ("dirty", _)) => state.is_dirty = true,
                (_, ("submodule", status)) => {
                    state.submodules_lag |= status.starts_with(['-', '+'])
                }
                (_, ("archive", _)) => state.archive_is_current = true,
                (_, ("local", entry)) => {
                    state
                        .own_refs
                        .extend(entry.split_once(' ').map(|(id, name)| (name.into(), id.into())));
                }
                _ => {}
            }
        }
        state.head = state.head.take().or(state.own_refs.get("HEAD").cloned());
        state
    }

    pub fn has_url(&self, wanted: &str) -> bool {
        let [own, wanted] =
            [&self.url, wanted].map(|url| url.trim_start_matches("file://").trim_end_matches('/'));
        own == wanted
    }

    /// `HEAD` is the branch that the clone is on, or else the origin's default.
    pub fn target(&self, wanted: &Git) -> Result<Target> {
        let version = wanted.version.as_str();
        let at_origin = |name: String| self.origin_refs.get(&name).cloned();
        let on_branch = |name: &str| {
            let commit = Some(at_origin(format!("refs/heads/{name}"))?);
            Some(Target { commit, branch: Some(name.to_owned()), is_tag: false })
        };
        let detached = |commit, is_tag| Target { commit, branch: None, is_tag };
        let tag = at_origin(format!("refs/tags/{version}^{{}}"))
            .or(at_origin(format!("refs/tags/{version}")));
        let is_commit = version.len() >= 4 && version.bytes().all(|byte| byte.is_ascii_hexdigit());
        let found = match version {
            "HEAD" => (self.branch.iter().chain(&self.default_branch))
                .find_map(|name| on_branch(name))
                .or(Some(detached(at_origin("HEAD".into()), false))),
            _ => on_branch(version).or(tag.map(|commit| detached(Some(commit), true))),
        };
        let only_here = self.own_refs.contains_key(&format!("refs/tags/{version}"))
            || self.own_refs.contains_key(&format!("refs/heads/{version}"));
        let may_exist =
            is_commit || only_here || wanted.refspec.is_some() || version.contains(['/', '~', '^']);
        found.or_else(|| may_exist.then(|| detached(self.commit.clone(), false))).ok_or_else(|| {
            Failure::new(format!("Failed to checkout {version}"))
                .with("rc", 1)
                .with("stderr", "the repository has no such branch or tag")
        })
    }

    /// Whether the clone is on another branch, or has yet to hear of a branch or tag.
    pub fn is_stale(&self, wanted: &Git, target: &Target) -> bool {
        let own_name = |name: &str| match name.strip_prefix("refs/heads/") {
            Some(branch) if !wanted.bare => format!("refs/remotes/{}/{branch}", wanted.remote),
            _ => name.to_owned(),
        };
        let mut refs = self
            .origin_refs
            .iter()
            .filter(|(name, _)| name.starts_with("refs/") && !name.ends_with('}'));
        let wants_all = wanted.depth.is_none() && !wanted.single_branch;
        (!wanted.bare && self.branch != target.branch)
            || (wants_all && refs.any(|(name, id)| self.own_refs.get(&own_name(name)) != Some(id)))
    }

    /// The commits that the clone had last heard of from any origin.
    pub fn fetched_commits(&self) -> impl Iterator<Item = &String> {
        let is_fetched = |name: &str| name.starts_with("refs/remotes/") || name == "FETCH_HEAD";
        self.own_refs.iter().filter(move |(name, _)| is_fetched(name)).map(|(_, id)| id)
    }

    /// Where the clone's branches are that the origin has elsewhere.
    pub fn differing_heads(&self) -> impl Iterator<Item = &String> {
        let differs = |(name, id): &(&String, &String)| {
            name.starts_with("refs/heads/")
                && self.origin_refs.get(*name).is_some_and(|new| new != *id)
        };
        self.own_refs.iter().filter(differs).map(|(_, id)| id)
    }
}
