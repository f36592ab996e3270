//! apt's one-line sources, in `sources.list` and the `.list` files.

use converge_host::read::ProbeQuery;
use converge_host::{Command, Output, Result};
use converge_lang::utf8;

use crate::files::FileContent;

pub const FOLDER: &str = "/etc/apt/sources.list.d";

const READ_ALL: &str = r#"
for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.list; do
    [ ! -f "$file" ] || { printf '%s\0' "$file" && cat "$file" && printf '\0'; } || exit
done"#;

pub struct SourceLists;

#[derive(Clone, PartialEq)]
pub struct SourceList {
    pub path: String,
    /// Each with its line end.
    lines: Vec<Vec<u8>>,
}

impl ProbeQuery for SourceLists {
    type Answer = Vec<SourceList>;

    fn command(&self) -> Command {
        Command::script(READ_ALL)
    }

    fn parse(&self, output: &Output) -> Result<Vec<SourceList>> {
        let parts: Vec<_> =
            output.require("read apt's sources")?.stdout.split(|b| *b == 0).collect();
        let list = |[path, bytes]: &[&[u8]; 2]| SourceList::new(&utf8::decode(path), bytes);
        Ok(parts.as_chunks().0.iter().map(list).collect())
    }
}

/// A line that names a repository, perhaps behind a `#`.
#[derive(Debug, PartialEq)]
pub struct Source {
    /// With single spaces.
    pub words: String,
    pub is_enabled: bool,
    comment: Option<String>,
}

impl Source {
    pub fn parse(line: &str) -> Option<Self> {
        let disabled = line.trim().strip_prefix('#');
        let line = disabled.unwrap_or(line);
        let (source, comment) = line.split_once('#').map_or((line, None), |(s, c)| (s, Some(c)));
        let words: Vec<_> = source.split_whitespace().collect();
        ["deb", "deb-src", "rpm", "rpm-src"].contains(words.first()?).then(|| Self {
            words: words.join(" "),
            is_enabled: disabled.is_none(),
            comment: comment.map(str::trim).filter(|text| !text.is_empty()).map(String::from),
        })
    }

    /// A name for its file, from its address without any password.
    pub fn file_stem(&self) -> String {
        let rest = self.words.split_once(' ').map_or("", |(_, rest)| rest);
        let rest = rest
            .strip_prefix('[')
            .and_then(|rest| rest.split_once(']'))
            .map_or(rest, |(_, rest)| rest);
        let address = rest.split_whitespace().next().unwrap_or_default();
        let address = address.split_once("://").map_or(address, |(_, rest)| rest);
        file_stem(address.split_once('@').map_or(address, |(_, rest)| rest))
    }
}

pub fn file_stem(text: &str) -> String {
    let parts = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|part| !part.is_empty());
    parts.collect::<Vec<_>>().join("_")
}

impl SourceList {
    pub fn new(path: &str, text: &[u8]) -> Self {
        let lines = text.split_inclusive(|byte| *byte == b'\n').map(Vec::from).collect();
        Self { path: path.into(), lines }
    }

    /// The list with this path, which is added if it is not there.
    pub fn among<'a>(lists: &'a mut Vec<Self>, path: &str) -> &'a mut Self {
        let place = lists.iter().position(|list| list.path == path).unwrap_or_else(|| {
            lists.push(Self::new(path, b""));
            lists.len() - 1
        });
        &mut lists[place]
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.lines.concat()
    }

    /// Without their line ends.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.lines.iter().map(|line| text_of(line))
    }

    /// Replaces each line, or with `None` removes it. One that comes back the same keeps its bytes.
    pub fn rewrite(&mut self, edit: impl Fn(&str) -> Option<String>) {
        self.lines.retain_mut(|line| {
            let old = text_of(line);
            let Some(new) = edit(&old) else { return false };
            if new != old {
                *line = utf8::encode(&format!("{new}\n")).into();
            }
            true
        });
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn content(&self) -> FileContent {
        FileContent::bytes(self.bytes())
    }

    pub fn text(&self) -> String {
        utf8::decode(&self.bytes()).into_owned()
    }

    pub fn has(&self, spellings: &[String]) -> bool {
        self.lines().any(|line| matching(&line, spellings).is_some())
    }

    pub fn add(&mut self, words: &str) {
        self.lines
            .last_mut()
            .filter(|line| !line.ends_with(b"\n"))
            .into_iter()
            .for_each(|line| line.push(b'\n'));
        self.lines.push(utf8::encode(&format!("{words}\n")).into());
    }

    pub fn enable(&mut self, spellings: &[String]) {
        self.rewrite(|line| match matching(line, spellings).filter(|source| !source.is_enabled) {
            Some(Source { words, comment: Some(comment), .. }) => {
                Some(format!("{words} # {comment}"))
            }
            source => Some(source.map_or(line.into(), |source| source.words)),
        });
    }

    pub fn remove(&mut self, spellings: &[String]) {
        self.rewrite(|line| {
            matching(line, spellings).is_none_or(|source| !source.is_enabled).then(|| line.into())
        });
    }
}

fn text_of(line: &[u8]) -> String {
    utf8::decode(line.trim_ascii_end()).into_owned()
}

fn matching(line: &str, spellings: &[String]) -> Option<Source> {
    Source::parse(line).filter(|source| spellings.contains(&source.words))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_leave_other_lines_as_they_are() {
        let mut list = SourceList::new("a", b"## \xff\r\n#deb  x s #why\n deb  y s\ndeb   z s");
        list.enable(&["deb x s".into()]);
        list.remove(&["deb y s".into()]);
        list.add("deb w s");
        assert_eq!(list.lines.concat(), b"## \xff\r\ndeb x s # why\ndeb   z s\ndeb w s\n");
    }

    #[test]
    fn names_a_file_after_the_address() {
        let source = Source::parse("deb [ a=b c=d ] http://me:pw@h.test:80/a-b/ s main").unwrap();
        assert_eq!(source.file_stem(), "h_test_80_a_b");
    }
}
