//! Messages to and from the controller's Python, and the questions that every script may ask.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, LazyLock};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use converge_lang::node::NodeKind;
use converge_lang::scope::{Binding, Scope};
use converge_lang::template::Templar;
use converge_lang::{Diagnostic, Map, Node, Result, Span, Value, json, map};

use super::Python;

/// A mapping whose keys are not all text travels as a list of pairs under this key.
const PAIRS: &str = "__converge_pairs";
/// The key for text that may be a template. It cannot be guessed, or a host's data could pass for that.
pub(super) static TEMPLATE: LazyLock<String> =
    LazyLock::new(|| format!("template-{:x}", RandomState::new().hash_one(())));

pub fn to_line(message: &Value) -> String {
    json::dump(&encoded(message), &json::Style::default()) + "\n"
}

pub fn from_line(line: &str) -> Result<Value> {
    json::parse(line).map(|message| decoded(&message))
}

impl Python<'_> {
    /// Passes on what a plugin has printed. Returns the answer, if the message is such a question.
    pub fn attend_to(self, message: &Value, templar: Option<&Templar>) -> Option<Value> {
        let said = message.get("said").map(Value::to_string).unwrap_or_default();
        if !said.trim().is_empty() {
            let warning = format!("a Python plugin says: {}", said.trim());
            self.files.warnings().warn(Diagnostic::invalid(warning));
        }
        let answer = match (message.get("variable"), message.get("vault")) {
            _ if message.get("written").is_some() => {
                Ok(templar.map(written_variables).unwrap_or_default())
            }
            (Some(path), _) => {
                templar.map_or(Ok(Map::new()), |it| variable(path.one_or_many(), it))
            }
            (_, Some(sealed)) => (self.files.decrypt(sealed.to_string().as_bytes()))
                .map(|content| map! { "content" => BASE64_STANDARD.encode(content) }),
            _ => return None,
        };
        Some(answer.unwrap_or_else(|error| map! { "error" => &error.message }).into())
    }
}

/// The plugin's failure, if the message tells of one.
pub fn error_in(message: &Value) -> Option<Diagnostic> {
    let error = Diagnostic::invalid(message.get("error")?.to_string());
    Some(message.get("hint").map(Value::to_string).into_iter().fold(error, Diagnostic::hint))
}

/// Those like `hostvars` are only named, as `scopes`.
fn written_variables(templar: &Templar) -> Map {
    let (mut all, mut scopes) = (Map::new(), Vec::new());
    for name in templar.scope().names() {
        match Scope::get(&**templar.scope(), &name) {
            Some(Binding::Node(node)) => {
                all.extend(marked(&node, templar).map(|value| (name.into(), value)))
            }
            Some(Binding::Scopes(_)) => scopes.push(name),
            None => {}
        }
    }
    map! { "written" => all, "scopes" => scopes }
}

/// With its templates marked and its vault values open. `None` if a part is not known.
pub fn marked(node: &Node, templar: &Templar) -> Option<Value> {
    match &node.kind {
        NodeKind::Text(text) => Some(map! { &*TEMPLATE => text.clone() }.into()),
        NodeKind::List(items) => items.iter().map(|item| marked(item, templar)).collect(),
        NodeKind::Map(map) => {
            let entry =
                |(key, value): (&Node, _)| Some((key.unrendered(), marked(value, templar)?));
            map.entries().map(entry).collect::<Option<Map>>().map(Value::from)
        }
        NodeKind::Data(value) => Some(value.clone()),
        NodeKind::Vault(_) | NodeKind::Unknown(_) => templar.render(node).ok(),
    }
}

/// A variable's `value`, or for `hostvars` and its hosts only their `names`, since each is
/// rendered when it is read. Neither if there is none.
fn variable(path: &[Value], templar: &Templar) -> Result<Map> {
    let names = |names: Vec<Arc<str>>| Ok(map! { "names" => names });
    let Some((name, rest)) = path.split_first() else { return names(templar.scope().names()) };
    let name = name.to_string();
    match (Scope::get(&**templar.scope(), &name), rest) {
        (None | Some(Binding::Node(_)), _) => {
            Ok(templar.variable(&name)?.map(|value| ("value", value)).into_iter().collect())
        }
        (Some(Binding::Scopes(scopes)), []) => names(scopes.names()),
        (Some(Binding::Scopes(scopes)), [host, rest @ ..]) => {
            let scope = scopes.scope(&host.to_string());
            scope.map_or(Ok(Map::new()), |scope| variable(rest, &templar.within(scope)))
        }
    }
}

/// What `as_written` in the scripts has marked becomes a template or a vault value again.
pub(super) fn as_written(value: &Value) -> Node {
    let span = Span::default();
    if let Some(text) = value.get(&TEMPLATE) {
        return Node::text(text.to_string(), &span);
    }
    if let Some(sealed) = value.get("__ansible_vault") {
        return Node { kind: NodeKind::Vault(sealed.to_string().into()), span };
    }
    match value {
        Value::List(items) => Node::list(Vec::from_iter(items.iter().map(as_written)), &span),
        Value::Map(map) => {
            let entries =
                map.iter().map(|(key, value)| (Node::data(key.clone()), as_written(value)));
            Node::map(entries.collect(), &span)
        }
        _ => Node::data(value.clone()),
    }
}

fn encoded(value: &Value) -> Value {
    match value {
        Value::List(items) => items.iter().map(encoded).collect(),
        Value::Map(map) if map.keys().all(|key| key.as_str().is_some()) => {
            map.iter().map(|(key, value)| (key.clone(), encoded(value))).collect::<Map>().into()
        }
        Value::Map(map) => {
            let pairs = map.iter().map(|(key, value)| vec![key.clone(), encoded(value)]);
            map! { PAIRS => pairs.collect::<Value>() }.into()
        }
        _ => value.clone(),
    }
}

fn decoded(value: &Value) -> Value {
    let pair =
        |pair: &Value| Some((pair.as_list()?.first()?.clone(), decoded(pair.as_list()?.get(1)?)));
    match (value, value.get(PAIRS)) {
        (_, Some(pairs)) => pairs.one_or_many().iter().filter_map(pair).collect::<Map>().into(),
        (Value::List(items), _) => items.iter().map(decoded).collect(),
        (Value::Map(map), _) => {
            map.iter().map(|(key, value)| (key.clone(), decoded(value))).collect::<Map>().into()
        }
        _ => value.clone(),
    }
}
