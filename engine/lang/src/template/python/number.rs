//! Numbers from text, as Python's `int` and `float` read them, and their few methods.

use super::Method;
use crate::template::object::{Outcome, fail};
use crate::text::is_space;

pub const INT_METHODS: &[(&str, Method<i128>)] = &[
    ("bit_length", |number, args| {
        args.none().map(|()| (128 - number.unsigned_abs().leading_zeros()).into())
    }),
    ("bit_count", |number, args| args.none().map(|()| number.unsigned_abs().count_ones().into())),
    ("is_integer", |_, args| args.none().map(|()| true.into())),
];

pub const FLOAT_METHODS: &[(&str, Method<f64>)] =
    &[("is_integer", |number, args| args.none().map(|()| (number.fract() == 0.0).into()))];

/// The zeros of ASCII, Arabic, Persian, Devanagari, Bengali, Thai and full-width digits.
const ZEROS: [u32; 7] = [0x30, 0x660, 0x6f0, 0x966, 0x9e6, 0xe50, 0xff10];

pub fn digit_value(character: char) -> Option<u32> {
    ZEROS
        .iter()
        .find_map(|zero| u32::from(character).checked_sub(*zero).filter(|value| *value < 10))
}

/// Without white space at the ends and underscores between digits, in lower-case ASCII.
fn normalised(text: &str, is_digit: fn(&char) -> bool) -> Option<String> {
    let ascii = |c: char| digit_value(c).and_then(|value| char::from_digit(value, 10)).unwrap_or(c);
    let text: Vec<char> = text.trim_matches(is_space).chars().map(ascii).collect();
    let is_between =
        |i: usize| i > 0 && is_digit(&text[i - 1]) && text.get(i + 1).is_some_and(is_digit);
    let is_valid = (0..text.len()).all(|index| text[index] != '_' || is_between(index));
    is_valid.then(|| text.iter().filter(|c| **c != '_').map(char::to_ascii_lowercase).collect())
}

pub fn parse_float(text: &str) -> Option<f64> {
    normalised(text, char::is_ascii_digit)?.parse().ok()
}

/// Base 0 takes the base from the prefix.
pub fn parse_int(text: &str, base: i128) -> Option<i128> {
    let text = normalised(text, char::is_ascii_alphanumeric)?;
    let (sign, digits) = text.split_at(usize::from(text.starts_with(['+', '-'])));
    let prefixed = [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().find_map(|(prefix, radix)| {
        Some((digits.strip_prefix(prefix).filter(|_| base == 0 || base == radix)?, radix))
    });
    let (digits, radix) = prefixed.unwrap_or((digits, if base == 0 { 10 } else { base }));
    let radix = u32::try_from(radix).ok().filter(|radix| (2..=36).contains(radix))?;
    let digits = Some(digits).filter(|digits| !digits.starts_with(['+', '-']))?;
    i128::from_str_radix(&format!("{sign}{digits}"), radix).ok()
}

/// The number without its fraction.
pub fn truncated(number: f64) -> Outcome<i128> {
    if number.abs() < 1.7e38 {
        Ok(number as i128)
    } else {
        fail("the number is too large to be a whole number")
    }
}
