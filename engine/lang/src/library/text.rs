//! Quoting, commenting and splitting text.

use super::{Arguments, Filter, input};
use crate::{Diagnostic, Result, Value, shell};

pub const FILTERS: &[(&str, Filter)] = &[
    ("ansible.builtin.comment", comment),
    ("ansible.builtin.quote", quote),
    ("ansible.builtin.split", split),
];

/// For each style: the line before, what starts each line, and the line after.
const COMMENT_STYLES: &[(&str, [&str; 3])] = &[
    ("plain", ["", "# ", ""]),
    ("erlang", ["", "% ", ""]),
    ("c", ["", "// ", ""]),
    ("cblock", ["/*", " * ", " */"]),
    ("xml", ["<!--", " - ", "-->"]),
];

fn quote(value: Value, arguments: Arguments) -> Result<Value> {
    arguments.none()?;
    let text = if value.is_null() { String::new() } else { value.to_string() };
    Ok(shell::quote(&text).as_ref().into())
}

fn comment(value: Value, mut arguments: Arguments) -> Result<Value> {
    let mut options = arguments.other_keywords(&["style"]);
    let [style] = arguments.bind(["style"])?;
    let [beginning, decoration, end] =
        input::choose("style", &style.text_or("plain")?, COMMENT_STYLES)?;
    let mut count = |name| options.keyword(name).or(1).to_whole_number().filter(|n| *n <= 1000);
    let (Some(before), Some(after)) = (count("prefix_count"), count("postfix_count")) else {
        return Err(Diagnostic::invalid(
            "`prefix_count` and `postfix_count` must be small numbers",
        ));
    };
    let mut text = |name, default: &str| options.keyword(name).text_or(default);
    let (newline, decoration) = (text("newline", "\n")?, text("decoration", decoration)?);
    let (beginning, end) = (text("beginning", beginning)?, text("end", end)?);
    let bare = decoration.trim_end();
    let (prefix, postfix) = (text("prefix", bare)?, text("postfix", bare)?);
    options.none()?;

    let line =
        |text: &str| if text.is_empty() { String::new() } else { format!("{text}{newline}") };
    let prefix = if prefix == newline { newline.to_string() } else { line(&prefix) };
    let body = input::text(&value)?.replace(&*newline, &format!("{newline}{decoration}"));
    let body = format!("{decoration}{body}")
        .replace(&format!("{decoration}{newline}"), &format!("{bare}{newline}"));
    let mut result = line(&beginning) + &prefix.repeat(before.max(0) as usize) + &body;
    result += &format!("{newline}{postfix}").repeat(after.max(0) as usize);
    if !end.is_empty() {
        result += &format!("{newline}{end}");
    }
    Ok(result.into())
}

/// Python's `str.split`.
fn split(value: Value, arguments: Arguments) -> Result<Value> {
    let [separator, limit] = arguments.bind(["sep", "maxsplit"])?;
    let limit = limit.optional_int()?.and_then(|limit| usize::try_from(limit).ok());
    let pieces = limit.map_or(usize::MAX, |limit| limit.saturating_add(1));
    let text = input::text(&value)?;
    match separator.optional_text()?.as_deref() {
        Some("") => Err(Diagnostic::invalid("the separator is empty")),
        Some(separator) => Ok(text.splitn(pieces, separator).collect()),
        None => Ok(crate::text::words(text, pieces, false).into()),
    }
}
