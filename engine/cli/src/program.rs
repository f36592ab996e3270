//! Which command was asked for: by a subcommand, or by the name that the binary was called by.

use std::convert::identity;
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use converge_report::{Console, RunKind};
use converge_run::ANSIBLE_VERSION;
use converge_run::saved_plan::SavedPlan;

use crate::StarterFile;
use crate::arguments::RunArgs;
use crate::commands::handover::Handover;
use crate::commands::plan::Intent;
use crate::commands::playbook::Purpose;
use crate::commands::{
    blame, compare, completions, doc, enroll, exec, explain, galaxy, init, inventory, journal,
    lint, man, ping, plan, playbook, pull, report, resume, salt, status, vault, verify,
};
use crate::exit::{self, Exit, Outcome};
use crate::recording::{self, EarlySignals};
use crate::supplied::Supplied;

const CLOSING_HELP: &str = "\
Environment:
  CONVERGE_SSH_KEY         A private key to log in with: its content, not a path
  CONVERGE_KNOWN_HOSTS     More lines of known_hosts
  CONVERGE_VAULT_PASSWORD  A vault password
  NO_COLOR                 Print no colours

Exit codes:
  0   Fine
  1   An error, such as a missing file, role or target
  2   A host failed
  4   A host was unreachable, or a file could not be parsed
  6   `verify` found drift, or `compare` a difference
  7   `verify` found none, but could not judge every task that may change a host
  99  Interrupted";

/// Runs Ansible playbooks over SSH, with nothing installed on the hosts.
///
/// With no command it applies a playbook: `converge -t proxmox_sp`.
#[derive(Parser)]
#[command(
    name = "converge",
    version,
    args_conflicts_with_subcommands = true,
    args_override_self = true,
    max_term_width = 100,
    after_long_help = CLOSING_HELP
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    playbook: playbook::PlaybookArgs,
}

#[derive(Subcommand)]
enum Command {
    #[command(skip)]
    Playbook(playbook::PlaybookArgs),
    #[command(skip)]
    Handover(Handover),
    /// Show what a playbook would change, with diffs; exit 6 if anything would, and 7 if that is unknown
    Verify(verify::VerifyArgs),
    /// Do what `verify` does, and save it as a plan
    Plan(Box<plan::PlanArgs>),
    /// Do what a saved plan shows, and nothing else
    Apply(plan::ApplyArgs),
    /// A playbook or Salt's states, with the plan that they are held to.
    #[command(skip)]
    Held(Box<Command>, Box<SavedPlan>),
    /// Run the installed Ansible's dry run and converge's, and list the tasks that differ
    Compare(compare::CompareArgs),
    /// Continue the run that failed or was interrupted here
    Resume(resume::ResumeArgs),
    #[command(skip)]
    Resumed(playbook::PlaybookArgs, resume::Resumed),
    /// Show for each host what was last applied, and what has been edited or is pending
    Status(status::StatusArgs),
    /// Show which run, commit and task last wrote a file, and whether it has been edited since
    Blame(blame::BlameArgs),
    /// List the runs that changed the hosts
    History(journal::HistoryArgs),
    /// Take back what a run did to files and units
    Undo(journal::UndoArgs),
    /// Show a variable's value for a host, and where it comes from
    Explain(explain::ExplainArgs),
    /// Make one HTML page from the events of one or more runs
    Report(report::ReportArgs),
    /// Check that hosts can be logged in to
    Ping(ping::PingArgs),
    /// Run one command or module on hosts
    Exec(exec::ExecArgs),
    /// Fetch a Git repository, and converge this machine with it
    Pull(pull::PullArgs),
    /// Converge new machines: by cloud-init, or once they can be reached
    #[command(subcommand)]
    Enroll(enroll::EnrollCommand),
    /// Apply Salt states, or call one of Salt's functions
    Salt(salt::SaltArgs),
    /// Find what would stop a playbook, without contacting any host
    Lint(lint::LintArgs),
    /// List the modules, or describe one
    Doc(doc::DocArgs),
    /// Show the inventory's hosts, groups and variables
    Inventory(inventory::InventoryArgs),
    /// Encrypt, show and edit secrets
    Vault(vault::VaultCommand),
    /// Install and list roles and collections
    Galaxy(galaxy::GalaxyArgs),
    /// Write a starter repository: a fleet's inventory, playbooks, roles and CI jobs
    Init(init::InitArgs),
    /// Print a script that makes a shell complete commands and flags
    Completions(completions::CompletionsArgs),
    /// Write the manual pages into a folder
    Man(man::ManArgs),
}

/// The name that the binary was called by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Persona {
    Converge,
    /// One of Ansible's commands, through a symbolic link.
    Ansible,
}

/// What every command gets besides its flags.
pub(crate) struct Invocation {
    pub console: Arc<Console>,
    pub persona: Persona,
    pub words: Vec<OsString>,
    pub supplied: Arc<Supplied>,
    pub starter: &'static [StarterFile],
    pub early_signals: EarlySignals,
}

/// Returns the exit code.
pub(crate) fn run(words: Vec<OsString>, supplied: Supplied, starter: &'static [StarterFile]) -> u8 {
    let (persona, parsed) = match as_ansible(&words) {
        Some(parsed) => (Persona::Ansible, parsed),
        None => (Persona::Converge, as_converge(words.clone())),
    };
    let command = match parsed {
        Ok(command) => command,
        Err(usage) => return explain_usage(&usage, persona).code(),
    };
    let (console, early_signals) = Default::default();
    let invocation =
        Invocation { console, persona, words, supplied: supplied.into(), starter, early_signals };
    if persona == Persona::Ansible {
        invocation.console.speak_as_ansible();
    }
    let command = match command.with_saved_run(&invocation.console) {
        Ok(command) => command,
        Err(errors) => return exit::report(&errors, &invocation.console).code(),
    };
    let work = || {
        command.run(&invocation).unwrap_or_else(|errors| exit::report(&errors, &invocation.console))
    };
    match command.on_hosts() {
        Some((kind, args)) => recording::around(work, kind, args, &invocation),
        None => work().code(),
    }
}

/// The commands and flags, for completions and the manual.
pub(crate) fn declaration() -> clap::Command {
    Cli::command()
}

impl Command {
    fn run(&self, invocation: &Invocation) -> Outcome {
        match self {
            Self::Playbook(args) => Ok(playbook::run_for(Purpose::Apply, args, invocation)?.0),
            Self::Resumed(args, resumed) => {
                Ok(playbook::run_for(Purpose::Resume(resumed), args, invocation)?.0)
            }
            Self::Held(command, plan) => command.apply(plan, invocation),
            Self::Resume(_) | Self::Apply(_) => Ok(Exit::Success),
            Self::Plan(args) => plan::run(args, invocation),
            Self::Compare(args) => compare::run(args, invocation),
            Self::Handover(handover) => handover.run(invocation),
            Self::Verify(args) => verify::run(args, invocation),
            Self::Status(args) => status::run(args, invocation),
            Self::Blame(args) => blame::run(args, invocation),
            Self::History(args) => journal::history(args, invocation),
            Self::Undo(args) => journal::undo(args, invocation),
            Self::Explain(args) => explain::run(args, invocation),
            Self::Report(args) => report::run(args, invocation),
            Self::Ping(args) => ping::run(args, invocation),
            Self::Exec(args) => exec::run(args, invocation),
            Self::Pull(args) => pull::run(args, invocation),
            Self::Enroll(args) => enroll::run(args, invocation),
            Self::Salt(args) => salt::run(args, invocation),
            Self::Lint(args) => lint::run(args, invocation),
            Self::Doc(args) => doc::run(args, invocation),
            Self::Inventory(args) => inventory::run(args, invocation),
            Self::Vault(args) => vault::run(args, invocation),
            Self::Galaxy(args) => galaxy::run(args, invocation),
            Self::Init(args) => init::run(args, invocation),
            Self::Completions(args) => completions::run(args, invocation),
            Self::Man(args) => man::run(args),
        }
    }

    fn apply(&self, plan: &SavedPlan, invocation: &Invocation) -> Outcome {
        let intent = Intent::Apply(plan);
        match self {
            Self::Playbook(args) => {
                Ok(playbook::run_with(Purpose::Nested, intent, args, invocation)?.0)
            }
            Self::Salt(args) => salt::run_for(intent, args, invocation),
            _ => Err(converge_lang::Diagnostic::invalid(
                "the plan is for neither playbooks nor states",
            )
            .into()),
        }
    }

    /// `resume` becomes the command that it continues, unless it only had to forget that, and
    /// `apply` the one that was planned.
    fn with_saved_run(self, console: &Console) -> Outcome<Self> {
        match &self {
            Self::Apply(args) => {
                let (plan, words) = plan::load(args, console)?;
                Ok(Self::Held(Box::new(from_saved(&words)?), Box::new(plan)))
            }
            Self::Resume(args) => {
                let Some(resumed) = resume::load(args, console)? else { return Ok(self) };
                match from_saved(&resumed.saved.command_line.words)? {
                    Self::Playbook(args) => Ok(Self::Resumed(args, resumed)),
                    _ => Err(converge_lang::Diagnostic::invalid("the run cannot take these flags")
                        .into()),
                }
            }
            _ => Ok(self),
        }
    }

    /// `Some` for the commands that work on hosts.
    fn on_hosts(&self) -> Option<(RunKind, &RunArgs)> {
        match self {
            Self::Playbook(args) | Self::Resumed(args, _) => Some((RunKind::Apply, &args.run)),
            Self::Verify(args) => Some((RunKind::Verify, &args.playbook.run)),
            Self::Plan(args) => args.on_hosts().map(|args| (RunKind::Verify, args)),
            Self::Held(command, _) => command.on_hosts(),
            Self::Status(args) => Some((RunKind::Status, &args.run)),
            Self::Blame(args) => Some((RunKind::Blame, &args.run)),
            Self::History(args) => Some((RunKind::History, &args.run)),
            Self::Undo(args) => Some((RunKind::Undo, &args.run)),
            Self::Ping(args) => Some((RunKind::Ping, &args.run)),
            Self::Salt(args) => Some((RunKind::Apply, &args.run)),
            Self::Exec(args) => Some((RunKind::Exec, &args.run)),
            Self::Enroll(args) => args.on_hosts().map(|args| (RunKind::Apply, args)),
            _ => None,
        }
    }
}

fn from_saved(words: &[String]) -> Result<Command, converge_lang::Diagnostic> {
    let words =
        ["converge"].into_iter().chain(words.iter().map(String::as_str)).map(OsString::from);
    as_converge(words.collect()).map_err(|usage| {
        let usage = usage.to_string();
        let problem = usage.lines().next().unwrap_or_default().trim_start_matches("error: ");
        converge_lang::Diagnostic::invalid(format!("the run cannot take these flags: {problem}"))
    })
}

fn explain_usage(usage: &clap::Error, persona: Persona) -> Exit {
    let _ = usage.print();
    match persona {
        _ if !usage.use_stderr() => Exit::Success,
        // Python's argument parser exits with 2.
        Persona::Ansible => Exit::HostFailed,
        Persona::Converge => Exit::Error,
    }
}

/// `None` unless the binary was called by the name of one of Ansible's commands.
fn as_ansible(words: &[OsString]) -> Option<clap::error::Result<Command>> {
    if let Some(handover) = Handover::of(words) {
        return Some(Ok(Command::Handover(handover)));
    }
    Some(match Path::new(words.first()?).file_name()?.to_str()? {
        "ansible-playbook" => {
            drop_in("ansible-playbook", words, playbook::as_ansible).map(Command::Playbook)
        }
        "ansible" => drop_in("ansible", words, exec::as_ansible).map(Command::Exec),
        "ansible-galaxy" => drop_in("ansible-galaxy", words, identity).map(Command::Galaxy),
        "ansible-inventory" => {
            drop_in("ansible-inventory", words, identity).map(Command::Inventory)
        }
        "ansible-pull" => drop_in::<pull::AnsiblePullArgs>(
            "ansible-pull",
            words,
            converge_bootstrap::pull::as_ansible,
        )
        .map(|args| Command::Pull(args.into())),
        "ansible-vault" => drop_in("ansible-vault", words, identity).map(Command::Vault),
        _ => return None,
    })
}

/// A first word that is no file, and nearly a command, would else be taken for a playbook.
fn check_spelling(words: &[OsString]) -> clap::error::Result<()> {
    let is_bare = |word: &&str| {
        !word.starts_with('-') && !word.contains(['.', '/']) && !Path::new(word).exists()
    };
    let Some(word) = words.get(1).and_then(|word| word.to_str()).filter(is_bare) else {
        return Ok(());
    };
    let program = Cli::command();
    let names = || program.get_subcommands().map(clap::Command::get_name);
    match converge_lang::diagnostic::nearest(word, names()).first() {
        Some(meant) if word != "help" && !names().any(|name| name == word) => {
            Err(clap::Error::raw(
                clap::error::ErrorKind::InvalidSubcommand,
                format!(
                    "there is no command or playbook `{word}`\n  = hint: did you mean `converge {meant}`?\n"
                ),
            ))
        }
        _ => Ok(()),
    }
}

fn as_converge(mut words: Vec<OsString>) -> clap::error::Result<Command> {
    check_spelling(&words)?;
    let cli = Cli::try_parse_from(&words)?;
    // In `converge -t web verify` the command was taken for a playbook.
    let is_command = |name: &&String| {
        Cli::command().find_subcommand(name).is_some() && !Path::new(name).is_file()
    };
    let misplaced = cli.playbook.playbooks.first().filter(is_command);
    if let Some(index) =
        misplaced.and_then(|name| words.iter().rposition(|word| word == name.as_str()))
    {
        words[1..=index].rotate_right(1);
        return Cli::try_parse_from(words).map(Cli::into_command);
    }
    Ok(cli.into_command())
}

impl Cli {
    fn into_command(self) -> Command {
        self.command.unwrap_or(Command::Playbook(self.playbook))
    }
}

/// Parses a command's flags under Ansible's name for it, after `adapt` has made them Ansible's.
fn drop_in<A: Args + FromArgMatches>(
    name: &'static str,
    words: &[OsString],
    adapt: fn(clap::Command) -> clap::Command,
) -> clap::error::Result<A> {
    let (major, minor, revision) = ANSIBLE_VERSION;
    let version =
        format!("[core {major}.{minor}.{revision}]\n  converge {}", env!("CARGO_PKG_VERSION"));
    let command = adapt(A::augment_args(clap::Command::new(name)));
    let command = command.version(version).infer_long_args(true).args_override_self(true);
    A::from_arg_matches(&command.try_get_matches_from(words)?)
}
