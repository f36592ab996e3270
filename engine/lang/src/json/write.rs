//! Values as JSON, byte for byte as Python's `json.dumps` writes them.

use super::STRAY_BASE;
use crate::value::float_text;
use crate::{Value, utf8};

/// The default is Python's: one line, `", "` and `": "`, and only ASCII.
#[derive(Clone, Debug)]
pub struct Style {
    /// The text for one level. `None` keeps everything on one line.
    pub indent: Option<String>,
    pub sort_keys: bool,
    pub ensure_ascii: bool,
    /// What follows an item, and what follows a key.
    pub separators: Option<(String, String)>,
}

impl Default for Style {
    fn default() -> Self {
        Self { indent: None, sort_keys: false, ensure_ascii: true, separators: None }
    }
}

impl Style {
    pub fn indented(spaces: usize) -> Self {
        Self { indent: Some(" ".repeat(spaces)), ..Self::default() }
    }
}

pub fn dump(value: &Value, style: &Style) -> String {
    let (comma, colon) = match &style.separators {
        Some((comma, colon)) => (comma.as_str(), colon.as_str()),
        None if style.indent.is_some() => (",", ": "),
        None => (", ", ": "),
    };
    let mut writer = Writer { style, comma, colon, text: String::new() };
    writer.value(value, 0);
    writer.text
}

struct Writer<'a> {
    style: &'a Style,
    comma: &'a str,
    colon: &'a str,
    text: String,
}

impl Writer<'_> {
    fn value(&mut self, value: &Value, depth: usize) {
        match value {
            Value::List(items) => self.members(['[', ']'], items.iter().map(|v| (None, v)), depth),
            Value::Map(map) => {
                let mut entries: Vec<_> = map.iter().collect();
                if self.style.sort_keys {
                    // Ansible turns the keys into text first, so 10 comes before 9.
                    entries.sort_by_cached_key(|(key, _)| unquoted(key));
                }
                self.members(['{', '}'], entries.into_iter().map(|(k, v)| (Some(k), v)), depth);
            }
            Value::Str(text) => self.string(text),
            Value::Bytes(_) | Value::Timestamp(_) => self.string(&unquoted(value)),
            _ => self.text.push_str(&unquoted(value)),
        }
    }

    fn members<'v>(
        &mut self,
        [open, close]: [char; 2],
        members: impl ExactSizeIterator<Item = (Option<&'v Value>, &'v Value)>,
        depth: usize,
    ) {
        let count = members.len();
        self.text.push(open);
        for (index, (key, value)) in members.enumerate() {
            self.new_line(depth + 1);
            if let Some(key) = key {
                self.string(&unquoted(key));
                self.text.push_str(self.colon);
            }
            self.value(value, depth + 1);
            if index + 1 < count {
                self.text.push_str(self.comma);
            } else {
                self.new_line(depth);
            }
        }
        self.text.push(close);
    }

    fn new_line(&mut self, depth: usize) {
        if let Some(indent) = &self.style.indent {
            self.text.push('\n');
            self.text.extend(std::iter::repeat_n(indent.as_str(), depth));
        }
    }

    fn string(&mut self, text: &str) {
        self.text.push('"');
        for character in text.chars() {
            match character {
                '"' | '\\' => self.text.extend(['\\', character]),
                '\n' => self.text.push_str("\\n"),
                '\r' => self.text.push_str("\\r"),
                '\t' => self.text.push_str("\\t"),
                '\x08' => self.text.push_str("\\b"),
                '\x0c' => self.text.push_str("\\f"),
                c if c < ' ' || (c > '~' && self.style.ensure_ascii) => {
                    let escape = |unit: &u16| format!("\\u{unit:04x}");
                    match utf8::stray_byte(c) {
                        Some(byte) => self.text += &escape(&(STRAY_BASE + u16::from(byte))),
                        None => self.text.extend(c.encode_utf16(&mut [0; 2]).iter().map(escape)),
                    }
                }
                c => self.text.push(c),
            }
        }
        self.text.push('"');
    }
}

/// A scalar in JSON's spelling, without the quotes that a string gets.
fn unquoted(value: &Value) -> String {
    match value {
        Value::Null => "null".to_owned(),
        Value::Bool(flag) => flag.to_string(),
        Value::Float(number) => {
            float_text(*number).replace("inf", "Infinity").replace("nan", "NaN")
        }
        Value::Timestamp(moment) => moment.iso_format('T'),
        _ => value.to_string(),
    }
}
