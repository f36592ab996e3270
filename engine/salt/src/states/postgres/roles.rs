//! `postgres_user` and `postgres_group`.

use base64::prelude::*;
use converge_contract::{Failure, Result};
use converge_lang::library::twister::random_bytes;
use converge_lang::{map, secrets};
use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest, Sha256};

use super::{ACCESS, look, named, quoted, remove, settle};
use crate::render::shared;
use crate::states::{State, Verdict, Work};

const ROLE: &str = "createdb createroles encrypted superuser inherit login replication password refresh_password groups";

pub const STATES: &[State] = &[
    State::new("postgres_user.present", &[ACCESS, ROLE, "default_password valid_until"], |work| {
        present(work, "USER")
    }),
    State::new("postgres_user.absent", &[ACCESS], absent),
    State::new("postgres_group.present", &[ACCESS, ROLE], |work| present(work, "ROLE")),
    State::new("postgres_group.absent", &[ACCESS], absent),
];

/// Each argument with its keyword and its column.
const RIGHTS: [[&str; 3]; 6] = [
    ["createdb", "CREATEDB", "rolcreatedb"],
    ["createroles", "CREATEROLE", "rolcreaterole"],
    ["superuser", "SUPERUSER", "rolsuper"],
    ["inherit", "INHERIT", "rolinherit"],
    ["login", "LOGIN", "rolcanlogin"],
    ["replication", "REPLICATION", "rolreplication"],
];

fn absent(work: &Work) -> Result<Verdict> {
    remove(work, "ROLE", ["pg_roles", "rolname"])
}

/// `kind` decides whether a new role may log in.
fn present(work: &Work, kind: &str) -> Result<Verdict> {
    let (step, name) = (work.step, &work.step.name);
    let until = step.text("valid_until").map(|until| quoted(&until));
    let groups = step.texts("groups").join(",");
    let groups = Vec::from_iter(groups.split(',').map(str::trim).filter(|group| !group.is_empty()));
    let mut columns = Vec::from(RIGHTS.map(|right| right[2].to_owned()));
    columns.push(format!("rolvaliduntil = {}", until.as_deref().unwrap_or("NULL")));
    columns.extend(groups.iter().map(|group| {
        format!("EXISTS (SELECT FROM pg_auth_members JOIN pg_roles g ON g.oid = roleid WHERE member = r.oid AND g.rolname = {})", quoted(group))
    }));
    let row = look(
        work,
        &format!("SELECT {} FROM pg_roles r WHERE rolname = {}", columns.join(", "), quoted(name)),
    )?;
    let holds = |column: usize| Some(row.as_ref()?.get(column)? == "t");

    let mut options = String::new();
    for (column, [argument, keyword, _]) in RIGHTS.into_iter().enumerate() {
        let wanted = step.get(argument).map(|wanted| wanted.is_truthy());
        if wanted.is_some() && wanted != holds(column) {
            options += &format!(" {}{keyword}", if wanted == Some(true) { "" } else { "NO" });
        }
    }
    let until = until.filter(|_| holds(RIGHTS.len()) != Some(true));
    options.extend(until.map(|until| format!(" VALID UNTIL {until}")));
    options.extend(
        new_password(work, row.is_some())?.map(|hash| format!(" PASSWORD {}", quoted(&hash))),
    );
    let mut statements = match &row {
        None => vec![format!("CREATE {kind} {}{options}", named(name))],
        Some(_) if options.is_empty() => vec![],
        Some(_) => vec![format!("ALTER ROLE {}{options}", named(name))],
    };
    let lacking =
        groups.iter().zip(RIGHTS.len() + 1..).filter(|(_, column)| holds(*column) != Some(true));
    statements
        .extend(lacking.map(|(group, _)| format!("GRANT {} TO {}", named(group), named(name))));
    let verdict = settle(work, &statements, if row.is_some() { "Updated" } else { "Present" })?;
    // Salt's dry run lists the changes of a role only if that is there already.
    let is_listed = work.is_test && row.is_some() && !statements.is_empty();
    Ok(if is_listed { verdict.with(map! { name => "Updated" }) } else { verdict })
}

/// The hash to store, unless the role has that password already.
fn new_password(work: &Work, exists: bool) -> Result<Option<String>> {
    let (step, name) = (work.step, &work.step.name);
    let given = step.text("password").or(step.text("default_password").filter(|_| !exists));
    let Some(password) = given else { return Ok(None) };
    let sql = format!("SELECT rolpassword FROM pg_authid WHERE rolname = {}", quoted(name));
    let compares = exists && !step.flag("refresh_password", false);
    let stored =
        if compares { look(work, &sql)?.unwrap_or_default().concat() } else { String::new() };
    let is_hash = password.starts_with("SCRAM-SHA-256$")
        || (password.starts_with("md5") && password.len() == 35);
    let hash = match step.text("encrypted").as_deref() {
        _ if is_hash => password,
        Some("scram-sha-256" | "False") => scram(&password, &stored)?,
        _ => format!("md5{}", shared("md5", format!("{password}{name}").into(), vec![])?),
    };
    secrets::hide_value(&(&hash).into());
    Ok(Some(hash).filter(|hash| *hash != stored))
}

/// RFC 5803's verifier, with the salt of the `stored` one, so that the two can be compared.
fn scram(password: &str, stored: &str) -> Result<String> {
    let known = || {
        let (rounds, salt) = stored.split('$').nth(1)?.split_once(':')?;
        Some((
            rounds.parse().ok().filter(|rounds| *rounds <= 1 << 20)?,
            BASE64_STANDARD.decode(salt).ok()?,
        ))
    };
    let (rounds, salt) = known().unwrap_or((4096, random_bytes::<16>()?.to_vec()));
    let key = pbkdf2::pbkdf2_hmac_array::<Sha256, 32>(password.as_bytes(), &salt, rounds);
    let signer =
        Hmac::<Sha256>::new_from_slice(&key).map_err(|error| Failure::new(error.to_string()))?;
    let [client, server] = ["Client Key", "Server Key"]
        .map(|text| signer.clone().chain_update(text).finalize().into_bytes());
    let [salt, client, server] =
        [&salt[..], &Sha256::digest(client), &server].map(|bytes| BASE64_STANDARD.encode(bytes));
    Ok(format!("SCRAM-SHA-256${rounds}:{salt}${client}:{server}"))
}
