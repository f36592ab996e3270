//! Runs playbooks on this machine, and on no other that their inventory lists.

use converge_lang::vault::Keyring;
use converge_lang::{Diagnostic, map};
use converge_project::Files;

use super::content::quiet_context;
use super::identity::{self, ExtraInventory, Identity};
use super::{Job, parse};
use crate::arguments::ProjectArgs;
use crate::commands::playbook::{self, Purpose};
use crate::context::Context;
use crate::exit::{Exit, Outcome};
use crate::program::Invocation;

/// The run is limited to this group, since the machine's own name may also be that of a group.
const OWN_GROUP: &str = "this_machine";
const LOCALHOST: [&str; 2] = ["localhost", "127.0.0.1"];

/// Only this machine is made local, so a task that is delegated to another host still goes there.
pub(super) fn as_machine(
    names: &[String],
    identity: &Identity,
    job: &Job,
    invocation: &Invocation,
) -> Outcome {
    let context = quiet_context(invocation)?;
    let given = ProjectArgs { inventory: job.passed.values("inventory"), ..ProjectArgs::default() };
    let name = listed_name(identity, &given, &context).unwrap_or_else(|| identity.id.clone());
    let groups = [&identity.roles[..], &[OWN_GROUP.to_owned()]].concat();
    let own = ExtraInventory::new(
        std::slice::from_ref(&name),
        &groups,
        &map! { "ansible_connection" => "local" },
    )?;
    let sources = context.inventory_sources(&given).into_iter().chain([own.path.clone()]);
    let mut words: Vec<_> = sources.map(|source| format!("--inventory={source}")).collect();
    words.push(format!("--limit={OWN_GROUP},localhost"));
    words.extend(job.passed.without("inventory").without("connection").words());
    let (exit, recap) = playbook::run_for(Purpose::Nested, &parse(words, names)?, invocation)?;
    if exit == Exit::Success && recap.hosts.is_empty() && !job.passed.has("list-hosts") {
        let roles = match &identity.roles[..] {
            [] => "no role".into(),
            roles => format!("the role {}", roles.join(", ")),
        };
        let error = Diagnostic::invalid(format!(
            "no task is for this machine, which is `{name}` with {roles}"
        ));
        return Err(error
            .hint("a play's `hosts` may be `all`, `localhost`, that name or a role")
            .into());
    }
    Ok(exit)
}

/// What the inventory calls this machine. Under a second name, each task for `all` would run twice.
fn listed_name(identity: &Identity, given: &ProjectArgs, context: &Context) -> Option<String> {
    // The run asks for the passwords, and reports what is wrong with the inventory.
    let project =
        context.project_with(given, Keyring::default(), Files::passing_over_secrets).ok()?;
    let inventory = context.inventory(given, &project).ok()?;
    let own = if identity.is_given { vec![identity.id.clone()] } else { identity::host_names() };
    let mut names = own.into_iter().chain(LOCALHOST.map(String::from));
    names.find(|name| inventory.host_names().any(|listed| **listed == **name))
}

pub(super) fn as_ansible(names: &[String], job: &Job, invocation: &Invocation) -> Outcome {
    let own = [&LOCALHOST.map(String::from), &identity::host_names()[..]].concat();
    let words = ["--connection=local".to_owned(), format!("--limit={}", own.join(","))];
    let args = parse([&words, &job.passed.words()[..]].concat(), names)?;
    Ok(playbook::run_for(Purpose::Nested, &args, invocation)?.0)
}
