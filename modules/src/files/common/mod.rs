//! What the file modules share.

mod attributes;
mod content;
pub mod describe;
pub mod edit;
pub mod folders;
mod labels;
pub mod local;
mod managed;
mod mode;
pub mod report;
pub mod result_diff;
mod scratch;
pub mod text;
pub mod walk;

pub use attributes::{FileAttributes, Wanted};
pub use content::FileContent;
pub use converge_contract::paths;
pub use labels::Labels;
pub use managed::{Changes, Found, Look, ManagedFile};
pub use mode::Mode;
pub use scratch::Scratch;
