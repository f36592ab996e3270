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
pub mod network;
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{Map, map};

    /// Slow even on small input.
    const SLOW: [&str; 3] =
        ["ansible.builtin.permutations", "ansible.builtin.password_hash", "ansible.builtin.vault"];

    fn extreme() -> impl Strategy<Value = Value> {
        let texts = ["", "é", "%é%", "//[é", "::/0", "0.0.0.0/0", "ffff::/16", "é:é", "`é", "1é"];
        let mut values: Vec<Value> = texts.map(Value::from).into();
        values.extend([0, 1, -1, 128, i128::MAX, i128::MIN].map(Value::Int));
        values.extend([f64::NAN, f64::INFINITY, -1e300].map(Value::Float));
        values.extend([Value::Null, Value::from_bytes(vec![0xff]), map! {1 => 1, "a" => 2}.into()]);
        let scalar = prop::sample::select(values);
        prop_oneof![3 => scalar.clone(), 1 => prop::collection::vec(scalar, 0..4).prop_map(Value::from)]
    }

    proptest! {
        #![proptest_config(converge_test_support::seeded(300))]

        #[test]
        fn nothing_panics(input in extreme(), given in prop::collection::vec(extreme(), 0..3)) {
            let arguments = Arguments::new(given, Map::new());
            for (_, filter) in FILTERS.iter().filter(|(name, _)| !SLOW.contains(name)) {
                let _ = filter(input.clone(), arguments.clone());
            }
            for (_, test) in TESTS.iter() {
                let _ = test(input.clone(), arguments.clone());
            }
        }
    }

    #[test]
    fn deep_queries_do_not_exhaust_the_stack() {
        let (_, query) = FILTERS.iter().find(|(name, _)| name.ends_with("json_query")).unwrap();
        let nested = |depth| {
            let text = format!("{}@{}", "[".repeat(depth), "]".repeat(depth));
            query(1.into(), Arguments::new(vec![text.into()], Map::new()))
        };
        assert!(nested(200).is_ok());
        assert!(nested(100_000).is_err());
    }
}
