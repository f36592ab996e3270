//! Temporary names beside a file, so that a rename to it is atomic.

use crate::command::operand;
use crate::{Login, Result, random_token};

/// A name says which shell made it, so that one left by a killed shell can be told from one in use.
pub(super) struct Staging {
    pub path: String,
    /// The step that removes what dead shells have left in the folder.
    pub sweep: String,
}

impl Staging {
    pub fn beside(path: &str, extension: &str, login: &Login) -> Result<Self> {
        let folder = path.rfind('/').map_or("./", |slash| &path[..=slash]);
        let (owner, random) = (login.shell_name(), &random_token()?[..8]);
        let path = format!("{folder}.converge-{owner}-{random}.{extension}");
        Ok(Self { path, sweep: format!("_cv_sweep {} {owner}", operand(folder)) })
    }
}
