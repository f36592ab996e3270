//! `converge resume`, and what other runs keep for it.

pub(super) mod withholding;

use std::collections::{BTreeMap, BTreeSet};

use clap::Args;
use converge_lang::{Diagnostic, Kind, Result};
use converge_project::paths;
use converge_report::{Console, confirm, some_of};
use converge_run::{CommandLine, OwedHandler, Resuming, Runner, Saved, Store, UnknownCommands};

use super::playbook::Purpose;
use crate::arguments::RunArgs;
use crate::context::Context;
use crate::exit::{Exit, Outcome};
use crate::program::{Invocation, Persona};

#[derive(Args)]
pub(crate) struct ResumeArgs {
    /// Forget the unfinished run, and the handlers that never ran
    #[arg(long, exclusive = true)]
    discard: bool,
    /// Run a command again that was cut off, so that its outcome is unknown
    #[arg(long, conflicts_with = "skip_unknown")]
    repeat_unknown: bool,
    /// Take such a command as done
    #[arg(long)]
    skip_unknown: bool,
    /// Go on although `converge exec` or `ansible` has changed a host since, and check all else
    #[arg(long)]
    after_exec: bool,
    /// Go on although the hosts, or what finished tasks used, have changed since
    #[arg(long)]
    force: bool,
    /// More flags for the run, after `--`, such as `-- -e port=8080`
    #[arg(last = true, value_name = "FLAGS")]
    more: Vec<String>,
}

/// The run to continue, and how.
pub(crate) struct Resumed {
    pub saved: Saved,
    store: Store,
    resuming: Resuming,
    /// Without the further flags.
    original: CommandLine,
    /// Whether those leave hosts out, which are then still to be resumed.
    is_narrowed: bool,
}

/// With the further flags added. `None` if the run was only to be forgotten.
pub(crate) fn load(args: &ResumeArgs, console: &Console) -> Result<Option<Resumed>> {
    let nothing = || {
        Diagnostic::new(Kind::NotFound, "there is no run to resume")
            .hint("a run that fails or is interrupted can be resumed from the folder that it was started in")
    };
    let store = Store::here().ok_or_else(nothing)?;
    if args.discard {
        return store.discard().map(|()| None);
    }
    let mut saved = store.load()?.ok_or_else(nothing)?;
    let asked = withholding::ask_again(&saved.command_line.withheld, &args.more, console)?;
    let original = saved.command_line.clone();
    let narrows = |word: &String| {
        ["-l", "--limit", "-t", "--target"].iter().any(|flag| word.starts_with(flag))
    };
    let is_narrowed = args.more.iter().any(narrows);
    saved.command_line.words.extend(asked.into_iter().chain(args.more.iter().cloned()));
    let unknown_commands = match (args.repeat_unknown, args.skip_unknown) {
        (true, _) => UnknownCommands::Repeat,
        (_, true) => UnknownCommands::Skip,
        _ => UnknownCommands::Ask,
    };
    let resuming = Resuming { force: args.force, after_exec: args.after_exec, unknown_commands };
    Ok(Some(Resumed { saved, store, resuming, original, is_narrowed }))
}

/// A playbook run's dealings with the state of its folder.
pub(crate) struct Checkpoint {
    /// As it was given, secrets and all.
    command_line: CommandLine,
    extra_vars: Vec<String>,
    /// That of the run that this one continues, and whether this one leaves hosts of it out.
    resumed: Option<(CommandLine, bool)>,
    /// The handlers that this run has no way to run.
    unpayable: BTreeSet<OwedHandler>,
}

impl Checkpoint {
    pub fn take_up(
        purpose: Purpose,
        id: &str,
        args: &RunArgs,
        invocation: &Invocation,
        runner: &Runner,
        context: &Context,
    ) -> Result<Self> {
        let words = invocation.words.iter().skip(1).map(|word| word.to_string_lossy().into_owned());
        let command_line = match purpose {
            Purpose::Resume(resumed) => resumed.saved.command_line.clone(),
            Purpose::Nested => CommandLine { is_nested: true, ..CommandLine::default() },
            _ => CommandLine { words: words.collect(), ..CommandLine::default() },
        };
        let extra_vars = args.project.extra_vars.clone();
        let resumed = match purpose {
            Purpose::Resume(it) => Some((it.original.clone(), it.is_narrowed)),
            _ => None,
        };
        let mut checkpoint = Self { command_line, extra_vars, resumed, unpayable: BTreeSet::new() };
        let Some(store) = Store::here() else { return Ok(checkpoint) };
        if context.persona == Persona::Ansible {
            checkpoint.unpayable = owed_handlers(context);
            return Ok(checkpoint);
        }
        owe_handlers(args, runner, context);
        match purpose {
            Purpose::Resume(_) if args.check => {
                return Err(Diagnostic::new(Kind::Usage, "a run cannot be resumed as a dry run"));
            }
            Purpose::Resume(Resumed { saved, store, resuming, original, .. }) => {
                withholding::check_given(&saved.command_line.withheld, runner.project())?;
                let ask = |question: &str| context.console.is_attended() && confirm(question);
                let command_line = checkpoint.without_secrets(original, runner);
                runner.resume(store.clone(), saved, command_line, *resuming, ask)?;
            }
            _ if args.check => {}
            _ => runner.keep_checkpoint(
                store,
                id,
                checkpoint.without_secrets(&checkpoint.command_line, runner),
            ),
        }
        Ok(checkpoint)
    }

    pub fn leave(self, outcome: &Outcome, runner: &Runner, context: &Context) {
        // Further flags stay with the run only once it has taken them, and for all its hosts.
        let (command_line, is_narrowed) = match &self.resumed {
            Some((original, is_narrowed)) if *is_narrowed || outcome.is_err() => {
                (original, *is_narrowed)
            }
            _ => (&self.command_line, false),
        };
        let is_over = matches!(outcome, Ok(Exit::Success)) && !is_narrowed;
        match runner.leave_checkpoint(is_over, self.without_secrets(command_line, runner)) {
            // The error says why this try got no further.
            Ok(true) if self.resumed.is_some() && outcome.is_err() => return,
            Ok(true) => {
                let hint = "`converge resume` continues from where each host stopped.";
                return context.console.remark(hint);
            }
            Ok(false) => {}
            Err(error) => context.warnings.warn(error),
        }
        warn_of(self.unpayable.into_iter().chain(runner.owed_handlers()), context);
    }

    fn without_secrets(&self, command_line: &CommandLine, runner: &Runner) -> CommandLine {
        withholding::withhold(command_line.clone(), &self.extra_vars, runner.project())
    }
}

fn owed_handlers(context: &Context) -> BTreeSet<OwedHandler> {
    let owed = Store::here()
        .map(|store| store.owed_handlers().map_err(|error| context.warnings.warn(error)));
    owed.and_then(Result::ok).unwrap_or_default()
}

/// Has the run take up the handlers that earlier ones notified and never got to.
pub(crate) fn owe_handlers(args: &RunArgs, runner: &Runner, context: &Context) {
    let sources = context.inventory_sources(&args.project).into_iter();
    let sources: Vec<_> =
        sources.map(|source| paths::from_argument(&source).display().to_string()).collect();
    runner.owe_handlers(owed_handlers(context), sources.join(", "));
}

fn warn_of(handlers: impl Iterator<Item = OwedHandler>, context: &Context) {
    let mut by_name = BTreeMap::<_, BTreeSet<_>>::new();
    for OwedHandler { host, name, .. } in handlers {
        by_name.entry(name).or_default().insert(host);
    }
    for (name, hosts) in by_name {
        let hosts = some_of(hosts);
        let warning =
            format!("an earlier run notified the handler `{name}`, which never ran on {hosts}");
        let hint = "it runs when its playbook next comes to the task that notified it; \
                    if you have run it yourself, `converge resume --discard` ends this warning";
        context.warnings.warn(Diagnostic::invalid(warning).hint(hint));
    }
}
