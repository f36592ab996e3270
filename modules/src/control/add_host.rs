use crate::prelude::*;
use converge_contract::Update;

/// Adds a host to the inventory for the rest of the run, or changes one.
#[derive(Params)]
#[module(name = "ansible.builtin.add_host", on_controller, once, returns("add_host"))]
#[module(sets = Sets::Hosts)]
pub struct AddHost {
    /// The host's name, optionally with `:port`.
    #[param(alias = "host", alias = "hostname")]
    name: String,
    /// The groups to put it in.
    #[param(alias = "group", alias = "groupname")]
    groups: Vec<String>,
    /// The host's variables.
    #[param(rest)]
    variables: Map,
}

impl Module for AddHost {
    async fn plan(mut self, _: &Task) -> Result<Plan> {
        let groups: Vec<_> = self.groups.iter().map(|group| group.trim().to_owned()).collect();
        if let Some((name, port)) = split_port(&self.name) {
            self.variables.set("ansible_ssh_port", port);
            self.name = name;
        }
        let added = map! {
            "groups" => groups.clone(),
            "host_name" => &self.name,
            "host_vars" => self.variables.clone(),
        };
        let mut outcome = Outcome::default().with("add_host", added);
        outcome.updates.push(Update::AddHost {
            name: self.name,
            groups,
            variables: self.variables,
        });
        Ok(outcome.into())
    }
}

fn split_port(address: &str) -> Option<(String, u16)> {
    let (name, port) = address.rsplit_once(':')?;
    let bracketed = name.strip_prefix('[').and_then(|name| name.strip_suffix(']'));
    let name = bracketed.or((!name.contains(':')).then_some(name))?;
    Some((name.to_owned(), port.parse().ok()?))
}
