//! Knows an edit again that reached its file just as the run was cut off. Not every edit may be
//! made twice: `replace` may append something each time.

use converge_contract::Effect;
use converge_host::write::{Basis, FileAction, Source};
use converge_lang::{NodeMap, map};
use sha2::{Digest as _, Sha256};

use super::digest::{self, Digest};

/// Each is of the task's arguments, the path and its content.
pub(crate) struct Edit {
    pub before: Digest,
    pub after: Digest,
}

impl Edit {
    /// `None` unless all that the plan does is to edit one file.
    pub fn of(arguments: &NodeMap, effects: &[Effect]) -> Option<Self> {
        let [Effect::File(change)] = effects else { return None };
        let (FileAction::Write(write), Basis::Content(before)) = (&change.action, &change.basis)
        else {
            return None;
        };
        let Source::Bytes(content) = &write.content else { return None };
        let with = |sha256: &str| {
            let parts = map! { "arguments" => arguments.unrendered(), "path" => &change.path, "sha256" => sha256 };
            digest::of_value(&parts.into())
        };
        Some(Self { before: with(before), after: with(&hex::encode(Sha256::digest(content))) })
    }
}
