//! Lists as sets.
//!
//! Ansible's order of strings changes from run to run; here they keep the order they came in.

use indexmap::IndexSet;

use super::integer_set::IntegerSet;
use super::{Arguments, Filter, Test, input};
use crate::{Result, Value};

pub const FILTERS: &[(&str, Filter)] = &[
    ("ansible.builtin.difference", |v, a| builtin(&v, a, difference, IntegerSet::difference)),
    ("ansible.builtin.intersect", |v, a| builtin(&v, a, intersection, IntegerSet::intersection)),
    ("ansible.builtin.symmetric_difference", |v, a| builtin(&v, a, either, IntegerSet::either)),
    ("ansible.builtin.union", |v, a| builtin(&v, a, union, IntegerSet::union)),
    ("community.general.lists_difference", |v, a| of_many(v, a, difference)),
    ("community.general.lists_intersect", |v, a| of_many(v, a, intersection)),
    ("community.general.lists_symmetric_difference", |v, a| of_many(v, a, either)),
    ("community.general.lists_union", |v, a| of_many(v, a, union)),
];

pub const TESTS: &[(&str, Test)] = &[
    ("ansible.builtin.contains", contains),
    ("ansible.builtin.issubset", subset),
    ("ansible.builtin.issuperset", superset),
    ("ansible.builtin.subset", subset),
    ("ansible.builtin.superset", superset),
];

type Set = IndexSet<Value>;

fn set(value: &Value) -> Result<Set> {
    input::items(value).map(Set::from_iter)
}

fn both(value: &Value, arguments: Arguments) -> Result<(Set, Set)> {
    let [other] = arguments.bind(["b"])?;
    Ok((set(value)?, set(&other.required()?)?))
}

fn difference(a: &Set, b: &Set) -> Set {
    a - b
}

fn intersection(a: &Set, b: &Set) -> Set {
    a & b
}

fn either(a: &Set, b: &Set) -> Set {
    a ^ b
}

fn union(a: &Set, b: &Set) -> Set {
    a | b
}

fn builtin(
    value: &Value,
    arguments: Arguments,
    in_general: fn(&Set, &Set) -> Set,
    for_integers: fn(&IntegerSet, &IntegerSet) -> IntegerSet,
) -> Result<Value> {
    let (a, b) = both(value, arguments)?;
    let integers = |set: &Set| set.iter().map(Value::as_int).collect::<Option<IntegerSet>>();
    Ok(match (integers(&a), integers(&b)) {
        (Some(a), Some(b)) => for_integers(&a, &b).iter().collect(),
        _ => in_general(&a, &b).into_iter().collect(),
    })
}

/// With `flatten`, the input is itself the list of lists.
fn of_many(value: Value, mut arguments: Arguments, join: fn(&Set, &Set) -> Set) -> Result<Value> {
    let mut lists = [vec![value], arguments.rest()].concat();
    let [flatten] = arguments.bind(["flatten"])?;
    if flatten.flag(false) {
        lists = lists.iter().map(input::list).collect::<Result<Vec<_>>>()?.concat();
    }
    let sets = lists.iter().map(|list| input::list(list).and_then(|_| set(list)));
    let joined = sets.collect::<Result<Vec<_>>>()?.into_iter().reduce(|a, b| join(&a, &b));
    Ok(joined.into_iter().flatten().collect())
}

fn subset(value: Value, arguments: Arguments) -> Result<bool> {
    both(&value, arguments).map(|(a, b)| a.is_subset(&b))
}

fn superset(value: Value, arguments: Arguments) -> Result<bool> {
    both(&value, arguments).map(|(a, b)| a.is_superset(&b))
}

fn contains(value: Value, arguments: Arguments) -> Result<bool> {
    let [wanted] = arguments.bind(["value"])?;
    match &value {
        Value::Str(text) => Ok(text.contains(&*wanted.text()?)),
        _ => Ok(input::items(&value)?.contains(&wanted.required()?)),
    }
}
