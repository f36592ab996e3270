//! What a back end says about itself when it starts.

use bstr::BString;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Login {
    pub uid: u32,
    pub gid: u32,
    pub user: Option<String>,
    /// The process that carries out the requests.
    pub process: u32,
    pub hostname: String,
    /// Empty if the host has none.
    pub machine_id: String,
    pub umask: u32,
    /// Where commands and relative paths start. The account may enter it.
    pub directory: BString,
    pub env: Vec<(BString, BString)>,
}
