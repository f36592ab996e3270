//! Host patterns, such as `web:&staging:!web[0]`.

use converge_lang::regex::{self, Flags, Regex};
use converge_lang::{Diagnostic, Kind, Result, source};
use indexmap::IndexSet;

use super::address::{self, is_number};
use super::{HostName, Inventory};
use crate::paths;
use crate::settings::Mismatch;

/// What a pattern matched.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub hosts: Vec<HostName>,
    /// The terms that name no host and no group, without their `!` or `&`.
    pub unmatched: Vec<String>,
}

impl Inventory {
    /// The hosts of a pattern, in order. Terms that match nothing are reported as settings say.
    pub fn select(&self, pattern: &str) -> Result<Vec<HostName>> {
        self.select_any(&[pattern])
    }

    /// As [`Inventory::select`], for a list of patterns such as a play's `hosts`.
    pub fn select_any(&self, patterns: &[impl AsRef<str>]) -> Result<Vec<HostName>> {
        let Selection { hosts, unmatched } = self.selection_any(patterns)?;
        for term in unmatched {
            match self.settings.host_pattern_mismatch {
                Mismatch::Warning => self.files.warnings().warn(self.no_match(&term)),
                Mismatch::Error => return Err(self.no_match(&term)),
                Mismatch::Ignore => {}
            }
        }
        Ok(hosts)
    }

    /// Says that a term matches nothing, with the nearest names.
    pub fn no_match(&self, term: &str) -> Diagnostic {
        Diagnostic::new(Kind::NotFound, format!("no host or group matches `{term}`"))
            .suggest(term, self.all_group_names().chain(self.host_names()))
    }

    /// As [`Inventory::select`], but reports nothing. A term `@FILE` stands for the file's lines.
    pub fn selection(&self, pattern: &str) -> Result<Selection> {
        self.combine(split(pattern))
    }

    /// As [`Inventory::selection`], for a list of patterns.
    pub fn selection_any(&self, patterns: &[impl AsRef<str>]) -> Result<Selection> {
        self.combine(patterns.iter().flat_map(|pattern| split(pattern.as_ref())).collect())
    }

    fn combine(&self, written: Vec<&str>) -> Result<Selection> {
        let mut terms = Vec::new();
        for term in written {
            let Some(path) = term.strip_prefix('@').map(paths::expand_here) else {
                terms.push(term.to_owned());
                continue;
            };
            let text = source::decode(&path, &source::read_bytes(&path)?)?;
            terms.extend(text.lines().map(str::trim).filter(|l| !l.is_empty()).map(String::from));
        }
        if !terms.is_empty() && terms.iter().all(|term| term.starts_with(['&', '!'])) {
            terms.push("all".into());
        }
        terms.sort_by_key(|term| term.starts_with(['&', '!']));
        let (mut hosts, mut unmatched) = (IndexSet::new(), Vec::new());
        for term in &terms {
            if let Some(wanted) = term.strip_prefix('&') {
                let wanted = self.term_hosts(wanted, &mut unmatched)?;
                hosts.retain(|host| wanted.contains(host));
            } else if let Some(unwanted) = term.strip_prefix('!') {
                let unwanted = self.term_hosts(unwanted, &mut unmatched)?;
                hosts.retain(|host| !unwanted.contains(host));
            } else if let Some((name, _)) = self.graph.hosts.get_key_value(term.as_str()) {
                hosts.insert(name.clone());
            } else {
                hosts.extend(self.term_hosts(term, &mut unmatched)?);
            }
        }
        Ok(Selection { hosts: hosts.into_iter().collect(), unmatched })
    }

    fn term_hosts(&self, term: &str, unmatched: &mut Vec<String>) -> Result<IndexSet<HostName>> {
        let (name, slice) = split_subscript(term).map_or((term, None), |(n, s)| (n, Some(s)));
        let Some(hosts) = self.named(name)? else {
            unmatched.push(name.to_owned());
            return Ok(IndexSet::new());
        };
        match slice {
            Some(Subscript::Range(first, last)) => {
                Ok(hosts.into_iter().take(last.saturating_add(1)).skip(first).collect())
            }
            Some(Subscript::One(index)) if !hosts.is_empty() => {
                let from = if index < 0 { hosts.len() } else { 0 };
                let host = from.checked_add_signed(index).and_then(|at| hosts.get_index(at));
                let message = || format!("`{term}` is past the end: `{name}` has {}", hosts.len());
                Ok([host.ok_or_else(|| Diagnostic::invalid(message() + " hosts"))?.clone()].into())
            }
            _ => Ok(hosts),
        }
    }

    /// The hosts of a name, wildcard or regular expression, if it matches any host or group.
    fn named(&self, name: &str) -> Result<Option<IndexSet<HostName>>> {
        let graph = &self.graph;
        let (groups, hosts): (Vec<_>, Vec<_>) = if name.contains(['*', '?', '[', '~']) {
            let expression = name.strip_prefix('~').map(|text| Regex::new(text, Flags::default()));
            let expression = expression.transpose()?;
            let fits = |text: &str| match &expression {
                Some(expression) => expression.match_start(text).is_ok_and(|m| m.is_some()),
                None => regex::fnmatch(name, text),
            };
            (
                (0..graph.groups.len()).filter(|group| fits(graph.group_name(*group))).collect(),
                (0..graph.hosts.len()).filter(|host| fits(graph.host_name(*host))).collect(),
            )
        } else {
            let group = graph.groups.get_index_of(name);
            let host = graph.hosts.get_index_of(name);
            let host = host.filter(|_| group.is_none() || name.contains('.'));
            (group.into_iter().collect(), host.into_iter().collect())
        };
        let hosts = groups.iter().flat_map(|group| graph.members(*group)).chain(hosts);
        let mut hosts: IndexSet<_> = hosts.map(|host| graph.host_name(host).clone()).collect();
        if hosts.is_empty() {
            hosts.extend(self.localhost(name));
        }
        Ok((!hosts.is_empty() || !groups.is_empty()).then_some(hosts))
    }
}

/// A pattern's terms. Commas part them; without any, so do colons and spaces outside brackets.
fn split(pattern: &str) -> Vec<&str> {
    let mut in_brackets = false;
    let is_separator = |character: char| {
        in_brackets = character == '[' || (in_brackets && character != ']');
        !in_brackets && (character == ':' || character.is_whitespace())
    };
    let terms: Vec<_> = if pattern.contains(',') || address::parse(pattern).is_some() {
        pattern.split(',').collect()
    } else {
        pattern.split(is_separator).collect()
    };
    terms.into_iter().map(str::trim).filter(|term| !term.is_empty()).collect()
}

enum Subscript {
    One(isize),
    /// Both ends are included.
    Range(usize, usize),
}

fn split_subscript(term: &str) -> Option<(&str, Subscript)> {
    let (name, inside) = term.strip_suffix(']')?.rsplit_once('[')?;
    if name.is_empty() || name.starts_with('~') {
        return None;
    }
    if is_number(inside.strip_prefix('-').unwrap_or(inside)) {
        return Some((name, Subscript::One(inside.parse().ok()?)));
    }
    let (first, last) = inside.split_once([':', '-']).filter(|(first, _)| is_number(first))?;
    let last = if last.is_empty() { usize::MAX } else { last.parse().ok()? };
    Some((name, Subscript::Range(first.parse().ok()?, last)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::inventory::tests::from_ini;

    const HOSTS: &str = "[a]\nh[1:4]\n[b]\nh[3:6]\n[c:children]\na\n";
    const TERM: &str = "(a|b|c|all|h[1-7]|h\\*|a\\[[01]:[0-5]?\\]|~h\\[12\\])";

    proptest! {
        #![proptest_config(converge_test_support::seeded(96))]

        #[test]
        fn exclusion_and_intersection_share_out_a_term(one in TERM, other in TERM) {
            let inventory = from_ini(HOSTS);
            let hosts = |pattern: String| inventory.selection(&pattern).unwrap().hosts;
            let mut parts = [hosts(format!("{one}:!{other}")), hosts(format!("&{other},{one}"))].concat();
            let mut whole = hosts(one);
            parts.sort();
            whole.sort();
            prop_assert_eq!(parts, whole);
        }

        #[test]
        fn any_text_gives_known_hosts_or_an_error(pattern in "[abh1\\[\\]:,!&~*?(é -]{0,10}") {
            let hosts = from_ini(HOSTS).selection(&pattern).unwrap_or_default().hosts;
            prop_assert!(hosts.iter().all(|host| host.starts_with('h')));
        }
    }
}
