//! YAML 1.1's dates and times.

use std::ops::RangeInclusive;

use chrono::{FixedOffset, NaiveDate};

use crate::value::Timestamp;

const BLANKS: [char; 2] = [' ', '\t'];

/// Whether an unquoted text has the shape of a date. The date itself may still not exist.
pub fn is_timestamp(text: &str) -> bool {
    Fields::read(text).is_some_and(|fields| fields.time.is_some() || text.len() == 10)
}

pub fn read(text: &str) -> Option<Timestamp> {
    let Fields { date: [year, month, day], time, zone } = Fields::read(text)?;
    let year = i32::try_from(year).ok().filter(|year| *year > 0)?;
    let date = NaiveDate::from_ymd_opt(year, month, day)?;
    let Some([hour, minute, second, micro]) = time else { return Some(Timestamp::Date(date)) };
    let moment = date.and_hms_micro_opt(hour, minute, second, micro)?;
    let Some(seconds_east) = zone else { return Some(Timestamp::Naive(moment)) };
    moment.and_local_timezone(FixedOffset::east_opt(seconds_east)?).single().map(Timestamp::Zoned)
}

struct Fields {
    date: [u32; 3],
    time: Option<[u32; 4]>,
    zone: Option<i32>,
}

impl Fields {
    fn read(mut text: &str) -> Option<Self> {
        let rest = &mut text;
        let date = [number(rest, "", 4..=4)?, number(rest, "-", 1..=2)?, number(rest, "-", 1..=2)?];
        if rest.is_empty() {
            return Some(Self { date, time: None, zone: None });
        }
        *rest = rest.strip_prefix(['T', 't']).unwrap_or_else(|| rest.trim_start_matches(BLANKS));
        let hour = number(rest, "", 1..=2)?;
        let (minute, second) = (number(rest, ":", 2..=2)?, number(rest, ":", 2..=2)?);
        let time = Some([hour, minute, second, microseconds(rest)]);
        let zone =
            if rest.is_empty() { None } else { Some(zone(rest.trim_start_matches(BLANKS))?) };
        Some(Self { date, time, zone })
    }
}

fn take_digits<'a>(rest: &mut &'a str) -> &'a str {
    let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    *rest = after;
    digits
}

fn number(rest: &mut &str, prefix: &str, length: RangeInclusive<usize>) -> Option<u32> {
    *rest = rest.strip_prefix(prefix)?;
    Some(take_digits(rest)).filter(|digits| length.contains(&digits.len()))?.parse().ok()
}

fn microseconds(rest: &mut &str) -> u32 {
    let Some(fraction) = rest.strip_prefix('.') else { return 0 };
    *rest = fraction;
    format!("{:0<6.6}", take_digits(rest)).parse().unwrap_or(0)
}

fn zone(mut text: &str) -> Option<i32> {
    if text == "Z" {
        return Some(0);
    }
    let (prefix, sign) = if text.starts_with('-') { ("-", -1) } else { ("+", 1) };
    let hours = number(&mut text, prefix, 1..=2)?;
    let minutes = if text.is_empty() { 0 } else { number(&mut text, ":", 2..=2)? };
    text.is_empty().then_some(sign * i32::try_from(hours * 3600 + minutes * 60).ok()?)
}
