//! A growing set of texts, and where they are within another.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::{Bound, Range};

use foldhash::{HashMap, HashSet};

use super::spellings::spellings;

/// Secrets are filed under this many of their first bytes.
const START: usize = 4;
/// Anything shorter is found only as a whole word, since it is part of too much else.
const SHORTEST_WITHIN_WORDS: usize = 6;
/// A part of a secret, such as a line, is one by itself from this length on.
pub(super) const SHORTEST_PART: usize = 4;
/// A longer secret is filed in pieces, or searching one that repeats itself would take quadratic time.
const LONGEST_PIECE: usize = 512;
const SHORTEST_SPELLING: usize = 8;
const LONGEST_SPELLED: usize = 1 << 20;
/// Like `true` and `false`, these are settings, and masking them would garble plain words.
const FLAGS: [&str; 4] = ["yes", "no", "on", "off"];

/// No automaton, since the set grows all through a run. A search costs one look-up for each byte.
#[derive(Default)]
pub(super) struct Secrets {
    by_start: HashMap<[u8; START], BTreeSet<Box<[u8]>>>,
    /// Those of fewer bytes than a start.
    short: HashSet<Box<[u8]>>,
    /// Those whose lines and spellings are filed too.
    added: HashSet<Box<str>>,
}

impl Secrets {
    pub fn is_empty(&self) -> bool {
        self.by_start.is_empty() && self.short.is_empty()
    }

    pub fn was_added(&self, secret: &str) -> bool {
        self.added.contains(secret)
    }

    pub fn contains(&self, text: &str) -> bool {
        match text.as_bytes().first_chunk() {
            Some(start) => {
                self.by_start.get(start).is_some_and(|all| all.contains(text.as_bytes()))
            }
            None => self.short.contains(text.as_bytes()),
        }
    }

    pub fn all(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let all = self.by_start.values().flatten().chain(&self.short);
        all.map(|secret| String::from_utf8_lossy(secret))
    }

    /// Files the secret with its lines and spellings.
    pub fn add(&mut self, secret: &str) {
        self.added.insert(secret.into());
        self.insert(secret.trim());
        for line in secret.lines().map(str::trim) {
            if line.len() >= SHORTEST_PART && line.contains(char::is_alphanumeric) {
                self.insert(line);
            }
        }
        if secret.len() <= LONGEST_SPELLED {
            for spelling in spellings(secret) {
                if spelling.len() >= SHORTEST_SPELLING {
                    self.insert(&spelling);
                }
            }
        }
    }

    /// Files just this text.
    pub fn insert(&mut self, text: &str) {
        let mut rest = text;
        while rest.len() > LONGEST_PIECE {
            // Half a piece at least is left, and each overlaps the next so that they mask as one.
            let end = rest.floor_char_boundary(LONGEST_PIECE / 2);
            self.insert_piece(&rest[..rest.ceil_char_boundary(end + 1)]);
            rest = &rest[end..];
        }
        self.insert_piece(rest);
    }

    fn insert_piece(&mut self, text: &str) {
        let bytes = text.as_bytes();
        if let Some(start) = bytes.first_chunk() {
            self.by_start.entry(*start).or_default().insert(bytes.into());
        } else if !text.is_empty() && !FLAGS.contains(&&*text.to_lowercase()) {
            self.short.insert(bytes.into());
        }
    }

    pub fn replace<'a>(&self, text: &'a str, cover: impl Fn(&str) -> String) -> Cow<'a, str> {
        let (mut masked, mut done) = (String::new(), 0);
        for place in self.find(text) {
            masked.extend([&text[done..place.start], &cover(&text[place.clone()])]);
            done = place.end;
        }
        if done == 0 { text.into() } else { (masked + &text[done..]).into() }
    }

    /// In order. Secrets that overlap are one place, and a single character counts only by itself.
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        let mut places = Vec::<Range<usize>>::new();
        if self.is_empty() {
            return places;
        }
        if text.trim_end().len() == 1 && self.contains(&text[..1]) {
            places.push(0..1);
        }
        for start in 0..text.len() {
            let Some(length) = self.longest_at(text.as_bytes(), start) else { continue };
            match places.last_mut().filter(|last| last.end > start) {
                Some(last) => last.end = last.end.max(start + length),
                None => places.push(start..start + length),
            }
        }
        places
    }

    fn longest_at(&self, text: &[u8], start: usize) -> Option<usize> {
        let mut rest = &text[start..];
        if let Some(filed) = rest.first_chunk().and_then(|first| self.by_start.get(first)) {
            while let Some(length) = longest_prefix(filed, rest) {
                if length >= SHORTEST_WITHIN_WORDS || is_whole_word(text, start, length) {
                    return Some(length);
                }
                rest = &rest[..length - 1];
            }
        }
        if self.short.is_empty() {
            return None;
        }
        (2..START).rev().find(|&length| {
            is_whole_word(text, start, length)
                && rest.get(..length).is_some_and(|word| self.short.contains(word))
        })
    }
}

/// The length of the longest member that `text` starts with.
fn longest_prefix(members: &BTreeSet<Box<[u8]>>, mut text: &[u8]) -> Option<usize> {
    loop {
        let mut lower = members.range::<[u8], _>((Bound::Unbounded, Bound::Included(text)));
        let nearest = lower.next_back()?;
        if text.starts_with(nearest) {
            return Some(nearest.len());
        }
        let shared = nearest.iter().zip(text).take_while(|(a, b)| a == b).count();
        // Any member that fits sorts before the nearest, and so lies within what the two share.
        text = &text[..shared];
    }
}

fn is_whole_word(text: &[u8], start: usize, length: usize) -> bool {
    let starts_word = match &text[..start] {
        [] | [.., b'\\', b'n' | b'r' | b't'] => true,
        [.., before] => !before.is_ascii_alphanumeric(),
    };
    starts_word && !text.get(start + length).is_some_and(u8::is_ascii_alphanumeric)
}

#[cfg(test)]
mod tests {
    use base64::prelude::{BASE64_STANDARD, Engine};
    use proptest::prelude::*;

    use super::*;
    use crate::{Value, json, shell};

    fn masked(secrets: &[&str], text: &str) -> String {
        let mut known = Secrets::default();
        for secret in secrets {
            known.add(secret);
        }
        known.replace(text, |_| "#".into()).into_owned()
    }

    #[test]
    fn short_secrets_do_not_garble_other_words() {
        assert_eq!(
            masked(&["yes", "prod"], "yes, prod is in production"),
            "yes, # is in production"
        );
        assert_eq!(masked(&["hunter2"], "mysql -phunter2x"), "mysql -p#x");
    }

    #[test]
    fn the_shortest_secrets_are_masked_too() {
        assert_eq!(masked(&["abc", "42"], "u:abc@h abcd pin=42 420"), "u:#@h abcd pin=# 420");
        assert_eq!([masked(&["7"], "7\n"), masked(&["7"], "line 7")], ["#\n", "line 7"]);
    }

    #[test]
    fn the_longest_of_secrets_that_start_alike_is_found() {
        let secrets = ["secret-a", "secret-ab", "secret-abd", "secret-b"];
        assert_eq!(masked(&secrets, "secret-abe secret-aa secret-c"), "#e #a secret-c");
    }

    #[test]
    fn a_large_secret_is_masked() {
        let secret = "0123456789é".repeat(100_000);
        assert_eq!(masked(&[&secret], &format!("<{secret}>")), "<#>");
    }

    #[test]
    fn overlapping_secrets_leave_nothing() {
        assert_eq!(masked(&["abcdefgh", "efghijkl"], "<abcdefghijkl>"), "<#>");
    }

    #[test]
    fn each_line_of_a_key_is_masked() {
        assert_eq!(
            masked(&["first line\nsecond line\n"], "  first line\n  second line"),
            "  #\n  #"
        );
    }

    proptest! {
        #![proptest_config(converge_test_support::seeded(256))]

        #[test]
        fn a_secret_is_masked_however_it_is_quoted(middle in "[a-z'\"\\\\ $é\n%]{0,8}", before in "[a-z]{0,3}") {
            let secret = format!("SECRET{middle}SECRET");
            let listed = Value::from(vec![secret.clone()]);
            for text in [
                format!("{before}{secret}"),
                listed.to_string(),
                json::dump(&listed, &json::Style::default()),
                shell::quote(&format!("{before} {secret}")).into_owned(),
            ] {
                prop_assert!(!masked(&[&secret], &text).contains("SECRET"), "{text}");
            }
            prop_assert!(masked(&[&secret], &BASE64_STANDARD.encode(before + &secret)).contains('#'));
        }
    }
}
