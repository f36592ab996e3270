//! The parameters `published_ports` and `exposed_ports`.

use std::net::IpAddr;

use crate::prelude::*;

/// The engine's port bindings. `default_address` is for those that name none.
pub fn bindings(written: &[Value], default_address: &str) -> Result<Map> {
    let mut bindings = Map::new();
    for text in written.iter().map(Value::to_string) {
        let (address, pairs) = parse(&text).ok_or_else(|| {
            Failure::new(format!(
                "the port `{text}` is not `[[address:]outside:]inside[/protocol]`; an address is \
                 no host name, and one of IPv6 goes in brackets"
            ))
        })?;
        for (outside, inside) in pairs {
            let mut all =
                bindings.get(inside.as_str()).map_or(&[][..], Value::one_or_many).to_vec();
            all.push(
                map! { "HostIp" => address.unwrap_or(default_address), "HostPort" => outside }
                    .into(),
            );
            bindings.set(inside, all);
        }
    }
    Ok(bindings)
}

pub fn exposed(written: &[Value]) -> Result<Vec<String>> {
    let ports = |text: String| {
        let problem =
            || Failure::new(format!("the exposed port `{text}` is not `port[-last][/protocol]`"));
        with_protocol(text.trim()).ok_or_else(problem)
    };
    Ok(written.iter().map(Value::to_string).map(ports).collect::<Result<Vec<_>>>()?.concat())
}

pub fn address(text: &str) -> Option<&str> {
    let bare = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(text);
    bare.parse::<IpAddr>().is_ok().then_some(bare)
}

/// The host's port, which may be empty or a range to choose from, and the container's.
type Pair = (String, String);

fn parse(text: &str) -> Option<(Option<&str>, Vec<Pair>)> {
    let mut parts = text.rsplitn(3, ':');
    let (inside, outside) = (with_protocol(parts.next()?)?, parts.next().unwrap_or_default());
    let address = match parts.next() {
        Some(bare) if bare.contains(':') && !bare.starts_with('[') => return None,
        Some(written) => Some(address(written)?),
        None => None,
    };
    let outside = match outside {
        "" => vec![String::new(); inside.len()],
        _ if inside.len() == 1 => range(outside).map(|_| vec![outside.into()])?,
        _ => range(outside)?.map(|port| port.to_string()).collect(),
    };
    Some((address, outside.into_iter().zip(inside).collect()))
}

fn with_protocol(text: &str) -> Option<Vec<String>> {
    let (ports, protocol) = text.split_once('/').unwrap_or((text, "tcp"));
    let ports = range(ports)
        .filter(|_| ["tcp", "udp", "sctp"].contains(&protocol.to_lowercase().as_str()))?;
    Some(ports.map(|port| format!("{port}/{protocol}")).collect())
}

fn range(text: &str) -> Option<std::ops::RangeInclusive<u16>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    Some(first.parse().ok()?..=last.parse().ok()?).filter(|range| !range.is_empty())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(converge_test_support::seeded(200))]

        #[test]
        fn ranges_pair_up(outside in 1..60_000_u16, inside in 1..60_000_u16, more in 1..9_u16) {
            let text = format!("[::1]:{outside}-{}:{inside}-{}/udp", outside + more, inside + more);
            let pairs = (0..=more).map(|n| ((outside + n).to_string(), format!("{}/udp", inside + n)));
            prop_assert_eq!(parse(&text), Some((Some("::1"), pairs.collect())));
        }

        #[test]
        fn what_is_accepted_binds_something(text in "[0-9:/\\[\\]é.-]{0,9}") {
            prop_assert!(parse(&text).is_none_or(|(_, pairs)| !pairs.is_empty()));
        }
    }
}
