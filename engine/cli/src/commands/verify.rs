//! `converge verify`: a dry run with diffs, whose exit code says whether anything has drifted.

use clap::Args;

use super::playbook::{self, PlaybookArgs, Purpose};
use crate::exit::{Exit, Outcome};
use crate::program::Invocation;

#[derive(Args)]
pub(crate) struct VerifyArgs {
    /// Count what a dry run cannot tell as drift
    #[arg(long)]
    fail_on_unknown: bool,
    #[command(flatten)]
    pub playbook: PlaybookArgs,
}

pub(crate) fn run(args: &VerifyArgs, invocation: &Invocation) -> Outcome {
    let mut playbook = args.playbook.clone();
    (playbook.run.check, playbook.run.diff) = (true, true);
    let (exit, recap) = playbook::run_for(Purpose::Verify, &playbook, invocation)?;
    let has_drift = recap.has_changes() || args.fail_on_unknown && recap.unknowns > 0;
    Ok(if exit == Exit::Success && has_drift { Exit::Drift } else { exit })
}
