//! The one type for errors and warnings about what the user wrote.

use std::fmt;
use std::ops::Deref;
use std::path::Path;

use crate::Span;

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// What went wrong, as far as callers treat it differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A file that cannot be parsed, or whose structure is wrong.
    Syntax,
    /// A file, role, host or other named thing that does not exist.
    NotFound,
    /// A template used a variable or attribute that is not defined.
    Undefined,
    /// A command-line argument that is wrong.
    Usage,
    /// Something that Ansible can do and converge cannot.
    Unsupported,
    /// A dry run cannot know it. The message is the name of the task that it depends on.
    Unknown,
    /// Anything else.
    Invalid,
}

/// A message with its position, related positions and hints. Boxed to keep results small.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug)]
pub struct Details {
    pub kind: Kind,
    /// Has no final stop, and puts names in backticks. Starts in lower case, unless with a short
    /// phrase of Ansible's that playbooks test for.
    pub message: String,
    pub span: Span,
    /// Related facts, each with a position if it has one.
    pub notes: Vec<(String, Span)>,
    /// What to do about it.
    pub hints: Vec<String>,
}

impl Diagnostic {
    pub fn new(kind: Kind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details {
            kind,
            message,
            span: Span::default(),
            notes: vec![],
            hints: vec![],
        }))
    }

    pub fn syntax(message: impl Into<String>, span: &Span) -> Self {
        Self::new(Kind::Syntax, message).at(span)
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Kind::Invalid, message)
    }

    /// A failed operation on one of the controller's files.
    pub fn io(verb: &str, path: &Path, error: &std::io::Error) -> Self {
        let missing = error.kind() == std::io::ErrorKind::NotFound;
        let kind = if missing { Kind::NotFound } else { Kind::Invalid };
        Self::new(kind, format!("cannot {verb} `{}`: {error}", path.display()))
    }

    /// Gives the position, unless a more precise one was given before.
    #[must_use]
    pub fn at(mut self, span: &Span) -> Self {
        if self.0.span.file().is_none() {
            self.0.span = span.clone();
        }
        self
    }

    /// Starts the message with a few words, such as those that playbooks know from Ansible.
    #[must_use]
    pub fn led_by(mut self, words: &str) -> Self {
        self.0.message = format!("{words}: {}", self.0.message);
        self
    }

    #[must_use]
    pub fn with_kind(mut self, kind: Kind) -> Self {
        self.0.kind = kind;
        self
    }

    #[must_use]
    pub fn note(mut self, message: impl Into<String>, span: &Span) -> Self {
        self.0.notes.push((message.into(), span.clone()));
        self
    }

    #[must_use]
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hints.push(hint.into());
        self
    }

    /// Adds a "did you mean" hint if some of the `known` names are close to `written`.
    #[must_use]
    pub fn suggest<S: AsRef<str>>(self, written: &str, known: impl IntoIterator<Item = S>) -> Self {
        let names: Vec<_> = nearest(written, known).iter().map(|n| format!("`{n}`")).collect();
        if names.is_empty() {
            return self;
        }
        self.hint(format!("did you mean {}?", names.join(" or ")))
    }
}

/// Up to three of the `known` names that are likely spellings of `written`, closest first.
pub fn nearest<S: AsRef<str>>(written: &str, known: impl IntoIterator<Item = S>) -> Vec<String> {
    let lowered = written.to_lowercase();
    let tolerance = (lowered.chars().count() / 3).max(1);
    let distance = |name: &str| {
        let name = name.to_lowercase();
        let edits = strsim::osa_distance(&lowered, &name);
        let is_prefix = lowered.len() > 3 && name.starts_with(&lowered);
        if is_prefix { edits.min(tolerance) } else { edits }
    };
    let mut close: Vec<_> = (known.into_iter())
        .map(|name| (distance(name.as_ref()), name.as_ref().to_owned()))
        .filter(|(edits, name)| *edits <= tolerance && name != written)
        .collect();
    close.sort();
    close.dedup();
    let best = close.first().map(|(edits, _)| *edits);
    close.into_iter().take_while(|(edits, _)| Some(*edits) == best).take(3).map(|c| c.1).collect()
}

impl Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

/// One line, for logs and registered results. `report` draws the full form.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        if self.span.file().is_some() {
            write!(f, " ({})", self.span)?;
        }
        Ok(())
    }
}

impl std::error::Error for Diagnostic {}

/// So that `?` works in functions that return every error they found.
impl From<Diagnostic> for Vec<Diagnostic> {
    fn from(diagnostic: Diagnostic) -> Self {
        vec![diagnostic]
    }
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn suggests_only_the_closest_names() {
        let known = ["copy", "template", "proxmox_sp", "proxmox_franca"];
        assert_eq!(nearest("tempalte", known), ["template"]);
        assert_eq!(nearest("proxmox-sp", known), ["proxmox_sp"]);
        assert_eq!(nearest("proxmox", known), ["proxmox_franca", "proxmox_sp"]);
        assert!(nearest("reboot", known).is_empty());
    }
}
