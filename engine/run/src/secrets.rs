//! Keeps the values of secret parameters out of what is registered and shown.

use std::fmt;

use converge_lang::{Diagnostic, Map, Value};

#[derive(Clone, Default)]
pub struct Secrets(Vec<String>);

impl Secrets {
    pub(crate) fn new(mut texts: Vec<String>) -> Self {
        texts.retain(|text| !text.is_empty());
        // The longest first, or masking a secret within it would leave the rest to be read.
        texts.sort_by(|a, b| b.len().cmp(&a.len()).then(a.cmp(b)));
        texts.dedup();
        Self(texts)
    }

    pub fn mask(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, secret| text.replace(secret, "********"))
    }

    pub fn mask_values(&self, values: &mut Map) {
        if !self.0.is_empty() {
            values.values_mut().for_each(|value| *value = self.masked(value));
        }
    }

    pub(crate) fn mask_error(&self, error: &Diagnostic) -> Diagnostic {
        let masked = Diagnostic::new(error.kind, self.mask(&error.message)).at(&error.span);
        let noted =
            error.notes.iter().fold(masked, |all, (note, at)| all.note(self.mask(note), at));
        error.hints.iter().fold(noted, |all, hint| all.hint(self.mask(hint)))
    }

    fn masked(&self, value: &Value) -> Value {
        match value {
            Value::Str(text) if self.0.iter().any(|secret| **secret == **text) => {
                "VALUE_SPECIFIED_IN_NO_LOG_PARAMETER".into()
            }
            Value::Str(text) => self.mask(text).into(),
            Value::List(items) => items.iter().map(|item| self.masked(item)).collect(),
            Value::Map(map) => {
                map.iter().map(|(k, v)| (k.clone(), self.masked(v))).collect::<Map>().into()
            }
            other => other.clone(),
        }
    }
}

impl<'a> FromIterator<&'a Secrets> for Secrets {
    fn from_iter<I: IntoIterator<Item = &'a Secrets>>(parts: I) -> Self {
        Self::new(parts.into_iter().flat_map(|part| part.0.clone()).collect())
    }
}

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} secrets", self.0.len())
    }
}
