//! Filters on lists, and on whatever else can be looped over.

use std::cmp::Ordering;
use std::collections::HashSet;

use super::Filter::{self, Strict};
use super::selection::Path;
use crate::template::object::{
    Args, Hole, List, Object, Operator, Outcome, Shape, fail, list_size, sorted,
};
use crate::template::python::strings;
use crate::template::trail;

const LENGTH: Filter = Strict(|input, args| args.none().and(input.length()).map(Object::from));

pub const FILTERS: &[(&str, Filter)] = &[
    ("length", LENGTH),
    ("count", LENGTH),
    ("list", Strict(list)),
    ("first", Strict(|input, args| end(&input, args, |_| 0))),
    ("last", Strict(|input, args| end(&input, args, |length| length.saturating_sub(1)))),
    ("join", Strict(join)),
    ("reverse", Strict(reverse)),
    ("sort", Strict(sort)),
    ("min", Strict(|input, args| extreme(&input, args, Ordering::Less))),
    ("max", Strict(|input, args| extreme(&input, args, Ordering::Greater))),
    ("sum", Strict(sum)),
    ("unique", Strict(unique)),
    ("groupby", Strict(group_by)),
    ("batch", Strict(batch)),
    ("slice", Strict(slice)),
    ("flatten", Strict(flatten)),
];

/// What an item is compared by.
pub fn sort_key(value: Object, is_case_sensitive: bool) -> Object {
    value.as_str().filter(|_| !is_case_sensitive).map(str::to_lowercase).map_or(value, Object::from)
}

/// Each item with its key.
fn keyed(
    input: &Object,
    is_case_sensitive: bool,
    attribute: Option<Object>,
) -> Outcome<Vec<(Object, Object)>> {
    let path = Path::new(attribute);
    let with_key = |item| Ok((sort_key(path.follow(&item, None)?, is_case_sensitive), item));
    input.items()?.into_iter().map(with_key).collect()
}

fn list(input: Object, args: Args) -> Outcome<Object> {
    args.none()?;
    let list = input.iterate()?;
    Ok(match list.data() {
        Some(items) => List::from_data(Shape::List, items).into(),
        None => list.items()?.into_iter().collect(),
    })
}

fn end(input: &Object, args: Args, index: fn(usize) -> usize) -> Outcome<Object> {
    let list = args.none().and(input.iterate())?;
    Ok(list.get(index(list.len())).unwrap_or_else(no_items))
}

fn no_items() -> Object {
    Hole::undefined("there is no item to take, since the list is empty")
}

fn join(input: Object, args: Args) -> Outcome<Object> {
    let [separator, attribute] = args.bind(["d", "attribute"])?;
    let parts = keyed(&input, true, attribute)?
        .iter()
        .map(|(part, _)| part.text())
        .collect::<Outcome<Vec<_>>>()?;
    strings::join(&parts, &separator.map_or(Ok("".into()), |separator| separator.text())?)
}

fn reverse(input: Object, args: Args) -> Outcome<Object> {
    args.none()?;
    match input.as_str() {
        Some(text) => Ok(String::from_iter(text.chars().rev()).into()),
        None => Ok(input.items()?.into_iter().rev().collect()),
    }
}

fn sort(input: Object, args: Args) -> Outcome<Object> {
    let [reverse, is_case_sensitive, attribute] =
        args.bind(["reverse", "case_sensitive", "attribute"])?;
    let is_case_sensitive = Args::flag(is_case_sensitive, false)?;
    let paths: Vec<_> = match attribute.as_ref().and_then(Object::as_str) {
        Some(names) => names.split(',').map(|name| Path::new(Some(name.into()))).collect(),
        None => vec![Path::new(attribute)],
    };
    let with_key = |item: Object| {
        let key =
            paths.iter().map(|path| Ok(sort_key(path.follow(&item, None)?, is_case_sensitive)));
        Ok((key.collect::<Outcome<Object>>()?, item))
    };
    let keyed = input.items()?.into_iter().map(with_key).collect::<Outcome<_>>()?;
    Ok(sorted(keyed, Args::flag(reverse, false)?)?.into_iter().map(|(_, item)| item).collect())
}

fn extreme(input: &Object, args: Args, wanted: Ordering) -> Outcome<Object> {
    let [is_case_sensitive, attribute] = args.bind(["case_sensitive", "attribute"])?;
    let mut items = keyed(input, Args::flag(is_case_sensitive, false)?, attribute)?.into_iter();
    let Some(first) = items.next() else { return Ok(no_items()) };
    let better = |best: (Object, _), next: (Object, _)| {
        Outcome::Ok(if next.0.order(&best.0)? == Some(wanted) { next } else { best })
    };
    Ok(items.try_fold(first, better)?.1)
}

/// What is lost in adding fractions is added back at the end, as Python does.
fn sum(input: Object, args: Args) -> Outcome<Object> {
    let [attribute, start] = args.bind(["attribute", "start"])?;
    let (mut total, mut lost) = (start.unwrap_or(Object::Int(0)), 0.0);
    if total.as_str().is_some() {
        return fail("it cannot add strings; use `join`");
    }
    for (item, _) in keyed(&input, true, attribute)? {
        if let (Object::Float(a), Object::Float(b)) = (&total, &item) {
            lost += if a.abs() >= b.abs() { a - (a + b) + b } else { b - (a + b) + a };
        }
        total = Operator::Add.apply(&total, &item)?;
    }
    if lost != 0.0 && lost.is_finite() {
        Operator::Add.apply(&total, &lost.into())
    } else {
        Ok(total)
    }
}

/// If an item is a list or mapping, all are compared as they are, and so with their case.
fn unique(input: Object, args: Args) -> Outcome<Object> {
    let [is_case_sensitive, attribute] = args.bind(["case_sensitive", "attribute"])?;
    let (is_case_sensitive, attribute) = (Args::given(is_case_sensitive), Args::given(attribute));
    let may_compare_whole = attribute.is_none() && Args::flag(is_case_sensitive.clone(), true)?;
    let keyed = keyed(&input, Args::flag(is_case_sensitive, false)?, attribute)?;
    let keys = match keyed.iter().map(|(key, _)| key.key()).collect::<Outcome<Vec<_>>>() {
        Err(_) if may_compare_whole => {
            return unique_by_equality(keyed.into_iter().map(|(_, item)| item));
        }
        keys => keys?,
    };
    let mut seen = HashSet::new();
    Ok(keys
        .into_iter()
        .zip(keyed)
        .filter_map(|(key, (_, item))| seen.insert(key).then_some(item))
        .collect())
}

fn unique_by_equality(items: impl Iterator<Item = Object>) -> Outcome<Object> {
    let kept = List::shaped(Shape::List, []);
    for item in items {
        if kept.position(&item)?.is_none() {
            kept.push(item);
        }
    }
    Ok(kept.into())
}

fn group_by(input: Object, args: Args) -> Outcome<Object> {
    let [attribute, default, is_case_sensitive] =
        args.bind(["attribute", "default", "case_sensitive"])?;
    let (path, default) =
        (Path::new(Some(Args::required(attribute, "attribute")?)), Args::given(default));
    let is_case_sensitive = Args::flag(is_case_sensitive, false)?;
    let with_key = |item: Object| {
        let name = path.follow(&item, default.as_ref())?;
        Ok((sort_key(name.clone(), is_case_sensitive), (name, item)))
    };
    let mut groups: Vec<(Object, Object, List)> = vec![];
    for (key, (name, item)) in
        sorted(input.items()?.into_iter().map(with_key).collect::<Outcome<_>>()?, false)?
    {
        match groups.last() {
            Some((last, _, members)) if last.equals(&key)? => members.push(item),
            _ => groups.push((key, name, List::shaped(Shape::List, [item]))),
        }
    }
    let shape = Shape::Named(&["grouper", "list"]);
    Ok(groups
        .into_iter()
        .map(|(_, name, members)| List::shaped(shape.clone(), [name, members.into()]))
        .collect())
}

/// The count, which must be above zero, and the filler.
fn count_and_filler(args: Args, name: &'static str) -> Outcome<(usize, Option<Object>)> {
    let [count, filler] = args.bind([name, "fill_with"])?;
    match list_size(Args::required(count, name)?.expect_int()?)? {
        0 => fail(format!("`{name}` must be above zero")),
        count => Ok((count, Args::given(filler))),
    }
}

fn batch(input: Object, args: Args) -> Outcome<Object> {
    let (size, filler) = count_and_filler(args, "linecount")?;
    let filled = |row: &[Object]| {
        Object::from_iter(row.iter().chain(filler.iter().cycle()).take(size).cloned())
    };
    Ok(input.items()?.chunks(size).map(filled).collect())
}

fn slice(input: Object, args: Args) -> Outcome<Object> {
    let (count, filler) = count_and_filler(args, "slices")?;
    let mut items = input.items()?.into_iter();
    let (size, longer) = (items.len() / count, items.len() % count);
    let column = |index| {
        let filler = filler.clone().filter(|_| index >= longer);
        Object::from_iter(items.by_ref().take(size + usize::from(index < longer)).chain(filler))
    };
    Ok((0..count).map(column).collect())
}

fn flatten(input: Object, args: Args) -> Outcome<Object> {
    let [levels, skips_nulls] = args.bind(["levels", "skip_nulls"])?;
    let levels = Args::given(levels).map_or(Ok(i128::MAX), |levels| levels.expect_int())?;
    let mut flat = vec![];
    flatten_into(&mut flat, &input, levels, Args::flag(skips_nulls, true)?)?;
    Ok(flat.into_iter().collect())
}

pub fn flatten_into(
    flat: &mut Vec<Object>,
    input: &Object,
    levels: i128,
    skips_nulls: bool,
) -> Outcome<()> {
    for item in input.items()? {
        match item {
            _ if skips_nulls
                && (item.is_null() || matches!(item.as_str(), Some("None" | "null"))) => {}
            Object::List(_) if levels > 0 => {
                trail::deeper(|| flatten_into(flat, &item, levels - 1, skips_nulls))?
            }
            _ => flat.push(item),
        }
    }
    list_size(flat.len() as i128).map(drop)
}
