//! The result's `disk` and `partitions`.

use super::position::split_unit;
use super::program::{Printed, Row};
use crate::prelude::*;

pub fn describe(printed: &Printed, keeps_case: bool) -> Map {
    let spelled =
        |unit: &str| if keeps_case { unit.replace("kB", "KB") } else { unit.to_lowercase() };
    let unit =
        spelled(if printed.size.contains(',') { "chs" } else { split_unit(&printed.size).1 });
    let mut disk = map! {
        "dev" => &printed.path,
        "size" => amount(&printed.size),
        "unit" => &unit,
        "table" => &printed.table,
        "model" => &printed.model,
        "logical_block" => printed.logical_block,
        "physical_block" => printed.physical_block,
    };
    if let Some([cylinders, heads, sectors, size]) = printed.geometry.as_deref() {
        let geometry = map! {
            "cylinders" => count(cylinders),
            "heads" => count(heads),
            "sectors" => count(sectors),
            "cyl_size" => amount(size),
            "cyl_size_unit" => spelled(split_unit(size).1),
        };
        disk.set("chs_info", geometry);
    }
    let partitions = printed.rows.iter().map(|row| partition(row, &unit));
    map! { "disk" => disk, "partitions" => Value::from_iter(partitions) }
}

fn partition(row: &Row, unit: &str) -> Map {
    map! {
        "num" => row.number,
        "begin" => amount(&row.begin),
        "end" => amount(&row.end),
        "size" => row.size.as_deref().map_or("".into(), amount),
        "fstype" => &row.file_system,
        "name" => &row.name,
        "flags" => row.flags.clone(),
        "unit" => unit,
    }
}

fn amount(text: &str) -> Value {
    match text.split(',').collect::<Vec<_>>()[..] {
        [cylinder, head, sector] => {
            map! { "cylinder" => count(cylinder), "head" => count(head), "sector" => count(sector) }
                .into()
        }
        _ => split_unit(text).0.parse::<f64>().ok().into(),
    }
}

fn count(text: &str) -> Value {
    text.parse::<u64>().ok().into()
}
