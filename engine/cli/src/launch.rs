//! What every command that works on hosts does: prepare a runner, and drive it to its end.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use converge_host::journal;
use converge_lang::secrets::hide;
use converge_lang::{Diagnostic, Kind, Node, NodeMap, Result};
use converge_project::playbook::{Playbook, Project, TagFilter};
use converge_project::{HostName, Inventory, secrets};
use converge_report::Display;
use converge_run::{Journaling, Ledger, LedgerKind, Options, Runner, UnknownPolicy};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use signal_hook::consts::{SIGINT, SIGTERM};
use tokio::runtime::{Builder, Runtime};
use tokio::signal::unix::{SignalKind, signal};

use crate::STACK_SIZE;
use crate::arguments::RunArgs;
use crate::context::Context;
use crate::exit::{Exit, Outcome};
use crate::origin;
use crate::program::{Invocation, Persona};

const MANY_FILES: u64 = 65_536;

/// A run that may change hosts.
pub(crate) struct Changing {
    pub kind: LedgerKind,
    /// What the journal says that it was.
    pub command: String,
    /// That of a run to go on with.
    pub id: Option<String>,
    /// The command's own, for the journal. None may be a secret.
    pub arguments: Vec<String>,
    /// The playbook or the root of states, whose repository's commit the journal gets.
    pub source: Option<PathBuf>,
}

impl Changing {
    pub fn new(kind: LedgerKind, command: impl Into<String>) -> Self {
        Self { kind, command: command.into(), id: None, arguments: Vec::new(), source: None }
    }
}

impl Context {
    pub fn for_run(invocation: &Invocation, args: &RunArgs) -> Result<Self> {
        let mut context = Self::new(invocation, &args.project)?;
        args.amend(&mut context.settings);
        context.supplied.hand_to_ssh()?;
        if args.show_secrets {
            converge_lang::secrets::show();
        }
        if args.diff {
            converge_lang::secrets::show_private_files();
        }
        if args.list_hosts {
            args.reports.check_allows_listing()?;
        }
        if args.login.sftp_extra_args.is_some() {
            let warning =
                "options for `sftp` and `scp` have no effect: files travel through the shell";
            context.warnings.warn(Diagnostic::invalid(warning));
        }
        Ok(context)
    }

    /// The project, with `target` among its variables.
    pub fn targeted_project(&self, args: &RunArgs) -> Result<Arc<Project>> {
        let mut project = self.project(&args.project)?;
        let mut base_vars = NodeMap::new();
        if let Some(target) = &args.target {
            base_vars.set("target", Node::data(target));
        }
        project.base_vars = Arc::new(base_vars);
        Ok(Arc::new(project))
    }

    /// The options that all these commands share, without passwords.
    pub fn options(&self, args: &RunArgs) -> Options {
        let usual_forks = if self.persona == Persona::Ansible { 5 } else { 256 };
        Options {
            check: args.check,
            verifies: false,
            unknowns: UnknownPolicy::default(),
            runs_probes: false,
            forces_check: false,
            twice: false,
            streams: args.reports.stream,
            journal: None,
            ledger: None,
            diff: self.settings.diff_always,
            no_diff: args.no_diff,
            verbosity: self.settings.verbosity,
            forks: self.settings.forks.unwrap_or(usual_forks),
            keeps_host_order: self.settings.forks.is_some() || self.persona == Persona::Ansible,
            tags: TagFilter::new(self.settings.tags_run.clone(), self.settings.tags_skip.clone()),
            limits: args.project.limit.iter().filter(|limit| !limit.is_empty()).cloned().collect(),
            target: args.target.clone().filter(|target| !target.is_empty()),
            start_at_task: None,
            step: false,
            flush_cache: args.project.flush_cache,
            locks: self.persona == Persona::Converge && !args.check && !args.no_lock,
            prefetches: !args.no_lookahead,
            slice: args.slice,
            reports_values: false,
            connection_password: None,
            become_password: None,
        }
    }

    /// Makes a run that may change hosts leave a record of that. Returns its id.
    pub fn record_changes(
        &self,
        options: &mut Options,
        args: &RunArgs,
        run: Changing,
    ) -> Result<String> {
        let Changing { kind, command, id, mut arguments, source } = run;
        let id = id
            .map_or_else(journal::Run::new_id, Ok)
            .map_err(|error| Diagnostic::invalid(error.to_string()))?;
        if args.check && kind != LedgerKind::Undo {
            return Ok(id);
        }
        options.ledger = Ledger::new(id.clone(), kind, command.clone()).map(Arc::new);
        let is_wanted = args.journal || self.persona == Persona::Converge && !args.no_journal;
        if is_wanted && kind != LedgerKind::Undo {
            arguments.extend(origin::arguments(args));
            let (folder, commit) = origin::locate(source.as_deref());
            let (id, by, is_ad_hoc) = (id.clone(), operator(), kind == LedgerKind::AdHoc);
            let run = journal::Run { id, command, by, arguments, is_ad_hoc, folder, commit };
            let is_local_too = args.journal || args.is_pull;
            options.journal = Some(Journaling { run: Arc::new(run), is_local_too });
        }
        Ok(id)
    }

    pub fn display(&self, args: &RunArgs) -> Display {
        Display::new(&self.settings).streaming(args.reports.stream).brief(args.reports.brief)
    }

    pub fn add_passwords(&self, options: &mut Options) -> Result<()> {
        let settings = &self.settings;
        let from_file =
            |path: &Option<PathBuf>| path.as_deref().map(secrets::password_from_file).transpose();
        let asked =
            settings.ask_pass.then(|| self.console.ask_secret("SSH password: ")).transpose()?;
        let question = if asked.is_some() {
            "BECOME password[defaults to SSH password]: "
        } else {
            "BECOME password: "
        };
        let for_sudo =
            settings.become_ask_pass.then(|| self.console.ask_secret(question)).transpose()?;
        let for_sudo = for_sudo
            .and_then(|answer| if answer.is_empty() { asked.clone() } else { Some(answer) });
        options.become_password = for_sudo
            .or(from_file(&settings.become_password_file)?)
            .or(settings.become_password.clone());
        options.connection_password = asked.or(from_file(&settings.connection_password_file)?);
        options
            .become_password
            .iter()
            .chain(&options.connection_password)
            .for_each(|password| hide(password));
        Ok(())
    }
}

/// Who runs this, and where.
pub(crate) fn operator() -> String {
    let machine = rustix::system::uname();
    format!(
        "{}@{}",
        std::env::var("USER").ok().or_else(converge_host::ssh::local_user).unwrap_or_default(),
        machine.nodename().to_string_lossy()
    )
}

/// A misspelt `--target` or an empty `--limit` must never pass for "nothing to do".
pub(crate) fn check_limits(args: &RunArgs, inventory: &Inventory) -> Result<()> {
    if let Some(target) = &args.target {
        let selection = inventory.selection(target)?;
        if let Some(term) =
            selection.unmatched.first().or(selection.hosts.is_empty().then_some(target))
        {
            let groups: Vec<_> = inventory.all_group_names().take(20).map(|name| &**name).collect();
            return Err(inventory
                .no_match(term)
                .hint(format!("the groups are {}", groups.join(", "))));
        }
    }
    let Some(limit) = args.project.limit.as_ref().filter(|limit| !limit.is_empty()) else {
        return Ok(());
    };
    let is_listed = |host: &HostName| !inventory.is_implicit(host);
    if !inventory.select(limit)?.iter().any(is_listed) && inventory.host_names().next().is_some() {
        return Err(Diagnostic::new(
            Kind::NotFound,
            format!("`--limit {limit}` leaves no host to work on"),
        ));
    }
    Ok(())
}

/// Each host takes a socket, and the usual soft limit is 1,024.
fn allow_many_files() {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    // Local commands inherit it, and some go through every number below it.
    let wanted = maximum.map_or(MANY_FILES, |maximum| maximum.min(MANY_FILES));
    _ = setrlimit(
        Resource::Nofile,
        Rlimit { current: current.map(|now| now.max(wanted)), maximum },
    );
}

/// The first Ctrl-C or SIGTERM lets running tasks end; the second kills them; the third leaves at once.
pub(crate) fn drive(runner: &Arc<Runner>, playbooks: &[Playbook], context: &Context) -> Outcome {
    drive_work(runner, context, async { runner.run(playbooks).await.map(Exit::from) })
}

/// For what waits after a run. That has taken over the signals, which would now be lost.
pub(crate) fn interruptible<T>(wait: impl FnOnce() -> T) -> T {
    let is_waiting = Arc::new(AtomicBool::new(true));
    for signal in [SIGINT, SIGTERM] {
        _ = signal_hook::flag::register_conditional_default(signal, is_waiting.clone());
    }
    let done = wait();
    is_waiting.store(false, Ordering::Relaxed);
    done
}

pub(crate) fn runtime() -> Result<Runtime, Diagnostic> {
    Builder::new_multi_thread().thread_stack_size(STACK_SIZE).enable_all().build().map_err(unusable)
}

fn unusable(error: std::io::Error) -> Diagnostic {
    Diagnostic::invalid(format!("cannot start the scheduler: {error}"))
}

pub(crate) fn drive_work(
    runner: &Runner,
    context: &Context,
    work: impl Future<Output = Outcome>,
) -> Outcome {
    let outcome = drive_aside(runner, context, work);
    context.console.record_recap(&runner.recap());
    outcome
}

/// For a run that only prepares the one that the reports are about.
pub(crate) fn drive_aside(
    runner: &Runner,
    context: &Context,
    work: impl Future<Output = Outcome>,
) -> Outcome {
    let console = &context.console;
    allow_many_files();
    let runtime = runtime()?;
    let outcome = runtime.block_on(async {
        let mut interrupt = signal(SignalKind::interrupt()).map_err(unusable)?;
        let mut terminate = signal(SignalKind::terminate()).map_err(unusable)?;
        context.early_signals.hand_over();
        let mut next_signal =
            async || tokio::select! { _ = interrupt.recv() => (), _ = terminate.recv() => () };
        let three_signals = async {
            next_signal().await;
            runner.interrupt();
            console.remark("Stopping once the running tasks end. Interrupt again to kill them.");
            next_signal().await;
            runner.kill();
            console.remark("Killing the running tasks.");
            next_signal().await;
        };
        tokio::select! {
            outcome = work => outcome,
            () = three_signals => Ok(Exit::Interrupted),
        }
    });
    runtime.shutdown_background();
    console.end_progress();
    outcome
}
