//! Every native module, found by any of its names.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::Declaration;

/// A family's name, and the function that lists its modules.
type Family = (&'static str, fn() -> Vec<Declaration>);

const FAMILIES: &[Family] = &[
    ("accounts", crate::accounts::modules),
    ("background", crate::background::modules),
    ("commands", crate::commands::modules),
    ("containers", crate::containers::modules),
    ("control", crate::control::modules),
    ("facts", crate::facts::modules),
    ("files", crate::files::modules),
    ("hashi_vault", crate::hashi_vault::modules),
    ("journal", crate::journal::modules),
    ("kernel", crate::kernel::modules),
    ("kubernetes", crate::kubernetes::modules),
    ("network", crate::network::modules),
    ("packages", crate::packages::modules),
    ("services", crate::services::modules),
    ("storage", crate::storage::modules),
    ("system", crate::system::modules),
    ("vyos", crate::vyos::modules),
    // One family a line, sorted.
];

static MODULES: LazyLock<Vec<(&str, Declaration)>> = LazyLock::new(|| {
    let members = |&(family, list): &Family| list().into_iter().map(move |m| (family, m));
    FAMILIES.iter().flat_map(members).collect()
});

static BY_NAME: LazyLock<HashMap<String, &Declaration>> = LazyLock::new(|| {
    let entries = |module: &'static Declaration| module.spellings().map(move |name| (name, module));
    all().flat_map(|(_, module)| entries(module)).collect()
});

/// Each module with the name of its family.
pub fn all() -> impl Iterator<Item = (&'static str, &'static Declaration)> {
    MODULES.iter().map(|(family, module)| (*family, module))
}

pub fn family_of(module: &Declaration) -> Option<&'static str> {
    all().find(|(_, known)| std::ptr::eq(*known, module)).map(|(family, _)| family)
}

/// The module with this short, full or former name.
pub fn find(name: &str) -> Option<&'static Declaration> {
    BY_NAME.get(name).copied()
}

pub fn names() -> impl Iterator<Item = &'static str> {
    BY_NAME.keys().map(String::as_str)
}
