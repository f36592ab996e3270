//! Lookups that only rearrange their terms: most of the `with_*` loops.

use converge_lang::library::twister::Random;
use converge_lang::{Map, Result, Value, map};

use super::Call;

/// More items than this from one lookup is taken for a slip.
pub const MAX_ITEMS: usize = 1_000_000;
const SUBELEMENTS_TERMS: &str =
    "takes first a dict or a list of items, and second a string that names a key";

pub fn list(call: &Call) -> Result<Vec<Value>> {
    Ok(call.terms.clone())
}

pub fn items(call: &Call) -> Result<Vec<Value>> {
    Ok(flatten_once(&call.terms))
}

pub fn indexed_items(call: &Call) -> Result<Vec<Value>> {
    let items = flatten_once(&call.terms).into_iter().enumerate();
    Ok(items.map(|(index, item)| vec![index.into(), item].into()).collect())
}

pub fn dict(call: &Call) -> Result<Vec<Value>> {
    let mut items = Vec::new();
    for term in &call.terms {
        for (key, value) in term.as_map().ok_or_else(|| {
            call.error(format!(
                "was given {}, and this lookup plugin expects a dictionary",
                term.describe()
            ))
        })? {
            items.push(map! { "key" => key.clone(), "value" => value.clone() }.into());
        }
    }
    Ok(items)
}

pub fn random_choice(call: &Call) -> Result<Vec<Value>> {
    if call.terms.is_empty() {
        return Ok(Vec::new());
    }
    Ok(call.terms.get(Random::new(None)?.index(call.terms.len())?).cloned().into_iter().collect())
}

pub fn flattened(call: &Call) -> Result<Vec<Value>> {
    fn add(terms: &[Value], items: &mut Vec<Value>) {
        for term in terms.iter().take_while(|term| !matches!(term.as_str(), Some("None" | "null")))
        {
            match term.as_list() {
                Some(inner) => add(inner, items),
                None => items.push(term.clone()),
            }
        }
    }
    let mut items = Vec::new();
    add(&call.terms, &mut items);
    Ok(items)
}

pub fn together(call: &Call) -> Result<Vec<Value>> {
    let lists = sequences(call)?;
    let row = |at| lists.iter().map(|l| l.get(at).cloned().unwrap_or_default()).collect::<Vec<_>>();
    let longest = lists.iter().map(Vec::len).max().unwrap_or(0);
    Ok((0..longest).map(|at| flatten_once(&row(at)).into()).collect())
}

pub fn cartesian(call: &Call) -> Result<Vec<Value>> {
    product(call, &sequences(call)?, |row, item| [row, std::slice::from_ref(item)].concat())
}

/// As `cartesian`, but each further list flattens what came before by one more level.
pub fn nested(call: &Call) -> Result<Vec<Value>> {
    let lists = sequences(call)?;
    if let [only] = &lists[..] {
        return only.iter().map(|item| Ok(flatten_once(&iterate(call, item)?).into())).collect();
    }
    product(call, &lists, |row, item| [row, &flatten_once(std::slice::from_ref(item))].concat())
}

fn product(
    call: &Call,
    lists: &[Vec<Value>],
    extend: fn(&[Value], &Value) -> Vec<Value>,
) -> Result<Vec<Value>> {
    let mut rows = vec![Vec::new()];
    for list in lists {
        if rows.len().saturating_mul(list.len()) > MAX_ITEMS {
            return Err(call.error(format!("would give more than {MAX_ITEMS} items")));
        }
        rows = rows.iter().flat_map(|row| list.iter().map(|item| extend(row, item))).collect();
    }
    Ok(rows.iter().map(|row| flatten_once(row).into()).collect())
}

pub fn subelements(call: &Call) -> Result<Vec<Value>> {
    let (elements, path, flags) = match &call.terms[..] {
        [elements, Value::Str(path)] => (elements, path, &Map::new()),
        [elements, Value::Str(path), Value::Map(flags)] => (elements, path, &**flags),
        [_, Value::Str(_), _] => {
            return Err(call.error("takes flags, so the optional third item must be a dict"));
        }
        [_, _] | [_, _, _] => return Err(call.error(SUBELEMENTS_TERMS)),
        _ => {
            return Err(call.error(
                "expects a list of two or three terms: the items, a key, and perhaps flags",
            ));
        }
    };
    let skip_missing = flags.get("skip_missing").and_then(Value::to_flag) == Some(true);
    let elements: Vec<_> = match elements {
        Value::Map(map) if map.flag("skipped") => Vec::new(),
        Value::Map(map) => map.values().collect(),
        Value::List(items) => items.iter().collect(),
        _ => return Err(call.error(SUBELEMENTS_TERMS)),
    };
    let mut pairs = Vec::new();
    for element in elements {
        let mut rest = element.as_map().ok_or_else(|| call.mismatch("mappings", element))?.clone();
        if rest.flag("skipped") {
            continue;
        }
        if let Some(items) = take_list(call, &mut rest, path, skip_missing)? {
            let rest = Value::from(rest);
            pairs.extend(items.iter().map(|item| Value::from(vec![rest.clone(), item.clone()])));
        }
    }
    Ok(pairs)
}

/// Removes and returns the list under a path such as `a.b`.
fn take_list(
    call: &Call,
    map: &mut Map,
    path: &str,
    skip_missing: bool,
) -> Result<Option<Vec<Value>>> {
    let (key, rest) = path.split_once('.').map_or((path, None), |(key, rest)| (key, Some(rest)));
    let wrong = |wanted, found: &Value| {
        call.error(format!(
            "found {} under `{key}`, which should point to {wanted}",
            found.describe()
        ))
    };
    match (map.get_mut(key), rest) {
        (Some(Value::List(_)), None) => Ok(map.take(key).map(|list| list.one_or_many().to_vec())),
        (Some(other), None) => Err(wrong("a list", other)),
        (Some(Value::Map(inner)), Some(rest)) => {
            take_list(call, std::sync::Arc::make_mut(inner), rest, skip_missing)
        }
        _ if skip_missing => Ok(None),
        (Some(other), Some(_)) => Err(wrong("a dictionary", other)),
        (None, _) => Err(call
            .error(format!("could not find `{key}` key in iterated item"))
            .hint("to pass over such items, add the term `{skip_missing: true}`")),
    }
}

fn flatten_once(terms: &[Value]) -> Vec<Value> {
    terms.iter().flat_map(|t| t.as_list().unwrap_or(std::slice::from_ref(t))).cloned().collect()
}

fn sequences(call: &Call) -> Result<Vec<Vec<Value>>> {
    if call.terms.is_empty() {
        return Err(call.error("needs at least one list"));
    }
    call.terms.iter().map(|term| iterate(call, term)).collect()
}

/// What a `for` loop in Python would give.
fn iterate(call: &Call, term: &Value) -> Result<Vec<Value>> {
    match term {
        Value::List(items) => Ok(items.to_vec()),
        Value::Map(map) => Ok(map.keys().cloned().collect()),
        Value::Str(text) => Ok(text.chars().map(|c| c.to_string().into()).collect()),
        other => Err(call.mismatch("lists", other)),
    }
}
