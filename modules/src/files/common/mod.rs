//! What the file modules share.

mod attributes;
mod content;
pub mod describe;
pub mod folders;
mod labels;
mod managed;
mod mode;
pub mod paths;
pub mod text;

pub use attributes::FileAttributes;
pub use content::FileContent;
pub use managed::{Changes, Found, Look, ManagedFile};
pub use mode::Mode;
