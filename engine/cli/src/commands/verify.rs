//! `converge verify`: a dry run with diffs, whose exit code says whether anything has drifted.

use converge_report::Reporter;

use super::playbook::{self, PlaybookArgs};
use crate::exit::{Exit, Outcome};
use crate::program::Invocation;

pub(crate) fn run(mut args: PlaybookArgs, invocation: &Invocation) -> Outcome {
    (args.run.check, args.run.diff) = (true, true);
    let (exit, recap) = playbook::run_with(&args, invocation, Reporter::with_dry_run_summary)?;
    Ok(if exit == Exit::Success && recap.has_changes() { Exit::Drift } else { exit })
}
