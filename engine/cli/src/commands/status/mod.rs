//! `converge status`.

mod metrics;
mod row;
mod table;

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use converge_contract::Prompt;
use converge_lang::{Node, map};
use converge_project::playbook::Playbook;
use converge_report::{Format, Reporter};
use converge_run::{Event, Observer};
use parking_lot::Mutex;
use row::Row;

use super::exec::{self, AdHoc, Prepared};
use crate::arguments::RunArgs;
use crate::context::Context;
use crate::exit::{Exit, Outcome};
use crate::launch;
use crate::program::Invocation;

#[derive(Args)]
pub(crate) struct StatusArgs {
    /// The hosts to ask [default: the target, or all]
    pattern: Option<String>,
    /// Write metrics to this file, for node_exporter's textfile collector
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    prometheus: Option<PathBuf>,
    #[command(flatten)]
    pub run: RunArgs,
}

/// Takes each host's answer on its way to the reporter.
struct Collector {
    reporter: Reporter,
    rows: Arc<Mutex<Vec<Row>>>,
}

pub(crate) fn run(args: &StatusArgs, invocation: &Invocation) -> Outcome {
    let run = &RunArgs { no_lock: true, ..args.run.clone() };
    let context = Context::for_run(invocation, run)?;
    let task = map! { "name" => "Status", "converge.journal.converge_status" => None::<bool> };
    let ad_hoc = AdHoc {
        pattern: args.pattern.as_deref().or(run.target.as_deref()).unwrap_or("all"),
        tasks: vec![Node::data(task)],
        changing: None,
        format: Format::Silent,
    };
    let rows = Arc::<Mutex<Vec<Row>>>::default();
    let collect = |reporter| Arc::new(Collector { reporter, rows: rows.clone() }) as _;
    let Some(Prepared { runner, play, hosts }) =
        exec::prepare_observed(ad_hoc, run, &context, collect)?
    else {
        return Ok(Exit::Success);
    };
    let playbook = Playbook { name: String::new(), plays: vec![play] };
    let exit = launch::drive(&runner, &[playbook], &context)?;
    let mut rows = std::mem::take(&mut *rows.lock());
    rows.sort_by_cached_key(|row| hosts.iter().position(|host| *host == row.host));
    if !context.console.prints_json() {
        table::print(&rows, &context.console, context.settings.verbosity > 0);
    }
    // A part of the fleet must not pass for all of it.
    if let Some(path) = args.prometheus.as_ref().filter(|_| exit != Exit::Interrupted) {
        metrics::of(&rows).write(path)?;
    }
    Ok(exit)
}

impl Observer for Collector {
    fn notify(&self, event: Event<'_>) {
        if let Event::HostFinished { host, result, .. } = event {
            self.rows.lock().push(Row::new(host, result));
        }
        self.reporter.notify(event);
    }

    fn finish(&self) {
        self.reporter.finish();
    }

    fn is_attended(&self) -> bool {
        self.reporter.is_attended()
    }

    fn ask(&self, prompt: &Prompt) -> Option<String> {
        self.reporter.ask(prompt)
    }
}
