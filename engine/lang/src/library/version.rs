//! Comparing version numbers, in four schemes.

use std::cmp::Ordering;

use super::{Arguments, Filter, Test, input};
use crate::regex::{Flags, Match, Regex};
use crate::value::sorted_by;
use crate::{Diagnostic, Result, Value};

pub(super) const FILTERS: &[(&str, Filter)] = &[("community.general.version_sort", version_sort)];

pub(super) const TESTS: &[(&str, Test)] =
    &[("ansible.builtin.version", version), ("ansible.builtin.version_compare", version)];

/// Turns a version into a value that sorts as the version does.
type Scheme = fn(&str) -> Result<Value>;
type Operator = fn(Ordering) -> bool;

const SCHEMES: &[(&str, Scheme)] = &[
    ("loose", |text| Ok(loose(text))),
    ("strict", strict),
    ("semver", semantic),
    ("semantic", semantic),
    ("pep440", pep440),
];

const OPERATORS: &[(&str, Operator)] = &[
    ("==", Ordering::is_eq),
    ("=", Ordering::is_eq),
    ("eq", Ordering::is_eq),
    ("!=", Ordering::is_ne),
    ("<>", Ordering::is_ne),
    ("ne", Ordering::is_ne),
    ("<", Ordering::is_lt),
    ("lt", Ordering::is_lt),
    ("<=", Ordering::is_le),
    ("le", Ordering::is_le),
    (">", Ordering::is_gt),
    ("gt", Ordering::is_gt),
    (">=", Ordering::is_ge),
    ("ge", Ordering::is_ge),
];

fn version(value: Value, arguments: Arguments) -> Result<bool> {
    let [other, operator, is_strict, scheme] =
        arguments.bind(["version", "operator", "strict", "version_type"])?;
    if is_strict.given().is_some() && scheme.given().is_some() {
        return Err(Diagnostic::invalid("give either `strict` or `version_type`, not both"));
    }
    let scheme = scheme.text_or(if is_strict.flag(false) { "strict" } else { "loose" })?;
    let key = input::choose("`version_type`", &scheme, SCHEMES)?;
    let holds = input::choose("operator", &operator.text_or("eq")?, OPERATORS)?;
    let other = other.required()?;
    if !value.is_truthy() || !other.is_truthy() {
        return Err(Diagnostic::invalid("a version cannot be empty"));
    }
    let order = key(&value.to_string())?.order(&key(&other.to_string())?);
    order.map(holds).ok_or_else(|| incomparable(&format!("`{value}` and `{other}`")))
}

fn incomparable(what: &str) -> Diagnostic {
    Diagnostic::invalid(format!("cannot compare {what}: one has a number where another has text"))
}

fn version_sort(value: Value, arguments: Arguments) -> Result<Value> {
    let [reverse] = arguments.bind(["reverse"])?;
    let keyed =
        input::items(&value)?.into_iter().map(|item| Ok((loose(input::text(&item)?), item)));
    let sorted = sorted_by(keyed.collect::<Result<_>>()?, &|a, b| {
        if reverse.flag(false) { b.0.order(&a.0) } else { a.0.order(&b.0) }
    });
    Ok(sorted.ok_or_else(|| incomparable("the versions"))?.into_iter().map(|(_, v)| v).collect())
}

/// Compares as the `version` test does by default. `None` if a number meets text.
pub fn compare_loosely(a: &str, b: &str) -> Option<Ordering> {
    loose(a).order(&loose(b))
}

fn number_or_text(part: &str) -> Value {
    let number = part.parse().ok().filter(|_| part.starts_with(|c: char| c.is_ascii_digit()));
    number.map_or_else(|| part.into(), Value::Int)
}

/// Runs of digits, of small letters and of anything else. Dots only separate.
fn loose(text: &str) -> Value {
    let class = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_lowercase());
    let runs =
        text.split('.').flat_map(|part| part.as_bytes().chunk_by(|a, b| class(a) == class(b)));
    runs.map(|run| number_or_text(&String::from_utf8_lossy(run))).collect()
}

fn parse<'t>(text: &'t str, scheme: &str, pattern: &str) -> Result<Match<'t>> {
    (Regex::new(pattern, Flags::NONE)?.fullmatch(text)?)
        .ok_or_else(|| Diagnostic::invalid(format!("`{text}` is not a {scheme} version")))
}

fn number(found: &Match, group: usize) -> Value {
    number_or_text(found.group(group).unwrap_or("0"))
}

/// Dotted parts of which the numbers, or else the words, sort first.
fn identifiers(text: Option<&str>, numbers_first: bool) -> Value {
    let parts = text.into_iter().flat_map(|text| text.split('.')).map(number_or_text);
    parts.map(|part| vec![(part.as_int().is_some() != numbers_first).into(), part]).collect()
}

fn strict(text: &str) -> Result<Value> {
    let found = parse(text, "strict", r"(?a)(\d+)\.(\d+)(?:\.(\d+))?(?:([ab])(\d+))?")?;
    let [major, minor, patch, serial] = [1, 2, 3, 5].map(|group| number(&found, group));
    Ok(vec![major, minor, patch, found.group(4).unwrap_or("final").into(), serial].into())
}

fn semantic(text: &str) -> Result<Value> {
    let (whole, part) = (r"(0|[1-9]\d*)", r"(?:0|[1-9]\d*|\d*[A-Za-z-][\dA-Za-z-]*)");
    let build = r"(?:\+[\dA-Za-z-]+(?:\.[\dA-Za-z-]+)*)?";
    let pattern = format!(r"(?a){whole}\.{whole}\.{whole}(?:-({part}(?:\.{part})*))?{build}");
    let found = parse(text, "semantic", &pattern)?;
    let [major, minor, patch] = [1, 2, 3].map(|group| number(&found, group));
    let early = found.group(4);
    Ok(vec![major, minor, patch, early.is_none().into(), identifiers(early, true)].into())
}

fn pep440(text: &str) -> Result<Value> {
    const PATTERN: &str = r"(?ax) v? (?:(\d+)!)? (\d+(?:\.\d+)*)
        (?: [-_.]? (alpha|a|beta|b|preview|pre|c|rc) [-_.]? (\d+)? )?
        (?: -(\d+) | [-_.]? (post|rev|r) [-_.]? (\d+)? )?
        (?: [-_.]? (dev) [-_.]? (\d+)? )?
        (?: \+ ([a-z\d]+(?:[-_.][a-z\d]+)*) )?";
    let text = text.trim().to_lowercase();
    let found = parse(&text, "PEP 440", PATTERN)?;
    let mut release: Vec<_> = found.group(2).unwrap_or("").split('.').map(number_or_text).collect();
    release.truncate(release.iter().rposition(Value::is_truthy).map_or(0, |last| last + 1));
    let is_post = found.group(5).or(found.group(6)).is_some();
    let is_development = found.group(8).is_some();
    let stage = match found.group(3) {
        None if is_development && !is_post => 0,
        Some("a" | "alpha") => 1,
        Some("b" | "beta") => 2,
        Some(_) => 3,
        None => 4,
    };
    let post = number(&found, if found.group(5).is_some() { 5 } else { 7 });
    let local = found.group(10).map(|local| local.replace(['-', '_'], "."));
    Ok(Value::from(vec![
        number(&found, 1),
        release.into(),
        vec![stage.into(), number(&found, 4)].into(),
        vec![is_post.into(), post].into(),
        vec![(!is_development).into(), number(&found, 9)].into(),
        identifiers(local.as_deref(), false),
    ]))
}
