//! The language that playbooks are written in: values, YAML 1.1, Jinja, vault and diagnostics.
//!
//! This crate knows no host. Two types keep code and data apart: a [`Node`] is what an author
//! wrote and may be evaluated; a [`Value`] is plain data and never is.

pub mod arguments;
pub mod charset;
pub mod diagnostic;
pub mod escapes;
pub mod json;
pub mod library;
pub mod node;
pub mod regex;
pub mod scope;
pub mod secrets;
pub mod shell;
pub mod source;
pub mod template;
pub mod text;
pub mod utf8;
pub mod value;
pub mod vault;
pub mod warnings;
pub mod yaml;

pub use diagnostic::{Diagnostic, Kind, Result};
pub use node::{Node, NodeKind, NodeMap};
pub use source::{SourceFile, Span};
pub use value::{List, Map, Value};
pub use warnings::Warnings;

#[cfg(test)]
pub(crate) mod testing {
    use proptest::prelude::*;

    use crate::{Map, Value};

    /// Nested values, with strings that look like syntax or like other types.
    pub fn any_value() -> impl Strategy<Value = Value> {
        let text = "([ -~\t\n\x01é😀]|yes|null|: |1:30|0x1F|2020-01-01|1e3){0,6}";
        let scalar = prop_oneof![
            any::<Option<bool>>().prop_map(Value::from),
            any::<i64>().prop_map(Value::from),
            any::<f64>().prop_map(Value::from),
            text.prop_map(Value::from),
        ];
        scalar.prop_recursive(3, 16, 4, move |inner| {
            let entries = prop::collection::vec((text, inner.clone()), 0..4);
            prop_oneof![
                prop::collection::vec(inner, 0..4).prop_map(Value::from),
                entries.prop_map(|entries| Map::from_iter(entries).into()),
            ]
        })
    }
}
