//! `converge verify`: a dry run with diffs, whose exit code says whether anything has drifted.

mod metrics;

use std::path::PathBuf;

use clap::Args;
use converge_run::{Options, Recap, UnknownPolicy};

use super::playbook::{self, PlaybookArgs, Purpose};
use crate::exit::{self, Exit, Outcome};
use crate::program::Invocation;

#[derive(Args)]
pub(crate) struct VerifyArgs {
    /// Exit with 0, not 7, if there is no drift but tasks that may change a host are unknown
    #[arg(long, conflicts_with = "fail_on_unknown")]
    allow_unknown: bool,
    /// Count all that a dry run cannot tell as drift, even if it only reads
    #[arg(long)]
    pub fail_on_unknown: bool,
    /// Really run the commands that have `changed_when: false`, to judge what depends on them
    #[arg(long)]
    run_probes: bool,
    /// Write metrics to this file, for node_exporter's textfile collector
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    prometheus: Option<PathBuf>,
    #[command(flatten)]
    pub playbook: PlaybookArgs,
}

impl VerifyArgs {
    pub fn as_dry_run(&self) -> PlaybookArgs {
        let mut playbook = self.playbook.clone();
        (playbook.run.check, playbook.run.implies_diff) = (true, true);
        playbook
    }

    /// Writes the metrics however the run has ended, so that an old "no drift" does not stay.
    pub fn conclude(&self, outcome: Outcome<(Exit, Recap)>, invocation: &Invocation) -> Outcome {
        let (exit, recap) = outcome.unwrap_or_else(|errors| {
            (exit::report(&errors, &invocation.console), Recap::default())
        });
        if let Some(path) = &self.prometheus {
            metrics::of(exit, &recap).write(path)?;
        }
        Ok(exit)
    }

    pub fn amend(&self, options: &mut Options) {
        (options.verifies, options.runs_probes) = (true, self.run_probes);
        if self.allow_unknown {
            options.unknowns = UnknownPolicy::Allowed;
        } else if self.fail_on_unknown {
            options.unknowns = UnknownPolicy::Drift;
        }
    }
}

pub(crate) fn run(args: &VerifyArgs, invocation: &Invocation) -> Outcome {
    args.conclude(
        playbook::run_for(Purpose::Verify(args), &args.as_dry_run(), invocation),
        invocation,
    )
}
