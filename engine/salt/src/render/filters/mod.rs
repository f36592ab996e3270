//! The filters that Salt adds to Jinja, or has in another form than Ansible.

mod addresses;
mod collections;
mod formats;
mod host;
mod text;

use converge_lang::library::{self, Arguments, Filter};
use converge_lang::{Diagnostic, Map, Result, Value};

use super::Renderer;

pub fn exists(name: &str) -> bool {
    plain(name).is_some() || host::find(name).is_some()
}

pub fn apply(
    renderer: &Renderer,
    name: &str,
    input: Value,
    mut args: Arguments,
) -> Option<Result<Value>> {
    if let Some(filter) = plain(name) {
        return Some(filter(input, args));
    }
    args.positional.insert(0, input);
    Some(host::find(name)?(renderer, args))
}

fn plain(name: &str) -> Option<Filter> {
    [formats::find, collections::find, text::find, addresses::find]
        .iter()
        .find_map(|find| find(name))
}

/// Calls a filter of Ansible's.
pub fn shared(name: &str, input: Value, positional: Vec<Value>) -> Result<Value> {
    shared_with(name, input, Arguments::new(positional, Map::new()))
}

fn shared_with(name: &str, input: Value, args: Arguments) -> Result<Value> {
    let found = library::FILTERS
        .iter()
        .find(|(full, _)| full.strip_prefix("ansible.builtin.") == Some(name));
    let (_, filter) =
        found.ok_or_else(|| Diagnostic::invalid(format!("there is no filter `{name}`")))?;
    filter(input, args)
}
