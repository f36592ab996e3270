//! What can be changed about a partition that exists: its end, its name and its flags.

use std::cmp::Ordering;

use converge_host::read::Probe;

use super::layout::{Layout, Partition, partition_effect};
use super::{Parted, position, program};
use crate::prelude::*;

impl Parted {
    pub(super) fn resize(&self, plan: &mut Plan, disk: &Layout, partition: &Partition) {
        let (device, number, extent) = (self.device(), partition.number, partition.extent);
        let last = extent.map(|(_, last)| last);
        match last.and_then(|last| position::compare_end(&self.part_end, last, disk)) {
            Some(Ordering::Equal) => return,
            Some(Ordering::Less) => plan.lacks(Failure::new(format!(
                "partition {number} of {device} ends behind {}, and is never shrunk",
                self.part_end
            ))),
            _ => {}
        }
        let before = last.map(|last| ("end", format!("{last}s"))).into_iter().collect();
        let effect =
            partition_effect(&device, number, Some(before), Some(map! { "end" => &self.part_end }));
        self.run(
            plan,
            [effect],
            vec!["resizepart".into(), number.to_string(), self.part_end.clone()],
        );
    }

    /// For a plan that only resizes: parted may find the end right as it is.
    pub(super) fn confirm_resize(&self, plan: &mut Plan, before: Partition) {
        let device = self.device();
        plan.report(|host, outcome| async move {
            let after =
                Layout::read(&device, &host.read(Probe(program::print(&device, "s"))).await?)?;
            Ok(outcome.changed(after.find(before.number) != Some(&before)))
        });
    }

    /// Plans the name and the flags, and says whether they differ.
    pub(super) fn mark(
        &self,
        plan: &mut Plan,
        disk: &Layout,
        partition: &Partition,
    ) -> Result<bool> {
        let (mut before, mut after, mut words) = (Map::new(), Map::new(), Vec::new());
        let number = partition.number.to_string();
        if let Some(name) = self.name.as_ref().filter(|name| **name != partition.name) {
            before.set("name", &partition.name);
            after.set("name", name);
            words.extend(["name".into(), number.clone(), program::quote(name)?]);
        }
        let flags = self.wanted_flags(disk);
        for (flag, state) in switches(&partition.flags, &flags) {
            before.set("flags", partition.flags.clone());
            after.set("flags", flags.clone());
            words.extend(["set", &number, flag, state].map(String::from));
        }
        if words.is_empty() {
            return Ok(false);
        }
        let effect = partition_effect(&self.device(), partition.number, Some(before), Some(after));
        self.run(plan, [effect], self.in_unit(words));
        Ok(true)
    }

    /// `esp` brings `boot`, and in a GPT the two are one flag.
    fn wanted_flags(&self, disk: &Layout) -> Vec<String> {
        let has = |flag: &str| self.flags.iter().any(|given| given == flag);
        let implied = [("boot", has("esp")), ("esp", has("boot") && disk.table == "gpt")];
        let implied = implied.into_iter().filter(|(_, is_implied)| *is_implied);
        let mut flags = self.flags.clone();
        flags.extend(implied.map(|(flag, _)| flag.to_owned()));
        flags.sort();
        flags.dedup();
        flags
    }
}

/// A task that lists no flags leaves them alone.
fn switches<'a>(found: &'a [String], wanted: &'a [String]) -> Vec<(&'a str, &'static str)> {
    let on = wanted.iter().filter(|flag| !found.contains(flag)).map(|flag| (&**flag, "on"));
    // Old versions list a partition's type, as in `type=83`, among its flags.
    let is_surplus =
        |flag: &&String| !wanted.is_empty() && !wanted.contains(flag) && !flag.contains('=');
    on.chain(found.iter().filter(is_surplus).map(|flag| (&**flag, "off"))).collect()
}
