//! The `file` module: what kind of thing is at a path, and its attributes.

mod folder;
mod links;
mod result;
mod times;

use converge_host::read::{Attempt, Inspect, Inspected, Stat, StatOf};
use converge_host::write::{FileAction, FileChange};

use self::times::{TimeParams, Times};
use super::common::{FileAttributes, FileContent, Found, ManagedFile, describe, paths, walk};
use crate::prelude::*;

/// Makes or removes a folder, a link or an empty file, and sets a path's attributes.
#[derive(Params, Clone)]
#[module(name = "ansible.builtin.file")]
#[module(prefetchable)]
#[module(returns("path", "dest", "src", "state", "owner", "group", "uid", "gid", "mode", "size"))]
#[module(domain = &domains::FILES, on_router = OnRouter::Controller)]
pub struct File {
    /// The path to manage.
    #[param(alias = "dest", alias = "name")]
    path: HostPath,
    /// What is to be there. By default it is what is there now, and `file` never creates one.
    state: Option<State>,
    /// What a link leads to.
    src: Option<HostPath>,
    /// Also set the attributes of everything in the folder.
    recurse: bool,
    /// Make a link even if it replaces a file or an empty folder, or leads nowhere.
    force: bool,
    /// Set the attributes of what a link leads to, and not of the link.
    #[param(default = "true")]
    follow: bool,
    #[param(flatten)]
    times: TimeParams,
    #[param(flatten)]
    attributes: FileAttributes,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum State {
    Absent,
    Directory,
    File,
    Hard,
    Link,
    Touch,
}

/// A task's parameters, with what is at its path.
struct Planner<'a> {
    file: &'a File,
    task: &'a Task,
    found: Found,
    times: Times,
}

impl Module for File {
    async fn plan(mut self, task: &Task) -> Result<Plan> {
        let (times, link_source) = (self.times.query(self.state)?, self.link_source());
        let entries = self.recurse.then(|| Attempt(walk::listing(&self.path)));
        let inside = self.hard_link_inside().map(|path| Attempt(self.managed(&path).inspect()));
        let own = self.managed(&self.path).inspect();
        let (mut found, inside, times, source, entries) =
            task.host.read((own, inside, times, link_source, entries)).await?;
        if let Some(inside) = inside.filter(|_| found.stat().is_some_and(Stat::is_directory)) {
            (self.path, found) = (HostPath(self.hard_link_inside().unwrap_or_default()), inside?);
        }
        let planner = Planner { file: &self, task, found, times };
        let state = planner.state()?;
        let planned = match state {
            State::Absent => planner.absent().await,
            State::Directory => planner.folder(entries).await,
            State::File => planner.regular_file().await,
            State::Hard => planner.hard_link(source).await,
            State::Link => planner.symbolic_link(source).await,
            State::Touch => planner.touch().await,
        };
        if planned.as_ref().map_or_else(|failure| !failure.unreachable, Plan::is_lacking) {
            planner.warn_of_missing_accounts().await?;
        }
        let mut plan = planned?;
        if task.wants_diff {
            let diff = planner.diff(plan.effects(), state).await?;
            plan.predicted.values.extend(diff.map(|diff| ("diff".into(), diff.into())));
        }
        Ok(plan)
    }
}

impl File {
    fn managed(&self, path: &str) -> ManagedFile {
        ManagedFile::new(path).attributes(&self.attributes).follow(self.follow)
    }

    /// A symbolic link's text is relative to the link, and a hard link's source is not.
    fn link_source(&self) -> Option<Attempt<Inspect>> {
        let src = self.src.as_deref()?;
        let folder = if self.state == Some(State::Hard) { "" } else { paths::parent(&self.path) };
        Some(Attempt(Inspect(paths::join(folder, src))))
    }

    /// Where a hard link goes if its path turns out to be a folder.
    fn hard_link_inside(&self) -> Option<String> {
        let src = self.src.as_deref().filter(|_| self.state == Some(State::Hard))?;
        Some(paths::join(&self.path, paths::name(src)))
    }
}

impl Planner<'_> {
    /// What is at the path itself, even if it is a link.
    fn own(&self) -> Option<&Stat> {
        self.found.inspected.stat.as_ref()
    }

    fn failure(&self, message: impl Into<String>) -> Failure {
        describe::failed(Failure::new(message), "path", &self.file.path, self.own())
    }

    fn change(&self, plan: &mut Plan, action: FileAction) {
        let (path, before) = (self.file.path.to_string(), self.own().cloned());
        plan.change_file(FileChange::new(path, before, action));
    }

    fn state(&self) -> Result<State> {
        let state = self.file.state.unwrap_or(match self.own().map(describe::state) {
            Some("directory") => State::Directory,
            Some("link") => State::Link,
            Some("hard") => State::Hard,
            None if self.file.recurse => State::Directory,
            _ => State::File,
        });
        if self.file.recurse && state != State::Directory {
            return Err(self.failure("recurse option requires state to be 'directory'"));
        }
        let has_source = self.file.src.as_ref().is_some_and(|src| !src.is_empty());
        if has_source && ![State::Link, State::Hard].contains(&state) {
            return Err(self.failure("src option requires state to be 'link' or 'hard'"));
        }
        Ok(state)
    }

    /// Plans the attributes and times of something that exists.
    async fn adjust(&self, plan: &mut Plan, found: &Found) -> Result<()> {
        found.keep(self.task, plan).await?;
        if let Some(stat) = found.stat() {
            self.times.adjust(plan, found.path(), Some(stat));
        }
        Ok(())
    }

    async fn absent(&self) -> Result<Plan> {
        // `rm -r link/` would empty the folder that the link leads to, and leave the link.
        let path = &*self.file.path;
        let bare =
            (path.ends_with('/') && self.own().is_some()).then(|| paths::without_final_slash(path));
        if self
            .task
            .host
            .read(bare.map(StatOf::path))
            .await?
            .flatten()
            .is_some_and(|stat| stat.is_link())
        {
            return Err(
                self.failure(format!("{path} is a link; leave out the final slash to remove it"))
            );
        }
        let mut plan = Plan::new(Outcome::new(map! { "path" => &*self.file.path }));
        match self.own() {
            Some(stat) => {
                self.change(&mut plan, FileAction::Remove);
                let described = describe::values(stat);
                plan.predicted.values.extend(described.clone());
                plan.amend(move |mut outcome| {
                    outcome.values.retain(|key, _| !described.contains_key(key));
                    outcome.with("state", "absent")
                });
            }
            None => plan.predicted.values.set("state", "absent"),
        }
        Ok(plan)
    }

    async fn regular_file(&self) -> Result<Plan> {
        let (path, stat) = (self.found.path(), self.found.stat());
        let state = stat.map_or("absent", describe::state);
        if !["file", "hard"].contains(&state) {
            let failure = Failure::new(format!("file ({path}) is {state}, cannot continue"));
            return Err(describe::failed(failure, "path", path, stat).with("state", state));
        }
        let mut plan = Plan::new(Outcome::new(map! { "path" => path }));
        self.adjust(&mut plan, &self.found).await?;
        describe::path(&mut plan, path, stat);
        Ok(plan)
    }

    async fn touch(&self) -> Result<Plan> {
        let mut plan = Plan::new(Outcome::new(map! { "dest" => &*self.file.path }));
        if self.found.exists() {
            self.adjust(&mut plan, &self.found).await?;
        } else {
            self.found.write(self.task, &mut plan, FileContent::bytes([])).await?;
            self.times.adjust(&mut plan, self.found.path(), None);
        }
        describe::path(&mut plan, &self.file.path, self.own());
        Ok(plan)
    }
}

/// What was read about `src`, if it is given.
type LinkSource = Option<converge_host::Result<Inspected>>;
