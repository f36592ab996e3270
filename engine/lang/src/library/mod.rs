//! The filters and tests that Ansible and its collections add to Jinja, as functions of values.
//!
//! Each theme has a file with its own table. Adding a filter is a function and a line there.

mod call;
mod combinatorics;
mod digests;
mod encoding;
pub mod files;
mod input;
mod integer_set;
mod network;
pub mod numbers;
pub mod password;
pub mod paths;
mod patterns;
mod query;
mod random;
mod records;
mod secrets;
mod serial;
mod sets;
pub mod tables;
mod text;
pub mod time;
mod truth;
pub mod twister;
mod urls;
pub mod version;

use std::sync::LazyLock;

pub use call::{Argument, Arguments};

use crate::{Result, Value};

pub type Filter = fn(Value, Arguments) -> Result<Value>;
pub type Test = fn(Value, Arguments) -> Result<bool>;

/// Every filter under its full name.
pub static FILTERS: LazyLock<Vec<(&str, Filter)>> = LazyLock::new(|| {
    [
        combinatorics::FILTERS,
        digests::FILTERS,
        encoding::FILTERS,
        files::FILTERS,
        network::hardware::FILTERS,
        network::queries::FILTERS,
        network::subnets::FILTERS,
        numbers::FILTERS,
        paths::FILTERS,
        patterns::FILTERS,
        query::FILTERS,
        random::FILTERS,
        records::FILTERS,
        secrets::FILTERS,
        serial::FILTERS,
        sets::FILTERS,
        tables::FILTERS,
        text::FILTERS,
        time::FILTERS,
        truth::FILTERS,
        urls::FILTERS,
        version::FILTERS,
    ]
    .concat()
});

/// Every test under its full name.
pub static TESTS: LazyLock<Vec<(&str, Test)>> = LazyLock::new(|| {
    [
        files::TESTS,
        network::checks::TESTS,
        network::hardware::TESTS,
        numbers::TESTS,
        paths::TESTS,
        patterns::TESTS,
        sets::TESTS,
        truth::TESTS,
        urls::TESTS,
        version::TESTS,
    ]
    .concat()
});

/// Plugins that moved from Ansible into a collection, and are still found by their short names.
const MOVED: &[&str] = &[
    "community.general.json_query",
    "community.general.random_mac",
    "ansible.utils.cidr_merge",
    "ansible.utils.hwaddr",
    "ansible.utils.ip4_hex",
    "ansible.utils.ipaddr",
    "ansible.utils.ipmath",
    "ansible.utils.ipsubnet",
    "ansible.utils.ipv4",
    "ansible.utils.ipv6",
    "ansible.utils.ipwrap",
    "ansible.utils.macaddr",
    "ansible.utils.network_in_network",
    "ansible.utils.network_in_usable",
    "ansible.utils.next_nth_usable",
    "ansible.utils.nthhost",
    "ansible.utils.previous_nth_usable",
    "ansible.utils.reduce_on_network",
    "ansible.utils.slaac",
];

/// Every name by which Ansible finds the filter or test with this full name, itself included.
pub fn names_of(full_name: &str) -> Vec<String> {
    let (collection, short) = full_name.rsplit_once('.').unwrap_or(("", full_name));
    let is_moved = MOVED.contains(&full_name);
    let mut names = vec![full_name.to_owned()];
    if is_moved {
        names.push(format!("ansible.builtin.{short}"));
    }
    if is_moved && collection == "ansible.utils" {
        names.push(format!("ansible.netcommon.{short}"));
    }
    if is_moved || collection == "ansible.builtin" {
        names.extend([short.to_owned(), format!("ansible.legacy.{short}")]);
    }
    names
}
