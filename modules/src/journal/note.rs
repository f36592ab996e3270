//! What the journal says besides changes. A note is an irreversible entry whose text is a JSON object.

use converge_host::journal::{Entry, Line};
use converge_lang::json;

use crate::prelude::*;

pub(super) enum Note {
    /// A part of a name in the log. `undo` reads no vault, and would not know to mask it.
    Secret(String),
    /// The paths and units that `undo --partial` has left as they were.
    Left(Vec<String>),
}

impl Note {
    pub fn entry(self) -> Entry {
        let note = match self {
            Self::Secret(text) => map! { "secret" => text },
            Self::Left(names) => map! { "left" => names },
        };
        Entry::Irreversible { what: json::dump(&note.into(), &json::Style::default()) }
    }

    pub fn of(line: &Line) -> Option<Self> {
        let Entry::Irreversible { what } = &line.entry else { return None };
        let note = json::parse(what).ok()?;
        if let Some(text) = note.get("secret") {
            return Some(Self::Secret(text.to_string()));
        }
        Some(Self::Left(note.get("left")?.as_list()?.iter().map(Value::to_string).collect()))
    }
}
