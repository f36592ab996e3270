//! What lookups need of the modules for HashiCorp Vault, whose client and memory they share.

use converge_lang::{NodeMap, Value, Warnings};

use crate::{Failure, Signature};

pub trait SecretServer: Sync {
    /// The options that say which server to ask, and as whom.
    fn options(&self) -> Signature;

    /// The server's answer for a host. It blocks.
    fn read(
        &self,
        options: &NodeMap,
        location: Location,
        host: String,
        warnings: &Warnings,
    ) -> Result<Value, Unread>;

    /// After a command or the like, which may have written to the server.
    fn forget_stored(&self);

    /// For a second pass, which must meet a dynamic secret as another run would.
    fn forget(&self);
}

pub enum Unread {
    /// Only the Python plugin can log in this way.
    NotNative,
    WrongOption(Failure),
    Failed(Failure),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Location {
    /// After `/v1/`, without slashes around it.
    pub path: String,
    pub version: Option<u64>,
}

impl Location {
    pub fn new(path: &str) -> Self {
        let parts: Vec<_> = path.split('/').filter(|part| !part.is_empty()).collect();
        Self { path: parts.join("/"), version: None }
    }

    /// A secret of a KV engine of version 2.
    pub fn in_kv2(engine: &str, path: &str, version: Option<u64>) -> Self {
        Self { version, ..Self::new(&format!("{engine}/data/{path}")) }
    }
}
