//! MAC addresses.

use super::net::{Net, V6};
use crate::library::{Arguments, Filter, Test, input};
use crate::{Diagnostic, Result, Value};

pub const FILTERS: &[(&str, Filter)] = &[
    ("ansible.utils.hwaddr", hwaddr),
    ("ansible.utils.macaddr", hwaddr),
    ("ansible.utils.slaac", slaac),
];

pub const TESTS: &[(&str, Test)] = &[("ansible.utils.mac", is_mac)];

/// For each spelling: the separator, the digits in a group, and whether they are capitals.
const SPELLINGS: &[(&str, (&str, usize, bool))] = &[
    ("bare", ("", 12, true)),
    ("cisco", (".", 4, false)),
    ("eui48", ("-", 2, true)),
    ("linux", (":", 2, false)),
    ("pgsql", (":", 6, false)),
    ("postgresql", (":", 6, false)),
    ("psql", (":", 6, false)),
    ("win", ("-", 2, true)),
];

fn parse(text: &str) -> Option<u64> {
    let groups: Vec<_> = text.split([':', '-', '.']).collect();
    let (shortest, width) = match groups.len() {
        1 => (11, 12),
        2 => (5, 6),
        3 => (1, 4),
        6 if !text.contains('.') => (1, 2),
        _ => return None,
    };
    groups.iter().try_fold(0, |number, group| {
        let fits = (shortest..=width).contains(&group.len()) && !group.starts_with('+');
        Some(number << (4 * width) | u64::from_str_radix(group, 16).ok().filter(|_| fits)?)
    })
}

fn hwaddr(value: Value, arguments: Arguments) -> Result<Value> {
    let [query, alias] = arguments.bind(["query", "alias"])?;
    // The alias only names the filter in Ansible's own error messages.
    alias.optional_text()?;
    match (&*query.text_or("")?, parse(&value.to_string())) {
        ("" | "bool", None) => Ok(Value::Null),
        (_, None) => Err(Diagnostic::invalid(format!("`{value}` is not a MAC address"))),
        ("", _) => Ok(value),
        ("bool", _) => Ok(true.into()),
        ("int", Some(number)) => Ok(number.into()),
        ("unix", Some(number)) => {
            Ok(number.to_be_bytes().map(|octet| format!("{octet:x}"))[2..].join(":").into())
        }
        (spelling, Some(number)) => {
            let (separator, width, is_upper) = input::choose("query", spelling, SPELLINGS)?;
            let digits = if is_upper { format!("{number:012X}") } else { format!("{number:012x}") };
            let groups: Vec<_> = (0..12).step_by(width).map(|at| &digits[at..at + width]).collect();
            Ok(groups.join(separator).into())
        }
    }
}

/// The address that a host gives itself in an IPv6 network.
fn slaac(value: Value, arguments: Arguments) -> Result<Value> {
    let [mac] = arguments.bind(["query"])?;
    let net = Net::of(&value).filter(|net| net.bits == V6);
    let own = net.zip(parse(&mac.or("").to_string())).and_then(|(net, mac)| {
        let interface = ((mac >> 24) << 40 | 0xfffe << 24 | mac & 0xff_ffff) ^ (1 << 57);
        net.network().moved_by(interface.into())
    });
    Ok(own.map_or(false.into(), |own| own.ip().into()))
}

/// Stricter than `hwaddr`: every group has all its digits.
fn is_mac(value: Value, arguments: Arguments) -> Result<bool> {
    arguments.none()?;
    let text = input::text(&value)?;
    let has_shape = matches!((text.len(), text.matches('.').count()), (12, 0) | (14, 2) | (17, 0));
    Ok(has_shape
        && text.matches(|c: char| c.is_ascii_hexdigit()).count() == 12
        && parse(text).is_some())
}
