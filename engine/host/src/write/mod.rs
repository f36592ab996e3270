//! Changes to files as modules plan them, and the ops that they come to.

mod change;
mod groups;
mod ops;
mod turns;

pub use change::{Basis, FileAction, FileChange, Source, Write};
pub use converge_ops::{Attributes, Time};
pub(crate) use groups::first_group;
pub(crate) use ops::{INLINE_LIMIT, Staged, is_kernel_file, without_content};
pub(crate) use turns::{Turn, Turns};

pub use crate::backend::shell::STALE;
