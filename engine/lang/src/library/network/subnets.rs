//! Arithmetic on addresses and networks.

use super::net::{self, Net, V4, V6};
use crate::library::input::{self, MAX_ITEMS};
use crate::library::{Argument, Arguments, Filter};
use crate::{Diagnostic, Result, Value, map};

pub const FILTERS: &[(&str, Filter)] = &[
    ("ansible.utils.cidr_merge", cidr_merge),
    ("ansible.utils.ip4_hex", ip4_hex),
    ("ansible.utils.ipmath", ipmath),
    ("ansible.utils.ipsubnet", ipsubnet),
    ("ansible.utils.ipv6form", ipv6form),
    ("ansible.utils.network_in_network", |v, a| encloses(&v, a, covers)),
    ("ansible.utils.network_in_usable", |v, a| encloses(&v, a, is_all_usable)),
    ("ansible.utils.next_nth_usable", |v, a| nth_usable(&v, a, 1)),
    ("ansible.utils.nthhost", nthhost),
    ("ansible.utils.previous_nth_usable", |v, a| nth_usable(&v, a, -1)),
    ("ansible.utils.reduce_on_network", reduce_on_network),
    ("ansible.utils.usable_range", usable_range),
];

fn address(value: &Value) -> Result<Net> {
    Net::of(value).ok_or_else(|| Diagnostic::invalid(format!("`{value}` is not an IP address")))
}

/// These filters also take their numbers as text.
fn number(argument: Argument) -> Result<i128> {
    let value = argument.required()?;
    value.to_whole_number().ok_or_else(|| input::mismatch("a whole number", &value))
}

fn or_false(answer: Option<impl Into<Value>>) -> Value {
    answer.map_or(false.into(), Into::into)
}

fn ipmath(value: Value, arguments: Arguments) -> Result<Value> {
    let [amount] = arguments.bind(["amount"])?;
    let moved = address(&value)?.moved_by(number(amount)?);
    Ok(moved.ok_or_else(|| Diagnostic::invalid("the result is not an IP address"))?.ip().into())
}

fn nthhost(value: Value, arguments: Arguments) -> Result<Value> {
    let [index] = arguments.bind(["query"])?;
    let index = index.required()?.to_whole_number();
    Ok(or_false(Net::of(&value).zip(index).and_then(|(net, index)| net.nth(index)).map(Net::ip)))
}

fn nth_usable(value: &Value, arguments: Arguments, direction: i128) -> Result<Value> {
    let [offset] = arguments.bind(["offset"])?;
    let offset = number(offset)?.saturating_mul(direction);
    let nth = |net: Net| net.moved_by(offset).filter(|to| net.is_usable(to.address)).map(Net::ip);
    Ok(or_false(Net::of(value).map(nth)))
}

/// Ansible takes a network to end at its broadcast address, and one of two addresses has none.
fn covers(outer: Net, inner: Net) -> bool {
    let shortened = |net: Net| {
        if net.hostmask() == 1 { Net { prefix: net.bits, ..net.network() } } else { net }
    };
    shortened(outer).contains(shortened(inner))
}

fn is_all_usable(outer: Net, inner: Net) -> bool {
    let is_usable = |address| outer.is_single() || outer.is_usable(address);
    outer.contains(inner) && is_usable(inner.first()) && is_usable(inner.last())
}

fn encloses(value: &Value, arguments: Arguments, holds: fn(Net, Net) -> bool) -> Result<Value> {
    let [inner] = arguments.bind(["test"])?;
    let both = Net::of(value).zip(Net::of(&inner.required()?));
    Ok(both.is_some_and(|(outer, inner)| holds(outer, inner)).into())
}

fn reduce_on_network(value: Value, arguments: Arguments) -> Result<Value> {
    let [network] = arguments.bind(["network"])?;
    let network = Net::of(&network.required()?);
    let is_inside = |item: &&Value| network.zip(Net::of(item)).is_some_and(|(a, b)| covers(a, b));
    Ok(input::list(&value)?.iter().filter(is_inside).cloned().collect())
}

/// The query is a prefix length, or a larger network in which to find this one's place.
fn ipsubnet(value: Value, arguments: Arguments) -> Result<Value> {
    let [query, index] = arguments.bind(["query", "index"])?;
    let Some(net) = Net::of(&value) else { return Ok(false.into()) };
    let query = query.or("").to_string();
    let index = index.given().is_some().then(|| number(index)).transpose()?;
    match (query.parse(), index) {
        _ if query.is_empty() => Ok(net.network().into()),
        (Ok(prefix), _) if prefix > net.bits => Ok(false.into()),
        (Ok(prefix), _) if net.is_single() => Ok(or_false(supernet(net, prefix, index))),
        (Ok(prefix), Some(index)) => Ok(or_false(subnet(net, prefix, index))),
        (Ok(prefix), None) if prefix >= net.prefix => {
            Ok(net::count(net::ones(prefix - net.prefix)).to_string().into())
        }
        (Ok(prefix), None) => Err(Diagnostic::invalid(format!("`{net}` has no /{prefix} subnets"))),
        (Err(_), _) => place_in(net, address(&query.into())?),
    }
}

/// One of the networks around an address, counting from the one with this prefix.
fn supernet(net: Net, prefix: u32, index: Option<i128>) -> Option<Net> {
    if prefix == net.prefix && index.is_none() {
        return Some(net.network());
    }
    let last = net.prefix.checked_sub(prefix)?.checked_sub(1)?;
    let deeper = net::position(index.unwrap_or(0), last.into())?;
    net.with_prefix(prefix + deeper as u32).map(Net::network)
}

fn subnet(net: Net, prefix: u32, index: i128) -> Option<Net> {
    let first = net.with_prefix(prefix).filter(|_| prefix >= net.prefix || index == 0)?;
    let place = net::position(index, net::ones(prefix.saturating_sub(net.prefix)))?;
    first.at(net.first() + place.checked_shl(net.bits - prefix).unwrap_or(0))
}

/// Counts from 1.
fn place_in(net: Net, outer: Net) -> Result<Value> {
    if !outer.contains(net) {
        return Err(Diagnostic::invalid(format!("`{net}` is not in `{outer}`")));
    }
    let before = (net.first() - outer.first()).checked_shr(net.bits - net.prefix).unwrap_or(0);
    Ok(net::count(before).to_string().into())
}

fn cidr_merge(value: Value, arguments: Arguments) -> Result<Value> {
    let [action] = arguments.bind(["action"])?;
    let nets = input::list(&value)?.iter().map(address).collect::<Result<Vec<_>>>()?;
    match &*action.text_or("merge")? {
        "merge" => Ok(merge(nets).into()),
        "span" => span(&nets).map(Value::from),
        other => Err(input::unknown("action", other, ["merge", "span"])),
    }
}

/// The fewest networks that hold just these addresses.
fn merge(mut nets: Vec<Net>) -> Vec<Net> {
    nets.sort_by_key(|net| net.network());
    let parent = |net: Net| net.with_prefix(net.prefix.checked_sub(1)?).map(Net::network);
    let mut merged: Vec<Net> = Vec::new();
    for mut net in nets {
        if let Some(last) = merged.last_mut().filter(|last| last.contains(net)) {
            *last = last.network();
            continue;
        }
        while let Some(both) =
            parent(net).filter(|_| merged.last().copied().and_then(parent) == parent(net))
        {
            merged.pop();
            net = both;
        }
        merged.push(net);
    }
    merged
}

/// The smallest network that holds them all.
fn span(nets: &[Net]) -> Result<Option<Net>> {
    let [first, _, ..] = nets else { return Ok(nets.first().copied()) };
    let mut wider = (0..=first.prefix).rev().filter_map(|prefix| first.with_prefix(prefix));
    let found = wider.find(|wide| nets.iter().all(|net| wide.contains(*net))).map(Net::network);
    found.map(Some).ok_or_else(|| Diagnostic::invalid("IPv4 and IPv6 are mixed"))
}

fn single(value: &Value, bits: u32) -> Result<u128> {
    let net = Net::parse_address(input::text(value)?).filter(|net| net.bits == bits);
    let version = if bits == V4 { 4 } else { 6 };
    let error = || Diagnostic::invalid(format!("`{value}` is not an IPv{version} address"));
    net.map(|net| net.address).ok_or_else(error)
}

fn ip4_hex(value: Value, arguments: Arguments) -> Result<Value> {
    let [delimiter] = arguments.bind(["delimiter"])?;
    let octets = (single(&value, V4)? as u32).to_be_bytes().map(|octet| format!("{octet:02x}"));
    Ok(octets.join(&delimiter.text_or("")?).into())
}

fn ipv6form(value: Value, arguments: Arguments) -> Result<Value> {
    let [format] = arguments.bind(["format"])?;
    let address = std::net::Ipv6Addr::from_bits(single(&value, V6)?);
    let groups = |width| address.segments().map(|group| format!("{group:0width$x}")).join(":");
    match &*format.text()? {
        "compress" => Ok(address.to_string().into()),
        "expand" => Ok(groups(4).into()),
        "x509" => Ok(groups(1).into()),
        other => Err(input::unknown("format", other, ["compress", "expand", "x509"])),
    }
}

fn usable_range(value: Value, arguments: Arguments) -> Result<Value> {
    arguments.none()?;
    let net = address(&value)?;
    if net.address != net.first() {
        return Err(Diagnostic::invalid(format!("`{net}` is a host, not a network")));
    }
    if net.hostmask() >= MAX_ITEMS as u128 {
        return Err(input::too_many());
    }
    let all: Vec<_> = (net.first()..=net.last()).map(|address| net.show(address)).collect();
    Ok(map! { "usable_ips" => all, "number_of_ips" => net::count(net.hostmask()) }.into())
}
