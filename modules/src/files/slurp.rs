//! The `slurp` module.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use converge_host::HostError;
use converge_host::read::{Attempt, Content};

use crate::prelude::*;

/// Returns a file's content.
#[derive(Params)]
#[module(name = "ansible.builtin.slurp", returns("content", "encoding", "source"))]
#[module(foreseeable, only_reads)]
pub struct Slurp {
    /// The file on the host.
    #[param(alias = "path")]
    src: HostPath,
    /// Return it as base64, and not as text.
    #[param(default = "true")]
    armor: bool,
}

impl Module for Slurp {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let failure = |problem: &str| Failure::new(format!("{problem}: {}", self.src));
        let bytes = match task.host.read(Attempt(Content(self.src.to_string()))).await? {
            Ok(bytes) => bytes.ok_or_else(|| failure("File not found"))?,
            Err(HostError::Failed(why)) if why.ends_with("Is a directory") => {
                return Err(failure("Source is a directory and must be a file"));
            }
            Err(HostError::Failed(why)) if why.ends_with("Permission denied") => {
                return Err(failure("File is not readable"));
            }
            Err(error) => return Err(error.into()),
        };
        let (content, encoding) = match self.armor {
            true => (BASE64_STANDARD.encode(bytes).into(), "base64"),
            false => (Value::from_bytes(bytes), "utf-8"),
        };
        Ok(Outcome::new(
            map! { "content" => content, "source" => &*self.src, "encoding" => encoding },
        )
        .into())
    }
}
