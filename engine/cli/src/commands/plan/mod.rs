//! `converge plan`, `converge apply` and `--confirm`: a dry run that is reviewed, and a real run
//! that is held to it.

mod review;
mod show;
mod words;

use std::path::PathBuf;

use clap::{Args, Subcommand};
use converge_lang::{Diagnostic, Kind, Result};
use converge_report::Console;
use converge_run::saved_plan::SavedPlan;
pub(crate) use review::{Intent, Rehearsal, Subject};

use super::playbook::{self, Purpose};
use super::resume::withholding;
use super::salt::{self, SaltArgs};
use super::verify::VerifyArgs;
use crate::arguments::RunArgs;
use crate::exit::{Exit, Outcome};
use crate::program::Invocation;

#[derive(Args)]
#[command(
    subcommand_precedence_over_arg = true,
    mut_arg("fail_on_unknown", |flag| flag.help("Save no plan that has unknown tasks")),
    mut_arg("allow_unknown", |flag| flag.help("With `--detailed-exitcode`, exit with 0 and not 7")),
    after_help = "Examples:\n  converge plan --out site.plan -t web\n  converge plan --out web.plan salt 'web*' state.apply\n  converge apply site.plan"
)]
pub(crate) struct PlanArgs {
    /// Save the plan in this file, for `converge apply`
    #[arg(long, value_name = "FILE", required_unless_present = "show")]
    out: Option<PathBuf>,
    /// Print a saved plan, and contact no host
    #[arg(long, value_name = "FILE", exclusive = true)]
    show: Option<PathBuf>,
    /// Exit as `verify` does, with 6 if anything would change, and not with 0
    #[arg(long)]
    detailed_exitcode: bool,
    #[command(flatten)]
    verify: VerifyArgs,
    #[command(subcommand)]
    states: Option<States>,
}

#[derive(Subcommand)]
enum States {
    /// Plan Salt states. Their flags follow this word
    Salt(Box<SaltArgs>),
}

#[derive(Args)]
pub(crate) struct ApplyArgs {
    /// What `converge plan --out` has saved
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// More flags for the run, such as `--summary FILE` or a vault password
    #[arg(value_name = "FLAGS", trailing_var_arg = true, allow_hyphen_values = true)]
    more: Vec<String>,
}

impl PlanArgs {
    pub fn on_hosts(&self) -> Option<&RunArgs> {
        self.out.as_ref().map(|_| match &self.states {
            Some(States::Salt(salt)) => &salt.run,
            None => &self.verify.playbook.run,
        })
    }
}

pub(crate) fn run(args: &PlanArgs, invocation: &Invocation) -> Outcome {
    let Some(file) = &args.out else {
        let plan = args.show.as_deref().map(SavedPlan::load).transpose()?;
        plan.inspect(|plan| show::print(plan, &invocation.console));
        return Ok(Exit::Success);
    };
    review::make_way(file)?;
    let intent = Intent::Save { file, refuses_unknown: args.verify.fail_on_unknown };
    let exit = match &args.states {
        Some(States::Salt(salt)) if words::has_only_own_before_salt(invocation) => {
            salt::run_for(intent, salt, invocation)?
        }
        Some(_) => {
            return Err(Diagnostic::new(
                Kind::Usage,
                "the flags for the states belong after `salt`",
            )
            .into());
        }
        None => {
            let verify = &args.verify;
            verify.conclude(
                playbook::run_with(
                    Purpose::Verify(verify),
                    intent,
                    &verify.as_dry_run(),
                    invocation,
                ),
                invocation,
            )?
        }
    };
    let is_saved = file.exists() && matches!(exit, Exit::Drift | Exit::Unknown);
    Ok(if is_saved && !args.detailed_exitcode { Exit::Success } else { exit })
}

/// The plan, and the words of the command that applies it.
pub(crate) fn load(args: &ApplyArgs, console: &Console) -> Result<(SavedPlan, Vec<String>)> {
    let plan = SavedPlan::load(&args.file)?;
    let asked = withholding::ask_again(&plan.heading.withheld, &args.more, console)?;
    let words = words::with_more(&plan.heading, asked, &args.more);
    Ok((plan, words))
}
