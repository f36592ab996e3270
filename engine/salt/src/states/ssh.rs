//! `ssh_auth.*` and `ssh_known_hosts.*`.

use converge_contract::Result;
use converge_host::read::FindUser;
use converge_lang::{Map, map, utf8};

use super::changing::{TextFile, joined};
use super::{State, Verdict, Work, file, host_keys};

const KEY: &str = "user enc comment options source config fingerprint_hash_type";
const HOST_KEY: &[&str] =
    &["user key enc port config hash_known_hosts timeout fingerprint fingerprint_hash_type"];

pub const STATES: &[State] = &[
    State::new("ssh_auth.present", &[KEY], |work| authorize(work, true)),
    State::new("ssh_auth.absent", &[KEY], |work| authorize(work, false)),
    State::new("ssh_auth.manage", &[KEY, "ssh_keys"], |work| authorize(work, true)),
    State::new("ssh_known_hosts.present", HOST_KEY, |work| know_host(work, true)),
    State::new("ssh_known_hosts.absent", HOST_KEY, |work| know_host(work, false)),
];

/// `config`, which may be relative to the account's home. `None` if there is no such account.
fn key_file(work: &Work, user: &str, usual: &str) -> Result<Option<String>> {
    let Some(account) = work.read(FindUser(user.into()))? else { return Ok(None) };
    let written = work
        .step
        .text("config")
        .unwrap_or(usual.into())
        .replace("%u", user)
        .replace("%h", &account.home);
    Ok(Some(if written.starts_with('/') { written } else { format!("{}/{written}", account.home) }))
}

fn without_user(work: &Work, user: &str, is_wanted: bool) -> Verdict {
    match (is_wanted, work.is_test) {
        (false, _) => Verdict::unchanged("Key not present"),
        (true, true) => {
            Verdict::pending(format!("The keys of user {user}, who is yet to be added, may change"))
        }
        (true, false) => Verdict::failed(format!("User {user} does not exist")),
    }
}

fn authorize(work: &Work, is_wanted: bool) -> Result<Verdict> {
    let (step, user) = (work.step, work.step.required("user")?);
    let Some(path) = key_file(work, &user, ".ssh/authorized_keys")? else {
        return Ok(without_user(work, &user, is_wanted));
    };
    let is_exclusive = step.get("ssh_keys").is_some();
    let keys = match step.text("source").filter(|url| !url.is_empty()) {
        _ if is_exclusive => joined(step.texts("ssh_keys").iter().map(|key| with_kind(work, key))),
        Some(url) => utf8::decode(&file::fetch(work, &url)?).into_owned(),
        None => with_kind(work, &step.name),
    };
    let old = if is_exclusive { TextFile::read(work, &path)?.text } else { String::new() };
    let mut changes =
        Map::from_iter(blobs(&old).filter(|it| !keys.contains(it)).map(|it| (it, "Key removed")));
    let word = if is_wanted { "New" } else { "Removed" };
    let named = if step.flag("source", false) { vec![&*step.name] } else { blobs(&keys).collect() };
    changes.extend(Map::from_iter(
        named.into_iter().filter(|it| !old.contains(it)).map(|it| (it, word)),
    ));
    let (options, state) =
        (step.texts("options").join(","), if is_wanted { "present" } else { "absent" });
    let is_usual = step.get("config").is_none();
    let arguments = map! {
        "user" => &user, "key" => keys, "state" => state, "path" => (!is_usual).then_some(path), "manage_dir" => is_usual,
        "key_options" => (!options.is_empty()).then_some(options), "comment" => step.text("comment"), "exclusive" => is_exclusive,
    };
    Ok(key_verdict(
        work,
        work.call("authorized_key", arguments)?.changed.then_some(changes),
        is_wanted,
    ))
}

fn is_kind(word: &str) -> bool {
    ["ssh-", "ecdsa-", "sk-"].iter().any(|kind| word.starts_with(kind))
}

fn with_kind(work: &Work, key: &str) -> String {
    if key.split_whitespace().any(is_kind) {
        key.into()
    } else {
        format!("{} {key}", key_kind(work))
    }
}

/// The keys themselves, by which Salt lists changes.
fn blobs(lines: &str) -> impl Iterator<Item = &str> {
    lines
        .lines()
        .filter_map(|line| line.split_whitespace().skip_while(|word| !is_kind(word)).nth(1))
}

fn key_kind(work: &Work) -> String {
    match work.step.text("enc").as_deref().unwrap_or("rsa") {
        short @ ("rsa" | "dss" | "ed25519") => format!("ssh-{short}"),
        "ecdsa" => "ecdsa-sha2-nistp521".into(),
        full => full.into(),
    }
}

fn key_verdict(work: &Work, changes: Option<Map>, is_wanted: bool) -> Verdict {
    let state = if is_wanted { "present" } else { "absent" };
    match changes {
        Some(changes) => work.changed_quietly(
            if changes.is_empty() {
                map! { &work.step.name => "Updated" }
            } else {
                changes
            },
            format!("The key is now {state}"),
            format!("The key is set to be {state}"),
        ),
        None => Verdict::unchanged(format!("The key is already {state}")),
    }
}

/// The key must be given: what a scan finds is nobody's word.
fn know_host(work: &Work, is_wanted: bool) -> Result<Verdict> {
    let step = work.step;
    let path = match step.text("user") {
        Some(user) => key_file(work, &user, ".ssh/known_hosts")?,
        None => Some(step.text("config").unwrap_or("/etc/ssh/ssh_known_hosts".into())),
    };
    let Some(path) = path else {
        return Ok(without_user(work, &step.required("user")?, is_wanted || work.is_test));
    };
    let host = step
        .number("port")?
        .filter(|port| *port != 22)
        .map_or(step.name.clone(), |port| format!("[{}]:{port}", step.name));
    let mut arguments = map! { "name" => &host, "path" => &path, "state" => if is_wanted { "present" } else { "absent" } };
    if is_wanted {
        let key = match step.text("key") {
            Some(_) if step.get("fingerprint").is_some() => {
                return Err(step.wrong("fingerprint", "left out if there is a `key`").into());
            }
            Some(key) => format!("{} {key}", key_kind(work)),
            None if host_keys::is_known(work, &host, &path)? => {
                return Ok(key_verdict(work, None, true));
            }
            None if work.is_test => {
                work.expect_unknown(format!("asks {host} for its key"));
                return Ok(key_verdict(work, Some(Map::new()), true));
            }
            None => host_keys::scan(work, &key_kind(work))?,
        };
        let is_hashed = step.flag("hash_known_hosts", true);
        arguments.extend(map! { "key" => format!("{host} {key}"), "hash_host" => is_hashed });
    }
    let result = work.call("known_hosts", arguments)?;
    if let Some(user) = step.text("user").filter(|_| result.changed) {
        let group = work.read(FindUser(user.clone()))?.map(|account| account.gid.to_string());
        let mode = (is_wanted && step.flag("hash_known_hosts", true)).then_some("0600");
        work.change(
            "file",
            map! { "path" => path, "owner" => user, "group" => group, "mode" => mode },
        )?;
    }
    let [old, new] = [!is_wanted, is_wanted].map(|is_there| is_there.then_some(&host));
    Ok(key_verdict(work, result.changed.then(|| map! { "old" => old, "new" => new }), is_wanted))
}
