//! Data as text and back, for `slsutil` and `file.serialize`.

use converge_lang::library::{Argument, Arguments};
use converge_lang::yaml::{Layout, ScalarStyle};
use converge_lang::{Diagnostic, Map, Result, Value, json, secrets, yaml};

/// What `slsutil.serialize` and `file.serialize` write, without a final line end.
pub fn serialize(format: &str, value: &Value, options: Map) -> Result<Value> {
    let text = serialized(format, value, &options)?;
    secrets::follow(value, &text, |value| serialized(format, &value, &options).ok());
    Ok(text)
}

fn serialized(format: &str, value: &Value, options: &Map) -> Result<Value> {
    let options = Arguments::new(vec![], options.clone());
    match format.to_lowercase().as_str() {
        "json" => {
            let [indent, sort_keys, separators, ascii] =
                options.bind(["indent", "sort_keys", "separators", "ensure_ascii"])?;
            let separators = match separators.given().and_then(Value::as_list) {
                Some([item, key]) => Some((item.to_string(), key.to_string())),
                _ => None,
            };
            let (sort_keys, ensure_ascii) = (sort_keys.flag(false), ascii.flag(false));
            let style = json::Style { sort_keys, ensure_ascii, separators, ..indented(&indent)? };
            Ok(json::dump(value, &style).into())
        }
        "yaml" => Ok(trimmed(&yaml::dump(value, &yaml_style(options)?)?)),
        "configparser" => options.none().map(|()| sections(value).into()),
        _ => Err(lacking(format).hint("there are `json`, `yaml` and `configparser`")),
    }
}

pub fn deserialize(format: &str, text: &str) -> Result<Value> {
    match format.to_lowercase().as_str() {
        "json" => json::parse(text),
        "yaml" => yaml::parse_data(text),
        _ => Err(lacking(format).hint("there are `json` and `yaml`")),
    }
}

fn lacking(format: &str) -> Diagnostic {
    Diagnostic::invalid(format!("converge lacks the serializer `{format}`"))
}

fn yaml_style(mut options: Arguments) -> Result<yaml::Style> {
    options.keyword("allow_unicode");
    let [flow, indent, width, sort_keys, start, end] = options.bind([
        "default_flow_style",
        "indent",
        "width",
        "sort_keys",
        "explicit_start",
        "explicit_end",
    ])?;
    let number = |given: Argument, usual| {
        given.given().and_then(Value::as_float).map_or(usual, |number| number as i32)
    };
    Ok(yaml::Style {
        layout: flow.given().map(Value::is_truthy).map(layout),
        indent: number(indent, 2),
        width: number(width, 80),
        sort_keys: sort_keys.flag(true),
        explicit_start: start.flag(false),
        explicit_end: end.flag(false),
        ..yaml::Style::default()
    })
}

fn layout(is_flow: bool) -> Layout {
    if is_flow { Layout::Flow } else { Layout::Block }
}

fn trimmed(document: &str) -> Value {
    document.trim().trim_end_matches("\n...").into()
}

pub fn as_yaml(
    value: &Value,
    is_flow: Option<bool>,
    scalars: Option<ScalarStyle>,
) -> Result<Value> {
    let (layout, width) = (is_flow.map(layout), if scalars.is_some() { -1 } else { 80 });
    Ok(trimmed(&yaml::dump(
        value,
        &yaml::Style { layout, scalars, width, ..yaml::Style::default() },
    )?))
}

fn sections(value: &Value) -> String {
    let mut text = String::new();
    for (name, entries) in crate::data::flattened(value) {
        text += &format!("[{name}]\n");
        for (key, value) in crate::data::flattened(&entries) {
            let (key, value) = (key.to_string().to_lowercase(), value.to_string());
            text += &format!("{key} = {}\n", value.replace('\n', "\n\t"));
        }
        text.push('\n');
    }
    text
}

pub fn indented(indent: &Argument) -> Result<json::Style> {
    let indent = indent.optional_count()?.map(|width| " ".repeat(width.min(64)));
    Ok(json::Style { indent, ..json::Style::default() })
}
