//! Lookups that only rearrange their terms: most of the `with_*` loops.

use converge_lang::library::twister::Random;
use converge_lang::{Map, Result, Value, map};

use super::Call;

/// More items than this from one lookup is taken for a slip.
pub const MAX_ITEMS: usize = 1_000_000;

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
        for (key, value) in term.as_map().ok_or_else(|| call.mismatch("a mapping", term))? {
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
        _ => {
            return Err(
                call.error("needs a list, the name of a key, and perhaps a mapping of flags")
            );
        }
    };
    let skip_missing = flags.get("skip_missing").and_then(Value::to_flag) == Some(true);
    let elements: Vec<_> = match elements {
        Value::Map(map) if map.flag("skipped") => Vec::new(),
        Value::Map(map) => map.values().collect(),
        Value::List(items) => items.iter().collect(),
        other => return Err(call.mismatch("a list or a mapping", other)),
    };
    let mut pairs = Vec::new();
    for element in elements {
        let mut rest = element.as_map().ok_or_else(|| call.mismatch("mappings", element))?.clone();
        if rest.flag("skipped") {
            continue;
        }
        match take_at(&mut rest, path) {
            Some(Value::List(items)) => {
                let rest = Value::from(rest);
                pairs
                    .extend(items.iter().map(|item| Value::from(vec![rest.clone(), item.clone()])));
            }
            Some(other) => return Err(call.mismatch(&format!("a list under `{path}`"), &other)),
            None if skip_missing => {}
            None => {
                return Err(call
                    .error(format!("found an item without `{path}`"))
                    .hint("to pass over such items, add the term `{skip_missing: true}`"));
            }
        }
    }
    Ok(pairs)
}

/// Removes and returns what is under a path such as `a.b`.
fn take_at(map: &mut Map, path: &str) -> Option<Value> {
    let Some((key, rest)) = path.split_once('.') else { return map.take(path) };
    let Value::Map(inner) = map.get_mut(key)? else { return None };
    take_at(std::sync::Arc::make_mut(inner), rest)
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
