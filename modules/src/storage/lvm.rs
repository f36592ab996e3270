//! What LVM reports about one volume group, and about physical volumes.

use std::marker::PhantomData;

use converge_host::read::ProbeQuery;
use converge_host::{Command, HostError, Output};

use crate::accounts::sbin;
use crate::prelude::*;

/// A line of one of LVM's reports. Sizes are in the report's unit.
pub trait Row: Sized + Send + Sync {
    const PROGRAM: &str;
    const FIELDS: &str;

    fn parse(fields: &[&str]) -> Option<Self>;
}

pub struct Report<R> {
    group: Option<String>,
    unit: char,
    row: PhantomData<R>,
}

impl<R> Report<R> {
    pub fn all(unit: char) -> Self {
        Self { group: None, unit, row: PhantomData }
    }

    pub fn of(group: &str, unit: char) -> Self {
        Self { group: Some(group.into()), ..Self::all(unit) }
    }
}

impl<R: Row> ProbeQuery for Report<R> {
    type Answer = Vec<R>;

    fn command(&self) -> Command {
        let command = sbin(R::PROGRAM).args(["--noheadings", "--nosuffix", "--separator", ";"]);
        let command = command.args(["--units", &self.unit.to_string(), "-o", R::FIELDS]);
        // For `vgs` and `pvs`, "all" would mean other things than hidden volumes.
        command.flag("-a", R::PROGRAM == "lvs").arg("--").args(self.group.clone())
    }

    fn parse(&self, output: &Output) -> converge_host::Result<Vec<R>> {
        // Any other failure, such as a lack of rights, must not be taken for absence.
        let not_found = |group| format!("Volume group \"{group}\" not found");
        if self.group.iter().any(|group| output.stderr_text().contains(&not_found(group))) {
            return Ok(Vec::new());
        }
        let text = output.require(format_args!("run `{}`", R::PROGRAM))?.stdout_text();
        let row = |line: &str| R::parse(&line.trim().split(';').collect::<Vec<_>>());
        let lines = text.lines().filter(|line| line.contains(';'));
        lines.map(|line| row(line).ok_or_else(|| HostError::garbled(R::PROGRAM))).collect()
    }
}

pub struct Group {
    pub size: f64,
    pub free: f64,
    pub extent: f64,
    pub volumes: u32,
}

impl Row for Group {
    const PROGRAM: &str = "vgs";
    const FIELDS: &str = "vg_size,vg_free,vg_extent_size,lv_count";

    fn parse(fields: &[&str]) -> Option<Self> {
        let [size, free, extent, volumes] = fields else { return None };
        Some(Self {
            size: size.parse().ok()?,
            free: free.parse().ok()?,
            extent: extent.parse().ok()?,
            volumes: volumes.parse().ok()?,
        })
    }
}

pub struct Volume {
    pub name: String,
    pub size: f64,
    /// One of LVM's own, such as a pool's metadata.
    pub is_hidden: bool,
    pub is_active: bool,
    /// No snapshot, mirror, pool or the like.
    pub is_plain: bool,
    pub is_pool: bool,
    pub is_thin: bool,
    /// Marked, as thin snapshots are, to be passed over when it is asked to activate.
    pub skips_activation: bool,
}

impl Row for Volume {
    const PROGRAM: &str = "lvs";
    const FIELDS: &str = "lv_name,lv_size,lv_attr";

    fn parse(fields: &[&str]) -> Option<Self> {
        let [name, size, attributes] = fields else { return None };
        let has = |index, letter| attributes.as_bytes().get(index) == Some(&letter);
        Some(Self {
            name: name.trim_matches(['[', ']']).into(),
            size: size.parse().ok()?,
            is_hidden: name.starts_with('['),
            is_active: has(4, b'a'),
            is_plain: has(0, b'-'),
            is_pool: has(0, b't'),
            is_thin: has(0, b'V'),
            skips_activation: has(9, b'k'),
        })
    }
}

pub struct PhysicalVolume {
    pub name: String,
    /// Empty if it is in none.
    pub group: String,
    pub size: f64,
    /// The size that it could have on its device.
    pub room: f64,
}

impl Row for PhysicalVolume {
    const PROGRAM: &str = "pvs";
    const FIELDS: &str = "pv_name,vg_name,pv_size,dev_size,pe_start";

    fn parse(fields: &[&str]) -> Option<Self> {
        let [name, group, size, device, start] = *fields else { return None };
        let room = device.parse::<f64>().ok()? - start.parse::<f64>().ok()?;
        Some(Self { name: name.into(), group: group.into(), size: size.parse().ok()?, room })
    }
}

/// LVM reads a name with a `/` or an `@` as another volume or a tag, and an empty one as all.
pub fn check_name(parameter: &str, name: &str) -> Result<()> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "+_.-".contains(c);
    if name.is_empty() || name.starts_with('-') || !name.chars().all(is_allowed) {
        return Err(Failure::new(format!(
            "`{parameter}` cannot be {name:?}: LVM's names hold only letters, digits and `+_.-`, \
             and do not start with `-`"
        )));
    }
    Ok(())
}
