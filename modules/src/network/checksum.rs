//! The `checksum` of `get_url`: `ALGORITHM:DIGITS`, or `ALGORITHM:URL` of a list.

use converge_host::Reader;
use converge_host::read::Algorithm;
use converge_lang::utf8;

use super::{HttpOptions, download, is_url, masked};
use crate::files::paths;
use crate::prelude::*;

pub struct Checksum {
    pub algorithm: Algorithm,
    pub digits: String,
}

impl Checksum {
    /// `file_name` is what to look for in a list.
    pub async fn resolve(
        written: &str,
        file_name: &str,
        host: &Reader,
        options: &HttpOptions,
    ) -> Result<Self> {
        let (name, value) = written.split_once(':').ok_or_else(|| {
            Failure::new("The checksum parameter has to be in format <algorithm>:<checksum>")
        })?;
        let algorithm = algorithm(name)?;
        let mut digits = value.to_owned();
        if is_url(value) {
            let list = download(host, value, options.clone()).await?.bytes()?;
            digits = find(&utf8::decode(&list), file_name).ok_or_else(|| {
                Failure::new(format!(
                    "Unable to find a checksum for file '{file_name}' in '{}'",
                    masked(value)
                ))
            })?;
        }
        digits.retain(char::is_alphanumeric);
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(Failure::new("The checksum format is invalid"));
        }
        Ok(Self { algorithm, digits: digits.to_lowercase() })
    }
}

fn algorithm(name: &str) -> Result<Algorithm> {
    Ok(match name {
        "md5" => Algorithm::Md5,
        "sha1" => Algorithm::Sha1,
        "sha224" => Algorithm::Sha224,
        "sha256" => Algorithm::Sha256,
        "sha384" => Algorithm::Sha384,
        "sha512" => Algorithm::Sha512,
        _ => {
            let known = "md5, sha1, sha224, sha256, sha384 or sha512";
            return Err(Failure::new(format!(
                "the checksum's algorithm must be {known}, not `{name}`"
            )));
        }
    })
}

/// Reads GNU's `DIGITS  NAME`, BSD's `SHA256 (NAME) = DIGITS`, or digits that stand alone.
fn find(list: &str, file_name: &str) -> Option<String> {
    if !list.trim().contains(char::is_whitespace) {
        return Some(list.trim().to_owned());
    }
    let entries: Vec<_> = list.lines().filter_map(entry).collect();
    let exact = entries.iter().find(|(_, name)| *name == file_name);
    let below = || entries.iter().find(|(_, name)| paths::name(name) == file_name);
    exact.or_else(below).map(|(digits, _)| (*digits).to_owned())
}

fn entry(line: &str) -> Option<(&str, &str)> {
    let (first, rest) = line.trim().split_once([' ', '\t'])?;
    let bsd = rest.strip_prefix('(').and_then(|rest| rest.rsplit_once(") = "));
    let (name, digits) = bsd.unwrap_or((rest, first));
    Some((digits, name.trim_start_matches([' ', '*']).trim_start_matches("./")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_found_in_every_kind_of_list() {
        for list in
            ["ab\n", "00  ff\nab  f\n", "ab *./f\n", "00  x/f\nab  f", "SHA256 (f) = ab\r\n"]
        {
            assert_eq!(find(list, "f").as_deref(), Some("ab"), "{list}");
        }
        assert_eq!(find("ab  g\n", "f"), None);
    }
}
