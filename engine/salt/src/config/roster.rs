//! A salt-ssh roster, as hosts with an inventory's variables.

use std::path::Path;

use converge_lang::{Diagnostic, Node, NodeMap, Result, Value, Warnings, map, shell};

use crate::{Identity, data};

const VARIABLES: [(&str, &str); 9] = [
    ("host", "ansible_host"),
    ("port", "ansible_port"),
    ("user", "ansible_user"),
    ("passwd", "ansible_password"),
    ("priv", "ansible_ssh_private_key_file"),
    ("priv_passwd", "ansible_ssh_private_key_passphrase"),
    ("timeout", "ansible_ssh_timeout"),
    ("sudo", "ansible_become"),
    ("sudo_user", "ansible_become_user"),
];

pub struct Entry {
    pub name: String,
    pub variables: NodeMap,
    pub identity: Identity,
}

pub fn read(path: &Path, warnings: &Warnings) -> Result<Vec<Entry>> {
    let hosts = super::settings::read(path)?.expect_map("a roster")?;
    hosts.entries().map(|(name, written)| entry(name, written, warnings)).collect()
}

fn entry(name: &Node, written: &Node, warnings: &Warnings) -> Result<Entry> {
    let written = match written.as_str() {
        Some(address) => NodeMap::from_data(&map! { "host" => address }).into(),
        None => written.expect_map("a host of the roster")?,
    };
    let (mut variables, mut identity) = (map! { "ansible_user" => "root" }, Identity::default());
    for (key, value) in written.entries() {
        let (word, value) = (key.unrendered().to_string(), value.unrendered());
        match (word.as_str(), VARIABLES.iter().find(|(known, _)| *known == word)) {
            ("priv", _) if value.as_str() == Some("agent-forwarding") => {}
            (_, Some((_, variable))) => variables.set(*variable, value),
            ("ssh_options", _) => {
                let options =
                    data::texts(&value).into_iter().flat_map(|option| ["-o".into(), option]);
                variables.set("ansible_ssh_common_args", shell::join(options));
            }
            ("grains", _) => identity.grains = data::flattened(&value),
            ("mine_functions", _) => identity.mine_functions = data::flattened(&value),
            ("thin_dir" | "tty", _) => {
                warnings.warn(
                    Diagnostic::invalid(format!("`{word}` has no effect in converge"))
                        .at(&key.span),
                );
            }
            _ => {
                let error =
                    Diagnostic::syntax(format!("converge lacks the roster's `{word}`"), &key.span);
                return Err(error.suggest(&word, VARIABLES.map(|(known, _)| known)));
            }
        }
    }
    // salt-ssh answers sudo with the login's password.
    let password: Option<Value> = variables.get("ansible_password").cloned();
    variables.extend(password.map(|password| ("ansible_become_password".into(), password)));
    Ok(Entry {
        name: name.unrendered().to_string(),
        variables: NodeMap::from_data(&variables),
        identity,
    })
}
