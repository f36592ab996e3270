//! Jinja's filters on text.

use super::Filter::{self, Strict, Text};
use crate::library::Arguments;
use crate::template::object::{Args, Object, Outcome, fail, text_size};
use crate::template::python::percent;
use crate::template::python::strings::{self, bare, capitalized};
use crate::text::{is_space, lines};
use crate::value::quoted;
use crate::{Diagnostic, Result, Value};

pub const FILTERS: &[(&str, Filter)] = &[
    ("string", Strict(string)),
    ("lower", Text(|text, args| bare(args, text.to_lowercase()))),
    ("upper", Text(|text, args| bare(args, text.to_uppercase()))),
    ("capitalize", Text(|text, args| bare(args, capitalized(text)))),
    ("title", Text(title)),
    ("trim", Text(|text, args| strings::strip(text, args, true, true))),
    ("replace", Text(replace)),
    ("center", Text(center)),
    ("wordcount", Text(count_words)),
    ("format", Strict(format)),
    ("indent", Strict(indent)),
    ("truncate", Strict(|input, args| Ok(truncate(input.expect_str()?, args.plain()?)?.into()))),
    ("wordwrap", Strict(word_wrap)),
    ("pprint", Strict(pretty_print)),
];

fn string(input: Object, args: Args) -> Outcome<Object> {
    args.none()?;
    if input.as_str().is_some() { Ok(input) } else { input.text().map(Object::Str) }
}

fn title(text: &str, args: Arguments) -> Result<Value> {
    let words =
        text.split_inclusive(|character| is_space(character) || "-({[<".contains(character));
    bare(args, words.map(capitalized).collect::<String>())
}

fn replace(text: &str, args: Arguments) -> Result<Value> {
    let [old, new, count] = args.bind(["old", "new", "count"])?;
    strings::replaced(
        text,
        &old.required()?.to_string(),
        &new.required()?.to_string(),
        count.optional_int()?,
    )
}

fn center(text: &str, args: Arguments) -> Result<Value> {
    let width = args.bind(["width"])?[0].optional_int()?.unwrap_or(80);
    strings::padded(text, width, ' ', strings::centre_share).map(Value::from)
}

fn count_words(text: &str, args: Arguments) -> Result<Value> {
    bare(
        args,
        text.split(|c: char| !c.is_alphanumeric() && c != '_')
            .filter(|word| !word.is_empty())
            .count(),
    )
}

fn format(input: Object, mut args: Args) -> Outcome<Object> {
    let values = match (args.positional.is_empty(), args.keywords.is_empty()) {
        (_, true) => Object::tuple(args.take_positional()),
        (true, false) => args.take_keywords().into(),
        (false, false) => return fail("it takes values by position or by name, not both"),
    };
    percent::format(&input.text()?, &values).map(Object::from)
}

fn indent(input: Object, args: Args) -> Outcome<Object> {
    let [width, indents_first, indents_blank] = args.plain()?.bind(["width", "first", "blank"])?;
    let margin = match width.given() {
        Some(Value::Str(margin)) => margin.to_string(),
        _ => " ".repeat(text_size(width.optional_int()?.unwrap_or(4))?),
    };
    let text = format!("{}\n", input.expect_str()?);
    let lines = lines(&text, false);
    text_size(lines.len() as i128 * margin.len() as i128)?;
    let indented = lines.iter().enumerate().map(|(index, line)| {
        let is_indented = if index == 0 {
            indents_first.flag(false)
        } else {
            indents_blank.flag(false) || !line.is_empty()
        };
        [if is_indented { &margin } else { "" }, line].concat()
    });
    strings::join(&Vec::from_iter(indented), "\n")
}

fn truncate(text: &str, args: Arguments) -> Result<Value> {
    let [length, cuts_words, end, leeway] = args.bind(["length", "killwords", "end", "leeway"])?;
    let (length, end) = (length.optional_int()?.unwrap_or(255), end.text_or("...")?);
    let (room, leeway) =
        (length.saturating_sub(end.chars().count() as i128), leeway.optional_int()?.unwrap_or(5));
    if room < 0 || leeway < 0 {
        return Err(Diagnostic::invalid(
            "`length` must have room for `end`, and `leeway` cannot be negative",
        ));
    }
    if text.chars().count() as i128 <= length.saturating_add(leeway) {
        return Ok(text.into());
    }
    let kept = String::from_iter(text.chars().take(room as usize));
    let whole_words = kept.rsplit_once(' ').filter(|_| !cuts_words.flag(false));
    Ok([whole_words.map_or(&*kept, |(words, _)| words), &end].concat().into())
}

struct Wrapping {
    width: usize,
    breaks_words: bool,
    breaks_at_hyphens: bool,
}

fn word_wrap(input: Object, args: Args) -> Outcome<Object> {
    let [width, breaks_words, newline, breaks_at_hyphens] =
        args.plain()?.bind(["width", "break_long_words", "wrapstring", "break_on_hyphens"])?;
    let width = text_size(width.optional_int()?.unwrap_or(79))?;
    if width == 0 {
        return fail("`width` must be above zero");
    }
    let wrapping = Wrapping {
        width,
        breaks_words: breaks_words.flag(true),
        breaks_at_hyphens: breaks_at_hyphens.flag(true),
    };
    let wrapped = lines(input.expect_str()?, false)
        .into_iter()
        .flat_map(|line| wrapping.wrap(&Vec::from_iter(line.chars())));
    strings::join(&Vec::from_iter(wrapped), &newline.text_or("\n")?)
}

impl Wrapping {
    fn wrap(&self, mut rest: &[char]) -> Vec<String> {
        let mut lines = vec![];
        let blanks = |text: &mut dyn Iterator<Item = &char>| {
            text.take_while(|c| c.is_ascii_whitespace()).count()
        };
        while !rest.is_empty() {
            let (line, after) = rest.split_at(self.line_length(rest));
            let line = &line[..line.len() - blanks(&mut line.iter().rev())];
            lines.extend((!line.is_empty()).then(|| String::from_iter(line)));
            rest = &after[blanks(&mut after.iter())..];
        }
        if lines.is_empty() { vec![String::new()] } else { lines }
    }

    /// How much of the text goes on its first line: always something.
    fn line_length(&self, text: &[char]) -> usize {
        let mut ends = (1..=text.len()).filter(|end| self.may_break(text, *end));
        let fitting = ends.clone().take_while(|end| *end <= self.width).last().unwrap_or(0);
        match ends.find(|end| *end > self.width) {
            Some(next) if next - fitting > self.width && self.breaks_words => {
                let hyphen = text[fitting..self.width].iter().rposition(|c| *c == '-');
                let hyphen = hyphen.filter(|at| {
                    self.breaks_at_hyphens && text[fitting..fitting + at].iter().any(|c| *c != '-')
                });
                hyphen.map_or(self.width, |at| fitting + at + 1)
            }
            Some(next) if fitting == 0 => next,
            _ => fitting,
        }
    }

    /// At the edge of white space, or after a hyphen with two letters on each side.
    fn may_break(&self, text: &[char], at: usize) -> bool {
        let is_letter = |c: &char| c.is_alphabetic() || *c == '_';
        match (&text[..at], &text[at..]) {
            (_, []) => true,
            ([.., before], [after, ..])
                if before.is_ascii_whitespace() != after.is_ascii_whitespace() =>
            {
                true
            }
            ([.., a, '-', b, '-'] | [.., a, b, '-'], [c, '-', d, ..] | [c, d, ..]) => {
                self.breaks_at_hyphens && [a, b, c, d].into_iter().all(is_letter)
            }
            _ => false,
        }
    }
}

/// In Ansible only a long string is spread over lines; lists and mappings are not.
fn pretty_print(input: Object, args: Args) -> Outcome<Object> {
    const WIDTH: usize = 80;
    let written = args.none().and(input.repr())?;
    let Some(text) = input.as_str().filter(|_| written.chars().count() > WIDTH) else {
        return Ok(written.into());
    };
    let mut parts: Vec<String> = vec![];
    for line in lines(text, true) {
        let mut part = String::new();
        for word in line.split_inclusive(is_space) {
            if !part.is_empty()
                && !word.starts_with(is_space)
                && quoted(&[&part, word].concat()).chars().count() >= WIDTH
            {
                parts.push(quoted(&std::mem::take(&mut part)));
            }
            part.push_str(word);
        }
        parts.push(quoted(&part));
    }
    Ok(if parts.len() == 1 { written } else { format!("({})", parts.join("\n ")) }.into())
}
