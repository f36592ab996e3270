//! Block devices and their partitions, from `/sys/block` and udev's links.

use std::collections::BTreeMap;

use crate::facts::collector::{Collector, base_name};
use crate::facts::snapshot::Snapshot;
use crate::prelude::*;

pub const DEVICES: Collector = Collector::new("hardware", devices)
    .files(
        "/sys/block/*/size /sys/block/*/removable /sys/block/*/dm/name /sys/block/*/*/start \
         /sys/block/*/*[0-9]/size /sys/block/*/queue/rotational /sys/block/*/queue/scheduler \
         /sys/block/*/queue/logical_block_size /sys/block/*/queue/discard_granularity \
         /sys/block/*/device/vendor /sys/block/*/device/model /sys/block/*/device/serial \
         /sys/block/*/device/sas_address /sys/block/*/device/sas_device_handle",
    )
    .paths(
        "/dev/disk/by-id/* /dev/disk/by-uuid/* /dev/disk/by-label/* /sys/block/*/slaves/* \
         /sys/block/*/holders/* /sys/block/*/*[0-9]/holders/*",
    );

/// The kernel counts a device's size in these, whatever its sectors are.
const SIZE_UNIT: f64 = 512.0;

/// For each device, the names that lead to it.
type Names<'a> = BTreeMap<&'a str, Vec<&'a str>>;

struct Links<'a>([(&'static str, Names<'a>); 4]);

fn devices(host: &Snapshot) -> Map {
    let links = Links::new(host);
    let disks =
        host.names_in("/sys/block").into_iter().map(|name| (name, disk(host, &links, name)));
    let all = links.0.iter().map(|(kind, names)| (*kind, Map::from_iter(names.clone())));
    map! { "devices" => disks.collect::<Map>(), "device_links" => all.collect::<Map>() }
}

impl<'a> Links<'a> {
    fn new(host: &'a Snapshot) -> Self {
        let mut masters = Names::new();
        for master in host.names_in("/sys/block") {
            for member in host.names_in(&format!("/sys/block/{master}/slaves")) {
                masters.entry(member).or_default().push(master);
            }
        }
        let [ids, uuids, labels] = ["id", "uuid", "label"].map(|kind| names_by(host, kind));
        Self([("ids", ids), ("uuids", uuids), ("labels", labels), ("masters", masters)])
    }

    fn names(&self, kind: &str, device: &str) -> Vec<&'a str> {
        let names = self.0.iter().find(|entry| entry.0 == kind).and_then(|e| e.1.get(device));
        names.cloned().unwrap_or_default()
    }

    fn of(&self, device: &str) -> Map {
        self.0.iter().map(|(kind, _)| (*kind, self.names(kind, device))).collect()
    }
}

/// The links in `/dev/disk/by-KIND`.
pub fn names_by<'a>(host: &'a Snapshot, kind: &str) -> Names<'a> {
    let mut names = Names::new();
    for name in host.names_in(&format!("/dev/disk/by-{kind}")) {
        if let Some(target) = host.link(&format!("/dev/disk/by-{kind}/{name}")) {
            names.entry(base_name(target)).or_default().push(name);
        }
    }
    names
}

fn disk(host: &Snapshot, links: &Links, name: &str) -> Map {
    let folder = format!("/sys/block/{name}");
    let read = |file: &str| host.value(&format!("{folder}/{file}"));
    let sector_size = read("queue/logical_block_size").unwrap_or("512");
    let partitions = host.names_in(&folder).into_iter().filter_map(|part| {
        let mut facts = extent(host, links, &format!("{folder}/{part}"));
        facts.set("start", read(&format!("{part}/start"))?);
        facts.set("sectorsize", sector_size.parse::<u32>().ok());
        facts.set("uuid", links.names("uuids", part).first().copied());
        Some((part, facts))
    });
    let scheduler = read("queue/scheduler").and_then(|all| all.split(['[', ']']).nth(1));
    let mut facts = extent(host, links, &folder);
    facts.extend(map! {
        "virtual" => 1,
        "host" => "",
        "vendor" => read("device/vendor"),
        "model" => read("device/model"),
        "sas_address" => read("device/sas_address"),
        "sas_device_handle" => read("device/sas_device_handle"),
        "removable" => read("removable"),
        "support_discard" => read("queue/discard_granularity"),
        "rotational" => read("queue/rotational"),
        "scheduler_mode" => scheduler.unwrap_or_default(),
        "sectorsize" => sector_size,
        "partitions" => partitions.collect::<Map>(),
    });
    let wwn = links.names("ids", name).into_iter().find_map(|id| id.strip_prefix("wwn-"));
    let optional = [("serial", read("device/serial")), ("wwn", wwn)];
    facts.extend(optional.into_iter().filter_map(|(key, value)| Some((key.into(), value?.into()))));
    facts
}

/// What disks and partitions have in common.
fn extent(host: &Snapshot, links: &Links, folder: &str) -> Map {
    let sectors = host.number(&format!("{folder}/size")).unwrap_or(0);
    let holders = host
        .names_in(&format!("{folder}/holders"))
        .into_iter()
        .map(|holder| host.value(&format!("/sys/block/{holder}/dm/name")).unwrap_or(holder));
    map! {
        "links" => links.of(base_name(folder)),
        "sectors" => sectors,
        "size" => readable_size(sectors as f64 * SIZE_UNIT),
        "holders" => holders.collect::<Value>(),
    }
}

fn readable_size(bytes: f64) -> String {
    let units = ["Bytes", "KB", "MB", "GB", "TB", "PB"].into_iter().zip(0..);
    let scaled = units.map(|(unit, power)| (bytes / 1024_f64.powi(power), unit));
    let (number, unit) = scaled.take_while(|pair| pair.0 >= 1.0).last().unwrap_or((0.0, "Bytes"));
    format!("{number:.2} {unit}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_partition_has_its_uuid_and_its_holder() {
        let host = Snapshot::default()
            .with_file("/sys/block/sda/size", "4194304\n")
            .with_file("/sys/block/sda/queue/scheduler", "none [bfq]\n")
            .with_file("/sys/block/sda/sda1/start", "2048\n")
            .with_file("/sys/block/sda/sda1/size", "2048\n")
            .with_file("/sys/block/dm-0/dm/name", "pve-root\n")
            .with_link("/sys/block/sda/sda1/holders/dm-0", "../dm-0")
            .with_link("/dev/disk/by-uuid/abc", "../../sda1");
        let facts = devices(&host);
        let disk = facts["devices"].get("sda").unwrap().as_map().unwrap();
        assert_eq!(
            [&disk["size"], &disk["scheduler_mode"]].map(Value::to_string),
            ["2.00 GB", "bfq"]
        );
        let partitions = disk["partitions"].as_map().unwrap();
        assert_eq!(partitions.len(), 1);
        let shown =
            ["size", "uuid", "holders"].map(|k| partitions["sda1"].get(k).unwrap().to_string());
        assert_eq!(shown, ["1.00 MB", "abc", "['pve-root']"]);
    }
}
