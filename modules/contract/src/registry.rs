//! Every native module, found by any of its names.
//!
//! The program [installs](install) its modules as it starts, so that no other crate depends on them.

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use crate::Declaration;
use crate::secret_server::SecretServer;

/// A heading in the reference, and the function that lists its modules. It decides nothing.
pub type Family = (&'static str, fn() -> Vec<Declaration>);

pub struct Registry {
    pub families: &'static [Family],
    pub secret_server: &'static dyn SecretServer,
}

static INSTALLED: OnceLock<Registry> = OnceLock::new();

static MODULES: LazyLock<Vec<(&str, Declaration)>> = LazyLock::new(|| {
    let members = |&(family, list): &Family| list().into_iter().map(move |m| (family, m));
    INSTALLED.get().into_iter().flat_map(|all| all.families).flat_map(members).collect()
});

static BY_NAME: LazyLock<HashMap<String, &Declaration>> = LazyLock::new(|| {
    let entries = |module: &'static Declaration| module.spellings().map(move |name| (name, module));
    all().flat_map(|(_, module)| entries(module)).collect()
});

/// It must come before any module is looked for. Only the first call counts.
pub fn install(registry: Registry) {
    _ = INSTALLED.set(registry);
}

/// Each module with the name of its family.
pub fn all() -> impl Iterator<Item = (&'static str, &'static Declaration)> {
    MODULES.iter().map(|(family, module)| (*family, module))
}

/// The module with this short, full or former name.
pub fn find(name: &str) -> Option<&'static Declaration> {
    BY_NAME.get(name).copied()
}

pub fn names() -> impl Iterator<Item = &'static str> {
    BY_NAME.keys().map(String::as_str)
}

pub fn secret_server() -> Option<&'static dyn SecretServer> {
    Some(INSTALLED.get()?.secret_server)
}
