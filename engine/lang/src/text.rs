//! White space, words and lines, as Python has them.

pub fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\x1c'..='\x1f')
}

/// At most `count` words; the last keeps its inner spaces. From the end they come last first.
pub fn words(mut text: &str, count: usize, from_end: bool) -> Vec<&str> {
    let mut words = vec![];
    loop {
        text = if from_end {
            text.trim_end_matches(is_space)
        } else {
            text.trim_start_matches(is_space)
        };
        let next = if from_end {
            text.rsplit_once(is_space).map(|(a, b)| (b, a))
        } else {
            text.split_once(is_space)
        };
        let Some((word, rest)) = next.filter(|_| words.len() + 1 < count) else { break };
        words.push(word);
        text = rest;
    }
    words.extend(Some(text).filter(|last| !last.is_empty()));
    words
}

/// Python's `splitlines`.
pub fn lines(mut text: &str, keeps_ends: bool) -> Vec<&str> {
    let is_break =
        |c| matches!(c, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}');
    let mut lines = vec![];
    while !text.is_empty() {
        let end = text.find(is_break).unwrap_or(text.len());
        let next = if text[end..].starts_with("\r\n") {
            end + 2
        } else {
            text.ceil_char_boundary(end + 1)
        };
        lines.push(&text[..if keeps_ends { next } else { end }]);
        text = &text[next..];
    }
    lines
}
