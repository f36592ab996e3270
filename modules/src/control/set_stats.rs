use converge_lang::scope::check_variable_name;

use crate::prelude::*;

/// Adds to the run's custom statistics, which callbacks get and `show_custom_stats` prints.
#[derive(Params)]
#[module(name = "ansible.builtin.set_stats", on_controller, returns("ansible_stats"))]
#[module(prefetchable, only_reads)]
pub struct SetStats {
    /// The names and their values.
    #[param(required)]
    data: Map,
    /// Keep them apart for each host.
    per_host: Option<Value>,
    /// Add each value to the one so far, and do not replace it.
    #[param(default = "true")]
    aggregate: Value,
}

impl Module for SetStats {
    async fn plan(self, _: &Task) -> Result<Plan> {
        for name in self.data.keys() {
            check_variable_name(&name.to_string())?;
        }
        // As in Ansible, what is no boolean is false.
        let is_on = |flag: &Value| flag.to_flag() == Some(true);
        let (per_host, aggregate) =
            (self.per_host.as_ref().is_some_and(is_on), is_on(&self.aggregate));
        let statistics =
            map! { "data" => self.data, "per_host" => per_host, "aggregate" => aggregate };
        Ok(Outcome::default().with("ansible_stats", statistics).into())
    }
}
