//! The hosts of a Salt command: this machine, a roster's, or an inventory's.

use std::sync::Arc;

use converge_lang::{Diagnostic, Kind, NodeMap, Result, map, warnings};
use converge_project::playbook::Project;
use converge_project::{HostName, Inventory};
use converge_report::Tone;
use converge_salt::{Fleet, Identity, Settings, Target, roster};

use super::SaltArgs;
use crate::context::Context;
use crate::exit::{Exit, Outcome};
use crate::launch;

/// An inventory's groups also serve as nodegroups.
pub fn inventory(
    args: &SaltArgs,
    context: &Context,
    project: &Project,
    settings: &mut Settings,
) -> Outcome<(Inventory, Arc<Fleet>)> {
    let has_inventory = !context.inventory_sources(&args.run.project).is_empty();
    let is_preferred =
        args.run.project.inventory.is_empty() && (args.config_dir.is_some() || !has_inventory);
    let usual = Some(args.folder().join("roster")).filter(|path| is_preferred && path.exists());
    let entries = match args.roster_file.clone().or(usual) {
        _ if args.local => {
            let variables = NodeMap::from_data(&map! { "ansible_connection" => "local" });
            vec![roster::Entry { name: "local".into(), variables, identity: Identity::default() }]
        }
        Some(path) => roster::read(&path, &context.warnings)?,
        None => {
            let inventory = context.inventory(&args.run.project, project)?;
            settings.add_nodegroups(&inventory.groups());
            let fleet =
                Fleet::new(inventory.host_names().map(|host| (host.clone(), Identity::default())));
            return Ok((inventory, fleet));
        }
    };
    let mut inventory = warnings::muted(|| {
        Inventory::load(
            &[],
            &project.files,
            &project.engine,
            &context.settings,
            &project.extra_vars,
        )
    })?;
    for entry in &entries {
        inventory.add_host(&entry.name, &[], &entry.variables)?;
    }
    Ok((
        inventory,
        Fleet::new(entries.into_iter().map(|entry| (entry.name.into(), entry.identity))),
    ))
}

/// The hosts that the target may take in. Those that only their grains can decide are among them.
pub fn candidates(
    args: &SaltArgs,
    inventory: &Inventory,
    target: &Target,
) -> Result<Vec<HostName>> {
    launch::check_limits(&args.run, inventory)?;
    if args.run.slice.is_some() {
        return Err(
            Diagnostic::new(Kind::Usage, "`--slice` is for playbooks").hint("use `--limit`")
        );
    }
    let mut hosts = Vec::new();
    for host in inventory.host_names() {
        hosts.extend(target.may_match(host)?.then(|| host.clone()));
    }
    for limit in args.run.project.limit.iter().chain(&args.run.target) {
        let allowed = inventory.selection(limit)?.hosts;
        hosts.retain(|host| allowed.contains(host));
    }
    if hosts.is_empty() {
        Err(no_match(target).suggest(&target.expression, inventory.host_names()))
    } else {
        Ok(hosts)
    }
}

pub fn no_match(target: &Target) -> Diagnostic {
    Diagnostic::new(Kind::NotFound, format!("no host matches the target `{}`", target.expression))
}

pub fn list(hosts: &[HostName], target: &Target, context: &Context) -> Outcome {
    if target.needs_host() {
        let error = Diagnostic::new(
            Kind::Usage,
            "only the hosts themselves can tell whether they match this target",
        );
        return Err(error.hint("call `test.ping` without `--list-hosts`").into());
    }
    for host in hosts {
        context.console.say(Tone::Plain, host);
    }
    Ok(Exit::Success)
}
