//! `register`, and the `_task` variable that conditions and projections read.

use converge_lang::template::Templar;
use converge_lang::{Node, NodeMap, Result, Value, map};
use converge_project::playbook::Keyword;

use super::{Finished, TaskContext};
use crate::TaskResult;

impl TaskContext<'_> {
    /// The variables that `register` sets. `last_item` is given when `result` sums up a loop.
    pub(super) fn register(
        &self,
        result: &mut TaskResult,
        last_item: Option<&TaskResult>,
    ) -> NodeMap {
        let Some(register) = self.site.task.frame.own(Keyword::Register) else {
            return NodeMap::new();
        };
        let whole = result.to_value();
        let Some(projections) = register.as_map() else {
            return NodeMap::from_data(&map! { register.unrendered() => whole });
        };
        let mut about = map! { "result" => last_item.map_or(whole.clone(), TaskResult::to_value) };
        about.extend(last_item.map(|_| ("loop_result".into(), whole.clone())));
        about.set("polymorphic_result", whole);
        let templar = self.templar.with_vars(NodeMap::from_data(&map! { "_task" => about }));
        let project = |(name, expression): (&Node, &Node)| {
            Ok((name.clone(), Node::data(templar.evaluate(expression)?)))
        };
        match projections.entries().map(project).collect::<Result<_>>() {
            Ok(projected) => projected,
            Err(_) if result.skipped || result.failed => NodeMap::new(),
            Err(error) => {
                result.fail_with(error);
                NodeMap::new()
            }
        }
    }

    /// Handing every item the results of all earlier ones would slow long loops down.
    pub(super) fn reads_loop_result(&self) -> bool {
        let task = &self.site.task;
        let keywords = [Keyword::ChangedWhen, Keyword::FailedWhen, Keyword::Until];
        let conditions = keywords.into_iter().filter_map(|keyword| task.frame.own(keyword));
        let breaks = task.repeat.as_ref().and_then(|repeat| repeat.control.get("break_when"));
        conditions.chain(breaks).any(|node| node.unrendered().to_string().contains("loop_result"))
    }

    /// For `changed_when`, `failed_when` and `until`, which see the result and what it set.
    pub(super) fn seeing(&self, finished: &Finished) -> Result<Templar> {
        let (result, mut carried) = (&finished.result, self.carried.clone());
        carried.add(finished);
        let value = result.to_value();
        // Only here are they present when empty.
        let mut seen =
            map! { "warnings" => Vec::<Value>::new(), "deprecations" => Vec::<Value>::new() };
        seen.extend(value.as_map().cloned().unwrap_or_default());
        let mut about = map! { "result" => seen.clone(), "polymorphic_result" => seen };
        if self.rest.is_some() && self.reads_loop_result() {
            let results: Value = carried.results.iter().cloned().chain([value]).collect();
            about.set("loop_result", map! { "results" => results });
        }
        let mut variables = NodeMap::from_data(&map! { "_task" => about });
        variables.update(&self.register(&mut result.clone(), None));
        Ok(self.templar_with(&carried, &self.item)?.with_vars(variables))
    }
}
