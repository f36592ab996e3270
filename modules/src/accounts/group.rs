use converge_host::read::{FindGroup, GroupNamed};

use super::records::IsLocal;
use super::tools::{self, Tools, sbin, setting};
use super::{State, refuse_with_local};
use crate::prelude::*;
use converge_contract::Subject;

/// Adds, renumbers or removes a group.
#[derive(Params)]
#[module(name = "ansible.builtin.group", returns("gid", "name", "state", "system"))]
#[module(prefetchable)]
#[module(domain = &domains::FILES)]
pub struct Group {
    /// The group's name.
    name: String,
    /// Whether it should exist.
    #[param(default = "present")]
    state: State,
    /// Its number.
    gid: Option<u32>,
    /// The lowest number that a new group may be given.
    gid_min: Option<u32>,
    /// The highest number that a new group may be given.
    gid_max: Option<u32>,
    /// Let another group have the same `gid`.
    non_unique: bool,
    /// Give a new group a number from the system's range.
    system: bool,
    /// Remove it even if it is a user's primary group.
    force: bool,
    /// Look only at `/etc/group`, and change it with libuser's programs.
    local: bool,
}

impl Module for Group {
    async fn plan(self, task: &Task) -> Result<Plan> {
        if self.non_unique && self.gid.is_none() {
            return Err(Failure::new(
                "non_unique is True but all of the following are missing: gid",
            ));
        }
        let limits = [("gid_min", self.gid_min.is_some()), ("gid_max", self.gid_max.is_some())];
        refuse_with_local(self.local, &[[("force", self.force)].as_slice(), &limits].concat())?;
        let is_local = self.local.then(|| IsLocal("group", self.name.clone()));
        let (found, is_local) = task.host.read((GroupNamed(self.name.clone()), is_local)).await?;
        let gid = found.filter(|g| g.name == self.name && is_local != Some(false)).map(|g| g.gid);

        let before = gid.map(|gid| map! { "gid" => gid });
        let properties = || Map::from_iter(self.gid.or(gid).map(|gid| ("gid", gid)));
        let after = (self.state == State::Present).then(properties);
        if before == after {
            return Ok(self.describe(Outcome::default(), gid).into());
        }
        // Ansible's check mode says nothing about a group that comes or goes.
        let stays = before.is_some() && after.is_some();
        let changed = Outcome::default().changed(true);
        let mut plan = Plan::new(if stays { self.describe(changed, gid) } else { changed });
        let effect = Effect::state(Subject::Group, &self.name, before, after);
        plan.add([effect], self.change(task, gid.is_some()).await?);
        plan.report(|host, outcome| async move {
            let found = host.read_after_change(GroupNamed(self.name.clone())).await?;
            Ok(self.describe(outcome, found.map(|group| group.gid)))
        });
        Ok(plan)
    }
}

impl Group {
    fn describe(&self, outcome: Outcome, gid: Option<u32>) -> Outcome {
        let outcome = outcome.with("name", &self.name).with("state", self.state.to_string());
        match gid {
            Some(gid) => outcome.with("gid", gid).with("system", self.system),
            None => outcome,
        }
    }

    async fn change(&self, task: &Task, exists: bool) -> Result<Step> {
        let tools = Tools::find(&task.host, self.local).await?;
        let numbered = |program| {
            let non_unique = self.non_unique && tools == Tools::Shadow;
            tools.command(program).option("-g", self.gid).flag("-o", non_unique)
        };
        let command = match (self.state, exists, tools) {
            (State::Absent, _, Tools::BusyBox) => sbin("delgroup"),
            (State::Absent, ..) => tools.command("groupdel").flag("-f", self.force),
            (_, true, Tools::BusyBox) => return self.renumber_by_hand(task).await,
            (_, true, _) => numbered("groupmod"),
            (_, false, Tools::BusyBox) => {
                if self.gid_min.or(self.gid_max).is_some() {
                    return Err(Failure::new("BusyBox knows neither `gid_min` nor `gid_max`"));
                }
                sbin("addgroup").option("-g", self.gid).flag("-S", self.system)
            }
            (_, false, _) => numbered("groupadd")
                .flag("-r", self.system)
                .option("-K", setting("GID_MIN", self.gid_min))
                .option("-K", setting("GID_MAX", self.gid_max)),
        };
        Ok(tools::run(&self.name, command.args(["--", &self.name])))
    }

    async fn renumber_by_hand(&self, task: &Task) -> Result<Step> {
        let gid = self.gid.map(|gid| gid.to_string());
        let holder = task.host.read(gid.clone().map(FindGroup)).await?.flatten();
        if let Some(holder) = holder.filter(|_| !self.non_unique) {
            return Err(Failure::new(format!("gid '{}' in use by {}", holder.gid, holder.name)));
        }
        Ok(Vec::from_iter(tools::edit_record(task, "/etc/group", &self.name, [(2, gid)])?).into())
    }
}
