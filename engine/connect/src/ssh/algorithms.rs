//! Which algorithms are offered to a host, fastest first.

use russh::keys::Algorithm;
use russh::{Preferred, cipher, kex, mac};

use super::pattern;

/// One kind of algorithm: those offered by default, and those offered only on request.
struct Family {
    keyword: &'static str,
    usual: &'static str,
    legacy: &'static str,
}

const CIPHERS: Family = Family {
    keyword: "Ciphers",
    // AES-GCM moves twice as much as ChaCha20 on a processor with AES instructions.
    usual: "aes256-gcm@openssh.com aes128-gcm@openssh.com chacha20-poly1305@openssh.com \
            aes256-ctr aes192-ctr aes128-ctr",
    legacy: "",
};
const KEY_EXCHANGES: Family = Family {
    keyword: "KexAlgorithms",
    usual: "mlkem768x25519-sha256 curve25519-sha256 curve25519-sha256@libssh.org \
            ecdh-sha2-nistp256 ecdh-sha2-nistp384 ecdh-sha2-nistp521 \
            diffie-hellman-group-exchange-sha256 diffie-hellman-group16-sha512 \
            diffie-hellman-group18-sha512 diffie-hellman-group14-sha256",
    legacy: "diffie-hellman-group14-sha1 diffie-hellman-group-exchange-sha1 \
             diffie-hellman-group1-sha1",
};
const MACS: Family = Family {
    keyword: "MACs",
    usual: "hmac-sha2-256-etm@openssh.com hmac-sha2-512-etm@openssh.com hmac-sha2-256 hmac-sha2-512",
    legacy: "hmac-sha1-etm@openssh.com hmac-sha1",
};
const HOST_KEYS: Family = Family {
    keyword: "HostKeyAlgorithms",
    usual: "ssh-ed25519 ecdsa-sha2-nistp256 ecdsa-sha2-nistp384 ecdsa-sha2-nistp521 \
            rsa-sha2-512 rsa-sha2-256",
    legacy: "ssh-rsa",
};

/// Announced among the key exchanges. The second defends against the Terrapin attack.
const EXTENSIONS: [kex::Name; 2] =
    [kex::EXTENSION_SUPPORT_AS_CLIENT, kex::EXTENSION_OPENSSH_STRICT_KEX_AS_CLIENT];

/// Whether a list such as `a,b*`, `+a` or `-b` allows the algorithm.
pub(super) fn allows(list: Option<&str>, name: &str, is_usual: bool) -> bool {
    let Some(list) = list else { return is_usual };
    let is_named = pattern::list_matches(list.trim_start_matches(['+', '^', '-']).split(','), name);
    match list.chars().next() {
        Some('+' | '^') => is_usual || is_named,
        Some('-') => is_usual && !is_named,
        _ => is_named,
    }
}

/// The offer that the user's lists leave. `list` gives the value of a keyword.
pub(super) fn offer<'a>(list: impl Fn(&str) -> Option<&'a str>) -> Result<Preferred, String> {
    let mut exchanges = KEY_EXCHANGES.choose(&list, |name| kex::Name::try_from(name).ok())?;
    exchanges.extend(EXTENSIONS);
    Ok(Preferred {
        kex: exchanges.into(),
        cipher: CIPHERS.choose(&list, |name| cipher::Name::try_from(name).ok())?.into(),
        mac: MACS.choose(&list, |name| mac::Name::try_from(name).ok())?.into(),
        key: HOST_KEYS.choose(&list, |name| Algorithm::new(name).ok())?.into(),
        ..Preferred::DEFAULT
    })
}

impl Family {
    fn choose<'a, T>(
        &self,
        list: impl Fn(&str) -> Option<&'a str>,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Vec<T>, String> {
        let Self { keyword, usual, legacy } = self;
        let list = list(keyword);
        let names = usual.split_whitespace().filter(|name| allows(list, name, true));
        let names = names.chain(legacy.split_whitespace().filter(|name| allows(list, name, false)));
        let chosen: Vec<T> = names.filter_map(parse).collect();
        if chosen.is_empty() {
            return Err(format!("the SSH option {keyword} leaves none of these: {usual} {legacy}"));
        }
        Ok(chosen)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exchanges(list: &str) -> Vec<String> {
        let offer = offer(|keyword| (keyword == "KexAlgorithms").then_some(list)).unwrap();
        offer.kex.iter().map(|name| name.as_ref().to_owned()).collect()
    }

    #[test]
    fn every_listed_algorithm_is_built_in() {
        let all = offer(|_| Some("*")).unwrap();
        let count = |family: Family| {
            format!("{} {}", family.usual, family.legacy).split_whitespace().count()
        };
        assert_eq!(all.kex.len(), count(KEY_EXCHANGES) + EXTENSIONS.len());
        assert_eq!(all.cipher.len(), count(CIPHERS));
        assert_eq!(all.mac.len(), count(MACS));
        assert_eq!(all.key.len(), count(HOST_KEYS));
    }

    #[test]
    fn lists_add_remove_and_replace() {
        let old = "diffie-hellman-group14-sha1".to_owned();
        assert!(!exchanges("-ecdh-*").iter().any(|name| name.starts_with("ecdh") || *name == old));
        assert!(exchanges(&format!("+{old}")).contains(&old));
        assert_eq!(exchanges(&old), [&old, "ext-info-c", "kex-strict-c-v00@openssh.com"]);
        assert!(offer(|_| Some("rot13")).unwrap_err().contains("KexAlgorithms leaves none"));
    }
}
