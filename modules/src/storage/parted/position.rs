//! A place on a disk, such as `10GiB`, `50%` or `-1MB`.

use std::cmp::Ordering;

use super::layout::Layout;
use crate::prelude::*;

const DECIMAL: [&str; 5] = ["B", "KB", "MB", "GB", "TB"];
const BINARY: [&str; 5] = ["B", "KiB", "MiB", "GiB", "TiB"];
const OTHERS: [&str; 5] = ["s", "%", "cyl", "chs", "compact"];

pub fn split_unit(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| c.is_alphabetic() || c == '%').unwrap_or(text.len()))
}

pub fn check(parameter: &str, text: &str) -> Result<()> {
    let (number, unit) = split_unit(text);
    let has_unit = [DECIMAL, BINARY, OTHERS].as_flattened().contains(&unit);
    let is_chs = text.split(',').map(|part| part.parse::<u64>().is_ok()).eq([true; 3]);
    if is_chs || has_unit && number.parse::<f64>().is_ok() {
        return Ok(());
    }
    Err(Failure::new(format!(
        "`{parameter}` must be a number with a unit, such as `10GiB` or `50%`, not {text:?}; case matters"
    )))
}

/// How the end that is asked for compares with a partition's last sector. `None` if only parted can tell.
pub fn compare_end(text: &str, last: u64, disk: &Layout) -> Option<Ordering> {
    let (number, unit) = split_unit(text);
    let (number, per_unit) = (number.parse::<f64>().ok()?, sectors_in(unit, disk)?);
    let from_start = if number < 0.0 { disk.sectors as f64 } else { 0.0 };
    let place = (from_start + (number * per_unit).trunc()) as u64;
    // With a binary unit the partition ends just before the place. With a rough one parted may
    // have moved the end up to align it, which is no reason to shrink.
    let (wanted, slack) = match unit {
        "s" | "B" => (place, 0),
        _ if BINARY.contains(&unit) => (place.saturating_sub(1), 1),
        _ => (place, (per_unit / 2.0) as u64),
    };
    // A place beyond the disk stays as it is, for parted to refuse.
    let wanted = if wanted <= disk.sectors { wanted.min(disk.last_usable()) } else { wanted };
    Some(if (wanted..=wanted.saturating_add(slack)).contains(&last) {
        Ordering::Equal
    } else {
        wanted.cmp(&last)
    })
}

fn sectors_in(unit: &str, disk: &Layout) -> Option<f64> {
    let power = |units: [&str; 5], base: f64| {
        Some(base.powi(units.iter().position(|it| *it == unit)? as i32))
    };
    match unit {
        "s" => Some(1.0),
        "%" => Some(disk.sectors as f64 / 100.0),
        _ => Some(power(DECIMAL, 1000.0).or(power(BINARY, 1024.0))? / disk.sector_size as f64),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The sectors are those at which parted 3.5 has ended a partition.
    #[test]
    fn ends_are_where_parted_puts_them() {
        let disk = Layout {
            table: "gpt".into(),
            sectors: 262_144,
            sector_size: 512,
            partitions: Vec::new(),
        };
        let ends = [
            ("30MB", 58_593),
            ("31.5MiB", 64_511),
            ("33%", 86_507),
            ("50000000B", 97_656),
            ("-1MiB", 260_095),
            ("100%", 262_110),
        ];
        for (text, last) in ends {
            assert_eq!(compare_end(text, last, &disk), Some(Ordering::Equal), "{text}");
            assert_eq!(compare_end(text, last - 1, &disk), Some(Ordering::Greater), "{text}");
            assert_eq!(compare_end(text, last + 2048, &disk), Some(Ordering::Less), "{text}");
        }
    }
}
