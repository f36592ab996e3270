//! Files as a case writes them down.

use std::collections::BTreeMap;
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use converge_ops::{BString, ByteSlice, FileKind, Metadata};
use serde::{Deserialize, Serialize};

use crate::tree::{Node, Tree};

/// By place. `None` removes what is there.
pub type Files = BTreeMap<String, Option<File>>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
pub enum File {
    /// Root's, with the usual mode.
    Plain(Bytes),
    Described {
        /// A regular file if `None`. The content of a `Link` is its text.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        kind: Option<FileKind>,
        /// In octal.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        mode: Option<String>,
        #[serde(default, skip_serializing_if = "is_default")]
        uid: u32,
        #[serde(default, skip_serializing_if = "is_default")]
        gid: u32,
        #[serde(default, skip_serializing_if = "is_default")]
        content: Bytes,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Bytes {
    Text(String),
    Binary { base64: String },
}

impl Default for Bytes {
    fn default() -> Self {
        Self::Text(String::new())
    }
}

impl Bytes {
    pub fn new(bytes: &[u8]) -> Self {
        let binary = |_| Self::Binary { base64: BASE64_STANDARD.encode(bytes) };
        bytes.to_str().map_or_else(binary, |text| Self::Text(text.into()))
    }

    pub fn decoded(&self) -> BString {
        match self {
            Self::Text(text) => text.as_str().into(),
            Self::Binary { base64 } => BASE64_STANDARD.decode(base64).expect("base64").into(),
        }
    }
}

impl File {
    /// In as few words as will do.
    pub fn new(Metadata { kind, mode, uid, gid }: Metadata, content: &[u8]) -> Self {
        let mode = (mode != usual_mode(kind)).then(|| format!("{mode:o}"));
        let (kind, content) = ((kind != FileKind::File).then_some(kind), Bytes::new(content));
        match (kind, &mode, uid, gid) {
            (None, None, 0, 0) => Self::Plain(content),
            _ => Self::Described { kind, mode, uid, gid, content },
        }
    }
}

impl Tree {
    pub fn put_all(&mut self, files: &Files) {
        for (place, file) in files {
            let place = Path::new(place);
            match file {
                Some(file) => self.insert(place, None, self.node_for(file)),
                None => self.forget(place),
            }
        }
    }

    fn node_for(&self, file: &File) -> Node {
        let usual = self.fresh(FileKind::File, usual_mode(FileKind::File));
        match file {
            File::Plain(content) => Node { content: content.decoded(), ..usual },
            File::Described { kind, mode, uid, gid, content } => {
                let kind = kind.unwrap_or(FileKind::File);
                let octal = |mode: &str| u32::from_str_radix(mode, 8).expect("a mode in octal");
                let mode = mode.as_deref().map_or(usual_mode(kind), octal);
                let metadata = Metadata { kind, mode, uid: *uid, gid: *gid };
                Node { metadata, content: content.decoded(), ..usual }
            }
        }
    }
}

fn usual_mode(kind: FileKind) -> u32 {
    match kind {
        FileKind::Directory => 0o755,
        FileKind::Link => 0o777,
        _ => 0o644,
    }
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
