//! The `slurp` module.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use converge_host::Cause;
use converge_host::read::ContentOrError;
use converge_lang::secrets;

use crate::prelude::*;
use converge_contract::privacy::Ways;

/// Returns a file's content.
#[derive(Params)]
#[module(name = "ansible.builtin.slurp", returns("content", "encoding", "source"))]
#[module(prefetchable, only_reads)]
#[module(domain = &domains::FILES, on_router = OnRouter::Controller)]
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
        let file = [&*self.src];
        let ways = (!secrets::shows_private_files()).then(|| Ways::to(&file));
        let (content, seen) = task.host.read((ContentOrError(self.src.to_string()), ways)).await?;
        let bytes = content.map_err(|error| match error.cause {
            Cause::NoEntry => failure("File not found"),
            Cause::Denied => failure("File is not readable"),
            _ if error.message.ends_with("Is a directory") => {
                failure("Source is a directory and must be a file")
            }
            _ => failure(&format!("Unable to slurp file ({})", error.message)),
        })?;
        let (content, encoding): (Value, _) = match self.armor {
            true => (BASE64_STANDARD.encode(bytes).into(), "base64"),
            false => (Value::from_bytes(bytes), "utf-8"),
        };
        if let Some(seen) = seen
            && seen.public(&task.host, &file, &[]).await?.is_empty()
        {
            task.host.in_earnest()?;
            secrets::hide_whole(&content.to_string());
        }
        Ok(Outcome::new(
            map! { "content" => content, "source" => &*self.src, "encoding" => encoding },
        )
        .into())
    }
}
