//! Grains: what the host shows of itself, under Salt's names, and then what somebody wrote down.

mod distribution;
mod hardware;
mod network;
mod survey;
mod system;

use converge_host::read::Content;
use converge_lang::{Map, Result, SourceFile, Value, map, yaml};
use sha2::{Digest, Sha256};

use self::survey::{Part, Survey};
use super::{Identity, Minion};
use crate::data;

/// The Salt whose behaviour is followed.
pub const VERSION: [u32; 2] = [3008, 4];

const PARTS: [Part; 4] = [network::PART, system::PART, distribution::PART, hardware::PART];

impl Minion {
    pub fn load_grains(&mut self, identity: &Identity) -> Result<()> {
        let settings = &self.salt.settings;
        let folder = if settings.is_local { &*settings.folder } else { "/etc/salt".as_ref() };
        let path = |name| {
            std::path::absolute(folder.join(name))
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned()
        };
        let saved_id = settings.is_local.then(|| Content(path("minion_id")));
        let (written, saved_id, found) =
            self.read((Content(path("grains")), saved_id, Survey::query(&PARTS)))?;
        let survey = Survey::new(&PARTS, found);
        let mut grains: Map = PARTS.iter().flat_map(|part| (part.grains)(&survey)).collect();
        grains.extend(of_salt(settings.values.get("master")));

        let text = String::from_utf8_lossy(&written.unwrap_or_default()).into_owned();
        let written = yaml::parse_salt(&SourceFile::new(path("grains"), text))?;
        grains.extend(written.expect_map("the grains")?.unrendered());
        grains.extend(identity.grains.clone());
        if settings.is_local {
            grains.extend(settings.values.get("grains").map(data::flattened).unwrap_or_default());
            let saved =
                saved_id.flatten().map(|bytes| String::from_utf8_lossy(&bytes).trim().to_owned());
            let given = settings.text("id").or(saved.filter(|id| !id.is_empty()));
            self.id = given.or(grains.get("fqdn").map(Value::to_string)).unwrap_or_default();
        }
        grains.set("id", &self.id);
        grains.entry("server_id".into()).or_insert(server_id(&self.id).into());
        if settings.values.flag("enable_fqdns_grains") {
            grains.set("fqdns", self.reverse_names()?);
        }
        self.grains = grains.into();
        Ok(())
    }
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
