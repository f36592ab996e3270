//! `ansible_dns`, from `/etc/resolv.conf`.

use crate::facts::collector::{Collector, words};
use crate::facts::snapshot::Snapshot;
use crate::prelude::*;

pub const RESOLVER: Collector = Collector::new("dns", resolver).files("/etc/resolv.conf");

fn resolver(host: &Snapshot) -> Map {
    let (mut dns, mut servers) = (Map::new(), Vec::new());
    for line in host.text("/etc/resolv.conf").lines() {
        match words(line)[..] {
            ["nameserver", ref addresses @ ..] => {
                servers.extend_from_slice(addresses);
                dns.set("nameservers", servers.clone());
            }
            ["domain", name, ..] => dns.set("domain", name),
            [key @ ("search" | "sortlist"), ref items @ ..] => dns.set(key, items.to_vec()),
            ["options", ref items @ ..] => {
                dns.set("options", items.iter().map(option).collect::<Map>())
            }
            _ => {}
        }
    }
    map! { "dns" => dns }
}

fn option<'a>(word: &&'a str) -> (&'a str, Value) {
    word.split_once(':').map_or((word, true.into()), |(name, value)| (name, value.into()))
}
