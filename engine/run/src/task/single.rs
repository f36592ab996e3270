//! A task outside any playbook.

use std::sync::Arc;

use converge_contract::registry;
use converge_lang::{Diagnostic, Map, Node, NodeMap, Result, map};
use converge_project::playbook::Step;

use super::Site;
use crate::variables::PlayVariables;
use crate::{Runner, TaskInfo};

impl Runner {
    /// The task that a playbook would have for this call. All of it is data, and none is rendered.
    pub(crate) fn site(
        self: &Arc<Self>,
        info: &Arc<TaskInfo>,
        module: &str,
        arguments: Map,
        mut task: Map,
    ) -> Result<Arc<Site>> {
        let unknown = || Diagnostic::invalid(format!("there is no module `{module}`"));
        task.set(registry::find(module).ok_or_else(unknown)?.full_name(), arguments);
        let mut play = NodeMap::from_data(&map! { "hosts" => "all", "gather_facts" => false });
        play.set("tasks", Node::list([Node::data(task).at(&info.span)], &info.span));
        let folder = converge_project::paths::from_argument(".");
        let play = self.project.load_play(&Node::map(play, &info.span), &folder);
        let play = Arc::new(play.map_err(|mut errors| errors.pop().unwrap_or_else(unknown))?);
        let mut task = None;
        Step::for_each_task(&play.sections[1], &mut |only| task = Some(only.clone()));
        let task = task.ok_or_else(unknown)?;
        let variables = PlayVariables::new(self, &play, Arc::default()).at(&task.frame, module);
        Ok(Arc::new(Site::alone(self, &task, variables, info)))
    }
}
