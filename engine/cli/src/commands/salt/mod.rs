//! `converge salt`: Salt's command line, as `salt-ssh` has it or, with `--local`, as `salt-call`.

mod hosts;
mod nested;
mod output;

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use converge_lang::{Diagnostic, Kind, Result};
use converge_report::{Format, Reporter};
use converge_run::{LedgerKind, Options, Runner};
use converge_salt::{Call, Salt, Settings, Target};
use output::Outputter;

use crate::arguments::RunArgs;
use crate::context::Context;
use crate::exit::{self, Exit, Outcome};
use crate::launch::{self, Changing};
use crate::program::Invocation;

#[derive(Args)]
#[command(
    mut_arg("check", |check| check.short(None)),
    mut_arg("connection", |connection| connection.short(None)),
    after_help = "Examples:\n  converge salt 'web*' state.apply nginx test=True\n  converge salt --local --file-root salt state.highstate"
)]
pub(crate) struct SaltArgs {
    /// The target unless `--local` is given, the function, and its arguments
    #[arg(required = true, value_name = "TARGET FUNCTION ARGUMENT")]
    words: Vec<String>,
    /// Work on this machine, as `salt-call --local` does
    #[arg(long, conflicts_with_all = ["matcher", "roster_file"])]
    local: bool,
    /// A folder or Git URL of states, perhaps behind `ENV=`; the first has precedence [default: /srv/salt]
    #[arg(long, value_name = "ROOT")]
    file_root: Vec<String>,
    /// The same for the pillar [default: /srv/pillar]
    #[arg(long, value_name = "ROOT")]
    pillar_root: Vec<String>,
    /// The folder of `master`, `roster`, `minion`, `minion_id` and `grains` [default: /etc/salt]
    #[arg(short, long, value_name = "FOLDER")]
    config_dir: Option<PathBuf>,
    /// Take the hosts from this salt-ssh roster
    #[arg(long, value_name = "FILE", conflicts_with = "inventory")]
    roster_file: Option<PathBuf>,
    /// This machine's id
    #[arg(long, requires = "local")]
    id: Option<String>,
    /// The form of the results [default: highstate for states, and nested for the rest]
    #[arg(long, value_name = "FORMAT", value_enum, conflicts_with = "output")]
    out: Option<Outputter>,
    #[command(flatten)]
    matcher: Matcher,
    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(Args)]
#[group(id = "matcher", multiple = false)]
struct Matcher {
    /// The target is `GRAIN:GLOB`
    #[arg(short = 'G', long)]
    grain: bool,
    /// The target is `GRAIN:EXPRESSION`
    #[arg(short = 'P', long)]
    grain_pcre: bool,
    /// The target is `PILLAR:GLOB`
    #[arg(short = 'I', long)]
    pillar: bool,
    /// The target is a compound, such as `web* and G@os:Debian`
    #[arg(short = 'C', long)]
    compound: bool,
    /// The target is a regular expression
    #[arg(short = 'E', long)]
    pcre: bool,
    /// The target is names with commas between them
    #[arg(short = 'L', long)]
    list: bool,
    /// The target is a nodegroup, or a group of the inventory
    #[arg(short = 'N', long)]
    nodegroup: bool,
}

impl Matcher {
    fn name(&self) -> &'static str {
        let flags = [
            (self.grain, "grain"),
            (self.grain_pcre, "grain_pcre"),
            (self.pillar, "pillar"),
            (self.compound, "compound"),
            (self.pcre, "pcre"),
            (self.list, "list"),
            (self.nodegroup, "nodegroup"),
        ];
        flags.iter().find(|(is_set, _)| *is_set).map_or("glob", |(_, name)| name)
    }
}

impl SaltArgs {
    fn request(&self) -> Result<(Target, Call)> {
        let (expression, function, arguments) = match (self.local, &self.words[..]) {
            (true, [function, arguments @ ..]) => ("*", function, arguments),
            (false, [target, function, arguments @ ..]) => (&**target, function, arguments),
            _ => {
                let error = Diagnostic::new(Kind::Usage, "a target and a function are needed");
                return Err(error
                    .hint("write `converge salt '*' test.ping`, or `--local` for this machine"));
            }
        };
        let mut call = Call::parse(function, arguments)?;
        if self.run.check && function.starts_with("cmd.") {
            return Err(Diagnostic::new(Kind::Usage, format!("`{function}` has no dry run")));
        }
        call.is_test |= self.run.check;
        Ok((Target { matcher: self.matcher.name().into(), expression: expression.into() }, call))
    }

    fn folder(&self) -> PathBuf {
        self.config_dir.clone().unwrap_or("/etc/salt".into())
    }

    fn settings(&self) -> Result<Settings> {
        if let Some(folder) = self.config_dir.as_ref().filter(|folder| !folder.is_dir()) {
            return Err(Diagnostic::new(
                Kind::NotFound,
                format!("there is no folder `{}`", folder.display()),
            ));
        }
        let mut settings = Settings::load(&self.folder(), self.local)?;
        settings.set_roots("file_roots", &self.file_root)?;
        settings.set_roots("pillar_roots", &self.pillar_root)?;
        if let Some(id) = &self.id {
            settings.set("id", id);
        }
        Ok(settings)
    }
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
    let ((target, mut call), mut settings) = (args.request()?, args.settings()?);
    call.is_test |= settings.asks_for_test(&call);
    let usual = context.options(&args.run);
    let mut options = Options {
        check: call.is_test,
        locks: usual.locks && call.may_change(),
        reports_values: true,
        ..usual
    };
    if call.may_change() {
        let is_state = call.function.starts_with("state.");
        let kind = if is_state { LedgerKind::Playbook } else { LedgerKind::AdHoc };
        let run = Changing::new(kind, format!("salt {}", call.function));
        context.record_changes(&mut options, &args.run, run)?;
    }
    if args.run.reports.stream {
        context.warnings.warn(Diagnostic::invalid("`--stream` has no effect on Salt's output"));
    }
    let project = context.targeted_project(&args.run)?;
    let (inventory, identities) = hosts::inventory(args, &context, &project, &mut settings)?;
    let candidates = hosts::candidates(args, &inventory, &target)?;
    if args.run.list_hosts {
        return hosts::list(&candidates, &target, &context);
    }
    context.add_passwords(&mut options)?;
    let salt = Salt::new(settings, &project.engine)?;
    let reporter =
        Reporter::new(context.console.clone(), Format::Silent, context.display(&args.run));
    let runner = Runner::new(
        project,
        inventory,
        options,
        Arc::new(reporter.with_profile(args.run.profile)),
    )?;
    let nothing = hosts::no_match(&target);
    let title = call.function.clone();
    let work = move |host: converge_run::Direct| {
        let identity = identities.get(&**host.host()).cloned().unwrap_or_default();
        call.perform(&salt, host, &identity, &target)
    };
    launch::drive_work(&runner, &context, async {
        let replies = runner.run_direct(&title, &candidates, work).await?;
        let replies: Vec<_> =
            replies.into_iter().filter_map(|(host, reply)| Some((host, reply?))).collect();
        output::print(&replies, args.out, &context.console)?;
        match () {
            () if replies.iter().any(|(_, reply)| reply.was_interrupted) => Ok(Exit::Interrupted),
            () if replies.is_empty() => Err(nothing.into()),
            () if replies.iter().any(|(_, reply)| reply.has_failed) => Ok(Exit::Error),
            () => Ok(Exit::Success),
        }
    })
}
