//! Which hosts a play runs on, in what order, and in which batches.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::Ordering;

use converge_lang::template::Templar;
use converge_lang::{Diagnostic, Kind, Node, NodeMap, Result, Value, map};
use converge_project::HostName;
use converge_project::inventory::LOCALHOST;
use converge_project::playbook::{Keyword, Play};

use crate::Runner;
use crate::task::Keywords;

pub(super) fn patterns(play: &Play, templar: &Templar) -> Result<Vec<String>> {
    let mut patterns = Vec::new();
    for node in play.frame.accumulated(Keyword::Hosts) {
        let value = templar.render(&node).map_err(|error| {
            let needs_target = error.kind == Kind::Undefined && error.message.contains("target");
            let error = error.with_kind(Kind::Syntax);
            if needs_target { error.hint("name the hosts with `--target`") } else { error }
        })?;
        let items = value.one_or_many();
        patterns.extend(items.iter().filter(|item| !item.is_null()).map(Value::to_string));
    }
    Ok(patterns)
}

/// Whether the play's `hosts` depend on the variable `target`, perhaps through another.
pub(super) fn uses_target(play: &Play, templar: &Templar) -> bool {
    let names_it = |node: &Node| {
        let text = node.unrendered().to_string();
        let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        !node.is_literal() && words.any(|word| word == "target")
    };
    let otherwise = templar.with_vars(NodeMap::from_data(&map! { "target" => "\0" }));
    play.frame.accumulated(Keyword::Hosts).iter().any(names_it)
        || patterns(play, templar).ok() != patterns(play, &otherwise).ok()
}

/// The hosts that the limits leave of a play's, and whether any of them is within the target.
pub(super) fn select(runner: &Runner, patterns: &[String]) -> Result<(Vec<HostName>, bool)> {
    let inventory = runner.inventory.read();
    let matching = |pattern| -> Result<HashSet<_>> {
        Ok(inventory.selection(pattern)?.hosts.into_iter().collect())
    };
    let mut hosts = inventory.selection_any(patterns)?.hosts;
    for limit in &runner.options.limits {
        let allowed = matching(limit)?;
        hosts.retain(|host| allowed.contains(host));
    }
    let Some(target) = &runner.options.target else { return Ok((hosts, true)) };
    let mut allowed = matching(target)?;
    let is_targeted = hosts.iter().any(|host| allowed.contains(host));
    // A play for localhost may be a guard of the others.
    if runner.spares_localhost.load(Ordering::Relaxed) {
        let terms =
            patterns.iter().flat_map(|pattern| pattern.split([',', ':']).chain([&**pattern]));
        for name in terms.map(str::trim).filter(|term| LOCALHOST.contains(term)) {
            allowed.extend(inventory.resolve(name));
        }
    }
    hosts.retain(|host| allowed.contains(host));
    Ok((hosts, is_targeted))
}

pub(super) fn ordered(mut hosts: Vec<HostName>, keywords: &Keywords) -> Result<Vec<HostName>> {
    match keywords.text(Keyword::Order)?.as_deref() {
        None | Some("inventory") => {}
        Some("reverse_inventory") => hosts.reverse(),
        Some("sorted") => hosts.sort(),
        Some("reverse_sorted") => hosts.sort_by(|a, b| b.cmp(a)),
        Some("shuffle") => {
            let random = RandomState::new();
            hosts.sort_by_cached_key(|host| random.hash_one(host));
        }
        Some(_) => {
            let orders = "inventory, reverse_inventory, sorted, reverse_sorted or shuffle";
            return Err(keywords.mismatch(Keyword::Order, orders).with_kind(Kind::Invalid));
        }
    }
    Ok(hosts)
}

/// Splits the hosts as `serial` says. Its last size repeats, and 0 takes all that are left.
pub(super) fn batches<'a>(
    mut hosts: &'a [HostName],
    serial: Option<Value>,
    play: &Play,
) -> Result<Vec<&'a [HostName]>> {
    let serial = serial.unwrap_or_default();
    let written = serial.one_or_many();
    let sizes = written
        .iter()
        .map(|size| batch_size(size, hosts.len(), play))
        .collect::<Result<Vec<_>>>()?;
    let mut batches = Vec::new();
    while !hosts.is_empty() {
        let size = sizes.get(batches.len()).or(sizes.last()).copied().filter(|size| *size > 0);
        let (batch, rest) = hosts.split_at(size.unwrap_or(hosts.len()).min(hosts.len()));
        batches.push(batch);
        hosts = rest;
    }
    Ok(batches)
}

fn batch_size(size: &Value, total: usize, play: &Play) -> Result<usize> {
    let share = |text: &str| Some(text.strip_suffix('%')?.trim().parse::<f64>().ok()? / 100.0);
    let number = match size.as_str().and_then(share) {
        Some(share) => Some(((share * total as f64) as i128).max(1)),
        None if size.is_null() => Some(0),
        None => size.to_whole_number(),
    };
    number.map(|number| usize::try_from(number).unwrap_or(0)).ok_or_else(|| {
        let span = play.frame.own(Keyword::Serial).map_or(&play.span, |node| &node.span);
        Diagnostic::invalid(format!("`serial` must be a number or a percentage, not `{size}`"))
            .at(span)
    })
}
