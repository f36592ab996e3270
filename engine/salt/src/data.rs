//! Salt's ways with nested data: paths such as `a:b:0`, and merging.

use converge_lang::library::Arguments;
use converge_lang::{Diagnostic, Map, Result, Value, yaml};

/// The value at a path. Within a list a part is a position, or a key of a mapping in the list.
pub fn traverse<'a>(data: &'a Value, path: &str, delimiter: &str) -> Option<&'a Value> {
    path.split(delimiter).try_fold(data, step)
}

pub fn step<'a>(data: &'a Value, part: &str) -> Option<&'a Value> {
    match data {
        Value::Map(map) => map.get(part).or_else(|| map.get(&scalar(part))),
        Value::List(items) => items.iter().find_map(|item| item.get(part)).or_else(|| {
            let index: isize = part.parse().ok()?;
            items.get(if index < 0 {
                items.len().checked_add_signed(index)?
            } else {
                index as usize
            })
        }),
        _ => None,
    }
}

fn scalar(text: &str) -> Value {
    yaml::parse_data(text).unwrap_or_else(|_| text.into())
}

/// `over` laid on `base`, with mappings joined at every depth.
pub fn merge(base: &Value, over: &Value, joins_lists: bool) -> Value {
    match (base, over) {
        (Value::Map(low), Value::Map(high)) => {
            let mut merged = Map::clone(low);
            for (key, value) in high.iter() {
                let joined = low.get(key).map(|old| merge(old, value, joins_lists));
                merged.set(key.clone(), joined.unwrap_or_else(|| value.clone()));
            }
            merged.into()
        }
        (Value::List(low), Value::List(high)) if joins_lists => {
            low.iter().chain(high.iter().filter(|item| !low.contains(item))).cloned().collect()
        }
        _ => over.clone(),
    }
}

pub fn merge_by(strategy: &str, base: &Value, over: &Value, joins_lists: bool) -> Result<Value> {
    match (strategy, base, over) {
        ("overwrite", Value::Map(low), Value::Map(high)) => {
            Ok(Map::from_iter(low.iter().chain(high.iter()).map(|(k, v)| (k.clone(), v.clone())))
                .into())
        }
        ("none", ..) => Ok(merge(base, over, false)),
        ("smart" | "recurse" | "overwrite", ..) => Ok(merge(base, over, joins_lists)),
        _ => Err(Diagnostic::invalid(format!("converge lacks the merging strategy `{strategy}`"))
            .hint("there are `smart`, `recurse`, `overwrite` and `none`")),
    }
}

/// `value` under each of the keys in turn, the first outermost.
pub fn nested(path: &str, delimiter: &str, value: Value) -> Value {
    let parts: Vec<_> = path.split(delimiter).collect();
    parts.into_iter().rev().fold(value, |inner, key| Map::from_iter([(key, inner)]).into())
}

pub fn texts(value: &Value) -> Vec<String> {
    value.one_or_many().iter().map(Value::to_string).collect()
}

/// A function's arguments as a tree writes them: in a list, where mappings hold the keywords.
pub fn arguments(written: &Value) -> Arguments {
    let items = if written.is_null() { &[] } else { written.one_or_many() };
    let positional = items.iter().filter(|item| item.as_map().is_none());
    Arguments::new(positional.cloned().collect(), flattened(written))
}

/// A mapping, or a list of mappings made into one.
pub fn flattened(value: &Value) -> Map {
    let maps = value.one_or_many().iter().filter_map(Value::as_map);
    maps.flat_map(Map::clone).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(converge_test_support::seeded(256))]

        #[test]
        fn what_is_merged_in_is_found_again(old in "[ab0:-]{0,6}", new in "[ab0:-]{0,6}") {
            let merged = merge(&nested(&old, ":", vec![1].into()), &nested(&new, ":", 2.into()), false);
            prop_assert_eq!(traverse(&merged, &new, ":"), Some(&2.into()));
        }
    }
}
