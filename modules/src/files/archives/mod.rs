//! Packing and unpacking, with the host's own `tar`, `zip` and `unzip`.

mod archive;
mod sources;
mod survey;
mod unarchive;

pub use archive::Archive;
pub use unarchive::Unarchive;

use converge_host::Writer;
use converge_host::write::{FileAction, FileChange};

use super::common::paths;
use crate::prelude::*;

/// A name in the folder that nobody can guess.
fn scratch_path(folder: &str) -> Result<String> {
    Ok(paths::join(folder, &format!(".converge-{}", converge_host::random_token()?)))
}

async fn remove(host: &Writer, path: &str) -> Result<()> {
    let change = FileChange::new(path.into(), None, FileAction::Remove);
    Ok(host.change_files(&[change]).await?)
}
