//! TOML as Python's `toml` package lays it out: tables level by level, and no nulls.

use std::collections::VecDeque;

use converge_lang::{Diagnostic, Map, Value, json};

type Tables<'a> = VecDeque<(String, &'a Map)>;

pub fn parse(text: &str) -> Result<Value, Diagnostic> {
    let table =
        text.parse().map_err(|error: toml::de::Error| Diagnostic::invalid(error.message()))?;
    Ok(converted(toml::Value::Table(table)))
}

fn converted(value: toml::Value) -> Value {
    match value {
        toml::Value::String(text) => text.into(),
        toml::Value::Integer(number) => number.into(),
        toml::Value::Float(number) => number.into(),
        toml::Value::Boolean(flag) => flag.into(),
        toml::Value::Datetime(moment) => converge_lang::yaml::parse_data(&moment.to_string())
            .unwrap_or(moment.to_string().into()),
        toml::Value::Array(items) => items.into_iter().map(converted).collect(),
        toml::Value::Table(table) => {
            Map::from_iter(table.into_iter().map(|(key, value)| (key, converted(value)))).into()
        }
    }
}

pub fn dump(top: &Map) -> String {
    let (mut text, mut waiting) = body(top, "");
    while let Some((path, table)) = waiting.pop_front() {
        let (lines, below) = body(table, &format!("{path}."));
        if !lines.is_empty() || below.is_empty() {
            let gap = if text.is_empty() || text.ends_with("\n\n") { "" } else { "\n" };
            text += &format!("{gap}[{path}]\n{lines}");
        }
        waiting.extend(below);
    }
    text
}

/// A table's own lines, and the tables in it by their paths.
fn body<'a>(table: &'a Map, prefix: &str) -> (String, Tables<'a>) {
    let (mut pairs, mut arrays, mut below) = (String::new(), String::new(), Tables::new());
    for (key, value) in table.iter().filter(|(_, value)| !value.is_null()) {
        let path = format!("{prefix}{}", name(key));
        let tables = value.as_list().and_then(|all| all.iter().map(Value::as_map).collect());
        match (value.as_map(), tables.unwrap_or_else(Vec::new)) {
            (Some(table), _) => below.push_back((path, table)),
            (_, tables) if tables.is_empty() => {
                pairs += &format!("{} = {}\n", name(key), inline(value))
            }
            (_, tables) => arrays.extend(tables.iter().map(|table| element(table, &path))),
        }
    }
    (pairs + &arrays, below)
}

/// One of an array of tables.
fn element(table: &Map, path: &str) -> String {
    let (lines, mut waiting) = body(table, &format!("{path}."));
    let (before, after) = if lines.starts_with('[') { ("", &*lines) } else { (&*lines, "") };
    let mut text = format!("[[{path}]]\n{before}\n{after}");
    while let Some((path, table)) = waiting.pop_front() {
        let (lines, below) = body(table, &format!("{path}."));
        if !lines.is_empty() {
            text += &format!("[{path}]\n{lines}");
        }
        waiting.extend(below);
    }
    text
}

fn name(key: &Value) -> String {
    let key = key.to_string();
    let is_bare = key.chars().all(|sign| sign.is_ascii_alphanumeric() || "_-".contains(sign));
    if is_bare && !key.is_empty() { key } else { inline(&key.into()) }
}

fn inline(value: &Value) -> String {
    match value {
        Value::List(items) => {
            format!("[{}]", String::from_iter(items.iter().map(|it| format!(" {},", inline(it)))))
        }
        Value::Map(table) => {
            let pairs =
                table.iter().map(|(key, value)| format!("{} = {}", name(key), inline(value)));
            format!("{{ {} }}", Vec::from_iter(pairs).join(", "))
        }
        Value::Null => "\"None\"".into(),
        Value::Float(_) => value.to_string().replace("e+0", "e+").replace("e-0", "e-"),
        Value::Timestamp(_) => value.to_string().replacen(' ', "T", 1),
        _ => json::dump(value, &json::Style { ensure_ascii: false, ..json::Style::default() }),
    }
}
