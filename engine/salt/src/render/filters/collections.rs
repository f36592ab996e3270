//! Filters of lists and mappings.

use converge_lang::library::{Arguments, Filter};
use converge_lang::{Diagnostic, Map, Result, Value, map};

use super::shared_with;
use crate::data;

pub fn find(name: &str) -> Option<Filter> {
    Some(match name {
        "traverse" => |input, args| {
            let [key, default, delimiter] = args.bind(["key", "default", "delimiter"])?;
            let found =
                data::traverse(&input, &key.required()?.to_string(), &delimiter.text_or(":")?);
            Ok(found.cloned().unwrap_or(default.or(Value::Null)))
        },
        "unique" => |input, _| Ok(distinct(items(&input)?.iter())),
        "union" => |input, args| sets(&input, args, |_, _| true),
        "intersect" => |input, args| sets(&input, args, |first, second| first && second),
        "difference" => |input, args| sets(&input, args, |first, second| first && !second),
        "symmetric_difference" => |input, args| sets(&input, args, |first, second| first != second),
        "avg" => |input, _| {
            let sum: Option<f64> = input.one_or_many().iter().map(Value::as_float).sum();
            let sum = sum.ok_or_else(|| Diagnostic::invalid("expected numbers"))?;
            Ok((sum / input.one_or_many().len() as f64).into())
        },
        "sequence" => |input, _| Ok(if is_collection(&input) { input } else { vec![input].into() }),
        "is_list" => |input, _| Ok(input.as_list().is_some().into()),
        "is_iter" => |input, _| Ok(is_collection(&input).into()),
        "exactly_one_true" => |input, _| Ok((count_true(&input)? == 1).into()),
        "exactly_n_true" => |input, args| {
            let [amount] = args.bind(["amount"])?;
            Ok((count_true(&input)? == amount.optional_count()?.unwrap_or(1)).into())
        },
        "set_dict_key_value" => |input, args| at_key(&input, args, |_, new| new),
        "update_dict_key_value" => |input, args| {
            at_key(&input, args, |old, new| data::flattened(&vec![old, new].into()).into())
        },
        "append_dict_key_value" => |input, args| {
            at_key(&input, args, |old, new| {
                old.one_or_many().iter().cloned().chain([new]).collect()
            })
        },
        "extend_dict_key_value" => |input, args| {
            at_key(&input, args, |old, new| [old.one_or_many(), new.one_or_many()].concat().into())
        },
        "flatten" => |input, args| {
            let [levels, keeps_nulls] = args.bind(["levels", "preserve_nulls"])?;
            Ok(flattened(&input, levels.optional_count()?, keeps_nulls.flag(false)).into())
        },
        "sorted_ignorecase" => |input, _| {
            let mut all = items(&input)?;
            all.sort_by_cached_key(|item| item.to_string().to_lowercase());
            Ok(all.into())
        },
        "compare_lists" => compare_lists,
        "compare_dicts" => compare_mappings,
        "to_entries" => |input, _| {
            let numbered = || input.one_or_many().iter().cloned().enumerate().collect();
            let all: Map = input.as_map().cloned().unwrap_or_else(numbered);
            Ok(all
                .into_iter()
                .map(|(key, value)| map! { "key" => key, "value" => value })
                .collect())
        },
        "from_entries" => |input, _| {
            let entry = |item: &Value| {
                let get = |names: &str| names.split(' ').find_map(|name| item.get(name).cloned());
                Some((get("key Key name Name")?, get("value Value")))
            };
            Ok(Map::from_iter(items(&input)?.iter().filter_map(entry)).into())
        },
        "compress" => |input, args| {
            let [selectors] = args.bind(["selectors"])?;
            let pairs = items(&input)?.into_iter().zip(items(&selectors.required()?)?);
            Ok(pairs.filter(|(_, is_kept)| is_kept.is_truthy()).map(|(item, _)| item).collect())
        },
        "combinations_with_replacement" => repeated_combinations,
        "combinations" => |input, args| tuples("combinations", input, args),
        "permutations" => |input, args| tuples("permutations", input, args),
        "product" => |input, args| tuples("product", input, args),
        "zip" => |input, args| tuples("zip", input, args),
        "zip_longest" => |input, args| tuples("zip_longest", input, args),
        _ => return None,
    })
}

fn is_collection(value: &Value) -> bool {
    matches!(value, Value::List(_) | Value::Map(_))
}

fn items(value: &Value) -> Result<Vec<Value>> {
    let keys = || Some(value.as_map()?.keys().cloned().collect());
    let wrong = || Diagnostic::invalid(format!("expected a list, not {}", value.describe()));
    value.as_list().map(<[Value]>::to_vec).or_else(keys).ok_or_else(wrong)
}

fn count_true(value: &Value) -> Result<usize> {
    Ok(items(value)?.iter().filter(|item| item.is_truthy()).count())
}

fn distinct<'a>(items: impl Iterator<Item = &'a Value>) -> Value {
    indexmap::IndexSet::<Value>::from_iter(items.cloned()).into_iter().collect()
}

/// `keeps` is told in which of the two lists an item is.
fn sets(input: &Value, args: Arguments, keeps: fn(bool, bool) -> bool) -> Result<Value> {
    let [other] = args.bind(["lst2"])?;
    let (first, second) = (items(input)?, items(&other.required()?)?);
    Ok(distinct(
        first
            .iter()
            .chain(&second)
            .filter(|item| keeps(first.contains(item), second.contains(item))),
    ))
}

fn at_key(input: &Value, mut args: Arguments, combine: fn(Value, Value) -> Value) -> Result<Value> {
    args.keyword("ordered_dict");
    let [keys, value, delimiter] = args.bind(["keys", "value", "delimiter"])?;
    let (keys, delimiter) = (keys.text()?, delimiter.text_or(":")?);
    let old = data::traverse(input, &keys, &delimiter).cloned().unwrap_or_default();
    // Null first, so that the new value replaces the old one and is not merged with it.
    let cleared = data::merge(input, &data::nested(&keys, &delimiter, Value::Null), false);
    Ok(data::merge(
        &cleared,
        &data::nested(&keys, &delimiter, combine(old, value.required()?)),
        false,
    ))
}

fn flattened(list: &Value, levels: Option<usize>, keeps_nulls: bool) -> Vec<Value> {
    let spread = |item: &Value| match item {
        Value::List(_) if levels != Some(0) => {
            flattened(item, levels.map(|left| left - 1), keeps_nulls)
        }
        _ if !keeps_nulls && ["None", "null"].contains(&&*item.to_string()) => vec![],
        _ => vec![item.clone()],
    };
    list.one_or_many().iter().flat_map(spread).collect()
}

fn tuples(filter: &str, input: Value, args: Arguments) -> Result<Value> {
    let rows = shared_with(filter, input, args)?;
    Ok(rows.one_or_many().iter().map(|row| Value::tuple(row.one_or_many().to_vec())).collect())
}

/// Each is a plain combination of more positions, with the gaps between them closed.
fn repeated_combinations(input: Value, args: Arguments) -> Result<Value> {
    let [size] = args.bind(["r"])?;
    let (all, size) = (items(&input)?, size.optional_count()?.unwrap_or(0).min(1 << 16));
    let positions = (0..(all.len() + size).saturating_sub(1)).collect();
    let rows = super::shared("combinations", positions, vec![size.into()])?;
    let item =
        |(index, position): (usize, &Value)| all.get(position.as_int()? as usize - index).cloned();
    let row = |row: &Value| Value::tuple(row.one_or_many().iter().enumerate().map(item));
    Ok(rows.one_or_many().iter().map(row).collect())
}

fn compare_lists(input: Value, args: Arguments) -> Result<Value> {
    let [new] = args.bind(["new"])?;
    let (old, new) = (items(&input)?, items(&new.required()?)?);
    let only = |these: &[Value], others: &[Value]| {
        Value::from_iter(these.iter().filter(|item| !others.contains(item)).cloned())
    };
    let mut changes = map! { "new" => only(&new, &old), "old" => only(&old, &new) };
    changes.retain(|_, items| items.is_truthy());
    Ok(changes.into())
}

fn compare_mappings(input: Value, args: Arguments) -> Result<Value> {
    let [new] = args.bind(["new"])?;
    let (old, new) = (data::flattened(&input), data::flattened(&new.or(Value::Null)));
    let keys = old.keys().chain(new.keys()).filter(|key| old.get(*key) != new.get(*key));
    let side = |all: &Map, key: &Value| all.get(key).cloned().unwrap_or("".into());
    let change =
        |key: &Value| (key.clone(), map! { "old" => side(&old, key), "new" => side(&new, key) });
    Ok(Map::from_iter(keys.map(change)).into())
}
