//! Which host keys are taken while new hosts are waited for.

use std::path::PathBuf;
use std::sync::Arc;

use converge_lang::{Node, NodeMap, Result, Span};
use converge_project::playbook::Project;
use converge_project::{HostName, Inventory};

use super::AllowList;

/// The first of the settings that hold options for `ssh`, and the first value of an option counts.
const SSH_ARGUMENTS: &str = "ansible_ssh_args";
const OWN_ARGUMENTS: &str = "converge_enroll_ssh_args";

/// Whatever the settings say, a new key is taken only for an allowed name, and a changed one never.
pub fn set_trust(
    hosts: &[HostName],
    allowed: &AllowList,
    playbook_folders: &[PathBuf],
    inventory: &mut Inventory,
    project: &mut Project,
) -> Result<()> {
    let nowhere = Span::default();
    for host in hosts {
        let layers = inventory.layers(host, playbook_folders)?;
        let given = layers
            .iter()
            .chain([&project.extra_vars])
            .rev()
            .find_map(|layer| layer.get(SSH_ARGUMENTS));
        let given = given
            .cloned()
            .unwrap_or_else(|| Node::data(project.settings.ssh_args.clone().unwrap_or_default()));
        let checking = if allowed.allows(host) { "accept-new" } else { "yes" };
        let mut vars = NodeMap::new();
        let own = Node::data(format!("-o StrictHostKeyChecking={checking}"));
        vars.set(OWN_ARGUMENTS, Node::list([own, given], &nowhere));
        inventory.add_host(host, &[], &vars)?;
    }
    let extra_vars = Arc::make_mut(&mut project.extra_vars);
    extra_vars.set(
        SSH_ARGUMENTS,
        Node::text(format!("{{{{ {OWN_ARGUMENTS} | select | join(' ') }}}}"), &nowhere),
    );
    // `sudo` may be among what the first boot has yet to set up.
    extra_vars.set("ansible_become", Node::data(false));
    Ok(())
}
