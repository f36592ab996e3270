//! A disk's partitions in sectors, which is what decisions go by.

use converge_contract::Subject;
use converge_host::read::PlannedThings;
use converge_host::{HostError, Output};

use super::program::{Printed, Row};
use crate::prelude::*;

const TABLE: &str = "partition table of";
const PARTITION: &str = "partition";
/// In an MBR.
const FIRST_LOGICAL: u32 = 5;
const GPT_ENTRIES_BYTES: u64 = 16384;

pub struct Layout {
    pub table: String,
    pub sectors: u64,
    pub sector_size: u64,
    pub partitions: Vec<Partition>,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Partition {
    pub number: u32,
    /// Its first and last sector, unless they are only planned.
    pub extent: Option<(u64, u64)>,
    pub name: String,
    pub flags: Vec<String>,
}

impl Layout {
    /// From a `print` with the unit `s`.
    pub fn read(device: &str, output: &Output) -> Result<Self> {
        let Printed { table, size, logical_block, rows, .. } = Printed::read(device, output)?;
        let sector = |text: &str| {
            let number = text.strip_suffix('s').and_then(|number| number.parse().ok());
            number.ok_or_else(|| HostError::garbled("parted"))
        };
        let partition = |Row { number, begin, end, name, flags, .. }| {
            Ok(Partition { number, extent: Some((sector(&begin)?, sector(&end)?)), name, flags })
        };
        let partitions = rows.into_iter().map(partition).collect::<Result<_>>()?;
        Ok(Self { table, sectors: sector(&size)?, sector_size: logical_block, partitions })
    }

    pub fn find(&self, number: u32) -> Option<&Partition> {
        self.partitions.iter().find(|partition| partition.number == number)
    }

    pub fn has_table(&self) -> bool {
        !["unknown", "loop"].contains(&&*self.table)
    }

    /// A GPT keeps a copy of itself at the end.
    pub fn last_usable(&self) -> u64 {
        let copy = if self.table == "gpt" { 1 + GPT_ENTRIES_BYTES / self.sector_size } else { 0 };
        self.sectors.saturating_sub(1 + copy)
    }

    /// The number that parted gives the next partition, for the tables where that is known.
    pub fn next_number(&self, is_logical: bool) -> Option<u32> {
        let mut numbers = match &*self.table {
            "msdos" if is_logical => FIRST_LOGICAL..u32::MAX,
            "msdos" => 1..FIRST_LOGICAL,
            "gpt" => 1..u32::MAX,
            _ => return None,
        };
        numbers.find(|number| self.find(*number).is_none())
    }

    /// Whether another partition would get this one's number if it were removed.
    pub fn has_heir(&self, number: u32) -> bool {
        self.table == "msdos" && number >= FIRST_LOGICAL && self.find(number + 1).is_some()
    }

    /// The partition, and the logical ones in it if it is an extended one.
    pub fn within<'a>(&'a self, outer: &'a Partition) -> impl Iterator<Item = &'a Partition> {
        self.partitions.iter().filter(move |inner| match inner.extent.zip(outer.extent) {
            Some(((first, _), (start, end))) if self.table == "msdos" => {
                (start..=end).contains(&first)
            }
            _ => inner.number == outer.number,
        })
    }

    /// Adds what `verify` has planned, of which parted knows nothing.
    pub fn apply_planned(&mut self, device: &str, planned: &PlannedThings) {
        if let Some(table) =
            planned.properties(TABLE, device).and_then(|it| it.get("type").cloned())
        {
            self.table = table.to_string();
        }
        for (number, state) in planned_partitions(device, planned) {
            let old =
                self.find(number).cloned().unwrap_or(Partition { number, ..Partition::default() });
            self.partitions.retain(|partition| partition.number != number);
            self.partitions.extend(state.map(|state| old.with(&state)));
        }
    }
}

impl Partition {
    fn with(mut self, planned: &Map) -> Self {
        if let Some(name) = planned.get("name") {
            self.name = name.to_string();
        }
        if let Some(flags) = planned.get("flags") {
            self.flags = flags.one_or_many().iter().map(Value::to_string).collect();
        }
        self.extent.take_if(|_| planned.contains_key("end"));
        self
    }

    pub fn removal(&self, device: &str) -> Effect {
        let sectors = self.extent.map(|(first, last)| ("sectors", format!("{first} to {last}")));
        partition_effect(device, self.number, Some(sectors.into_iter().collect()), None)
    }
}

pub fn has_planned_change(device: &str, planned: &PlannedThings) -> bool {
    planned.thing(TABLE, device).is_some() || !planned_partitions(device, planned).is_empty()
}

fn planned_partitions(device: &str, planned: &PlannedThings) -> Vec<(u32, Option<Map>)> {
    let suffix = format!(" of {device}");
    let number = |name: &str| name.strip_suffix(&suffix)?.parse().ok();
    let all = planned.things(PARTITION).into_iter();
    all.filter_map(|(name, state)| Some((number(&name)?, state))).collect()
}

pub fn partition_effect(
    device: &str,
    number: u32,
    before: Option<Map>,
    after: Option<Map>,
) -> Effect {
    Effect::state(Subject::Other(PARTITION), format!("{number} of {device}"), before, after)
}

pub fn table_effect(device: &str, before: &Layout, table: &str) -> Effect {
    let before = before.has_table().then(|| map! { "type" => &before.table });
    Effect::state(Subject::Other(TABLE), device, before, Some(map! { "type" => table }))
}
