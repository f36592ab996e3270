//! Processors, from `/proc/cpuinfo`.

use std::collections::BTreeSet;

use crate::facts::collector::{Collector, field, pairs, words};
use crate::facts::snapshot::Snapshot;
use crate::prelude::*;

pub const PROCESSOR: Collector =
    Collector::new("hardware", processor).files("/proc/cpuinfo /proc/self/status");

const DESCRIPTIONS: [&str; 6] =
    ["processor", "Processor", "vendor_id", "Vendor", "model name", "cpu"];

fn processor(host: &Snapshot) -> Map {
    let text = host.text("/proc/cpuinfo");
    let values = |key| pairs(text, ':').filter(move |pair| pair.0 == key).map(|pair| pair.1);
    let number = |key| field(text, ':', key)?.parse::<usize>().ok().filter(|number| *number > 0);
    let online = values("processor").count();
    // Without a topology, as on ARM, each processor counts as a socket with one core.
    let sockets = Some(values("physical id").collect::<BTreeSet<_>>().len()).filter(|n| *n > 0);
    let sockets = sockets.unwrap_or(online);
    let cores = number("cpu cores").unwrap_or(1);
    let threads = (number("siblings").unwrap_or(1) / cores).max(1);
    let descriptions = pairs(text, ':').filter(|(key, _)| DESCRIPTIONS.contains(key));
    let allowed = field(host.text("/proc/self/status"), ':', "Cpus_allowed_list").and_then(count);
    let mut facts = map! {
        "processor" => descriptions.map(|(_, value)| value).collect::<Value>(),
        "processor_count" => sockets,
        "processor_cores" => cores,
        "processor_threads_per_core" => threads,
        "processor_vcpus" => online,
        "processor_nproc" => allowed.unwrap_or(online).min(online),
    };
    if let Some(flags) = field(text, ':', "flags") {
        facts.set("flags", words(flags));
    }
    facts
}

/// How many processors a list such as `0-3,8` names.
fn count(list: &str) -> Option<usize> {
    let size = |range: &str| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        Some(usize::from(last.parse::<u16>().ok()?.checked_sub(first.parse().ok()?)?) + 1)
    };
    list.split(',').map(size).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counts(cpuinfo: &str) -> [String; 5] {
        let host = Snapshot::default()
            .with_file("/proc/cpuinfo", cpuinfo)
            .with_file("/proc/self/status", "Cpus_allowed_list:\t0-1,3\n");
        let facts = processor(&host);
        ["count", "cores", "threads_per_core", "vcpus", "nproc"]
            .map(|name| facts[&*format!("processor_{name}")].to_string())
    }

    #[test]
    fn sockets_cores_and_threads() {
        let entry =
            |n| format!("processor: {n}\nphysical id: {}\nsiblings: 4\ncpu cores: 2\n\n", n / 4);
        assert_eq!(counts(&(0..8).map(entry).collect::<String>()), ["2", "2", "2", "8", "3"]);
        assert_eq!(
            counts("processor: 0\nBogoMIPS: 1\n\nprocessor: 1\n"),
            ["2", "1", "1", "2", "2"]
        );
    }
}
