//! What `converge history`, `undo`, `status` and `blame` run on each host.

mod blame;
mod edits;
mod history;
mod parts;
mod reboot;
mod status;
mod summary;
mod undo;

use crate::prelude::*;

pub fn modules() -> Vec<Declaration> {
    vec![
        declare::<blame::Blame>(),
        declare::<history::History>(),
        declare::<status::Status>(),
        declare::<undo::Undo>(),
    ]
}
