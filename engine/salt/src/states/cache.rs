//! Files that a state needs on the host, such as archives and packages.

use converge_contract::Result;
use converge_lang::{Value, map};
use sha2::{Digest, Sha256};

use super::Work;
use super::file::{Place, Source};

const FOLDER: &str = "~/.cache/converge/salt";

/// The file's path on the host, or `None` in a dry run that would have to fetch it.
pub fn on_host(work: &Work, source: &Source, checksum: Option<String>) -> Result<Option<String>> {
    let name =
        source.url.split('?').next().and_then(|url| url.rsplit('/').next()).unwrap_or_default();
    let dest = format!("{FOLDER}/{}-{name}", hex::encode(&Sha256::digest(&source.url)[..8]));
    let (module, arguments) = match &source.place {
        Place::Host(path) => return Ok(Some(path.clone())),
        Place::Served(path, _) => {
            ("copy", map! { "src" => &*path.to_string_lossy(), "dest" => dest, "decrypt" => false })
        }
        Place::Web => {
            ("get_url", map! { "url" => &source.url, "dest" => dest, "checksum" => checksum })
        }
    };
    let folder = map! { "path" => FOLDER, "state" => "directory", "mode" => "0700" };
    if work.call_aside("file", folder)?.changed && work.is_test {
        return Ok(None);
    }
    let result = work.call_aside(module, arguments)?;
    Ok(result
        .values
        .get("dest")
        .map(Value::to_string)
        .filter(|_| !(work.is_test && result.changed)))
}
