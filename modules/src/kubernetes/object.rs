//! Objects as values: their names, whether two are the same, and their diffs.

use base64::prelude::{BASE64_STANDARD, Engine};
use converge_lang::{json, secrets};

use crate::containers::json::{Json, put};
use crate::prelude::*;
use converge_contract::Subject;

/// Where a client-side apply keeps the definition, with a Secret's data in it.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// The server's own entries in `metadata`.
const BOOKKEEPING: [&str; 6] =
    ["creationTimestamp", "generation", "managedFields", "resourceVersion", "selfLink", "uid"];

/// What service accounts and certificates keep in a Secret, and is no secret.
const PUBLIC_KEYS: [&str; 3] = ["namespace", "ca.crt", "tls.crt"];

pub fn name(object: &Value) -> &str {
    object.text("metadata.name")
}

pub fn namespace(object: &Value) -> &str {
    object.text("metadata.namespace")
}

/// Such as `Deployment web/front`.
pub fn title(object: &Value) -> String {
    let name =
        [name(object), object.text("metadata.generateName")].into_iter().find(|n| !n.is_empty());
    match (object.text("kind"), namespace(object), name.unwrap_or_default()) {
        (kind, "", name) => format!("{kind} {name}"),
        (kind, namespace, name) => format!("{kind} {namespace}/{name}"),
    }
}

pub fn fields(object: &Value) -> Map {
    object.as_map().cloned().unwrap_or_default()
}

/// A copy that has the value at a dotted path.
pub fn with(object: &Value, path: &str, value: impl Into<Value>) -> Value {
    let mut fields = fields(object);
    put(&mut fields, path, value.into());
    fields.into()
}

/// JSON with sorted keys. Unlike `==`, comparing this tells `true` from `1`.
pub fn canonical(value: &Value) -> String {
    let separators = Some((",".into(), ":".into()));
    json::dump(value, &json::Style { sort_keys: true, separators, ..json::Style::default() })
}

fn is_secret(object: &Value) -> bool {
    ["Secret", "secret", "secrets"].contains(&object.text("kind"))
}

/// Masks a Secret's values in all output from now on, both encoded and not.
pub fn hide_secret(object: &Value) {
    let is_private = |(key, _): &(Value, Value)| {
        is_secret(object) && !key.as_str().is_some_and(|key| PUBLIC_KEYS.contains(&key))
    };
    for (_, value) in object.entries("data").into_iter().filter(is_private) {
        secrets::hide_value(&value);
        let decoded = BASE64_STANDARD.decode(value.as_str().unwrap_or_default());
        secrets::hide_value(&Value::from_bytes(decoded.unwrap_or_default()));
    }
    let texts = object.entries("stringData").into_iter().filter(is_private);
    for (_, value) in texts {
        secrets::hide_value(&value);
    }
}

/// Moves a Secret's `stringData` into `data`, as the server would. Only so does `apply` remove a key.
pub fn encode_secret(object: &Value) -> Value {
    let texts = object.entries("stringData");
    // What is not text is left for the server to refuse.
    if !is_secret(object) || texts.is_empty() || texts.values().any(|text| text.as_str().is_none())
    {
        return object.clone();
    }
    let mut data = object.entries("data");
    for (key, text) in texts {
        data.set(key, BASE64_STANDARD.encode(text.to_string()));
    }
    let mut fields = fields(object);
    fields.take("stringData");
    fields.set("data", data);
    fields.into()
}

/// Whether merging `wanted` into `live` surely changes nothing.
pub fn contains(live: &Value, wanted: &Value) -> bool {
    match (live.as_map(), wanted.as_map()) {
        (Some(live), Some(wanted)) => wanted.iter().all(|(key, wanted)| match live.get(key) {
            Some(live) => !wanted.is_null() && contains(live, wanted),
            None => wanted.is_null(),
        }),
        _ => canonical(live) == canonical(wanted),
    }
}

/// The object without what the server and the clients note in it.
fn substance(object: &Value) -> Value {
    let mut metadata = object.entries("metadata");
    let mut annotations = object.entries("metadata.annotations");
    annotations.take(LAST_APPLIED);
    metadata.set("annotations", annotations);
    metadata
        .retain(|key, value| value.is_truthy() && !BOOKKEEPING.contains(&key.to_string().as_str()));
    with(object, "metadata", metadata)
}

/// Whether a write made a difference. Controllers change `status` at any time, so that counts only
/// where it was asked for.
pub fn differs(before: &Value, after: &Value, wanted: &Value) -> bool {
    let comparable = |object: &Value| {
        let applied = object.at("metadata.annotations").get(LAST_APPLIED).and_then(Value::as_str);
        // Ansible and `kubectl` spell the same definition differently.
        let applied =
            applied.and_then(|text| json::parse(text).ok()).map(|applied| substance(&applied));
        let status = wanted.at("status").is_truthy().then(|| object.at("status").clone());
        canonical(&with(&with(&substance(object), "status", status), "applied", applied))
    };
    comparable(before) != comparable(after)
}

/// The change of an object, as a line for each of its fields. It holds none of a Secret's values.
pub fn effect(before: Option<&Value>, after: Option<&Value>) -> Effect {
    effect_with_remark(before, after, "")
}

/// The remark follows the object's title.
pub fn effect_with_remark(before: Option<&Value>, after: Option<&Value>, remark: &str) -> Effect {
    let (before, after) = (before.map(encode_secret), after.map(encode_secret));
    let title = after.as_ref().or(before.as_ref()).map(title).unwrap_or_default() + remark;
    let lines = |object: &Value, earlier: Option<&Value>| {
        let mut shown = fields(&substance(object));
        shown.take("status");
        for part in ["data", "stringData"]
            .into_iter()
            .filter(|part| is_secret(object) && object.get(part).is_some())
        {
            shown.set(part, masked(object.entries(part), earlier.map(|earlier| earlier.at(part))));
        }
        let mut lines = Map::new();
        flatten("", &shown.into(), &mut lines);
        lines
    };
    let old = before.as_ref().map(|before| lines(before, None));
    let new = after.as_ref().map(|after| lines(after, before.as_ref()));
    Effect::state(Subject::Other("object"), title, old, new)
}

fn masked(data: Map, earlier: Option<&Value>) -> Map {
    let entry = |(key, value): (Value, Value)| {
        let old = earlier.and_then(|earlier| earlier.as_map()?.get(&key));
        let note = if old.is_some_and(|old| *old != value) { " (changed)" } else { "" };
        (key, format!("{}{note}", secrets::MASK))
    };
    data.into_iter().map(entry).collect()
}

/// Keys are sorted, since the order in which the server gives them depends on the request.
pub fn flatten(path: &str, value: &Value, lines: &mut Map) {
    match value {
        Value::Map(map) if !map.is_empty() => {
            let mut entries =
                Vec::from_iter(map.iter().map(|(key, value)| (key.to_string(), value)));
            entries.sort_by(|a, b| a.0.cmp(&b.0));
            let dot = if path.is_empty() { "" } else { "." };
            entries
                .iter()
                .for_each(|(key, value)| flatten(&format!("{path}{dot}{key}"), value, lines));
        }
        Value::List(items) if !items.is_empty() => {
            items
                .iter()
                .enumerate()
                .for_each(|(at, item)| flatten(&format!("{path}[{at}]"), item, lines));
        }
        Value::Str(text) if text.contains('\n') => {
            lines.set(path, format!("|\n  {}", text.trim_end().replace('\n', "\n  ")));
        }
        Value::Str(text) => lines.set(path, text.clone()),
        _ => lines.set(path, canonical(value)),
    }
}

#[cfg(test)]
mod tests {
    use converge_lang::yaml;

    use super::*;

    fn object(text: &str) -> Value {
        yaml::parse_data(text).unwrap()
    }

    #[test]
    fn a_diff_says_which_key_of_a_secret_changes_and_shows_none() {
        let before = object(&format!(
            "{{kind: Secret, metadata: {{annotations: {{{LAST_APPLIED}: b2xk}}}}, data: {{a: b2xk, b: c2FtZQ==}}}}"
        ));
        let after = object("{kind: Secret, stringData: {a: new, b: same}}");
        let shown = format!("{:?}", effect(Some(&before), Some(&after)).diffs());
        assert!(shown.contains(r"data.a: ******** (changed)\ndata.b: ********\n"), "{shown}");
        assert!(
            !["b2xk", "c2FtZQ", "new", "bmV3"].iter().any(|value| shown.contains(value)),
            "{shown}"
        );
    }

    #[test]
    fn only_a_sure_match_saves_asking_the_server() {
        let live = object("{a: {b: 1, c: [1, 2]}}");
        assert!(contains(&live, &object("{a: {b: 1, gone: null}}")));
        for wanted in
            ["{a: {b: true}}", "{a: {b: null}}", "{a: {c: [1]}}", "{a: {$patch: replace}}"]
        {
            assert!(!contains(&live, &object(wanted)), "{wanted}");
        }
    }

    #[test]
    fn bookkeeping_and_status_are_no_difference() {
        let before = object("{metadata: {resourceVersion: '1'}, spec: 1, status: {a: 1}}");
        let after = object("{metadata: {resourceVersion: '2'}, spec: 1, status: {a: 2}}");
        assert!(!differs(&before, &after, &object("{spec: 1}")));
        assert!(differs(&before, &after, &object("{status: {a: 2}}")));
        assert!(differs(&before, &with(&before, "spec", true), &Value::Null));
    }
}
