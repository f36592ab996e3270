//! Network interfaces, from `/sys/class/net`, with their addresses.

use indexmap::IndexMap;

use super::addresses::{Address, locally_reachable, route};
use crate::facts::collector::{Call, Collector, Needs, base_name, words};
use crate::facts::snapshot::Snapshot;
use crate::prelude::*;

const ADDRESSES: Call = Call::Program("ip -o address show");
const OWN_ROUTES: Call = Call::Script(
    "read -r _ </proc/net/if_inet6 && ip -6 route show table local; exec ip -4 route show table local",
    Needs::Program("ip"),
);
/// This only consults the routing table, about the addresses that Ansible asks about.
const ROUTES_OUT: Call = Call::Script(
    "read -r _ </proc/net/if_inet6 && ip -6 route get 2404:6800:400a:800::1012; exec ip -4 route get 8.8.8.8",
    Needs::Program("ip"),
);

pub const INTERFACES: Collector = Collector::new("network", network)
    .files(
        "/sys/class/net/*/address /sys/class/net/*/mtu /sys/class/net/*/operstate \
         /sys/class/net/*/type /sys/class/net/*/speed /sys/class/net/*/flags \
         /sys/class/net/*/bridge/bridge_id /sys/class/net/*/bridge/stp_state \
         /sys/class/net/*/bonding/* /sys/class/net/*/bonding_slave/perm_hwaddr",
    )
    .paths("/sys/class/net/*/brif/* /sys/class/net/*/device /sys/class/net/*/device/driver/module")
    .commands(&[ADDRESSES, OWN_ROUTES, ROUTES_OUT]);

const PROMISCUOUS: u32 = 0x100;

fn network(host: &Snapshot) -> Map {
    let addresses: Vec<_> = host.output(ADDRESSES).lines().filter_map(Address::parse).collect();
    let names = host.names_in("/sys/class/net").into_iter();
    let mut interfaces: IndexMap<_, _> =
        names.map(|n| (n.replace(':', "_"), link(host, n))).collect();
    for address in &addresses {
        attach(interfaces.entry(address.label.replace(':', "_")).or_default(), address);
    }
    let all = |is_v6| {
        let outside = addresses.iter().filter(|a| a.is_v6 == is_v6 && !a.is_loopback());
        outside.map(|address| address.text).collect::<Value>()
    };
    let default =
        |mark| default_address(route(host.output(ROUTES_OUT), mark), &addresses, &interfaces);
    let mut facts = map! {
        "interfaces" => interfaces.keys().collect::<Value>(),
        "default_ipv4" => default('.'),
        "default_ipv6" => default(':'),
        "all_ipv4_addresses" => all(false),
        "all_ipv6_addresses" => all(true),
        "locally_reachable_ips" => locally_reachable(host.output(OWN_ROUTES)),
    };
    facts.extend(Map::from_iter(interfaces));
    facts
}

fn link(host: &Snapshot, name: &str) -> Map {
    let path = |file: &str| format!("/sys/class/net/{name}/{file}");
    let read = |file: &str| host.value(&path(file));
    let kind = match read("type") {
        Some("1") => "ether",
        Some("32") => "infiniband",
        Some("512") => "ppp",
        Some("772") => "loopback",
        Some("65534") => "tunnel",
        _ => "unknown",
    };
    let flags = read("flags").and_then(|hex| u32::from_str_radix(hex.get(2..)?, 16).ok());
    let mut facts = map! {
        "device" => name,
        "macaddress" => read("address").filter(|address| *address != "00:00:00:00:00:00"),
        "mtu" => host.number(&path("mtu")),
        "active" => read("operstate") != Some("down"),
        "module" => host.link(&path("device/driver/module")).map(base_name),
        "type" => kind,
        "perm_macaddress" => read("bonding_slave/perm_hwaddr"),
        "pciid" => host.link(&path("device")).map(base_name),
        "speed" => host.number(&path("speed")),
        "promisc" => flags.unwrap_or(0) & PROMISCUOUS != 0,
    };
    if let Some(id) = read("bridge/bridge_id") {
        facts.extend(map! {
            "type" => "bridge",
            "interfaces" => host.names_in(&path("brif")).into_iter().collect::<Value>(),
            "id" => id,
            "stp" => read("bridge/stp_state") == Some("1"),
        });
    }
    if let Some(mode) = read("bonding/mode") {
        facts.extend(map! {
            "type" => "bonding",
            "slaves" => words(read("bonding/slaves").unwrap_or_default()),
            "mode" => mode.split(' ').next(),
            "miimon" => read("bonding/miimon"),
            "lacp_rate" => read("bonding/lacp_rate").and_then(|rate| rate.split(' ').next()),
            "primary" => read("bonding/primary"),
            "all_slaves_active" => read("bonding/primary").and(read("bonding/all_slaves_active")).map(|on| on == "1"),
        });
    }
    facts.retain(|_, value| !value.is_null());
    facts
}

fn attach(interface: &mut Map, address: &Address) {
    let key = match address.is_v6 {
        true => "ipv6",
        false if interface.contains_key("ipv4") => "ipv4_secondaries",
        false => return interface.set("ipv4", address.facts.clone()),
    };
    let earlier = interface.get(key).and_then(Value::as_list).unwrap_or_default().iter().cloned();
    let list: Value = earlier.chain([address.facts.clone().into()]).collect();
    interface.set(key, list);
}

/// Adds to a route what is known about its source address.
fn default_address(mut route: Map, all: &[Address], interfaces: &IndexMap<String, Map>) -> Map {
    let source = route.get("address").and_then(Value::as_str);
    let Some(address) = all.iter().find(|address| Some(address.text) == source) else {
        return route;
    };
    route.extend(address.facts.clone());
    let device = interfaces.get(address.device);
    for key in ["macaddress", "mtu", "type"] {
        route.set(key, device.and_then(|device| device.get(key)).cloned().unwrap_or("".into()));
    }
    if !address.is_v6 {
        route.set("alias", address.label);
    }
    route
}
