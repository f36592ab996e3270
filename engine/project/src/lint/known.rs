//! The values of templates that need no host, such as `{{ role_path }}/tasks/{{ item }}.yml`.

use std::sync::Arc;

use converge_lang::template::{NoLookups, Templar};
use converge_lang::{Node, NodeMap, Value, map};

use crate::playbook::{Frame, Loop, Project, Task};

/// The node's value, or its value for each item of a loop that is written out.
pub(super) fn known_values(project: &Project, task: &Task, node: &Node) -> Option<Vec<Value>> {
    if let Some(value) = known_value(project, &task.frame, node, NodeMap::new()) {
        return Some(vec![value]);
    }
    let Loop { lookup, terms, control } = task.repeat.as_ref()?;
    let name = control.get("loop_var").map_or(Some("item"), Node::as_str)?;
    let is_plain = matches!(lookup.as_deref(), None | Some("items" | "list"));
    let for_item = |item: &Node| {
        let is_usable = item.as_list().is_none() && only_names_variables(item);
        let vars = NodeMap::from_iter([(Node::data(name), item.clone())]);
        known_value(project, &task.frame, node, is_usable.then_some(vars)?)
    };
    terms.as_list().filter(|_| is_plain)?.iter().map(for_item).collect()
}

pub(super) fn known_value(
    project: &Project,
    frame: &Frame,
    node: &Node,
    mut vars: NodeMap,
) -> Option<Value> {
    if node.is_literal() || !only_names_variables(node) {
        return node.is_literal().then(|| node.unrendered());
    }
    let mut places = map! { "playbook_dir" => &*frame.playbook_dir().to_string_lossy() };
    if let Some(role) = frame.role() {
        places.set("role_path", &*role.path.to_string_lossy());
    }
    vars.update(&NodeMap::from_data(&places));
    Templar::new(project.engine.clone(), Arc::new(vars), Arc::new(NoLookups)).render(node).ok()
}

/// A filter or a condition could hide that a variable is missing here.
fn only_names_variables(node: &Node) -> bool {
    let text = node.unrendered().to_string();
    !["|", "(", "{%", " if ", " is "].iter().any(|sign| text.contains(sign))
}
