//! Jinja, as ansible-core 2.21 has it.

mod lookups;

use std::sync::Arc;

pub use lookups::{LookupCall, Lookups, NoLookups};

use crate::scope::{Binding, Overlay, Scope};
use crate::vault::Keyring;
use crate::{Diagnostic, Node, NodeMap, Result, SourceFile, Span, Value, Warnings};

/// How a template file is read. A `#jinja2:` first line overrides these.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FileOptions {
    pub block_start_string: String,
    pub block_end_string: String,
    pub variable_start_string: String,
    pub variable_end_string: String,
    pub comment_start_string: String,
    pub comment_end_string: String,
    pub trim_blocks: bool,
    pub lstrip_blocks: bool,
    /// The characters themselves: `"\n"`, `"\r\n"` or `"\r"`.
    pub newline_sequence: String,
}

impl Default for FileOptions {
    fn default() -> Self {
        Self {
            block_start_string: "{%".into(),
            block_end_string: "%}".into(),
            variable_start_string: "{{".into(),
            variable_end_string: "}}".into(),
            comment_start_string: "{#".into(),
            comment_end_string: "#}".into(),
            trim_blocks: true,
            lstrip_blocks: false,
            newline_sequence: "\n".into(),
        }
    }
}

/// What can be told about templates without any variables.
#[derive(Debug, Default)]
pub struct Findings {
    pub errors: Vec<Diagnostic>,
    /// The lookups that are called by a literal name.
    pub lookups: Vec<(String, Span)>,
}

/// What all templates of a run share.
pub struct Engine {
    warnings: Warnings,
    keyring: Arc<Keyring>,
}

impl Engine {
    pub fn new(warnings: Warnings, keyring: Arc<Keyring>) -> Arc<Self> {
        Arc::new(Self { warnings, keyring })
    }

    pub fn warnings(&self) -> &Warnings {
        &self.warnings
    }

    pub fn keyring(&self) -> &Arc<Keyring> {
        &self.keyring
    }

    pub fn check_node(&self, _: &Node) -> Findings {
        Findings::default()
    }

    pub fn check_condition(&self, _: &Node) -> Findings {
        Findings::default()
    }

    pub fn check_file(&self, _: &Arc<SourceFile>) -> Findings {
        Findings::default()
    }
}

/// Renders nodes with one set of variables.
#[derive(Clone)]
pub struct Templar {
    engine: Arc<Engine>,
    scope: Arc<dyn Scope>,
    lookups: Arc<dyn Lookups>,
}

fn unavailable<T>() -> Result<T> {
    Err(Diagnostic::invalid("templates cannot be evaluated yet"))
}

impl Templar {
    pub fn new(engine: Arc<Engine>, scope: Arc<dyn Scope>, lookups: Arc<dyn Lookups>) -> Self {
        Self { engine, scope, lookups }
    }

    pub fn scope(&self) -> &Arc<dyn Scope> {
        &self.scope
    }

    pub fn engine(&self) -> &Arc<Engine> {
        &self.engine
    }

    #[must_use]
    pub fn with_vars(&self, top: NodeMap) -> Templar {
        let scope = Arc::new(Overlay { top, below: self.scope.clone() });
        Self::new(self.engine.clone(), scope, self.lookups.clone())
    }

    pub fn render(&self, node: &Node) -> Result<Value> {
        if node.is_literal() { Ok(node.unrendered()) } else { unavailable() }
    }

    pub fn render_or_omit(&self, node: &Node) -> Result<Option<Value>> {
        self.render(node).map(Some)
    }

    pub fn evaluate(&self, _: &Node) -> Result<Value> {
        unavailable()
    }

    pub fn condition(&self, node: &Node) -> Result<bool> {
        node.unrendered().as_bool().map_or_else(unavailable, Ok)
    }

    pub fn variable(&self, name: &str) -> Result<Option<Value>> {
        match self.scope.get(name) {
            Some(Binding::Node(node)) => self.render_or_omit(&node),
            Some(Binding::Scopes(_)) => unavailable(),
            None => Ok(None),
        }
    }

    pub fn loop_lookup(&self, _name: &str, _terms: &Node) -> Result<Vec<Value>> {
        unavailable()
    }

    pub fn render_file(&self, _: &Arc<SourceFile>, _: &FileOptions) -> Result<String> {
        unavailable()
    }
}
