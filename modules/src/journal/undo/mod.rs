//! Takes a run back on one host. All of it is worked out before anything is changed.

mod call;
mod change;
mod effects;
mod handlers;
mod obstacle;
mod survey;
mod tree;
mod units;

use converge_host::journal::{Entry, Line, Reversal};
use converge_host::{Command, Writer};
use handlers::Handlers;
use indexmap::IndexSet;
use survey::Survey;
use units::Units;

use super::parts::{self, Journals, Part};
use crate::prelude::*;

/// A shell takes quadratic time to go through its arguments.
const STEPS_AT_ONCE: usize = 200;
const RELOAD_UNITS: &str = "[ ! -d /run/systemd/system ] || systemctl daemon-reload";

/// Takes back what a run did to files and units, and runs its handlers again. `converge undo` calls it.
#[derive(Params)]
#[module(name = "converge.journal.converge_undo", returns("handlers", "irreversible", "msg"))]
pub struct Undo {
    /// The run's id.
    run: String,
    /// Take back what is safe, and leave the rest.
    partial: bool,
    /// As `partial`, and also overwrite what has been edited since.
    force: bool,
    /// Also run the handlers again that may reboot the host.
    reboot: bool,
    /// Only these of the run's `parts`, as `converge_history` names them.
    parts: Option<Vec<String>>,
}

struct Work {
    parts: Vec<Part>,
    survey: Survey,
    units: Units,
    handlers: Handlers,
    /// Whether an earlier try got past the files.
    is_restored: bool,
    /// A handler that fails is then not tried again.
    is_forced: bool,
}

impl Module for Undo {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let mut journals = Journals::read(task).await?;
        let mut parts = journals.runs.remove(&self.run).unwrap_or_default();
        let later: Vec<_> = journals.runs.split_off(&self.run).into_values().flatten().collect();
        let mut gaps = journals.missing(&parts);
        parts.retain(|part| self.parts.as_ref().is_none_or(|it| it.contains(&part.run.identity)));
        let is_continued = self.force && !parts::left_over(&parts, true).is_empty();
        if parts.is_empty() || parts::is_undone(&parts) && !is_continued {
            let reason =
                if parts.is_empty() { "left no journal here" } else { "has been undone already" };
            let outcome = Outcome::default().with("msg", format!("{} {reason}", self.run));
            return Ok(Outcome { is_message: true, ..outcome }.into());
        }
        let work = self.work_out(parts, &later, task).await?;
        gaps.extend(parts::merged(&work.parts).iter().filter_map(|(_, line)| omission(line)));
        let obstacles = work.survey.obstacles.iter().map(|(path, why)| format!("{path}: {why}"));
        let units = work.units.obstacles.iter();
        let units =
            units.map(|(name, how)| format!("unit {name}: it has been {how} since the run"));
        let obstacles: IndexSet<_> = obstacles.chain(units).chain(gaps).collect();
        if !(obstacles.is_empty() || self.partial || self.force || work.is_restored) {
            return Err(refusal(&obstacles, &work));
        }
        let effects: Vec<_> =
            work.survey.effects().into_iter().chain(work.units.effects()).collect();
        let mut irreversible: IndexSet<_> =
            obstacles.into_iter().chain(work.irreversible()).collect();
        let mut plan = Plan::new(self.outcome(&effects, &work, irreversible.clone()));
        let task = task.clone();
        let planned = effects.clone();
        let undo = Step::opaque(|host, _| async move {
            let unowned = work.carry_out(&host, &task).await.map_err(halfway)?;
            let describe =
                |path| format!("{path}: only root could give it its old owner and group");
            irreversible.extend(unowned.iter().map(describe));
            Ok(self.outcome(&effects, &work, irreversible))
        });
        plan.add(planned, undo);
        Ok(plan)
    }
}

impl Undo {
    async fn work_out(&self, parts: Vec<Part>, later: &[Part], task: &Task) -> Result<Work> {
        let is_restored = parts::has_lately(&parts, |entry| matches!(entry, Entry::Restored));
        let survey = match is_restored {
            true => Survey::default(),
            false => survey::survey(&parts, self.force, &parts::left_over(&parts, true)).await?,
        };
        let lines = parts::merged(&parts);
        let mut notified = survey.notified.clone();
        for (_, line) in &lines {
            let is_file = matches!(line.entry, Entry::File(_));
            if matches!(line.entry, Entry::Unit { .. }) || is_file && is_restored {
                notified.extend(line.notifies.iter().cloned());
            }
        }
        let mut units = Units::of(&lines, parts::is_cut_off(&parts));
        match is_restored {
            true => units.leave(&parts::left_over(&parts, false)),
            false => units.survey(&parts, !survey.steps.is_empty(), self.force, task).await?,
        }
        let handlers = Handlers::of(&parts, later, notified, &units, self.reboot);
        Ok(Work { parts, survey, units, handlers, is_restored, is_forced: self.force })
    }

    fn outcome(&self, effects: &[Effect], work: &Work, irreversible: IndexSet<String>) -> Outcome {
        let changes = effects.iter().map(Effect::summary).map(|(sign, it)| format!("{sign} {it}"));
        let handlers: Vec<_> = work.handlers.due.iter().map(|it| it.name.clone()).collect();
        let mut text = format!("{}{}", self.run, listed(changes));
        if !handlers.is_empty() {
            text += &format!("\nHandlers:{}", listed(&handlers));
        }
        if !irreversible.is_empty() {
            text += &format!("\nCannot be reversed:{}", listed(&irreversible));
        }
        let changed = !effects.is_empty() || !handlers.is_empty();
        let irreversible = Vec::from_iter(irreversible);
        let values = map! { "msg" => text, "handlers" => handlers, "irreversible" => irreversible };
        Outcome { changed, is_message: true, ..Outcome::new(values) }
    }
}

impl Work {
    /// Whether `--force` would take back more.
    fn has_edits(&self) -> bool {
        let paths = self.survey.obstacles.values().any(|obstacle| obstacle.is_edit());
        !self.is_forced && (paths || !self.units.obstacles.is_empty())
    }

    fn irreversible(&self) -> Vec<String> {
        let mut all = self.handlers.held_back.clone();
        let unlinked = |path| format!("{path}: it comes back as a copy, not as a hard link");
        all.extend(self.survey.unlinked().map(unlinked));
        for (_, line) in parts::merged(&self.parts) {
            if let Entry::Irreversible { what } = &line.entry {
                all.push(format!("{}: {what}", line.task));
            }
        }
        if parts::is_cut_off(&self.parts) {
            all.push("whatever commands it ran last, since it was cut off".into());
        }
        all
    }

    /// Marks its progress, so that another try goes on where a step failed. Returns the paths that
    /// have not got their owner back.
    async fn carry_out(&self, host: &Writer, task: &Task) -> Result<Vec<String>> {
        let mut unowned = Vec::new();
        let has_files = self.is_restored || !self.survey.steps.is_empty();
        if !self.is_restored {
            for (part, entry) in self.units.stopped_meanwhile(has_files) {
                mark(host, &self.parts[part], entry).await?;
            }
            for call in self.units.before_files(&self.parts, has_files) {
                call.make(host, task).await?;
            }
            unowned = self.restore_files(host).await?;
            if self.has_edits() {
                let left = self.survey.obstacles.keys().chain(self.units.obstacles.keys());
                mark(host, &self.parts[0], Entry::Spared { names: left.cloned().collect() })
                    .await?;
            }
            self.mark_all(host, Entry::Restored).await?;
        }
        for call in self.units.after_files(&self.parts, has_files) {
            call.make(host, task).await?;
        }
        for handler in &self.handlers.due {
            let made = handler.call.make(host, task).await;
            if made.is_ok() || self.is_forced {
                mark(host, &self.parts[handler.part], Entry::Repeated { of: handler.at }).await?;
            }
            made?;
        }
        self.mark_all(host, Entry::Undone).await?;
        Ok(unowned)
    }

    async fn restore_files(&self, host: &Writer) -> Result<Vec<String>> {
        let mut unowned = Vec::new();
        for stretch in self.survey.steps.chunk_by(|a, b| a.0 == b.0) {
            let host = host.as_account(self.parts[stretch[0].0].account.clone());
            let steps: Vec<Reversal> = stretch.iter().map(|(_, step)| step.clone()).collect();
            for chunk in steps.chunks(STEPS_AT_ONCE) {
                unowned.extend(host.restore(chunk).await?);
            }
            if steps.iter().any(|step| step.path.contains("/systemd/system"))
                && host.login().await?.uid == 0
            {
                host.run(Command::script(RELOAD_UNITS)).await?.require("reload systemd")?;
            }
        }
        Ok(unowned)
    }

    async fn mark_all(&self, host: &Writer, entry: Entry) -> Result<()> {
        for part in &self.parts {
            mark(host, part, entry.clone()).await?;
        }
        Ok(())
    }
}

async fn mark(host: &Writer, part: &Part, entry: Entry) -> Result<()> {
    Ok(host.as_account(part.account.clone()).mark(&part.run, entry).await?)
}

fn omission(line: &Line) -> Option<String> {
    let Entry::Omitted { why } = &line.entry else { return None };
    Some(match &*line.task {
        "" => why.clone(),
        task => format!("what `{task}` changed is not in the journal, since {why}"),
    })
}

fn refusal(obstacles: &IndexSet<String>, work: &Work) -> Failure {
    let edited =
        work.survey.obstacles.iter().filter(|(_, why)| why.is_edit()).map(|(path, _)| path);
    let edited: Vec<_> = edited.cloned().collect();
    let force = if work.has_edits() { "; `--force` also overwrites the edits" } else { "" };
    let message = format!(
        "nothing was undone, since these cannot be taken back safely:{}\n\
         `--partial` takes back the rest{force}",
        listed(obstacles)
    );
    Failure::new(message).with("edited", edited)
}

fn halfway(mut failure: Failure) -> Failure {
    failure.message = format!(
        "partly undone: {}\nOnce that is mended, `converge undo` goes on from there. A handler that fails under `--force` is not tried again",
        failure.message.trim_end()
    );
    failure.values.take("msg");
    failure.changed = true;
    failure
}

fn listed(items: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    items.into_iter().map(|item| format!("\n  {item}")).collect()
}
