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
    per_host: bool,
    /// Add each value to the one so far, and do not replace it.
    #[param(default = "true")]
    aggregate: bool,
}

impl Module for SetStats {
    async fn plan(self, _: &Task) -> Result<Plan> {
        for name in self.data.keys() {
            check_variable_name(&name.to_string())?;
        }
        let Self { data, per_host, aggregate } = self;
        let statistics = map! { "data" => data, "per_host" => per_host, "aggregate" => aggregate };
        Ok(Outcome::default().with("ansible_stats", statistics).into())
    }
}
