//! Random choices, which a seed makes repeatable.

use super::twister::Random;
use super::{Arguments, Filter, input};
use crate::{Diagnostic, Result, Value};

pub const FILTERS: &[(&str, Filter)] = &[
    ("ansible.builtin.random", random),
    ("ansible.builtin.shuffle", shuffle),
    ("community.general.random_mac", random_mac),
];

/// A number below the input, or one of the input's items.
fn random(value: Value, arguments: Arguments) -> Result<Value> {
    let [start, step, seed] = arguments.bind(["start", "step", "seed"])?;
    let mut random = Random::new(seed.given())?;
    match value {
        Value::Int(end) => {
            let start = start.optional_int()?.unwrap_or(0);
            let step = step.optional_int()?.filter(|step| *step != 0).unwrap_or(1);
            let distance = end.checked_sub(start).filter(|length| length.signum() == step.signum());
            let count = distance.unwrap_or(0).unsigned_abs().div_ceil(step.unsigned_abs());
            Ok(Value::Int(start + step * random.below(count)? as i128))
        }
        Value::List(_) | Value::Str(_) if start.flag(false) || step.flag(false) => {
            Err(Diagnostic::invalid("`start` and `step` only go with a number"))
        }
        Value::List(_) | Value::Str(_) => {
            let mut items = input::items(&value)?;
            Ok(items.swap_remove(random.index(items.len())?))
        }
        _ => Err(input::mismatch("a list or a whole number", &value)),
    }
}

/// What has no items passes through.
fn shuffle(value: Value, arguments: Arguments) -> Result<Value> {
    let [seed] = arguments.bind(["seed"])?;
    let Ok(mut items) = input::items(&value) else { return Ok(value) };
    let mut random = Random::new(seed.given().filter(|seed| seed.is_truthy()))?;
    for last in (1..items.len()).rev() {
        items.swap(last, random.index(last + 1)?);
    }
    Ok(items.into())
}

/// Completes a prefix such as `52:54:00`.
fn random_mac(value: Value, arguments: Arguments) -> Result<Value> {
    const LEAST: u128 = 1 << 36;
    const LIMIT: u128 = 1 << 40;
    let [seed] = arguments.bind(["seed"])?;
    let mut address = input::text(&value)?.to_lowercase();
    let given: Vec<_> = address.split(':').collect();
    let is_octet = |part: &&str| part.is_empty() || hex::decode(part).is_ok_and(|b| b.len() == 1);
    if given.len() > 5 || !given.iter().all(is_octet) {
        return Err(Diagnostic::invalid(format!("`{address}` is not the start of a MAC address")));
    }
    let missing = 6 - given.len();
    let number = LEAST + Random::new(seed.given())?.below(LIMIT - LEAST)?;
    address.extend(number.to_be_bytes()[11..][..missing].iter().map(|byte| format!(":{byte:02x}")));
    Ok(address.into())
}
