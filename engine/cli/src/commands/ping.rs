//! `converge ping`.

use clap::Args;
use converge_lang::{Node, map};
use converge_report::Format;

use super::exec::{self, AdHoc};
use crate::arguments::RunArgs;
use crate::context::Context;
use crate::exit::Outcome;
use crate::program::Invocation;

#[derive(Args)]
pub(crate) struct PingArgs {
    /// The hosts to try [default: the target, or all]
    pattern: Option<String>,
    #[command(flatten)]
    pub run: RunArgs,
}

pub(crate) fn run(args: &PingArgs, invocation: &Invocation) -> Outcome {
    let tasks = vec![Node::data(map! { "ansible.builtin.ping" => None::<bool> })];
    let pattern = args.pattern.as_deref().or(args.run.target.as_deref()).unwrap_or("all");
    exec::run_tasks(
        AdHoc { pattern, tasks, changing: None, format: Format::Ping },
        &RunArgs { no_lock: true, ..args.run.clone() },
        &Context::for_run(invocation, &args.run)?,
    )
}
