//! Filters of IP and MAC addresses.

use converge_lang::library::network::net::{Net, V4, V6, count};
use converge_lang::library::network::ranges;
use converge_lang::library::{Arguments, Filter, twister};
use converge_lang::{Diagnostic, Map, Result, Value};

use crate::data;
use crate::functions::addresses::{is_private, network};

const MOST_HOSTS: u128 = 1 << 20;

pub fn find(name: &str) -> Option<Filter> {
    Some(match name {
        "is_ip" => |input, args| is_address(&input, args, None),
        "is_ipv4" => |input, args| is_address(&input, args, Some(V4)),
        "is_ipv6" => |input, args| is_address(&input, args, Some(V6)),
        "ipaddr" => |input, args| each(&input, args, None, as_written),
        "ipv4" => |input, args| each(&input, args, Some(V4), as_written),
        "ipv6" => |input, args| each(&input, args, Some(V6), as_written),
        "ip_host" => |input, args| each(&input, args, None, |net, _| Ok(net.into())),
        "network_size" => {
            |input, args| each(&input, args, None, |net, _| Ok(count(net.hostmask())))
        }
        "network_hosts" => |input, args| each(&input, args, None, |net, _| hosts(net)),
        "ipwrap" => |input, _| Ok(bracketed(&input)),
        "filter_by_networks" => |input, args| {
            let [networks] = args.bind(["networks"])?;
            let Some(networks) = networks.given() else { return Ok(input) };
            let networks: Result<Vec<_>> =
                data::texts(networks).iter().map(|one| network(one)).collect();
            Ok(within(&input, &networks?))
        },
        "gen_mac" => |input, _| {
            let [a, b, c] = twister::random_bytes()?;
            Ok(format!("{input}:{a:02X}:{b:02X}:{c:02X}").into())
        },
        "mac_str_to_bytes" => |input, _| {
            let bytes = hex::decode(input.to_string().replace([':', '-'], "")).ok();
            let wrong = || Diagnostic::invalid(format!("`{input}` is not a MAC address"));
            Ok(Value::Bytes(bytes.filter(|bytes| bytes.len() == 6).ok_or_else(wrong)?.into()))
        },
        _ => return None,
    })
}

/// The address, if it is of the version and has all the qualities in `options`.
fn parse(value: &Value, options: &Value, bits: Option<u32>) -> Option<Net> {
    let net = match value {
        Value::Int(number) => Net::parse_or_number(&number.to_string(), None)?,
        _ => Net::parse(value.as_str()?)?,
    };
    let has = |option: &str| match option.trim().trim_start_matches("is_") {
        "private" => is_private(net),
        "public" => !is_private(net),
        "global" => ranges::is_global(net),
        "loopback" | "lo" => net.is_in(ranges::LOOPBACK),
        "link_local" | "link-local" | "ll" => net.is_in(ranges::LINK_LOCAL),
        "multicast" => net.is_in(ranges::MULTICAST),
        "reserved" => net.is_in(ranges::RESERVED),
        "unspecified" => net.address == 0,
        other => other.is_empty(),
    };
    let fits = data::texts(options).iter().flat_map(|text| text.split(',')).all(has);
    (fits && bits.is_none_or(|bits| bits == net.bits)).then_some(net)
}

fn is_address(input: &Value, args: Arguments, bits: Option<u32>) -> Result<Value> {
    let [options] = args.bind(["options"])?;
    Ok(parse(input, &options.or(Value::Null), bits).is_some().into())
}

/// Converts one address, or those in a list. Anything else is left out.
fn each(
    input: &Value,
    args: Arguments,
    bits: Option<u32>,
    convert: fn(Net, &Value) -> Result<Value>,
) -> Result<Value> {
    let [options, version] = args.bind(["options", "version"])?;
    let bits = bits.or(version.given().map(|version| if *version == 6.into() { V6 } else { V4 }));
    let options = options.or(Value::Null);
    let mut all = input
        .one_or_many()
        .iter()
        .filter_map(|item| Some(convert(parse(item, &options, bits)?, item)));
    match input {
        Value::List(_) => all.collect(),
        _ => all.next().unwrap_or(Ok(Value::Null)),
    }
}

fn as_written(net: Net, written: &Value) -> Result<Value> {
    Ok(if written.to_string().contains('/') { net.into() } else { net.ip().into() })
}

fn hosts(net: Net) -> Result<Value> {
    if net.hostmask() >= MOST_HOSTS {
        return Err(Diagnostic::invalid(format!("`{net}` has too many addresses to list")));
    }
    let is_wide = net.hostmask() > 1;
    let (first, last) =
        (net.first() + u128::from(is_wide), net.last() - u128::from(is_wide && net.bits == V4));
    Ok((first..=last).map(|address| net.show(address)).collect())
}

fn bracketed(value: &Value) -> Value {
    match value {
        Value::List(items) => items.iter().map(bracketed).collect(),
        Value::Str(text) if text.parse::<std::net::Ipv6Addr>().is_ok() => {
            format!("[{text}]").into()
        }
        _ => value.clone(),
    }
}

fn within(value: &Value, networks: &[Net]) -> Value {
    if let Some(map) = value.as_map() {
        return Map::from_iter(map.iter().map(|(key, all)| (key.clone(), within(all, networks))))
            .into();
    }
    let is_within = |item: &&Value| {
        Net::of(item).is_some_and(|address| networks.iter().any(|net| net.contains(address)))
    };
    value.one_or_many().iter().filter(is_within).cloned().collect()
}
