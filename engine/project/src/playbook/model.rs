//! Plays, blocks, tasks and roles, with their templates still unrendered.

use std::path::PathBuf;
use std::sync::Arc;

use converge_lang::{Node, NodeMap, Span};

use super::{Action, Frame, Keyword};

pub struct Playbook {
    /// As the user gave it.
    pub name: String,
    pub plays: Vec<Arc<Play>>,
}

pub struct Play {
    pub span: Span,
    /// The play's keywords and variables. Every task's frame descends from it.
    pub frame: Arc<Frame>,
    /// Each entry is a path, or a list of paths of which the first that exists is read.
    pub vars_files: Vec<Node>,
    pub vars_prompt: Vec<VarPrompt>,
    /// The implicit first task, which runs unless `gather_facts` says otherwise.
    pub gather_facts: Arc<Task>,
    /// `pre_tasks`, then `roles` and `tasks`, then `post_tasks`. Handlers run after each.
    pub sections: [Vec<Step>; 3],
    pub handlers: Vec<Arc<Task>>,
    /// The roles that are listed or imported.
    pub roles: Vec<Arc<Role>>,
}

pub struct VarPrompt {
    pub name: String,
    /// `prompt`, `default`, `private`, `confirm`, `encrypt`, `salt`, `salt_size` and `unsafe`.
    pub options: Arc<NodeMap>,
}

#[derive(Clone)]
pub enum Step {
    Task(Arc<Task>),
    Block(Arc<Block>),
    /// A role's own tasks. Its dependencies are the steps before it.
    Role(Arc<Role>, Arc<[Step]>),
}

pub struct Block {
    pub body: Vec<Step>,
    pub rescue: Vec<Step>,
    pub always: Vec<Step>,
}

pub struct Task {
    pub span: Span,
    /// The task's own keywords and variables, and through its parents those that it inherits.
    pub frame: Arc<Frame>,
    pub action: Action,
    pub repeat: Option<Loop>,
}

pub struct Loop {
    /// `items` for `with_items`; `None` for `loop`.
    pub lookup: Option<String>,
    pub terms: Node,
    pub control: Arc<NodeMap>,
}

/// One use of a role: its files, and the parameters that it was given.
pub struct Role {
    /// As it was named, with its collection if it has one.
    pub name: String,
    pub path: PathBuf,
    pub collection: Option<String>,
    /// The collections in which its short names are looked up.
    pub collections: Vec<String>,
    pub defaults: Vec<Arc<NodeMap>>,
    pub vars: Vec<Arc<NodeMap>>,
    /// From the `vars` keyword of its entry.
    pub keyword_vars: Option<Arc<NodeMap>>,
    /// The entry's keys that are not keywords.
    pub params: Arc<NodeMap>,
    pub dependencies: Vec<Arc<Role>>,
    /// Equal for two uses that count as the same, of which only the first runs.
    pub identity: Arc<str>,
    pub allow_duplicates: bool,
    /// Whether the whole play sees its defaults and variables.
    pub public: bool,
    pub(super) keywords: Vec<(Keyword, Node)>,
}

impl Play {
    /// Its name or, failing that, its hosts.
    pub fn title(&self) -> Node {
        let hosts = self.frame.own(Keyword::Hosts).cloned().unwrap_or(Node::data(""));
        let joined = |list: Arc<[Node]>| {
            Node::data(
                list.iter().map(|host| host.unrendered().to_string()).collect::<Vec<_>>().join(","),
            )
        };
        self.frame.own(Keyword::Name).cloned().or(hosts.as_list().map(joined)).unwrap_or(hosts)
    }
}

impl Step {
    /// Calls `visit` for each task that is known before the run, rescue and always included.
    pub fn for_each_task(steps: &[Step], visit: &mut dyn FnMut(&Arc<Task>)) {
        for step in steps {
            match step {
                Step::Task(task) => visit(task),
                Step::Role(_, steps) => Self::for_each_task(steps, visit),
                Step::Block(block) => {
                    for part in [&block.body, &block.rescue, &block.always] {
                        Self::for_each_task(part, visit);
                    }
                }
            }
        }
    }
}

impl Task {
    /// The name as written, or else the action's.
    pub fn plain_name(&self) -> String {
        let name = self.frame.own(Keyword::Name).map(|name| name.unrendered().to_string());
        name.filter(|name| !name.is_empty()).unwrap_or_else(|| self.action.name().to_owned())
    }

    /// What a handler of this name answers to: the plain name first, then with its role's.
    pub fn handler_names(&self, name: &str) -> Vec<String> {
        let roles = self.frame.role().into_iter().flat_map(|role| [role.short_name(), &role.name]);
        [name.to_owned()].into_iter().chain(roles.map(|role| format!("{role} : {name}"))).collect()
    }

    /// The topics that a handler listens to.
    pub fn topics(&self) -> Vec<String> {
        let topics = self.frame.own(Keyword::Listen).map(Node::one_or_many).unwrap_or_default();
        topics
            .iter()
            .flat_map(|topic| self.handler_names(&topic.unrendered().to_string()))
            .collect()
    }

    /// `name` behind the role's, as in `common : Install packages`.
    pub fn qualified(&self, name: &str) -> String {
        self.frame.role().map_or_else(|| name.to_owned(), |role| format!("{} : {name}", role.name))
    }
}

impl Role {
    /// The name without its collection.
    pub fn short_name(&self) -> &str {
        let prefix = self.collection.as_ref().map_or(0, |collection| collection.len() + 1);
        self.name.get(prefix..).unwrap_or(&self.name)
    }

    /// Its dependencies at every depth, each before those that need it, and then itself.
    pub fn with_dependencies(self: &Arc<Self>) -> Vec<&Arc<Role>> {
        self.dependencies.iter().flat_map(Role::with_dependencies).chain([self]).collect()
    }
}
