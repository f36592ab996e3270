//! Pairing and arranging the items of lists.

use super::input::{self, MAX_ITEMS};
use super::{Arguments, Filter};
use crate::{Diagnostic, Result, Value};

pub const FILTERS: &[(&str, Filter)] = &[
    ("ansible.builtin.combinations", combinations),
    ("ansible.builtin.permutations", permutations),
    ("ansible.builtin.product", product),
    ("ansible.builtin.zip", zip),
    ("ansible.builtin.zip_longest", zip_longest),
];

/// The items of the input and of each positional argument.
fn lists(value: Value, arguments: &mut Arguments) -> Result<Vec<Vec<Value>>> {
    [value].iter().chain(&arguments.rest()).map(input::items).collect()
}

fn rows(lists: &[Vec<Value>], count: Option<usize>, filler: &Value) -> Value {
    let row =
        |index: usize| lists.iter().map(move |list| list.get(index).unwrap_or(filler).clone());
    (0..count.unwrap_or(0)).map(|index| Value::from_iter(row(index))).collect()
}

fn zip(value: Value, mut arguments: Arguments) -> Result<Value> {
    let lists = lists(value, &mut arguments)?;
    let [strict] = arguments.bind(["strict"])?;
    let shortest = lists.iter().map(Vec::len).min();
    if strict.flag(false) && shortest != lists.iter().map(Vec::len).max() {
        return Err(Diagnostic::invalid("the lists differ in length"));
    }
    Ok(rows(&lists, shortest, &Value::Null))
}

fn zip_longest(value: Value, mut arguments: Arguments) -> Result<Value> {
    let lists = lists(value, &mut arguments)?;
    let [filler] = arguments.bind(["fillvalue"])?;
    Ok(rows(&lists, lists.iter().map(Vec::len).max(), &filler.or(Value::Null)))
}

fn product(value: Value, mut arguments: Arguments) -> Result<Value> {
    let lists = lists(value, &mut arguments)?;
    let [repeat] = arguments.bind(["repeat"])?;
    let length = lists.len().saturating_mul(repeat.optional_count()?.unwrap_or(1));
    arrange(length, |place| &lists[place % lists.len()], |_, _| true)
}

fn permutations(value: Value, arguments: Arguments) -> Result<Value> {
    let [length] = arguments.bind(["r"])?;
    let items = input::items(&value)?;
    let length = length.optional_count()?.unwrap_or(items.len());
    arrange(length, |_| &items, |taken, next| length <= items.len() && !taken.contains(&next))
}

fn combinations(value: Value, arguments: Arguments) -> Result<Value> {
    let [length] = arguments.bind(["r"])?;
    let items = input::items(&value)?;
    length.int()?;
    let length = length.optional_count()?.unwrap_or(0);
    let leaves_enough = |taken: &[usize], next| length - taken.len() <= items.len() - next;
    arrange(
        length,
        |_| &items,
        |taken, next| taken.last() < Some(&next) && leaves_enough(taken, next),
    )
}

/// Every row of this length. `may_follow` sees the positions taken so far, and the next one.
fn arrange<'a>(
    length: usize,
    choices_at: impl Fn(usize) -> &'a Vec<Value>,
    may_follow: impl Fn(&[usize], usize) -> bool,
) -> Result<Value> {
    let mut rows: Vec<Vec<usize>> = vec![Vec::new()];
    let mut work = 0;
    for place in 0..length {
        let mut longer = Vec::new();
        for row in &rows {
            let following = (0..choices_at(place).len()).filter(|next| may_follow(row, *next));
            longer.extend(following.map(|next| [&row[..], &[next]].concat()));
            if work + longer.len() * (place + 1) > MAX_ITEMS {
                return Err(input::too_many());
            }
        }
        rows = longer;
        work += rows.len() * (place + 1);
        if rows.is_empty() {
            break;
        }
    }
    let item = |(place, position): (usize, usize)| choices_at(place)[position].clone();
    Ok(rows
        .into_iter()
        .map(|row| Value::from_iter(row.into_iter().enumerate().map(item)))
        .collect())
}
