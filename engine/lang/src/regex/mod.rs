//! Regular expressions with Python's syntax and Python's rules for matching.

mod fnmatch;
mod replacement;
#[cfg(test)]
mod tests;
mod translate;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, LazyLock, OnceLock};

use fancy_regex::{RegexBuilder, RegexInput};
pub use fnmatch::fnmatch;
use parking_lot::Mutex;
use replacement::Replacement;

use crate::{Diagnostic, Result};

/// Ends a pattern that would run for hours, yet leaves room to search a large file.
const BACKTRACK_LIMIT: usize = 50_000_000;
const CACHE_SIZE: usize = 1024;
/// A pattern that counts, such as `(\w{0,63}\.){1,8}`, can take tens of megabytes.
const CACHED_WITH_COUNTS: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags {
    pub ignore_case: bool,
    pub multiline: bool,
    pub dot_all: bool,
}

impl Flags {
    pub const NONE: Self = Self { ignore_case: false, multiline: false, dot_all: false };
    pub const IGNORE_CASE: Self = Self { ignore_case: true, ..Self::NONE };
    pub const MULTILINE: Self = Self { multiline: true, ..Self::NONE };
    pub const DOT_ALL: Self = Self { dot_all: true, ..Self::NONE };
}

/// A compiled pattern. Cloning is cheap. Matching fails only when it backtracks without end.
#[derive(Clone, Debug)]
pub struct Regex(Arc<Compiled>);

#[derive(Debug)]
struct Compiled {
    pattern: String,
    /// The name of each group, if it has one. Group 0 is the whole match.
    names: Vec<Option<String>>,
    engine: fancy_regex::Regex,
    /// Variants that few callers need.
    to_the_end: OnceLock<Option<fancy_regex::Regex>>,
    not_empty: OnceLock<Option<fancy_regex::Regex>>,
}

impl Regex {
    /// Compiles a pattern, or takes it from the cache.
    pub fn new(pattern: &str, flags: Flags) -> Result<Self> {
        static CACHE: LazyLock<Mutex<HashMap<(String, Flags), Regex>>> =
            LazyLock::new(Mutex::default);
        let key = (pattern.to_owned(), flags);
        if let Some(regex) = CACHE.lock().get(&key) {
            return Ok(regex.clone());
        }
        let regex = Self::compile(pattern, flags).map_err(|reason| {
            Diagnostic::invalid(format!("invalid regular expression `{pattern}`: {reason}"))
        })?;
        let mut cache = CACHE.lock();
        if cache.len() >= CACHE_SIZE {
            cache.clear();
        }
        let counts = |pattern: &str| pattern.contains('{');
        if counts(pattern)
            && cache.keys().filter(|key| counts(&key.0)).count() >= CACHED_WITH_COUNTS
        {
            cache.retain(|key, _| !counts(&key.0));
        }
        cache.insert(key, regex.clone());
        Ok(regex)
    }

    fn compile(pattern: &str, flags: Flags) -> Result<Self, String> {
        let (translated, names) = translate::translate(pattern, flags)?;
        Ok(Self(Arc::new(Compiled {
            pattern: pattern.to_owned(),
            names,
            engine: builder(&translated).build().map_err(|error| error.to_string())?,
            to_the_end: OnceLock::new(),
            not_empty: OnceLock::new(),
        })))
    }

    pub fn pattern(&self) -> &str {
        &self.0.pattern
    }

    /// How many groups the pattern has, not counting the whole match.
    pub fn group_count(&self) -> usize {
        self.0.names.len() - 1
    }

    pub fn group_number(&self, name: &str) -> Option<usize> {
        self.0.names.iter().position(|known| known.as_deref() == Some(name))
    }

    /// Whether the pattern occurs anywhere in the text.
    pub fn is_found(&self, text: &str) -> Result<bool> {
        self.0.engine.is_match(text).map_err(|error| self.gave_up(&error))
    }

    /// The first match anywhere in the text.
    pub fn search<'t>(&self, text: &'t str) -> Result<Option<Match<'t>>> {
        self.run(Some(&self.0.engine), RegexInput::new(text))
    }

    /// A match at the start of the text, as Python's `match`.
    pub fn match_start<'t>(&self, text: &'t str) -> Result<Option<Match<'t>>> {
        self.run(Some(&self.0.engine), RegexInput::new(text).anchored(true))
    }

    pub fn fullmatch<'t>(&self, text: &'t str) -> Result<Option<Match<'t>>> {
        let build = || builder(&format!(r"(?:{})\z", self.0.engine.as_str())).build().ok();
        self.run(
            self.0.to_the_end.get_or_init(build).as_ref(),
            RegexInput::new(text).anchored(true),
        )
    }

    /// Every match, as Python's `finditer`.
    pub fn find_all<'t>(&self, text: &'t str) -> Result<Vec<Match<'t>>> {
        self.find_some(text, 0)
    }

    /// The pieces between matches, and the groups of each match. A `limit` of 0 means no limit.
    pub fn split<'t>(&self, text: &'t str, limit: usize) -> Result<Vec<Option<&'t str>>> {
        let (mut pieces, mut position) = (Vec::new(), 0);
        for found in self.find_some(text, limit)? {
            pieces.push(text.get(position..found.range().start));
            pieces.extend(found.groups());
            position = found.range().end;
        }
        pieces.push(text.get(position..));
        Ok(pieces)
    }

    /// Python's `subn`: the new text and how many matches were replaced. A `limit` of 0 means all.
    pub fn substitute(
        &self,
        text: &str,
        replacement: &str,
        limit: usize,
    ) -> Result<(String, usize)> {
        let replacement = Replacement::parse(replacement, self)?;
        let matches = self.find_some(text, limit)?;
        let (mut result, mut position) = (String::with_capacity(text.len()), 0);
        for found in &matches {
            result.extend(text.get(position..found.range().start));
            replacement.append(found, &mut result);
            position = found.range().end;
        }
        result.extend(text.get(position..));
        Ok((result, matches.len()))
    }

    fn find_some<'t>(&self, text: &'t str, limit: usize) -> Result<Vec<Match<'t>>> {
        let mut matches = Vec::new();
        let mut next = self.search(text)?;
        while let Some(found) = next {
            let range = found.range();
            matches.push(found);
            next = if matches.len() == limit { None } else { self.match_after(text, range)? };
        }
        Ok(matches)
    }

    /// An empty match may follow another match directly, unless that one is empty too.
    fn match_after<'t>(&self, text: &'t str, last: Range<usize>) -> Result<Option<Match<'t>>> {
        let from = |position| RegexInput::new(text).from_pos(position);
        if !last.is_empty() {
            return self.run(Some(&self.0.engine), from(last.end));
        }
        if last.end == text.len() {
            return Ok(None);
        }
        // This variant does not compile if the pattern can only match nothing.
        let build = || builder(self.0.engine.as_str()).find_not_empty(true).build().ok();
        match self
            .run(self.0.not_empty.get_or_init(build).as_ref(), from(last.end).anchored(true))?
        {
            None => self.run(Some(&self.0.engine), from(text.ceil_char_boundary(last.end + 1))),
            found => Ok(found),
        }
    }

    fn run<'t>(
        &self,
        engine: Option<&fancy_regex::Regex>,
        input: RegexInput<'t, str>,
    ) -> Result<Option<Match<'t>>> {
        let Some(engine) = engine else { return Ok(None) };
        let text = input.haystack();
        let captures = engine.captures_input(input).map_err(|error| self.gave_up(&error))?;
        Ok(captures.map(|captures| {
            let range = |number| captures.get(number).map(|group| group.range());
            Match {
                regex: self.clone(),
                text,
                groups: (0..self.0.names.len()).map(range).collect(),
            }
        }))
    }

    fn gave_up(&self, error: &fancy_regex::Error) -> Diagnostic {
        Diagnostic::invalid(format!("the regular expression `{}` gave up: {error}", self.pattern()))
            .hint("nested repeats such as `(a*)*` can take exponential time")
    }
}

fn builder(translated: &str) -> RegexBuilder {
    let mut builder = RegexBuilder::new(translated);
    builder.backtrack_limit(BACKTRACK_LIMIT).delegate_size_limit(1 << 28);
    builder
}

#[derive(Clone, Debug)]
pub struct Match<'t> {
    regex: Regex,
    text: &'t str,
    groups: Vec<Option<Range<usize>>>,
}

impl<'t> Match<'t> {
    /// Where the match is, in bytes.
    pub fn range(&self) -> Range<usize> {
        self.group_range(0).unwrap_or_default()
    }

    pub fn as_str(&self) -> &'t str {
        self.group(0).unwrap_or_default()
    }

    pub fn group_range(&self, number: usize) -> Option<Range<usize>> {
        self.groups.get(number)?.clone()
    }

    /// `None` if there is no such group or it took no part in the match.
    pub fn group(&self, number: usize) -> Option<&'t str> {
        self.text.get(self.group_range(number)?)
    }

    pub fn named(&self, name: &str) -> Option<&'t str> {
        self.group(self.regex.group_number(name)?)
    }

    /// The groups from 1 on.
    pub fn groups(&self) -> impl Iterator<Item = Option<&'t str>> {
        (1..self.groups.len()).map(|number| self.group(number))
    }

    /// The name and text of each named group.
    pub fn named_groups(&self) -> impl Iterator<Item = (&str, Option<&'t str>)> {
        let names = self.regex.0.names.iter().enumerate();
        names.filter_map(|(number, name)| Some((name.as_deref()?, self.group(number))))
    }

    /// Fills in a replacement such as `\1` or `\g<name>`.
    pub fn expand(&self, replacement: &str) -> Result<String> {
        let mut text = String::new();
        Replacement::parse(replacement, &self.regex)?.append(self, &mut text);
        Ok(text)
    }
}

/// A pattern that matches just this text, spelled as Python's `re.escape` spells it.
pub fn escape(text: &str) -> String {
    escape_only(text, "()[]{}?*+-|^$\\.&~# \t\n\r\x0b\x0c")
}

/// Puts a backslash before each of the `special` characters.
pub(crate) fn escape_only(text: &str, special: &str) -> String {
    text.chars().flat_map(|c| special.contains(c).then_some('\\').into_iter().chain([c])).collect()
}
