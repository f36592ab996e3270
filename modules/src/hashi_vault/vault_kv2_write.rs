use converge_lang::json;

use super::client::Call;
use super::{Access, Client, Location};
use crate::prelude::*;
use converge_contract::Diff;

/// Writes a secret to a KV engine of version 2 in HashiCorp Vault, from the host.
#[derive(Params)]
#[module(
    name = "community.hashi_vault.vault_kv2_write",
    group = "community.hashi_vault.vault",
    returns("raw")
)]
#[module(domain = &domains::SECRETS, returns_secrets, on_router = OnRouter::Controller)]
pub struct VaultKv2Write {
    /// The secret's path within the engine.
    path: String,
    /// All of the secret's fields.
    #[param(required, secret)]
    data: Map,
    /// Where the engine is mounted.
    #[param(default = "secret")]
    engine_mount_point: String,
    /// Write only over this version; 0 means that there must be none.
    cas: Option<u64>,
    /// Write only if the secret differs. Otherwise every run makes a version, and reports a change.
    read_before_write: bool,
    #[param(flatten)]
    access: Access,
}

impl Module for VaultKv2Write {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let client = Client::new(&task.host, &self.access, task.warnings()).await?;
        let location = Location::in_kv2(&self.engine_mount_point, &self.path, None);
        let mut effect = Effect::unknown(format!("writes `{}` in Vault", location.path));
        if self.read_before_write {
            let found = client.find(&location).await?;
            let current =
                found.as_ref().and_then(|answer| answer.get("data")?.get("data")?.as_map());
            if current
                .is_some_and(|current| is_same(&current.clone().into(), &self.data.clone().into()))
            {
                return Ok(Outcome::default().into());
            }
            effect = difference(&location, current.unwrap_or(&Map::new()), &self.data);
        }
        let mut body = map! { "data" => self.data };
        body.set("options", self.cas.map(|version| map! { "cas" => version }).unwrap_or_default());
        let mut plan = Plan::new(Outcome::default().changed(true));
        let write = Step::opaque(|_, outcome| async move {
            Ok(outcome.with("raw", client.write(&Call::write(&location, &body)).await?))
        });
        plan.add([effect], write);
        Ok(plan)
    }
}

/// As Vault keeps them: in JSON a date or a key is text, and `1` is not `true`.
fn is_same(a: &Value, b: &Value) -> bool {
    let style = json::Style { sort_keys: true, ..json::Style::default() };
    let stored = |value| {
        let read_back = json::parse(&json::dump(value, &json::Style::default()));
        json::dump(&read_back.unwrap_or_default(), &style)
    };
    stored(a) == stored(b)
}

/// By the fields' names alone, since a short value cannot be masked.
fn difference(location: &Location, old: &Map, new: &Map) -> Effect {
    let line = |name: &Value, is_kept| {
        format!("{name}: {}\n", if is_kept { "(hidden)" } else { "(hidden, new)" })
    };
    let is_kept = |name, value| old.get(name).is_some_and(|was| is_same(was, value));
    let sorted = |mut lines: Vec<String>| {
        lines.sort();
        lines.concat()
    };
    Effect::Reported(Diff::Text {
        subject: format!("{} in Vault", location.path),
        before: sorted(old.keys().map(|name| line(name, true)).collect()),
        after: sorted(new.iter().map(|(name, value)| line(name, is_kept(name, value))).collect()),
    })
}
