//! Values as YAML, byte for byte as Ansible's `to_yaml` and `to_nice_yaml` write them.

use base64::Engine;

use super::STANDARD_TAG;
use super::libyaml::{self, Event, Layout, Properties, Scalar, ScalarStyle};
use super::scalar::Type;
use crate::value::Timestamp;
use crate::value::float_text;
use crate::{Diagnostic, Result, Value};

/// The length of an escape such as `\U0001F600`.
const ESCAPE_WIDTH: usize = 10;
const BYTES_PER_BASE64_LINE: usize = 57;

/// The default is `to_yaml`'s.
#[derive(Clone, Debug)]
pub struct Style {
    pub indent: i32,
    /// Where long lines are folded. Negative means never.
    pub width: i32,
    pub sort_keys: bool,
    /// `None` writes collections of scalars in brackets and others as blocks.
    pub layout: Option<Layout>,
    pub scalars: Option<ScalarStyle>,
    pub explicit_start: bool,
    pub explicit_end: bool,
    pub canonical: bool,
    /// Whether other characters than ASCII are written as they are, and not as escapes.
    pub unicode: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            indent: 2,
            width: 80,
            sort_keys: true,
            layout: None,
            scalars: None,
            explicit_start: false,
            explicit_end: false,
            canonical: false,
            unicode: true,
        }
    }
}

impl Style {
    /// For people to read: blocks only, keys in their own order, and no folding.
    pub fn readable() -> Self {
        let layout = Some(Layout::Block);
        Self { layout, width: -1, sort_keys: false, ..Self::default() }
    }
}

/// A collection that occurs twice is written out twice, never as an anchor and an alias.
pub fn dump(value: &Value, style: &Style) -> Result<String> {
    let mut events =
        vec![Event::StreamStart, Event::DocumentStart { explicit: style.explicit_start }];
    write(value, style, &mut events);
    events.extend([Event::DocumentEnd { explicit: style.explicit_end }, Event::StreamEnd]);
    let text = libyaml::emit(&events, style.indent, style.width, style.canonical, style.unicode);
    let text = text.ok_or_else(|| Diagnostic::invalid("the value cannot be written as YAML"))?;
    Ok(escape_astral(&text))
}

fn write(value: &Value, style: &Style, events: &mut Vec<Event>) {
    let children: Vec<&Value> = match value {
        Value::List(items) => items.iter().collect(),
        Value::Map(map) => {
            let sorted = if style.sort_keys { map.sorted_entries() } else { None };
            let entries = sorted.unwrap_or_else(|| map.iter().collect());
            entries.into_iter().flat_map(|(key, value)| [key, value]).collect()
        }
        _ => return events.push(scalar(value, style.scalars)),
    };
    let is_plain = |child: &&Value| {
        style.scalars.is_none()
            && !matches!(child, Value::List(_) | Value::Map(_) | Value::Bytes(_))
    };
    let fitting = if children.iter().all(is_plain) { Layout::Flow } else { Layout::Block };
    let layout = style.layout.unwrap_or(fitting);
    let (start, end) = match value {
        Value::List(_) => (Event::ListStart(tagged("seq"), layout), Event::ListEnd),
        _ => (Event::MapStart(tagged("map"), layout), Event::MapEnd),
    };
    events.push(start);
    for child in children {
        write(child, style, events);
    }
    events.push(end);
}

fn tagged(name: &str) -> Properties {
    Properties { anchor: None, tag: Some(format!("{STANDARD_TAG}{name}")) }
}

fn scalar(value: &Value, mut style: Option<ScalarStyle>) -> Event {
    let (kind, text) = match value {
        Value::Null => (Type::Null, "null".to_owned()),
        Value::Bool(flag) => (Type::Bool, flag.to_string()),
        Value::Int(number) => (Type::Int, number.to_string()),
        Value::Float(number) => (Type::Float, float(*number)),
        Value::Timestamp(clock @ Timestamp::Clock(_)) => (Type::Str, clock.to_string()),
        Value::Timestamp(moment) => (Type::Timestamp, moment.to_string()),
        Value::Bytes(bytes) => {
            style = Some(ScalarStyle::Literal);
            let line = |chunk| base64::engine::general_purpose::STANDARD.encode(chunk) + "\n";
            (Type::Binary, bytes.chunks(BYTES_PER_BASE64_LINE).map(line).collect())
        }
        Value::Str(text) if text.chars().any(is_astral) => {
            style = Some(ScalarStyle::DoubleQuoted);
            (Type::Str, widen_astral(text))
        }
        _ => (Type::Str, value.to_string()),
    };

    let (plain_implicit, quoted_implicit) = (Type::of(&text) == kind, kind == Type::Str);
    let scalar = Scalar { text, style, plain_implicit, quoted_implicit };
    Event::Scalar(tagged(kind.tag()), scalar)
}

/// In YAML 1.1 a float needs a dot.
fn float(number: f64) -> String {
    match float_text(number) {
        text if text.contains('.') => text,
        text if number.is_finite() => text.replace('e', ".0e"),
        text => text.replace("inf", ".inf").replace("nan", ".nan"),
    }
}

/// Ansible escapes emoji and the like, which our emitter writes as they are.
fn is_astral(character: char) -> bool {
    character > '\u{ffff}'
}

/// Pads each such character to the width of its escape, so that lines fold at the same places.
fn widen_astral(text: &str) -> String {
    let padding = |c| std::iter::repeat_n('_', if is_astral(c) { ESCAPE_WIDTH - 1 } else { 0 });
    text.chars().flat_map(|c| std::iter::once(c).chain(padding(c))).collect()
}

fn escape_astral(widened: &str) -> String {
    let mut text = String::with_capacity(widened.len());
    let mut rest = widened.chars();
    while let Some(character) = rest.next() {
        if is_astral(character) {
            text.push_str(&format!("\\U{:08X}", u32::from(character)));
            rest.nth(ESCAPE_WIDTH - 2);
        } else {
            text.push(character);
        }
    }
    text
}
