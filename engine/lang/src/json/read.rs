//! The JSON parser. serde_json keeps no positions and refuses Python's `NaN` and `Infinity`.

use std::ops::Range;

use super::{MAX_DEPTH, STRAY_BASE};
use crate::{Value, utf8};

/// Makes a tree from what the parser finds in each range of bytes.
pub trait Builder {
    type Tree;

    fn scalar(&self, value: Value, range: Range<usize>) -> Self::Tree;
    fn list(&self, items: Vec<Self::Tree>, range: Range<usize>) -> Self::Tree;
    fn map(&self, entries: Vec<(Self::Tree, Self::Tree)>, range: Range<usize>) -> Self::Tree;
}

pub struct Problem {
    pub message: &'static str,
    pub offset: usize,
}

type Result<T> = std::result::Result<T, Problem>;

const WORDS: [(&str, Value); 6] = [
    ("null", Value::Null),
    ("true", Value::Bool(true)),
    ("false", Value::Bool(false)),
    ("NaN", Value::Float(f64::NAN)),
    ("Infinity", Value::Float(f64::INFINITY)),
    ("-Infinity", Value::Float(f64::NEG_INFINITY)),
];

pub fn read<B: Builder>(text: &str, builder: &B) -> Result<B::Tree> {
    let mut reader = Reader { length: text.len(), rest: text };
    let tree = reader.tree(builder, 0)?;
    reader.skip_space();
    if reader.rest.is_empty() { Ok(tree) } else { Err(reader.problem("expected the end")) }
}

struct Reader<'a> {
    length: usize,
    rest: &'a str,
}

impl<'a> Reader<'a> {
    fn offset(&self) -> usize {
        self.length - self.rest.len()
    }

    fn problem(&self, message: &'static str) -> Problem {
        Problem { message, offset: self.offset() }
    }

    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a str {
        let length = self.rest.bytes().take_while(|byte| wanted(*byte)).count();
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    fn skip_space(&mut self) {
        self.take_while(|byte| matches!(byte, b' ' | b'\t' | b'\n' | b'\r'));
    }

    fn take(&mut self, word: &str) -> bool {
        self.rest.strip_prefix(word).map(|rest| self.rest = rest).is_some()
    }

    fn take_after_space(&mut self, word: &str) -> bool {
        self.skip_space();
        self.take(word)
    }

    fn tree<B: Builder>(&mut self, builder: &B, depth: usize) -> Result<B::Tree> {
        self.skip_space();
        let start = self.offset();
        if depth > MAX_DEPTH {
            Err(self.problem("nested too deep"))
        } else if self.take("[") {
            let items = self.separated("]", |reader| reader.tree(builder, depth + 1))?;
            Ok(builder.list(items, start..self.offset()))
        } else if self.take("{") {
            let entries = self.separated("}", |reader| reader.entry(builder, depth + 1))?;
            Ok(builder.map(entries, start..self.offset()))
        } else {
            let value = self.scalar()?;
            Ok(builder.scalar(value, start..self.offset()))
        }
    }

    fn separated<T>(&mut self, end: &str, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.take_after_space(end) {
            if !items.is_empty() && !self.take(",") {
                return Err(self.problem("expected a comma or a closing bracket"));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn entry<B: Builder>(&mut self, builder: &B, depth: usize) -> Result<(B::Tree, B::Tree)> {
        self.skip_space();
        if !self.rest.starts_with('"') {
            return Err(self.problem("expected a key in double quotes"));
        }
        let key = self.tree(builder, depth)?;
        if !self.take_after_space(":") {
            return Err(self.problem("expected a colon"));
        }
        Ok((key, self.tree(builder, depth)?))
    }

    fn scalar(&mut self) -> Result<Value> {
        if self.take("\"") {
            return self.string().map(Value::from);
        }
        if let Some((_, value)) = WORDS.into_iter().find(|(word, _)| self.take(word)) {
            return Ok(value);
        }
        let problem = self.problem("expected a value");
        number(self.take_while(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte)))
            .ok_or(problem)
    }

    fn string(&mut self) -> Result<String> {
        let mut text = String::new();
        loop {
            text.push_str(self.take_while(|byte| !matches!(byte, b'"' | b'\\' | 0..0x20)));
            if self.take("\"") {
                return Ok(text);
            } else if self.rest.starts_with("\\u") {
                text.extend(self.code_units()?);
            } else if self.take("\\") {
                text.push(self.escape()?);
            } else {
                return Err(self.problem("the string is not closed, or holds a control character"));
            }
        }
    }

    fn escape(&mut self) -> Result<char> {
        let mut meanings = ["\"", "\\", "/", "b", "f", "n", "r", "t"]
            .into_iter()
            .zip(['"', '\\', '/', '\x08', '\x0c', '\n', '\r', '\t']);
        let found = meanings.find(|(letter, _)| self.take(letter));
        found.map(|(_, meaning)| meaning).ok_or_else(|| self.problem("unknown escape"))
    }

    /// A run of `\uXXXX` escapes, which may hold surrogate pairs.
    fn code_units(&mut self) -> Result<Vec<char>> {
        let mut units = Vec::new();
        while self.take("\\u") {
            let mut unit = [0; 2];
            let (_, rest) = (self.rest.split_at_checked(4))
                .filter(|(digits, _)| hex::decode_to_slice(digits, &mut unit).is_ok())
                .ok_or_else(|| self.problem("expected four hexadecimal digits"))?;
            self.rest = rest;
            units.push(u16::from_be_bytes(unit));
        }
        let stray = |lone: std::char::DecodeUtf16Error| {
            let byte = lone.unpaired_surrogate().checked_sub(STRAY_BASE)?;
            utf8::stand_in(byte.try_into().ok()?)
        };
        let characters = char::decode_utf16(units).map(|unit| unit.map_or_else(stray, Some));
        Ok(characters.map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect())
    }
}

/// An integer beyond 128 bits stays text, which keeps every digit.
fn number(text: &str) -> Option<Value> {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit());
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let mantissa = unsigned.split(['e', 'E']).next()?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    if !is_digits(whole) || !is_digits(fraction) || (whole.starts_with('0') && whole != "0") {
        None
    } else if whole == unsigned {
        Some(text.parse().map_or_else(|_| text.into(), Value::Int))
    } else {
        text.parse().ok().map(Value::Float)
    }
}
