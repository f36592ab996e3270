//! What the firmware says about the machine (DMI).

use crate::facts::collector::Collector;
use crate::facts::snapshot::Snapshot;
use crate::prelude::*;

pub const FIRMWARE: Collector = Collector::new("hardware", firmware).files(
    "/sys/class/dmi/id/bios_* /sys/class/dmi/id/board_* /sys/class/dmi/id/chassis_* \
     /sys/class/dmi/id/product_* /sys/class/dmi/id/sys_vendor",
);

/// The facts that are named as their files are.
const FIELDS: &str = "bios_date bios_vendor bios_version board_asset_tag board_name board_serial \
    board_vendor board_version chassis_asset_tag chassis_serial chassis_vendor chassis_version \
    product_name product_serial product_uuid product_version";

/// By the number of SMBIOS's chassis type.
const FORM_FACTORS: &str = "Unknown,Other,Unknown,Desktop,Low Profile Desktop,Pizza Box,Mini Tower,\
    Tower,Portable,Laptop,Notebook,Hand Held,Docking Station,All In One,Sub Notebook,Space-saving,\
    Lunch Box,Main Server Chassis,Expansion Chassis,Sub Chassis,Bus Expansion Chassis,\
    Peripheral Chassis,RAID Chassis,Rack Mount Chassis,Sealed-case PC,Multi-system,CompactPCI,\
    AdvancedTCA,Blade,Blade Enclosure,Tablet,Convertible,Detachable,IoT Gateway,Embedded PC,\
    Mini PC,Stick PC";

fn firmware(host: &Snapshot) -> Map {
    let read = |name| host.value(&format!("/sys/class/dmi/id/{name}")).unwrap_or("NA");
    let mut facts: Map = FIELDS.split_whitespace().map(|name| (name, read(name))).collect();
    let form = read("chassis_type").parse().ok().and_then(|n| FORM_FACTORS.split(',').nth(n));
    facts.set("form_factor", form.unwrap_or("NA"));
    facts.set("system_vendor", read("sys_vendor"));
    facts
}
