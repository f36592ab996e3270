//! A line of `authorized_keys`: options, the key's type, the key and a comment.

use std::fmt;

#[derive(Clone, Debug)]
pub struct KeyLine {
    pub options: Vec<String>,
    kind: String,
    /// The key itself, by which a line is recognised.
    pub key: String,
    pub comment: String,
}

/// Splits outside double quotes, in which a backslash protects the next character.
fn split(text: &str, is_separator: fn(char) -> bool) -> Vec<&str> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let splits_here = |character: char| {
        is_quoted ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        !is_quoted && is_separator(character)
    };
    text.split(splits_here).filter(|part| !part.is_empty()).collect()
}

pub fn options(text: &str) -> Vec<String> {
    split(text.trim(), |character| character == ',').into_iter().map(String::from).collect()
}

fn is_kind(word: &str) -> bool {
    let families = ["ssh-", "ecdsa-sha2-", "sk-ssh-", "sk-ecdsa-", "rsa-sha2-", "webauthn-sk-"];
    families.iter().any(|family| word.starts_with(family))
}

impl KeyLine {
    /// `None` for a comment, an empty line or anything else that holds no key.
    pub fn parse(line: &str) -> Option<Self> {
        let line = line.trim();
        let first =
            *split(line, char::is_whitespace).first().filter(|word| !word.starts_with('#'))?;
        let given = if is_kind(first) { "" } else { first };
        let mut words = line.strip_prefix(given)?.split_whitespace();
        Some(Self {
            options: options(given),
            kind: words.next().filter(|word| is_kind(word))?.into(),
            key: words.next()?.into(),
            comment: words.collect::<Vec<_>>().join(" "),
        })
    }

    /// The order of the options does not matter.
    pub fn means(&self, other: &Self) -> bool {
        let covers = |a: &Self, b: &Self| a.options.iter().all(|option| b.options.contains(option));
        (&self.kind, &self.key, &self.comment) == (&other.kind, &other.key, &other.comment)
            && covers(self, other)
            && covers(other, self)
    }
}

impl fmt::Display for KeyLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gap = if self.options.is_empty() { "" } else { " " };
        write!(f, "{}{gap}{} {} {}", self.options.join(","), self.kind, self.key, self.comment)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn quotes_protect_options() {
        let line =
            KeyLine::parse(r#"no-pty,command="a, \" ssh-rsa b" ssh-rsa AAAA it's  "me"#).unwrap();
        assert_eq!(line.options, ["no-pty", r#"command="a, \" ssh-rsa b""#]);
        assert_eq!((&*line.key, &*line.comment), ("AAAA", "it's \"me"));
        assert!(KeyLine::parse("# ssh-rsa AAAA").is_none());
    }

    proptest! {
        #![proptest_config(converge_test_support::seeded(256))]

        #[test]
        fn a_written_line_reads_back(text in r#"([a=",é]{0,5} )?ssh-rsa [A ",\\]{0,8}"#) {
            if let Some(line) = KeyLine::parse(&text) {
                prop_assert!(KeyLine::parse(&line.to_string()).is_some_and(|again| again.means(&line)));
            }
        }
    }
}
