//! Where a variable's value comes from.

use std::sync::Arc;

use converge_contract::{Declaration, Sets};
use converge_lang::{Node, Result, Span, Value};
use converge_project::HostName;
use converge_project::playbook::{Action, Frame, Keyword, Play, Step, Task};

use crate::Runner;
use crate::variables::PlayVariables;

/// A variable as a play, or some of its tasks, see it.
pub struct Explanation {
    /// The first task that sees it so, or `None` for the play as a whole.
    pub task: Option<Mention>,
    /// `None` if nothing defines it. It may need a fact or a result that only a run has.
    pub value: Option<Result<Value>>,
    /// The one that wins first.
    pub definitions: Vec<Node>,
}

/// A task, by name and place.
pub struct Mention {
    pub name: String,
    pub span: Span,
}

impl Runner {
    /// Each way in which the play sees the variable, and the tasks that may set it during a run.
    pub fn explain(
        self: &Arc<Self>,
        play: &Arc<Play>,
        host: &HostName,
        name: &str,
    ) -> Result<(Vec<Explanation>, Vec<Mention>)> {
        let variables = PlayVariables::new(self, play, Arc::default());
        let mut tasks = Vec::new();
        play.sections
            .iter()
            .for_each(|section| Step::for_each_task(section, &mut |task| tasks.push(task.clone())));
        let describe = |task: &Arc<Task>| Mention {
            name: task.qualified(&task.plain_name()),
            span: task.span.clone(),
        };
        let frames = tasks.iter().map(|task| (Some(task), &task.frame));
        let mut found = Vec::<Explanation>::new();
        for (task, frame) in [(None, &play.frame)].into_iter().chain(frames) {
            let definitions = definitions(&variables, frame, host, name)?;
            let place = |node: &Node| node.span.to_string();
            if found
                .iter()
                .all(|known| !known.definitions.iter().map(place).eq(definitions.iter().map(place)))
            {
                let value = variables.at(frame, "").templar(Some(host))?.variable(name).transpose();
                found.push(Explanation { task: task.map(describe), value, definitions });
            }
        }
        Ok((found, tasks.iter().filter(|task| sets(task, name)).map(describe).collect()))
    }
}

/// A role's own layers come twice, and count where they rank highest.
fn definitions(
    variables: &Arc<PlayVariables>,
    frame: &Arc<Frame>,
    host: &HostName,
    name: &str,
) -> Result<Vec<Node>> {
    let mut definitions = variables.at(frame, "").definitions(host, name)?;
    let mut seen = std::collections::HashSet::new();
    definitions.reverse();
    definitions.retain(|node| seen.insert(node.span.to_string()));
    Ok(definitions)
}

fn sets(task: &Task, name: &str) -> bool {
    let sets_variables = |module: &Declaration| module.about.sets == Some(Sets::Variables);
    let is_set = matches!(&task.action, Action::Module(call)
        if call.module.is_some_and(sets_variables) && call.args.contains(name));
    is_set || task.frame.own(Keyword::Register).and_then(Node::as_str) == Some(name)
}
