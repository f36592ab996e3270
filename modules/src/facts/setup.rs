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

/// Gathers facts again, as at the start of a play.
#[derive(Params)]
#[module(name = "ansible.builtin.gather_facts", returns("ansible_facts"))]
#[module(domain = &domains::FACTS, starts_plays, on_router = OnRouter::Itself)]
pub struct GatherFacts {
    /// Makes no difference: all facts are gathered in one request.
    _parallel: Option<bool>,
    /// The parameters of `setup`.
    #[param(rest)]
    others: Map,
}

impl Module for GatherFacts {
    async fn plan(self, task: &Task) -> Result<Plan> {
        if task.delegate.is_none() && crate::vyos::is_router(&task.templar)? {
            let subsets =
                self.others.into_iter().filter(|(name, _)| *name == "gather_subset".into());
            return declare::<crate::vyos::VyosFacts>().plan_with(&subsets.collect(), task).await;
        }
        refuse_other_modules(task)?;
        declare::<Setup>().plan_with(&self.others, task).await
    }
}

/// Their facts would be missing without a word.
fn refuse_other_modules(task: &Task) -> Result<()> {
    let Some(given) = task.templar.variable("ansible_facts_modules")? else { return Ok(()) };
    let names: Vec<String> = match given.as_list() {
        Some(names) => names.iter().map(Value::to_string).collect(),
        None => given.to_string().split(',').map(|name| name.trim().into()).collect(),
    };
    let is_ours = |name: &str| {
        ["smart", "setup", "ansible.builtin.setup", "ansible.legacy.setup"].contains(&name)
    };
    match names.iter().find(|name| !is_ours(name)) {
        Some(other) => Err(Failure::new(format!(
            "`ansible_facts_modules` names `{other}`, but only `setup` gathers facts here: \
             call that module in a task of its own"
        ))),
        None => Ok(()),
    }
}
