//! POSIX shell words: the one quoting function, and its inverse.

use std::borrow::Cow;

/// The text as one word of `sh`, spelled as Python's `shlex.quote` spells it.
pub fn quote(word: &str) -> Cow<'_, str> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_@%+=:,./-".contains(&byte);
    if !word.is_empty() && word.bytes().all(is_plain) {
        return Cow::Borrowed(word);
    }
    Cow::Owned(format!("'{}'", word.replace('\'', r#"'"'"'"#)))
}

/// The words, each quoted, with spaces between.
pub fn join<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    words.into_iter().map(|word| quote(word.as_ref()).into_owned()).collect::<Vec<_>>().join(" ")
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum SplitError {
    #[error("a quotation mark is never closed")]
    OpenQuote,
    #[error("the text ends with a backslash")]
    OpenEscape,
}

/// Splits as Python's `shlex.split` does: quotes and backslashes count, and nothing is expanded.
pub fn split(line: &str) -> Result<Vec<String>, SplitError> {
    split_until(line, None)
}

/// As [`split`], but an unquoted `#` ends the line.
pub fn split_before_comment(line: &str) -> Result<Vec<String>, SplitError> {
    split_until(line, Some('#'))
}

fn split_until(line: &str, stop: Option<char>) -> Result<Vec<String>, SplitError> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut rest = line.chars();
    while let Some(character) = rest.next().filter(|c| Some(*c) != stop) {
        match character {
            ' ' | '\t' | '\r' | '\n' => words.extend(word.take()),
            '\\' => word.get_or_insert_default().push(rest.next().ok_or(SplitError::OpenEscape)?),
            '\'' | '"' => read_quoted(character, &mut rest, word.get_or_insert_default())?,
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    Ok(words)
}

fn read_quoted(
    quote: char,
    rest: &mut std::str::Chars,
    word: &mut String,
) -> Result<(), SplitError> {
    loop {
        match rest.next().ok_or(SplitError::OpenQuote)? {
            character if character == quote => return Ok(()),
            '\\' if quote == '"' => match rest.next().ok_or(SplitError::OpenQuote)? {
                escaped @ ('"' | '\\') => word.push(escaped),
                other => word.extend(['\\', other]),
            },
            character => word.push(character),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const AWKWARD_WORD: &str = "[ -~\t\néß☃]{0,12}";

    proptest! {
        #![proptest_config(converge_test_support::seeded(64))]

        #[test]
        fn split_undoes_join(words in prop::collection::vec(AWKWARD_WORD, 0..5)) {
            prop_assert_eq!(split(&join(&words)).unwrap(), words);
        }

        #[test]
        fn sh_reads_a_quoted_word_back(word in AWKWARD_WORD) {
            let script = format!("printf %s {}", quote(&word));
            let output = std::process::Command::new("sh").args(["-c", &script]).output().unwrap();
            prop_assert_eq!(output.stdout, word.as_bytes());
        }
    }

    #[test]
    fn open_quotes_are_errors() {
        assert_eq!(split("echo 'a"), Err(SplitError::OpenQuote));
        assert_eq!(split("echo a\\"), Err(SplitError::OpenEscape));
    }
}
