//! Python's replacement texts: `\1`, `\g<name>` and `\n`. A dollar sign means nothing.

use super::{Match, Regex};
use crate::{Diagnostic, Result, escapes};

pub struct Replacement(Vec<Part>);

enum Part {
    Text(String),
    Group(usize),
}

impl Replacement {
    pub fn parse(text: &str, regex: &Regex) -> Result<Self> {
        let (mut parts, mut rest) = (Vec::new(), text);
        while let Some((plain, after)) = rest.split_once('\\') {
            rest = after;
            let escaped = escape(&mut rest, regex).map_err(|reason| {
                Diagnostic::invalid(format!("invalid replacement `{text}`: {reason}"))
            })?;
            parts.extend([Part::Text(plain.to_owned()), escaped]);
        }
        parts.push(Part::Text(rest.to_owned()));
        Ok(Self(parts))
    }

    pub fn append(&self, found: &Match, output: &mut String) {
        output.extend(self.0.iter().filter_map(|part| match part {
            Part::Text(text) => Some(text.as_str()),
            Part::Group(number) => found.group(*number),
        }));
    }
}

fn escape(rest: &mut &str, regex: &Regex) -> Result<Part, String> {
    let group = |name: &str| {
        let number = name.parse().ok().or_else(|| regex.group_number(name));
        (number.filter(|number| *number <= regex.group_count()).map(Part::Group))
            .ok_or_else(|| format!("the pattern has no group `{name}`"))
    };
    if let Some((name, after)) = rest.strip_prefix("g<").and_then(|text| text.split_once('>')) {
        *rest = after;
        return group(name);
    }
    if let Some(number) = escapes::group_number(rest) {
        return group(&number.to_string());
    }
    if let Some(character) = escapes::control(rest).or_else(|| escapes::octal(rest)) {
        return Ok(Part::Text(character.into()));
    }
    match rest.chars().next() {
        None => Err("it ends in a backslash".to_owned()),
        Some(c) if c.is_ascii_alphanumeric() => Err(format!("bad escape `\\{c}`")),
        // Before any other character, the backslash is just a backslash.
        Some(_) => {
            *rest = rest.strip_prefix('\\').unwrap_or(rest);
            Ok(Part::Text("\\".to_owned()))
        }
    }
}
