//! What an author wrote, with positions: the only thing that is ever evaluated.

use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use crate::{Diagnostic, Result, Span, Value};

/// A tree from a playbook, an inventory or the command line. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Node {
    pub kind: NodeKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum NodeKind {
    /// A string from the author, which may hold a template or be an expression.
    Text(Arc<str>),
    /// Never evaluated: numbers and other scalars, `!unsafe` trees, and all that came from a host.
    Data(Value),
    /// The armoured text of a `!vault` value, decrypted when it is read.
    Vault(Arc<str>),
    /// What a dry run cannot know. Reading it fails with this.
    Unknown(Diagnostic),
    List(Arc<[Node]>),
    Map(Arc<NodeMap>),
}

impl Node {
    /// Text that may be evaluated. Only for text from the user's own files and arguments.
    pub fn text(text: impl Into<Arc<str>>, span: &Span) -> Self {
        Self { kind: NodeKind::Text(text.into()), span: span.clone() }
    }

    /// Inert data. This is the only way for a [`Value`] to become a variable.
    pub fn data(value: impl Into<Value>) -> Self {
        Self { kind: NodeKind::Data(value.into()), span: Span::default() }
    }

    pub fn list(items: impl Into<Arc<[Node]>>, span: &Span) -> Self {
        Self { kind: NodeKind::List(items.into()), span: span.clone() }
    }

    pub fn map(map: NodeMap, span: &Span) -> Self {
        Self { kind: NodeKind::Map(Arc::new(map)), span: span.clone() }
    }

    #[must_use]
    pub fn at(mut self, span: &Span) -> Self {
        self.span = span.clone();
        self
    }

    pub fn is_null(&self) -> bool {
        matches!(self.kind, NodeKind::Data(Value::Null))
    }

    /// The string as written, unrendered.
    pub fn as_str(&self) -> Option<&str> {
        match &self.kind {
            NodeKind::Text(text) => Some(text),
            NodeKind::Data(value) => value.as_str(),
            _ => None,
        }
    }

    /// The items of a list, whether written or data.
    pub fn as_list(&self) -> Option<Arc<[Node]>> {
        match &self.kind {
            NodeKind::List(items) => Some(items.clone()),
            NodeKind::Data(Value::List(items)) => {
                Some(items.iter().map(|item| Node::data(item.clone()).at(&self.span)).collect())
            }
            _ => None,
        }
    }

    /// The entries of a mapping, whether written or data.
    pub fn as_map(&self) -> Option<Arc<NodeMap>> {
        match &self.kind {
            NodeKind::Map(map) => Some(map.clone()),
            NodeKind::Data(Value::Map(map)) => Some(Arc::new(NodeMap::from_data(map))),
            _ => None,
        }
    }

    /// A list's items, nothing for null, and anything else as the only item.
    pub fn one_or_many(&self) -> Arc<[Node]> {
        match self.as_list() {
            Some(items) => items,
            None if self.is_null() => Arc::new([]),
            None => Arc::new([self.clone()]),
        }
    }

    /// The string, or an error such as "`what` must be a string, not a list".
    pub fn expect_str(&self, what: &str) -> Result<&str> {
        self.as_str().ok_or_else(|| self.mismatch(what, "a string"))
    }

    /// The items, with null as none.
    pub fn expect_list(&self, what: &str) -> Result<Arc<[Node]>> {
        let empty = || self.is_null().then(Arc::default);
        self.as_list().or_else(empty).ok_or_else(|| self.mismatch(what, "a list"))
    }

    /// The entries, with null as none.
    pub fn expect_map(&self, what: &str) -> Result<Arc<NodeMap>> {
        let empty = || self.is_null().then(Arc::default);
        self.as_map().or_else(empty).ok_or_else(|| self.mismatch(what, "a mapping"))
    }

    pub fn mismatch(&self, what: &str, wanted: &str) -> Diagnostic {
        Diagnostic::syntax(format!("{what} must be {wanted}, not {}", self.describe()), &self.span)
    }

    /// The node's type in words, with its article.
    pub fn describe(&self) -> &'static str {
        match &self.kind {
            NodeKind::Text(_) | NodeKind::Vault(_) => "a string",
            NodeKind::Data(value) => value.describe(),
            NodeKind::Unknown(_) => "unknown",
            NodeKind::List(_) => "a list",
            NodeKind::Map(_) => "a mapping",
        }
    }

    /// Whether rendering would give just what [`Node::unrendered`] gives.
    pub fn is_literal(&self) -> bool {
        match &self.kind {
            NodeKind::Text(text) => !has_template(text),
            NodeKind::Data(_) => true,
            NodeKind::Vault(_) | NodeKind::Unknown(_) => false,
            NodeKind::List(items) => items.iter().all(Node::is_literal),
            NodeKind::Map(map) => map.entries().all(|(k, v)| k.is_literal() && v.is_literal()),
        }
    }

    /// The tree as written: templates stay text, and vault values stay encrypted.
    pub fn unrendered(&self) -> Value {
        match &self.kind {
            NodeKind::Text(text) | NodeKind::Vault(text) => Value::Str(text.clone()),
            NodeKind::Data(value) => value.clone(),
            NodeKind::Unknown(_) => Value::Null,
            NodeKind::List(items) => items.iter().map(Node::unrendered).collect(),
            NodeKind::Map(map) => Value::from(map.unrendered()),
        }
    }

    /// Keeps diagnostics from quoting any of it, even the parts that aliases bring in.
    pub fn forbid_quoting(&self) {
        self.span.forbid_quoting();
        match &self.kind {
            NodeKind::List(items) => {
                for item in items.iter() {
                    Node::forbid_quoting(item);
                }
            }
            NodeKind::Map(map) => {
                for (_, value) in map.entries() {
                    value.forbid_quoting();
                }
            }
            _ => {}
        }
    }

    /// `over` laid on this node, with mappings joined at every depth.
    #[must_use]
    pub fn merged_with(&self, over: &Node) -> Node {
        let (Some(low), Some(high)) = (self.as_map(), over.as_map()) else { return over.clone() };
        let mut merged = Arc::unwrap_or_clone(low);
        merged.merge(&high);
        Node::map(merged, &over.span)
    }
}

/// Whether Jinja would find anything to do in the text.
pub fn has_template(text: &str) -> bool {
    text.as_bytes().windows(2).any(|pair| matches!(pair, b"{{" | b"{%" | b"{#"))
}

/// An ordered mapping of nodes that keeps the position of each key.
#[derive(Clone, Debug, Default)]
pub struct NodeMap(IndexMap<Value, (Node, Node), RandomState>);

impl NodeMap {
    pub fn new() -> Self {
        Self::default()
    }

    /// Every entry as inert data.
    pub fn from_data(map: &crate::Map) -> Self {
        map.iter().map(|(k, v)| (Node::data(k.clone()), Node::data(v.clone()))).collect()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn get(&self, name: &str) -> Option<&Node> {
        self.0.get(name).map(|(_, value)| value)
    }

    /// The value under a key of any type.
    pub fn get_by(&self, key: &Value) -> Option<&Node> {
        self.0.get(key).map(|(_, value)| value)
    }

    /// The key's own node, for its position.
    pub fn key(&self, name: &str) -> Option<&Node> {
        self.0.get(name).map(|(key, _)| key)
    }

    pub fn keys(&self) -> impl Iterator<Item = &Value> {
        self.0.keys()
    }

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = (&Node, &Node)> {
        self.0.values().map(|(key, value)| (key, value))
    }

    /// Returns the value that was replaced. A repeated key keeps its first place in the order.
    pub fn insert(&mut self, key: Node, value: Node) -> Option<Node> {
        self.0.insert(key.unrendered(), (key, value)).map(|(_, replaced)| replaced)
    }

    /// Inserts under a name that has no position of its own.
    pub fn set(&mut self, name: &str, value: Node) {
        self.insert(Node::data(name).at(&value.span), value);
    }

    pub fn remove(&mut self, name: &str) -> Option<Node> {
        self.0.shift_remove(name).map(|(_, value)| value)
    }

    /// Lays `other` on top, replacing whole values.
    pub fn update(&mut self, other: &NodeMap) {
        self.0.extend(other.0.iter().map(|(name, entry)| (name.clone(), entry.clone())));
    }

    /// Lays `other` on top, joining mappings at every depth.
    pub fn merge(&mut self, other: &NodeMap) {
        for (name, (key, value)) in &other.0 {
            let merged = self.get_by(name).map_or_else(|| value.clone(), |v| v.merged_with(value));
            self.0.insert(name.clone(), (key.clone(), merged));
        }
    }

    pub fn unrendered(&self) -> crate::Map {
        self.0.iter().map(|(name, (_, value))| (name.clone(), value.unrendered())).collect()
    }
}

impl FromIterator<(Node, Node)> for NodeMap {
    fn from_iter<I: IntoIterator<Item = (Node, Node)>>(entries: I) -> Self {
        Self(entries.into_iter().map(|(key, value)| (key.unrendered(), (key, value))).collect())
    }
}
