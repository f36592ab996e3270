//! JSON as Python reads and writes it, with `NaN` and `Infinity`.

mod read;
mod write;

use std::ops::Range;
use std::sync::Arc;

use read::Builder;
pub use write::{Style, dump};

use crate::{Diagnostic, Map, Node, NodeKind, NodeMap, Result, SourceFile, Span, Value};

/// How deep collections may nest in JSON and YAML. It bounds all recursion over what was read.
pub(crate) const MAX_DEPTH: usize = 128;
/// Python spells a byte that is not UTF-8 as the lone surrogate of this plus its value.
const STRAY_BASE: u16 = 0xDC00;

pub fn parse(text: &str) -> Result<Value> {
    read::read(text, &Values)
        .map_err(|problem| crate::yaml::without_source(problem.in_file(&SourceFile::new("", text))))
}

/// Reads one of the user's files, with positions. Its strings may hold templates.
pub fn parse_source(file: &Arc<SourceFile>) -> Result<Node> {
    read::read(file.text(), &Nodes(file)).map_err(|problem| problem.in_file(file))
}

impl read::Problem {
    fn in_file(&self, file: &Arc<SourceFile>) -> Diagnostic {
        let span = Span::new(file, self.offset..self.offset + 1);
        Diagnostic::syntax(format!("invalid JSON: {}", self.message), &span)
    }
}

struct Values;

impl Builder for Values {
    type Tree = Value;

    fn scalar(&self, value: Value, _: Range<usize>) -> Value {
        value
    }

    fn list(&self, items: Vec<Value>, _: Range<usize>) -> Value {
        items.into()
    }

    fn map(&self, entries: Vec<(Value, Value)>, _: Range<usize>) -> Value {
        Map::from_iter(entries).into()
    }
}

struct Nodes<'a>(&'a Arc<SourceFile>);

impl Builder for Nodes<'_> {
    type Tree = Node;

    fn scalar(&self, value: Value, range: Range<usize>) -> Node {
        let span = Span::new(self.0, range);
        match value {
            Value::Str(text) => Node::text(text, &span),
            _ => Node::data(value).at(&span),
        }
    }

    fn list(&self, items: Vec<Node>, range: Range<usize>) -> Node {
        Node::list(items, &Span::new(self.0, range))
    }

    /// Two reserved keys are JSON's spelling of `!unsafe` and `!vault`.
    fn map(&self, entries: Vec<(Node, Node)>, range: Range<usize>) -> Node {
        let span = Span::new(self.0, range);
        let map = NodeMap::from_iter(entries);
        if let Some(text) = map.get("__ansible_unsafe").and_then(Node::as_str) {
            return Node::data(text).at(&span);
        }
        match map.get("__ansible_vault").and_then(Node::as_str) {
            Some(armoured) => Node { kind: NodeKind::Vault(armoured.into()), span },
            None => Node::map(map, &span),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing;

    #[test]
    fn errors_give_the_position() {
        let message = parse("{\n \"a\": 1,\n}").unwrap_err().message.clone();
        assert!(message.contains("line 3, column 1"), "{message}");
        assert!(parse(&"[".repeat(5000)).is_err());
    }

    proptest! {
        #![proptest_config(converge_test_support::seeded(300))]

        #[test]
        fn no_text_panics(text in "([-+:,\"{}\\[\\].eE0-9 é\\\\]|\\\\ud83d|true){0,12}") {
            let _ = parse(&text);
        }

        #[test]
        fn reads_back_what_it_writes(value in testing::any_value(), ensure_ascii: bool) {
            let style = Style { ensure_ascii, ..Style::indented(2) };
            prop_assert_eq!(parse(&dump(&value, &style)).unwrap(), value);
        }
    }
}
