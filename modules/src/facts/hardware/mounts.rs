//! The mounted file systems that have a device or a server behind them.

use super::devices::names_by;
use crate::facts::collector::{Call, Collector, Needs, base_name, words};
use crate::facts::snapshot::Snapshot;
use crate::prelude::*;
use crate::storage::unescape;

/// A server may never answer, so each of its mounts is asked alone, against the clock.
const USAGE: Call = Call::Script(
    r#"limit=$1 waits='' format='%S %b %a %c %d %n'
set -f --; IFS='
'
for line in $(exec cat /proc/mounts); do
    device=${line%% *} path=${line#* }; path=${path%% *}
    case $path in *\\*) path=$(printf %b "$(printf %s "$path" | sed 's/\\/\\0/g')") ;; esac
    case $device in
        *:/* | //* | \\*) timeout -s KILL "$limit" stat -f -c "$format" "$path" & waits=yes ;;
        /*) set -- "$@" "$path" ;;
    esac
done
[ $# -eq 0 ] || [ -n "$waits" ] || exec stat -f -c "$format" "$@"
[ $# -eq 0 ] || stat -f -c "$format" "$@"
wait"#,
    Needs::Nothing,
);

pub const MOUNTS: Collector = Collector::new("hardware", mounts)
    .files("/proc/mounts /proc/self/mountinfo")
    .paths("/dev/disk/by-uuid/* /dev/mapper/*")
    .commands(&[USAGE]);

fn mounts(host: &Snapshot) -> Map {
    let uuids = names_by(host, "uuid");
    let bound: Vec<_> = host.text("/proc/self/mountinfo").lines().filter_map(bound_path).collect();
    let describe = |line| {
        let [device, path, kind, options, dump, pass] = words(line)[..] else { return None };
        if kind == "none" || !(device.starts_with(['/', '\\']) || device.contains(":/")) {
            return None;
        }
        let uuid =
            uuids.get(base_name(host.link(device).unwrap_or(device))).and_then(|u| u.first());
        let mut facts = map! {
            "mount" => unescape(path),
            "device" => unescape(device),
            "fstype" => kind,
            "options" => format!("{options}{}", if bound.contains(&path) { ",bind" } else { "" }),
            "dump" => dump.parse::<u32>().ok(),
            "passno" => pass.parse::<u32>().ok(),
            "uuid" => uuid.copied().unwrap_or("N/A"),
        };
        facts.extend(usage(host.output(USAGE), &unescape(path)).unwrap_or_default());
        Some(facts)
    };
    map! { "mounts" => host.text("/proc/mounts").lines().filter_map(describe).collect::<Value>() }
}

/// The mount point, if less than a whole file system is mounted there.
fn bound_path(line: &str) -> Option<&str> {
    let [_, _, _, root, path, ..] = words(line)[..] else { return None };
    (root != "/").then_some(path)
}

fn usage(report: &str, path: &str) -> Option<Map> {
    let line = report.lines().find(|line| line.splitn(6, ' ').nth(5) == Some(path))?;
    let mut numbers = line.split(' ').map(|word| word.parse::<u64>().ok().map(i128::from));
    let mut next = || numbers.next().flatten();
    let (size, blocks, available, inodes, free) = (next()?, next()?, next()?, next()?, next()?);
    Some(map! {
        "size_total" => size.checked_mul(blocks),
        "size_available" => size.checked_mul(available),
        "block_size" => size,
        "block_total" => blocks,
        "block_available" => available,
        "block_used" => blocks - available,
        "inode_total" => inodes,
        "inode_available" => free,
        "inode_used" => inodes - free,
    })
}
