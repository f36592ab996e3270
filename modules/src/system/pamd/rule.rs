//! The lines of a PAM service's file.

use std::fmt;

const TYPES: [&str; 4] = ["account", "auth", "password", "session"];
const CONTROLS: [&str; 7] =
    ["required", "requisite", "sufficient", "optional", "include", "substack", "definitive"];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Line {
    Rule(Rule),
    /// A comment, an `@include`, or anything else that is no rule.
    Other(String),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Rule {
    pub kind: String,
    pub control: String,
    pub module: String,
    /// A comment at the end of the line is among them.
    pub arguments: Vec<String>,
}

impl Line {
    pub fn parse(text: &str) -> Self {
        match words(text).as_slice() {
            [kind, control, module, arguments @ ..] if is_type(kind) => Self::Rule(Rule {
                kind: kind.clone(),
                control: tidy(control),
                module: module.clone(),
                arguments: arguments.to_vec(),
            }),
            _ => Self::Other(text.to_owned()),
        }
    }

    pub fn rule(&self) -> Option<&Rule> {
        if let Self::Rule(rule) = self { Some(rule) } else { None }
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Other(text) => f.write_str(text),
            Self::Rule(Rule { kind, control, module, arguments }) => {
                write!(f, "{kind:<11}{control} {module}")?;
                arguments.iter().try_for_each(|argument| write!(f, " {argument}"))
            }
        }
    }
}

pub(super) fn is_type(word: &str) -> bool {
    TYPES.contains(&word.strip_prefix('-').unwrap_or(word))
}

pub(super) fn is_control(control: &str) -> bool {
    let is_pair = |pair: &str| {
        pair.split_once('=').is_some_and(|(value, action)| !value.is_empty() && !action.is_empty())
    };
    match control.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(pairs) => pairs.split(' ').all(is_pair),
        None => CONTROLS.contains(&control),
    }
}

/// A control with single spaces, and none around `=`.
pub(super) fn tidy(control: &str) -> String {
    let spaced = control.split_whitespace().collect::<Vec<_>>().join(" ");
    spaced.replace(" =", "=").replace("= ", "=").replace("[ ", "[").replace(" ]", "]")
}

/// Split at spaces, apart from those in square brackets.
pub(super) fn words(text: &str) -> Vec<String> {
    let (mut words, mut rest) = (Vec::new(), text.trim());
    while !rest.is_empty() {
        let closed = rest.find(']').filter(|_| rest.starts_with('[')).unwrap_or(0);
        let end =
            rest[closed..].find(char::is_whitespace).map_or(rest.len(), |space| closed + space);
        words.push(rest[..end].to_owned());
        rest = rest[end..].trim_start();
    }
    words
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(converge_test_support::seeded(256))]

        #[test]
        fn a_written_line_reads_the_same(text in "(-?auth|#|@include)[ \t]+(required|\\[a=b  c=d\\])( +([aé=#]{1,4}|\\[x y\\])){0,4}") {
            let line = Line::parse(&text);
            prop_assert_eq!(Line::parse(&line.to_string()), line);
        }
    }
}
