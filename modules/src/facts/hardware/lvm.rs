//! LVM's volumes, which only root can see.

use crate::facts::collector::{Call, Collector, Needs};
use crate::facts::snapshot::Snapshot;
use crate::prelude::*;

/// LVM is slow to start, so the three reports run side by side. Each line starts with its kind.
const REPORTS: Call = Call::Script(
    r#"[ -O / ] && command -v vgs >/dev/null || exit
echo present
report() {
    timeout "$1" "$2" --noheadings --nosuffix --units g --separator , -o "$3" |
        while read -r line; do echo "$2,$line"; done
}
report "$1" vgs vg_name,vg_size,vg_free,lv_count,pv_count &
report "$1" lvs lv_name,lv_size,vg_name &
report "$1" pvs pv_name,pv_size,pv_free,vg_name
wait"#,
    Needs::Program("vgs"),
);

pub const LVM: Collector = Collector::new("hardware", lvm).commands(&[REPORTS]);

fn lvm(host: &Snapshot) -> Map {
    let rows: Vec<Vec<_>> = host.output(REPORTS).lines().map(|l| l.split(',').collect()).collect();
    if rows.is_empty() {
        return map! { "lvm" => "N/A" };
    }
    let volumes_of = |group: &str| {
        let sized = |row: &Vec<&str>| match row[..] {
            ["lvs", name, size, owner] if owner == group => {
                Some((name.to_owned(), map! { "size_g" => size }))
            }
            _ => None,
        };
        rows.iter().filter_map(sized).collect::<Map>()
    };
    let (mut groups, mut logical, mut physical) = (Map::new(), Map::new(), Map::new());
    for row in &rows {
        match row[..] {
            ["vgs", name, size, free, lvs, pvs] => {
                let mut group = map! { "size_g" => size, "free_g" => free };
                group
                    .extend(map! { "num_lvs" => lvs, "num_pvs" => pvs, "lvs" => volumes_of(name) });
                groups.set(name, group);
            }
            ["lvs", name, size, group] => {
                logical.set(name, map! { "size_g" => size, "vg" => group })
            }
            ["pvs", name, size, free, group] => {
                physical.set(name, map! { "size_g" => size, "free_g" => free, "vg" => group });
            }
            _ => {}
        }
    }
    map! { "lvm" => map! { "lvs" => logical, "vgs" => groups, "pvs" => physical } }
}
