use converge_lang::scope::check_variable_name;

use crate::prelude::*;
use converge_contract::Update;

/// Sets variables for the host, for the rest of the run.
#[derive(Params)]
#[module(name = "ansible.builtin.set_fact", on_controller, returns("ansible_facts"))]
#[module(prefetchable, only_reads)]
#[module(sets = Sets::Variables)]
pub struct SetFact {
    /// Also keep them as facts, in the fact cache if there is one.
    cacheable: bool,
    /// The variables and their values.
    #[param(rest)]
    variables: Map,
}

impl Module for SetFact {
    async fn plan(self, _: &Task) -> Result<Plan> {
        if self.variables.is_empty() {
            return Err(Failure::new("`set_fact` needs at least one variable"));
        }
        for name in self.variables.keys() {
            check_variable_name(&name.to_string())?;
        }
        let mut outcome = Outcome::default().with("ansible_facts", self.variables.clone());
        outcome
            .updates
            .push(Update::Variables { values: self.variables, cacheable: self.cacheable });
        Ok(outcome.into())
    }
}
