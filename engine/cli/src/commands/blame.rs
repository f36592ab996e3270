//! `converge blame`.

use clap::Args;
use clap::builder::NonEmptyStringValueParser;
use converge_lang::{Node, map};
use converge_report::Format;

use super::exec::{self, AdHoc};
use crate::arguments::RunArgs;
use crate::context::Context;
use crate::exit::Outcome;
use crate::program::Invocation;

#[derive(Args)]
pub(crate) struct BlameArgs {
    /// The host, or a pattern for several
    host: String,
    /// The file, folder or link on it
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    path: String,
    #[command(flatten)]
    pub run: RunArgs,
}

pub(crate) fn run(args: &BlameArgs, invocation: &Invocation) -> Outcome {
    let run = &RunArgs { no_lock: true, ..args.run.clone() };
    let call = map! { "path" => &args.path };
    let ad_hoc = AdHoc {
        pattern: &args.host,
        tasks: vec![Node::data(
            map! { "name" => "Blame", "converge.journal.converge_blame" => call },
        )],
        changing: None,
        format: Format::Messages("Blame"),
    };
    exec::run_tasks(ad_hoc, run, &Context::for_run(invocation, run)?)
}
