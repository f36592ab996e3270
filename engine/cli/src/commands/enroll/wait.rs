//! `converge enroll wait`.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use converge_bootstrap::enroll::{AllowList, Probe, State, States, set_trust};
use converge_bootstrap::identity::{ExtraInventory, check_name};
use converge_bootstrap::pull::seconds;
use converge_lang::{Diagnostic, Map};
use converge_project::playbook::{Project, TagFilter};
use converge_project::{HostName, paths};
use converge_run::Options;

use crate::arguments::RunArgs;
use crate::arguments::parse;
use crate::commands::playbook::{self, PlaybookArgs};
use crate::commands::salt::{self, SaltArgs};
use crate::context::Context;
use crate::exit::{Exit, Outcome};
use crate::launch;
use crate::program::Invocation;

#[derive(Args)]
pub(crate) struct WaitArgs {
    /// Hosts or groups of the inventory, or the names or addresses of others
    #[arg(value_name = "HOST", required = true, conflicts_with_all = ["target", "limit", "slice", "list_hosts"])]
    hosts: Vec<String>,
    /// The names whose keys may be recorded at first sight: one a line, with `*` and `?`
    #[arg(long, value_name = "FILE")]
    allow_list: Option<String>,
    /// The playbooks to apply [default: playbooks/site.yaml, then site.yaml]
    #[arg(long, value_name = "FILE")]
    playbook: Vec<String>,
    /// Apply a highstate from this folder or Git URL instead
    #[arg(long, value_name = "ROOT", conflicts_with = "playbook")]
    file_root: Vec<String>,
    /// The pillar that goes with it
    #[arg(long, value_name = "ROOT", requires = "file_root")]
    pillar_root: Vec<String>,
    /// Put the hosts in this group, which for a state tree is a nodegroup
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    role: Vec<String>,
    /// Give up on a host after this long
    #[arg(long, value_name = "TIME", value_parser = seconds, default_value = "10m")]
    patience: u32,
    #[command(flatten)]
    pub run: RunArgs,
}

pub(super) fn run(args: &WaitArgs, invocation: &Invocation) -> Outcome {
    let allowed = args.allow_list.as_ref().map(|path| AllowList::read(&paths::from_argument(path)));
    let allowed = allowed.transpose()?.unwrap_or_default();
    let context = Context::for_run(invocation, &args.run)?;
    let mut project = context.project(&args.run.project)?;
    // A mistake in a playbook should not take a whole boot to show.
    let playbooks = if args.file_root.is_empty() {
        playbook::load(&args.playbook, &project)?
    } else {
        Vec::new()
    };
    let beside = playbooks.first().and_then(|first| Path::new(&first.name).parent()?.to_str());
    let folder = paths::from_argument(beside.unwrap_or("."));

    let mut run = args.run.clone();
    let (hosts, extra) = choose_hosts(args, &context, &project)?;
    run.project.inventory = context.inventory_sources(&run.project);
    run.project.inventory.push(extra.path.clone());
    let mut inventory = context.inventory(&run.project, &project)?;
    set_trust(&hosts, &allowed, std::slice::from_ref(&folder), &mut inventory, &mut project)?;

    let tags = TagFilter::new(Vec::new(), Vec::new());
    let mut options = Options { check: false, locks: false, tags, ..context.options(&run) };
    context.add_passwords(&mut options)?;
    let probe =
        Probe { project: Arc::new(project), inventory, folder, options, console: &context.console };
    let runtime = launch::runtime()?;
    let states = runtime.block_on(probe.wait(&hosts, Duration::from_secs(args.patience.into())))?;
    runtime.shutdown_background();

    let ready: Vec<_> =
        hosts.iter().filter(|host| states[*host] == State::Ready).cloned().collect();
    run.target = Some(ready.join(","));
    let outcome =
        if ready.is_empty() { Ok(Exit::Success) } else { converge(args, run, &ready, invocation) };
    let waiting = report(&states, &allowed, &context);
    outcome.map(|exit| if exit == Exit::Success { waiting } else { exit })
}

fn converge(args: &WaitArgs, run: RunArgs, hosts: &[HostName], invocation: &Invocation) -> Outcome {
    if !args.file_root.is_empty() {
        let states = args.file_root.iter().map(|root| format!("--file-root={root}"));
        let pillar = args.pillar_root.iter().map(|root| format!("--pillar-root={root}"));
        let mut highstate: SaltArgs =
            parse(states.chain(pillar).collect(), &["*".into(), "state.highstate".into()])?;
        highstate.run = run;
        return salt::run(&highstate, invocation);
    }
    let mut playbooks = PlaybookArgs::default();
    (playbooks.playbooks, playbooks.run) = (args.playbook.clone(), run);
    let (exit, recap) = playbook::run_for(playbook::Purpose::Nested, &playbooks, invocation)?;
    match hosts.iter().find(|host| exit == Exit::Success && !recap.hosts.contains_key(*host)) {
        Some(host) => Err(Diagnostic::invalid(format!("no task is for `{host}`"))
            .hint("`--role` puts it in a group")
            .into()),
        None => Ok(exit),
    }
}

/// The hosts that are meant, and a source that adds the new ones and the roles.
fn choose_hosts(
    args: &WaitArgs,
    context: &Context,
    project: &Project,
) -> Outcome<(Vec<HostName>, ExtraInventory)> {
    args.role.iter().try_for_each(|role| check_name(role))?;
    let has_sources = !context.inventory_sources(&args.run.project).is_empty();
    let known = has_sources.then(|| context.inventory(&args.run.project, project)).transpose()?;
    let mut hosts = Vec::<HostName>::new();
    for given in &args.hosts {
        let mut found = known
            .as_ref()
            .map(|known| known.selection(given))
            .transpose()?
            .map(|found| found.hosts)
            .unwrap_or_default();
        if found.is_empty() {
            if let Some(known) = known
                .as_ref()
                .filter(|known| known.all_group_names().any(|group| **group == **given))
            {
                return Err(known.no_match(given).into());
            }
            given.parse::<std::net::IpAddr>().map(drop).or_else(|_| check_name(given))?;
            found.push(given.as_str().into());
        }
        found.retain(|host| !hosts.contains(host));
        hosts.extend(found);
    }
    let names: Vec<_> = hosts.iter().map(HostName::to_string).collect();
    Ok((hosts, ExtraInventory::new(&names, &args.role, &Map::new())?))
}

/// Says what became of the hosts that were left out.
fn report(states: &States, allowed: &AllowList, context: &Context) -> Exit {
    let mut exit = Exit::Success;
    for (host, state) in states {
        let problem =
            |what: String| Diagnostic::invalid(format!("`{host}` was not converged: {what}"));
        let (error, code) = match state {
            State::Ready => continue,
            State::Waiting(reason) => {
                (problem(format!("it was not ready in time: {reason}")), Exit::Unreachable)
            }
            State::KeyRefused(reason) if !allowed.allows(host) && !reason.contains("changed") => {
                let error =
                    problem("its key is not known, and its name is not on the allow-list".into());
                (
                    error.hint("add the name to the file of `--allow-list`").hint(reason),
                    Exit::Unreachable,
                )
            }
            State::KeyRefused(reason) => (problem(reason.clone()), Exit::Unreachable),
            State::BootFailed(status) => (
                problem(status.clone()).hint("see /var/log/cloud-init-output.log there"),
                Exit::HostFailed,
            ),
        };
        context.console.error(&error);
        exit = if exit == Exit::Unreachable { exit } else { code };
    }
    exit
}
