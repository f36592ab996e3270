//! Packages, their repositories and their keys.

mod apt;
mod debian;
mod package;

use crate::contract::Subject;
use crate::prelude::*;

pub fn modules() -> Vec<Declaration> {
    vec![declare::<apt::Apt>(), declare::<package::Package>()]
}

/// A package goes from one version to another. `None` is not installed.
fn version_change(name: &str, before: Option<&str>, after: Option<&str>) -> Effect {
    let state = |version: &str| map! { "version" => version };
    Effect::state(Subject::Package, name, before.map(state), after.map(state))
}
