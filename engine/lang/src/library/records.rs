//! Building mappings, and working on lists of them.

use super::{Argument, Arguments, Filter, input};
use crate::regex::{Flags, Regex};
use crate::{Diagnostic, Map, Result, Value, map};

pub const FILTERS: &[(&str, Filter)] = &[
    ("ansible.builtin.rekey_on_member", rekey_on_member),
    ("community.general.accumulate", accumulate),
    ("community.general.counter", counter),
    ("community.general.dict", dict),
    ("community.general.dict_kv", dict_kv),
    ("community.general.groupby_as_dict", groupby_as_dict),
    ("community.general.keep_keys", |value, arguments| select_keys(&value, arguments, true)),
    ("community.general.lists_mergeby", lists_mergeby),
    ("community.general.remove_keys", |value, arguments| select_keys(&value, arguments, false)),
];

fn member(record: &Value, name: &Value) -> Result<Value> {
    let found = input::mapping(record)?.get(name);
    input::key(found.ok_or_else(|| Diagnostic::invalid(format!("an item has no key `{name}`")))?)
}

fn index_by(records: &[Value], name: &Value, may_repeat: bool) -> Result<Value> {
    let mut indexed = Map::new();
    for record in records {
        let key = member(record, name)?;
        if indexed.insert(key.clone(), record.clone()).is_some() && !may_repeat {
            return Err(Diagnostic::invalid(format!("more than one item has the {name} `{key}`")));
        }
    }
    Ok(indexed.into())
}

fn rekey_on_member(value: Value, arguments: Arguments) -> Result<Value> {
    let [name, duplicates] = arguments.bind(["key", "duplicates"])?;
    let choices = [("error", false), ("overwrite", true)];
    let may_repeat = input::choose("`duplicates`", &duplicates.text_or("error")?, &choices)?;
    let records = match &value {
        Value::Map(map) => map.values().cloned().collect(),
        _ => input::list(&value)?.to_vec(),
    };
    index_by(&records, &name.required()?, may_repeat)
}

fn groupby_as_dict(value: Value, arguments: Arguments) -> Result<Value> {
    let [name] = arguments.bind(["attribute"])?;
    index_by(input::list(&value)?, &name.required()?, false)
}

fn dict(value: Value, arguments: Arguments) -> Result<Value> {
    arguments.none()?;
    if value.as_map().is_some() {
        return Ok(value);
    }
    let entry = |pair: &Value| match &input::items(pair)?[..] {
        [key, value] => Ok((input::key(key)?, value.clone())),
        _ => Err(Diagnostic::invalid("each item must be a pair of a key and a value")),
    };
    input::items(&value)?.iter().map(entry).collect::<Result<Map>>().map(Value::from)
}

fn dict_kv(value: Value, arguments: Arguments) -> Result<Value> {
    let [key] = arguments.bind(["key"])?;
    Ok(map! { input::key(&key.required()?)? => value }.into())
}

fn counter(value: Value, arguments: Arguments) -> Result<Value> {
    arguments.none()?;
    if value.as_map().is_some() {
        return Err(input::mismatch("a list", &value));
    }
    let mut counts = indexmap::IndexMap::<Value, usize>::new();
    for item in input::items(&value)? {
        *counts.entry(input::key(&item)?).or_default() += 1;
    }
    Ok(Map::from_iter(counts).into())
}

/// The running sums.
fn accumulate(value: Value, arguments: Arguments) -> Result<Value> {
    arguments.none()?;
    let mut sums: Vec<Value> = Vec::new();
    for item in input::items(&value)? {
        sums.push(match (sums.last(), &item) {
            (None, _) => item,
            (Some(Value::Int(a)), Value::Int(b)) if let Some(sum) = a.checked_add(*b) => sum.into(),
            (Some(Value::Str(a)), Value::Str(b)) => format!("{a}{b}").into(),
            (Some(Value::List(a)), Value::List(b)) => a.iter().chain(b.iter()).cloned().collect(),
            (Some(sum), _) => (input::number(sum)? + input::number(&item)?).into(),
        });
    }
    Ok(sums.into())
}

fn select_keys(value: &Value, arguments: Arguments, keeps_matches: bool) -> Result<Value> {
    let [target, how] = arguments.bind(["target", "matching_parameter"])?;
    let patterns = key_patterns(&target.required()?, &how)?;
    let select = |record: &Value| {
        let mut kept = Map::new();
        for (key, value) in input::mapping(record)? {
            if patterns.match_start(input::text(key)?)?.is_some() == keeps_matches {
                kept.set(key.clone(), value.clone());
            }
        }
        Ok(kept)
    };
    input::list(value)?.iter().map(select).collect()
}

fn key_patterns(target: &Value, how: &Argument) -> Result<Regex> {
    let targets = target.as_list().unwrap_or(std::slice::from_ref(target));
    let targets = targets.iter().map(input::text).collect::<Result<Vec<_>>>()?;
    let any = targets.iter().map(|text| crate::regex::escape(text)).collect::<Vec<_>>().join("|");
    let pattern = match (&*how.text_or("equal")?, &targets[..]) {
        (_, []) => return Err(Diagnostic::invalid("`target` is empty")),
        ("equal", _) => format!(r"(?:{any})\Z"),
        ("starts_with", _) => any,
        ("ends_with", _) => format!(r"(?s).*(?:{any})\Z"),
        ("regex", [pattern]) => (*pattern).to_owned(),
        ("regex", _) => return Err(Diagnostic::invalid("`target` must be a single pattern")),
        (other, _) => {
            let known = ["equal", "starts_with", "ends_with", "regex"];
            return Err(input::unknown("`matching_parameter`", other, known));
        }
    };
    Regex::new(&pattern, Flags::NONE)
}

/// Joins the records that agree in one member, and sorts by it.
fn lists_mergeby(value: Value, mut arguments: Arguments) -> Result<Value> {
    let mut terms = [vec![value], arguments.rest()].concat();
    let [recursive, list_merge] = arguments.bind(["recursive", "list_merge"])?;
    let merge = Merge::new(recursive.flag(false), &list_merge.text_or("replace")?)?;
    let name = terms.pop().unwrap_or_default();
    input::text(&name)?;
    let mut merged = Map::new();
    for term in &terms {
        let items = input::list(term)?;
        let lists = items.iter().map(Value::as_list).collect::<Option<Vec<_>>>();
        for record in lists.map_or_else(|| items.to_vec(), |lists| lists.concat()) {
            let Some(key) = input::mapping(&record)?.get(&name) else { continue };
            let entry = merged.entry(input::key(key)?).or_insert_with(|| Map::new().into());
            *entry = merge.maps(input::mapping(entry)?, input::mapping(&record)?).into();
        }
    }
    let sorted = merged.sorted_entries().ok_or_else(|| {
        Diagnostic::invalid(format!("the values of `{name}` are of different types"))
    })?;
    Ok(sorted.into_iter().map(|(_, record)| record.clone()).collect())
}

type JoinLists = fn(&[Value], &[Value]) -> Vec<Value>;

/// How a later record is laid over an earlier one.
struct Merge {
    recursive: bool,
    lists: JoinLists,
}

impl Merge {
    fn new(recursive: bool, list_merge: &str) -> Result<Self> {
        fn without(low: &[Value], high: &[Value]) -> Vec<Value> {
            low.iter().filter(|item| !high.contains(item)).cloned().collect()
        }
        let ways: [(&str, JoinLists); 6] = [
            ("replace", |_, high| high.to_vec()),
            ("keep", |low, _| low.to_vec()),
            ("append", |low, high| [low, high].concat()),
            ("prepend", |low, high| [high, low].concat()),
            ("append_rp", |low, high| [&without(low, high), high].concat()),
            ("prepend_rp", |low, high| [high, &without(low, high)].concat()),
        ];
        Ok(Self { recursive, lists: input::choose("`list_merge`", list_merge, &ways)? })
    }

    fn maps(&self, low: &Map, high: &Map) -> Map {
        let mut merged = low.clone();
        for (key, over) in high.iter().filter(|_| low != high) {
            let value = match (low.get(key), over) {
                (Some(Value::Map(a)), Value::Map(b)) if self.recursive => self.maps(a, b).into(),
                (Some(Value::List(a)), Value::List(b)) => (self.lists)(a, b).into(),
                _ => over.clone(),
            };
            merged.set(key.clone(), value);
        }
        merged
    }
}
