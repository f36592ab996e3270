//! Grains: what the host shows of itself, under Salt's names, and then what somebody wrote down.

mod distribution;
mod hardware;
mod network;
mod survey;
mod system;

use converge_host::read::Content;
use converge_lang::source::decode;
use converge_lang::{Diagnostic, Map, Result, SourceFile, Value, map, yaml};
use sha2::{Digest, Sha256};

use self::survey::{Part, Survey};
use super::{Identity, Minion};
use crate::{data, python};

/// The Salt whose behaviour is followed.
pub const VERSION: [u32; 2] = [3008, 4];

const PARTS: [Part; 4] = [network::PART, system::PART, distribution::PART, hardware::PART];

impl Minion {
    pub fn load_grains(&mut self, identity: &Identity) -> Result<()> {
        let salt = self.salt.clone();
        let (settings, file) = (&salt.settings, |name| Content(salt.settings.host_file(name)));
        let (written, saved_id, found) =
            self.read((file("grains"), file("minion_id"), Survey::query(&PARTS)))?;
        let survey = Survey::new(&PARTS, found);
        let mut grains: Map = PARTS.iter().flat_map(|part| (part.grains)(&survey)).collect();
        grains.extend(of_salt(settings.values.get("master")));

        let mut written =
            parse_written(&settings.host_file("grains"), &written.unwrap_or_default())?;
        written.extend(identity.grains.clone());
        let saved_id = String::from_utf8_lossy(&saved_id.unwrap_or_default()).trim().to_owned();
        if settings.is_local {
            written.extend(settings.values.get("grains").map(data::flattened).unwrap_or_default());
            let own_name = written.get("fqdn").or(grains.get("fqdn")).map(Value::to_string);
            let given = settings.text("id").or(Some(saved_id).filter(|id| !id.is_empty()));
            self.id = given.or(own_name).unwrap_or_default();
        } else if !saved_id.is_empty() && saved_id != self.id {
            self.warn_of_other_id(&saved_id);
        }
        written.set("id", &self.id);
        grains.extend(map! { "id" => &self.id, "server_id" => server_id(&self.id) });
        if settings.values.flag("enable_fqdns_grains") {
            grains.set("fqdns", self.reverse_names()?);
        }

        self.grains = grains.clone().into();
        grains.extend(python::grains(self)?);
        grains.extend(written);
        self.grains = grains.into();
        Ok(())
    }

    /// A pull there chooses states by that id, and would undo what a push does under this one.
    fn warn_of_other_id(&self, saved: &str) {
        let message =
            format!("`{}` calls itself `{}` in /etc/salt/minion_id", self.id, saved.escape_debug());
        let hint = format!(
            "top files and the pillar are matched against `{}` here, and against its own id when it pulls",
            self.id
        );
        self.salt.warnings().warn(Diagnostic::invalid(message).hint(hint));
    }
}

/// The content of a host's file `grains`.
pub(crate) fn parse_written(path: &str, content: &[u8]) -> Result<Map> {
    let written = yaml::parse_salt(&SourceFile::new(path, decode(path.as_ref(), content)?))?;
    Ok(written.expect_map("the grains")?.unrendered())
}

/// Trees choose packages and syntax by these, so they are those of an installed Salt.
fn of_salt(master: Option<&Value>) -> Map {
    let python: Vec<Value> = vec![3.into(), 12.into(), 0.into(), "final".into(), 0.into()];
    map! {
        "master" => master.cloned().unwrap_or("salt".into()),
        "saltversion" => format!("{}.{}", VERSION[0], VERSION[1]), "saltversioninfo" => VERSION.to_vec(),
        "pythonversion" => python, "pythonexecutable" => "/usr/bin/python3",
        "package" => Value::Null, "ca_truststore" => "certifi",
    }
}

/// The last 31 bits of the id's SHA-256.
fn server_id(id: &str) -> u32 {
    u32::from_be_bytes(Sha256::digest(id).last_chunk().copied().unwrap_or_default()) << 1 >> 1
}
