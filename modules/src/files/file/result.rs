//! The `diff` and `warnings` of the `file` module's result.

use converge_host::read::{Attempt, FindGroup, FindUser, Stat};

use super::{Planner, State};
use crate::files::common::result_diff::Properties;
use crate::files::common::{describe, paths, walk};
use crate::prelude::*;

impl Planner<'_> {
    /// `None` for a path that is absent, as it should be.
    pub(super) async fn diff(&self, effects: &[Effect], state: State) -> Result<Option<Map>> {
        let own_path = &*self.file.path;
        let (path, stat) = match state {
            State::Absent if self.own().is_none() => return Ok(None),
            State::Directory | State::File => (self.found.path(), self.found.stat()),
            _ => (own_path, self.own()),
        };
        let mut properties = Properties::default();
        properties.add("state", stat.map_or("absent", describe::state), state.to_string());
        if state == State::Absent && stat.is_some_and(Stat::is_directory) {
            properties.before.set("path_content", self.path_content().await?);
        }
        for changed in [paths::without_final_slash(path), path, self.found.path()] {
            let Properties { before, after } = Properties::of(self.task, effects, changed).await?;
            properties.before.extend(before);
            properties.after.extend(after);
        }
        Ok(Some(properties.with_path(path)))
    }

    async fn path_content(&self) -> Result<Map> {
        let entries = self.task.host.read(Attempt(walk::listing(&self.file.path))).await?;
        let (mut directories, mut files) = (Vec::new(), Vec::new());
        for entry in entries.unwrap_or_default() {
            let list = if entry.stat.is_directory() { &mut directories } else { &mut files };
            list.push(paths::join(&self.file.path, &entry.path));
        }
        Ok(map! { "directories" => directories, "files" => files })
    }

    /// A dry run goes on without the owner or group, so this is all that it shows of them.
    pub(super) async fn warn_of_missing_accounts(&self) -> Result<()> {
        let named =
            |name: &Option<String>| name.clone().filter(|n| n.trim().parse::<u32>().is_err());
        let (owner, group) =
            (named(&self.file.attributes.owner), named(&self.file.attributes.group));
        let query = (owner.clone().map(FindUser), group.clone().map(FindGroup));
        let (found_user, found_group) = self.task.host.read(query).await?;
        let missing = [
            ("user", owner.filter(|_| found_user.flatten().is_none())),
            ("group", group.filter(|_| found_group.flatten().is_none())),
        ];
        for (kind, name) in missing.into_iter().filter_map(|(kind, name)| Some((kind, name?))) {
            self.task
                .warn(format!("failed to look up {kind} {name}; an earlier task must create it"));
        }
        Ok(())
    }
}
