mod resize;
mod size;

use self::size::{Measure, Sign, Size, Whole};
use super::lvm::{Group, Report, Volume, check_name};
use super::{option_words, run};
use crate::accounts::sbin;
use crate::files::{Presence, paths};
use crate::prelude::*;
use converge_contract::Subject;

/// Makes, resizes or removes an LVM logical volume, thin pool or snapshot.
#[derive(Params)]
#[module(name = "community.general.lvol", returns("lv", "msg", "size", "vg"))]
#[module(prefetchable, has_source)]
#[params(one_of("lv", "thinpool"))]
#[module(domain = &domains::STORAGE)]
pub struct Lvol {
    /// The volume group.
    vg: String,
    /// The volume's name.
    lv: Option<String>,
    /// With `lv`, the pool that the volume is thin in. Alone, the pool to manage.
    thinpool: Option<String>,
    /// Manage the snapshot of `lv` that has this name.
    snapshot: Option<String>,
    /// Megabytes, a number with a unit such as `1.5g`, or a percentage of `VG`, `PVS`, `FREE` or
    /// `ORIGIN`. With `+` or `-` it is a change, made on every run. `100%FREE` needs
    /// `shrink: false` for later runs, when nothing is free.
    size: Option<String>,
    /// Whether it should exist.
    #[param(default = "present")]
    state: Presence,
    /// Whether its device should be there.
    #[param(default = "true")]
    active: bool,
    /// Allow it to be shrunk or removed, which loses data.
    force: bool,
    /// With `false`, a volume that is larger than `size` is left as it is.
    #[param(default = "true")]
    shrink: bool,
    /// Resize the file system on it too.
    resizefs: bool,
    /// The physical volumes to take the space from.
    pvs: Vec<String>,
    /// More options for `lvcreate`.
    #[param(default = "")]
    opts: String,
}

impl Module for Lvol {
    async fn plan(mut self, task: &Task) -> Result<Plan> {
        self.tidy_names()?;
        if self.is_thin() && !self.pvs.is_empty() {
            task.warn("`pvs` has no effect on a thin volume; give it to the pool");
        }
        let size = self.size()?;
        let unit = size.as_ref().map_or('m', Size::unit);
        let reports = (Report::<Group>::of(&self.vg, unit), Report::<Volume>::of(&self.vg, unit));
        let (group, volumes) = task.host.read(reports).await?;
        let Some(group) = group.first() else { return self.without_group() };
        self.check_parent(&volumes)?;

        let mut plan = Plan::new(Outcome::default());
        match (volumes.iter().find(|volume| volume.name == self.name()), self.state) {
            (None, Presence::Absent) => plan.predicted.values.set("msg", ""),
            (None, Presence::Present) => self.create(&mut plan, group, &volumes, size.as_ref())?,
            (Some(volume), Presence::Absent) => self.remove(&mut plan, volume, unit)?,
            (Some(volume), Presence::Present) => {
                if let Some(size) = &size {
                    self.resize(&mut plan, group, volume, size)?;
                }
                // LVM passes over such a volume without a word.
                if volume.is_active != self.active && !(self.active && volume.skips_activation) {
                    self.switch(&mut plan);
                }
                let values = map! { "vg" => &self.vg, "lv" => &volume.name, "size" => volume.size };
                plan.predicted.values.extend(values);
            }
        }
        Ok(plan)
    }
}

impl Lvol {
    /// Empty names count as not given, and a volume may be named by its device.
    fn tidy_names(&mut self) -> Result<()> {
        check_name("vg", &self.vg)?;
        let names = [
            ("lv", &mut self.lv),
            ("thinpool", &mut self.thinpool),
            ("snapshot", &mut self.snapshot),
        ];
        for (parameter, name) in names {
            // An empty `snapshot` or `lv` would turn a removal on the origin or the whole pool.
            let is_optional = parameter == "thinpool" || self.state == Presence::Present;
            name.take_if(|name| name.is_empty() && is_optional);
            if let Some(name) = name {
                if paths::name(paths::parent(name)) == self.vg {
                    *name = paths::name(name).to_owned();
                }
                check_name(parameter, name)?;
            }
        }
        check_name("lv", self.name())
    }

    /// The volume that the task is about.
    fn name(&self) -> &str {
        self.snapshot.as_ref().or(self.lv.as_ref()).or(self.thinpool.as_ref()).map_or("", |n| n)
    }

    fn path(&self, name: &str) -> String {
        format!("{}/{name}", self.vg)
    }

    fn effect(&self, before: Option<Map>, after: Option<Map>) -> Effect {
        Effect::state(Subject::Other("logical volume"), self.path(self.name()), before, after)
    }

    fn size(&self) -> Result<Option<Size>> {
        let size = self.size.as_deref().filter(|size| !size.is_empty()).map(Size::parse);
        let size = size.transpose()?;
        let is_of_origin = size.iter().any(|size| size.measure == Measure::Percent(Whole::Origin));
        if is_of_origin && self.snapshot.is_none() {
            return Err(Failure::new("Percentage of ORIGIN supported only for snapshot volumes"));
        }
        Ok(size)
    }

    fn without_group(&self) -> Result<Plan> {
        let message = format!("Volume group {} does not exist.", self.vg);
        match self.state {
            Presence::Absent => Ok(Outcome::default().with("stdout", message).into()),
            Presence::Present => Err(Failure::new(message).with("rc", 5)),
        }
    }

    /// A snapshot needs its origin, and a thin volume its pool.
    fn check_parent(&self, volumes: &[Volume]) -> Result<()> {
        let (noun, parent) = match (&self.snapshot, &self.lv, &self.thinpool) {
            (Some(_), Some(origin), None) => ("Snapshot origin", origin),
            (Some(_), ..) => return Err(Failure::new(POOL_SNAPSHOT)),
            (None, Some(_), Some(pool)) => ("Thin pool", pool),
            _ => return Ok(()),
        };
        match volumes.iter().find(|volume| volume.name == *parent) {
            Some(origin) if origin.is_pool && self.snapshot.is_some() => {
                Err(Failure::new(POOL_SNAPSHOT))
            }
            Some(_) => Ok(()),
            None => Err(Failure::new(format!(
                "{noun} LV {parent} does not exist in volume group {}.",
                self.vg
            ))),
        }
    }

    fn create(
        &self,
        plan: &mut Plan,
        group: &Group,
        volumes: &[Volume],
        size: Option<&Size>,
    ) -> Result<()> {
        let complaint = format!("Creating logical volume '{}' failed", self.name());
        let is_thin_origin = volumes.iter().any(|v| v.is_thin && Some(&v.name) == self.lv.as_ref());
        match size {
            None if self.snapshot.is_some() && is_thin_origin => {}
            None => return Err(Failure::new("No size given.")),
            Some(size) if size.sign == Some(Sign::Minus) => {
                let size = size.to_string();
                let size = size.trim_end_matches(char::is_alphabetic);
                return Err(Failure::new(format!(
                    "Bad size specification of '{size}' for creating LV"
                )));
            }
            Some(size) if self.is_thin() && size.is_percent() => {
                return Err(Failure::new("Thin volume sizing with percentage not supported."));
            }
            Some(size) if self.cannot_fit(size, group.free) => {
                return Err(no_room(complaint, group, size));
            }
            Some(_) => {}
        }
        let effect =
            self.effect(None, Some(size.map(|s| ("size", s.unsigned())).into_iter().collect()));
        run(plan, effect, self.lvcreate(size)?, complaint);
        if !self.active {
            self.switch(plan);
        }
        plan.predicted.values.set("msg", "");
        Ok(())
    }

    fn is_thin(&self) -> bool {
        self.lv.is_some() && self.thinpool.is_some()
    }

    /// True only where that is certain: options can make a volume sparse, LVM trims a snapshot
    /// to what its origin can use, and its reports are rounded to hundredths.
    fn cannot_fit(&self, size: &Size, room: f64) -> bool {
        let is_plain = !self.is_thin() && self.snapshot.is_none() && self.opts.is_empty();
        is_plain && !size.is_percent() && size.number > room + 0.01
    }

    fn lvcreate(&self, size: Option<&Size>) -> Result<converge_host::Command> {
        let size_option =
            |size: &Size| if self.is_thin() { "--virtualsize" } else { size.option() };
        let sized = size.into_iter().flat_map(|size| [size_option(size), size.unsigned()]);
        let command = sbin("lvcreate").arg("--yes").args(sized);
        let command = command.option("--name", self.snapshot.as_ref().or(self.lv.as_ref()));
        let command = command.args(option_words("opts", &self.opts)?);
        Ok(match (&self.snapshot, &self.lv, &self.thinpool) {
            (Some(_), Some(origin), _) => command.args(["--snapshot", "--", &self.path(origin)]),
            (.., Some(pool)) => command.args(["--thin", "--", &self.path(pool)]),
            _ => command.args(["--", &self.vg]),
        }
        .args(self.pvs.iter().filter(|_| !self.is_thin())))
    }

    fn remove(&self, plan: &mut Plan, volume: &Volume, unit: char) -> Result<()> {
        let name = self.name();
        if !self.force {
            let message = format!("Sorry, no removal of logical volume {name} without force=true.");
            return Err(Failure::new(message));
        }
        let effect = self.effect(Some(map! { "size" => format!("{}{unit}", volume.size) }), None);
        let command = sbin("lvremove").args(["--force", &self.path(name)]);
        run(plan, effect, command, format!("Failed to remove logical volume {name}"));
        Ok(())
    }

    fn switch(&self, plan: &mut Plan) {
        let (option, verb) = if self.active { ("-ay", "activate") } else { ("-an", "deactivate") };
        let state = |active: bool| Some(map! { "active" => active });
        let effect = self.effect(state(!self.active), state(self.active));
        let command = sbin("lvchange").args([option, &self.path(self.name())]);
        run(plan, effect, command, format!("Failed to {verb} logical volume {}", self.name()));
    }
}

const POOL_SNAPSHOT: &str = "Snapshots of thin pool LVs are not supported.";

/// What LVM itself would answer, so that a dry run knows too.
fn no_room(complaint: String, group: &Group, size: &Size) -> Failure {
    let reason = format!("insufficient free space: {}{} are free", group.free, size.unit());
    Failure::new(complaint).with("rc", 5).with("err", reason)
}
