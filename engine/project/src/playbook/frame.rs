//! Inheritance: what a task gets from the blocks, imports, roles and play around it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use converge_lang::{Node, NodeMap, Span};

use super::{Keyword, Role};
use crate::SearchPath;

/// The keywords and variables of one play, role entry, import, include, block or task.
#[derive(Clone)]
pub struct Frame {
    pub(super) parent: Option<Arc<Frame>>,
    pub(crate) keywords: Vec<(Keyword, Node)>,
    pub(super) vars: Option<Arc<NodeMap>>,
    /// Whether `vars` are an include's, which outrank `set_fact`.
    pub(super) is_include: bool,
    /// The roles around it, outermost first.
    pub(super) roles: Arc<[Arc<Role>]>,
    /// Where it is written.
    pub(crate) span: Span,
    pub(super) playbook_dir: Arc<Path>,
    pub(super) depth: usize,
}

/// A task's own variables by precedence, each lowest first. The runner puts the rest between.
#[derive(Default)]
pub struct Layers {
    /// Below the inventory.
    pub defaults: Vec<Arc<NodeMap>>,
    /// Above the play's variables, and below `include_vars` and `set_fact`.
    pub vars: Vec<Arc<NodeMap>>,
    /// Below extra variables only.
    pub params: Vec<Arc<NodeMap>>,
}

impl Frame {
    pub(super) fn root(playbook_dir: &Path, span: &Span) -> Self {
        Self {
            parent: None,
            keywords: Vec::new(),
            vars: None,
            is_include: false,
            roles: Arc::new([]),
            span: span.clone(),
            playbook_dir: playbook_dir.into(),
            depth: 0,
        }
    }

    pub(super) fn child(self: &Arc<Self>, span: &Span) -> Self {
        let (parent, roles) = (Some(self.clone()), self.roles.clone());
        let playbook_dir = self.playbook_dir.clone();
        let span = span.clone();
        Self {
            parent,
            keywords: Vec::new(),
            vars: None,
            is_include: false,
            roles,
            span,
            playbook_dir,
            depth: self.depth + 1,
        }
    }

    /// What a file of this role would descend from, wherever it is included.
    pub(crate) fn in_role(self: &Arc<Self>, role: &Arc<Role>) -> Arc<Self> {
        Arc::new(Self { roles: Arc::new([role.clone()]), ..self.child(&self.span) })
    }

    /// A keyword written on this frame itself. Null counts as not written.
    pub fn own(&self, keyword: Keyword) -> Option<&Node> {
        let written = self.keywords.iter().rfind(|(name, _)| *name == keyword);
        written.map(|(_, node)| node).filter(|node| !node.is_null())
    }

    /// A keyword's values, nearest first: the next counts if one renders to `omit`.
    pub fn nearest_first(&self, keyword: Keyword) -> impl Iterator<Item = &Node> {
        self.ancestry().filter_map(move |frame| frame.own(keyword))
    }

    /// Every entry of a keyword that adds up, such as `when` and `tags`, outermost first.
    pub fn accumulated(&self, keyword: Keyword) -> Vec<Node> {
        let written: Vec<_> = self.nearest_first(keyword).collect();
        written.iter().rev().flat_map(|node| node.one_or_many().to_vec()).collect()
    }

    /// Whether `no_log` may apply here, as far as that shows without variables.
    pub(super) fn may_be_hidden(&self, by_default: bool) -> bool {
        let nearest = self.nearest_first(Keyword::NoLog).next();
        nearest.map_or(by_default, |flag| flag.unrendered().to_flag() != Some(false))
    }

    /// Whether both are in the same list of tasks.
    pub fn is_sibling_of(&self, other: &Frame) -> bool {
        self.parent.as_ref().zip(other.parent.as_ref()).is_some_and(|(a, b)| Arc::ptr_eq(a, b))
    }

    /// The role that it belongs to.
    pub fn role(&self) -> Option<&Arc<Role>> {
        self.roles.last()
    }

    /// The roles around it, outermost first.
    pub fn roles(&self) -> &[Arc<Role>] {
        &self.roles
    }

    pub fn playbook_dir(&self) -> &Path {
        &self.playbook_dir
    }

    /// The play's own `vars`.
    pub fn play_vars(&self) -> Option<&Arc<NodeMap>> {
        self.ancestry().last()?.vars.as_ref()
    }

    pub fn search_path(&self) -> SearchPath {
        let roles = self.roles.iter().rev().map(|role| role.path.clone());
        SearchPath::new(roles.chain(self.folder()).chain([self.playbook_dir.to_path_buf()]))
    }

    pub fn layers(&self) -> Layers {
        let mut layers = Layers::default();
        if let Some((own, outer)) = self.roles.split_last() {
            let needed: Vec<_> =
                own.dependencies.iter().flat_map(Role::with_dependencies).collect();
            for role in needed.iter().copied().chain(self.roles.iter()) {
                layers.defaults.extend(role.defaults.iter().cloned());
            }
            for role in outer {
                layers.vars.extend(role.keyword_vars.iter().chain(&role.vars).cloned());
            }
            layers.vars.extend(needed.iter().flat_map(|role| &role.vars).cloned());
            layers.vars.extend(own.vars.iter().chain(&own.keyword_vars).cloned());
            layers.params.extend(self.roles.iter().map(|role| role.params.clone()));
        }
        let below_play: Vec<_> = self.ancestry().filter(|frame| frame.parent.is_some()).collect();
        for frame in below_play.iter().rev() {
            let layer = if frame.is_include { &mut layers.params } else { &mut layers.vars };
            layer.extend(frame.vars.clone());
        }
        layers
    }

    pub(crate) fn ancestry(&self) -> impl Iterator<Item = &Frame> {
        std::iter::successors(Some(self), |frame| frame.parent.as_deref())
    }

    /// The folder of the file that it is written in.
    pub(super) fn folder(&self) -> Option<PathBuf> {
        self.span.file()?.path().parent().filter(|folder| folder.is_absolute()).map(Path::to_owned)
    }
}
