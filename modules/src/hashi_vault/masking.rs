//! Which parts of Vault's answers are secrets.

use converge_lang::secrets;

use super::Location;
use crate::prelude::*;

/// Whether the path describes Vault itself. Masking its words, such as `read` and a role's name,
/// would garble the rest of the output. Vault does not give back the secrets that are written there.
pub(super) fn is_configuration(location: &Location) -> bool {
    matches!(
        location.path.split('/').collect::<Vec<_>>()[..],
        ["sys", "auth" | "mounts" | "health" | "leader" | "seal-status" | "policy", ..]
            | ["sys", "policies", "acl", ..]
            | ["auth", _, "config"]
            | ["auth", _, "role" | "roles", _]
    )
}

pub(super) fn hide_answer(location: &Location, answer: &Value) {
    for (part, token) in [("auth", "client_token"), ("wrap_info", "token")] {
        if let Some(token) = answer.get(part).and_then(|part| part.get(token)) {
            secrets::hide_value(token);
        }
    }
    let Some(data) = answer.get("data").filter(|_| !is_configuration(location)) else { return };
    let has_version = |metadata: &Value| metadata.get("version").is_some();
    let is_kv2 = data.get("metadata").is_some_and(has_version)
        && data.as_map().is_some_and(|d| d.len() == 2);
    secrets::hide_value(data.get("data").filter(|_| is_kv2).unwrap_or(data));
}
