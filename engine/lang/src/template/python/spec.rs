//! One value laid out by a format specification, for both `%` and `str.format`.

use super::strings::{character, padded};
use crate::template::object::{Object, Outcome, fail, text_size};
use crate::value::float_text;

/// More digits than this are all zeros, and Rust's formatting takes no more than 65535.
const MAX_PRECISION: usize = 5000;

#[derive(Default)]
pub struct Spec {
    pub fill: Option<char>,
    pub align: Option<char>,
    pub sign: Option<char>,
    pub is_alternate: bool,
    pub has_zeros: bool,
    pub width: usize,
    pub grouping: Option<char>,
    pub precision: Option<usize>,
    pub kind: Option<char>,
}

/// Takes the first character, if it is one of `choices`.
pub fn take_one(rest: &mut &str, choices: &str) -> Option<char> {
    let first = rest.chars().next().filter(|first| choices.contains(*first))?;
    *rest = &rest[first.len_utf8()..];
    Some(first)
}

pub fn take_number(rest: &mut &str) -> Outcome<Option<usize>> {
    let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    *rest = after;
    (!digits.is_empty()).then(|| text_size(digits.parse().unwrap_or(i128::MAX))).transpose()
}

impl Spec {
    /// What follows the colon in a field of `str.format`.
    pub fn parse(text: &str) -> Outcome<Self> {
        const ALIGNMENTS: &str = "<>=^";
        let mut characters = text.chars();
        let fill = characters
            .next()
            .filter(|_| characters.as_str().starts_with(|c| ALIGNMENTS.contains(c)));
        let rest = &mut if fill.is_some() { characters.as_str() } else { text };
        let spec = Self {
            fill,
            align: take_one(rest, ALIGNMENTS),
            sign: take_one(rest, "+- "),
            is_alternate: take_one(rest, "#").is_some(),
            has_zeros: take_one(rest, "0").is_some(),
            width: take_number(rest)?.unwrap_or(0),
            grouping: take_one(rest, ",_"),
            precision: if take_one(rest, ".").is_some() { take_number(rest)? } else { None },
            kind: take_one(rest, "bcdeEfFgGnosxX%"),
        };
        if rest.is_empty() { Ok(spec) } else { fail(format!("`{text}` is not a valid format")) }
    }

    pub fn apply(&self, value: &Object) -> Outcome<String> {
        match (self.kind, value.as_str(), value.as_int(), value.as_float()) {
            (None | Some('s'), Some(text), ..) if self.sign.is_none() => self.text(text),
            (Some('c'), _, Some(code), _) => self.pad("", &character(code)?.to_string(), '>'),
            (None | Some('b' | 'd' | 'n' | 'o' | 'x' | 'X'), _, Some(number), _)
                if self.precision.is_none() =>
            {
                self.integer(number)
            }
            (None | Some('e' | 'E' | 'f' | 'F' | 'g' | 'G' | 'n' | '%'), .., Some(number)) => {
                self.float(number)
            }
            _ => fail(format!("the format does not suit {}", value.present()?.describe())),
        }
    }

    pub fn text(&self, text: &str) -> Outcome<String> {
        self.pad(
            "",
            &String::from_iter(text.chars().take(self.precision.unwrap_or(usize::MAX))),
            '<',
        )
    }

    /// The precision is the least number of digits.
    pub fn integer(&self, number: i128) -> Outcome<String> {
        let size = number.unsigned_abs();
        let (prefix, digits, group) = match self.kind {
            Some('b') => ("0b", format!("{size:b}"), 4),
            Some('o') => ("0o", format!("{size:o}"), 4),
            Some('x') => ("0x", format!("{size:x}"), 4),
            Some('X') => ("0X", format!("{size:X}"), 4),
            _ => ("", size.to_string(), 3),
        };
        let digits =
            padded(&digits, self.precision.unwrap_or(0) as i128, '0', |padding, _| padding)?;
        self.number(number < 0, if self.is_alternate { prefix } else { "" }, &digits, group, "")
    }

    pub fn float(&self, number: f64) -> Outcome<String> {
        let (size, precision) = (number.abs(), self.precision.unwrap_or(6));
        if precision > MAX_PRECISION {
            return fail("the precision is too large");
        }
        let mut text = match self.kind.map(|kind| kind.to_ascii_lowercase()) {
            _ if !size.is_finite() => float_text(size),
            Some('f') => format!("{size:.precision$}"),
            Some('%') => format!("{:.precision$}%", size * 100.0),
            Some('e') => {
                let (digits, exponent) = scientific(size, precision);
                format!("{digits}e{exponent:+03}")
            }
            None if self.precision.is_none() => float_text(size),
            _ => self.general(size, precision.max(1)),
        };
        if self.kind.is_some_and(char::is_uppercase) {
            text.make_ascii_uppercase();
        }
        let (whole, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        let point =
            if self.is_alternate && size.is_finite() && !rest.starts_with('.') { "." } else { "" };
        self.number(
            number.is_sign_negative() && !number.is_nan(),
            "",
            whole,
            3,
            &[point, rest].concat(),
        )
    }

    /// `g`, and no type at all, which differs in keeping one digit after the point.
    fn general(&self, size: f64, significant: usize) -> String {
        let trimmed = |digits: String| match digits.contains('.') && !self.is_alternate {
            true => digits.trim_end_matches('0').trim_end_matches('.').to_owned(),
            false => digits,
        };
        let (digits, exponent) = scientific(size, significant - 1);
        let limit = significant as i32 - i32::from(self.kind.is_none());
        if !(-4..limit).contains(&exponent) {
            return format!("{}e{exponent:+03}", trimmed(digits));
        }
        let text = trimmed(format!("{size:.*}", (significant as i32 - 1 - exponent) as usize));
        if self.kind.is_none() && !text.contains('.') { text + ".0" } else { text }
    }

    fn number(
        &self,
        is_negative: bool,
        prefix: &str,
        digits: &str,
        group: usize,
        rest: &str,
    ) -> Outcome<String> {
        let sign = if is_negative { Some('-') } else { self.sign.filter(|sign| *sign != '-') };
        let lead = String::from_iter(sign) + prefix;
        let align = if self.has_zeros { '=' } else { '>' };
        let Some(separator) = self.grouping else {
            return self.pad(&lead, &[digits, rest].concat(), align);
        };
        // Leading zeros are grouped too.
        let is_filled = self.has_zeros && self.align.is_none_or(|align| align == '=');
        let room = if is_filled { self.width.saturating_sub(lead.len() + rest.len()) } else { 0 };
        let digits = padded(
            digits,
            (room - room.saturating_sub(1) / (group + 1)) as i128,
            '0',
            |padding, _| padding,
        )?;
        let groups = digits.as_bytes().rchunks(group).rev().map(String::from_utf8_lossy);
        self.pad(&lead, &(Vec::from_iter(groups).join(&separator.to_string()) + rest), align)
    }

    fn pad(&self, lead: &str, body: &str, default_align: char) -> Outcome<String> {
        let (width, fill) =
            (self.width as i128, self.fill.unwrap_or(if self.has_zeros { '0' } else { ' ' }));
        let whole = [lead, body].concat();
        Ok(match self.align.unwrap_or(default_align) {
            '<' => padded(&whole, width, fill, |_, _| 0)?,
            '^' => padded(&whole, width, fill, |padding, _| padding / 2)?,
            '=' => {
                lead.to_owned()
                    + &padded(body, width - lead.len() as i128, fill, |padding, _| padding)?
            }
            _ => padded(&whole, width, fill, |padding, _| padding)?,
        })
    }
}

fn scientific(size: f64, precision: usize) -> (String, i32) {
    let text = format!("{size:.precision$e}");
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (digits.to_owned(), exponent.parse().unwrap_or(0))
}

/// The text that `%s`, `%r` and `%a`, or `!s`, `!r` and `!a`, make of a value.
pub fn converted(value: &Object, conversion: char) -> Outcome<String> {
    let escaped = |character: char| match u32::from(character) {
        ..0x80 => character.to_string(),
        code @ ..0x100 => format!("\\x{code:02x}"),
        code @ ..0x10000 => format!("\\u{code:04x}"),
        code => format!("\\U{code:08x}"),
    };
    match conversion {
        'r' => value.repr(),
        'a' => Ok(value.repr()?.chars().map(escaped).collect()),
        _ => Ok(value.text()?.to_string()),
    }
}
