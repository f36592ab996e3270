//! From the parser's events to nodes: anchors, merges, tags and limits.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::libyaml::{Event, Layout, Parser, Scalar};
use super::scalar::Type;
use super::{STANDARD_TAG, hints};
use crate::json::MAX_DEPTH;
use crate::warnings::RepeatedKeys;
use crate::{Diagnostic, Node, NodeKind, NodeMap, Result, SourceFile, Span, Value, Warnings};

/// Aliases of aliases grow exponentially once something walks the tree.
const MAX_ALIASED_NODES: usize = 5_000_000;

type Located = (Event, Range<usize>);

pub struct Loader<'a> {
    file: &'a Arc<SourceFile>,
    parser: Parser<'a>,
    /// Present for the user's own files. Without it the text is data, and Ansible's tags are unknown.
    warnings: Option<&'a Warnings>,
    is_salt: bool,
    anchors: HashMap<String, Anchored>,
    /// Counts so far, with aliases expanded.
    nodes: usize,
    aliased_nodes: usize,
    deepest: usize,
}

struct Anchored {
    node: Node,
    size: usize,
    height: usize,
}

impl<'a> Loader<'a> {
    pub fn new(file: &'a Arc<SourceFile>, warnings: Option<&'a Warnings>) -> Self {
        let parser = Parser::new(file.text());
        let anchors = HashMap::new();
        Self {
            file,
            parser,
            warnings,
            is_salt: false,
            anchors,
            nodes: 0,
            aliased_nodes: 0,
            deepest: 0,
        }
    }

    pub fn for_salt(file: &'a Arc<SourceFile>) -> Self {
        Self { is_salt: true, ..Self::new(file, None) }
    }

    pub fn single_document(mut self) -> Result<Node> {
        let Some(first) = self.document()? else {
            return Ok(Node::data(Value::Null).at(&self.span(0..0)));
        };
        match self.next()? {
            (Event::DocumentStart { .. }, range) => {
                Err(Diagnostic::syntax("found a second YAML document", &self.span(range))
                    .hint("`---` may only stand at the top of the file"))
            }
            _ => Ok(first),
        }
    }

    pub fn documents(mut self) -> Result<Vec<Node>> {
        std::iter::from_fn(|| self.document().transpose()).collect()
    }

    fn document(&mut self) -> Result<Option<Node>> {
        self.anchors.clear();
        let mut root = None;
        loop {
            match self.next()? {
                (Event::StreamStart | Event::DocumentStart { .. }, _) => {}
                (Event::StreamEnd | Event::DocumentEnd { .. }, _) => return Ok(root),
                event => root = Some(self.node(event, 0)?),
            }
        }
    }

    fn next(&mut self) -> Result<Located> {
        self.parser.next_event().map_err(|problem| hints::explain(self.file, &problem))
    }

    fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.file, range)
    }

    fn node(&mut self, (event, range): Located, depth: usize) -> Result<Node> {
        let span = self.span(range);
        let (nodes_before, deepest_before) = (self.nodes, self.deepest);
        self.nodes += 1;
        self.deepest = 0;
        self.reach(depth, &span)?;
        let (anchor, node) = match event {
            Event::Scalar(given, scalar) => {
                (given.anchor, self.scalar(&scalar, given.tag.as_deref(), &span)?)
            }
            Event::ListStart(given, layout) => {
                let list = self.list(&span, layout, depth + 1)?;
                (given.anchor, self.tagged(list, given.tag.as_deref())?)
            }
            Event::MapStart(given, layout) => {
                let map = self.map(&span, layout, depth + 1)?;
                (given.anchor, self.tagged(map, given.tag.as_deref())?)
            }
            Event::Alias(name) => (None, self.alias(&name, &span, depth)?),
            _ => return Err(Diagnostic::syntax("the document ends too early", &span)),
        };
        if let Some(name) = anchor {
            let (size, height) = (self.nodes - nodes_before, self.deepest - depth);
            self.define(name, Anchored { node: node.clone(), size, height })?;
        }
        self.deepest = self.deepest.max(deepest_before);
        Ok(node)
    }

    fn reach(&mut self, depth: usize, span: &Span) -> Result<()> {
        self.deepest = self.deepest.max(depth);
        if depth > MAX_DEPTH {
            return Err(Diagnostic::syntax(format!("nested more than {MAX_DEPTH} deep"), span));
        }
        Ok(())
    }

    fn define(&mut self, name: String, anchored: Anchored) -> Result<()> {
        if let Some(first) = self.anchors.get(&name) {
            let span = anchored.node.span.narrowed_to(&format!("&{name}"));
            return Err(Diagnostic::syntax(
                format!("the anchor `&{name}` is defined twice"),
                &span,
            )
            .note("first defined here", &first.node.span));
        }
        self.anchors.insert(name, anchored);
        Ok(())
    }

    fn alias(&mut self, name: &str, span: &Span, depth: usize) -> Result<Node> {
        let Some(Anchored { node, size, height }) = self.anchors.get(name) else {
            return Err(Diagnostic::syntax("this alias names no anchor defined before it", span)
                .suggest(name, self.anchors.keys())
                .hint(hints::QUOTE_SPECIAL));
        };
        let (node, depth) = (node.clone(), depth + height);
        self.nodes += size;
        self.aliased_nodes += size;
        if self.aliased_nodes > MAX_ALIASED_NODES {
            let message = format!("aliases expand to more than {MAX_ALIASED_NODES} values");
            return Err(Diagnostic::syntax(message, span));
        }
        self.reach(depth, span)?;
        Ok(node)
    }

    fn scalar(&self, scalar: &Scalar, tag: Option<&str>, span: &Span) -> Result<Node> {
        let text = scalar.text.as_str();
        let kind = match tag {
            None if !scalar.plain_implicit => Type::Str,
            None | Some("!") => Type::of(text),
            Some("!unsafe") if self.warnings.is_some() => {
                return typed(Type::of(text), text, span).map(|node| inert(&node));
            }
            Some("!vault" | "!vault-encrypted") if self.warnings.is_some() => {
                return Ok(Node { kind: NodeKind::Vault(text.into()), span: span.clone() });
            }
            Some(tag) => (tag.strip_prefix(STANDARD_TAG).and_then(Type::from_tag))
                .ok_or_else(|| hints::bad_tag(tag, "a scalar", span))?,
        };
        match kind {
            Type::Timestamp if self.is_salt => typed(Type::Str, text, span),
            Type::Int
                if self.is_salt
                    && let Ok(decimal) = text.parse::<u64>() =>
            {
                Ok(Node::data(decimal).at(span))
            }
            _ => typed(kind, text, span),
        }
    }

    fn list(&mut self, start: &Span, layout: Layout, depth: usize) -> Result<Node> {
        let mut items = Vec::new();
        let mut end = start.range().end;
        loop {
            let (event, range) = self.next()?;
            if matches!(event, Event::ListEnd) {
                let end = if layout == Layout::Flow { range.end } else { end };
                return Ok(Node::list(items, &self.span(start.range().start..end)));
            }
            let item = self.node((event, range.clone()), depth)?;
            end = range.end.max(item.span.range().end);
            items.push(item);
        }
    }

    fn map(&mut self, start: &Span, layout: Layout, depth: usize) -> Result<Node> {
        let (mut own, mut merged) = (NodeMap::new(), NodeMap::new());
        let mut end = start.range().end;
        loop {
            let (event, range) = self.next()?;
            if matches!(event, Event::MapEnd) {
                end = if layout == Layout::Flow { range.end } else { end };
                break;
            }
            let key = self.key((event, range), depth)?;
            let (event, range) = self.next()?;
            let value = self.node((event, range.clone()), depth)?;
            end = range.end.max(value.span.range().end);
            match key {
                Some(key)
                    if let Some(first) = own.get_by(&key.unrendered())
                        && matches!(self.repeated_keys(), RepeatedKeys::Refuse) =>
                {
                    let message = format!("Found duplicate mapping key `{}`", key.unrendered());
                    return Err(
                        Diagnostic::syntax(message, &key.span).note("its first value", &first.span)
                    );
                }
                Some(key) => self.insert(&mut own, key, value),
                None => merge(&mut merged, &value)?,
            }
        }
        if !merged.is_empty() {
            merged.update(&own);
            own = merged;
        }
        Ok(Node::map(own, &self.span(start.range().start..end)))
    }

    /// A mapping's key, or `None` for the merge key.
    fn key(&mut self, (event, range): Located, depth: usize) -> Result<Option<Node>> {
        if let Event::Scalar(given, scalar) = &event {
            let tag = given.tag.as_deref().and_then(|tag| tag.strip_prefix(STANDARD_TAG));
            match (scalar.plain_implicit, scalar.text.as_str(), tag) {
                (true, "<<", _) | (_, _, Some("merge")) => return Ok(None),
                (true, "=", _) => return Ok(Some(Node::text("=", &self.span(range)))),
                _ => {}
            }
        }
        let key = self.node((event, range), depth)?;
        if key.as_list().is_some() || key.as_map().is_some() {
            return Err(hints::collection_as_key(&key));
        }
        Ok(Some(key))
    }

    fn repeated_keys(&self) -> RepeatedKeys {
        match self.warnings {
            _ if self.is_salt => RepeatedKeys::Refuse,
            Some(warnings) => warnings.repeated_keys(),
            None => RepeatedKeys::Ignore,
        }
    }

    fn insert(&self, map: &mut NodeMap, key: Node, value: Node) {
        if let (Some(replaced), Some(warnings)) = (map.insert(key.clone(), value), self.warnings)
            && matches!(self.repeated_keys(), RepeatedKeys::Warn)
        {
            let message = format!(
                "Found duplicate mapping key `{}`; the last value counts",
                key.unrendered()
            );
            let warning = Diagnostic::syntax(message, &key.span);
            warnings.warn(warning.note("this value is dropped", &replaced.span));
        }
    }

    /// Applies a tag to a list or mapping.
    fn tagged(&self, node: Node, tag: Option<&str>) -> Result<Node> {
        let Some(tag) = tag.filter(|tag| *tag != "!") else { return Ok(node) };
        match (tag.strip_prefix(STANDARD_TAG), &node.kind) {
            (None, _) if tag == "!unsafe" && self.warnings.is_some() => Ok(inert(&node)),
            (Some("seq"), NodeKind::List(_)) => Ok(node),
            (Some("map" | "python/dict"), NodeKind::Map(_)) => Ok(node),
            (Some("set"), NodeKind::Map(map)) => {
                let keys: Vec<_> = map.entries().map(|(key, _)| key.clone()).collect();
                Ok(Node::list(keys, &node.span))
            }
            (Some("omap" | "pairs"), NodeKind::List(items)) => {
                Ok(Node::list(items.iter().map(pair).collect::<Result<Vec<_>>>()?, &node.span))
            }
            _ => Err(hints::bad_tag(tag, node.describe(), &node.span)),
        }
    }
}

fn typed(kind: Type, text: &str, span: &Span) -> Result<Node> {
    if kind == Type::Str {
        return Ok(Node::text(text, span));
    }
    let value = kind.read(text).ok_or_else(|| {
        let message = match kind {
            Type::Merge | Type::Reserved => "this sign has a special meaning in YAML".to_owned(),
            _ => format!("this is not a valid {}", kind.tag()),
        };
        Diagnostic::syntax(message, span).hint("put it in quotes if it is meant as text")
    })?;
    Ok(Node::data(value).at(span))
}

/// Of a list of mappings to merge, the earlier ones win.
fn merge(merged: &mut NodeMap, value: &Node) -> Result<()> {
    let sources = value.as_list().unwrap_or_else(|| Arc::new([value.clone()]));
    for source in sources.iter().rev() {
        let map =
            source.as_map().ok_or_else(|| source.mismatch("what `<<` merges", "a mapping"))?;
        merged.update(&map);
    }
    Ok(())
}

fn pair(item: &Node) -> Result<Node> {
    let map = item.as_map().filter(|map| map.len() == 1);
    let map = map.ok_or_else(|| item.mismatch("each pair", "a mapping with one key"))?;
    let both: Vec<_> =
        map.entries().flat_map(|(key, value)| [key.clone(), value.clone()]).collect();
    Ok(Node::list(both, &item.span))
}

/// The tree as data. Only its vault values stay nodes, since they are decrypted when read.
fn inert(node: &Node) -> Node {
    match &node.kind {
        _ if !has_vault(node) => Node::data(node.unrendered()).at(&node.span),
        NodeKind::List(items) => {
            Node::list(items.iter().map(inert).collect::<Vec<_>>(), &node.span)
        }
        NodeKind::Map(map) => {
            Node::map(map.entries().map(|(k, v)| (inert(k), inert(v))).collect(), &node.span)
        }
        _ => node.clone(),
    }
}

fn has_vault(node: &Node) -> bool {
    match &node.kind {
        NodeKind::Vault(_) => true,
        NodeKind::List(items) => items.iter().any(has_vault),
        NodeKind::Map(map) => map.entries().any(|(_, value)| has_vault(value)),
        NodeKind::Text(_) | NodeKind::Data(_) | NodeKind::Unknown(_) => false,
    }
}
