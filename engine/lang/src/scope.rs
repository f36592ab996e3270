//! How templates see variables, without knowing where they come from.

use std::sync::Arc;

use crate::{Node, NodeMap};

/// A set of variables. Each is rendered only when a template reads it.
pub trait Scope: Send + Sync {
    fn get(&self, name: &str) -> Option<Binding>;

    /// Every name that `get` answers, each once.
    fn names(&self) -> Vec<Arc<str>>;
}

/// What a variable's name stands for.
#[derive(Clone)]
pub enum Binding {
    /// Rendered in the scope that it was found in.
    Node(Node),
    /// A mapping whose entries are scopes of their own: `hostvars`.
    Scopes(Arc<dyn Scopes>),
}

/// Named scopes. A variable read through one is rendered in that scope, not the reader's.
pub trait Scopes: Send + Sync {
    /// May answer a name that `names` leaves out, as `hostvars` does for the implicit localhost.
    fn scope(&self, name: &str) -> Option<Arc<dyn Scope>>;

    fn names(&self) -> Vec<Arc<str>>;
}

impl Scope for NodeMap {
    fn get(&self, name: &str) -> Option<Binding> {
        NodeMap::get(self, name).cloned().map(Binding::Node)
    }

    fn names(&self) -> Vec<Arc<str>> {
        self.keys().filter_map(|key| key.as_shared_str().cloned()).collect()
    }
}

/// A few variables laid over another scope, such as a loop's item.
pub struct Stacked {
    pub top: NodeMap,
    pub below: Arc<dyn Scope>,
}

impl Scope for Stacked {
    fn get(&self, name: &str) -> Option<Binding> {
        Scope::get(&self.top, name).or_else(|| self.below.get(name))
    }

    fn names(&self) -> Vec<Arc<str>> {
        let mut names = self.below.names();
        names.retain(|name| !self.top.contains(name));
        names.extend(self.top.names());
        names
    }
}

/// Refuses a name that no template could read.
pub fn check_variable_name(name: &str) -> crate::Result<()> {
    let is_word = name.starts_with(|c: char| !c.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if is_word && !["true", "True", "false", "False", "none", "None", "not"].contains(&name) {
        return Ok(());
    }
    Err(crate::Diagnostic::invalid(format!("Invalid variable name '{name}'"))
        .hint("use letters, digits and underscores, and do not start with a digit"))
}
