//! Hosts from the named outputs of a stack, such as `vm_ip`.

use std::net::IpAddr;

use converge_lang::{Diagnostic, Kind, Map, Node, Result, Value, map, secrets};
use indexmap::IndexMap;

use super::{Entry, Host, Rules, Source};

pub(super) const OPTIONS: &str = "hosts vars";

pub(super) struct Output {
    pub value: Value,
    pub is_sensitive: bool,
}

pub(super) type Outputs = IndexMap<String, Output>;

pub(super) fn read(source: &Source, outputs: &Outputs) -> Result<Vec<Entry>> {
    let mut shared = Map::new();
    for (variable, output) in pairs(source, "vars")? {
        shared.set(variable, find(source, &output, outputs)?.1.value.clone());
    }
    let groups = pairs(source, "hosts")?;
    if groups.is_empty() {
        return Err(Diagnostic::invalid("`hosts` must say which outputs hold the hosts")
            .hint("write `hosts: {GROUP: OUTPUT}`, such as `hosts: {apps: vm_ip}`"));
    }
    let mut entries = Vec::new();
    for (group, named) in groups {
        for node in named.one_or_many().iter() {
            let (name, output) = find(source, node, outputs)?;
            for (name, own) in hosts_in(&name, output).map_err(|error| error.at(&node.span))? {
                let vars = shared.clone().into_iter().chain(own).collect();
                let groups = vec![group.clone()];
                entries.push(Entry::Host(Host { name, groups, vars, rules: Rules::All }));
            }
        }
    }
    Ok(entries)
}

fn pairs(source: &Source, option: &str) -> Result<Vec<(String, Node)>> {
    let Some(given) = source.given(option) else { return Ok(Vec::new()) };
    let given = (given.expect_map(&format!("`{option}`")))
        .map_err(|error| error.hint("each value is the name of an output"))?;
    Ok(given.entries().map(|(key, node)| (key.unrendered().to_string(), node.clone())).collect())
}

/// A sensitive output is masked from here on.
fn find<'a>(source: &Source, node: &Node, outputs: &'a Outputs) -> Result<(String, &'a Output)> {
    let name = source.text_of(node, "an output's name")?;
    let Some(output) = outputs.get(&name) else {
        let names: Vec<_> = outputs.keys().map(String::as_str).collect();
        let error = Diagnostic::new(Kind::NotFound, format!("there is no output `{name}`"));
        return Err(error.at(&node.span).hint(match &names[..] {
            [] => "the stack has no outputs at all; has it been applied?".to_owned(),
            names => format!("the outputs are {}", names.join(", ")),
        }));
    };
    if output.is_sensitive {
        secrets::hide_value(&output.value);
    }
    Ok((name, output))
}

/// Each host's name and variables.
fn hosts_in(output_name: &str, output: &Output) -> Result<Vec<(String, Map)>> {
    let wrong = |problem: &str| {
        Diagnostic::invalid(format!("the output `{output_name}` {problem}")).hint(
            "it may be an address, a list of them, or a mapping from names to addresses or to variables",
        )
    };
    let address = |value: &Value| {
        let address =
            address_in(value).ok_or_else(|| wrong("holds something that is no address"))?;
        if output.is_sensitive {
            secrets::hide(&address);
        }
        Ok::<_, Diagnostic>(address)
    };
    let unnamed = |value: &Value, stand_in: String| match address(value)? {
        // A host's name is shown everywhere.
        address if output.is_sensitive => Ok((stand_in, map! { "ansible_host" => address })),
        address => Ok((address, Map::new())),
    };
    let named = |(name, value): (&Value, &Value)| {
        let name = address_in(name).ok_or_else(|| wrong("has a key that is no host's name"))?;
        let mut vars =
            value.as_map().cloned().unwrap_or_else(|| map! { "ansible_host" => value.clone() });
        if let Some(given) = vars.take("ansible_host") {
            vars.set("ansible_host", address(&given)?);
        }
        Ok((name, vars))
    };
    match &output.value {
        value if !value.is_truthy() => Err(wrong("is empty")),
        Value::Map(map) => map.iter().map(named).collect(),
        Value::List(list) => (1..)
            .zip(list.iter())
            .map(|(number, item)| unnamed(item, format!("{output_name}-{number}")))
            .collect(),
        value => Ok(vec![unnamed(value, output_name.to_owned())?]),
    }
}

/// Providers often give an address with the length of its network, as in `192.0.2.10/24`.
fn address_in(value: &Value) -> Option<String> {
    let text = value.as_str()?.trim();
    if let Some((address, length)) = text.split_once('/') {
        let is_valid = address.parse::<IpAddr>().is_ok() && length.parse::<u8>().is_ok();
        return is_valid.then(|| address.to_owned());
    }
    let is_name = text.starts_with(|first: char| first.is_alphanumeric())
        && text.chars().all(|c| c.is_alphanumeric() || "._-".contains(c));
    (is_name || text.parse::<IpAddr>().is_ok()).then(|| text.to_owned())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(converge_test_support::seeded(256))]

        #[test]
        fn an_address_loses_only_its_network(address: IpAddr, length in 0..=32_u8) {
            for written in [address.to_string(), format!("{address}/{length}")] {
                prop_assert_eq!(address_in(&written.into()), Some(address.to_string()));
            }
        }

        #[test]
        fn no_option_or_pattern_passes_for_an_address(text in "[-a1.:/,*! {]{0,6}") {
            let address = address_in(&text.into()).unwrap_or_default();
            let is_odd = address.starts_with('-') || address.contains([',', '*', '!', ' ', '{', '/']);
            prop_assert!(!is_odd, "{address}");
        }
    }
}
