//! YAML 1.1 as Ansible reads and writes it.

mod emit;
mod hints;
mod libyaml;
mod load;
mod scalar;
#[cfg(test)]
mod tests;
pub(crate) mod timestamp;

use std::sync::Arc;

pub use emit::{Style, dump};
pub use libyaml::{Layout, ScalarStyle};
use load::Loader;

use crate::{Diagnostic, Node, NodeKind, Result, SourceFile, Value, Warnings, json};

/// The prefix that `!!` stands for.
const STANDARD_TAG: &str = "tag:yaml.org,2002:";
const NO_LOG: &str = "no_log";

/// Reads a file of one document. An empty file gives null, and valid JSON is typed as JSON.
pub fn parse(file: &Arc<SourceFile>, warnings: &Warnings) -> Result<Node> {
    let load = |warnings| {
        json::parse_source(file).or_else(|_| Loader::new(file, Some(warnings)).single_document())
    };
    if !file.text().contains(NO_LOG) {
        return load(warnings);
    }
    // Which lines may be quoted is known only once the whole file has been read.
    let (held_back, list) = Warnings::collected(warnings.legacy_forms());
    let loaded = load(&held_back);
    match &loaded {
        Ok(node) => forbid_quoting_no_log(node),
        Err(_) => file.forbid_quoting(),
    }
    for warning in list.lock().drain(..) {
        warnings.warn(warning);
    }
    loaded
}

/// Finds the plays, blocks and tasks whose `no_log` is not plainly off.
fn forbid_quoting_no_log(node: &Node) {
    match &node.kind {
        NodeKind::Map(map) if map.get(NO_LOG).is_some_and(may_be_on) => node.forbid_quoting(),
        NodeKind::Map(map) => {
            for (_, value) in map.entries() {
                forbid_quoting_no_log(value);
            }
        }
        NodeKind::List(items) => {
            for item in items.iter() {
                forbid_quoting_no_log(item);
            }
        }
        _ => {}
    }
}

fn may_be_on(flag: &Node) -> bool {
    flag.unrendered().to_flag() != Some(false)
}

/// Reads one document as Salt does: `0644` is 644, a date is text, and no key may be repeated.
pub fn parse_salt(file: &Arc<SourceFile>) -> Result<Node> {
    Loader::for_salt(file).single_document()
}

/// Reads one document as plain data, as `from_yaml` does: no `!vault`, no `!unsafe`, no JSON typing.
pub fn parse_data(text: &str) -> Result<Value> {
    let file = SourceFile::new("", text);
    Ok(Loader::new(&file, None).single_document().map_err(without_source)?.unrendered())
}

/// As [`parse_data`], for any number of documents.
pub fn parse_all_data(text: &str) -> Result<Vec<Value>> {
    let file = SourceFile::new("", text);
    let documents = Loader::new(&file, None).documents().map_err(without_source)?;
    Ok(documents.iter().map(Node::unrendered).collect())
}

/// Data has no file to point into, so the position moves into the message.
pub(crate) fn without_source(error: Diagnostic) -> Diagnostic {
    let (line, column) = error.span.line_and_column().unwrap_or((1, 1));
    Diagnostic::invalid(format!("{} (line {line}, column {column} of the text)", error.message))
}
