//! An INI file, read and written in Salt's layout.

use crate::states::changing::joined;

/// The first section is what comes before any heading, and has no name.
pub struct Document(pub Vec<Section>);

#[derive(Default)]
pub struct Section {
    pub name: Option<String>,
    lines: Vec<Line>,
}

enum Line {
    /// The value has the lines that continue it.
    Option {
        indent: String,
        key: String,
        value: String,
    },
    Other(String),
}

impl Document {
    pub fn parse(text: &str, separator: &str) -> Self {
        let (mut sections, mut section) = (Vec::new(), Section::default());
        for line in text.lines() {
            match line.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
                Some(name) => sections.push(std::mem::replace(&mut section, Section::named(name))),
                None => section.take(line, separator),
            }
        }
        sections.push(section);
        for section in &mut sections {
            section.trim();
        }
        Self(sections)
    }

    pub fn find(&mut self, name: Option<&str>) -> Option<&mut Section> {
        self.0.iter_mut().rfind(|section| section.name.as_deref() == name)
    }

    /// `joint` goes between a key and its value.
    pub fn text(&self, joint: &str) -> String {
        let mut text = String::new();
        for section in &self.0 {
            if let Some(name) = &section.name {
                text += &format!("{}[{name}]\n", if text.is_empty() { "" } else { "\n" });
            }
            text += &joined(section.lines.iter().map(|line| match line {
                Line::Option { indent, key, value } => format!("{indent}{key}{joint}{value}"),
                Line::Other(text) => text.clone(),
            }));
        }
        text
    }
}

impl Section {
    pub fn named(name: &str) -> Self {
        Self { name: Some(name.into()), lines: Vec::new() }
    }

    fn take(&mut self, line: &str, separator: &str) {
        let words = line.trim_start();
        let (own, is_data) = (&line[..line.len() - words.len()], !words.starts_with(['#', ';']));
        match (self.lines.last_mut(), words.split_once(separator)) {
            (Some(Line::Option { indent, value, .. }), _)
                if is_data && !words.is_empty() && own.len() > indent.len() =>
            {
                value.extend(["\n", line]);
            }
            (_, Some((key, value))) if is_data && !key.is_empty() => {
                self.lines.push(Line::Option {
                    indent: own.into(),
                    key: key.trim_end().into(),
                    value: value.trim_start().into(),
                })
            }
            _ => self.lines.push(Line::Other(line.into())),
        }
    }

    /// Drops the blank lines at both ends.
    fn trim(&mut self) {
        let is_blank = |line: &&Line| matches!(line, Line::Other(text) if text.trim().is_empty());
        self.lines
            .truncate(self.lines.len() - self.lines.iter().rev().take_while(is_blank).count());
        self.lines.drain(..self.lines.iter().take_while(is_blank).count());
    }

    pub fn options(&self) -> impl Iterator<Item = (&str, &str)> {
        self.lines.iter().filter_map(|line| match line {
            Line::Option { key, value, .. } => Some((&**key, &**value)),
            Line::Other(_) => None,
        })
    }

    pub fn get(&self, wanted: &str) -> Option<String> {
        self.options().filter(|(key, _)| *key == wanted).last().map(|(_, value)| value.into())
    }

    /// The first line with the key gets the value, and any others go. `None` removes all.
    pub fn set(&mut self, wanted: &str, mut new: Option<String>) {
        let mut last_indent = String::new();
        self.lines.retain_mut(|line| {
            let Line::Option { indent, key, value } = line else { return true };
            last_indent.clone_from(indent);
            key != wanted || new.take().map(|new| *value = new).is_some()
        });
        let line = |value| Line::Option { indent: last_indent, key: wanted.into(), value };
        self.lines.extend(new.map(line));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Salt loses the first two, and one of the `extension`s.
    #[test]
    fn indented_and_repeated_options_survive_an_edit() {
        let mut document =
            Document::parse("[a]\n  x=1\n  y=2\n[b]\nextension=c\nextension=d\n", "=");
        document.find(Some("a")).unwrap().set("z", Some("3".into()));
        assert_eq!(
            document.text("="),
            "[a]\n  x=1\n  y=2\n  z=3\n\n[b]\nextension=c\nextension=d\n"
        );
    }
}
