//! The `network`, `dnsutil`, `dig` and `hosts` functions that only read.

use std::collections::BTreeSet;

use converge_host::Command;
use converge_host::read::{Content, Probe};
use converge_lang::library::Arguments;
use converge_lang::library::network::net::{Net, V4};
use converge_lang::library::network::ranges;
use converge_lang::regex::fnmatch;
use converge_lang::{Diagnostic, Map, Result, Value, map, utf8};
use indexmap::IndexMap;

use super::{Function, only};
use crate::data;
use crate::minion::network::{self as ip, Address, Interface, Route};
use crate::minion::probe;
use crate::render::Renderer;

pub const FUNCTIONS: &[(&str, Function)] = &[
    ("dig.A", |renderer, args| dig(renderer, args, "A")),
    ("dig.AAAA", |renderer, args| dig(renderer, args, "AAAA")),
    ("dig.TXT", |renderer, args| dig(renderer, args, "TXT")),
    ("dnsutil.A", |renderer, args| resolve(renderer, args, "A", "ahostsv4")),
    ("dnsutil.AAAA", |renderer, args| resolve(renderer, args, "AAAA", "ahostsv6")),
    ("dnsutil.parse_hosts", |renderer, args| {
        let [path] = args.bind(["hostsfile"])?;
        Ok(Map::from_iter(hosts(renderer, &path.text_or(HOSTS)?)?).into())
    }),
    ("hosts.get_alias", |renderer, args| {
        Ok(hosts(renderer, HOSTS)?.swap_remove(&only(args, "ip")?).unwrap_or_default().into())
    }),
    ("hosts.get_ip", |renderer, args| {
        let name = only(args, "host")?;
        let found = hosts(renderer, HOSTS)?.into_iter().find(|(_, names)| names.contains(&name));
        Ok(found.unwrap_or_default().0.into())
    }),
    ("hosts.has_pair", |renderer, args| {
        let [address, aliases] = args.bind(["ip", "alias"])?;
        let names = hosts(renderer, HOSTS)?.swap_remove(&*address.text()?).unwrap_or_default();
        Ok(data::texts(&aliases.required()?).iter().all(|alias| names.contains(alias)).into())
    }),
    ("hosts.list_hosts", |renderer, args| {
        let all = args.none().and_then(|()| hosts(renderer, HOSTS))?.into_iter();
        Ok(Map::from_iter(all.map(|(address, names)| (address, map! { "aliases" => names })))
            .into())
    }),
    ("network.calc_net", |_, args| {
        let [address, mask] = args.bind(["ip_addr", "netmask"])?;
        let mask = mask.given().map(|mask| format!("/{mask}")).unwrap_or_default();
        Ok(network(&format!("{}{mask}", address.text()?))?.network().into())
    }),
    ("network.convert_cidr", |_, args| {
        let net = network(&only(args, "cidr")?)?;
        let [first, mask, last] = [net.first(), net.netmask(), net.last()].map(|one| net.show(one));
        Ok(map! { "network" => first, "netmask" => mask, "broadcast" => last }.into())
    }),
    ("network.default_route", |renderer, args| routes(renderer, args, Route::is_default)),
    ("network.fqdns", |renderer, args| {
        args.none()?;
        Ok(map! { "fqdns" => renderer.minion.reverse_names()? }.into())
    }),
    ("network.get_fqdn", |renderer, _| Ok(renderer.minion.grains.get("fqdn").cloned().into())),
    ("network.get_hostname", |renderer, _| {
        Ok(renderer.minion.read(probe("exec uname -n"))?.stdout_text().trim_end().into())
    }),
    ("network.get_route", |renderer, args| {
        let to = only(args, "ip")?;
        let command = probe(r#"exec ip route get "$1""#).0.arg(&to);
        let output = renderer.minion.read(Probe(command))?.stdout_text().into_owned();
        let after = |key| ip::after(&Vec::from_iter(output.split_whitespace()), key);
        Ok(map! { "destination" => to, "gateway" => after("via"), "interface" => after("dev"), "source" => after("src") }.into())
    }),
    ("network.hw_addr", hardware_address),
    ("network.hwaddr", hardware_address),
    ("network.in_subnet", |renderer, args| {
        let (net, all) = (network(&only(args, "cidr")?)?, renderer.minion.interfaces()?);
        Ok(all.iter().flat_map(|one| &one.addresses).any(|own| net.contains(alone(own))).into())
    }),
    ("network.interface", |renderer, args| {
        about(renderer, args, |one| describe(one).take("inet").unwrap_or("".into()))
    }),
    ("network.interface_ip", |renderer, args| {
        about(renderer, args, |one| {
            one.of(false).next().map(|own| own.net.ip()).unwrap_or_default().into()
        })
    }),
    ("network.interfaces", |renderer, args| {
        let all = args.none().and_then(|()| renderer.minion.interfaces())?;
        Ok(Map::from_iter(all.iter().map(|one| (&one.name, describe(one)))).into())
    }),
    ("network.ip_addrs", |renderer, args| addresses(renderer, args, false)),
    ("network.ip_addrs6", |renderer, args| addresses(renderer, args, true)),
    ("network.ipaddrs", |renderer, args| addresses(renderer, args, false)),
    ("network.ipaddrs6", |renderer, args| addresses(renderer, args, true)),
    ("network.ip_in_subnet", |_, args| {
        let [address, net] = args.bind(["ip_addr", "cidr"])?;
        Ok(network(&net.text()?)?.contains(network(&address.text()?)?).into())
    }),
    ("network.ip_networks", |renderer, args| subnets(renderer, args, false)),
    ("network.ip_networks6", |renderer, args| subnets(renderer, args, true)),
    ("network.is_loopback", |_, args| {
        Ok(network(&only(args, "ip_addr")?)?.is_in(ranges::LOOPBACK).into())
    }),
    ("network.is_private", |_, args| Ok(is_private(network(&only(args, "ip_addr")?)?).into())),
    ("network.reverse_ip", |_, args| {
        let net = network(&only(args, "ip")?)?;
        let digits =
            Vec::from_iter(format!("{:032x}", net.address).chars().rev().map(String::from));
        Ok(match net.bits {
            V4 => format!("{}.in-addr.arpa", Vec::from_iter(net.ip().rsplit('.')).join(".")).into(),
            _ => format!("{}.ip6.arpa", digits.join(".")).into(),
        })
    }),
    ("network.routes", |renderer, args| routes(renderer, args, |_| true)),
    ("network.subnets", |renderer, args| subnets(renderer, args, false)),
    ("network.subnets6", |renderer, args| subnets(renderer, args, true)),
];

const HOSTS: &str = "/etc/hosts";

pub fn network(text: &str) -> Result<Net> {
    Net::parse(text)
        .ok_or_else(|| Diagnostic::invalid(format!("`{text}` is no address or network")))
}

pub fn is_private(net: Net) -> bool {
    !ranges::is_global(net) && !net.is_in(ranges::SHARED)
}

fn alone(address: &Address) -> Net {
    Net { prefix: address.net.bits, ..address.net }
}

/// The addresses of the interfaces, or of the aliases, that `wanted` names.
fn chosen(
    renderer: &Renderer,
    wanted: &Value,
    has_loopback: bool,
    is_v6: bool,
) -> Result<Vec<Address>> {
    let patterns = data::texts(wanted).join(",");
    let fits =
        |name: &str| patterns.is_empty() || patterns.split(',').any(|one| fnmatch(one, name));
    let mut all = Vec::new();
    for interface in renderer.minion.interfaces()? {
        all.extend(interface.addresses.into_iter().filter(|own| {
            (own.net.bits != V4) == is_v6
                && fits(&interface.name)
                && (has_loopback || !alone(own).is_in(ranges::LOOPBACK))
        }));
    }
    Ok(all)
}

fn addresses(renderer: &Renderer, args: Arguments, is_v6: bool) -> Result<Value> {
    let [interface, loopback, cidr, kind] =
        args.bind(["interface", "include_loopback", "cidr", "type"])?;
    let within = cidr.optional_text()?.map(|text| network(&text)).transpose()?;
    let wants_private = kind.optional_text()?.map(|kind| &*kind == "private");
    let mut all = chosen(renderer, &interface.or(Value::Null), loopback.flag(false), is_v6)?;
    all.retain(|own| within.is_none_or(|net| net.contains(alone(own))));
    all.retain(|own| wants_private.is_none_or(|wanted| wanted == is_private(alone(own))));
    Ok(ip::sorted_addresses(all.iter()).into())
}

fn subnets(renderer: &Renderer, mut args: Arguments, is_v6: bool) -> Result<Value> {
    let several = args.keyword("interfaces").value;
    let [interface, loopback] = args.bind(["interface", "include_loopback"])?;
    let all = chosen(renderer, &interface.or(several), loopback.flag(false), is_v6)?;
    Ok(BTreeSet::from_iter(all.iter().map(|own| own.net.network())).into_iter().collect())
}

/// Salt gives its complaint about an unknown interface as the result.
fn about(renderer: &Renderer, args: Arguments, get: fn(&Interface) -> Value) -> Result<Value> {
    let (name, all) = (only(args, "iface")?, renderer.minion.interfaces()?);
    let known = Vec::from_iter(all.iter().map(|one| format!("\"{}\"", one.name))).join(", ");
    let unknown = format!("Interface \"{name}\" not in available interfaces: {known}");
    Ok(all.iter().find(|one| one.name == name).map_or(unknown.into(), get))
}

fn hardware_address(renderer: &Renderer, args: Arguments) -> Result<Value> {
    about(renderer, args, |one| one.hardware.clone().unwrap_or_default().into())
}

fn describe(interface: &Interface) -> Map {
    let four = |own: &Address| {
        map! {
            "address" => own.net.ip(), "netmask" => own.net.show(own.net.netmask()),
            "broadcast" => own.broadcast.clone(), "label" => &own.label,
        }
    };
    let six = |own: &Address| {
        map! {
            "address" => own.net.ip(), "prefixlen" => own.net.prefix.to_string(), "scope" => own.scope.clone(),
        }
    };
    let secondary = |own| Map::from_iter(map! { "type" => "inet" }.into_iter().chain(four(own)));
    let mut about = map! {
        "up" => interface.is_up, "parent" => interface.parent.clone(), "hwaddr" => interface.hardware.clone(),
        "inet" => Value::from_iter(interface.of(false).filter(|own| !own.is_secondary).map(four)),
        "secondary" => Value::from_iter(interface.of(false).filter(|own| own.is_secondary).map(secondary)),
        "inet6" => Value::from_iter(interface.of(true).map(six)),
    };
    about.retain(|_, value| value.is_truthy() || value.as_bool().is_some());
    about
}

fn routes(renderer: &Renderer, args: Arguments, keeps: fn(&Route) -> bool) -> Result<Value> {
    let [family] = args.bind(["family"])?;
    let wants_v6 = family.optional_text()?.map(|family| &*family == "inet6");
    let all = Route::parse_all(&renderer.minion.read(probe(ip::ROUTES))?.stdout_text());
    let wanted =
        all.iter().filter(|one| keeps(one) && wants_v6.is_none_or(|is_v6| is_v6 == one.is_v6));
    Ok(wanted.filter_map(describe_route).collect())
}

fn describe_route(route: &Route) -> Option<Map> {
    let (family, nowhere) = if route.is_v6 { ("inet6", "::") } else { ("inet", "0.0.0.0") };
    let net = Net::parse(&route.destination.replace("default", &format!("{nowhere}/0")))?;
    let (destination, mask) = if route.is_v6 {
        (net.to_string(), String::new())
    } else {
        (net.ip(), net.show(net.netmask()))
    };
    Some(map! {
        "addr_family" => family, "destination" => destination,
        "gateway" => route.gateway.as_deref().unwrap_or(nowhere), "netmask" => mask,
        "flags" => if route.gateway.is_some() { "UG" } else { "U" }, "interface" => route.interface.clone(),
    })
}

fn hosts(renderer: &Renderer, path: &str) -> Result<IndexMap<String, Vec<String>>> {
    let content = renderer.minion.read(Content(path.into()))?.unwrap_or_default();
    let mut all = IndexMap::<_, Vec<_>>::new();
    for line in utf8::decode(&content).lines().filter_map(|line| line.split('#').next()) {
        let mut words = line.split_whitespace().map(String::from);
        if let Some(address) = words.next() {
            all.entry(address).or_default().extend(words);
        }
    }
    Ok(all)
}

fn dig(renderer: &Renderer, args: Arguments, record: &str) -> Result<Value> {
    let [name, server] = args.bind(["host", "nameserver"])?;
    let command = Command::new(["dig", "+short", "-t", record, "-q", &name.text()?]);
    let output =
        renderer.minion.read(Probe(command.args(server.given().map(|at| format!("@{at}")))))?;
    if output.status == 127 {
        return Err(Diagnostic::invalid("the host has no `dig`"));
    }
    let text = if output.succeeded() { output.stdout_text() } else { "".into() };
    Ok(text.lines().filter(|line| record == "TXT" || Net::parse(line).is_some()).collect())
}

/// With `dig` where there is one, as in Salt, and else through the C library.
fn resolve(renderer: &Renderer, args: Arguments, record: &str, database: &str) -> Result<Value> {
    if super::catalogue::salt_has(&renderer.minion, "dig")? {
        return dig(renderer, args, record);
    }
    let [name, _] = args.bind(["host", "nameserver"])?;
    let output =
        renderer.minion.read(Probe(Command::new(["getent", database, "--", &name.text()?])))?;
    let entries = output.stdout_text();
    let mut found = ip::resolved(&entries);
    found.retain(|address| !address.starts_with("::ffff:"));
    Ok(if found.is_empty() {
        format!("Unable to resolve {}", name.text()?).into()
    } else {
        found.into()
    })
}
