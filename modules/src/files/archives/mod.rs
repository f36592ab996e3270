//! Packing and unpacking, with the host's own `tar`, `zip` and `unzip`.

mod archive;
mod sources;
mod survey;
mod unarchive;

pub use archive::Archive;
pub use unarchive::Unarchive;
