//! `converge salt`: Salt's command line, as `salt-ssh` has it or, with `--local`, as `salt-call`.

mod arguments;
mod batch;
mod highstate;
mod hosts;
mod nested;
mod output;

use std::sync::Arc;

pub(crate) use arguments::SaltArgs;
use batch::Batch;
use converge_lang::{Diagnostic, Kind, Result};
use converge_project::HostName;
use converge_report::{Format, Reporter};
use converge_run::{LedgerKind, Options, Runner};
use converge_salt::{Call, Fleet, Reply, Salt, Target};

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

/// Salt exits with 1 whatever went wrong.
pub(crate) fn run(args: &SaltArgs, invocation: &Invocation) -> Outcome {
    perform(args, invocation).or_else(|errors| {
        exit::report(&errors, &invocation.console);
        Ok(Exit::Error)
    })
}

fn perform(args: &SaltArgs, invocation: &Invocation) -> Outcome {
    let context = Context::for_run(invocation, &args.run)?;
    let (target, mut call) = args.request()?;
    let mut settings = args.settings(&call)?;
    call.is_test |= settings.asks_for_test(&call);
    let presentation = args.presentation.with_defaults(&settings)?;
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
    let reporter =
        Reporter::new(context.console.clone(), Format::Silent, context.display(&args.run));
    let runner = Runner::new(
        project,
        inventory,
        options,
        Arc::new(reporter.with_profile(args.run.profile)),
    )?;
    launch::drive_work(&runner, &context, async {
        let replies = job.run(&runner, candidates, args).await?;
        output::print(&replies, &presentation, &context.console)?;
        match () {
            () if replies.iter().any(|(_, reply)| reply.was_interrupted) => Ok(Exit::Interrupted),
            () if replies.is_empty() => Err(hosts::no_match(&job.target).into()),
            () if replies.iter().any(|(_, reply)| reply.has_failed) => Ok(Exit::Error),
            () => Ok(Exit::Success),
        }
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
            context.record_changes(
                &mut options,
                &args.run,
                Changing::new(kind, format!("salt {}", call.function)),
            )?;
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
