use converge_host::Command;
use converge_host::read::{Probe, RealPath, StatOf};

use super::lvm::{Group, PhysicalVolume, Report, Volume, check_name};
use super::signatures::SignaturesOf;
use super::{option_words, run};
use crate::accounts::sbin;
use crate::prelude::*;
use converge_contract::Subject;

/// Makes, changes or removes an LVM volume group.
///
/// A device with a file system, a partition table or another signature is added only with `force`,
/// and one of another group never.
#[derive(Params)]
#[module(name = "community.general.lvg")]
#[module(domain = &domains::STORAGE)]
#[module(prefetchable, has_source)]
pub struct Lvg {
    /// The group's name.
    vg: String,
    /// Its devices. They are made physical volumes where need be.
    pvs: Vec<String>,
    /// Whether it should exist. `active` and `inactive` also set its volumes so, now and at boot.
    #[param(default = "present")]
    state: State,
    /// The size of a new group's extents, in megabytes unless it has a unit.
    #[param(default = "4")]
    pesize: String,
    /// More options for `pvcreate`.
    #[param(default = "")]
    pv_options: String,
    /// More options for `vgcreate`.
    #[param(default = "")]
    vg_options: String,
    /// Grow the physical volumes in `pvs` to fill their devices.
    pvresize: bool,
    /// Take out of the group the devices that `pvs` leaves out. LVM refuses those that are in use.
    #[param(default = "true")]
    remove_extra_pvs: bool,
    /// Overwrite what a new device holds. Remove the group even if it has volumes, and them with it.
    force: bool,
    /// Give the group a new UUID, on every run.
    reset_vg_uuid: bool,
    /// Give the physical volumes in `pvs` new UUIDs, on every run.
    reset_pv_uuid: bool,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum State {
    Absent,
    Present,
    Active,
    Inactive,
}

impl Module for Lvg {
    async fn plan(self, task: &Task) -> Result<Plan> {
        check_name("vg", &self.vg)?;
        if self.reset_pv_uuid && self.pvs.is_empty() {
            let message = "reset_pv_uuid is True but all of the following are missing: pvs";
            return Err(Failure::new(message));
        }
        let group = Report::<Group>::of(&self.vg, 'b');
        let mut plan = Plan::new(Outcome::default());
        if self.state == State::Absent {
            if let Some(group) = task.host.read(group).await?.first() {
                self.remove(&mut plan, group);
            }
            return Ok(plan);
        }

        let locate = |path: &String| (RealPath(path.clone()), StatOf::target(path));
        let paths: Vec<_> = self.pvs.iter().map(locate).collect();
        let physical = (!paths.is_empty()).then(|| Report::<PhysicalVolume>::all('b'));
        let activity = self.wants_active().map(|_| {
            let at_boot = sbin("vgs").args(["--noheadings", "-o", "autoactivation", &self.vg]);
            (Report::<Volume>::of(&self.vg, 'b'), Probe(at_boot))
        });
        let (group, paths, physical, activity) =
            task.host.read((group, paths, physical, activity)).await?;
        let mut real_paths = Vec::new();
        for (given, (real, stat)) in self.pvs.iter().zip(paths) {
            let missing = || Failure::new(format!("Device {given} not found."));
            real_paths.push(stat.and(real).ok_or_else(missing)?);
        }
        let devices = Devices::new(task, real_paths, physical.unwrap_or_default()).await?;
        devices.refuse_those_of_others(&self.vg)?;
        if !self.force {
            devices.refuse_those_in_use(task, &mut plan).await?;
        }

        let Some(group) = group.first() else {
            self.create(&mut plan, &devices.wanted)?;
            return Ok(plan);
        };
        if let Some((volumes, at_boot)) = activity {
            // LVM before 2.03.12 has no such setting.
            let at_boot = at_boot.succeeded().then(|| at_boot.stdout_text().contains("enabled"));
            self.switch(&mut plan, &volumes, at_boot);
        }
        self.refresh(&mut plan, group, &devices);
        self.change_members(&mut plan, &devices)?;
        Ok(plan)
    }
}

/// The devices that the task names, and all of the host's physical volumes, by their real paths.
struct Devices {
    wanted: Vec<String>,
    known: Vec<PhysicalVolume>,
}

impl Devices {
    async fn new(task: &Task, wanted: Vec<String>, mut known: Vec<PhysicalVolume>) -> Result<Self> {
        // LVM names an encrypted or multipath device by its link in /dev/mapper.
        let may_be_link = |volume: &&mut PhysicalVolume| volume.name.matches('/').count() > 2;
        let linked: Vec<_> = known.iter_mut().filter(may_be_link).collect();
        let query: Vec<_> = linked.iter().map(|volume| RealPath(volume.name.clone())).collect();
        for (volume, real) in linked.into_iter().zip(task.host.read(query).await?) {
            volume.name = real.unwrap_or(volume.name.clone());
        }
        Ok(Self { wanted, known })
    }

    fn refuse_those_of_others(&self, group: &str) -> Result<()> {
        let mut named = self.known.iter().filter(|volume| self.wanted.contains(&volume.name));
        match named.find(|volume| !volume.group.is_empty() && volume.group != group) {
            Some(PhysicalVolume { name, group, .. }) => {
                Err(Failure::new(format!("Device {name} is already in {group} volume group.")))
            }
            None => Ok(()),
        }
    }

    /// LVM's own signature counts too, on a device that LVM does not list: it may be another host's.
    async fn refuse_those_in_use(&self, task: &Task, plan: &mut Plan) -> Result<()> {
        let is_new = |path: &&String| self.known.iter().all(|volume| volume.name != **path);
        let new: Vec<_> = self.wanted.iter().filter(is_new).collect();
        let query: Vec<_> = new.iter().map(|path| SignaturesOf(path.to_string())).collect();
        for (path, signatures) in new.into_iter().zip(task.host.read(query).await?) {
            if let Some(content) = signatures.content() {
                plan.lacks(Failure::new(format!(
                    "Device {path} is already used as {content}; wipe it, or use force=true to overwrite"
                )));
            }
        }
        Ok(())
    }

    fn members(&self, group: &str) -> impl Iterator<Item = &PhysicalVolume> {
        self.known.iter().filter(move |volume| volume.group == group)
    }
}

impl Lvg {
    fn wants_active(&self) -> Option<bool> {
        matches!(self.state, State::Active | State::Inactive).then_some(self.state == State::Active)
    }

    fn effect(&self, before: Option<Map>, after: Option<Map>) -> Effect {
        Effect::state(Subject::Other("volume group"), &self.vg, before, after)
    }

    fn change(&self, property: &str, before: impl Into<Value>, after: impl Into<Value>) -> Effect {
        self.effect(
            Some(map! { property => before.into() }),
            Some(map! { property => after.into() }),
        )
    }

    fn remove(&self, plan: &mut Plan, group: &Group) {
        let name = &self.vg;
        if group.volumes > 0 && !self.force {
            let message =
                format!("Refuse to remove non-empty volume group {name} without force=true");
            return plan.lacks(Failure::new(message));
        }
        let effect = self.effect(Some(map! { "volumes" => group.volumes }), None);
        let command = sbin("vgremove").flag("--force", self.force).arg(name);
        run(plan, effect, command, format!("Failed to remove volume group {name}"));
    }

    fn create(&self, plan: &mut Plan, devices: &[String]) -> Result<()> {
        if devices.is_empty() {
            return Err(Failure::new("No physical volumes given."));
        }
        let options = option_words("vg_options", &self.vg_options)?;
        let is_decided = options.iter().any(|word| word.starts_with("--setautoactivation"));
        let at_boot = self.wants_active().filter(|active| !active && !is_decided).map(letter);
        let command = sbin("vgcreate").args(options).option("--setautoactivation", at_boot);
        let command = command.args(["-s", &self.pesize, &self.vg]).args(devices);
        self.initialise(plan, devices)?;
        let properties = map! { "pvs" => devices.join(", "), "pesize" => &self.pesize };
        let effect = self.effect(None, Some(properties));
        run(plan, effect, command, format!("Creating volume group '{}' failed", self.vg));
        Ok(())
    }

    fn initialise(&self, plan: &mut Plan, devices: &[String]) -> Result<()> {
        let options = option_words("pv_options", &self.pv_options)?;
        for device in devices {
            let command = sbin("pvcreate").args(&options).args(["-f", device]);
            let effect = Effect::state(PHYSICAL, device, None, Some(Map::new()));
            run(plan, effect, command, format!("Creating physical volume '{device}' failed"));
        }
        Ok(())
    }

    fn switch(&self, plan: &mut Plan, volumes: &[Volume], at_boot: Option<bool>) {
        let active = self.state == State::Active;
        if at_boot == Some(!active) {
            let effect = self.change("autoactivation", !active, active);
            self.vgchange(plan, effect, &["--setautoactivation", letter(active)]);
        }
        let follows = |volume: &&Volume| !(volume.is_hidden || active && volume.skips_activation);
        if volumes.iter().filter(follows).any(|volume| volume.is_active != active) {
            let effect = self.change("active", !active, active);
            self.vgchange(plan, effect, &["--activate", letter(active)]);
        }
    }

    fn vgchange(&self, plan: &mut Plan, effect: Effect, options: &[&str]) {
        let command = sbin("vgchange").args(options.iter().copied()).arg(&self.vg);
        run(plan, effect, command, format!("Failed to change volume group {}", self.vg));
    }

    /// Grows what is there, and renews its UUIDs.
    fn refresh(&self, plan: &mut Plan, group: &Group, devices: &Devices) {
        if self.reset_vg_uuid {
            self.vgchange(plan, self.change("uuid", "old", "new"), &["--uuid"]);
        }
        let named = devices.members(&self.vg).filter(|pv| devices.wanted.contains(&pv.name));
        for PhysicalVolume { name, size, room, .. } in named {
            let mut change = |before, after, command: Command| {
                let effect = Effect::state(PHYSICAL, name, Some(before), Some(after));
                let complaint = format!("Failed to change physical volume {name}");
                run(plan, effect, command.arg(name), complaint);
            };
            if self.pvresize && room - size > group.extent {
                let bytes = |size: f64| map! { "bytes" => size.to_string() };
                change(bytes(*size), bytes(room - room % group.extent), sbin("pvresize"));
            }
            if self.reset_pv_uuid {
                let command = sbin("pvchange").arg("--uuid");
                change(map! { "uuid" => "old" }, map! { "uuid" => "new" }, command);
            }
        }
    }

    fn change_members(&self, plan: &mut Plan, devices: &Devices) -> Result<()> {
        let now: Vec<_> = devices.members(&self.vg).map(|volume| volume.name.clone()).collect();
        let added: Vec<_> = devices.wanted.iter().filter(|d| !now.contains(d)).cloned().collect();
        let all = [now, added.clone()].concat();
        if !added.is_empty() {
            self.initialise(plan, &added)?;
            let before = all[..all.len() - added.len()].join(", ");
            let complaint = format!("Unable to extend {} by {}.", self.vg, added.join(" "));
            let command = sbin("vgextend").arg(&self.vg).args(added);
            run(plan, self.change("pvs", before, all.join(", ")), command, complaint);
        }
        let (kept, extra): (Vec<_>, Vec<_>) =
            all.iter().cloned().partition(|device| devices.wanted.contains(device));
        if self.remove_extra_pvs && !extra.is_empty() {
            let complaint = format!("Unable to reduce {} by {}.", self.vg, extra.join(" "));
            let command = sbin("vgreduce").arg(&self.vg).args(extra);
            run(plan, self.change("pvs", all.join(", "), kept.join(", ")), command, complaint);
        }
        Ok(())
    }
}

const PHYSICAL: Subject = Subject::Other("physical volume");

fn letter(yes: bool) -> &'static str {
    if yes { "y" } else { "n" }
}
