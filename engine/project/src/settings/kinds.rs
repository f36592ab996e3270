//! The types that settings have, and how each is read from text.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use converge_lang::{Diagnostic, NodeMap, Result, Span, Value, Warnings};

use crate::paths;

/// A setting's text, and what is needed to read it.
#[derive(Clone)]
pub(super) struct Written<'a> {
    pub text: &'a str,
    /// The key or environment variable.
    pub source: &'a str,
    pub span: Span,
    /// The folder that relative paths start from.
    pub base: &'a Path,
    pub cwd: &'a Path,
    pub env: &'a HashMap<String, String>,
    pub warnings: &'a Warnings,
}

impl Written<'_> {
    pub fn path(&self, text: &str) -> PathBuf {
        let text = text.replace("{{CWD}}", &self.cwd.to_string_lossy());
        paths::absolute(self.base, paths::expand(&text, &|name| self.env.get(name).cloned()))
    }

    pub fn items(&self) -> impl Iterator<Item = &str> {
        self.text.split(',').map(|item| unquote(item.trim())).filter(|item| !item.is_empty())
    }

    pub fn mismatch(&self, wanted: &str) -> Diagnostic {
        let message = format!("`{}` must be {wanted}, not `{}`", self.source, self.text);
        let error = Diagnostic::invalid(message).at(&self.span);
        if self.text.contains('#') {
            return error.hint("a comment after a value starts with `;`");
        }
        error
    }
}

fn unquote(text: &str) -> &str {
    let inside = |mark| text.strip_prefix(mark)?.strip_suffix(mark);
    inside('"').or_else(|| inside('\'')).unwrap_or(text)
}

pub(super) trait Setting: Sized {
    fn parse(written: &Written) -> Result<Self>;

    fn to_value(&self) -> Value;
}

impl Setting for bool {
    fn parse(written: &Written) -> Result<Self> {
        let flag = Value::from(written.text).to_flag();
        if flag.is_none() && !written.text.is_empty() {
            let warning = written.mismatch("true or false");
            written.warnings.warn(warning.hint("it counts as false, as it does in Ansible"));
        }
        Ok(flag.unwrap_or(false))
    }

    fn to_value(&self) -> Value {
        Value::from(*self)
    }
}

macro_rules! numbers {
    ($($type:ty),+) => {$(
        impl Setting for $type {
            fn parse(written: &Written) -> Result<Self> {
                let number = Value::from(written.text).to_whole_number();
                number.and_then(|number| Self::try_from(number).ok()).ok_or_else(|| {
                    written.mismatch(match number {
                        Some(1..) => "a smaller number",
                        _ => "a whole number, 0 or more",
                    })
                })
            }

            fn to_value(&self) -> Value {
                Value::from(*self)
            }
        }
    )+};
}

numbers!(u8, u16, u32, u64, usize);

impl Setting for String {
    fn parse(written: &Written) -> Result<Self> {
        let is_from_file = written.span.file().is_some();
        Ok(if is_from_file { unquote(written.text) } else { written.text }.to_owned())
    }

    fn to_value(&self) -> Value {
        Value::from(self)
    }
}

impl Setting for PathBuf {
    fn parse(written: &Written) -> Result<Self> {
        Ok(written.path(unquote(written.text)))
    }

    fn to_value(&self) -> Value {
        Value::from(&*self.to_string_lossy())
    }
}

impl<T: Setting> Setting for Option<T> {
    fn parse(written: &Written) -> Result<Self> {
        (!written.text.is_empty()).then(|| T::parse(written)).transpose()
    }

    fn to_value(&self) -> Value {
        self.as_ref().map(T::to_value).into()
    }
}

impl Setting for Vec<String> {
    fn parse(written: &Written) -> Result<Self> {
        Ok(written.items().map(str::to_owned).collect())
    }

    fn to_value(&self) -> Value {
        self.iter().collect()
    }
}

impl Setting for Vec<PathBuf> {
    fn parse(written: &Written) -> Result<Self> {
        Ok(unquote(written.text).split(':').map(|path| written.path(path.trim())).collect())
    }

    fn to_value(&self) -> Value {
        self.iter().map(PathBuf::to_value).collect()
    }
}

macro_rules! choices {
    ($($(#[$about:meta])* $name:ident { $($variant:ident = $text:literal),+ })+) => {$(
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($variant),+ }

        impl Default for $name {
            fn default() -> Self {
                [$(Self::$variant),+][0]
            }
        }

        impl Setting for $name {
            fn parse(written: &Written) -> Result<Self> {
                match unquote(written.text) {
                    $($text => Ok(Self::$variant),)+
                    _ => Err(written.mismatch(&format!("`{}`", [$($text),+].join("` or `")))),
                }
            }

            fn to_value(&self) -> Value {
                Value::from(match self { $(Self::$variant => $text),+ })
            }
        }
    )+};
}

choices! {
    Gathering { Implicit = "implicit", Explicit = "explicit", Smart = "smart" }
    HashBehaviour { Replace = "replace", Merge = "merge" }
    ResultFormat { Json = "json", Yaml = "yaml" }
    /// What to do about a host pattern that matches nothing.
    Mismatch { Warning = "warning", Error = "error", Ignore = "ignore" }
    DuplicateKeys { Warn = "warn", Error = "error", Ignore = "ignore" }
    SortOrder { Descending = "descending", Ascending = "ascending", Unsorted = "none" }
    /// Whether to mend group names that are not identifiers, and whether to say so.
    GroupNames { Never = "never", Ignore = "ignore", Always = "always", Silently = "silently" }
}

impl HashBehaviour {
    /// Lays one set of variables over another.
    pub fn lay(self, below: &mut NodeMap, above: &NodeMap) {
        match self {
            Self::Replace => below.update(above),
            Self::Merge => below.merge(above),
        }
    }
}
