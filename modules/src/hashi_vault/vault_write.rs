use converge_lang::secrets;

use super::client::Call;
use super::{Access, Client, Location, masking};
use crate::prelude::*;
use converge_contract::Diff;

/// Writes to any path of HashiCorp Vault, from the host. It always reports a change.
#[derive(Params)]
#[module(
    name = "community.hashi_vault.vault_write",
    group = "community.hashi_vault.vault",
    returns("data")
)]
#[module(domain = &domains::SECRETS, returns_secrets, on_router = OnRouter::Controller)]
pub struct VaultWrite {
    /// The path after `/v1/`.
    path: String,
    /// The body of the request.
    data: Map,
    /// Get a token that unwraps the answer, valid for this long, such as `15m`.
    wrap_ttl: Option<String>,
    #[param(flatten)]
    access: Access,
}

/// How the names of the secret fields of Vault's own configuration end.
const SECRET_FIELDS: [&str; 8] =
    ["secret", "pass", "password", "_key", "token", "jwt", "credentials", "gsuite_service_account"];

impl Module for VaultWrite {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let location = Location::new(&self.path);
        let is_configuration = masking::is_configuration(&location);
        // The JWT backend's `provider_config` has secrets too.
        let nested = self.data.get("provider_config").and_then(Value::as_map).into_iter().flatten();
        for (name, value) in self.data.iter().chain(nested) {
            if !is_configuration || SECRET_FIELDS.iter().any(|end| name.to_string().ends_with(end))
            {
                secrets::hide_value(value);
            }
        }
        let client = Client::new(&task.host, &self.access, task.warnings()).await?;
        let mut effects = vec![Effect::unknown(format!("writes `{}` in Vault", location.path))];
        if is_configuration && task.wants_diff {
            // The right to write does not include the right to read.
            let found = client.find(&location).await.ok();
            effects.extend(found.map(|found| self.difference(found.as_ref())));
        }
        let mut plan = Plan::new(Outcome::default().with("data", Map::new()).changed(true));
        let write = Step::opaque(|_, outcome| async move {
            let call =
                Call { wrap_ttl: self.wrap_ttl.as_deref(), ..Call::write(&location, &self.data) };
            Ok(outcome.with("data", client.write(&call).await?))
        });
        plan.add(effects, write);
        Ok(plan)
    }
}

impl VaultWrite {
    fn difference(&self, found: Option<&Value>) -> Effect {
        let current = found.and_then(|answer| answer.get("data")?.as_map());
        let line =
            |name: &Value, value: &Value| format!("{name}: {}\n", value.to_string().trim_end());
        let before = self.data.keys().filter_map(|name| Some(line(name, current?.get(name)?)));
        Effect::Reported(Diff::Text {
            subject: format!("{} in Vault", self.path),
            before: before.collect(),
            after: self.data.iter().map(|(name, value)| line(name, value)).collect(),
        })
    }
}
