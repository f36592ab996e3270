//! The account and surroundings that a task runs in.

use std::collections::BTreeMap;

use converge_lang::utf8;
use converge_ops as ops;

#[derive(Clone, Debug, Default)]
pub struct Login {
    pub uid: u32,
    pub gid: u32,
    /// The account's name, or its number if it has none.
    pub user: String,
    /// Whether it was reached through sudo or its kin.
    pub is_escalated: bool,
    /// The back end's own.
    pub(crate) process: u32,
    pub(crate) hostname: String,
    /// Empty if the host has none.
    pub(crate) machine_id: String,
    pub umask: u32,
    pub directory: String,
    /// The login's own environment, without a task's `environment`.
    pub env: BTreeMap<String, String>,
}

impl Login {
    pub fn new(told: ops::Login, is_escalated: bool) -> Self {
        let text = |bytes: &[u8]| utf8::decode(bytes).into_owned();
        Self {
            uid: told.uid,
            gid: told.gid,
            user: told.user.unwrap_or_else(|| told.uid.to_string()),
            is_escalated,
            process: told.process,
            hostname: told.hostname,
            machine_id: told.machine_id,
            umask: told.umask,
            directory: text(&told.directory),
            env: told.env.iter().map(|(name, value)| (text(name), text(value))).collect(),
        }
    }

    pub(crate) fn absolute(&self, path: &str) -> String {
        if path.starts_with('/') { path.to_owned() } else { format!("{}/{path}", self.directory) }
    }
}
