use crate::prelude::*;
use converge_contract::Update;

/// Puts the host in a group, which is made if need be, for the rest of the run.
#[derive(Params)]
#[module(name = "ansible.builtin.group_by", on_controller, returns("add_group", "parent_groups"))]
#[module(sets = Sets::Groups)]
pub struct GroupBy {
    /// The group's name.
    key: String,
    /// The groups that it belongs to.
    #[param(default = "all")]
    parents: Vec<String>,
}

impl Module for GroupBy {
    async fn plan(self, _: &Task) -> Result<Plan> {
        let Self { key: group, parents } = self;
        let mut outcome =
            Outcome::new(map! { "add_group" => &group, "parent_groups" => parents.clone() });
        outcome.updates.push(Update::JoinGroup { group, parents });
        Ok(outcome.into())
    }
}
