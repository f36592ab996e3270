use converge_lang::regex::fnmatch;

use super::snapshot::Snapshot;
use super::subsets;
use crate::prelude::*;

/// Gathers facts about the host. A play does this first, unless it has `gather_facts: false`.
#[derive(Params)]
#[module(name = "ansible.builtin.setup", returns("ansible_facts"))]
#[module(domain = &domains::FACTS, starts_plays)]
pub struct Setup {
    /// Subsets such as `hardware`, `network` and `virtual`, or `all`. `!NAME` leaves one out; the
    /// subset `min` is gathered unless it is left out.
    #[param(default = "all")]
    gather_subset: Vec<String>,
    /// Return only the facts whose names match one of these shell patterns.
    filter: Vec<String>,
    /// How many seconds network file systems and LVM get to answer.
    #[param(default = "10")]
    gather_timeout: u32,
    /// The folder whose `*.fact` files become `ansible_local`: JSON, INI, or programs that print one.
    #[param(default = "/etc/ansible/facts.d")]
    fact_path: HostPath,
}

impl Module for Setup {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let wanted = subsets::select(&self.gather_subset).map_err(|error| error.at(&task.span))?;
        let timeout = self.gather_timeout.to_string();
        let (arguments, discovery) = ([&*timeout, &*self.fact_path], super::Discovery::new(task)?);
        let snapshot = Snapshot::take(&task.host, &wanted, arguments, &discovery).await?;
        let found = wanted.iter().flat_map(|collector| (collector.collect)(&snapshot));
        let mut facts: Map = found
            .map(|(name, value)| (format!("ansible_{}", name.to_string().replace('-', "_")), value))
            .collect();
        facts.set("gather_subset", self.gather_subset.clone());
        facts.set("module_setup", true);
        facts.retain(|name, _| self.lets_through(&name.to_string()));
        facts.extend(snapshot.discovered.clone());
        for warning in snapshot.warnings.take() {
            task.warn(warning);
        }
        Ok(Outcome::facts(facts).into())
    }
}

impl Setup {
    fn lets_through(&self, name: &str) -> bool {
        let names = [name, name.strip_prefix("ansible_").unwrap_or(name)];
        let matches = |pattern: &String| names.iter().any(|name| fnmatch(pattern, name));
        self.filter.is_empty() || self.filter.iter().any(matches)
    }
}
