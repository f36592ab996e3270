//! Host names as inventories write them: with ports, and with ranges such as `web[01:20]`.

use std::net::Ipv6Addr;

use converge_lang::{Diagnostic, Result};

/// More hosts than this from one name is taken for a slip.
const MAX_HOSTS: usize = 1_000_000;
const LETTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// The name and the port, if the text is a host name or an IP address. Ranges are kept.
pub fn parse(text: &str) -> Option<(&str, Option<u16>)> {
    let with_port = || {
        let (name, port) = text.rsplit_once(':').filter(|(_, port)| is_number(port))?;
        let bracketed = name.strip_prefix('[').and_then(|name| name.strip_suffix(']'));
        let bare = is_host_name(&without_ranges(name)).then_some(name);
        Some((bare.or(bracketed.filter(|name| is_address(name)))?, Some(port.parse().ok()?)))
    };
    with_port().or_else(|| is_address(text).then_some((text, None)))
}

/// As [`parse`], but anything else is a name without a port.
pub fn split_port(text: &str) -> (&str, Option<u16>) {
    parse(text).unwrap_or((text, None))
}

/// `inventory_hostname_short`: the name up to its first dot, unless it is an IP address.
pub fn short_name(name: &str) -> &str {
    let is_ip = name.parse::<std::net::IpAddr>().is_ok();
    name.split('.').next().filter(|_| !is_ip).unwrap_or(name)
}

pub(super) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_address(text: &str) -> bool {
    let plain = without_ranges(text);
    is_host_name(&plain) || plain.parse::<Ipv6Addr>().is_ok()
}

fn is_host_name(text: &str) -> bool {
    text.split('.').all(|label| {
        label.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-')
            && !label.is_empty()
            && !label.starts_with('-')
            && !label.ends_with(['-', '_'])
    })
}

/// The text with `0` for each well-formed range.
fn without_ranges(text: &str) -> String {
    let is_bound = |bound: &str| is_number(bound) || letter(bound).is_some();
    let is_range = |range: &str| range.contains(':') && range.split(':').all(is_bound);
    let mut pieces = text.split('[');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once(']') {
            Some((range, rest)) if is_range(range) => plain.extend(["0", rest]),
            _ => plain.extend(["[", piece]),
        }
    }
    plain
}

fn letter(bound: &str) -> Option<usize> {
    LETTERS.find(bound).filter(|_| bound.len() == 1)
}

/// Every name that the ranges in `text` spell.
pub fn expand(text: &str) -> Result<Vec<String>> {
    let mut names = vec![String::new()];
    let mut rest = text;
    while let Some((head, after)) = rest.split_once('[') {
        let (range, tail) = after.split_once(']').ok_or_else(|| bad_range("has no `]`"))?;
        let values = range_values(range, MAX_HOSTS / names.len().max(1))?;
        let longer = |name| values.iter().map(move |value| format!("{name}{head}{value}"));
        names = names.iter().flat_map(longer).collect();
        rest = tail;
    }
    Ok(names.into_iter().map(|name| name + rest).collect())
}

fn range_values(range: &str, most: usize) -> Result<Vec<String>> {
    let (first, last, step) = match range.split(':').collect::<Vec<_>>()[..] {
        [first, last] => (first, last, "1"),
        [first, last, step] => (first, last, step),
        _ => return Err(bad_range("needs a start and an end")),
    };
    let step = step.parse().ok().filter(|step| *step > 0);
    let step = step.ok_or_else(|| bad_range("needs a step of 1 or more"))?;
    if let (Some(first), Some(last)) = (letter(first), letter(last)) {
        let letters = LETTERS.get(first..=last).filter(|letters| !letters.is_empty());
        let letters = letters.ok_or_else(|| bad_range("ends before it starts"))?;
        return Ok(letters.chars().step_by(step).map(String::from).collect());
    }
    let first = if first.is_empty() { "0" } else { first };
    let width = if first.starts_with('0') && first.len() > 1 { first.len() } else { 0 };
    if width > 0 && last.len() != width {
        return Err(bad_range("with leading zeros needs both ends equally long"));
    }
    let (Ok(first), Ok(last)) = (first.parse::<usize>(), last.parse::<usize>()) else {
        return Err(bad_range("needs two numbers or two letters"));
    };
    if last.saturating_sub(first) / step >= most {
        return Err(bad_range(&format!("gives more than {MAX_HOSTS} hosts")));
    }
    Ok((first..=last).step_by(step).map(|number| format!("{number:0>0$}", width.min(99))).collect())
}

fn bad_range(problem: &str) -> Diagnostic {
    Diagnostic::invalid(format!("a host range {problem}"))
        .hint("ranges look like `web[01:20]`, `db-[a:f]` or `node[0:8:2]`")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(converge_test_support::seeded(256))]

        #[test]
        fn ranges_count_and_keep_their_port(
            first in 0..50usize, more in 0..50usize, step in 1..5usize, port in 1..u16::MAX
        ) {
            let text = format!("w[{first:03}:{:03}:{step}]-[a:b].test:{port}", first + more);
            let (name, found) = split_port(&text);
            let names = expand(name).unwrap();
            prop_assert_eq!((found, names.len()), (Some(port), 2 * (more / step + 1)));
            prop_assert_eq!(&names[1], &format!("w{first:03}-b.test"));
        }

        #[test]
        fn no_range_is_left_unexpanded(text in "[\\[\\]:0-2abé.-]{0,9}") {
            let names = expand(split_port(&text).0).unwrap_or_default();
            prop_assert!(names.iter().all(|name| !name.contains('[')));
        }
    }

    #[test]
    fn a_huge_range_is_refused() {
        assert!(expand("w[0:18446744073709551615]").is_err());
        assert!(expand("w[0:9999][0:9999]").is_err());
    }
}
