//! The OpenPGP keys that sign packages, as the host's gpg reads them.

use converge_host::read::ProbeQuery;
use converge_host::{Command, Output, Result};

use crate::prelude::{Effect, Map};
use converge_contract::Subject;

/// Shell source that lists the keys in `"$@"`, or in its input. gpg gets a home that is thrown away.
macro_rules! show_keys {
    () => {
        r#"
command -v gpg >/dev/null || { echo 'gpg is not installed; it is in the package gnupg' >&2; exit 127; }
home=$(_cv_scratch) || exit
trap 'rm -rf "$home"' EXIT
gpg --homedir "$home" --batch --no-autostart --with-colons --import-options show-only --import -- "$@""#
    };
}

const IN_APT: &str = concat!(
    r#"[ $# -gt 0 ] || set -- /etc/apt/trusted.gpg /etc/apt/trusted.gpg.d/*.gpg /etc/apt/trusted.gpg.d/*.asc
for file do shift; [ ! -s "$file" ] || set -- "$@" "$file"; done
[ $# -gt 0 ] || exit 0"#,
    show_keys!()
);

const IN_RPM: &str = concat!(
    r#"keys=$(rpm -qa gpg-pubkey --qf '%{description}\n') || exit
[ -n "$keys" ] || exit 0
printf '%s\n' "$keys" | ("#,
    show_keys!(),
    ")"
);

/// The keys and subkeys in one place.
pub enum Keys {
    In(Vec<u8>),
    /// The one keyring, or all that apt trusts for every repository.
    OfApt(Option<String>),
    OfRpm,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    /// In capitals.
    pub fingerprint: String,
    /// Its long id.
    pub id: String,
    pub is_primary: bool,
    pub is_expired: bool,
}

impl ProbeQuery for Keys {
    type Answer = Vec<Key>;

    fn command(&self) -> Command {
        match self {
            Self::In(bytes) => Command::script(show_keys!()).stdin(bytes.clone()),
            Self::OfApt(keyring) => Command::script(IN_APT).args(keyring),
            Self::OfRpm => Command::script(IN_RPM),
        }
    }

    fn parse(&self, output: &Output) -> Result<Vec<Key>> {
        let text = output.stdout_text();
        let records: Vec<Vec<_>> = text.lines().map(|line| line.split(':').collect()).collect();
        let key = |pair: &[Vec<&str>]| {
            let [key, fingerprint] = pair else { return None };
            let [kind @ ("pub" | "sub"), validity, _, _, id, ..] = key[..] else { return None };
            Some(Key {
                fingerprint: (*fingerprint.get(9)?).into(),
                id: id.into(),
                is_primary: kind == "pub",
                is_expired: validity == "e",
            })
        };
        let keys: Vec<_> = records.windows(2).filter_map(key).collect();
        // One damaged keyring must not hide the others.
        if keys.is_empty() {
            output.require("read the OpenPGP keys")?;
        }
        Ok(keys)
    }
}

/// An id or fingerprint in capitals and without `0x` or spaces, if that is what the text is.
pub fn key_id(text: &str) -> Option<String> {
    let id = text.replace(' ', "").to_uppercase();
    let id = id.strip_prefix("0X").unwrap_or(&id);
    let is_id = (id.len() == 8 || id.len() >= 16) && id.bytes().all(|b| b.is_ascii_hexdigit());
    is_id.then(|| id.into())
}

/// The last digits of an id.
pub fn tail(id: &str, digits: usize) -> &str {
    id.get(id.len().saturating_sub(digits)..).unwrap_or(id)
}

pub fn trust_change(id: &str, is_added: bool) -> Effect {
    let (before, after) = ((!is_added).then(Map::new), is_added.then(Map::new));
    Effect::state(Subject::Other("signing key"), id, before, after)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::printed;

    #[test]
    fn pairs_keys_with_their_fingerprints() {
        let output = printed(
            "pub:e:255:22:AB:1:\nfpr:::::::::00AB:\nuid:e:\nsub:-:255:18:CD:1:\nfpr:::::::::00CD:\n",
        );
        let keys = Keys::OfApt(None).parse(&output).unwrap();
        let seen: Vec<_> =
            keys.iter().map(|k| (&*k.fingerprint, k.is_primary, k.is_expired)).collect();
        assert_eq!(seen, [("00AB", true, true), ("00CD", false, false)]);
    }

    #[test]
    fn knows_an_id() {
        assert_eq!(key_id("0x0251 c84e").unwrap(), "0251C84E");
        assert_eq!(key_id("0251C84E0"), None);
        assert_eq!(key_id("/etc/key"), None);
    }
}
