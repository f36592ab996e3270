//! OpenSSH's patterns: `*`, `?`, and lists in which `!` excludes.

/// Whether some pattern matches and no negated one does.
pub(super) fn list_matches<'a>(patterns: impl IntoIterator<Item = &'a str>, text: &str) -> bool {
    let mut found = false;
    for pattern in patterns {
        match pattern.strip_prefix('!') {
            Some(negated) if matches(negated, text) => return false,
            Some(_) => {}
            None => found |= matches(pattern, text),
        }
    }
    found
}

pub(super) fn matches(pattern: &str, text: &str) -> bool {
    let (mut pattern, mut text) = (pattern.as_bytes(), text.as_bytes());
    // What followed the last `*`, and the text that it has not yet swallowed.
    let mut star: Option<(&[u8], &[u8])> = None;
    loop {
        match (pattern, text, star) {
            ([], [], _) => return true,
            ([b'*', rest @ ..], ..) => (pattern, star) = (rest, Some((rest, text))),
            ([wanted, rest @ ..], [found, more @ ..], _) if wanted == found || *wanted == b'?' => {
                (pattern, text) = (rest, more);
            }
            (.., Some((rest, [_, more @ ..]))) => {
                (pattern, text, star) = (rest, more, Some((rest, more)));
            }
            _ => return false,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn by_definition(pattern: &[u8], text: &[u8]) -> bool {
        match (pattern, text) {
            ([b'*', rest @ ..], _) => (0..=text.len()).any(|n| by_definition(rest, &text[n..])),
            ([p, rest @ ..], [t, more @ ..]) => (p == t || *p == b'?') && by_definition(rest, more),
            _ => pattern.is_empty() && text.is_empty(),
        }
    }

    proptest! {
        #![proptest_config(converge_test_support::seeded(2000))]

        #[test]
        fn agrees_with_the_definition(pattern in "[ab*?]{0,6}", text in "[ab]{0,7}") {
            let expected = by_definition(pattern.as_bytes(), text.as_bytes());
            prop_assert_eq!(matches(&pattern, &text), expected);
        }
    }

    #[test]
    fn a_negation_excludes_wherever_it_stands_and_never_includes() {
        assert!(list_matches(["*.lan", "!db.lan"], "web.lan"));
        assert!(!list_matches(["*.lan", "!db.lan"], "db.lan"));
        assert!(!list_matches(["!db.lan", "*.lan"], "db.lan"));
        assert!(!list_matches(["!db.lan"], "web.lan"));
    }
}
