//! Memory, swap and uptime.

use crate::facts::collector::{Collector, field};
use crate::facts::snapshot::Snapshot;
use crate::prelude::*;

pub const MEMORY: Collector = Collector::new("hardware", memory).files("/proc/meminfo");
pub const UPTIME: Collector = Collector::new("hardware", |host| {
    let seconds = host.text("/proc/uptime").split('.').next().and_then(|n| n.parse::<u64>().ok());
    seconds.map(|seconds| ("uptime_seconds", seconds)).into_iter().collect()
})
.files("/proc/uptime");

fn memory(host: &Snapshot) -> Map {
    let Some(text) = host.value("/proc/meminfo") else { return Map::new() };
    let megabytes = |key| {
        let kilobytes =
            field(text, ':', key).and_then(|v| v.split(' ').next()?.parse::<i64>().ok());
        kilobytes.unwrap_or(0) / 1024
    };
    let [total, free, swap_total, swap_free] =
        ["MemTotal", "MemFree", "SwapTotal", "SwapFree"].map(megabytes);
    let reclaimable = free + megabytes("Cached") + megabytes("Buffers");
    let summary = map! {
        "real" => map! { "total" => total, "used" => total - free, "free" => free },
        "nocache" => map! { "free" => reclaimable, "used" => total - reclaimable },
        "swap" => map! {
            "total" => swap_total,
            "free" => swap_free,
            "used" => swap_total - swap_free,
            "cached" => megabytes("SwapCached"),
        },
    };
    map! {
        "memtotal_mb" => total,
        "memfree_mb" => free,
        "swaptotal_mb" => swap_total,
        "swapfree_mb" => swap_free,
        "memory_mb" => summary,
    }
}
