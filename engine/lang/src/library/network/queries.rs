//! `ipaddr` and its kin: check an address, and answer a query about it.

use super::net::{self, Net, V4, V6};
use super::ranges::{self, IPV4_MAPPED, LINK_LOCAL, LOOPBACK, MULTICAST, SIX_TO_FOUR};
use crate::library::{Arguments, Filter, input};
use crate::{Diagnostic, Result, Value};

pub const FILTERS: &[(&str, Filter)] = &[
    ("ansible.utils.ipaddr", ipaddr),
    ("ansible.utils.ipv4", |value, arguments| of_version(&value, arguments, V4)),
    ("ansible.utils.ipv6", |value, arguments| of_version(&value, arguments, V6)),
    ("ansible.utils.ipwrap", ipwrap),
];

fn ipaddr(value: Value, arguments: Arguments) -> Result<Value> {
    let [query, version, alias] = arguments.bind(["query", "version", "alias"])?;
    // The alias only names the filter in Ansible's own error messages.
    alias.optional_text()?;
    let versions = [("4", Some(V4)), ("6", Some(V6)), ("False", None)];
    let bits = input::choose("version", &version.or(false).to_string(), &versions)?;
    ask(checked(&value)?, &query.or("").to_string(), bits)
}

fn of_version(value: &Value, arguments: Arguments, bits: u32) -> Result<Value> {
    let [query] = arguments.bind(["query"])?;
    ask(checked(value)?, &query.or("").to_string(), Some(bits))
}

fn checked(value: &Value) -> Result<&Value> {
    match value {
        Value::Str(_) | Value::Int(_) | Value::Bool(_) | Value::List(_) => Ok(value),
        _ => Err(input::mismatch("an address or a list of addresses", value)),
    }
}

/// Anything that is not an address gives false, and drops out of a list.
fn ask(value: &Value, query: &str, bits: Option<u32>) -> Result<Value> {
    if let Value::List(items) = value {
        let answers = items.iter().map(|item| ask(item, query, bits));
        return answers.filter(|answer| answer.as_ref().map_or(true, Value::is_truthy)).collect();
    }
    let queried = Queried::of(value, bits).filter(|_| value.is_truthy());
    queried.map_or(Ok(false.into()), |queried| queried.answer(query))
}

/// Puts IPv6 addresses in brackets, and leaves all else alone.
fn ipwrap(value: Value, arguments: Arguments) -> Result<Value> {
    let [query] = arguments.bind(["query"])?;
    let query = query.or("").to_string();
    let wrap = |item: &Value| match Queried::of(item, None) {
        Some(queried) if queried.answer(&query).is_ok_and(|answer| answer.is_truthy()) => {
            queried.wrapped()
        }
        _ => item.clone(),
    };
    match &value {
        Value::List(items) => Ok(items.iter().map(wrap).collect()),
        Value::Str(_) | Value::Bool(_) => Ok(wrap(&value)),
        _ => Err(input::mismatch("an address or a list of addresses", &value)),
    }
}

struct Queried {
    net: Net,
    has_prefix: bool,
    /// What a query that only filters gives back.
    written: Value,
}

impl Queried {
    fn of(value: &Value, bits: Option<u32>) -> Option<Self> {
        let text = value.to_string();
        let net = Net::parse_or_number(&text, bits)?;
        let written = if text.contains(['.', ':']) { value.clone() } else { net.into() };
        Some(Self { net, has_prefix: text.contains('/'), written })
    }

    fn answer(&self, query: &str) -> Result<Value> {
        if let Some(answer) = self.part(query).or_else(|| self.conversion(query)) {
            return Ok(answer);
        }
        if let Some(answer) = self.neighbour(query) {
            return answer;
        }
        if let Ok(index) = query.parse() {
            let nth = || self.net.nth(index).map_or(false.into(), Value::from);
            return Ok(if self.net.is_single() { self.normal_form() } else { nth() });
        }
        let passes = self.passes(query).ok_or_else(|| {
            Diagnostic::invalid(format!("unknown query `{query}`")).hint(
                "give a name such as `address`, `network` or `netmask`, an index or a network",
            )
        })?;
        Ok(passes.then(|| self.written.clone()).into())
    }

    fn normal_form(&self) -> Value {
        if self.has_prefix { self.net.into() } else { self.net.ip().into() }
    }

    fn wrapped(&self) -> Value {
        match (self.net.bits, self.has_prefix) {
            (V4, _) => self.written.clone(),
            (_, true) => format!("[{}]/{}", self.net.ip(), self.net.prefix).into(),
            (_, false) => format!("[{}]", self.net.ip()).into(),
        }
    }

    fn part(&self, query: &str) -> Option<Value> {
        let net = self.net;
        let (is_small, show) = (net.hostmask() < 2, |address| net.show(address));
        let is_host = is_small || !net.is_network();
        let is_host_in_network = is_host && !net.is_single();
        let with_mask = |address, mask| format!("{} {}", show(address), show(mask));
        Some(match query {
            "" => self.normal_form(),
            "bool" => true.into(),
            "address" | "ip" => (is_host || net.bits == V6).then(|| net.ip()).into(),
            "address/prefix" | "host/prefix" | "gateway" | "gw" | "hostnet" | "router" => {
                if is_small || net.is_usable(net.address) {
                    net.into()
                } else {
                    false.into()
                }
            }
            "broadcast" => (!is_small).then(|| show(net.last())).into(),
            "cidr" => net.into(),
            "host" => is_host.then_some(net).into(),
            "hostmask" | "wildcard" => show(net.hostmask()).into(),
            "ip/prefix" => is_host_in_network.then_some(net).into(),
            "ip_netmask" => {
                is_host_in_network.then(|| with_mask(net.address, net.netmask())).into()
            }
            "net" => net.is_network().then_some(net).into(),
            "netmask" => show(net.netmask()).into(),
            "network" | "network_id" => show(net.first()).into(),
            "network/prefix" | "subnet" => net.network().into(),
            "network_netmask" => with_mask(net.first(), net.netmask()).into(),
            "network_wildcard" => with_mask(net.first(), net.hostmask()).into(),
            "prefix" => net.prefix.into(),
            "size" => net::count(net.hostmask()),
            "size_usable" => {
                net.usable().map_or(0.into(), |(first, last)| net::count(last - first))
            }
            "type" => if net.is_network() { "network" } else { "address" }.into(),
            "version" => if net.bits == V4 { 4 } else { 6 }.into(),
            _ => return None,
        })
    }

    fn conversion(&self, query: &str) -> Option<Value> {
        let (net, host) = (self.net, self.host());
        let low = net.address & net::ones(V4);
        Some(match (query, net.bits) {
            ("ipv4", V4) | ("ipv6", V6) => self.written.clone(),
            ("6to4", V6) if host.is_in(SIX_TO_FOUR) => self.written.clone(),
            ("ipv4", _) if net.prefix >= 96 && (host.is_in(IPV4_MAPPED) || net.address == low) => {
                Net { bits: V4, address: low, prefix: net.prefix - 96 }.into()
            }
            ("ipv6", _) => {
                Net { bits: V6, address: 0xffff << 32 | low, prefix: net.prefix + 96 }.into()
            }
            ("6to4", V4) if !net.is_network() => {
                format!("2002:{:04x}:{:04x}::1/48", low >> 16, low & 0xffff).into()
            }
            ("ipv4" | "6to4", _) => false.into(),
            ("int", _) if self.has_prefix => format!("{}/{}", net.address, net.prefix).into(),
            ("int", _) => net::integer(net.address),
            ("revdns", V4) => {
                format!("{}.in-addr.arpa.", net.show((low as u32).swap_bytes().into())).into()
            }
            ("revdns", _) => {
                let digits = (0..32).map(|place| format!("{:x}.", net.address >> (4 * place) & 15));
                (digits.collect::<String>() + "ip6.arpa.").into()
            }
            ("wrap", _) => self.wrapped(),
            _ => return None,
        })
    }

    /// The queries about other addresses in the same network.
    fn neighbour(&self, query: &str) -> Option<Result<Value>> {
        let net = self.net;
        let show = |address| net.show(address);
        let step =
            |offset| net.moved_by(offset).filter(|to| net.is_usable(to.address)).map(Net::ip);
        let answer = match query {
            "first_usable" => net.usable().map(|(first, _)| show(first)),
            "last_usable" => net.usable().map(|(_, last)| show(last)),
            "range_usable" => net.usable().map(|(a, b)| format!("{}-{}", show(a), show(b))),
            "next_usable" => step(1),
            "previous_usable" => step(-1),
            "peer" if net.hostmask() <= 3 && net.is_usable(net.address) => {
                Some(show(net.address ^ net.hostmask()))
            }
            "peer" => {
                return Some(Err(Diagnostic::invalid(format!("`{net}` is not one end of a link"))));
            }
            _ => return None,
        };
        let error = || Diagnostic::invalid(format!("`{query}` needs an address with a prefix"));
        Some(self.has_prefix.then(|| answer.into()).ok_or_else(error))
    }

    /// The queries that let an address through or not.
    fn passes(&self, query: &str) -> Option<bool> {
        let host = self.host();
        Some(match query {
            "link-local" => host.is_in(LINK_LOCAL),
            "lo" | "loopback" => host.is_in(LOOPBACK),
            "multicast" => self.net.is_in(MULTICAST),
            "unicast" => !self.net.is_in(MULTICAST),
            "private" => !ranges::is_global(host),
            "public" => {
                let is_mask = host.as_netmask().or(host.as_hostmask()).is_some();
                ranges::is_global(host) && !host.is_in(MULTICAST) && !is_mask
            }
            _ => Net::parse(query)?.contains(self.net),
        })
    }

    fn host(&self) -> Net {
        Net { prefix: self.net.bits, ..self.net }
    }
}
