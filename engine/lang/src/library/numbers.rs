//! Powers, logarithms and sizes such as `1.5 GB`.

use super::{Arguments, Filter, Test, input};
use crate::{Diagnostic, Result, Value};

pub(super) const FILTERS: &[(&str, Filter)] = &[
    ("ansible.builtin.human_readable", human_readable),
    ("ansible.builtin.human_to_bytes", human_to_bytes),
    ("ansible.builtin.log", log),
    ("ansible.builtin.pow", pow),
    ("ansible.builtin.root", root),
];

pub(super) const TESTS: &[(&str, Test)] =
    &[("ansible.builtin.isnan", is_nan), ("ansible.builtin.nan", is_nan)];

/// Each is 1024 times the one before.
const PREFIXES: [&str; 9] = ["b", "kilo", "mega", "giga", "tera", "peta", "exa", "zetta", "yotta"];
const LETTERS: &str = "BKMGTPEZY";

fn is_nan(value: Value, arguments: Arguments) -> Result<bool> {
    arguments.none()?;
    Ok(value.as_float().is_some_and(f64::is_nan))
}

fn finite(number: f64) -> Result<Value> {
    let error = || Diagnostic::invalid("the result is undefined or too large");
    number.is_finite().then_some(number.into()).ok_or_else(error)
}

fn log(value: Value, arguments: Arguments) -> Result<Value> {
    let [base] = arguments.bind(["base"])?;
    let (number, base) = (input::number(&value)?, input::number(&base.or(std::f64::consts::E))?);
    finite(base.ln())?;
    finite(if base == 10.0 { number.log10() } else { number.ln() / base.ln() })
}

fn pow(value: Value, arguments: Arguments) -> Result<Value> {
    let [power] = arguments.bind(["y"])?;
    finite(input::number(&value)?.powf(input::number(&power.required()?)?))
}

fn root(value: Value, arguments: Arguments) -> Result<Value> {
    let [base] = arguments.bind(["base"])?;
    let (number, base) = (input::number(&value)?, input::number(&base.or(2))?);
    finite(1.0 / base)?;
    finite(if base == 2.0 { number.sqrt() } else { number.powf(1.0 / base) })
}

fn human_readable(value: Value, arguments: Arguments) -> Result<Value> {
    let [is_bits, unit] = arguments.bind(["isbits", "unit"])?;
    let (size, unit) = (input::number(&value)?, unit.optional_text()?);
    let units = LETTERS.chars().zip(0..).map(|(letter, power)| (letter, 1024_f64.powi(power)));
    let fitting = units.skip(1).filter(|(letter, scale)| match &unit {
        Some(unit) => unit.to_uppercase() == letter.to_string(),
        None => size >= *scale,
    });
    let word = if is_bits.flag(false) { "bits" } else { "Bytes" };
    Ok(Value::from(match fitting.last() {
        Some((letter, scale)) => format!("{:.2} {letter}{}", size / scale, &word[..1]),
        None => format!("{size:.2} {word}"),
    }))
}

fn human_to_bytes(value: Value, arguments: Arguments) -> Result<Value> {
    let [unit, is_bits] = arguments.bind(["default_unit", "isbits"])?;
    parse_size(&value.to_string(), &unit.text_or("")?, is_bits.flag(false)).map(Value::Int)
}

/// Reads a size such as `10M`, `1.5 GB` or `2 kilobyte`. A small `b` stands for bits.
pub fn parse_size(text: &str, default_unit: &str, is_bits: bool) -> Result<i128> {
    let (word, sign) = if is_bits { ("bit", 'b') } else { ("byte", 'B') };
    let error = || {
        Diagnostic::invalid(format!("`{text}` is not a size"))
            .hint(format!("write a number and a unit, as in `10M` or `1.5 G{sign}`"))
    };
    let digits = text.trim_end().trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let unit = Some(&text.trim_end()[digits.len()..]).filter(|unit| !unit.is_empty());
    let (digits, unit) = (digits.trim_end(), unit.unwrap_or(default_unit));
    if digits.ends_with('.') || !digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') {
        return Err(error());
    }
    let number: f64 = digits.parse().map_err(|_| error())?;
    let is_spelled = |(letter, prefix): (char, &str)| {
        let long = if letter == 'B' { word.to_owned() } else { format!("{prefix}{word}") };
        unit.is_empty()
            || unit.eq_ignore_ascii_case(&letter.to_string())
            || unit.eq_ignore_ascii_case(&long)
            || (letter != 'B' && unit == format!("{letter}{sign}"))
    };
    let power = LETTERS.chars().zip(PREFIXES).position(is_spelled).ok_or_else(error)?;
    Ok((number * 1024_f64.powi(power as i32)).round_ties_even() as i128)
}
