//! A request after which the connection carries a program's input and output.

use converge_host::Writer;

use super::api::reply;
use super::{Docker, Request, wire};
use crate::prelude::*;

/// DOCKER...: sends `$REQUEST`, and then its own input. That waits for the engine's consent: the
/// engine drops what comes earlier, and after a refusal would read it as another request.
const ATTACH: &str = r#"folder=$(_cv_scratch) || exit
mkfifo "$folder/status" && command exec 3<>"$folder/status"
made=$?
rm -rf "$folder"
[ $made -eq 0 ] || exit 1
command -v "$1" >/dev/null || { echo "$1: not found" >&2; exit 127; }
{
    printf %s "$REQUEST"
    read -r _ status _ <&3
    [ "$status" != 101 ] || cat
} | "$@" system dial-stdio | {
    IFS= read -r line
    printf '%s\n' "$line" >&3
    [ -n "$line" ] && printf '%s\n' "$line" && cat
}"#;

const SWITCHING_PROTOCOLS: u16 = 101;

impl Docker {
    /// Returns the program's standard output and error, once it has closed them. The request
    /// travels in the environment, so it must hold no secret.
    pub async fn attach(
        &self,
        host: &Writer,
        request: &Request,
        input: &str,
        action: &str,
    ) -> Result<[Vec<u8>; 2]> {
        let request = request.encode_as_upgrade(self.api_version.as_deref());
        let command = self.command::<&str>([]).env("REQUEST", request).stdin_text(input);
        let response = reply(&host.run(command.through_script(ATTACH)).await?)?;
        if response.status != SWITCHING_PROTOCOLS {
            return Err(Failure::new(format!("cannot {action}: {}", response.complaint())));
        }
        Ok(wire::streams(&response.body))
    }
}
