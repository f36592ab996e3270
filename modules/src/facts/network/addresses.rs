//! Addresses and routes, as `ip` prints them.

use std::net::Ipv4Addr;

use crate::facts::collector::words;
use crate::prelude::*;

pub struct Address<'a> {
    pub device: &'a str,
    /// The device's name, or that of an alias such as `eth0:1`.
    pub label: &'a str,
    pub text: &'a str,
    pub is_v6: bool,
    pub facts: Map,
}

impl<'a> Address<'a> {
    /// Parses a line of `ip -o address`.
    pub fn parse(line: &'a str) -> Option<Self> {
        let all = words(line.split('\\').next()?);
        let [_, device, family @ ("inet" | "inet6"), address, ..] = all[..] else { return None };
        let device = device.split('@').next()?;
        let is_v6 = family == "inet6";
        let (text, prefix) = address.split_once('/').unwrap_or_else(|| {
            let of_peer = after(&all, "peer").and_then(|peer| peer.split_once('/'));
            (address, if is_v6 { of_peer.map_or("128", |(_, prefix)| prefix) } else { "32" })
        });
        if is_v6 {
            let facts =
                map! { "address" => text, "prefix" => prefix, "scope" => after(&all, "scope") };
            return Some(Self { device, label: device, text, is_v6, facts });
        }
        let mask = u32::MAX.checked_shl(32_u32.checked_sub(prefix.parse().ok()?)?).unwrap_or(0);
        let facts = map! {
            "address" => text,
            "broadcast" => after(&all, "brd").unwrap_or_default(),
            "netmask" => Ipv4Addr::from(mask).to_string(),
            "network" => (text.parse::<Ipv4Addr>().ok()? & Ipv4Addr::from(mask)).to_string(),
            "prefix" => prefix,
        };
        Some(Self { device, label: all.last()?, text, is_v6, facts })
    }

    pub fn is_loopback(&self) -> bool {
        self.text.starts_with("127.") || self.text == "::1"
    }
}

/// The gateway, interface and source address in that answer to `ip route get` which starts with an
/// address that has the `mark` of its family. One that starts with a word leads nowhere.
pub fn route(answers: &str, mark: char) -> Map {
    let mut lines = answers.lines().map(words);
    let all = lines.find(|all| all.first().is_some_and(|to| to.contains(mark))).unwrap_or_default();
    let fields = [("gateway", "via"), ("interface", "dev"), ("address", "src")];
    fields.into_iter().filter_map(|(name, key)| Some((name, after(&all, key)?))).collect()
}

/// The addresses and ranges in the routing table `local`.
pub fn locally_reachable(table: &str) -> Map {
    let own = table.lines().filter_map(|line| line.strip_prefix("local ")?.split(' ').next());
    let distinct: indexmap::IndexSet<_> = own.collect();
    let (v6, v4): (Vec<_>, Vec<_>) = distinct.into_iter().partition(|text| text.contains(':'));
    map! { "ipv4" => v4, "ipv6" => v6 }
}

fn after<'a>(words: &[&'a str], key: &str) -> Option<&'a str> {
    words.iter().skip_while(|word| **word != key).nth(1).copied()
}
