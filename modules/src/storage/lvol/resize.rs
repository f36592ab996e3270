//! Growing and shrinking a volume that exists.

use converge_host::Command;

use super::size::{Measure, Sign, Size, Whole};
use super::{Group, Lvol, Volume, no_room};
use crate::accounts::sbin;
use crate::prelude::*;

/// LVM's ways of saying that a size rounds to the one that the volume has.
const SAME_SIZE: [&str; 2] = ["matches existing size", "not larger than existing size"];

impl Lvol {
    pub(super) fn resize(
        &self,
        plan: &mut Plan,
        group: &Group,
        volume: &Volume,
        size: &Size,
    ) -> Result<()> {
        let (name, now, unit) = (self.name(), volume.size, size.unit());
        let (wanted, slack) = match size.measure {
            Measure::Unit(_) => (size.applied(size.number, now), 0.0),
            Measure::Percent(whole) => {
                let whole = if whole == Whole::Group { group.size } else { group.free };
                let wanted = size.applied(size.number * whole / 100.0, now);
                (wanted - wanted % group.extent, group.extent)
            }
        };
        let command = if wanted > now {
            self.check_room(group, volume, size, wanted - now)?;
            sbin("lvextend")
        } else if self.shrink && (wanted + slack < now || size.sign == Some(Sign::Minus)) {
            if wanted <= 0.0 {
                return Err(Failure::new(format!("Sorry, no shrinking of {name} to 0 permitted.")));
            }
            if !self.force {
                let end = if size.is_percent() { "" } else { "." };
                let message = format!("Sorry, no shrinking of {name} without force=true{end}");
                return Err(Failure::new(message));
            }
            if !size.is_percent() && now - wanted < group.extent - 0.01 {
                return Ok(());
            }
            sbin("lvreduce").arg("--force")
        } else {
            return Ok(());
        };
        let sized = |size: f64| Some(map! { "size" => format!("{size}{unit}") });
        let command = command.flag("--resizefs", self.resizefs);
        let command = command.args([size.option(), &size.to_string(), "--", &self.path(name)]);
        let effect = self.effect(sized(now), sized(wanted));
        run(plan, effect, command.args(&self.pvs), self.complaint(size));
        Ok(())
    }

    fn complaint(&self, size: &Size) -> String {
        format!("Unable to resize {} to {}", self.name(), size.unsigned())
    }

    fn check_room(&self, group: &Group, volume: &Volume, size: &Size, more: f64) -> Result<()> {
        let (name, free) = (self.name(), group.free);
        if size.is_percent() && more > free {
            return Err(Failure::new(format!(
                "Logical Volume {name} could not be extended. Not enough free space left \
                 ({more:?}m required / {free:?}m available)"
            )));
        }
        if volume.is_plain && more > free + 0.02 {
            return Err(no_room(self.complaint(size), group, size));
        }
        Ok(())
    }
}

fn run(plan: &mut Plan, effect: Effect, command: Command, complaint: String) {
    plan.predicted.changed = true;
    let run = Run::new(command.untranslated(), move |output, outcome| {
        let (stdout, stderr) = (output.stdout_text(), output.stderr_text());
        let says = |words: &str| stdout.contains(words) || stderr.contains(words);
        if output.succeeded() && !says("Reached maximum COW size") {
            Ok(outcome)
        } else if SAME_SIZE.into_iter().any(says) {
            Ok(outcome.changed(false))
        } else {
            let failure = Failure::new(complaint).with("rc", output.status);
            Err(failure.with("out", &*stdout).with("err", &*stderr))
        }
    });
    plan.add([effect], run);
}
