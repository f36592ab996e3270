//! The `key=value` shorthand of tasks and `--extra-vars`.

use crate::{Diagnostic, Node, NodeMap, Result, Span, escapes};

/// The keys that belong to a command's module and not to the command line itself.
const COMMAND_KEYS: [&str; 8] = [
    "creates",
    "removes",
    "chdir",
    "executable",
    "warn",
    "stdin",
    "stdin_add_newline",
    "strip_empty_ends",
];

const JINJA_BLOCKS: [(&str, &str); 3] = [("{{", "}}"), ("{%", "%}"), ("{#", "#}")];

/// Which `key=value` words are arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FreeForm {
    /// Only the module's own, as for `command`, `shell`, `script` and `raw`.
    Command,
    /// All of them.
    Words,
}

#[derive(Clone, Debug, Default)]
pub struct Parsed {
    pub named: NodeMap,
    /// The words that are not arguments, with their spacing.
    pub rest: Option<Node>,
}

/// Splits before any template is rendered, so a variable's value can never add an argument.
///
/// The values may be evaluated, so the text must be the user's own.
pub fn parse(text: &str, span: &Span, free_form: FreeForm) -> Result<Parsed> {
    let mut named = NodeMap::new();
    let mut rest: Option<String> = None;
    let mut unread = span.clone();
    for word in split(text).map_err(|error| error.at(span))? {
        let decoded = decode_escapes(&word);
        let kept = match split_pair(&decoded) {
            Some((key, value)) if free_form == FreeForm::Words || COMMAND_KEYS.contains(&key) => {
                let (key_span, value_span) = locate(&word, &mut unread).unzip();
                named.insert(
                    Node::text(key.trim(), key_span.as_ref().unwrap_or(span)),
                    Node::text(unquote(value.trim()), value_span.as_ref().unwrap_or(span)),
                );
                continue;
            }
            None if decoded.contains('=') => decoded.replace("\\=", "="),
            _ => word,
        };
        let rest = rest.get_or_insert_default();
        if !rest.is_empty() && !rest.ends_with('\n') {
            rest.push(' ');
        }
        rest.push_str(&kept);
    }
    Ok(Parsed { named, rest: rest.map(|rest| Node::text(rest, span)) })
}

/// The words of the text. Quotes and Jinja blocks hold a word together, and each word keeps the
/// line breaks and surplus spaces that follow it.
pub fn split(text: &str) -> Result<Vec<String>> {
    let mut words = Words::default();
    let mut lines = text.split('\n').peekable();
    while let Some(line) = lines.next() {
        let is_continued = words.read_line(line);
        if lines.peek().is_some() && !is_continued {
            words.extend_last("\n");
        }
    }
    if words.is_open() {
        let what = if words.quote.is_some() { "a quotation mark" } else { "a template block" };
        return Err(Diagnostic::syntax(format!("{what} is never closed"), &Span::default())
            .hint("even in a comment, quotes must pair up; or give the arguments as a mapping"));
    }
    Ok(words.list)
}

/// The text without the quotes that enclose it.
pub fn unquote(text: &str) -> &str {
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).filter(|inner| !inner.ends_with('\\')).unwrap_or(text)
}

#[derive(Default)]
struct Words {
    list: Vec<String>,
    quote: Option<char>,
    /// How many of each of the [`JINJA_BLOCKS`] are open.
    depths: [usize; 3],
}

impl Words {
    fn is_open(&self) -> bool {
        self.quote.is_some() || self.depths != [0; 3]
    }

    fn extend_last(&mut self, text: &str) {
        match self.list.last_mut() {
            Some(last) => last.push_str(text),
            None => self.list.push(text.to_owned()),
        }
    }

    /// Returns whether a lone backslash joins the next line to this one.
    fn read_line(&mut self, line: &str) -> bool {
        let mut is_continued = false;
        for (index, piece) in line.split(' ').enumerate() {
            if piece == "\\" && self.quote.is_none() {
                is_continued = true;
            } else if piece.is_empty() || self.is_open() {
                if index > 0 {
                    self.extend_last(&format!(" {piece}"));
                } else if !piece.is_empty() {
                    self.extend_last(piece);
                }
            } else {
                self.list.push(piece.to_owned());
            }
            self.track(piece);
        }
        is_continued
    }

    fn track(&mut self, piece: &str) {
        let previous = std::iter::once(' ').chain(piece.chars());
        for (character, previous) in piece.chars().zip(previous) {
            match (character, self.quote) {
                _ if previous == '\\' => {}
                ('"' | '\'', None) => self.quote = Some(character),
                (_, Some(quote)) if quote == character => self.quote = None,
                _ => {}
            }
        }
        for (depth, (open, close)) in self.depths.iter_mut().zip(JINJA_BLOCKS) {
            let opened = *depth + piece.matches(open).count();
            *depth = opened.saturating_sub(piece.matches(close).count());
        }
    }
}

/// Splits at the first `=` that is neither escaped nor the first character.
fn split_pair(word: &str) -> Option<(&str, &str)> {
    let mut pairs = word.match_indices('=').map(|(at, _)| (&word[..at], &word[at + 1..]));
    pairs.find(|(key, _)| !key.is_empty() && !key.ends_with('\\'))
}

/// An escape that Python does not know, and an octal one, stay as written.
fn decode_escapes(word: &str) -> String {
    let (mut decoded, mut rest) = (String::new(), word);
    while let Some((plain, after)) = rest.split_once('\\') {
        decoded.push_str(plain);
        rest = after;
        if let Some(after) = rest.strip_prefix(['\\', '\'', '"']) {
            decoded.push_str(&rest[..1]);
            rest = after;
        } else {
            let character = escapes::control(&mut rest).or_else(|| escapes::hexadecimal(&mut rest));
            decoded.push(character.unwrap_or('\\'));
        }
    }
    decoded + rest
}

/// Finds a pair's key and value in the part of the source that is still `unread`.
///
/// YAML's folding and escapes may have changed the value. Then the key stands in for it.
fn locate(word: &str, unread: &mut Span) -> Option<(Span, Span)> {
    let (key, value) = split_pair(word.trim())?;
    let (file, range) = (unread.file()?.clone(), unread.range());
    let source = file.text().get(range.clone())?;
    let found = source.find(word.trim()).map(|at| (at, value.len()));
    let (at, length) = found.or_else(|| Some((source.find(&format!("{key}="))?, 0)))?;
    let key_range = range.start + at..range.start + at + key.len();
    let end = key_range.end + 1 + length;
    *unread = Span::new(&file, end..range.end);
    let value_range = if length == 0 { key_range.clone() } else { end - length..end };
    Some((Span::new(&file, key_range), Span::new(&file, value_range)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::SourceFile;

    fn read(text: &str, free_form: FreeForm) -> Result<Parsed> {
        parse(text, &Span::new(&SourceFile::new("play.yml", text), 0..text.len()), free_form)
    }

    #[test]
    fn spans_point_at_each_key_and_value() {
        let text = "remote_src=é src=é mode='{{ a | b }}'";
        let named = read(text, FreeForm::Words).unwrap().named;
        assert_eq!(named.key("src").unwrap().span.range(), 14..17);
        assert_eq!(&text[named.get("mode").unwrap().span.range()], "'{{ a | b }}'");
    }

    proptest! {
        #![proptest_config(converge_test_support::seeded(300))]

        #[test]
        fn no_text_panics(text in "([ \n\t'\"=axé{}%#\\\\]|chdir=){0,16}") {
            let _ = read(&text, FreeForm::Words);
            let _ = read(&text, FreeForm::Command);
        }

        #[test]
        fn a_quoted_value_comes_back(value in "[a-c =\n\t'é]{0,12}") {
            let named = read(&format!("a=\"{value}\" b=1"), FreeForm::Words).unwrap().named;
            prop_assert_eq!(named.get("a").unwrap().as_str(), Some(value.as_str()));
        }

        #[test]
        fn a_command_keeps_its_spacing(text in "[a-c]([a-c \t]|\n[a-c]|\n  |a=b){0,12}") {
            let rest = read(&text, FreeForm::Command).unwrap().rest.unwrap();
            prop_assert_eq!(rest.as_str(), Some(text.as_str()));
        }
    }
}
