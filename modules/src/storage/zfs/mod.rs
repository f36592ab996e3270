mod dataset;
mod property;

use converge_contract::Subject;
use converge_host::Command;
use converge_host::read::Attempt;

use self::dataset::{Members, NOUN, Properties, RequirePool, check_name, lies_in, pool_of};
use self::property::{Current, Property};
use crate::accounts::sbin;
use crate::files::Presence;
use crate::prelude::*;

/// Makes or destroys a ZFS file system, volume, snapshot or clone, and sets its properties.
#[derive(Params)]
#[module(name = "community.general.zfs", returns("name", "state"))]
#[module(
    stand_in = "tested against zfs-fuse in place of OpenZFS, and so with no volume and nothing mounted"
)]
#[module(domain = &domains::STORAGE)]
#[module(prefetchable, has_source)]
pub struct Zfs {
    /// Such as `tank/data`, or `tank/data@monday` for a snapshot.
    name: String,
    /// `present` also makes its parents. `absent` also destroys its children and snapshots, but no clone elsewhere.
    state: Presence,
    /// The snapshot that a new one is cloned from.
    origin: Option<String>,
    /// Properties to set on it, even where it inherits the same. `volsize` makes a volume, and never shrinks one.
    extra_zfs_properties: Map,
}

impl Module for Zfs {
    async fn plan(mut self, task: &Task) -> Result<Plan> {
        self.origin.take_if(|origin| origin.is_empty());
        self.check_names()?;
        let wanted =
            self.extra_zfs_properties.iter().map(|(name, value)| Property::new(name, value));
        let wanted = wanted.collect::<Result<Vec<_>>>()?;
        let asked = wanted.iter().filter(|_| self.state == Presence::Present);
        let query = Properties {
            dataset: self.name.clone(),
            names: asked.map(|it| it.name.clone()).collect(),
        };
        let pool = RequirePool(pool_of(&self.name).into());
        let ((), found) = task.host.read((pool, Attempt(query.clone()))).await?;

        let mut values = map! { "name" => &self.name, "state" => self.state.to_string() };
        values.extend(as_map(&wanted));
        let mut plan = Plan::new(Outcome::new(values));
        match (self.state, found?) {
            (Presence::Absent, None) => {}
            (Presence::Absent, Some(_)) => self.destroy(task, &mut plan).await?,
            (Presence::Present, None) => {
                plan.run([effect(&self.name, None, Some(as_map(&wanted)))], self.maker(&wanted));
            }
            (Presence::Present, Some(found)) => {
                self.revise(&mut plan, &wanted, &found)?;
                confirm(&mut plan, query, found);
            }
        }
        Ok(plan)
    }
}

impl Zfs {
    fn is_snapshot(&self) -> bool {
        self.name.contains('@')
    }

    fn check_names(&self) -> Result<()> {
        check_name("name", &self.name)?;
        match &self.origin {
            Some(_) if self.is_snapshot() => {
                Err(Failure::new("cannot specify origin when operating on a snapshot"))
            }
            Some(origin) => check_name("origin", origin),
            None => Ok(()),
        }
    }

    fn maker(&self, wanted: &[Property]) -> Command {
        let is_plain = !self.is_snapshot() && self.origin.is_none();
        let mut command = match &self.origin {
            _ if self.is_snapshot() => zfs(["snapshot"]),
            Some(_) => zfs(["clone", "-p"]),
            None => zfs(["create", "-p"]),
        };
        for property in wanted {
            command = match &*property.name {
                "volsize" if is_plain => command.option("-V", Some(&property.value)),
                "volblocksize" if is_plain => command.option("-b", Some(&property.value)),
                _ => command.option("-o", Some(property.assignment())),
            };
        }
        command.args(self.origin.clone()).arg(&self.name)
    }

    fn revise(&self, plan: &mut Plan, wanted: &[Property], found: &[Current]) -> Result<()> {
        for (property, current) in wanted.iter().zip(found).filter(|(it, now)| !it.is_met_by(now)) {
            if property.shrinks(current) {
                return Err(Failure::new(format!(
                    "{} has {} bytes, and `volsize: {}` would cut off its end; if that is meant, run `zfs set`",
                    self.name, current.value, property.value
                )));
            }
            let state = |value: String| Some(Map::from_iter([(&property.name, value)]));
            let change =
                effect(&self.name, state(current.to_string()), state(property.value.to_string()));
            plan.run([change], zfs(["set", &property.assignment(), &self.name]));
        }
        Ok(())
    }

    async fn destroy(&self, task: &Task, plan: &mut Plan) -> Result<()> {
        let (name, pool) = (&self.name, pool_of(&self.name));
        if name == pool {
            return Err(Failure::new(format!(
                "{name} is a whole pool, which only `zpool destroy` removes"
            )));
        }
        let members = task.host.read(Members(pool.into())).await?;
        let is_doomed = |other: &str| other == name || lies_in(other, name);
        if let Some(clone) = members.iter().find(|it| is_doomed(&it.origin) && !is_doomed(&it.name))
        {
            plan.lacks(Failure::new(format!(
                "{} is a clone of {}, and would be lost with it; destroy or promote the clone first",
                clone.name, clone.origin
            )));
        }
        let children = members.iter().map(|it| &it.name).filter(|other| lies_in(other, name));
        let effects =
            [name].into_iter().chain(children).map(|it| effect(it, Some(Map::new()), None));
        // For a snapshot, `-r` would take in the children's snapshots of the same name.
        plan.run(effects, zfs(["destroy"]).flag("-r", !self.is_snapshot()).arg(name));
        Ok(())
    }
}

/// ZFS has more spellings of a value than are known here, so it has the last word on what changed.
fn confirm(plan: &mut Plan, query: Properties, before: Vec<Current>) {
    if plan.predicted.changed {
        plan.report(|host, outcome| async move {
            Ok(outcome.changed(host.read(query).await? != Some(before)))
        });
    }
}

fn zfs<const N: usize>(words: [&str; N]) -> Command {
    sbin("zfs").args(words).untranslated()
}

fn effect(name: &str, before: Option<Map>, after: Option<Map>) -> Effect {
    Effect::state(Subject::Other(NOUN), name, before, after)
}

fn as_map(properties: &[Property]) -> Map {
    properties.iter().map(|property| (&property.name, property.value.clone())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_makes_a_volume() {
        let (name, extra_zfs_properties) = ("tank/v".into(), Map::new());
        let task = Zfs { name, state: Presence::Present, origin: None, extra_zfs_properties };
        let wanted = [("volsize", "8M"), ("volblocksize", "8K"), ("compression", "on")]
            .map(|(name, value)| Property::new(&name.into(), &value.into()).unwrap());
        let command = task.maker(&wanted).to_string();
        assert!(
            command.ends_with("zfs create -p -V 8M -b 8K -o compression=on tank/v"),
            "{command}"
        );
    }
}
