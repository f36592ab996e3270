//! The formats of inventories. Each is read into statements, so one that fails leaves no trace.

mod ini;
mod literal;
mod script;
mod tree;

use std::sync::Arc;

use converge_lang::{Diagnostic, NodeMap, Result, Span, secrets};
pub use ini::ini;
pub use script::{listing, script};
pub use tree::{toml, yaml};

use super::address;

pub enum Statement {
    /// The group exists, with at least these variables.
    Group {
        name: String,
        vars: Arc<NodeMap>,
        span: Span,
    },
    Child {
        parent: String,
        child: String,
        span: Span,
    },
    /// The port counts only for hosts that are new.
    Hosts {
        names: Vec<String>,
        port: Option<u16>,
        group: String,
        vars: Arc<NodeMap>,
    },
}

impl Statement {
    /// For one from an encrypted file.
    pub fn hide_variables(&self) {
        if let Self::Group { vars, .. } | Self::Hosts { vars, .. } = self {
            secrets::hide_value(&vars.unrendered().into());
        }
    }

    fn group(name: &str, vars: Arc<NodeMap>, span: &Span) -> Self {
        Self::Group { name: name.into(), vars, span: span.clone() }
    }

    fn child(parent: &str, child: &str, span: &Span) -> Self {
        Self::Child { parent: parent.into(), child: child.into(), span: span.clone() }
    }

    /// The hosts of a name that may have ranges and a port.
    fn hosts(written: &str, group: &str, vars: Arc<NodeMap>, span: &Span) -> Result<Self> {
        let (name, port) = address::split_port(written);
        if name.is_empty() {
            return Err(Diagnostic::syntax("a host's name cannot be empty", span));
        }
        let names = address::expand(name).map_err(|error| error.at(span))?;
        Ok(Self::Hosts { names, port, group: group.into(), vars })
    }
}

/// A source such as `a,b:2222`.
pub fn host_list(text: &str, has_ranges: bool) -> Result<Vec<Statement>> {
    let statement = |written: &str| {
        let (group, vars) = ("ungrouped", Arc::default());
        if has_ranges {
            return Statement::hosts(written, group, vars, &Span::default());
        }
        let plain = address::parse(written).filter(|(name, _)| !name.contains('['));
        let (name, port) = plain.unwrap_or((written, None));
        Ok(Statement::Hosts { names: vec![name.into()], port, group: group.into(), vars })
    };
    text.split(',').map(str::trim).filter(|name| !name.is_empty()).map(statement).collect()
}
