//! Data as Python's `pprint` lays it out.

use converge_lang::Value;
use converge_lang::value::quoted;

const WIDTH: usize = 80;

pub fn dump(value: &Value) -> String {
    laid_out(value, 0, 0)
}

fn width(text: &str) -> usize {
    text.chars().count()
}

/// It starts at `column`, and `closers` brackets and commas follow it.
fn laid_out(value: &Value, column: usize, closers: usize) -> String {
    let line = on_one_line(value);
    if column.saturating_add(width(&line) + closers) <= WIDTH {
        return line;
    }
    let joint = format!(",\n{}", " ".repeat(column + 1));
    let after = |place, count: usize| if place + 1 == count { closers + 1 } else { 1 };
    match value {
        Value::List(items) => {
            let item = |(place, item)| laid_out(item, column + 1, after(place, items.len()));
            format!("[{}]", Vec::from_iter(items.iter().enumerate().map(item)).join(&joint))
        }
        Value::Map(map) => {
            let entry = |(place, (key, value)): (usize, (String, &Value))| {
                format!(
                    "{key}: {}",
                    laid_out(value, column + width(&key) + 3, after(place, map.len()))
                )
            };
            format!(
                "{{{}}}",
                Vec::from_iter(entries(map).into_iter().enumerate().map(entry)).join(&joint)
            )
        }
        Value::Str(text) if !text.is_empty() => pieces(text, WIDTH.saturating_sub(column), closers)
            .join(&format!("\n{}", " ".repeat(column))),
        _ => line,
    }
}

/// Literals that fit the room and together are the text.
fn pieces(text: &str, room: usize, closers: usize) -> Vec<String> {
    let (mut pieces, mut start, mut end) = (Vec::new(), 0, 0);
    for word in text.split_inclusive(char::is_whitespace) {
        let next = end + word.len();
        let is_full = width(&quoted(&text[start..next]))
            + if next == text.len() { closers } else { 0 }
            > room;
        if start < end && (text[..end].ends_with('\n') || is_full && !word.trim().is_empty()) {
            pieces.push(quoted(&text[start..end]));
            start = end;
        }
        end = next;
    }
    pieces.push(quoted(&text[start..]));
    pieces
}

fn entries(map: &converge_lang::Map) -> Vec<(String, &Value)> {
    let mut entries: Vec<_> = map.iter().map(|(key, value)| (key.to_string(), value)).collect();
    entries.sort_by(|one, other| one.0.cmp(&other.0));
    entries.into_iter().map(|(key, value)| (quoted(&key), value)).collect()
}

fn on_one_line(value: &Value) -> String {
    match value {
        Value::Str(text) => quoted(text),
        Value::List(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(on_one_line)).join(", "))
        }
        Value::Map(map) => {
            let all =
                entries(map).into_iter().map(|(key, it)| format!("{key}: {}", on_one_line(it)));
            format!("{{{}}}", Vec::from_iter(all).join(", "))
        }
        _ => value.to_string(),
    }
}
