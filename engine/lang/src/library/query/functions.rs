//! JMESPath's built-in functions.

use jmespath::ast::Ast;

use super::{evaluate, is_number};
use crate::library::input;
use crate::value::sorted_by;
use crate::{Diagnostic, Map, Result, Value, json};

pub fn call(name: &str, arguments: &[Ast], value: &Value) -> Result<Value> {
    let each = |tree: &Ast, list: &Ast| {
        let items = input::list(&evaluate(list, value)?)?.to_vec();
        let keys = items.iter().map(|item| evaluate(tree, item)).collect::<Result<Vec<_>>>()?;
        Ok::<_, Diagnostic>((keys, items))
    };
    match (name, arguments) {
        ("map", [Ast::Expref { ast, .. }, list]) => Ok(each(ast, list)?.0.into()),
        ("sort_by" | "min_by" | "max_by", [list, Ast::Expref { ast, .. }]) => {
            each(ast, list).and_then(|(keys, items)| rank(name, &keys, &items))
        }
        _ => {
            let values = arguments.iter().map(|argument| evaluate(argument, value));
            apply(name, &values.collect::<Result<Vec<_>>>()?)
        }
    }
}

fn apply(name: &str, arguments: &[Value]) -> Result<Value> {
    use Value::{Float, Int, List, Str};
    Ok(match (name, arguments) {
        ("abs", [Int(number)]) => number.saturating_abs().into(),
        ("abs", [Float(number)]) => number.abs().into(),
        ("avg", [List(items)]) if items.is_empty() => Value::Null,
        ("avg", [List(items)]) => (input::number(&sum(items)?)? / items.len() as f64).into(),
        ("ceil" | "floor" | "to_number", [number @ Int(_)]) => number.clone(),
        ("ceil", [Float(number)]) => Int(number.ceil() as i128),
        ("floor", [Float(number)]) => Int(number.floor() as i128),
        ("contains", [List(items), wanted]) => items.contains(wanted).into(),
        ("contains", [Str(text), Str(wanted)]) => text.contains(&**wanted).into(),
        ("ends_with", [Str(text), Str(end)]) => text.ends_with(&**end).into(),
        ("starts_with", [Str(text), Str(start)]) => text.starts_with(&**start).into(),
        ("join", [Str(glue), List(items)]) => {
            items.iter().map(input::text).collect::<Result<Vec<_>>>()?.join(glue).into()
        }
        ("keys", [Value::Map(map)]) => map.keys().cloned().collect(),
        ("values", [Value::Map(map)]) => map.values().cloned().collect(),
        ("length", [sized]) => input::items(sized)?.len().into(),
        ("max" | "min" | "sort", [List(items)]) => rank(name, items, items)?,
        ("merge", [_, ..]) => {
            let maps = arguments.iter().map(input::mapping).collect::<Result<Vec<_>>>()?;
            maps.into_iter().flat_map(Map::clone).collect::<Map>().into()
        }
        ("not_null", [_, ..]) => arguments.iter().find(|value| !value.is_null()).cloned().into(),
        ("reverse", [Str(text)]) => text.chars().rev().collect::<String>().into(),
        ("reverse", [List(items)]) => items.iter().rev().cloned().collect(),
        ("sum", [List(items)]) => sum(items)?,
        ("to_array", [same @ List(_)]) | ("to_string", [same @ Str(_)]) => same.clone(),
        ("to_array", [item]) => vec![item.clone()].into(),
        ("to_number", [Float(number)]) => Float(*number),
        ("to_number", [Str(text)]) => {
            text.trim().parse().map(Int).ok().or_else(|| text.trim().parse().map(Float).ok()).into()
        }
        ("to_number", [_]) => Value::Null,
        ("to_string", [value]) => {
            let separators = Some((",".to_owned(), ":".to_owned()));
            json::dump(value, &json::Style { separators, ..json::Style::default() }).into()
        }
        ("type", [value]) => type_name(value).into(),
        _ => {
            let types: Vec<_> = arguments.iter().map(type_name).collect();
            let call = format!("{name}({})", types.join(", "));
            return Err(Diagnostic::invalid(format!("JMESPath has no function `{call}`")));
        }
    })
}

fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Int(_) | Value::Float(_) => "number",
        Value::Str(_) | Value::Bytes(_) | Value::Timestamp(_) => "string",
        Value::List(_) => "array",
        Value::Map(_) => "object",
    }
}

fn sum(items: &[Value]) -> Result<Value> {
    if let Some(other) = items.iter().find(|item| !is_number(item)) {
        return Err(input::mismatch("a number", other));
    }
    let whole = items.iter().try_fold(0_i128, |sum, item| sum.checked_add(item.as_int()?));
    Ok(whole
        .map_or_else(|| items.iter().filter_map(Value::as_float).sum::<f64>().into(), Value::Int))
}

/// Sorts the items by their keys, or picks the first with the least or greatest key.
fn rank(name: &str, keys: &[Value], items: &[Value]) -> Result<Value> {
    let is_sortable = keys.iter().all(is_number) || keys.iter().all(|key| key.as_str().is_some());
    let sorted = sorted_by(keys.iter().zip(items).collect(), &|a, b| {
        if name.starts_with("max") { b.0.order(a.0) } else { a.0.order(b.0) }
    });
    let sorted = sorted.filter(|_| is_sortable).ok_or_else(|| {
        Diagnostic::invalid(format!("`{name}` needs either all numbers or all strings"))
    })?;
    let mut sorted = sorted.into_iter().map(|(_, item)| item.clone());
    Ok(if name.starts_with("sort") { sorted.collect() } else { sorted.next().into() })
}
