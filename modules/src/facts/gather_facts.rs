use converge_contract::{Described, registry};
use converge_host::Writer;
use converge_lang::{Node, NodeMap};

use super::setup::Setup;
use crate::prelude::*;

/// Gathers facts again, as at the start of a play: with `setup`, or with the modules that
/// `ansible_facts_modules` or the setting `facts_modules` names.
#[derive(Params)]
#[module(name = "ansible.builtin.gather_facts", returns("ansible_facts"))]
#[module(domain = &domains::FACTS, starts_plays, on_router = OnRouter::Itself)]
pub struct GatherFacts {
    /// Makes no difference: the modules run one after another.
    _parallel: Option<bool>,
    /// The parameters of `setup`, or of the other modules.
    #[param(rest)]
    others: Map,
}

/// The parameters that only `setup` gets.
const OF_SETUP: [&str; 3] = ["fact_path", "filter", "gather_timeout"];

impl Module for GatherFacts {
    async fn plan(self, task: &Task) -> Result<Plan> {
        if task.delegate.is_none() && crate::vyos::is_router(&task.templar)? {
            let subsets =
                self.others.into_iter().filter(|(name, _)| *name == "gather_subset".into());
            return declare::<crate::vyos::VyosFacts>().plan_with(&subsets.collect(), task).await;
        }
        let names = module_names(task)?;
        if names.iter().any(|name| name == "smart") {
            warn_of_network_system(task);
        }
        if names.iter().all(|name| is_setup(name)) {
            return declare::<Setup>().plan_with(&self.others, task).await;
        }
        // One of them may be a Python module, which only running can plan.
        let dry = Gathering { names, given: self.others, task: task.clone() };
        let (mut plan, real) = (Plan::new(Outcome::default()), dry.clone());
        plan.predict_by(|_| dry.run(None));
        Ok(plan.with(Step::opaque(|host, _| real.run(Some(host)))))
    }
}

#[derive(Clone)]
struct Gathering {
    names: Vec<String>,
    given: Map,
    task: Task,
}

impl Gathering {
    /// Without a writer, as in check mode.
    async fn run(self, host: Option<Writer>) -> Result<Outcome> {
        let (mut facts, mut failed) = (Vec::new(), Map::new());
        for name in &self.names {
            match self.gather(name, host.as_ref()).await {
                Ok(found) => facts.push(found),
                Err(failure) if failure.unreachable => return Err(failure),
                Err(failure) => {
                    failed.set(name, map! { "failed" => true, "msg" => &failure.message })
                }
            }
        }
        conclude(self.merged(facts)?, failed)
    }

    fn merged(&self, facts: Vec<Map>) -> Result<Map> {
        let merging = "all | ansible.builtin.combine(recursive=true, list_merge='append_rp')";
        let templar = self.task.templar.with_vars(NodeMap::from_data(&map! { "all" => facts }));
        Ok(templar
            .evaluate(&Node::text(merging, &self.task.span))?
            .as_map()
            .cloned()
            .unwrap_or_default())
    }

    async fn gather(&self, name: &str, host: Option<&Writer>) -> Result<Map> {
        let (task, mut given) = (&self.task, self.given.clone());
        let name = if name == "smart" { "ansible.builtin.setup" } else { name };
        if !is_setup(name) {
            given.retain(|key, _| !OF_SETUP.iter().any(|own| key.as_str() == Some(own)));
        }
        let plan = task.controller.plan_module(name, &given, task).await?;
        let outcome = match host {
            Some(host) => plan.apply(host).await?,
            None => plan.predict(&task.host).await?,
        };
        Ok(outcome.values.get("ansible_facts").and_then(Value::as_map).cloned().unwrap_or_default())
    }
}

fn module_names(task: &Task) -> Result<Vec<String>> {
    Ok(match task.templar.variable("ansible_facts_modules")? {
        Some(Value::List(names)) => names.iter().map(Value::to_string).collect(),
        Some(names) => names.to_string().split(',').map(|name| name.trim().into()).collect(),
        None => task.controller.fact_modules(),
    })
}

/// Ansible would take that system's own module.
fn warn_of_network_system(task: &Task) {
    let system =
        task.templar.variable("ansible_network_os").unwrap_or_default().filter(Value::is_truthy);
    if let Some(system) = system.filter(|name| !name.to_string().ends_with("vyos")) {
        task.warn(format!("`setup` gathers the facts, and not a module of `{system}`: name that in `ansible_facts_modules`"));
    }
}

fn is_setup(name: &str) -> bool {
    let is_it = |module: &Declaration| module.full_name() == Setup::about().full_name();
    name == "smart" || registry::find(name).is_some_and(is_it)
}

fn conclude(mut facts: Map, failed: Map) -> Result<Outcome> {
    if failed.is_empty() {
        facts.set("_ansible_facts_gathered", true);
        return Ok(Outcome::facts(facts));
    }
    let names = Vec::from_iter(failed.keys().map(Value::to_string)).join(", ");
    let failure = Failure::new(format!("these modules failed to execute: {names}"));
    Err(failure.with("ansible_facts", facts).with("failed_modules", failed))
}
