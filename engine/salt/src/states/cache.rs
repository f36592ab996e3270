//! Files that a state needs on the host, such as archives and packages.

use converge_contract::Result;
use converge_lang::{Map, map};
use sha2::{Digest, Sha256};

use super::Work;
use super::file::{Place, Source};

const FOLDER: &str = "~/.cache/converge/salt";

pub struct Cached {
    pub path: String,
    /// Whether it has just been fetched.
    pub is_new: bool,
}

/// The file on the host, or `None` in a dry run that would have to fetch it.
pub fn on_host(work: &Work, source: &Source, checksum: Option<String>) -> Result<Option<Cached>> {
    provide(work, source, map! { "checksum" => checksum })
}

/// The same for one that may have changed on the web since it was fetched.
pub fn fresh(work: &Work, source: &Source) -> Result<Option<Cached>> {
    try_download(work, &source.url)?;
    provide(work, source, map! { "force" => true })
}

/// Salt's dry run fetches what it would need from the web, and fails if it cannot.
pub fn try_download(work: &Work, url: &str) -> Result<()> {
    // For a folder the module has to ask the server, even to plan.
    let arguments =
        map! { "url" => url, "dest" => "/", "validate_certs" => work.step.get("verify_ssl") };
    if work.is_test { work.predict("get_url", arguments).map(drop) } else { Ok(()) }
}

fn provide(work: &Work, source: &Source, mut download: Map) -> Result<Option<Cached>> {
    let name =
        source.url.split('?').next().and_then(|url| url.rsplit('/').next()).unwrap_or_default();
    let dest = format!("{FOLDER}/{}-{name}", hex::encode(&Sha256::digest(&source.url)[..8]));
    let (module, arguments) = match &source.place {
        Place::Host(path) => return Ok(Some(Cached { path: path.clone(), is_new: false })),
        Place::Served(path, _) => {
            ("copy", map! { "src" => &*path.to_string_lossy(), "dest" => dest, "decrypt" => false })
        }
        Place::Web => {
            download.extend(map! { "url" => &source.url, "dest" => dest, "validate_certs" => work.step.get("verify_ssl") });
            ("get_url", download)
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
        .map(|path| Cached { path: path.to_string(), is_new: result.changed })
        .filter(|_| !(work.is_test && result.changed)))
}
