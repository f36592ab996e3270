//! `converge [PLAYBOOK...]` and `ansible-playbook`.

mod consent;
mod listings;
mod missing;
mod preflight;
mod rehearsing;

use std::path::Path;
use std::sync::Arc;

use clap::Args;
use converge_lang::{Diagnostic, Kind, Result};
use converge_project::playbook::{Playbook, Project, TagFilter};
use converge_report::{Format, Reporter};
use converge_run::{LedgerKind, Options, Recap, Runner};

use super::plan::{Intent, Rehearsal};
use super::resume;
use super::verify::VerifyArgs;
use crate::arguments::RunArgs;
use crate::context::Context;
use crate::exit::{Exit, Outcome};
use crate::launch::{self, Changing};
use crate::origin;
use crate::program::{Invocation, Persona};

const USUAL_PLAYBOOKS: [&str; 4] =
    ["playbooks/site.yaml", "playbooks/site.yml", "site.yaml", "site.yml"];

#[derive(Args, Clone, Default)]
pub(crate) struct PlaybookArgs {
    /// The playbooks to run, in order [default: playbooks/site.yaml, then site.yaml]
    #[arg(value_name = "PLAYBOOK")]
    pub playbooks: Vec<String>,
    #[command(flatten)]
    pub run: RunArgs,
    #[command(flatten)]
    choice: TaskChoice,
    /// Apply, apply again, and fail if that changes anything
    #[arg(long, conflicts_with = "check", help_heading = "Running")]
    twice: bool,
    /// Show what would change, ask, and then apply exactly that
    #[arg(long, conflicts_with_all = ["check", "step", "output", "junit", "summary", "html"], help_heading = "Running")]
    confirm: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Purpose<'a> {
    Apply,
    /// As a part of another command, whose words `resume` could not replay.
    Nested,
    Verify(&'a VerifyArgs),
    Resume(&'a resume::Resumed),
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Choosing tasks")]
struct TaskChoice {
    /// Run only the tasks with one of these tags
    #[arg(long, value_name = "TAGS", value_delimiter = ',')]
    tags: Vec<String>,
    /// Leave out the tasks with one of these tags
    #[arg(long, value_name = "TAGS", value_delimiter = ',')]
    skip_tags: Vec<String>,
    /// Skip everything before the task of this name
    #[arg(long, value_name = "NAME")]
    start_at_task: Option<String>,
    /// Ask before each task
    #[arg(long)]
    step: bool,
    /// Run notified handlers even on hosts that failed
    #[arg(long)]
    force_handlers: bool,
    /// Load the playbooks, and stop
    #[arg(long)]
    syntax_check: bool,
    /// List the tasks that would run, and stop
    #[arg(long)]
    list_tasks: bool,
    /// List the tags, and stop
    #[arg(long)]
    list_tags: bool,
}

impl PlaybookArgs {
    /// Refuses the flags that list, ask or report, for a command that has no use for them.
    pub fn check_is_plain_run(&self, command: &str) -> Result<()> {
        let has_other = listings::Wanted::from(self).is_any() || self.choice.step || self.confirm;
        if has_other || self.run.reports.destinations().is_some() {
            let message = format!("`{command}` takes no flag that lists, asks or writes a report");
            return Err(Diagnostic::new(Kind::Usage, message));
        }
        Ok(())
    }

    /// The flags that choose tasks, variables and logins, as `ansible-playbook` takes them.
    pub fn ansible_words(&self) -> Vec<String> {
        let TaskChoice { tags, skip_tags, start_at_task, force_handlers, .. } = &self.choice;
        let mut words = self.run.ansible_words();
        words.extend(tags.iter().map(|tag| format!("--tags={tag}")));
        words.extend(skip_tags.iter().map(|tag| format!("--skip-tags={tag}")));
        words.extend(start_at_task.iter().map(|name| format!("--start-at-task={name}")));
        words.extend(force_handlers.then(|| "--force-handlers".into()));
        words
    }
}

/// There, `-t` means tags and a playbook must be named.
pub(crate) fn as_ansible(command: clap::Command) -> clap::Command {
    command
        .about("Runs playbooks. This is converge, under Ansible's name.")
        .mut_arg("target", |target| target.short(None).long("converge-target").hide(true))
        .mut_arg("tags", |tags| tags.short('t'))
        .mut_arg("playbooks", |playbooks| {
            playbooks.required(true).help("The playbooks to run, in order")
        })
}

pub(crate) fn run_for(
    purpose: Purpose,
    args: &PlaybookArgs,
    invocation: &Invocation,
) -> Outcome<(Exit, Recap)> {
    match args.confirm {
        true if args.run.check => Err(Diagnostic::new(
            Kind::Usage,
            "`--confirm` applies a playbook, which a dry run does not",
        )
        .into()),
        true => run_with(Purpose::Nested, Intent::confirm(invocation)?, args, invocation),
        false => run_with(purpose, Intent::Run, args, invocation),
    }
}

pub(crate) fn run_with(
    purpose: Purpose,
    intent: Intent,
    args: &PlaybookArgs,
    invocation: &Invocation,
) -> Outcome<(Exit, Recap)> {
    let mut context = Context::for_run(invocation, &args.run)?;
    context.settings.force_handlers |= args.choice.force_handlers;
    let mut options = options(args, &context)?;
    if let Purpose::Verify(verify) = purpose {
        verify.amend(&mut options);
    }
    let listing = listings::Wanted::from(args);
    if listing.is_any() {
        args.run.reports.check_allows_listing()?;
    } else {
        preflight::check_steps_can_be_asked(&options, &context)?;
        context.add_passwords(&mut options)?;
    }
    let project = context.targeted_project(&args.run)?;
    let (playbooks, inventory) =
        match (load(&args.playbooks, &project), context.inventory(&args.run.project, &project)) {
            (Ok(playbooks), Ok(inventory)) => (playbooks, inventory),
            (playbooks, inventory) => {
                return Err(inventory.err().into_iter().chain(playbooks.err()).flatten().collect());
            }
        };
    let id =
        context.record_changes(&mut options, &args.run, changing(purpose, args, &playbooks))?;
    preflight::check_target_is_no_tag(args, invocation, &playbooks)?;
    launch::check_limits(&args.run, &inventory)?;
    let format = format(args, &context, &options);
    options.streams |= format == Format::Live;
    let display = context.display(&args.run).with_extra_vars(&project)?;
    let mut reporter = Reporter::new(context.console.clone(), format, display);
    if !listing.is_any() {
        reporter = reporter.with_callbacks(&project, &options, &args.playbooks);
    }
    reporter = reporter.with_profile(args.run.profile);
    if options.verifies {
        reporter = reporter.with_dry_run_summary();
    }
    let kept = intent.rehearses().then(|| inventory.clone());
    let runner = Runner::new(project.clone(), inventory, options.clone(), Arc::new(reporter))?;
    runner.aim(&playbooks);
    if args.choice.syntax_check {
        preflight::check_modules_exist(&context, &playbooks, &runner, &options.tags)?;
    }
    if listing.is_any() {
        listings::print(listing, &playbooks, &runner, &options.tags, &context.console)?;
        return Ok((Exit::Success, Recap::default()));
    }
    preflight::check(args, &context, &playbooks, &runner, &options)?;
    if matches!(purpose, Purpose::Apply) {
        consent::ask(args, &options, &context, &playbooks, &runner)?;
    }
    let (context, project, extra_vars) = (&context, &project, &args.run.project.extra_vars);
    let subject =
        &rehearsing::Loaded { args, context, project, playbooks: &playbooks, inventory: kept };
    let rehearsal =
        Rehearsal { intent, subject, project, context, invocation, options: &options, extra_vars };
    let exit = rehearsal.around(&runner, || {
        let checkpoint =
            resume::Checkpoint::take_up(purpose, &id, &args.run, invocation, &runner, context)?;
        let outcome = launch::drive(&runner, &playbooks, context);
        checkpoint.leave(&outcome, &runner, context);
        outcome
    })?;
    Ok((exit, runner.recap()))
}

fn changing(purpose: Purpose, args: &PlaybookArgs, playbooks: &[Playbook]) -> Changing {
    let names: Vec<_> = playbooks.iter().map(|playbook| &*playbook.name).collect();
    let TaskChoice { tags, skip_tags, start_at_task, .. } = &args.choice;
    let arguments = [
        origin::flag("--tags", tags),
        origin::flag("--skip-tags", skip_tags),
        origin::flag("--start-at-task", start_at_task),
    ];
    let (arguments, source) = (arguments.concat(), names.first().map(Into::into));
    let id =
        if let Purpose::Resume(resumed) = purpose { Some(resumed.saved.id.clone()) } else { None };
    Changing { id, arguments, source, ..Changing::new(LedgerKind::Playbook, names.join(" ")) }
}

pub(crate) fn options(args: &PlaybookArgs, context: &Context) -> Result<Options> {
    if args.twice && args.run.check {
        return Err(Diagnostic::new(
            Kind::Usage,
            "`--twice` applies a playbook, which a dry run does not",
        ));
    }
    let (choice, settings) = (&args.choice, &context.settings);
    let joined = |flags: &[String], set: &[String]| {
        set.iter().chain(flags).map(|tag| tag.trim().to_owned()).collect()
    };
    Ok(Options {
        tags: TagFilter::new(
            joined(&choice.tags, &settings.tags_run),
            joined(&choice.skip_tags, &settings.tags_skip),
        ),
        start_at_task: choice.start_at_task.clone(),
        step: choice.step,
        twice: args.twice,
        ..context.options(&args.run)
    })
}

fn format(args: &PlaybookArgs, context: &Context, options: &Options) -> Format {
    let is_live = context.persona == Persona::Converge && options.verbosity == 0 && !options.step;
    if args.run.reports.brief || (is_live && context.console.is_interactive()) {
        Format::Live
    } else {
        Format::Plain
    }
}

/// Loads them all, so that the mistakes of all are reported together.
pub(crate) fn load(names: &[String], project: &Project) -> Outcome<Vec<Playbook>> {
    let names = if names.is_empty() { vec![usual_playbook(project)?] } else { names.to_vec() };
    let (mut playbooks, mut errors) = (Vec::new(), Vec::new());
    for name in &names {
        match project.load_playbook(name) {
            Ok(playbook) => playbooks.push(playbook),
            Err(found) => errors.extend(found),
        }
    }
    if errors.is_empty() { Ok(playbooks) } else { Err(errors) }
}

pub(crate) fn usual_playbook(project: &Project) -> Result<String> {
    let configured =
        project.settings.playbook.as_ref().map(|path| path.to_string_lossy().into_owned());
    let usual = USUAL_PLAYBOOKS
        .iter()
        .find(|path| Path::new(path).is_file())
        .map(|path| (*path).to_owned());
    configured.or(usual).ok_or_else(|| {
        Diagnostic::new(
            Kind::Usage,
            "no playbook was named, and there is no `playbooks/site.yaml` or `site.yaml` here",
        )
        .hint(
            "name one, or set `playbook` in `converge.yaml`; `converge --help` lists the commands",
        )
    })
}
