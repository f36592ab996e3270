//! What a task has set so far, for its own conditions and the later items of its loop to see.

use converge_contract::Update;
use converge_lang::template::Templar;
use converge_lang::{Map, NodeMap, Result};

use super::{Finished, TaskContext};

#[derive(Clone, Default)]
pub(super) struct Carried {
    /// They come from the host, so they are filtered and ranked as all facts are.
    facts: Map,
    pub variables: NodeMap,
    /// Those of the earlier items, if the task asks for them.
    pub results: Vec<converge_lang::Value>,
}

impl Carried {
    pub fn add(&mut self, finished: &Finished) {
        self.variables.update(&NodeMap::from_data(&finished.drafts));
        for (delegate, update) in &finished.updates {
            match update {
                Update::Facts(facts) if delegate.is_none() => self.facts.extend(facts.clone()),
                Update::Variables { values, .. } => {
                    self.variables.update(&NodeMap::from_data(values))
                }
                Update::IncludedVariables { nodes, .. } => self.variables.update(nodes),
                Update::Facts(_) | Update::AddHost { .. } | Update::JoinGroup { .. } => {}
            }
        }
    }
}

impl TaskContext<'_> {
    pub(super) fn templar_with(&self, carried: &Carried, item: &NodeMap) -> Result<Templar> {
        let below = match carried.facts.is_empty() {
            true => self.templar.clone(),
            false => {
                let variables = &self.site.variables;
                let templar = variables.templar_with_facts(self.host, &carried.facts)?;
                variables.watched(templar, self.footprint.as_ref())
            }
        };
        Ok(below.with_vars(carried.variables.clone()).with_vars(item.clone()))
    }
}
