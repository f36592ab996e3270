//! Syntax errors, with a guess at the mistake behind each.

use std::sync::Arc;

use super::STANDARD_TAG;
use super::libyaml::Problem;
use crate::{Diagnostic, Node, SourceFile, Span};

pub const QUOTE_SPECIAL: &str =
    "a value that starts with one of `* & ! % @ | >` or a backtick must be in quotes";
const QUOTE_TEMPLATE: &str =
    "a value that starts with a template must be in quotes, as in `key: \"{{ name }}\"`";
const QUOTE_COLON: &str = "a value that holds `: ` or ends in `:` must be in quotes";
const QUOTE_WHOLE: &str =
    "a value that starts with a quotation mark must end with it; quote the whole value";
const NO_TABS: &str = "YAML is indented with spaces; replace the tab";
const NO_BREAK_SPACE: &str =
    "this line or the one above has a no-break space, as text from a web page does; retype it";
const ALIGN: &str =
    "check the indentation: the keys of a mapping, and the dashes of a list, start in one column";
const BACKSLASH: &str =
    "in double quotes a backslash starts an escape; double it, or use single quotes";

pub fn explain(file: &Arc<SourceFile>, problem: &Problem) -> Diagnostic {
    let point = |offset: usize| Span::new(file, offset..offset + 1);
    // A key without a colon is only noticed on a later line.
    let offset = match &problem.context {
        Some((context, start)) if context.contains("simple key") => *start,
        _ => problem.offset,
    };
    let mut error =
        Diagnostic::syntax(format!("invalid YAML: {}", problem.message), &point(offset));
    if let Some((context, start)) = problem.context.as_ref().filter(|(_, start)| *start != offset) {
        error = error.note(format!("{context} that starts here"), &point(*start));
    }
    match guess(file.text(), offset, problem) {
        Some(hint) => error.hint(hint),
        None => error,
    }
}

fn guess(text: &str, offset: usize, problem: &Problem) -> Option<&'static str> {
    let (before, after) = text.split_at(text.floor_char_boundary(offset));
    let before = before.rsplit('\n').next()?;
    let line = format!("{before}{}", after.lines().next().unwrap_or(""));
    let content = line.trim_start_matches([' ', '-']);
    let value = content.split_once(": ").map_or(content, |(_, value)| value.trim_start());
    let is_template = |text: &str| text.starts_with("{{") || text.starts_with("{%");
    let context = problem.context.as_ref().map_or("", |(context, _)| context);
    let says = |words: &str| problem.message.contains(words) || context.contains(words);
    let is_mid_line = !before.trim_start_matches([' ', '-']).is_empty();
    // The parser often stumbles only on the line after one.
    let nearby =
        text[..text.floor_char_boundary(offset)].rsplit('\n').nth(1).into_iter().chain([&*line]);
    let is_misplaced = |line: &str| {
        line.contains(":\u{a0}") || line.trim_start_matches([' ', '-']).starts_with('\u{a0}')
    };
    let has_no_break_space = nearby.into_iter().any(is_misplaced);
    Some(match () {
        () if after.starts_with('\t') || says("tab character") => NO_TABS,
        () if has_no_break_space => NO_BREAK_SPACE,
        () if after.starts_with('\0') => "this looks like UTF-16; save the file as UTF-8",
        () if says("control characters") => "remove the invisible character at this position",
        () if says("escape") || says("hexdecimal") => BACKSLASH,
        () if says("quoted scalar") => "the quotation mark is never closed",
        () if is_template(value) || is_template(content) => QUOTE_TEMPLATE,
        () if says("mapping values") && before.contains(": ") => QUOTE_COLON,
        () if says("mapping values") => {
            "this line is indented more than the one above, or that one lacks its colon"
        }
        () if says("simple key") => "write `key: value`, with a space after the colon",
        () if says("flow") => "check the brackets and commas, and quote items that hold `{{`",
        () if is_mid_line && value.starts_with(['"', '\'']) => QUOTE_WHOLE,
        () if value.starts_with(['*', '&', '!', '%', '@', '|', '>', '`']) => QUOTE_SPECIAL,
        () if is_mid_line && value.starts_with(['[', '{', '-']) => {
            "put the value in quotes if it is meant as text"
        }
        () if says("block") || says("document start") => ALIGN,
        () => return None,
    })
}

/// YAML reads an unquoted `{{ name }}` as a mapping whose key is a mapping.
pub fn collection_as_key(key: &Node) -> Diagnostic {
    let Some(file) = key.span.file() else { return key.mismatch("a key", "a scalar") };
    let range = key.span.range();
    let outer = range.start.saturating_sub(1)..range.end + 1;
    let starts_template = |at: usize| file.text().get(at..).is_some_and(|t| t.starts_with("{{"));
    if starts_template(outer.start) {
        return Diagnostic::syntax("found a template without quotes", &Span::new(file, outer))
            .hint(QUOTE_TEMPLATE);
    }
    key.mismatch("a key", "a scalar")
}

pub fn bad_tag(tag: &str, target: &str, span: &Span) -> Diagnostic {
    let shown = tag.replace(STANDARD_TAG, "!!");
    // The "tag" may be the start of an unquoted password.
    let is_secret = !span.may_be_quoted();
    let name = if is_secret { "this tag".to_owned() } else { format!("the tag `{shown}`") };
    Diagnostic::syntax(format!("{name} is not known for {target}"), &span.narrowed_to(&shown))
        .suggest(&shown, ["!unsafe", "!vault"])
        .hint(QUOTE_SPECIAL)
}
