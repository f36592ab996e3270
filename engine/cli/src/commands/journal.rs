//! `converge history` and `converge undo`.

use std::time::Duration;

use clap::Args;
use converge_host::journal::Run;
use converge_lang::{Node, map};
use converge_report::{Console, Format, confirm};
use converge_run::{LedgerKind, UndoPreview, UndoRequest};

use super::exec::{self, AdHoc, Prepared};
use crate::arguments::RunArgs;
use crate::context::Context;
use crate::exit::{Exit, Outcome};
use crate::launch::{self, Changing};
use crate::program::Invocation;

#[derive(Args)]
pub(crate) struct HistoryArgs {
    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(Args)]
pub(crate) struct UndoArgs {
    /// A run's id, as `converge history` gives it [default: the last that is not undone]
    #[arg(value_name = "RUN")]
    id: Option<String>,
    /// Do not ask first
    #[arg(short, long)]
    yes: bool,
    /// Take back what is safe, even if some paths must stay as they are
    #[arg(long)]
    partial: bool,
    /// As `--partial`, and also overwrite what has been edited since
    #[arg(long)]
    force: bool,
    /// Also repeat the handlers that may reboot a host
    #[arg(long)]
    reboot: bool,
    #[command(flatten)]
    pub run: RunArgs,
}

pub(crate) fn history(args: &HistoryArgs, invocation: &Invocation) -> Outcome {
    let args = &RunArgs { no_lock: true, ..args.run.clone() };
    let task = map! { "name" => "History", "converge.journal.converge_history" => None::<bool> };
    let ad_hoc = AdHoc {
        pattern: args.target.as_deref().unwrap_or("all"),
        tasks: vec![Node::data(task)],
        changing: None,
        format: Format::Messages("History"),
    };
    exec::run_tasks(ad_hoc, args, &Context::for_run(invocation, args)?)
}

pub(crate) fn undo(args: &UndoArgs, invocation: &Invocation) -> Outcome {
    let context = Context::for_run(invocation, &args.run)?;
    let ad_hoc = AdHoc {
        pattern: args.run.target.as_deref().unwrap_or("all"),
        tasks: Vec::new(),
        changing: Some(Changing::new(LedgerKind::Undo, "undo")),
        format: Format::Messages("Undo"),
    };
    let Some(Prepared { runner, hosts, .. }) = exec::prepare(ad_hoc, &args.run, &context)? else {
        return Ok(Exit::Success);
    };
    let UndoArgs { partial, force, reboot, .. } = *args;
    let request = UndoRequest { id: args.id.clone(), partial, force, reboot };
    let console = context.console.clone();
    let approve = async |preview| {
        if args.yes || !console.is_attended() {
            return true;
        }
        // On a thread of its own, so that the hosts' locks are kept meanwhile.
        let console = console.clone();
        tokio::task::spawn_blocking(move || ask(&preview, &console)).await.unwrap_or(false)
    };
    let work = async { runner.undo(&hosts, &request, approve).await.map(Exit::from) };
    launch::drive_work(&runner, &context, work)
}

fn ask(UndoPreview { id, command, by, hosts }: &UndoPreview, console: &Console) -> bool {
    let age = Run::start_of(id).and_then(|start| start.elapsed().ok()).unwrap_or_default();
    console.remark(&format!("The run {id} of {command}, by {by}, began {} ago.", in_words(age)));
    for (host, changes) in hosts {
        console.remark(host);
        for line in changes.lines() {
            console.remark(&format!("  {line}"));
        }
    }
    let is_agreed = confirm("Undo it?");
    if !is_agreed {
        console.remark("Nothing was undone.");
    }
    is_agreed
}

pub(crate) fn in_words(age: Duration) -> String {
    let units = [("day", 86_400), ("hour", 3_600), ("minute", 60)];
    let fitting = units.into_iter().find(|(_, seconds)| age.as_secs() >= *seconds);
    let (unit, seconds) = fitting.unwrap_or(("second", 1));
    let count = age.as_secs() / seconds;
    format!("{count} {unit}{}", if count == 1 { "" } else { "s" })
}
