//! The steps that take a change back.

use super::Before;

/// One step back, at a path that leads through no link.
#[derive(Clone, Debug)]
pub struct Reversal {
    pub path: String,
    pub kind: ReversalKind,
}

#[derive(Clone, Debug)]
pub enum ReversalKind {
    /// A file, a link or an empty folder.
    Remove,
    /// A folder that an earlier step has put back from the journal, with all that it holds.
    RemoveCopy,
    PutBack {
        copy: String,
        before: Before,
    },
    Attributes(Before),
    Times(Before),
}
