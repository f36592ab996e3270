//! `converge compare`: the installed Ansible's `--check --diff` beside converge's.

mod differences;
mod ours;
mod results;
mod theirs;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::Args;
use converge_lang::{Diagnostic, Kind, secrets};
use converge_project::Inventory;
use converge_project::playbook::{Playbook, Project};
use converge_report::{Console, Tone, confirm, some_of};
use converge_run::{Options, Runner};
use ours::{Collector, Found};
use results::Results;

use super::playbook::{self, PlaybookArgs};
use crate::context::Context;
use crate::exit::{Exit, Outcome};
use crate::launch;
use crate::program::Invocation;

#[derive(Args)]
pub(crate) struct CompareArgs {
    /// Let both sides really run the tasks that have `check_mode: false`, which may change hosts
    #[arg(long)]
    run_unchecked: bool,
    #[command(flatten)]
    playbook: PlaybookArgs,
}

struct Comparison<'a> {
    context: &'a Context,
    project: Arc<Project>,
    playbooks: Vec<Playbook>,
    inventory: Inventory,
}

pub(crate) fn run(args: &CompareArgs, invocation: &Invocation) -> Outcome {
    let mut flags = args.playbook.clone();
    (flags.run.check, flags.run.implies_diff) = (true, true);
    flags.check_is_plain_run("compare")?;
    let context = Context::for_run(invocation, &flags.run)?;
    let mut options = Options { forces_check: true, ..playbook::options(&flags, &context)? };
    context.add_passwords(&mut options)?;
    let project = context.targeted_project(&flags.run)?;
    project.python().tool("ansible-playbook")?;
    let (playbooks, inventory) = (
        playbook::load(&flags.playbooks, &project)?,
        context.inventory(&flags.run.project, &project)?,
    );
    launch::check_limits(&flags.run, &inventory)?;
    let comparison = Comparison { context: &context, project, playbooks, inventory };

    let Some(mut own) = comparison.ours(&options)? else { return Ok(Exit::Interrupted) };
    if agrees_to_run(&own.0, args.run_unchecked, &context.console) {
        options.forces_check = false;
        let Some(again) = comparison.ours(&options)? else { return Ok(Exit::Interrupted) };
        own = again;
    }
    let (Found { results, .. }, own_time) = own;
    if results.all.is_empty() {
        return Err(Diagnostic::new(
            Kind::Usage,
            "no task is for any host, so there is nothing to compare",
        )
        .into());
    }
    context.console.remark("Running Ansible.");
    let started = Instant::now();
    let theirs = launch::interruptible(|| {
        theirs::run(&comparison.project, &options, &comparison.words(&flags, &results))
    })?;
    Ok(report(&results, &theirs, [started.elapsed(), own_time], &context.console))
}

impl Comparison<'_> {
    /// `None` if it was interrupted.
    fn ours(&self, options: &Options) -> Outcome<Option<(Found, Duration)>> {
        let (collector, started) = (Collector::new(self.context.console.clone()), Instant::now());
        let runner = Runner::new(
            self.project.clone(),
            self.inventory.clone(),
            options.clone(),
            collector.clone(),
        )?;
        runner.aim(&self.playbooks);
        let exit = launch::drive(&runner, &self.playbooks, self.context)?;
        Ok((exit != Exit::Interrupted).then(|| (collector.take(), started.elapsed())))
    }

    /// The same run in Ansible's words. It has no `--target` or `--slice`, so it is told their hosts.
    fn words(&self, flags: &PlaybookArgs, ours: &Results) -> Vec<String> {
        let sources = self.context.inventory_sources(&flags.run.project);
        let mut words: Vec<_> =
            sources.iter().map(|source| format!("--inventory={source}")).collect();
        let hosts = || {
            Vec::from_iter(BTreeSet::from_iter(ours.all.keys().map(|(host, ..)| &**host))).join(",")
        };
        let is_narrowed = flags.run.target.is_some() || flags.run.slice.is_some();
        words.extend(
            is_narrowed
                .then(hosts)
                .or(flags.run.project.limit.clone())
                .map(|limit| format!("--limit={limit}")),
        );
        words.extend(flags.ansible_words());
        words.push("--".into());
        words.extend(self.playbooks.iter().map(|playbook| playbook.name.clone()));
        words
    }
}

fn agrees_to_run(found: &Found, is_asked_for: bool, console: &Console) -> bool {
    let Found { unchecked, results, .. } = found;
    if unchecked.is_empty() {
        return false;
    }
    console.remark("These tasks have `check_mode: false`, so a dry run would really run them:");
    for task in unchecked {
        console.remark(&secrets::mask(&format!("  {task}")));
    }
    if results.all.values().any(differences::has_stopped) {
        console.remark("  and any that come after a task that has failed without them");
    }
    let agrees = is_asked_for
        || (console.is_attended() && launch::interruptible(|| confirm("Let both sides run them?")));
    if !agrees {
        console.remark("Both sides only check them. `--run-unchecked` runs them.");
    }
    agrees
}

fn report(ours: &Results, theirs: &Results, times: [Duration; 2], console: &Console) -> Exit {
    let found = differences::find(ours, theirs);
    for (difference, hosts) in &found {
        let tone = if difference.reason.is_some() { Tone::Skipped } else { Tone::Bad };
        console.say(tone, &secrets::mask(&format!("{} on {}", difference.task, some_of(hosts))));
        for line in difference
            .details
            .iter()
            .cloned()
            .chain(difference.reason.map(|why| format!("Deliberate: {why}.")))
        {
            console.say(Tone::Plain, &secrets::mask(&format!("  {line}")));
        }
        console.line("");
    }
    let lost = warn_of_lost_hosts(ours, theirs, console);
    let [ansible, converge] = times.map(|time| time.as_secs_f64());
    console
        .say(Tone::Plain, &format!("Ansible took {ansible:.1} s, and converge {converge:.2} s."));
    let deliberate = found.keys().filter(|difference| difference.reason.is_some()).count();
    let (total, others) = (ours.all.len(), found.len() - deliberate);
    let marked = if deliberate > 0 {
        format!(", besides {deliberate} that converge means to")
    } else {
        String::new()
    };
    let (tone, count) =
        if others == 0 { (Tone::Good, "none".into()) } else { (Tone::Bad, others.to_string()) };
    console.say(
        tone,
        &format!(
            "Of {total} results {count} {}{marked}.",
            if others > 1 { "differ" } else { "differs" }
        ),
    );
    match () {
        () if others > 0 => Exit::Drift,
        () if lost => Exit::Unreachable,
        () => Exit::Success,
    }
}

/// Tells whether one was unreachable. Two sides that fail alike have compared nothing behind that.
fn warn_of_lost_hosts(ours: &Results, theirs: &Results, console: &Console) -> bool {
    let mut is_unreachable = false;
    for side in [ours, theirs] {
        let last: std::collections::BTreeMap<_, _> =
            side.all.iter().map(|((host, ..), outcome)| (host, outcome)).collect();
        for (host, outcome) in
            last.into_iter().filter(|(_, outcome)| differences::has_stopped(outcome))
        {
            is_unreachable |= outcome.status == "unreachable";
            let who = if std::ptr::eq(side, ours) { "converge" } else { "Ansible" };
            console.say(
                Tone::Changed,
                &secrets::mask(&format!(
                    "{who} stopped on {host} at `{}`, which {}.",
                    outcome.name,
                    if outcome.status == "failed" { "failed" } else { "could not reach it" }
                )),
            );
        }
    }
    is_unreachable
}
