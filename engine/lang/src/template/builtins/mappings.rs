//! Filters that take mappings apart and put them together.

use super::Filter::{self, Strict};
use super::sequences::{flatten_into, sort_key};
use crate::Diagnostic;
use crate::template::object::{Args, Dict, List, Object, Operator, Outcome, fail, sorted};
use crate::template::python::item_pairs;
use crate::template::trail;

pub const FILTERS: &[(&str, Filter)] = &[
    ("items", Strict(|input, args| args.none().and_then(|()| item_pairs(input.expect_dict()?)))),
    ("dictsort", Strict(sort)),
    ("dict2items", Strict(to_items)),
    ("items2dict", Strict(from_items)),
    ("combine", Strict(combine)),
    ("subelements", Strict(subelements)),
];

const LIST_MERGES: [&str; 6] = ["replace", "keep", "append", "prepend", "append_rp", "prepend_rp"];

fn sort(input: Object, args: Args) -> Outcome<Object> {
    let [is_case_sensitive, by, reverse] = args.bind(["case_sensitive", "by", "reverse"])?;
    let is_case_sensitive = Args::flag(is_case_sensitive, false)?;
    let position = match by.as_ref().map_or(Some("key"), Object::as_str) {
        Some("key") => Object::Int(0),
        Some("value") => Object::Int(1),
        _ => return fail("`by` must be `key` or `value`"),
    };
    let with_key = |pair: Object| Ok((sort_key(pair.item(&position)?, is_case_sensitive), pair));
    let keyed = item_pairs(input.expect_dict()?)?
        .iterate()?
        .iter()
        .map(with_key)
        .collect::<Outcome<_>>()?;
    Ok(sorted(keyed, Args::flag(reverse, false)?)?.into_iter().map(|(_, pair)| pair).collect())
}

fn item_names(args: Args) -> Outcome<(Object, Object)> {
    let [key, value] = args.bind(["key_name", "value_name"])?;
    Ok((key.unwrap_or_else(|| "key".into()), value.unwrap_or_else(|| "value".into())))
}

fn to_items(input: Object, args: Args) -> Outcome<Object> {
    let (key_name, value_name) = item_names(args)?;
    let (dict, key_name, value_name) = (input.expect_dict()?, key_name.key()?, value_name.key()?);
    let item = |(key, value)| {
        let key = if trail::is_in_loop() { dict.rendered_key(&key) } else { Object::from_key(key) };
        Dict::from_iter([(key_name.clone(), key), (value_name.clone(), value)])
    };
    Ok(dict.pairs()?.into_iter().map(item).collect())
}

fn from_items(input: Object, args: Args) -> Outcome<Object> {
    let (key_name, value_name) = item_names(args)?;
    let Object::List(items) = input else { return input.mismatch("a list") };
    let entry =
        |item: Object| match (item.present()?.own_item(&key_name), item.own_item(&value_name)) {
            (Some(key), Some(value)) => Ok((key.key()?, value.present()?.clone())),
            _ => fail(format!(
                "every item must have `{}` and `{}`",
                key_name.text()?,
                value_name.text()?
            )),
        };
    items.iter().map(entry).collect::<Outcome<Dict>>().map(Object::Dict)
}

fn combine(input: Object, mut args: Args) -> Outcome<Object> {
    let terms = Object::from_iter([input].into_iter().chain(args.take_positional()));
    let [is_recursive, lists] = args.bind(["recursive", "list_merge"])?;
    let lists = lists.map_or(Ok("replace".into()), |lists| lists.text())?;
    if !LIST_MERGES.contains(&&*lists) {
        let error =
            Diagnostic::invalid(format!("`list_merge` must be one of {}", LIST_MERGES.join(", ")));
        return Err(error.suggest(&lists, LIST_MERGES).into());
    }
    let merge = Merge { is_recursive: Args::flag(is_recursive, false)?, lists: &lists };
    let mut mappings = vec![];
    flatten_into(&mut mappings, &terms, 1, true)?;
    // From the right, which matters to a list that is merged with its equal.
    let last = mappings.pop().unwrap_or_else(|| Dict::default().into());
    mappings.iter().rev().try_fold(last, |high, low| {
        Ok(merge.mappings(low.expect_dict()?, high.expect_dict()?)?.into())
    })
}

struct Merge<'a> {
    is_recursive: bool,
    lists: &'a str,
}

impl Merge<'_> {
    fn mappings(&self, low: &Dict, high: &Dict) -> Outcome<Dict> {
        if Object::from(low.clone()).equals(&high.clone().into())? {
            return Ok(high.copy());
        }
        let merged = Dict::from_iter(low.iter());
        for (key, over) in high.iter() {
            let value = match (merged.get(&key), &over) {
                (Some(Object::Dict(low)), Object::Dict(high)) if self.is_recursive => {
                    trail::deeper(|| self.mappings(&low, high))?.into()
                }
                (Some(Object::List(low)), Object::List(high)) => self.lists(low, high.clone())?,
                _ => over,
            };
            merged.set(key, value);
        }
        Ok(merged)
    }

    fn lists(&self, low: List, high: List) -> Outcome<Object> {
        let (mut low, high) = (Object::List(low), Object::List(high));
        if self.lists.ends_with("_rp") {
            let kept = |item| {
                high.contains(&item).map(|is_repeated| (!is_repeated).then_some(item)).transpose()
            };
            low = low.items()?.into_iter().filter_map(kept).collect::<Outcome<_>>()?;
        }
        match self.lists {
            "replace" => Ok(high),
            "keep" => Ok(low),
            "append" | "append_rp" => Operator::Add.apply(&low, &high),
            _ => Operator::Add.apply(&high, &low),
        }
    }
}

fn subelements(input: Object, args: Args) -> Outcome<Object> {
    let [path, skips_missing] = args.bind(["subelements", "skip_missing"])?;
    let skips_missing = Args::flag(skips_missing, false)?;
    let path = match Args::required(path, "subelements")? {
        Object::List(keys) => keys.items()?,
        text => text.expect_str()?.split('.').map(Object::from).collect(),
    };
    let elements = match input {
        Object::Dict(dict) => dict.pairs()?.into_iter().map(|(_, value)| value).collect(),
        Object::List(list) => list.items()?,
        _ => return input.mismatch("a list or a mapping"),
    };
    let mut pairs = vec![];
    for element in elements {
        let members = members_of(&element, &path, skips_missing)?;
        pairs.extend(members.into_iter().map(|member| Object::tuple([element.clone(), member])));
    }
    Ok(pairs.into_iter().collect())
}

fn members_of(element: &Object, path: &[Object], skips_missing: bool) -> Outcome<Vec<Object>> {
    let mut found = element.clone();
    for key in path {
        found = match found.expect_dict()?.get(&key.key()?) {
            Some(found) => found,
            None if skips_missing => return Ok(vec![]),
            None => {
                return fail(format!(
                    "an item has no `{}`; add `skip_missing=true` to pass over it",
                    key.text()?
                ));
            }
        };
    }
    if let Object::List(members) = &found {
        members.items()
    } else {
        found.mismatch("a list of subelements")
    }
}
