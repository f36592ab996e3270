use converge_host::read::Content;
use converge_host::{Command, Reader};

use super::Presence;
use super::openpgp::{self, Key, Keys, tail};
use crate::network::{HttpOptions, download, is_url};
use crate::prelude::*;

/// rpm reads a key only from a file.
const IMPORT: &str = r#"folder=$(_cv_scratch) || exit
cat >"$folder/key" && rpm --import "$folder/key"
status=$?
rm -rf -- "$folder"
exit $status"#;

/// Adds or removes a key that rpm trusts. It needs gpg on the host.
#[derive(Params)]
#[module(name = "ansible.builtin.rpm_key")]
#[module(domain = &domains::PACKAGES)]
pub struct RpmKey {
    /// A URL, a file on the host, or the id or fingerprint of a key that rpm has.
    key: String,
    /// Whether rpm should trust it.
    #[param(default = "present")]
    state: Presence,
    /// Import it only if it has one of these fingerprints.
    fingerprint: Vec<String>,
    /// Check the certificate of the server that has the key.
    #[param(default = "true")]
    validate_certs: bool,
}

impl Module for RpmKey {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let id = openpgp::key_id(&self.key);
        let material = if id.is_none() { Some(self.material(&task.host).await?) } else { None };
        let (trusted, offered) =
            task.host.read((Keys::OfRpm, material.clone().map(Keys::In))).await?;
        let offered = offered.unwrap_or_default();
        let primary =
            offered.iter().filter(|key| key.is_primary).map(|key| key.fingerprint.clone());
        let wants = self.state == Presence::Present;
        let find =
            |id: &str| trusted.iter().find(|key| key.fingerprint.ends_with(id) || key.id == id);
        let wrong: Vec<_> =
            id.into_iter().chain(primary).filter(|id| find(id).is_some() != wants).collect();

        let mut plan = Plan::new(Outcome::default().changed(!wrong.is_empty()));
        if !wants {
            for key in wrong.iter().filter_map(|id| find(id)) {
                let package = format!("gpg-pubkey-{}", tail(&key.id, 8).to_lowercase());
                let erase = Command::new(["rpm", "--erase", "--allmatches", &package]);
                plan.run([openpgp::trust_change(&key.fingerprint, false)], erase);
            }
        } else if !wrong.is_empty() {
            let material = material
                .ok_or_else(|| Failure::new("When importing a key, a valid file must be given"))?;
            self.verify(&offered)?;
            let import = Run::required(Command::script(IMPORT).stdin(material), "import the key");
            plan.add(wrong.iter().map(|id| openpgp::trust_change(id, true)), import);
        }
        Ok(plan)
    }
}

impl RpmKey {
    async fn material(&self, host: &Reader) -> Result<Vec<u8>> {
        if is_url(&self.key) {
            let options = HttpOptions::default().validate_certs(self.validate_certs);
            return download(host, &self.key, options).await?.bytes();
        }
        let content = host.read(Content(self.key.clone())).await?;
        content.ok_or_else(|| Failure::new(format!("Not a valid key {}", self.key)))
    }

    fn verify(&self, offered: &[Key]) -> Result<()> {
        let is_offered = |text: &String| {
            offered.iter().any(|key| Some(&key.fingerprint) == openpgp::key_id(text).as_ref())
        };
        let mut named = self.fingerprint.iter().filter(|text| !text.is_empty()).peekable();
        if named.peek().is_none() || named.any(is_offered) {
            return Ok(());
        }
        let found: Vec<_> = offered.iter().map(|key| &*key.fingerprint).collect();
        Err(Failure::new(format!(
            "The specified fingerprint, '{}', does not match any key fingerprints in '{}'",
            self.fingerprint.join(", "),
            found.join(", ")
        )))
    }
}
