//! What an operation makes of a secret is a secret too.
//!
//! No list of encodings is kept. The operation is done once more with a stand-in for each secret,
//! and whatever then comes out differently is filed. So one password in a large document masks its
//! own lines, however they are folded or escaped, and leaves the others readable.

use std::ops::Range;

use foldhash::HashSet;

use super::set::SHORTEST_PART;
use super::{KNOWN, hide, texts};
use crate::{Map, Value};

/// Digits pass every quoting unchanged, and are valid in the place of a word or of a number.
const STAND_IN: i128 = 7_391_046_285;

/// `result` was made from `input`. `again` makes it from another, or gives `None` if it cannot.
pub fn follow(input: &Value, result: &Value, again: impl FnOnce(Value) -> Option<Value>) {
    let Some(disguised) = disguise(input) else { return };
    let innocent = again(disguised).as_ref().map(texts).unwrap_or_default();
    let innocent: HashSet<&str> = innocent.iter().flat_map(|text| text.split('\n')).collect();
    // A short remnant says little about a long secret, and would be masked all over the output.
    let own = input.as_list().and_then(<[Value]>::first).unwrap_or(input);
    let shortest = own.as_str().map_or(SHORTEST_PART, |text| text.len().clamp(2, SHORTEST_PART));
    for text in texts(result) {
        for place in differing_lines(&text, &innocent) {
            let form = without_shared_ends(&text[place], &innocent);
            if form.trim().len() >= shortest {
                hide(form);
            }
        }
    }
}

/// The value with a stand-in for each secret, or `None` if it holds none.
fn disguise(value: &Value) -> Option<Value> {
    match value {
        Value::Null | Value::Bool(_) => None,
        Value::Str(text) => disguise_text(text).map(Value::from),
        Value::Bytes(bytes) => {
            let text = disguise_text(&crate::utf8::decode(bytes))?;
            Some(Value::Bytes(text.into_bytes().into()))
        }
        Value::Int(_) | Value::Float(_) | Value::Timestamp(_) => {
            disguise_text(&value.to_string()).map(|_| Value::Int(STAND_IN))
        }
        Value::List(items) => disguise_all(items.iter()).map(Value::from),
        Value::Map(map) => {
            let parts = disguise_all(map.iter().flat_map(|(key, value)| [key, value]))?;
            Some(parts.as_chunks().0.iter().cloned().map(<(_, _)>::from).collect::<Map>().into())
        }
    }
}

fn disguise_all<'a>(values: impl Iterator<Item = &'a Value>) -> Option<Vec<Value>> {
    let pairs: Vec<_> = values.map(|value| (value, disguise(value))).collect();
    if pairs.iter().all(|(_, disguised)| disguised.is_none()) {
        return None;
    }
    Some(pairs.into_iter().map(|(value, disguised)| disguised.unwrap_or(value.clone())).collect())
}

/// A single character is passed over, or each `1` would taint whatever it is joined to.
fn disguise_text(text: &str) -> Option<String> {
    match KNOWN.read().replace(text, |_| STAND_IN.to_string()) {
        std::borrow::Cow::Owned(disguised) if text.trim().len() > 1 => Some(disguised),
        _ => None,
    }
}

/// The runs of lines that hinge on a secret, if masking would not yet cover all of one.
fn differing_lines(text: &str, innocent: &HashSet<&str>) -> Vec<Range<usize>> {
    let (mut runs, mut start, mut is_in_run) = (Vec::<(Range<usize>, bool)>::new(), 0, false);
    for line in text.split('\n') {
        let place = start..start + line.len();
        start = place.end + 1;
        if line.trim().is_empty() {
            continue;
        }
        if innocent.contains(line) {
            is_in_run = false;
            continue;
        }
        let is_bare = !disguise_text(line).is_some_and(|disguised| innocent.contains(&*disguised));
        match runs.last_mut().filter(|_| is_in_run) {
            Some((run, has_bare_line)) => {
                run.end = place.end;
                *has_bare_line |= is_bare;
            }
            None => runs.push((place, is_bare)),
        }
        is_in_run = true;
    }
    runs.into_iter().filter_map(|(run, has_bare_line)| has_bare_line.then_some(run)).collect()
}

/// Leaves out the whole words, such as a key, with which an innocent line starts or ends too.
fn without_shared_ends<'a>(text: &'a str, innocent: &HashSet<&str>) -> &'a str {
    let starts = innocent.iter().map(|line| shared_length(text.chars(), line.chars()));
    let start = text[..starts.max().unwrap_or(0)].trim_end_matches(char::is_alphanumeric).len();
    let rest = &text[start..];
    let ends = innocent.iter().map(|line| shared_length(rest.chars().rev(), line.chars().rev()));
    let end = &rest[rest.len() - ends.max().unwrap_or(0)..];
    &rest[..rest.len() - end.trim_start_matches(char::is_alphanumeric).len()]
}

/// In bytes.
fn shared_length(one: impl Iterator<Item = char>, other: impl Iterator<Item = char>) -> usize {
    one.zip(other).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
}
