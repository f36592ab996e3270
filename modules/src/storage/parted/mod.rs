mod layout;
mod position;
mod program;
mod result;
mod settings;

use converge_host::read::Probe;
use converge_host::{Output, Reader};

use self::layout::{Layout, Partition, has_planned_change, partition_effect, table_effect};
use self::program::Printed;
use super::signatures::SignaturesOf;
use crate::files::as_operand;
use crate::prelude::*;

/// Makes, grows or removes a partition with GNU parted, or describes a disk.
// Not prefetchable: parted opens the disk for writing even to print, and udev then scans it again.
#[derive(Params, Clone)]
#[module(name = "community.general.parted", returns("disk", "partitions", "script"))]
#[module(stand_in = "tested on image files in place of disks")]
#[module(domain = &domains::STORAGE)]
pub struct Parted {
    /// The disk or image file.
    device: String,
    /// Whether the partition should exist. `info` only describes the disk.
    #[param(default = "info")]
    state: State,
    /// The partition's number. For a new one it must be the lowest that is free.
    number: Option<u32>,
    /// The kind of table. One of another kind is replaced, and its partitions are lost. By default the one that has partitions, or else `msdos`.
    label: Option<Label>,
    /// The kind of a new partition. In a GPT this is its name, unless it is given one.
    #[param(default = "primary")]
    part_type: Kind,
    /// Where a new partition starts, such as `1GiB` or `50%`. A negative place counts from the disk's end.
    #[param(default = "0%")]
    part_start: String,
    /// Where it ends.
    #[param(default = "100%")]
    part_end: String,
    /// The file system that a new partition is marked for. None is made.
    fs_type: Option<String>,
    /// How a new partition is aligned. `undefined` leaves that to parted.
    #[param(default = "optimal")]
    align: Alignment,
    /// Its name, in a table that has names.
    name: Option<String>,
    /// Its flags. If any are given, the others are turned off.
    flags: Vec<String>,
    /// Grow a partition that exists to `part_end`. It is never shrunk.
    resize: bool,
    /// The unit of the result's numbers.
    #[param(default = "KiB")]
    unit: Unit,
    /// Spell the unit in the result as `unit` does, and not in lower case.
    unit_preserve_case: bool,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum State {
    Absent,
    Present,
    Info,
}

#[derive(Choice, Clone, Copy)]
enum Label {
    Aix,
    Amiga,
    Bsd,
    Dvh,
    Gpt,
    Loop,
    Mac,
    Msdos,
    Pc98,
    Sun,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Extended,
    Logical,
    Primary,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum Alignment {
    Cylinder,
    Minimal,
    None,
    Optimal,
    Undefined,
}

#[derive(Choice, Clone, Copy)]
enum Unit {
    S,
    #[choice("B")]
    Byte,
    #[choice("KB")]
    Kilo,
    #[choice("KiB")]
    Kibi,
    #[choice("MB")]
    Mega,
    #[choice("MiB")]
    Mebi,
    #[choice("GB")]
    Giga,
    #[choice("GiB")]
    Gibi,
    #[choice("TB")]
    Tera,
    #[choice("TiB")]
    Tebi,
    #[choice("%")]
    Percent,
    Cyl,
    Chs,
    Compact,
}

impl Module for Parted {
    async fn plan(mut self, task: &Task) -> Result<Plan> {
        self.fs_type.take_if(|kind| kind.is_empty());
        let (number, device) = (self.checked_number()?, self.device());
        let in_sectors = number.map(|_| Probe(program::print(&device, "s")));
        let (printed, in_sectors) = task.host.read((self.print(), in_sectors)).await?;
        let outcome = Outcome::default().with("script", Vec::<String>::new());
        let mut plan = Plan::new(self.describe(outcome, &printed)?);
        let planned = task.host.overlay().map(|overlay| &overlay.things);
        let Some((number, in_sectors)) = number.zip(in_sectors) else {
            plan.predicted.values.set("script", self.in_unit(vec!["print".into()]));
            if planned.is_some_and(|planned| has_planned_change(&device, planned)) {
                plan.add_unknown(task, format!("describes the planned partitions of {device}"));
            }
            return Ok(plan);
        };
        let mut disk = Layout::read(&device, &in_sectors)?;
        if let Some(planned) = planned {
            disk.apply_planned(&device, planned);
        }
        match self.state {
            State::Absent => self.remove(&mut plan, &disk, number),
            _ => self.ensure(&mut plan, &disk, number)?,
        }
        if plan.predicted.changed {
            self.spare_content(task, &mut plan, &disk).await?;
            plan.report(|host, outcome| async move {
                self.describe(outcome, &host.read(self.print()).await?)
            });
        }
        Ok(plan)
    }
}

impl Parted {
    /// Checks the arguments, and returns the partition to work on.
    fn checked_number(&self) -> Result<Option<u32>> {
        position::check("part_start", &self.part_start)?;
        position::check("part_end", &self.part_end)?;
        self.flags.iter().try_for_each(|flag| program::check_word("flags", flag))?;
        self.fs_type.iter().try_for_each(|kind| program::check_word("fs_type", kind))?;
        match (self.state, self.number) {
            (_, Some(0)) => Err(Failure::new("partitions are numbered from 1")),
            (State::Info, _) => Ok(None),
            (_, Some(number)) => Ok(Some(number)),
            (state, None) => Err(Failure::new(format!(
                "state is {state} but all of the following are missing: number"
            ))),
        }
    }

    fn device(&self) -> String {
        as_operand(&self.device)
    }

    fn print(&self) -> Probe {
        Probe(program::print(&self.device(), &self.unit.to_string()))
    }

    fn describe(&self, mut outcome: Outcome, output: &Output) -> Result<Outcome> {
        let printed = Printed::read(&self.device, output)?;
        outcome.values.extend(result::describe(&printed, self.unit_preserve_case));
        Ok(outcome)
    }

    fn in_unit(&self, words: Vec<String>) -> Vec<String> {
        [vec!["unit".into(), self.unit.to_string()], words].concat()
    }

    /// Plans one run of parted, and adds it to the result's `script`.
    fn run(&self, plan: &mut Plan, effects: impl IntoIterator<Item = Effect>, words: Vec<String>) {
        add_to_script(&mut plan.predicted, words.iter().map(Value::from));
        let alignment = (self.align != Alignment::Undefined).then(|| self.align.to_string());
        let command = program::change(&self.device(), alignment, &words);
        let action = format!("{} on {}", words.join(" "), self.device);
        plan.predicted.changed = true;
        plan.add(
            effects,
            Run::new(command, move |ran, outcome| {
                if ran.succeeded() {
                    return Ok(outcome);
                }
                let failure = Failure::new(format!("parted cannot {action}: {}", ran.complaint()));
                Err(failure.with("rc", ran.status).with("err", &*ran.stderr_text()))
            }),
        );
    }

    /// parted would write over a file system or a volume that takes up the whole device.
    async fn spare_content(&self, task: &Task, plan: &mut Plan, disk: &Layout) -> Result<()> {
        if !disk.has_table()
            && let Some(content) = task.host.read(SignaturesOf(self.device())).await?.content()
        {
            plan.lacks(Failure::new(format!(
                "{} is used as a whole, as {content}; to give that up, wipe it first",
                self.device
            )));
        }
        Ok(())
    }

    fn remove(&self, plan: &mut Plan, disk: &Layout, number: u32) {
        let Some(partition) = disk.find(number) else { return };
        if disk.has_heir(number) {
            plan.lacks(Failure::new(format!(
                "partition {} of {} would become number {number}, and the next run would remove it too; \
                 remove logical partitions from the last one down",
                number + 1,
                self.device
            )));
        }
        let effects = disk.within(partition).map(|lost| lost.removal(&self.device()));
        self.run(plan, effects, vec!["rm".into(), number.to_string()]);
    }

    fn ensure(&self, plan: &mut Plan, disk: &Layout, number: u32) -> Result<()> {
        let label = match self.label {
            None if disk.has_table() && !disk.partitions.is_empty() => disk.table.clone(),
            label => label.unwrap_or(Label::Msdos).to_string(),
        };
        if label != disk.table {
            let lost = disk.partitions.iter().map(|lost| lost.removal(&self.device()));
            let effects = lost.chain([table_effect(&self.device(), disk, &label)]).collect();
            let words = vec!["mklabel".into(), label.clone()];
            let empty = Layout { table: label, partitions: Vec::new(), ..*disk };
            return self.create(plan, &empty, number, (effects, words));
        }
        let Some(partition) = disk.find(number) else {
            return self.create(plan, disk, number, Default::default());
        };
        if self.resize {
            self.resize(plan, disk, partition);
        }
        if !self.mark(plan, disk, partition)? && plan.predicted.changed {
            self.confirm_resize(plan, partition.clone());
        }
        Ok(())
    }

    /// The last argument is what the same run of parted does first.
    fn create(
        &self,
        plan: &mut Plan,
        disk: &Layout,
        number: u32,
        (mut effects, mut words): (Vec<Effect>, Vec<String>),
    ) -> Result<()> {
        let next = disk.next_number(self.part_type == Kind::Logical);
        if let Some(next) = next.filter(|next| *next != number) {
            plan.lacks(self.misnumbered(&format!("would get the number {next}"), number));
        }
        let after = map! { "start" => &self.part_start, "end" => &self.part_end };
        effects.push(partition_effect(&self.device(), number, None, Some(after)));
        words.extend(["mkpart".into(), self.part_type.to_string()]);
        words.extend(self.fs_type.iter().chain([&self.part_start, &self.part_end]).cloned());
        let words = self.in_unit(words);
        self.run(plan, effects, words.clone());

        // Only parted knows which end, name and flags the new partition starts with.
        let mut guess = Plan::new(plan.predicted.clone());
        self.mark(&mut guess, disk, &Partition { number, ..Partition::default() })?;
        plan.predicted = guess.predicted.clone();
        let task = self.clone();
        let finish =
            move |host, outcome: Outcome| task.finish(host, outcome.with("script", words), number);
        plan.add(guess.effects().to_vec(), Step::deferred(finish));
        Ok(())
    }

    async fn finish(self, host: Reader, outcome: Outcome, number: u32) -> Result<Plan> {
        let device = self.device();
        let disk = Layout::read(&device, &host.read(Probe(program::print(&device, "s"))).await?)?;
        let Some(partition) = disk.find(number) else {
            return Err(self.misnumbered("has got another number", number).with_outcome(outcome));
        };
        let mut plan = Plan::new(outcome);
        if self.resize {
            self.resize(&mut plan, &disk, partition);
        }
        self.mark(&mut plan, &disk, partition)?;
        Ok(plan)
    }

    fn misnumbered(&self, what: &str, number: u32) -> Failure {
        Failure::new(format!("the new partition of {} {what}, and not {number}", self.device))
    }
}

fn add_to_script(outcome: &mut Outcome, words: impl Iterator<Item = Value>) {
    let earlier = outcome.values.get("script").map(|script| script.one_or_many().to_vec());
    outcome.values.set("script", Value::from_iter(earlier.into_iter().flatten().chain(words)));
}
