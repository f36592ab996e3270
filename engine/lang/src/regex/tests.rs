//! What the filters do not reach. Recorded cases are in the crate's `tests` folder.

use proptest::prelude::*;

use super::*;

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern, Flags::NONE).unwrap()
}

#[test]
fn anchors_as_asked() {
    assert!(regex("b").match_start("ab").unwrap().is_none());
    assert_eq!(regex("a|ab").fullmatch("ab").unwrap().unwrap().as_str(), "ab");
    assert!(regex("a$").fullmatch("a\n").unwrap().is_none());
}

#[test]
fn splits_with_groups_and_a_limit() {
    let pieces = regex("(,)|;").split("a,b;c,d", 2).unwrap();
    assert_eq!(pieces, [Some("a"), Some(","), Some("b"), None, Some("c,d")]);
}

#[test]
fn wildcards() {
    for (pattern, text, fits) in [
        ("web*", "web/.1", true),
        ("*a*b", "aabab", true),
        ("*a*b", "aaba", false),
        ("?", "", false),
        ("db[0-9]", "db7", true),
        ("db[!0-9]", "db7", false),
        ("[]a-]", "-", true),
        ("[^a]", "^", true),
        ("a[", "a[", true),
        ("\\*", "\\x", true),
        ("A", "a", false),
    ] {
        assert_eq!(fnmatch(pattern, text), fits, "{pattern} {text}");
    }
}

proptest! {
    #![proptest_config(converge_test_support::seeded(200))]

    #[test]
    fn no_pattern_panics(pattern in "([-ab(|)*+?^$.{},1<>=!é\\[\\]\\\\]|\\(\\?){0,8}") {
        fnmatch(&pattern, "aé");
        if let Ok(regex) = Regex::new(&pattern, Flags::NONE) {
            let _ = regex.substitute("aébb\n", &pattern, 0);
        }
    }

    #[test]
    fn escaped_text_matches_itself(text in "[ -~\t\né☃]{0,12}") {
        prop_assert!(regex(&escape(&text)).fullmatch(&text).unwrap().is_some());
    }
}
