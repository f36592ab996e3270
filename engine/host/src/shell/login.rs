//! What a shell says about itself when it starts.

use std::collections::BTreeMap;

use sha1::{Digest, Sha1};

use crate::{HostError, Output, Result};

pub(super) const QUESTIONS: &[&str] = &[
    "echo $$; read -r _cv_line </proc/sys/kernel/hostname && echo \"$_cv_line\"",
    "_cv_line=; read -r _cv_line 2>/dev/null </etc/machine-id; echo \"$_cv_line\"",
    "LC_ALL=C id",
    "umask",
    "pwd",
    "env -0 2>/dev/null || env | tr '\\n' '\\0'",
];

/// The account and surroundings that a task runs in.
#[derive(Clone, Debug, Default)]
pub struct Login {
    pub uid: u32,
    pub gid: u32,
    /// The account's name, or its number if it has none.
    pub user: String,
    /// Whether it was reached through sudo or its kin.
    pub is_escalated: bool,
    pub(super) shell_process: u32,
    pub(crate) hostname: String,
    /// Empty if the host has none.
    pub(crate) machine_id: String,
    pub umask: u32,
    pub directory: String,
    /// The shell's own environment, without a task's `environment`.
    pub env: BTreeMap<String, String>,
}

impl Login {
    /// `MACHINE-PROCESS`, as `_cv_sweep` reads it.
    pub(crate) fn shell_name(&self) -> String {
        // The host's name tells hosts apart that share a file system.
        format!("{}-{}", hex::encode(&Sha1::digest(&self.hostname)[..4]), self.shell_process)
    }

    pub(crate) fn parse(answers: &[Output], is_escalated: bool) -> Result<Self> {
        Self::from_answers(answers, is_escalated).ok_or_else(|| HostError::garbled("the account"))
    }

    fn from_answers(answers: &[Output], is_escalated: bool) -> Option<Self> {
        let [own, machine_id, id, umask, directory, env] = answers else { return None };
        let own = own.stdout_text();
        let (process, hostname) = own.split_once('\n')?;
        let id = id.stdout_text();
        let (uid, user) = id_field(&id, "uid=")?;
        let env = env.stdout_text();
        let pairs = env.split('\0').filter_map(|entry| entry.split_once('='));
        Some(Self {
            uid,
            gid: id_field(&id, "gid=")?.0,
            user: user.map_or_else(|| uid.to_string(), str::to_owned),
            is_escalated,
            shell_process: process.parse().ok()?,
            hostname: hostname.to_owned(),
            machine_id: machine_id.stdout_text().trim().to_owned(),
            umask: u32::from_str_radix(umask.stdout_text().trim(), 8).ok()?,
            directory: directory.stdout_text().trim_end_matches('\n').to_owned(),
            env: pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
        })
    }
}

/// The number and name in `uid=0(root)`.
fn id_field<'a>(line: &'a str, label: &str) -> Option<(u32, Option<&'a str>)> {
    let rest = line.split_once(label)?.1;
    let (number, rest) =
        rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
    let name = rest.strip_prefix('(').and_then(|rest| Some(rest.split_once(')')?.0));
    Some((number.parse().ok()?, name))
}
