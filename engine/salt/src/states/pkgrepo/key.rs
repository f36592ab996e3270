//! The key that signs an apt repository.

use base64::prelude::*;
use converge_contract::{Failure, Result};
use converge_host::read::{Content, StatOf};
use converge_lang::{Value, map};

use super::entry::Entry;
use crate::states::file::{self, Source};
use crate::states::{Work, cache};

/// Tells whether anything changed. As in Salt, a key is fetched for a line that is new or changed.
pub fn provide(work: &Work, entry: &Entry, is_new: bool) -> Result<bool> {
    let (step, keyring) = (work.step, entry.options.get("signed-by"));
    if let Some(id) = step.text("keyid") {
        let mut arguments = work.pass("keyserver");
        arguments.extend(map! { "id" => id, "keyring" => keyring });
        return Ok(work.call("apt_key", arguments)?.changed);
    }
    if step.get("key_url").or(step.get("key_text")).is_none() {
        return Ok(false);
    }
    let is_missing = work.read(keyring.map(StatOf::target))? == Some(None);
    if !is_new && !is_missing {
        return Ok(false);
    }
    if keyring.is_none() && !step.flag("aptkey", true) {
        return Err(step
            .wrong("name", "a line with `[signed-by=PATH]` if `aptkey` is False")
            .into());
    }
    if work.is_test {
        work.expect_unknown("fetches the repository's key".into());
        return Ok(true);
    }
    let key = fetch(work)?;
    let Some(path) = keyring else {
        return Ok(work.call("apt_key", map! { "data" => Value::from_bytes(key) })?.changed);
    };
    // apt tells the two forms apart by the file's name.
    let content = if path.ends_with(".asc") { key } else { binary(key)? };
    let arguments =
        map! { "dest" => path, "content" => Value::from_bytes(content), "mode" => "0644" };
    Ok(work.call("copy", arguments)?.changed)
}

fn fetch(work: &Work) -> Result<Vec<u8>> {
    let Some(url) = work.step.text("key_url") else {
        return Ok(work.step.required("key_text")?.into_bytes());
    };
    if url.starts_with("salt://") {
        return file::fetch(work, &url);
    }
    let path = cache::on_host(work, &Source::require(work, &[url])?, None)?;
    work.read(path.map(|key| Content(key.path)))?
        .flatten()
        .ok_or_else(|| Failure::new("the key did not arrive"))
}

/// Takes the keys out of their ASCII armour, if they are in it.
fn binary(key: Vec<u8>) -> Result<Vec<u8>> {
    // An OpenPGP packet starts with its top bit set.
    if key.first().is_some_and(|first| first & 0x80 != 0) && str::from_utf8(&key).is_err() {
        return Ok(key);
    }
    let decode = |block: &str| {
        let lines = block.split_once("-----END")?.0.lines().map(str::trim);
        // The others are headers and the checksum.
        let data: String =
            lines.filter(|line| !line.contains(':') && !line.starts_with('=')).collect();
        BASE64_STANDARD.decode(data).ok()
    };
    let text = String::from_utf8_lossy(&key);
    let blocks: Option<Vec<_>> =
        text.split("-----BEGIN PGP PUBLIC KEY BLOCK-----").skip(1).map(decode).collect();
    let keys = blocks.map(|blocks| blocks.concat()).filter(|keys| !keys.is_empty());
    keys.ok_or_else(|| Failure::new("the repository's key is not an OpenPGP public key"))
}

#[cfg(test)]
mod tests {
    use super::binary;

    #[test]
    fn only_keys_come_out_of_armour() {
        let block = "-----BEGIN PGP PUBLIC KEY BLOCK-----\r\nVersion: 1\r\n\r\nmDME\r\nAQ==\r\n=UACE\r\n-----END PGP PUBLIC KEY BLOCK-----\r\n";
        assert_eq!(binary(block.repeat(2).into()).unwrap(), b"\x98\x33\x04\x01".repeat(2));
        assert!(binary(b"<html>Not found</html>".into()).is_err());
        assert!(binary(block[..60].into()).is_err());
    }
}
