//! The paths that fit a pattern. A back end knows only `*`, and the rest is decided here.

use converge_lang::regex::fnmatch;
use converge_ops::{self as ops, Answer};

use super::Read;
use super::query::{SingleQuery, unexpected};
use super::replies::Reply;
use crate::command::text;
use crate::error::Result;

/// The paths that fit a pattern with `*`, `?` and `[a-z]`, sorted. A name that starts with a dot
/// fits only a part that does, and what cannot be seen is left out. A dry run's plans are not in it.
pub struct Matches {
    /// Taken literally.
    prefix: String,
    pattern: String,
    most_bytes: u32,
}

pub struct Match {
    pub path: String,
    /// Its text, if it is a symbolic link.
    pub link: Option<String>,
    /// `None` if none was asked for, or if it does not lead to a regular file that can be read.
    pub content: Option<Vec<u8>>,
}

impl Matches {
    pub fn new(pattern: impl Into<String>) -> Self {
        Self { prefix: String::new(), pattern: pattern.into(), most_bytes: 0 }
    }

    /// The folder that a relative pattern starts in. Its own name is no pattern.
    #[must_use]
    pub fn within(self, folder: &str) -> Self {
        let is_relative = !folder.is_empty() && !self.pattern.starts_with('/');
        if is_relative { Self { prefix: format!("{folder}/"), ..self } } else { self }
    }

    /// With each file's first bytes.
    #[must_use]
    pub fn with_start(self, most_bytes: u32) -> Self {
        Self { most_bytes, ..self }
    }

    #[must_use]
    pub fn with_content(self) -> Self {
        self.with_start(ops::MOST_BYTES as u32 + 1)
    }

    fn fits(&self, path: &str) -> bool {
        let Some(rest) = path.strip_prefix(&self.prefix) else { return false };
        self.pattern.split('/').zip(rest.split('/')).all(|(part, name)| fnmatch(part, name))
    }
}

/// One part of a pattern with only `*`, which fits all that it did.
fn widened(part: &str) -> String {
    let start = part.find(['?', '[']);
    start.map_or(part.to_owned(), |start| format!("{}*", &part[..start]))
}

impl SingleQuery for Matches {
    type Answer = Vec<Match>;

    fn read(&self) -> Read {
        let parts = Vec::from_iter(self.pattern.split('/').map(widened));
        Read::Matches(format!("{}{}", self.prefix, parts.join("/")), self.most_bytes)
    }

    fn take(&self, reply: &Reply) -> Result<Vec<Match>> {
        let Ok(Answer::Matches(matches)) = reply else {
            return Err(unexpected(reply, "look for", &self.pattern));
        };
        let convert = |found: &ops::Match| Match {
            path: text(&found.path),
            link: found.link.as_ref().map(|link| text(link)),
            content: found.content.as_ref().map(|content| content.to_vec()),
        };
        Ok(matches.iter().map(convert).filter(|found| self.fits(&found.path)).collect())
    }
}
