//! From arguments and ssh_config to settings.

use std::path::{Path, PathBuf};
use std::time::Duration;

use converge_lang::warnings::LegacyForms;
use converge_lang::{Warnings, shell};
use proptest::prelude::*;

use super::*;

fn options(arguments: &str) -> SshOptions {
    SshOptions {
        host: "web1".into(),
        port: None,
        user: None,
        password: None,
        private_key_file: None,
        private_key: None,
        passphrase: None,
        executable: None,
        host_key_checking: true,
        timeout: Duration::from_secs(10),
        retries: 0,
        arguments: vec!["-F none".into(), arguments.into()],
    }
}

fn resolved(options: &SshOptions) -> Result<Settings> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let network = Network::new(Warnings::collected(LegacyForms::Warn).0).into();
    runtime.block_on(resolve(options, &network)).map_err(|failure| format!("{failure:?}"))
}

fn with(arguments: &str) -> Settings {
    resolved(&options(arguments)).unwrap()
}

fn with_config(text: &str) -> Result<Settings> {
    let folder = tempfile::tempdir().unwrap();
    let (config, included) = (folder.path().join("config"), folder.path().join("more.conf"));
    std::fs::write(included, "Host web*\n  Port 2200\nHost other\n").unwrap();
    std::fs::write(&config, text.replace("DIR", folder.path().to_str().unwrap())).unwrap();
    resolved(&options(&format!("-F {}", config.display())))
}

fn jump(settings: &Settings) -> &Settings {
    let Route::Jump(jump) = &settings.route else { panic!("no jump host") };
    jump
}

#[test]
fn every_spelling_of_an_option_is_read() {
    for line in [
        "-p 2222",
        "-Cqp2222",
        "-o Port=2222",
        "-oport=2222 -o Port=1",
        "-o 'Port 2222'",
        "-o 'Port = \"2222\"'",
        "'-o Port=2222'",
        "'-o IdentitiesOnly=yes -o Port=2222'",
        "-C -o ControlMaster=auto -o ControlPersist=60s -p 2222",
    ] {
        assert_eq!(with(line).port, 2222, "{line}");
    }
}

#[test]
fn the_inventory_outranks_arguments_and_keys_add_up() {
    let mut options = options("-l other -p 1 -i /keys/%h-%r -o ConnectTimeout=1m5s");
    (options.user, options.port) = (Some("deploy".into()), Some(22));
    options.private_key_file = Some("/my keys/first".into());
    let settings = resolved(&options).unwrap();
    assert_eq!((&*settings.user, settings.port, settings.timeout.as_secs()), ("deploy", 22, 65));
    assert_eq!(settings.key_files, ["/my keys/first", "/keys/web1-deploy"].map(Path::new));
}

#[test]
fn host_keys_are_checked_unless_that_is_turned_off() {
    assert_eq!(with("").strictness, Strictness::Ask);
    assert_eq!(with("-o StrictHostKeyChecking=accept-new").strictness, Strictness::AcceptNew);
    let unchecked = SshOptions { host_key_checking: false, ..options("") };
    assert_eq!(resolved(&unchecked).unwrap().strictness, Strictness::Off);
}

#[test]
fn what_our_client_cannot_honour_is_left_to_ssh() {
    for (line, name) in [
        ("-L 80:localhost:80", "option -L"),
        ("-o RemoteForward='80 localhost:80'", "option RemoteForward"),
        ("-o revokedhostkeys=/x", "option RevokedHostKeys"),
        ("-o Prot=22", "option Prot"),
    ] {
        let problem = resolved(&options(line)).err().unwrap();
        assert!(problem.starts_with("Beyond") && problem.contains(name), "{line}: {problem}");
    }
    assert!(with_config("BindAddress 10.0.0.1").err().unwrap().starts_with("Beyond"));
}

#[test]
fn mistakes_are_refused_by_name() {
    for (line, complaint) in [
        ("-o Port=70000", "Port must be a number"),
        ("-o StrictHostKeyChecking=maybe", "StrictHostKeyChecking must be"),
        ("-o Port", "Port has no value"),
        ("-i", "-i needs a value"),
        ("-i /keys/%z", "% token"),
        ("uptime", "`uptime` is not an option"),
        ("-o 'Port=22", "never closed"),
        ("-F /no/such/config", "cannot read the SSH configuration /no/such/config"),
        ("-o 'Hostname=a;b'", "not a valid name"),
    ] {
        let problem = resolved(&options(line)).err().unwrap();
        assert!(problem.contains(complaint), "{line}: {problem}");
    }
    assert_eq!(with("-o Tunnel=no -o IgnoreUnknown=Fancy* -o FancyThing=1").port, 22);
}

#[test]
fn the_first_kind_of_proxy_wins() {
    let settings = with("-l me -o ProxyCommand=\"ssh -o Port=1 -W %h:%p -q %r@gate\" -J other");
    let expected = "ssh -o Port=1 -W web1:22 -q me@gate";
    assert!(matches!(settings.route, Route::Command(command) if command == expected));
    assert!(matches!(with("-J none -o ProxyCommand=nc").route, Route::Direct { .. }));
}

#[test]
fn jump_hosts_chain_and_take_no_arguments() {
    let settings = with("-J me@outer:2201,ssh://you@[::1]:2202 -o StrictHostKeyChecking=no");
    let (inner, outer) = (jump(&settings), jump(jump(&settings)));
    assert_eq!((&*inner.user, &*inner.host, inner.port), ("you", "::1", 2202));
    assert_eq!((&*outer.user, &*outer.host, outer.port), ("me", "outer", 2201));
    assert_eq!(inner.strictness, Strictness::Ask);
    assert!(with_config("ProxyJump gate").err().unwrap().contains("form a loop"));
}

#[test]
fn config_blocks_apply_to_their_hosts_only() {
    let settings = with_config(
        "# comment\nInclude DIR/*.conf\nHost db* !web1\n  User wrong\n  RevokedHostKeys /x\n\
         Host web? # trailing\n  HostName %h.lan\n  User=right\n  IdentityFile \"/a #b\"\n\
         Host *\n  User late\n  Port 1\n",
    )
    .unwrap();
    assert_eq!((&*settings.host, &*settings.user, settings.port), ("web1.lan", "right", 2200));
    assert_eq!(settings.key_files, [PathBuf::from("/a #b")]);
}

#[test]
fn config_problems_give_their_place() {
    let problem = |text| with_config(text).err().unwrap();
    assert!(problem("\nPort").contains("config:2: the SSH option Port has no value"));
    assert!(problem("Include DIR/config").contains("nested too deeply"));
    assert!(with_config("LocalForward 80 localhost:80").is_ok());
}

proptest! {
    #![proptest_config(converge_test_support::seeded(256))]

    #[test]
    fn a_quoted_key_path_arrives_whole(path in "/[a-z =#,é-]{0,12}[a-z]") {
        prop_assert_eq!(with(&shell::join(["-i", &path])).key_files, [PathBuf::from(path)]);
    }

    #[test]
    fn no_value_causes_a_panic(
        keyword in "Port|ConnectTimeout|ProxyJump|IdentityFile|SetEnv|Ciphers|IdentityAgent|é",
        value in "[-+%${}\\[\\]:@,=' \"\\\\0-9hmsé]{0,12}",
    ) {
        _ = resolved(&options(&shell::join(["-o", &format!("{keyword}={value}")])));
        _ = resolved(&options(&value));
    }
}
