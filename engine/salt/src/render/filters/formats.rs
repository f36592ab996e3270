//! Filters that write data as text, or read it.

use converge_lang::library::{Arguments, Filter};
use converge_lang::yaml::ScalarStyle;
use converge_lang::{Diagnostic, Map, Result, SourceFile, Value, json, map, utf8, yaml};

use crate::data;
use crate::render::serializers::{as_yaml, indented};

pub fn find(name: &str) -> Option<Filter> {
    Some(match name {
        "yaml" => |input, args| {
            let [flow] = args.bind(["flow_style"])?;
            as_yaml(&input, Some(flow.flag(true)), None)
        },
        "yaml_dquote" => {
            |input, _| as_yaml(&input.to_string().into(), None, Some(ScalarStyle::DoubleQuoted))
        }
        "yaml_squote" => {
            |input, _| as_yaml(&input.to_string().into(), None, Some(ScalarStyle::SingleQuoted))
        }
        "yaml_encode" => |input, _| {
            as_yaml(&input, Some(true), input.as_str().map(|_| ScalarStyle::DoubleQuoted))
        },
        "json" => |input, args| {
            let [sort_keys, indent] = args.bind(["sort_keys", "indent"])?;
            let style = json::Style {
                sort_keys: sort_keys.flag(true),
                ensure_ascii: false,
                ..indented(&indent)?
            };
            Ok(json::dump(&input, &style).into())
        },
        "tojson" => to_json,
        "python" => |input, _| Ok(format!("{:?}", sorted(&input)).into()),
        "load_yaml" => |input, _| {
            Ok(yaml::parse_salt(&SourceFile::new("(the input of load_yaml)", input.to_string()))?
                .unrendered())
        },
        "load_json" => |input, _| json::parse(&input.to_string()),
        "load_text" => |input, _| Ok(input),
        "dict_to_sls_yaml_params" => |input, args| {
            let [flow] = args.bind(["flow_style"])?;
            let entries =
                data::flattened(&input).into_iter().map(|(key, value)| map! { key => value });
            as_yaml(&entries.collect(), Some(flow.flag(false)), None)
        },
        "xml" => |input, _| {
            let root = input.as_map().and_then(|map| map.first());
            let (tag, content) = root.ok_or_else(|| Diagnostic::invalid("expected a mapping"))?;
            Ok(format!("<?xml version=\"1.0\" ?>\n{}", element(tag, content, "")).into())
        },
        "to_bytes" | "json_encode_list" | "json_encode_dict" | "json_decode_list"
        | "json_decode_dict" => |input, _| Ok(encoded(&input)),
        _ => return None,
    })
}

fn to_json(input: Value, args: Arguments) -> Result<Value> {
    let [indent, sort_keys] = args.bind(["indent", "sort_keys"])?;
    let text =
        json::dump(&input, &json::Style { sort_keys: sort_keys.flag(false), ..indented(&indent)? });
    let escape =
        |text: String, sign: char| text.replace(sign, &format!("\\u{:04x}", u32::from(sign)));
    Ok("<>&'".chars().fold(text, escape).into())
}

fn sorted(value: &Value) -> Value {
    match value {
        Value::List(items) => items.iter().map(sorted).collect(),
        Value::Map(map) => {
            let entries = map.sorted_entries().unwrap_or_else(|| map.iter().collect());
            Map::from_iter(entries.into_iter().map(|(key, value)| (key.clone(), sorted(value))))
                .into()
        }
        _ => value.clone(),
    }
}

fn encoded(value: &Value) -> Value {
    match value {
        Value::Str(text) => Value::Bytes(utf8::encode(text).into()),
        Value::List(items) => items.iter().map(encoded).collect(),
        Value::Map(map) => Map::from_iter(map.iter().map(|(k, v)| (encoded(k), encoded(v)))).into(),
        _ => value.clone(),
    }
}

/// A mapping's scalars become attributes, and its other entries elements.
fn element(tag: &Value, content: &Value, indent: &str) -> String {
    let escaped = |value: &Value| {
        let text = value.to_string().replace('&', "&amp;").replace('"', "&quot;");
        text.replace('<', "&lt;").replace('>', "&gt;")
    };
    let entries = match content {
        Value::List(items) => return items.iter().map(|item| element(tag, item, indent)).collect(),
        Value::Map(entries) => entries,
        _ => return format!("{indent}<{tag}>{}</{tag}>\n", escaped(content)),
    };
    let (mut attributes, mut inner) = (String::new(), String::new());
    for (name, value) in entries.iter() {
        match value {
            Value::List(_) | Value::Map(_) => inner += &element(name, value, &format!("{indent} ")),
            _ => attributes += &format!(" {name}=\"{}\"", escaped(value)),
        }
    }
    match inner.is_empty() {
        true => format!("{indent}<{tag}{attributes}/>\n"),
        false => format!("{indent}<{tag}{attributes}>\n{inner}{indent}</{tag}>\n"),
    }
}
