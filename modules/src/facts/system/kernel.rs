//! The kernel's command line and load, and whether this is a chroot.

use converge_lang::shell;

use crate::facts::collector::Collector;
use crate::facts::snapshot::Snapshot;
use crate::prelude::*;

pub const COMMAND_LINE: Collector = Collector::new("cmdline", command_line).files("/proc/cmdline");
pub const LOAD: Collector = Collector::new("loadavg", load).files("/proc/loadavg");
pub const CHROOT: Collector = Collector::new("chroot", |host| {
    let is_declared = host.login.env.get("debian_chroot").is_some_and(|name| !name.is_empty());
    map! { "is_chroot" => is_declared || host.has_own_root }
});

/// Of an option that is repeated, `cmdline` has the last value and `proc_cmdline` all.
fn command_line(host: &Snapshot) -> Map {
    let Some(line) = host.value("/proc/cmdline") else { return Map::new() };
    let (mut last, mut all) = (Map::new(), Map::new());
    for word in shell::split(line).unwrap_or_default() {
        let (name, value) = match word.split_once('=') {
            Some((name, value)) => (name, Value::from(value)),
            None => (word.as_str(), true.into()),
        };
        let combined = match all.get(name).filter(|_| value.as_str().is_some()) {
            Some(Value::List(earlier)) => earlier.iter().chain([&value]).cloned().collect(),
            Some(earlier) => vec![earlier.clone(), value.clone()].into(),
            None => value.clone(),
        };
        all.set(name, combined);
        last.set(name, value);
    }
    map! { "cmdline" => last, "proc_cmdline" => all }
}

fn load(host: &Snapshot) -> Map {
    let averages =
        host.text("/proc/loadavg").split(' ').filter_map(|word| word.parse::<f64>().ok());
    map! { "loadavg" => ["1m", "5m", "15m"].into_iter().zip(averages).collect::<Map>() }
}
