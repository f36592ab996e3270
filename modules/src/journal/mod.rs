//! What `converge history` and `converge undo` run on each host.

mod history;
mod parts;
mod undo;

use crate::prelude::*;

pub fn modules() -> Vec<Declaration> {
    vec![declare::<history::History>(), declare::<undo::Undo>()]
}
