//! The methods of strings and bytes. Positions count characters.

use std::sync::Arc;

use super::number::digit_value;
use super::{Method, format};
use crate::library::{Argument, Arguments};
use crate::template::object::{Args, Dict, Object, Outcome, fail, text_size};
use crate::text::{is_space, lines, words};
use crate::{Diagnostic, Result, Value};

/// A method that needs nothing but plain values.
pub type PlainMethod = fn(&str, Arguments) -> Result<Value>;

pub const PLAIN_METHODS: &[(&str, PlainMethod)] = &[
    ("split", |text, args| split(text, args, false)),
    ("rsplit", |text, args| split(text, args, true)),
    ("strip", |text, args| strip(text, args, true, true)),
    ("lstrip", |text, args| strip(text, args, true, false)),
    ("rstrip", |text, args| strip(text, args, false, true)),
    ("lower", |text, args| bare(args, text.to_lowercase())),
    ("upper", |text, args| bare(args, text.to_uppercase())),
    ("casefold", |text, args| {
        bare(args, text.to_uppercase().chars().flat_map(char::to_lowercase).collect::<String>())
    }),
    ("capitalize", |text, args| bare(args, capitalized(text))),
    ("title", |text, args| bare(args, titled(text))),
    ("swapcase", |text, args| {
        bare(args, text.chars().map(|c| cased(c, c.is_lowercase())).collect::<String>())
    }),
    ("replace", |text, args| {
        let [old, new, count] = args.bind(["old", "new", "count"])?;
        replaced(text, &old.text()?, &new.text()?, count.optional_int()?)
    }),
    ("splitlines", |text, args| Ok(lines(text, args.bind(["keepends"])?[0].flag(false)).into())),
    ("removeprefix", |text, args| {
        Ok(text.strip_prefix(&*args.bind(["prefix"])?[0].text()?).unwrap_or(text).into())
    }),
    ("removesuffix", |text, args| {
        Ok(text.strip_suffix(&*args.bind(["suffix"])?[0].text()?).unwrap_or(text).into())
    }),
    ("center", |text, args| justify(text, args, centre_share)),
    ("ljust", |text, args| justify(text, args, |_, _| 0)),
    ("rjust", |text, args| justify(text, args, |padding, _| padding)),
    ("zfill", zero_fill),
    ("expandtabs", expand_tabs),
    ("isalpha", |text, args| all(text, args, char::is_alphabetic)),
    ("isalnum", |text, args| all(text, args, char::is_alphanumeric)),
    ("isdecimal", |text, args| all(text, args, |c| digit_value(c).is_some())),
    ("isdigit", |text, args| {
        all(text, args, |c| digit_value(c).is_some() || "⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉".contains(c))
    }),
    ("isnumeric", |text, args| all(text, args, char::is_numeric)),
    ("isspace", |text, args| all(text, args, is_space)),
    ("isascii", |text, args| bare(args, text.is_ascii())),
    ("islower", |text, args| bare(args, is_lower(text))),
    ("isupper", |text, args| bare(args, is_upper(text))),
    ("istitle", |text, args| bare(args, text.contains(has_case) && titled(text) == text)),
    ("isprintable", |text, args| {
        bare(args, !text.contains(|c: char| c != ' ' && (c.is_control() || is_space(c))))
    }),
    ("isidentifier", |text, args| {
        let starts_well = text.starts_with(|c: char| c == '_' || c.is_alphabetic());
        bare(
            args,
            starts_well
                && text.chars().all(|c| c == '_' || c.is_alphabetic() || digit_value(c).is_some()),
        )
    }),
    ("encode", |text, args| {
        let [encoding, errors] = args.bind(["encoding", "errors"])?;
        encode(text, &encoding.text_or("utf-8")?, &errors.text_or("strict")?)
            .map(|bytes| Value::Bytes(bytes.into()))
    }),
];

pub const METHODS: &[(&str, Method<str>)] = &[
    ("startswith", |text, args| has_affix(text, args, |text, prefix| text.starts_with(prefix))),
    ("endswith", |text, args| has_affix(text, args, |text, suffix| text.ends_with(suffix))),
    ("find", |text, args| Ok(search(text, args, false)?.map_or(Object::Int(-1), Object::from))),
    ("rfind", |text, args| Ok(search(text, args, true)?.map_or(Object::Int(-1), Object::from))),
    ("index", |text, args| found(search(text, args, false)?)),
    ("rindex", |text, args| found(search(text, args, true)?)),
    ("count", |text, args| {
        let (part, window) = window(text, args)?;
        let part = part.expect_str()?;
        Ok(window.map_or(0, |(_, text)| text.matches(part).count()).into())
    }),
    ("partition", |text, args| partition(text, args, false)),
    ("rpartition", |text, args| partition(text, args, true)),
    ("join", |separator, args| {
        let items = args.require(["iterable"])?[0].items()?;
        join(&items.iter().map(Object::expect_str).collect::<Outcome<Vec<_>>>()?, separator)
    }),
    ("format", |text, mut args| {
        format::format(text, &args.take_positional(), &args.take_keywords())
    }),
    ("format_map", |text, args| {
        format::format(text, &[], args.require(["mapping"])?[0].expect_dict()?)
    }),
    ("maketrans", translation_table),
    ("translate", translate),
];

pub const BYTES_METHODS: &[(&str, Method<[u8]>)] = &[
    ("hex", |bytes, args| args.none().map(|()| hex::encode(bytes).into())),
    ("decode", |bytes, args| {
        let [encoding, errors] = args.plain()?.bind(["encoding", "errors"])?;
        decode(bytes, &encoding.text_or("utf-8")?, &errors.text_or("strict")?)
    }),
];

pub fn is_lower(text: &str) -> bool {
    text.contains(char::is_lowercase) && !text.contains(char::is_uppercase)
}

pub fn is_upper(text: &str) -> bool {
    text.contains(char::is_uppercase) && !text.contains(char::is_lowercase)
}

/// The result of a method that takes no arguments.
pub fn bare(args: Arguments, result: impl Into<Value>) -> Result<Value> {
    args.none().map(|()| result.into())
}

fn all(text: &str, args: Arguments, test: fn(char) -> bool) -> Result<Value> {
    bare(args, !text.is_empty() && text.chars().all(test))
}

fn has_case(character: char) -> bool {
    character.is_lowercase() || character.is_uppercase()
}

fn cased(character: char, upper: bool) -> String {
    if upper { character.to_uppercase().collect() } else { character.to_lowercase().collect() }
}

pub fn capitalized(text: &str) -> String {
    let (first, rest) = text.split_at(text.ceil_char_boundary(1));
    first.to_uppercase() + &rest.to_lowercase()
}

fn titled(text: &str) -> String {
    text.split_inclusive(|character| !has_case(character)).map(capitalized).collect()
}

pub fn strip(text: &str, args: Arguments, left: bool, right: bool) -> Result<Value> {
    let characters = args.bind(["chars"])?[0].optional_text()?;
    let goes =
        |c: char| characters.as_ref().map_or(is_space(c), |characters| characters.contains(c));
    let text = if left { text.trim_start_matches(goes) } else { text };
    Ok(if right { text.trim_end_matches(goes) } else { text }.into())
}

/// A negative count is no limit.
fn limit(count: Option<i128>) -> usize {
    count.and_then(|count| usize::try_from(count).ok()).unwrap_or(usize::MAX)
}

fn separator(argument: &Argument) -> Result<Arc<str>> {
    Some(argument.text()?)
        .filter(|text| !text.is_empty())
        .ok_or_else(|| Diagnostic::invalid("the separator is empty"))
}

fn split(text: &str, args: Arguments, from_end: bool) -> Result<Value> {
    let [by, most] = args.bind(["sep", "maxsplit"])?;
    let count = limit(most.optional_int()?).saturating_add(1);
    let mut parts: Vec<&str> = match (by.given(), from_end) {
        (None, _) => words(text, count, from_end),
        (Some(_), false) => text.splitn(count, &*separator(&by)?).collect(),
        (Some(_), true) => text.rsplitn(count, &*separator(&by)?).collect(),
    };
    if from_end {
        parts.reverse();
    }
    Ok(parts.into())
}

pub fn replaced(text: &str, old: &str, new: &str, count: Option<i128>) -> Result<Value> {
    text_size(text.matches(old).take(limit(count)).count() as i128 * new.len() as i128)?;
    Ok(text.replacen(old, new, limit(count)).into())
}

pub fn join<T: std::borrow::Borrow<str>>(parts: &[T], separator: &str) -> Outcome<Object> {
    text_size(parts.iter().map(|part| (part.borrow().len() + separator.len()) as i128).sum())?;
    Ok(parts.join(separator).into())
}

/// Python gives the odd character to the left side only if the width is odd too.
pub fn centre_share(padding: usize, width: usize) -> usize {
    padding / 2 + (padding & width & 1)
}

/// `left_share` tells how much of the padding goes before the text, given the width.
pub fn padded(
    text: &str,
    width: i128,
    fill: char,
    left_share: fn(usize, usize) -> usize,
) -> Result<String> {
    let width = text_size(width)?;
    let padding = width.saturating_sub(text.chars().count());
    let left = left_share(padding, width);
    Ok([&fill.to_string().repeat(left), text, &fill.to_string().repeat(padding - left)].concat())
}

fn justify(text: &str, args: Arguments, left_share: fn(usize, usize) -> usize) -> Result<Value> {
    let [width, fill] = args.bind(["width", "fillchar"])?;
    let fill = fill
        .text_or(" ")?
        .parse()
        .map_err(|_| Diagnostic::invalid("the filler must be one character"))?;
    padded(text, width.int()?, fill, left_share).map(Value::from)
}

fn zero_fill(text: &str, args: Arguments) -> Result<Value> {
    let (sign, digits) = text.split_at(usize::from(text.starts_with(['+', '-'])));
    let width = args.bind(["width"])?[0].int()?.saturating_sub(sign.len() as i128);
    Ok((sign.to_owned() + &padded(digits, width, '0', |padding, _| padding)?).into())
}

fn expand_tabs(text: &str, args: Arguments) -> Result<Value> {
    let size = text_size(args.bind(["tabsize"])?[0].optional_int()?.unwrap_or(8))?;
    text_size(text.matches('\t').count() as i128 * size as i128)?;
    let (mut out, mut column) = (String::new(), 0_usize);
    for character in text.chars() {
        let width = if character == '\t' {
            column.checked_rem(size).map_or(0, |used| size - used)
        } else {
            1
        };
        out.extend(std::iter::repeat_n(if character == '\t' { ' ' } else { character }, width));
        column = if matches!(character, '\n' | '\r') { 0 } else { column + width };
    }
    Ok(out.into())
}

/// A part of a text, after its position.
type Window = (usize, Arc<str>);

/// The first argument, and the part of the text between the other two.
fn window(text: &str, args: Args) -> Outcome<(Object, Option<Window>)> {
    let [wanted, start, end] = args.bind(["sub", "start", "end"])?;
    let (wanted, start, end) =
        (Args::required(wanted, "sub")?, Args::given(start), Args::given(end));
    if start.is_none() && end.is_none() {
        return Ok((wanted, Some((0, text.into()))));
    }
    let length = text.chars().count() as i128;
    let place = |bound: Option<Object>, default| {
        let index = bound.map_or(Ok(default), |bound| bound.expect_int())?;
        Outcome::Ok(if index < 0 { (index + length).max(0) } else { index })
    };
    let (start, end) = (place(start, 0)?, place(end, length)?.min(length));
    let part = || String::from_iter(text.chars().take(end as usize).skip(start as usize)).into();
    Ok((wanted, (start <= end).then(|| (start as usize, part()))))
}

fn has_affix(text: &str, args: Args, test: fn(&str, &str) -> bool) -> Outcome<Object> {
    let (wanted, window) = window(text, args)?;
    let choices = if wanted.type_name() == "tuple" { wanted.items()? } else { vec![wanted] };
    let choices = choices.iter().map(Object::expect_str).collect::<Outcome<Vec<_>>>()?;
    Ok(window.is_some_and(|(_, text)| choices.iter().any(|choice| test(&text, choice))).into())
}

fn search(text: &str, args: Args, from_end: bool) -> Outcome<Option<usize>> {
    let (wanted, window) = window(text, args)?;
    let wanted = wanted.expect_str()?;
    Ok(window.and_then(|(start, text)| {
        let offset = if from_end { text.rfind(wanted) } else { text.find(wanted) }?;
        Some(start + text[..offset].chars().count())
    }))
}

fn found(position: Option<usize>) -> Outcome<Object> {
    position
        .map_or_else(|| fail("the string does not hold that text"), |position| Ok(position.into()))
}

fn partition(text: &str, args: Args, from_end: bool) -> Outcome<Object> {
    let by = separator(&args.plain()?.bind(["sep"])?[0])?;
    let parts = match if from_end { text.rsplit_once(&*by) } else { text.split_once(&*by) } {
        Some((before, after)) => [before, &by, after],
        None if from_end => ["", "", text],
        None => [text, "", ""],
    };
    Ok(Object::tuple(parts.map(Object::from)))
}

fn translation_table(_: &str, args: Args) -> Outcome<Object> {
    let [from, to, removed] = args.plain()?.bind(["x", "y", "z"])?;
    let code = |character: char| Value::from(u32::from(character));
    if let Some(Value::Map(map)) = from.given() {
        let key =
            |key: &Value| key.as_str().and_then(|text| text.parse().ok()).map_or(key.clone(), code);
        return Ok(map
            .iter()
            .map(|(from, to)| (key(from), to.clone().into()))
            .collect::<Dict>()
            .into());
    }
    let (from, to, removed) = (from.text()?, to.text()?, removed.text_or("")?);
    if from.chars().count() != to.chars().count() {
        return fail("the two strings must have the same length");
    }
    let replaced = from.chars().zip(to.chars()).map(|(from, to)| (code(from), code(to).into()));
    Ok(replaced.chain(removed.chars().map(|c| (code(c), Object::Null))).collect::<Dict>().into())
}

fn translate(text: &str, args: Args) -> Outcome<Object> {
    let [table] = args.require(["table"])?;
    let translated =
        text.chars().map(|character| match table.own_item(&u32::from(character).into()) {
            None => Ok(character.to_string()),
            Some(Object::Null) => Ok(String::new()),
            Some(Object::Int(code)) => self::character(code).map(String::from),
            Some(other) => other.expect_str().map(str::to_owned),
        });
    join(&translated.collect::<Outcome<Vec<_>>>()?, "")
}

pub fn character(code: i128) -> Outcome<char> {
    let character = u32::try_from(code).ok().and_then(char::from_u32);
    character.map_or_else(|| fail(format!("no character has the number {code}")), Ok)
}

enum Codec {
    Utf8,
    /// One byte for each character below this.
    Below(u32),
    Utf16Little,
}

fn codec(name: &str) -> Result<Codec> {
    Ok(match &*name.to_lowercase().replace(['-', '_'], "") {
        "utf8" => Codec::Utf8,
        "ascii" | "usascii" => Codec::Below(0x80),
        "latin1" | "iso88591" => Codec::Below(0x100),
        "utf16le" => Codec::Utf16Little,
        _ => {
            let error = Diagnostic::invalid(format!("the encoding `{name}` is not supported here"));
            return Err(error.hint("use `utf-8`, `ascii`, `latin-1` or `utf-16-le`"));
        }
    })
}

/// What takes the place of something that cannot be converted.
fn substitute<T>(errors: &str, replacement: T) -> Result<Option<T>> {
    match errors {
        "ignore" => Ok(None),
        "replace" => Ok(Some(replacement)),
        _ => Err(Diagnostic::invalid("the text does not fit the encoding")),
    }
}

fn encode(text: &str, encoding: &str, errors: &str) -> Result<Vec<u8>> {
    match codec(encoding)? {
        Codec::Utf8 => Ok(text.into()),
        Codec::Utf16Little => Ok(text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        Codec::Below(end) => {
            let byte = |c: char| {
                if u32::from(c) < end {
                    Some(Ok(c as u8))
                } else {
                    substitute(errors, b'?').transpose()
                }
            };
            text.chars().filter_map(byte).collect()
        }
    }
}

fn decode(bytes: &[u8], encoding: &str, errors: &str) -> Outcome<Object> {
    let characters: Vec<Option<char>> = match codec(encoding)? {
        Codec::Utf8 => (bytes.utf8_chunks())
            .flat_map(|chunk| {
                chunk.valid().chars().map(Some).chain(chunk.invalid().first().map(|_| None))
            })
            .collect(),
        Codec::Below(end) => {
            bytes.iter().map(|byte| (u32::from(*byte) < end).then_some(char::from(*byte))).collect()
        }
        Codec::Utf16Little => {
            let (pairs, odd) = bytes.as_chunks();
            let characters = char::decode_utf16(pairs.iter().copied().map(u16::from_le_bytes));
            characters.map(Result::ok).chain(odd.first().map(|_| None)).collect()
        }
    };
    let mended = |c: Option<char>| {
        c.map(Ok).or_else(|| substitute(errors, char::REPLACEMENT_CHARACTER).transpose())
    };
    Ok(characters.into_iter().filter_map(mended).collect::<Result<String>>()?.into())
}
