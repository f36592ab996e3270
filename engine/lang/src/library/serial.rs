//! To and from JSON and YAML.

use super::{Argument, Arguments, Filter, input};
use crate::yaml::{Layout, ScalarStyle};
use crate::{Diagnostic, Result, Value, json, yaml};

pub const FILTERS: &[(&str, Filter)] = &[
    ("ansible.builtin.from_json", from_json),
    ("ansible.builtin.from_yaml", from_yaml),
    ("ansible.builtin.from_yaml_all", from_yaml_all),
    ("ansible.builtin.to_json", to_json),
    ("ansible.builtin.to_nice_json", to_nice_json),
    ("ansible.builtin.to_nice_yaml", |value, arguments| to_yaml(&value, arguments, nice(4))),
    ("ansible.builtin.to_yaml", plain_yaml),
    ("community.general.to_nice_yaml", |value, arguments| to_yaml(&value, arguments, nice(2))),
    ("community.general.to_yaml", plain_yaml),
];

const MAX_INDENT: i128 = 1000;

fn from_json(value: Value, arguments: Arguments) -> Result<Value> {
    let [profile] = arguments.bind(["profile"])?;
    let parsed = json::parse(input::text(&value)?)?;
    match &*profile.text_or("tagless")? {
        "tagless" => Ok(parsed),
        "legacy" | "inventory_legacy" => Ok(without_unsafe_marks(&parsed)),
        other => Err(input::unknown("profile", other, ["tagless", "legacy", "inventory_legacy"])),
    }
}

fn without_unsafe_marks(value: &Value) -> Value {
    match (value, value.get("__ansible_unsafe")) {
        (_, Some(text)) => text.clone(),
        (Value::List(items), _) => items.iter().map(without_unsafe_marks).collect(),
        (Value::Map(map), _) => {
            let entries = map.iter().map(|(key, value)| (key.clone(), without_unsafe_marks(value)));
            entries.collect::<crate::Map>().into()
        }
        _ => value.clone(),
    }
}

/// What is not text is taken as already parsed.
fn from_yaml(value: Value, arguments: Arguments) -> Result<Value> {
    arguments.none()?;
    value.as_str().map_or_else(|| Ok(value.clone()), yaml::parse_data)
}

fn from_yaml_all(value: Value, arguments: Arguments) -> Result<Value> {
    arguments.none()?;
    match &value {
        Value::Null => Ok(Vec::<Value>::new().into()),
        Value::Str(text) => yaml::parse_all_data(text).map(Value::from),
        _ => Ok(value),
    }
}

fn to_json(value: Value, mut arguments: Arguments) -> Result<Value> {
    let style = json::Style {
        indent: json_indent(&arguments.keyword("indent").or(Value::Null))?,
        sort_keys: arguments.keyword("sort_keys").flag(false),
        separators: arguments.keyword("separators").given().map(separators).transpose()?,
        ensure_ascii: arguments.keyword("ensure_ascii").flag(true),
    };
    if !arguments.keyword("allow_nan").flag(true) && has_special_float(&value) {
        return Err(Diagnostic::invalid("JSON has no infinity and no NaN"));
    }
    // Values have no cycles and only scalar keys, and secrets are text by now: these change nothing.
    for moot in ["check_circular", "skipkeys", "preprocess_unsafe"] {
        arguments.keyword(moot);
    }
    if !arguments.keyword("vault_to_text").flag(true) {
        return Err(keeps_no_ciphertext("vault_to_text=false"));
    }
    arguments.none()?;
    Ok(json::dump(&value, &style).into())
}

fn to_nice_json(value: Value, mut arguments: Arguments) -> Result<Value> {
    let mut others = arguments.other_keywords(&["indent", "sort_keys"]);
    let [indent, sort_keys] = arguments.bind(["indent", "sort_keys"])?;
    others.keywords.set("indent", indent.or(4));
    others.keywords.set("sort_keys", sort_keys.or(true));
    others.keywords.set("separators", vec![",", ": "]);
    to_json(value, others)
}

fn json_indent(indent: &Value) -> Result<Option<String>> {
    match indent {
        Value::Null => Ok(None),
        Value::Str(text) => Ok(Some(text.to_string())),
        Value::Bool(flag) => Ok(Some(" ".repeat(usize::from(*flag)))),
        Value::Int(count @ ..=MAX_INDENT) => Ok(Some(" ".repeat(*count.max(&0) as usize))),
        _ => Err(Diagnostic::invalid(format!("`indent` must be a number up to {MAX_INDENT}"))),
    }
}

fn separators(pair: &Value) -> Result<(String, String)> {
    match &input::items(pair)?[..] {
        [Value::Str(comma), Value::Str(colon)] => Ok((comma.to_string(), colon.to_string())),
        _ => Err(Diagnostic::invalid("`separators` must be two strings")),
    }
}

fn has_special_float(value: &Value) -> bool {
    match value {
        Value::Float(number) => !number.is_finite(),
        Value::List(items) => items.iter().any(has_special_float),
        Value::Map(map) => map.values().any(has_special_float),
        _ => false,
    }
}

fn keeps_no_ciphertext(argument: &str) -> Diagnostic {
    Diagnostic::invalid(format!("`{argument}` is not supported")).hint(
        "vault values are decrypted when they are read; encrypt again with the `vault` filter",
    )
}

fn nice(indent: i32) -> yaml::Style {
    yaml::Style { indent, layout: Some(Layout::Block), ..yaml::Style::default() }
}

/// Ansible drops the positional arguments of `to_yaml`, and real roles pass some.
fn plain_yaml(value: Value, mut arguments: Arguments) -> Result<Value> {
    arguments.rest();
    to_yaml(&value, arguments, yaml::Style::default())
}

fn to_yaml(value: &Value, mut arguments: Arguments, mut style: yaml::Style) -> Result<Value> {
    if let Some(flow) = arguments.keyword("default_flow_style").value {
        let layout = if flow.is_truthy() { Layout::Flow } else { Layout::Block };
        style.layout = (!flow.is_null()).then_some(layout);
    }
    style.scalars = scalar_style(&arguments.keyword("default_style"))?;
    style.width = columns(&arguments.keyword("width"))?.unwrap_or(style.width);
    style.sort_keys = arguments.keyword("sort_keys").flag(true);
    style.explicit_start = arguments.keyword("explicit_start").flag(false);
    style.explicit_end = arguments.keyword("explicit_end").flag(false);
    style.canonical = arguments.keyword("canonical").flag(false);
    let line_break = arguments.keyword("line_break").text_or("\n")?;
    let vault_behavior = arguments.keyword("vault_behavior").text_or("decrypt")?;
    if &*vault_behavior != "decrypt" {
        return Err(keeps_no_ciphertext(&format!("vault_behavior={vault_behavior}")));
    }
    let encoding = arguments.keyword("encoding").text_or("utf-8")?.to_lowercase();
    input::choose("encoding", &encoding, &[("utf-8", ()), ("utf8", ())])?;
    let [indent] = arguments.bind(["indent"])?;
    style.indent = columns(&indent)?.unwrap_or(style.indent);
    if has_stray_text(value) {
        return Err(Diagnostic::invalid("YAML cannot hold text that is not UTF-8")
            .hint("encode it with `b64encode`"));
    }
    let text = yaml::dump(value, &style)?;
    Ok(if matches!(&*line_break, "\r" | "\r\n") { text.replace('\n', &line_break) } else { text }
        .into())
}

fn has_stray_text(value: &Value) -> bool {
    match value {
        Value::Str(text) => crate::utf8::has_stray_bytes(text),
        Value::List(items) => items.iter().any(has_stray_text),
        Value::Map(map) => {
            map.iter().any(|(key, item)| has_stray_text(key) || has_stray_text(item))
        }
        _ => false,
    }
}

fn columns(argument: &Argument) -> Result<Option<i32>> {
    argument.given().map(|count| Ok(input::number(count)? as i32)).transpose()
}

fn scalar_style(argument: &Argument) -> Result<Option<ScalarStyle>> {
    let styles = [
        ("", None),
        ("'", Some(ScalarStyle::SingleQuoted)),
        ("\"", Some(ScalarStyle::DoubleQuoted)),
        ("|", Some(ScalarStyle::Literal)),
        (">", Some(ScalarStyle::Folded)),
    ];
    input::choose("style", &argument.text_or("")?, &styles)
}
