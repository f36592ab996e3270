//! What a file is to hold, wherever it comes from.

use std::sync::Arc;

use converge_host::write::Source;
use converge_lang::{Value, json, utf8};
use sha2::{Digest, Sha256};

#[derive(Clone, Debug)]
pub struct FileContent {
    pub source: Source,
    /// In hexadecimal.
    pub sha256: String,
}

impl FileContent {
    pub fn bytes(bytes: impl Into<Arc<[u8]>>) -> Self {
        let bytes = bytes.into();
        Self { sha256: hex::encode(Sha256::digest(&bytes)), source: Source::Bytes(bytes) }
    }

    /// A list or a mapping is written as JSON.
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Bytes(bytes) => Self::bytes(bytes.clone()),
            Value::List(_) | Value::Map(_) => {
                Self::text(&json::dump(value, &json::Style::default()))
            }
            _ => Self::text(&value.to_string()),
        }
    }

    /// Bytes that [`Found::text`](super::Found::text) could not decode are written back as they were.
    pub fn text(text: &str) -> Self {
        Self::bytes(utf8::encode(text))
    }
}
