//! INI files in the dialect of Python's `configparser`: `ansible.cfg` and the `ini` lookup.

use std::sync::Arc;

use converge_lang::{Diagnostic, Result, SourceFile, Span};
use indexmap::IndexMap;

/// The section whose keys every other section inherits.
pub const INHERITED: &str = "DEFAULT";

#[derive(Clone, Copy, Default)]
pub struct Dialect {
    /// A `;` after a space starts a comment.
    pub inline_comments: bool,
    pub case_sensitive: bool,
    /// A key may stand alone.
    pub bare_keys: bool,
    /// The section of the keys that come before any header.
    pub first_section: Option<&'static str>,
}

pub struct Entry {
    pub value: Option<String>,
    pub span: Span,
}

#[derive(Default)]
pub struct Ini {
    pub sections: IndexMap<String, IndexMap<String, Entry>>,
}

impl Ini {
    pub fn parse(file: &Arc<SourceFile>, dialect: Dialect) -> Result<Self> {
        let mut reader = Reader { dialect, ..Reader::default() };
        reader.ini.sections.extend(dialect.first_section.map(|s| (s.into(), IndexMap::new())));
        for (line, span) in lines(file) {
            reader.read(line, span)?;
        }
        Ok(reader.ini)
    }

    pub fn get(&self, section: &str, key: &str) -> Option<&Entry> {
        self.sections.get(section)?.get(key).or_else(|| self.sections.get(INHERITED)?.get(key))
    }
}

/// Each line without its ending, and the position of what it says.
pub(crate) fn lines(file: &Arc<SourceFile>) -> impl Iterator<Item = (&str, Span)> {
    let ending = if file.text().contains('\n') { '\n' } else { '\r' };
    file.text().split_inclusive(ending).scan(0, |offset, line| {
        let start = *offset + line.len() - line.trim_start().len();
        *offset += line.len();
        Some((line.trim_end(), Span::new(file, start..start + line.trim().len())))
    })
}

#[derive(Default)]
struct Reader {
    dialect: Dialect,
    ini: Ini,
    /// The indentation of the last key, while deeper lines continue its value.
    open_key: Option<usize>,
    blank_lines: usize,
}

impl Reader {
    fn read(&mut self, line: &str, span: Span) -> Result<()> {
        let indent = line.len() - line.trim_start().len();
        let text = self.without_comment(line.trim());
        if text.is_empty() {
            self.blank_lines += usize::from(line.is_empty());
            return Ok(());
        }
        let blank_lines = std::mem::take(&mut self.blank_lines);
        if self.open_key.is_some_and(|key_indent| indent > key_indent) {
            let last = self.ini.sections.last_mut().and_then(|(_, keys)| keys.last_mut());
            if let Some(value) = last.and_then(|(_, entry)| entry.value.as_mut()) {
                value.extend([&"\n".repeat(blank_lines + 1), text]);
                return Ok(());
            }
        }
        self.open_key = None;
        match text.strip_prefix('[').and_then(|rest| rest.rsplit_once(']')) {
            Some((name, _)) if self.ini.sections.contains_key(name) => {
                Err(Diagnostic::syntax(format!("the section `{name}` appears twice"), &span))
            }
            Some((name, _)) => {
                self.ini.sections.insert(name.into(), IndexMap::new());
                Ok(())
            }
            None => {
                self.open_key = Some(indent);
                self.read_entry(text, span)
            }
        }
    }

    fn without_comment<'a>(&self, text: &'a str) -> &'a str {
        if text.starts_with(['#', ';']) {
            return "";
        }
        let mut marks = text.match_indices(';').map(|(at, _)| &text[..at]);
        let before = marks.find(|before| before.ends_with(char::is_whitespace));
        before.filter(|_| self.dialect.inline_comments).unwrap_or(text).trim_end()
    }

    fn read_entry(&mut self, text: &str, span: Span) -> Result<()> {
        let Some((_, keys)) = self.ini.sections.last_mut() else {
            return Err(Diagnostic::syntax("this line comes before any section", &span)
                .hint("start with a header, such as `[defaults]`"));
        };
        let (key, value) = match text.split_once(['=', ':']) {
            Some((key, value)) if !key.is_empty() => (key.trim(), Some(value.trim().to_owned())),
            None if self.dialect.bare_keys => (text, None),
            _ => return Err(Diagnostic::syntax("expected `key = value` or `[section]`", &span)),
        };
        let key = if self.dialect.case_sensitive { key.into() } else { key.to_lowercase() };
        if let Some(first) = keys.get(&key) {
            return Err(Diagnostic::syntax(format!("`{key}` is set twice in one section"), &span)
                .note("it is first set here", &first.span));
        }
        keys.insert(key, Entry { value, span });
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn parse(text: &str) -> Result<Ini> {
        let dialect = Dialect { inline_comments: true, ..Dialect::default() };
        Ini::parse(&SourceFile::new("test.ini", text), dialect)
    }

    #[test]
    fn reads_comments_continuations_and_inherited_keys() {
        let ini =
            parse("[DEFAULT]\nd: 4\n[s]\nA = 1 ; no\nb = x;y # z\nc =\n  2\n\n  3\n").unwrap();
        let values = ["a", "b", "c", "d"].map(|key| ini.get("s", key).unwrap().value.clone());
        assert_eq!(values.map(Option::unwrap), ["1", "x;y # z", "\n2\n\n3", "4"]);
    }

    proptest! {
        #![proptest_config(converge_test_support::seeded(256))]

        #[test]
        fn every_error_has_a_position(text in "(\\[s\\]\n)?[\\[\\]a-c=:;# \t\né]{0,40}") {
            prop_assert!(parse(&text).err().is_none_or(|error| error.span.file().is_some()));
        }
    }
}
