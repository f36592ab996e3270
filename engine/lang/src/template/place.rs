//! From a position in a template's text to a position in the user's file.

use std::ops::Range;
use std::sync::Arc;

use crate::{SourceFile, Span};

/// Where the text of a template came from.
#[derive(Clone)]
pub enum Origin {
    /// A string within a YAML file, whose quotes and folding move its characters about.
    Node(Arc<str>, Span),
    File(Arc<SourceFile>),
}

impl Origin {
    pub fn text(&self) -> &str {
        match self {
            Self::Node(text, _) => text,
            Self::File(file) => file.text(),
        }
    }

    pub fn file(&self) -> Option<&Arc<SourceFile>> {
        if let Self::File(file) = self { Some(file) } else { None }
    }

    /// Whether it was written in an encrypted file.
    pub fn is_secret(&self) -> bool {
        self.whole().file().is_some_and(|file| file.is_secret())
    }

    pub fn whole(&self) -> Span {
        match self {
            Self::Node(_, span) => span.clone(),
            Self::File(file) => Span::new(file, 0..0),
        }
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        match self {
            Self::Node(text, span) => {
                find_within(span, text, range).unwrap_or_else(|| span.clone())
            }
            Self::File(file) => Span::new(file, range),
        }
    }
}

/// If the part is the third of its kind in the text, it is also the third in the file.
fn find_within(span: &Span, text: &str, range: Range<usize>) -> Option<Span> {
    let part = text.get(range.clone()).filter(|part| !part.is_empty())?;
    let earlier = text.get(..range.start)?.matches(part).count();
    let file = span.file()?;
    let start =
        span.range().start + file.text().get(span.range())?.match_indices(part).nth(earlier)?.0;
    Some(Span::new(file, start..start + part.len()))
}

/// A position that is worked out only if it is shown.
pub struct Place {
    pub origin: Origin,
    pub range: Range<usize>,
    /// What an attribute or item was asked of, such as `config.users`.
    pub subject: Option<Arc<str>>,
}

impl Place {
    pub fn span(&self) -> Span {
        self.origin.span(self.range.clone())
    }
}
