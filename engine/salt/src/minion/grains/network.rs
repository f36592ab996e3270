//! The grains of the host's names, addresses and resolver.

use std::net::IpAddr;

use converge_lang::{Map, Value, map};

use super::survey::{Call, Part, Survey};
use crate::minion::network::{self, Interface, Route};

pub const PART: Part =
    Part { files: "/etc/resolv.conf", calls: &[INTERFACES, ROUTES, OWN_NAME], grains };

const INTERFACES: Call = Call(network::INTERFACES, Some("ip"));
const ROUTES: Call = Call(network::ROUTES, Some("ip"));
/// The only look-up. It gives both the full name and its addresses.
const OWN_NAME: Call = Call(r#"exec getent ahosts "$(uname -n)""#, None);

fn grains(host: &Survey) -> Map {
    let mut grains = names(super::system::node_name(host), host.output(OWN_NAME));
    grains.extend(addresses(&Interface::parse_all(host.output(INTERFACES))));
    grains.extend(gateways(&Route::parse_all(host.output(ROUTES))));
    grains.set("dns", resolver(host.text("/etc/resolv.conf")));
    grains
}

fn names(node: &str, entries: &str) -> Map {
    let full =
        entries.lines().next().and_then(|line| line.split_whitespace().nth(2)).unwrap_or(node);
    let (short, domain) = full.split_once('.').unwrap_or((full, ""));
    let mut found = network::resolved(entries);
    found.dedup();
    let (six, four): (Vec<_>, Vec<_>) = found.into_iter().partition(|text| text.contains(':'));
    map! {
        "localhost" => node, "fqdn" => full, "host" => short, "domain" => domain,
        "fqdn_ip4" => four, "fqdn_ip6" => six, "fqdns" => Vec::<Value>::new(),
    }
}

fn addresses(interfaces: &[Interface]) -> Map {
    let each = |families: &[bool]| -> Map {
        let of = |interface: &Interface| {
            Value::from_iter(
                families.iter().flat_map(|is_v6| interface.of(*is_v6)).map(|a| a.net.ip()),
            )
        };
        interfaces.iter().map(|interface| (&interface.name, of(interface))).collect()
    };
    let all = |is_v6| network::sorted_addresses(interfaces.iter().flat_map(|one| one.of(is_v6)));
    let hardware = interfaces.iter().filter_map(|one| Some((&one.name, one.hardware.as_ref()?)));
    map! {
        "hwaddr_interfaces" => Map::from_iter(hardware), "ip4_interfaces" => each(&[false]),
        "ip6_interfaces" => each(&[true]), "ip_interfaces" => each(&[false, true]),
        "ipv4" => all(false), "ipv6" => all(true),
    }
}

/// Each is the address, or else whether there is a default route.
fn gateways(routes: &[Route]) -> Map {
    let gateway = |is_v6| match routes.iter().find(|one| one.is_default() && one.is_v6 == is_v6) {
        Some(route) => route.gateway.as_ref().map_or(true.into(), Value::from),
        None => false.into(),
    };
    map! { "ip_gw" => routes.iter().any(Route::is_default), "ip4_gw" => gateway(false), "ip6_gw" => gateway(true) }
}

fn resolver(text: &str) -> Map {
    let lines = |key: &'static str| {
        let uncommented = text.lines().filter_map(|line| line.split(['#', ';']).next());
        let words = uncommented.map(str::split_whitespace);
        words.filter_map(move |mut words| (words.next()? == key).then(|| Vec::from_iter(words)))
    };
    let servers: indexmap::IndexSet<IpAddr> =
        lines("nameserver").filter_map(|words| words.first()?.parse().ok()).collect();
    let such = |test: fn(&IpAddr) -> bool| {
        Value::from_iter(servers.iter().filter(|server| test(server)).map(IpAddr::to_string))
    };
    map! {
        "nameservers" => such(|_| true), "ip4_nameservers" => such(IpAddr::is_ipv4),
        "ip6_nameservers" => such(IpAddr::is_ipv6), "sortlist" => Value::from_iter(lines("sortlist").flatten()),
        "domain" => lines("domain").flatten().last().unwrap_or_default(),
        "search" => lines("search").next_back().unwrap_or_default(),
        "options" => Value::from_iter(lines("options").flatten()),
    }
}
