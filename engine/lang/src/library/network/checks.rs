//! Tests on IP addresses. Text that is no address fails every one of them.

use super::net::{Net, V4, V6};
use super::ranges::{
    self, IPV4_MAPPED, LOOPBACK, MULTICAST, RESERVED, SHARED, SIX_TO_FOUR, TEREDO,
};
use crate::library::{Arguments, Test, input};
use crate::{Result, Value};

pub const TESTS: &[(&str, Test)] = &[
    ("ansible.utils.in_any_network", |v, a| Ok(count_networks(&v, a)? > 0)),
    ("ansible.utils.in_network", |v, a| {
        related(&v, a, "network", |own, other| other.contains(own))
    }),
    ("ansible.utils.in_one_network", |v, a| Ok(count_networks(&v, a)? == 1)),
    ("ansible.utils.ip", |v, a| is_network(&v, a, |_| true)),
    ("ansible.utils.ip_address", |v, a| is_address(&v, a, |_| true)),
    ("ansible.utils.ipv4", |v, a| is_network(&v, a, |net| net.bits == V4)),
    ("ansible.utils.ipv4_address", |v, a| is_address(&v, a, |ip| ip.bits == V4)),
    ("ansible.utils.ipv4_hostmask", |v, a| {
        is_address(&v, a, |ip| is_v4_mask(ip, Net::as_hostmask))
    }),
    ("ansible.utils.ipv4_netmask", |v, a| is_address(&v, a, |ip| is_v4_mask(ip, Net::as_netmask))),
    ("ansible.utils.ipv6", |v, a| is_network(&v, a, |net| net.bits == V6)),
    ("ansible.utils.ipv6_address", |v, a| is_address(&v, a, |ip| ip.bits == V6)),
    ("ansible.utils.ipv6_ipv4_mapped", |v, a| is_address(&v, a, |ip| ip.is_in(IPV4_MAPPED))),
    ("ansible.utils.ipv6_sixtofour", |v, a| is_address(&v, a, |ip| ip.is_in(SIX_TO_FOUR))),
    ("ansible.utils.ipv6_teredo", |v, a| is_address(&v, a, |ip| ip.is_in(TEREDO))),
    ("ansible.utils.loopback", |v, a| is_address(&v, a, |ip| unmapped(ip).is_in(LOOPBACK))),
    ("ansible.utils.multicast", |v, a| is_address(&v, a, |ip| unmapped(ip).is_in(MULTICAST))),
    ("ansible.utils.private", |v, a| is_address(&v, a, |ip| is_private(unmapped(ip)))),
    ("ansible.utils.public", |v, a| is_address(&v, a, |ip| ranges::is_global(unmapped(ip)))),
    ("ansible.utils.reserved", |v, a| is_address(&v, a, |ip| unmapped(ip).is_in(RESERVED))),
    ("ansible.utils.subnet_of", |v, a| {
        related(&v, a, "network_b", |own, other| other.contains(own))
    }),
    ("ansible.utils.supernet_of", |v, a| related(&v, a, "network_b", Net::contains)),
    ("ansible.utils.unspecified", |v, a| is_address(&v, a, |ip| unmapped(ip).address == 0)),
];

/// A single address counts as a network, but a host with its prefix does not.
fn network(value: &Value) -> Option<Net> {
    Net::parse(value.as_str()?).filter(|net| net.address == net.first())
}

fn is_network(value: &Value, arguments: Arguments, holds: fn(Net) -> bool) -> Result<bool> {
    arguments.none()?;
    Ok(network(value).is_some_and(holds))
}

fn is_address(value: &Value, arguments: Arguments, holds: fn(Net) -> bool) -> Result<bool> {
    arguments.none()?;
    Ok(value.as_str().and_then(Net::parse_address).is_some_and(holds))
}

/// Ansible knows no mask of zeros, and none shorter than 7 bits.
fn is_v4_mask(address: Net, as_mask: fn(Net) -> Option<u32>) -> bool {
    address.bits == V4 && address.address != 0 && as_mask(address) >= Some(7)
}

fn is_private(address: Net) -> bool {
    !ranges::is_global(address) && !address.is_in(SHARED)
}

fn unmapped(ip: Net) -> Net {
    if ip.is_in(IPV4_MAPPED) {
        Net { bits: V4, address: ip.address & 0xffff_ffff, prefix: V4 }
    } else {
        ip
    }
}

fn related(
    value: &Value,
    arguments: Arguments,
    name: &'static str,
    holds: fn(Net, Net) -> bool,
) -> Result<bool> {
    let [other] = arguments.bind([name])?;
    Ok(network(value)
        .zip(network(&other.required()?))
        .is_some_and(|(own, other)| holds(own, other)))
}

fn count_networks(value: &Value, arguments: Arguments) -> Result<usize> {
    let [networks] = arguments.bind(["networks"])?;
    let holds_it = |other: &Net| network(value).is_some_and(|own| other.contains(own));
    Ok(input::list(&networks.required()?)?.iter().filter_map(network).filter(holds_it).count())
}
