//! Filters and tests on text.

use super::{Arguments, Filter, Test};
use crate::{Result, Value, shell, vault};

pub const FILTERS: &[(&str, Filter)] = &[("ansible.builtin.quote", quote)];

pub const TESTS: &[(&str, Test)] = &[("ansible.builtin.vault_encrypted", vault_encrypted)];

fn quote(input: Value, arguments: Arguments) -> Result<Value> {
    arguments.none()?;
    let text = if input.is_null() { String::new() } else { input.to_string() };
    Ok(shell::quote(&text).as_ref().into())
}

fn vault_encrypted(input: Value, arguments: Arguments) -> Result<bool> {
    arguments.none()?;
    Ok(input.as_str().is_some_and(|text| vault::is_encrypted(text.as_bytes())))
}
