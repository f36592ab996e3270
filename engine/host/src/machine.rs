//! Which machine a connection leads to, whatever the inventory calls it.

use serde::{Deserialize, Serialize};

/// None of these says it alone: clones share an id, and names and addresses change hands.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Machine {
    pub address: String,
    pub hostname: String,
    /// From `/etc/machine-id`. Empty if there is none.
    pub id: String,
}

impl Machine {
    pub fn may_be(&self, other: &Self) -> bool {
        self.address == other.address || (&self.id, &self.hostname) == (&other.id, &other.hostname)
    }

    /// The same id, and either the same name or address. With no id, both.
    pub fn is_surely(&self, other: &Self) -> bool {
        let (name, address) = (self.hostname == other.hostname, self.address == other.address);
        self.id == other.id && if self.id.is_empty() { name && address } else { name || address }
    }
}
