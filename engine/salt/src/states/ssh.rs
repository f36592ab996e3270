//! `ssh_auth.*` and `ssh_known_hosts.*`.

use converge_contract::Result;
use converge_host::read::FindUser;
use converge_lang::{map, utf8};
use converge_run::TaskResult;

use super::{State, Verdict, Work, file};

const KEY: &[&str] = &["user enc comment options source config fingerprint_hash_type"];
const HOST_KEY: &[&str] =
    &["user key enc port config hash_known_hosts timeout fingerprint fingerprint_hash_type"];

pub const STATES: &[State] = &[
    State::new("ssh_auth.present", KEY, |work| authorize(work, true)),
    State::new("ssh_auth.absent", KEY, |work| authorize(work, false)),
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
    let has_kind = step
        .name
        .split_whitespace()
        .any(|word| ["ssh-", "ecdsa-", "sk-"].iter().any(|kind| word.starts_with(kind)));
    let keys = match step.text("source") {
        Some(url) => utf8::decode(&file::fetch(work, &url)?).into_owned(),
        None if has_kind => step.name.clone(),
        None => format!("{} {}", key_kind(work), step.name),
    };
    let (options, state) =
        (step.texts("options").join(","), if is_wanted { "present" } else { "absent" });
    let is_usual = step.get("config").is_none();
    let arguments = map! {
        "user" => &user, "key" => keys, "state" => state, "path" => (!is_usual).then_some(path), "manage_dir" => is_usual,
        "key_options" => (!options.is_empty()).then_some(options), "comment" => step.text("comment"),
    };
    Ok(key_verdict(work, &work.call("authorized_key", arguments)?, is_wanted))
}

fn key_kind(work: &Work) -> String {
    match work.step.text("enc").as_deref().unwrap_or("rsa") {
        short @ ("rsa" | "dss" | "ed25519") => format!("ssh-{short}"),
        "ecdsa" => "ecdsa-sha2-nistp521".into(),
        full => full.into(),
    }
}

fn key_verdict(work: &Work, result: &TaskResult, is_wanted: bool) -> Verdict {
    let (state, change) = if is_wanted { ("present", "New") } else { ("absent", "Removed") };
    match result.changed {
        true => work.changed_quietly(
            map! { &work.step.name => change },
            format!("The key is now {state}"),
            format!("The key is set to be {state}"),
        ),
        false => Verdict::unchanged(format!("The key is already {state}")),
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
        if step.get("fingerprint").is_some() && step.get("key").is_some() {
            return Err(step.wrong("fingerprint", "left out if there is a `key`").into());
        }
        let line = format!("{host} {} {}", key_kind(work), step.required("key")?);
        arguments
            .extend(map! { "key" => line, "hash_host" => step.flag("hash_known_hosts", true) });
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
    Ok(key_verdict(work, &result, is_wanted))
}
