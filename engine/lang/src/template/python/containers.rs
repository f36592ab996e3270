//! The methods of lists, tuples and mappings.

use super::Method;
use crate::Value;
use crate::template::object::{Args, Dict, List, Object, Outcome, Slot, fail, list_size, sorted};

pub const SEQUENCE_METHODS: &[(&str, Method<List>)] = &[
    ("index", |list, args| Ok(position(list, args)?.into())),
    ("count", |list, args| {
        let [wanted] = args.require(["value"])?;
        list.iter()
            .map(|item| item.equals(&wanted).map(usize::from))
            .sum::<Outcome<usize>>()
            .map(Object::from)
    }),
];

pub const LIST_METHODS: &[(&str, Method<List>)] = &[
    ("append", |list, args| extend(list, args.require(["object"])?.map(Slot::Ready).into())),
    ("extend", |list, args| extend(list, args.require(["iterable"])?[0].iterate()?.slots())),
    ("insert", insert),
    ("pop", pop),
    ("remove", |list, args| remove(list, position(list, args)?).map(|_| Object::Null)),
    ("clear", |list, args| args.none().map(|()| change(list, Vec::clear))),
    ("reverse", |list, args| args.none().map(|()| change(list, |slots| slots.reverse()))),
    ("sort", sort),
    ("copy", |list, args| args.none().map(|()| list.copy().into())),
];

pub const DICT_METHODS: &[(&str, Method<Dict>)] = &[
    ("get", |dict, args| {
        key_and_default(args).map(|(key, default)| or_null(dict.get(&key).or(default)))
    }),
    ("keys", |dict, args| {
        args.none().map(|()| dict.keys().into_iter().map(Object::from_key).collect())
    }),
    ("values", |dict, args| {
        args.none().and(dict.pairs())?.into_iter().map(|(_, value)| value.handed_over()).collect()
    }),
    ("items", |dict, args| args.none().and(item_pairs(dict))),
    ("update", update),
    ("setdefault", set_default),
    ("pop", pop_key),
    ("popitem", pop_item),
    ("clear", |dict, args| {
        args.none().map(|()| dict.change(|entries| entries.clear())).map(|()| Object::Null)
    }),
    ("copy", |dict, args| args.none().map(|()| dict.copy().into())),
    ("fromkeys", |_, args| {
        let [keys, value] = args.bind(["iterable", "value"])?;
        let keys = Args::required(keys, "iterable")?.items()?;
        keys.iter()
            .map(|key| Ok((key.key()?, or_null(value.clone()))))
            .collect::<Outcome<Dict>>()
            .map(Object::Dict)
    }),
];

pub const INNER_METHODS: &[(&str, Method<Object>)] = &[
    ("__len__", |owner, args| args.none().and(owner.length()).map(Object::from)),
    ("__contains__", |owner, args| owner.contains(&args.require(["key"])?[0]).map(Object::from)),
    ("__getitem__", |owner, args| owner.item(&args.require(["key"])?[0])),
    ("__setitem__", |owner, args| {
        let [key, value] = args.require(["key", "value"])?;
        match owner {
            Object::List(list) => {
                let index = index_within(list, key.expect_int()?)?;
                Ok(change(list, |slots| {
                    slots.get_mut(index).map(|slot| *slot = Slot::Ready(value))
                }))
            }
            _ => {
                owner.expect_dict()?.set(key.key()?, value);
                Ok(Object::Null)
            }
        }
    }),
];

/// A mapping's entries, as a list of tuples.
pub fn item_pairs(dict: &Dict) -> Outcome<Object> {
    let pair = |(key, value): (Value, Object)| {
        Ok(Object::tuple([Object::from_key(key), value.handed_over()?]))
    };
    dict.pairs()?.into_iter().map(pair).collect()
}

/// The entries that `dict(...)` and `update(...)` are given: a mapping or pairs, then keywords.
pub fn entries_of(mut args: Args) -> Outcome<Vec<(Value, Object)>> {
    let keywords = args.take_keywords();
    let mut entries = match args.bind(["other"])? {
        [None] => vec![],
        [Some(Object::Dict(dict))] => dict.pairs()?,
        [Some(pairs)] => {
            let entry =
                |item: &Object| item.pair().and_then(|(key, value)| Ok((key.key()?, value)));
            pairs.items()?.iter().map(entry).collect::<Outcome<_>>()?
        }
    };
    entries.extend(keywords.iter());
    Ok(entries)
}

fn or_null(object: Option<Object>) -> Object {
    object.unwrap_or(Object::Null)
}

/// Methods that change a list give null.
fn change<T>(list: &List, change: impl FnOnce(&mut Vec<Slot>) -> T) -> Object {
    list.change(change);
    Object::Null
}

fn extend(list: &List, slots: Vec<Slot>) -> Outcome<Object> {
    list_size((list.len() + slots.len()) as i128)?;
    Ok(change(list, |items| items.extend(slots)))
}

fn position(list: &List, args: Args) -> Outcome<usize> {
    let [wanted, start, stop] = args.bind(["value", "start", "stop"])?;
    let [whole, start] = [list.clone().into(), or_null(start)];
    let skipped =
        if start.is_null() { 0 } else { whole.slice(&[Object::Null, start.clone()])?.length()? };
    let found = whole
        .slice(&[start, or_null(stop)])?
        .iterate()?
        .position(&Args::required(wanted, "value")?)?;
    found.map_or_else(|| fail("the value is not in the list"), |index| Ok(skipped + index))
}

fn from_start(list: &List, index: i128) -> i128 {
    if index < 0 { index + list.len() as i128 } else { index }
}

fn index_within(list: &List, index: i128) -> Outcome<usize> {
    let position =
        usize::try_from(from_start(list, index)).ok().filter(|position| *position < list.len());
    position.map_or_else(|| fail(format!("the list has no item {index}")), Ok)
}

fn insert(list: &List, args: Args) -> Outcome<Object> {
    let [index, item] = args.require(["index", "object"])?;
    let index = from_start(list, index.expect_int()?).clamp(0, list.len() as i128) as usize;
    Ok(change(list, |slots| slots.insert(index, Slot::Ready(item))))
}

fn pop(list: &List, args: Args) -> Outcome<Object> {
    let [index] = args.bind(["index"])?;
    remove(list, index_within(list, index.map_or(Ok(-1), |index| index.expect_int())?)?)
}

fn remove(list: &List, index: usize) -> Outcome<Object> {
    Ok(or_null(
        list.change(|slots| (index < slots.len()).then(|| slots.remove(index))).map(Slot::read),
    ))
}

fn sort(list: &List, mut args: Args) -> Outcome<Object> {
    let reverse = Args::flag(args.take_keyword("reverse"), false)?;
    args.none()?;
    let items = sorted(list.items()?.into_iter().map(|item| (item, ())).collect(), reverse)?;
    Ok(change(list, |slots| {
        *slots = items.into_iter().map(|(item, ())| Slot::Ready(item)).collect()
    }))
}

fn key_and_default(args: Args) -> Outcome<(Value, Option<Object>)> {
    let [key, default] = args.bind(["key", "default"])?;
    Ok((Args::required(key, "key")?.key()?, default))
}

fn update(dict: &Dict, args: Args) -> Outcome<Object> {
    for (key, value) in entries_of(args)? {
        dict.set(key, value);
    }
    Ok(Object::Null)
}

fn set_default(dict: &Dict, args: Args) -> Outcome<Object> {
    let (key, default) = key_and_default(args)?;
    let value = or_null(dict.get(&key).or(default));
    dict.set(key, value.clone());
    Ok(value)
}

fn pop_key(dict: &Dict, args: Args) -> Outcome<Object> {
    let (key, default) = key_and_default(args)?;
    let removed = dict.change(|entries| entries.shift_remove(&key)).map(Slot::read);
    removed.or(default).map_or_else(|| fail(format!("the mapping has no key `{key}`")), Ok)
}

fn pop_item(dict: &Dict, args: Args) -> Outcome<Object> {
    args.none()?;
    let Some((key, slot)) = dict.change(|entries| entries.pop()) else {
        return fail("the mapping is empty");
    };
    Ok(Object::tuple([Object::from_key(key), slot.read()]))
}
