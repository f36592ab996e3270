//! `converge salt`: Salt's command line, as `salt-ssh` has it or, with `--local`, as `salt-call`.

mod arguments;
mod batch;
mod highstate;
mod hosts;
mod nested;
mod output;
mod rehearsing;

use std::sync::Arc;

pub(crate) use arguments::SaltArgs;
use batch::Batch;
use converge_lang::{Diagnostic, Kind, Result};
use converge_project::HostName;

use converge_run::{LedgerKind, Options, Runner};
use converge_salt::{Call, Fleet, Reply, Salt, Target};

use super::plan::{Intent, Rehearsal};
use crate::context::Context;
use crate::exit::{self, Exit, Outcome};
use crate::launch::{self, Changing};
use crate::program::Invocation;

/// All that each host's thread needs.
struct Job {
    call: Call,
    target: Target,
    salt: Arc<Salt>,
    fleet: Arc<Fleet>,
}

pub(crate) fn run(args: &SaltArgs, invocation: &Invocation) -> Outcome {
    run_for(if args.confirm { Intent::confirm(invocation)? } else { Intent::Run }, args, invocation)
}

/// Salt exits with 1 whatever went wrong.
pub(crate) fn run_for(intent: Intent, args: &SaltArgs, invocation: &Invocation) -> Outcome {
    perform(intent, args, invocation).or_else(|errors| {
        exit::report(&errors, &invocation.console);
        Ok(Exit::Error)
    })
}

fn perform(intent: Intent, args: &SaltArgs, invocation: &Invocation) -> Outcome {
    let context = Context::for_run(invocation, &args.run)?;
    let (target, mut call) = args.request()?;
    let mut settings = args.settings(&call)?;
    call.is_test |= settings.asks_for_test(&call) || matches!(intent, Intent::Save { .. });
    if !matches!(intent, Intent::Run) && !call.runs_states() {
        return Err(Diagnostic::new(
            Kind::Usage,
            format!("only states have a plan, and `{}` runs none", call.function),
        )
        .into());
    }
    let presentation = args.presentation.brief(args.run.reports.brief).with_defaults(&settings)?;
    if args.run.reports.stream {
        context.warnings.warn(Diagnostic::invalid("`--stream` has no effect on Salt's output"));
    }

    let project = context.targeted_project(&args.run)?;
    let (inventory, fleet) = hosts::inventory(args, &context, &project, &mut settings)?;
    let candidates = hosts::candidates(args, &inventory, &target)?;
    if args.run.list_hosts {
        return hosts::list(&candidates, &target, &context);
    }
    let job = Arc::new(Job { call, target, salt: Salt::new(settings, &project.engine)?, fleet });
    let options = job.options(args, &context)?;
    let (context, project, extra_vars) = (&context, &project, &args.run.project.extra_vars);
    let subject =
        &rehearsing::Loaded { args, context, project, inventory, candidates, job, presentation };
    let runner = subject.runner(options.clone(), None)?;
    let rehearsal =
        Rehearsal { intent, subject, project, context, invocation, options: &options, extra_vars };
    rehearsal.around(&runner, || {
        launch::drive_work(&runner, context, subject.perform(&subject.job, &runner, true))
    })
}

impl Job {
    fn options(&self, args: &SaltArgs, context: &Context) -> Result<Options> {
        let Self { call, salt, .. } = self;
        call.check(salt)?;
        let (acts, may_change) = (call.acts(salt), call.may_change(salt));
        if acts && args.run.check {
            return Err(Diagnostic::new(
                Kind::Usage,
                format!("`{}` has no dry run", call.function),
            ));
        }
        let usual = context.options(&args.run);
        let mut options = Options {
            check: call.is_test && !acts,
            locks: usual.locks && may_change,
            reports_values: true,
            ..usual
        };
        if may_change {
            let kind = if acts { LedgerKind::AdHoc } else { LedgerKind::Playbook };
            let run = Changing {
                arguments: if call.runs_states() { args.for_journal() } else { Vec::new() },
                source: salt.first_root(call.env.as_deref()).filter(|_| !acts),
                ..Changing::new(kind, format!("salt {}", call.function))
            };
            context.record_changes(&mut options, &args.run, run)?;
        }
        context.add_passwords(&mut options)?;
        Ok(options)
    }

    async fn run(
        self: &Arc<Self>,
        runner: &Arc<Runner>,
        mut hosts: Vec<HostName>,
        args: &SaltArgs,
    ) -> Result<Vec<(HostName, Reply)>> {
        // A share is one of the hosts that match, which only they can tell.
        if args.batch_size.is_some() && self.target.needs_host() {
            let job = self.clone();
            let answers = runner.on_each(&hosts, None, move |host| {
                job.call.is_for(&job.salt, host, &job.fleet, &job.target)
            });
            hosts = answers
                .await?
                .into_iter()
                .filter_map(|(host, matches)| matches.then_some(host))
                .collect();
        }
        let (job, batch) = (self.clone(), Batch::new(args, hosts.len()));
        let work = move |host| {
            batch.turn(host, |host| job.call.perform(&job.salt, host, &job.fleet, &job.target))
        };
        let limit = args.batch_size.map(|size| size.of(hosts.len()));
        let replies = runner.run_direct(&self.call.function, &hosts, limit, work).await?;
        Ok(replies.into_iter().filter_map(|(host, reply)| Some((host, reply?))).collect())
    }
}
