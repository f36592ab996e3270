//! A line of apt's sources, in its parts.

use std::fmt;

use converge_lang::{Map, map};
use converge_modules::AptSource;
use indexmap::IndexMap;

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub is_enabled: bool,
    kind: String,
    pub options: IndexMap<String, String>,
    address: String,
    pub suite: String,
    pub components: Vec<String>,
    /// All that follows its `#`.
    pub comment: Option<String>,
}

impl Entry {
    pub fn parse(line: &str) -> Option<Self> {
        let source = AptSource::parse(line)?;
        let (kind, rest) = source.words.split_once(' ')?;
        let (options, rest) = match rest.strip_prefix('[') {
            Some(rest) => rest.split_once(']')?,
            None => ("", rest),
        };
        let option =
            |word: &str| word.split_once('=').map(|(name, value)| (name.into(), value.into()));
        let mut words = rest.split_whitespace().map(String::from);
        let uncommented = line.trim().trim_start_matches('#');
        Some(Self {
            is_enabled: source.is_enabled,
            kind: kind.into(),
            options: options.split_whitespace().map(option).collect::<Option<_>>()?,
            address: words.next()?,
            suite: words.next()?,
            components: words.collect(),
            comment: uncommented.split_once('#').map(|(_, comment)| comment.into()),
        })
    }

    /// Whether the two are about the same repository. Options do not count, and one shared component does.
    pub fn overlaps(&self, other: &Self) -> bool {
        let shares = self.components.iter().any(|component| other.components.contains(component));
        (&self.kind, &self.suite) == (&other.kind, &other.suite)
            && self.address.trim_end_matches('/') == other.address.trim_end_matches('/')
            && (shares || self.components == other.components)
    }

    /// This one in the place of `old`, whose other options and comment stay.
    pub fn replacing(&self, old: &Self) -> Self {
        let mut new = self.clone();
        for (name, value) in &old.options {
            new.options.entry(name.clone()).or_insert_with(|| value.clone());
        }
        new.comment = new.comment.or(old.comment.clone());
        new
    }

    /// How it differs from `old`, under Salt's names for the parts.
    pub fn changes_from(&self, old: &Self) -> Map {
        let parts = |it: &Self| {
            map! {
                "line" => it.to_string(), "disabled" => !it.is_enabled, "comps" => it.components.clone(),
                "uri" => &it.address, "uris" => vec![&it.address],
                "architectures" => it.options.get("arch"), "signedby" => it.options.get("signed-by"),
            }
        };
        let pairs = parts(old).into_iter().zip(parts(self)).filter(|(old, new)| old != new);
        pairs.map(|((name, old), (_, new))| (name, map! { "old" => old, "new" => new })).collect()
    }

    /// What is left without the other's components, if anything is.
    pub fn without(mut self, other: &Self) -> Option<Self> {
        self.components.retain(|component| !other.components.contains(component));
        (!self.components.is_empty()).then_some(self)
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", if self.is_enabled { "" } else { "# " }, self.kind)?;
        if !self.options.is_empty() {
            let options = self.options.iter().map(|(name, value)| format!("{name}={value}"));
            write!(f, " [{}]", Vec::from_iter(options).join(" "))?;
        }
        let mut words = [&self.address, &self.suite].into_iter().chain(&self.components);
        words.try_for_each(|word| write!(f, " {word}"))?;
        self.comment.iter().try_for_each(|comment| write!(f, " #{comment}"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(converge_test_support::seeded(256))]

        #[test]
        fn a_line_is_written_as_it_was_read(
            line in r"(# )?deb(-src)? (\[a=[a-z,/]{1,5}( b=yes)?\] )?[a-z:/.]{1,9}( [a-z./]{1,6}){1,3}( #[ #a-z]{0,5}[a-z])?"
        ) {
            prop_assert_eq!(Entry::parse(&line).map(|entry| entry.to_string()), Some(line));
        }
    }
}
