//! `json_query`: JMESPath.
//!
//! The jmespath crate parses, but its evaluator sorts the keys of mappings, so this one runs the tree.

mod functions;

use std::cmp::Ordering;

use jmespath::ast::{Ast, Comparator};

use super::{Arguments, Filter};
use crate::{Diagnostic, Map, Result, Value, json};

pub const FILTERS: &[(&str, Filter)] = &[("community.general.json_query", json_query)];

/// The parser recurses once for each operator.
const MAX_OPERATORS: usize = 200;

fn json_query(value: Value, arguments: Arguments) -> Result<Value> {
    let [expression] = arguments.bind(["expr"])?;
    let expression = expression.text()?;
    let invalid = |reason: &dyn std::fmt::Display| {
        Diagnostic::invalid(format!("invalid JMESPath query `{expression}`: {reason}"))
    };
    if expression.matches(['(', '[', '{', '!', '&', '.', '|', '*', '<', '>', '=']).count()
        > MAX_OPERATORS
    {
        return Err(invalid(&"it is too long"));
    }
    let tree =
        jmespath::parse(&quote_bare_literals(&expression)).map_err(|e| invalid(&e.reason))?;
    evaluate(&tree, &value)
}

/// Python reads `` `word` `` as a string, which the standard no longer allows.
fn quote_bare_literals(expression: &str) -> String {
    let (mut result, mut rest) = (String::new(), expression);
    while let Some(start) = rest.find(['`', '\'', '"']) {
        let (quote, after) = rest[start..].split_at(1);
        let mut ends = after.match_indices(quote).map(|(at, _)| at);
        let is_unescaped =
            |at: &usize| after[..*at].bytes().rev().take_while(|b| *b == b'\\').count() % 2 == 0;
        let Some(end) = ends.find(is_unescaped) else { break };
        let inside = &after[..end];
        let is_bare = quote == "`" && json::parse(&inside.replace("\\`", "`")).is_err();
        let inside =
            if is_bare { format!("\"{}\"", inside.trim_start()) } else { inside.to_owned() };
        result.extend([&rest[..start], quote, &inside, quote]);
        rest = &after[end + 1..];
    }
    result + rest
}

fn evaluate(tree: &Ast, value: &Value) -> Result<Value> {
    let run = |tree: &Ast| evaluate(tree, value);
    Ok(match tree {
        Ast::Identity { .. } => value.clone(),
        Ast::Field { name, .. } => value.get(name).cloned().into(),
        Ast::Literal { value, .. } => json::parse(&value.to_string())?,
        Ast::Subexpr { lhs, rhs, .. } => evaluate(rhs, &run(lhs)?)?,
        Ast::Index { idx, .. } => value.as_list().and_then(|items| index(items, *idx)).into(),
        Ast::Slice { start, stop, step, .. } => {
            value.as_list().map(|items| slice(items, *start, *stop, *step)).transpose()?.into()
        }
        Ast::Projection { lhs, rhs, .. } => {
            run(lhs)?.as_list().map(|items| project(items, rhs)).transpose()?.into()
        }
        Ast::ObjectValues { node, .. } => {
            run(node)?.as_map().map(|map| Value::from_iter(map.values().cloned())).into()
        }
        Ast::Flatten { node, .. } => run(node)?.as_list().map(flatten).into(),
        Ast::Condition { predicate, then, .. } if is_true(&run(predicate)?) => run(then)?,
        Ast::Condition { .. } => Value::Null,
        Ast::MultiList { .. } | Ast::MultiHash { .. } if value.is_null() => Value::Null,
        Ast::MultiList { elements, .. } => elements.iter().map(run).collect::<Result<_>>()?,
        Ast::MultiHash { elements, .. } => {
            let entries = elements.iter().map(|entry| Ok((&entry.key, run(&entry.value)?)));
            entries.collect::<Result<Map>>()?.into()
        }
        Ast::Not { node, .. } => (!is_true(&run(node)?)).into(),
        Ast::And { lhs, rhs, .. } | Ast::Or { lhs, rhs, .. } => {
            let left = run(lhs)?;
            if is_true(&left) == matches!(tree, Ast::Or { .. }) { left } else { run(rhs)? }
        }
        Ast::Comparison { comparator, lhs, rhs, .. } => {
            compare(comparator, &run(lhs)?, &run(rhs)?)?
        }
        Ast::Function { name, args, .. } => functions::call(name, args, value)?,
        Ast::Expref { .. } => {
            return Err(Diagnostic::invalid(
                "`&` only goes with `sort_by`, `min_by`, `max_by` and `map`",
            ));
        }
    })
}

/// Unlike in Python, zero is true.
fn is_true(value: &Value) -> bool {
    is_number(value) || value.is_truthy()
}

fn is_number(value: &Value) -> bool {
    matches!(value, Value::Int(_) | Value::Float(_))
}

fn project(items: &[Value], tree: &Ast) -> Result<Value> {
    let results = items.iter().map(|item| evaluate(tree, item));
    results.filter(|result| !matches!(result, Ok(Value::Null))).collect()
}

fn flatten(items: &[Value]) -> Value {
    items
        .iter()
        .flat_map(|item| item.as_list().unwrap_or(std::slice::from_ref(item)))
        .cloned()
        .collect()
}

/// A negative index counts from the end.
fn position(items: &[Value], index: i32) -> i64 {
    i64::from(index) + if index < 0 { items.len() as i64 } else { 0 }
}

fn index(items: &[Value], index: i32) -> Option<Value> {
    items.get(usize::try_from(position(items, index)).ok()?).cloned()
}

fn slice(items: &[Value], start: Option<i32>, stop: Option<i32>, step: i32) -> Result<Value> {
    // Going backwards, both bounds lie one further on.
    let bound = |given: Option<i32>, default: usize| {
        let place = |index| position(items, index) + i64::from(step < 0);
        given.map_or(default, |index| place(index).clamp(0, items.len() as i64) as usize)
    };
    let within = |low, high| items.get(bound(low, 0)..bound(high, items.len())).unwrap_or_default();
    let stride = step.unsigned_abs() as usize;
    match step.cmp(&0) {
        Ordering::Greater => Ok(within(start, stop).iter().step_by(stride).cloned().collect()),
        Ordering::Less => Ok(within(stop, start).iter().rev().step_by(stride).cloned().collect()),
        Ordering::Equal => Err(Diagnostic::invalid("the step of a slice cannot be zero")),
    }
}

fn compare(comparator: &Comparator, a: &Value, b: &Value) -> Result<Value> {
    let is_equal = a == b && is_number(a) == is_number(b);
    let holds = match comparator {
        Comparator::Equal => return Ok(is_equal.into()),
        Comparator::NotEqual => return Ok((!is_equal).into()),
        Comparator::LessThan => Ordering::is_lt,
        Comparator::LessThanEqual => Ordering::is_le,
        Comparator::GreaterThan => Ordering::is_gt,
        Comparator::GreaterThanEqual => Ordering::is_ge,
    };
    if ![a, b].iter().all(|side| is_number(side) || side.as_str().is_some()) {
        return Ok(Value::Null);
    }
    let order =
        a.order(b).ok_or_else(|| Diagnostic::invalid("cannot compare a string with a number"));
    Ok(holds(order?).into())
}
