//! Whether a target, on the command line or in a top file, takes in a host.

use converge_lang::regex::{Flags, Regex, fnmatch};
use converge_lang::{Diagnostic, Result, Value};

use crate::data;
use crate::functions::addresses;

const PREFIXES: [(char, &str); 8] = [
    ('G', "grain"),
    ('P', "grain_pcre"),
    ('I', "pillar"),
    ('J', "pillar_pcre"),
    ('E', "pcre"),
    ('L', "list"),
    ('S', "ipcidr"),
    ('N', "nodegroup"),
];
const DEEPEST: usize = 50;

#[derive(Clone)]
pub struct Target {
    /// Such as `glob` or `compound`.
    pub matcher: String,
    pub expression: String,
}

impl Target {
    /// Whether the host's name is not enough to decide.
    pub fn needs_host(&self) -> bool {
        !["glob", "pcre", "list"].contains(&&*self.matcher)
    }

    /// False if the host can be left out without being asked.
    pub fn may_match(&self, id: &str) -> Result<bool> {
        let nothing = &Value::Null;
        let subject = Candidate { id, grains: nothing, pillar: nothing, nodegroups: nothing };
        Ok(self.needs_host() || subject.matches(&self.matcher, &self.expression)?)
    }
}

pub(crate) struct Candidate<'a> {
    pub id: &'a str,
    pub grains: &'a Value,
    pub pillar: &'a Value,
    pub nodegroups: &'a Value,
}

type Words<'a> = std::iter::Peekable<std::str::SplitWhitespace<'a>>;

impl Candidate<'_> {
    pub fn matches(&self, matcher: &str, expression: &str) -> Result<bool> {
        self.term(matcher, expression, ":", 0)
    }

    pub fn term(&self, matcher: &str, text: &str, delimiter: &str, depth: usize) -> Result<bool> {
        let compare: Comparison = match matcher.rsplit('_').next() {
            Some("pcre") => {
                |pattern, text| starts_with(&pattern.to_lowercase(), &text.to_lowercase())
            }
            Some("exact") => |pattern, text| Ok(pattern.to_lowercase() == text.to_lowercase()),
            _ => |pattern, text| Ok(fnmatch(&pattern.to_lowercase(), &text.to_lowercase())),
        };
        match matcher {
            "glob" => Ok(fnmatch(text, self.id)),
            "pcre" => starts_with(text, self.id),
            "list" => Ok(text.split(',').any(|id| id.trim() == self.id)),
            "grain" | "grain_pcre" => holds(self.grains, text, delimiter, compare),
            "pillar" | "pillar_pcre" | "pillar_exact" => {
                holds(self.pillar, text, delimiter, compare)
            }
            "ipcidr" => self.is_within(text),
            "nodegroup" => self.nodegroup(text, depth + 1),
            "compound" => self.compound(text, depth + 1),
            _ => Err(Diagnostic::invalid(format!("there is no matcher `{matcher}`"))
                .suggest(matcher, PREFIXES.map(|(_, name)| name))),
        }
    }

    fn nodegroup(&self, name: &str, depth: usize) -> Result<bool> {
        let unknown = || {
            Diagnostic::invalid(format!("there is no nodegroup `{name}`"))
                .hint("define it under `nodegroups` in Salt's settings")
        };
        let group = self.nodegroups.get(name).ok_or_else(unknown)?;
        let words = data::texts(group);
        let is_name = |word: &String| {
            !word.contains(['@', '*', '?', '[', '(', ' '])
                && !["and", "or", "not"].contains(&&**word)
        };
        match group.as_list().is_some() && words.iter().all(is_name) {
            true => Ok(words.iter().any(|word| word == self.id)),
            false => self.compound(&words.join(" "), depth),
        }
    }

    fn compound(&self, text: &str, depth: usize) -> Result<bool> {
        let mut words = text.split_whitespace().peekable();
        let verdict = self.either(&mut words, depth)?;
        words.next().map_or(Ok(verdict), |word| Err(misplaced(word)))
    }

    fn either(&self, words: &mut Words, depth: usize) -> Result<bool> {
        let (mut any, mut all) = (false, self.operand(words, depth)?);
        loop {
            // `a not b` stands for `a and not b`.
            if words.next_if_eq(&"and").is_some() || words.peek() == Some(&"not") {
                all &= self.operand(words, depth)?;
            } else if words.next_if_eq(&"or").is_some() {
                any |= std::mem::replace(&mut all, self.operand(words, depth)?);
            } else {
                return Ok(any || all);
            }
        }
    }

    fn operand(&self, words: &mut Words, depth: usize) -> Result<bool> {
        if depth > DEEPEST {
            return Err(Diagnostic::invalid(
                "the target is nested too deeply, or a nodegroup names itself",
            ));
        }
        let early = || Diagnostic::invalid("the target ends too early");
        match words.next().ok_or_else(early)? {
            "not" => Ok(!self.operand(words, depth + 1)?),
            "(" => {
                let verdict = self.either(words, depth + 1)?;
                words.next_if_eq(&")").map(|_| verdict).ok_or_else(early)
            }
            word @ ("and" | "or" | ")") => Err(misplaced(word)),
            word if word.starts_with('(') => Err(misplaced(word)),
            word => {
                let Some((prefix, text)) = word.split_once('@') else {
                    return Ok(fnmatch(word, self.id));
                };
                let known = PREFIXES
                    .iter()
                    .find_map(|(letter, matcher)| Some((prefix.strip_prefix(*letter)?, matcher)));
                let unknown =
                    || Diagnostic::invalid(format!("converge lacks the matcher `{prefix}@`"));
                let (delimiter, matcher) = known.ok_or_else(unknown)?;
                self.term(matcher, text, if delimiter.is_empty() { ":" } else { delimiter }, depth)
            }
        }
    }

    fn is_within(&self, network: &str) -> Result<bool> {
        let own =
            ["ipv4", "ipv6"].iter().filter_map(|name| self.grains.get(name)).flat_map(data::texts);
        let network = addresses::network(network)?;
        Ok(own.flat_map(|address| addresses::network(&address)).any(|own| network.contains(own)))
    }
}

fn misplaced(word: &str) -> Diagnostic {
    Diagnostic::invalid(format!("`{word}` cannot stand there in a target"))
        .hint("join terms with `and` or `or`, and put spaces around brackets")
}

fn starts_with(pattern: &str, text: &str) -> Result<bool> {
    Ok(Regex::new(pattern, Flags::NONE)?.match_start(text)?.is_some())
}

type Comparison = fn(&str, &str) -> Result<bool>;

/// `path:pattern`. The pattern may hold the delimiter too, so each place to cut is tried.
fn holds(data: &Value, text: &str, delimiter: &str, compare: Comparison) -> Result<bool> {
    for (place, _) in text.match_indices(delimiter) {
        let (path, pattern) = (&text[..place], &text[place + delimiter.len()..]);
        let found = data::traverse(data, path, delimiter)
            .map_or(&[][..], |found| found.as_list().unwrap_or(std::slice::from_ref(found)));
        for item in found {
            let is_match = match item {
                Value::Map(map) => {
                    pattern == "*"
                        || map.contains_key(pattern)
                        || holds(item, pattern, delimiter, compare)?
                }
                _ => compare(pattern, &item.to_string())?,
            };
            if is_match {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

#[cfg(test)]
mod tests {
    use converge_lang::map;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(converge_test_support::seeded(256))]

        #[test]
        fn not_gives_the_opposite(text in r"(not )?(\( )?(web\*|db|G@a:b|Gé@aéb|N@loop|S@::/0|E@\[)( (and|or) (web1|G@a:c))?( \))?") {
            let (grains, nodegroups) = (map! { "a" => "b" }.into(), map! { "loop" => "N@loop" }.into());
            let subject = Candidate { id: "web1", grains: &grains, pillar: &Value::Null, nodegroups: &nodegroups };
            if let Ok(verdict) = subject.matches("compound", &text) {
                prop_assert_eq!(subject.matches("compound", &format!("not ( {text} )")).ok(), Some(!verdict));
            }
        }
    }
}
