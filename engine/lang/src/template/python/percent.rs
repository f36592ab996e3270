//! Python's `%` on strings.

use super::number::truncated;
use super::spec::{Spec, converted, take_number, take_one};
use super::strings::character;
use crate::template::object::{Object, Outcome, fail, text_size};

pub fn format(template: &str, arguments: &Object) -> Outcome<String> {
    let is_tuple = arguments.type_name() == "tuple";
    let mut values =
        if is_tuple { arguments.items()? } else { vec![arguments.clone()] }.into_iter();
    let (mut out, mut rest) = (String::new(), template);
    while let Some((text, field)) = rest.split_once('%') {
        out.push_str(text);
        rest = field;
        if take_one(&mut rest, "%").is_some() {
            out.push('%');
        } else if let Some((name, after)) =
            rest.strip_prefix('(').and_then(|rest| rest.split_once(')'))
        {
            let Some(value) = arguments.expect_dict()?.get(&name.into()) else {
                return fail(format!("the format needs a value named `{name}`"));
            };
            rest = after;
            out.push_str(&next_field(&mut rest, &mut [value].into_iter())?);
        } else {
            out.push_str(&next_field(&mut rest, &mut values)?);
        }
        text_size(out.len() as i128)?;
    }
    // Whatever can be indexed by name may go unused.
    if values.next().is_some()
        && (is_tuple || !matches!(arguments, Object::Dict(_) | Object::List(_)))
    {
        return fail("the format has fewer fields than there are values");
    }
    Ok(out + rest)
}

fn next_field(rest: &mut &str, values: &mut dyn Iterator<Item = Object>) -> Outcome<String> {
    let mut next_value = || {
        values.next().map_or_else(|| fail("the format has more fields than there are values"), Ok)
    };
    let mut next_size = |rest: &mut &str| match take_one(rest, "*") {
        Some(_) => next_value()?.expect_int(),
        None => Ok(take_number(rest)?.unwrap_or(0) as i128),
    };
    let flags = String::from_iter(std::iter::from_fn(|| take_one(rest, "-+ #0")));
    let width = next_size(rest)?;
    let precision = take_one(rest, ".").map(|_| next_size(rest).and_then(text_size)).transpose()?;
    take_one(rest, "hlL");
    let Some(kind) = take_one(rest, "sradiuoxXeEfFgGc") else {
        return fail("a `%` in the format has no valid type");
    };
    let is_left = flags.contains('-') || width < 0;
    let has_zeros = flags.contains('0') && !is_left && !"srac".contains(kind);
    let spec = Spec {
        align: if is_left { Some('<') } else { (!has_zeros).then_some('>') },
        sign: ['+', ' '].into_iter().find(|sign| flags.contains(*sign)),
        is_alternate: flags.contains('#'),
        has_zeros,
        width: text_size(width.saturating_abs())?,
        precision,
        kind: Some(kind),
        ..Spec::default()
    };
    let value = next_value()?;
    match (kind, &value) {
        ('s' | 'r' | 'a', _) => spec.text(&converted(&value, kind)?),
        ('c', Object::Str(text)) if text.chars().count() == 1 => spec.text(text),
        ('c', _) => spec.text(&character(value.expect_int()?)?.to_string()),
        ('d' | 'i' | 'u', Object::Float(number)) => spec.integer(truncated(*number)?),
        ('d' | 'i' | 'u' | 'o' | 'x' | 'X', _) => spec.integer(value.expect_int()?),
        _ => spec.float(value.as_float().map_or_else(|| value.mismatch("a number"), Ok)?),
    }
}
