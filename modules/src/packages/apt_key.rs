use converge_host::read::Content;
use converge_host::{Command, Reader};

use super::Presence;
use super::openpgp::{self, Key, Keys, tail};
use crate::network::{HttpOptions, download};
use crate::prelude::*;

/// Adds or removes a key that apt trusts. It needs `apt-key`, which Debian 13 no longer has;
/// `deb822_repository` does not.
#[derive(Params, Clone)]
#[module(
    name = "ansible.builtin.apt_key",
    returns("after", "before", "fp", "id", "key_id", "short_id"),
    stand_in = "`keyserver` is untested"
)]
#[module(prefetchable, has_source)]
#[params(exclusive("data", "file", "keyserver", "url"))]
#[module(domain = &domains::PACKAGES)]
pub struct AptKey {
    /// The key's id or fingerprint. With it, a key that is there is not fetched again.
    id: Option<String>,
    /// The key itself.
    data: Option<String>,
    /// A file on the host that holds the key.
    file: Option<HostPath>,
    /// Where the host can download the key.
    url: Option<String>,
    /// A key server that has the key with this `id`.
    keyserver: Option<String>,
    /// The keyring to change, in place of apt's common one.
    keyring: Option<HostPath>,
    /// Whether apt should trust the key.
    #[param(default = "present")]
    state: Presence,
    /// Check the certificate of the server at `url`.
    #[param(default = "true")]
    validate_certs: bool,
}

impl Module for AptKey {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let given = self.id.clone().filter(|id| !id.is_empty());
        let mut material = if given.is_none() { self.material(&task.host).await? } else { None };
        let (trusted, offered) =
            task.host.read((self.trusted(), material.clone().map(Keys::In))).await?;
        let named = given.or(offered.and_then(|keys| Some(keys.first()?.id.clone())));
        let invalid = || Failure::new("Invalid key_id").with("id", named.clone());
        let id = named.as_deref().and_then(openpgp::key_id).ok_or_else(invalid)?;

        let wants = self.state == Presence::Present;
        let mut plan = Plan::new(Outcome::new(map! {
            "before" => listed(&trusted, &id),
            "fp" => tail(&id, 16),
            "id" => named,
            "key_id" => &id,
            "short_id" => tail(&id, 8),
        }));
        if self.is_in(&trusted, &id) == wants {
            return Ok(plan);
        }
        plan.predicted.changed = true;
        let this = self.clone();
        let effect = openpgp::trust_change(&id, wants);
        let named = id.clone();
        // A dry run downloads no key whose id it knows.
        let change = Step::deferred(move |host, outcome| async move {
            if wants && material.is_none() {
                material = this.material(&host).await?;
            }
            Ok(Plan::new(outcome).with(this.change(&host, &named, material).await?))
        });
        plan.add([effect], change);
        plan.report(move |host, outcome| async move {
            let trusted = host.read(self.trusted()).await?;
            let outcome = outcome.with("after", listed(&trusted, &id));
            if self.is_in(&trusted, &id) == wants {
                return Ok(outcome);
            }
            let problem = if wants { "failed to add the key" } else { "the key was not removed" };
            Err(Failure::new(format!(
                "apt-key did not return an error, but {problem} (check that the id is correct and *not* a subkey)"
            ))
            .with_outcome(outcome))
        });
        Ok(plan)
    }
}

/// The valid keys' ids, as long as the one that was asked about.
fn listed(keys: &[Key], like: &str) -> Vec<String> {
    let valid = keys.iter().filter(|key| !key.is_expired);
    valid.map(|key| tail(&key.id, like.len()).into()).collect()
}

impl AptKey {
    fn trusted(&self) -> Keys {
        Keys::OfApt(self.keyring.as_ref().map(|path| path.0.clone()))
    }

    /// An expired key is there to be removed, but is fetched again in case it was extended.
    fn is_in(&self, keys: &[Key], id: &str) -> bool {
        let counts = |key: &&Key| !key.is_expired || self.state == Presence::Absent;
        keys.iter().filter(counts).any(|key| key.id.ends_with(tail(id, 16)))
    }

    async fn material(&self, host: &Reader) -> Result<Option<Vec<u8>>> {
        if let Some(url) = &self.url {
            let options = HttpOptions::default().validate_certs(self.validate_certs);
            return download(host, url, options).await?.bytes().map(Some);
        }
        let Some(file) = &self.file else { return Ok(self.data.clone().map(String::into_bytes)) };
        let missing = || Failure::new(format!("Unable to extract key from '{file}': no such file"));
        host.read(Content(file.0.clone())).await?.ok_or_else(missing).map(Some)
    }

    async fn change(&self, host: &Reader, id: &str, material: Option<Vec<u8>>) -> Result<Run> {
        let apt_key = Command::new(["apt-key"]).option("--keyring", self.keyring.as_ref());
        let command = match (self.state, material, &self.keyserver) {
            (Presence::Absent, ..) => apt_key.args(["del", tail(id, 16)]),
            (_, Some(bytes), _) => apt_key.args(["add", "-"]).stdin(bytes),
            (_, None, Some(server)) => {
                let proxy =
                    host.variable("http_proxy").await?.map(|url| format!("http-proxy={url}"));
                let fetch = apt_key.args(["adv", "--no-tty", "--keyserver", server]);
                fetch.option("--keyserver-options", proxy).args(["--recv", id])
            }
            _ => return Err(Failure::new("give the key as `data`, `file`, `url` or `keyserver`")),
        };
        Ok(Run::required(command.untranslated(), format!("change the key {id}")))
    }
}
