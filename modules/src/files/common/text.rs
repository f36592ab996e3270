//! The lines of a text file.

use converge_lang::regex::Regex;

/// A line without its line end.
pub fn bare(line: &str) -> &str {
    line.trim_end_matches(['\r', '\n'])
}

/// The line end that a file uses, going by its first line.
pub fn line_end(text: &str) -> &'static str {
    if text.split_inclusive('\n').next().is_some_and(|line| line.ends_with("\r\n")) {
        "\r\n"
    } else {
        "\n"
    }
}

/// Patterns see a CRLF as a plain line end, so that `$` works, unless they ask for a `\r`.
pub fn hides_carriage_returns(regex: &Regex, text: &str) -> bool {
    text.contains("\r\n") && !regex.pattern().contains('\r') && !regex.pattern().contains("\\r")
}

/// The lines of a text, each with its own line end.
pub fn lines(text: &str) -> Vec<String> {
    text.split_inclusive('\n').map(String::from).collect()
}

/// Inserts lines, and first ends the line before them if it is the last and has no end.
pub fn insert(lines: &mut Vec<String>, index: usize, new: Vec<String>, line_end: &str) {
    let previous = index.checked_sub(1).and_then(|previous| lines.get_mut(previous));
    if let Some(unended) = previous.filter(|line| !line.ends_with('\n')) {
        unended.push_str(line_end);
    }
    let index = index.min(lines.len());
    lines.splice(index..index, new);
}

/// Takes back the edit that made `after` of `before`, and keeps what others have written since.
pub fn take_back(now: &str, before: &str, after: &str) -> String {
    if now == after {
        return before.to_owned();
    }
    let has = |text: &str, line: &str| text.lines().any(|own| own == bare(line));
    let mut kept = lines(now);
    kept.retain(|line| has(before, line) || !has(after, line));
    let mut dropped = lines(before);
    dropped.retain(|line| !has(after, line) && !has(now, line));
    if !dropped.is_empty() {
        let end = kept.len();
        insert(&mut kept, end, dropped, "\n");
    }
    kept.concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_is_taken_back_around_what_came_later() {
        let (before, after) = ("a\nold\nz", "a\nnew\nz");
        assert_eq!(take_back(after, before, after), before);
        assert_eq!(take_back("a\nnew\nz\nlater", before, after), "a\nz\nlater\nold\n");
    }
}
