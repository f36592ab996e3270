//! Host keys against known_hosts. The keys, the hashed name and the certificates are ssh-keygen's.

use converge_lang::warnings::LegacyForms;
use proptest::prelude::*;

use super::*;

const KEY: &str =
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGS+DfkKezlnMR57f8cryupkGAIGdAXbbIbetVON9rmr";
const OTHER: &str =
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHwSLtIbS03JcCGwTygn69yCzGs3arbC1d/HT7izEmyO";
const AUTHORITY: &str =
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOD6p7kl4LyC/Ns2+mKf/m+xHR/6PU63pLA57yrFoQJQ";
const ECDSA: &str = "ecdsa-sha2-nistp256 AAAAE2VjZHNhLXNoYTItbmlzdHAyNTYAAAAIbmlzdHAyNTYAAABBBL2weL68mwSYnmp0dPetHmnwhm830aM2SPhMYiZSwRirjxX2usxbdT8RU6FQ2LEtjABnJPHq7Z+XDeos4r/uylY=";
const HASHED_WEB1: &str = "|1|d/e/2bLmuxqWZ0Q8PgzHb6t5y1E=|NCq3bTAaUA/3EP1sD4H0mo/kanA=";

fn trust(host: &str, port: u16, text: &str) -> Trust {
    let mut trust = Trust {
        host: host.into(),
        port,
        known: Vec::new(),
        without_port: Vec::new(),
        strictness: Strictness::Strict,
        is_exempt: false,
        add_to: None,
        hashes: false,
        warnings: Warnings::collected(LegacyForms::Warn).0,
    };
    let names = [(" KEY", KEY), (" OTHER", OTHER), (" CA", AUTHORITY), (" P256", ECDSA)];
    let spell = |text: String, (name, key)| text.replace(name, &format!(" {key}"));
    trust.learn(Path::new("known_hosts"), &names.into_iter().fold(text.into(), spell));
    trust
}

fn key() -> PublicKeyOrCertificate {
    PublicKeyOrCertificate::PublicKey { key: KEY.parse().unwrap(), hash_alg: None }
}

fn outcome(trust: &Trust, shown: &PublicKeyOrCertificate) -> &'static str {
    match trust.judge(shown) {
        Ok(Verdict::Trusted) => "trusted",
        Ok(Verdict::Doubtful) => "doubtful",
        Err(Refusal::Unknown(_)) => "not known",
        Err(Refusal::Final(why)) => {
            ["changed", "revoked"].into_iter().find(|w| why.contains(w)).unwrap()
        }
    }
}

#[test]
fn each_form_of_entry_is_understood() {
    for (port, text, expected) in [
        (22, "", "not known"),
        (22, "web1.lan KEY a comment", "trusted"),
        (22, &format!("  db,WEB1.lan\t{KEY}"), "trusted"),
        (22, &format!("{HASHED_WEB1} KEY"), "trusted"),
        (22, "web?.* KEY", "trusted"),
        (22, "*.lan,!web1.lan KEY", "not known"),
        (22, "#web1.lan,* KEY", "not known"),
        (22, "@future web1.lan KEY", "not known"),
        (22, "web1.lan OTHER", "changed"),
        (22, "web1.lan P256", "changed"),
        (22, "web1.lan ssh-ed25519 damaged", "changed"),
        (22, "web1.lan OTHER\nweb1.lan KEY", "trusted"),
        (22, "web1.lan KEY\n@revoked * KEY", "revoked"),
        (22, "web1.lan KEY\n@revoked * OTHER", "trusted"),
        (22, "@cert-authority * KEY", "not known"),
        (22, "[web1.lan]:2222 KEY", "not known"),
        (2222, "[web1.lan]:2222 KEY", "trusted"),
        (2222, "web1.lan KEY", "trusted"),
        (2222, "web1.lan OTHER", "not known"),
        (2222, "web1.lan KEY\n[web1.lan]:2222 OTHER", "changed"),
    ] {
        assert_eq!(outcome(&trust("web1.lan", port, text), &key()), expected, "{text}");
    }
}

#[test]
fn laxer_settings_still_notice_changed_and_revoked_keys() {
    for (strictness, text, expected) in [
        (Strictness::AcceptNew, "", "trusted"),
        (Strictness::AcceptNew, "web1.lan OTHER", "changed"),
        (Strictness::Off, "web1.lan OTHER", "doubtful"),
        (Strictness::Off, "@revoked * KEY", "revoked"),
    ] {
        let trust = Trust { strictness, ..trust("web1.lan", 22, text) };
        assert_eq!(outcome(&trust, &key()), expected, "{strictness:?} {text}");
    }
}

#[test]
fn a_certificate_must_be_current_for_this_host_and_from_a_known_authority() {
    let good = include_str!("certificates/good.pub");
    for (host, certificate, text, expected) in [
        ("web1.lan", good, "@cert-authority *.lan CA", "trusted"),
        ("web2.lan", good, "@cert-authority *.lan CA", "not known"),
        ("web1.lan", good, "@cert-authority *.lan OTHER", "not known"),
        ("web1.lan", good, "@cert-authority *.lan CA\n@revoked * CA", "revoked"),
        ("web1.lan", include_str!("certificates/expired.pub"), "@cert-authority * CA", "not known"),
        ("web1.lan", include_str!("certificates/user.pub"), "@cert-authority * CA", "not known"),
    ] {
        let shown = PublicKeyOrCertificate::Certificate(certificate.parse().unwrap());
        assert_eq!(outcome(&trust(host, 22, text), &shown), expected, "{host} {text}");
    }
}

#[test]
fn known_kinds_of_key_are_asked_for_first() {
    let first = |text| trust("web1.lan", 22, text).arrange(&Preferred::DEFAULT).key[0].to_string();
    assert_eq!(first(""), "ssh-ed25519");
    assert_eq!(first("web1.lan P256\nother KEY"), "ecdsa-sha2-nistp256");
}

proptest! {
    #![proptest_config(converge_test_support::seeded(64))]

    #[test]
    fn an_accepted_key_is_known_afterwards_for_that_host_only(
        host in "[a-z0-9.:-]{1,12}",
        port in prop_oneof![Just(22u16), any::<u16>()],
        hashes: bool,
    ) {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, "# no final newline").unwrap();
        let add_to = Some(file.path().to_owned());
        let accepting = Trust { strictness: Strictness::AcceptNew, add_to, hashes, ..trust(&host, port, "") };
        accepting.judge(&key()).unwrap();
        let text = fs::read_to_string(&file).unwrap();
        prop_assert_eq!(text.contains("|1|"), hashes);
        prop_assert_eq!(outcome(&trust(&host, port, &text), &key()), "trusted");
        prop_assert_eq!(outcome(&trust(&format!("{host}x"), port, &text), &key()), "not known");
    }

    #[test]
    fn text_without_the_key_never_trusts_it(text in "([|1@*!,#=a-cé \n]|OTHER|revoked){0,30}") {
        prop_assert!(trust("abc", 22, &text).judge(&key()).is_err());
    }
}
