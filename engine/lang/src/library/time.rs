//! Formatting moments, and converting durations such as `1h 30m`.

use std::fmt::Write;

use chrono::{DateTime, FixedOffset, Local, NaiveTime};

use super::{Arguments, Filter, input};
use crate::value::Timestamp;
use crate::{Diagnostic, Result, Value};

pub(super) const FILTERS: &[(&str, Filter)] = &[
    ("ansible.builtin.strftime", strftime_filter),
    ("community.general.to_days", |v, a| duration_in("d", &v, a)),
    ("community.general.to_hours", |v, a| duration_in("h", &v, a)),
    ("community.general.to_milliseconds", |v, a| duration_in("ms", &v, a)),
    ("community.general.to_minutes", |v, a| duration_in("m", &v, a)),
    ("community.general.to_months", |v, a| duration_in("mo", &v, a)),
    ("community.general.to_seconds", |v, a| duration_in("s", &v, a)),
    ("community.general.to_time_unit", to_time_unit),
    ("community.general.to_weeks", |v, a| duration_in("w", &v, a)),
    ("community.general.to_years", |v, a| duration_in("y", &v, a)),
];

/// The directives that chrono and the C library spell alike.
const SHARED_DIRECTIVES: &str = "aAbBcCdDeFgGhHIjklmMnpPrRStTuUVwWxXyY%";

fn strftime_filter(value: Value, arguments: Arguments) -> Result<Value> {
    let [second, utc] = arguments.bind(["second", "utc"])?;
    let moment = match second.given() {
        None => chrono::Utc::now(),
        Some(given) => (given.as_float().or_else(|| given.as_str()?.trim().parse().ok()))
            .filter(|seconds| seconds.is_finite())
            .and_then(|seconds| DateTime::from_timestamp_micros((seconds * 1e6).round() as i64))
            .ok_or_else(|| Diagnostic::invalid(format!("`{given}` is not a number of seconds")))?,
    };
    let moment = if utc.flag(false) {
        Timestamp::Zoned(moment.fixed_offset())
    } else {
        Timestamp::Naive(moment.with_timezone(&Local).naive_local())
    };
    Ok(strftime(&moment, input::text(&value)?).into())
}

/// Python's `strftime` on Linux. An unknown directive stays as written.
pub fn strftime(moment: &Timestamp, format: &str) -> String {
    let in_local_zone = |naive: chrono::NaiveDateTime| {
        let local = naive.and_local_timezone(Local).earliest();
        local.map_or(naive.and_utc().fixed_offset(), |local| local.fixed_offset())
    };
    let (moment, has_zone) = match moment {
        Timestamp::Date(date) => (in_local_zone(date.and_time(NaiveTime::MIN)), false),
        Timestamp::Naive(naive) => (in_local_zone(*naive), false),
        Timestamp::Zoned(zoned) => (*zoned, true),
        Timestamp::Clock(clock) => {
            (in_local_zone(chrono::NaiveDate::default().and_time(*clock)), false)
        }
    };
    let (mut text, mut rest) = (String::new(), format);
    while let Some((plain, after)) = rest.split_once('%') {
        let letter = after.trim_start_matches(['-', '_', '0', '^', ':']);
        let (directive, following) =
            after.split_at(after.len() - letter.len() + letter.ceil_char_boundary(1));
        text.push_str(plain);
        text.push_str(&expand(directive, &moment, has_zone).unwrap_or(format!("%{directive}")));
        rest = following;
    }
    text + rest
}

fn expand(directive: &str, moment: &DateTime<FixedOffset>, has_zone: bool) -> Option<String> {
    if let Some(plain) = directive.strip_prefix('^').filter(|plain| !plain.starts_with('^')) {
        return expand(plain, moment, has_zone).map(|text| text.to_uppercase());
    }
    let format = match directive {
        "z" | ":z" | "Z" if !has_zone => return Some(String::new()),
        "Z" if moment.offset().local_minus_utc() == 0 => "UTC".to_owned(),
        "Z" => "UTC%:z".to_owned(),
        "f" => "%6f".to_owned(),
        "z" | ":z" | "s" => format!("%{directive}"),
        _ if directive.ends_with(|c| SHARED_DIRECTIVES.contains(c)) => format!("%{directive}"),
        _ => return None,
    };
    let mut text = String::new();
    write!(text, "{}", moment.format(&format)).ok().map(|()| text)
}

fn to_time_unit(value: Value, mut arguments: Arguments) -> Result<Value> {
    let lengths = arguments.other_keywords(&["unit"]);
    let [unit] = arguments.bind(["unit"])?;
    duration_in(&unit.text_or("ms")?, &value, lengths)
}

fn duration_in(unit: &str, value: &Value, arguments: Arguments) -> Result<Value> {
    const DAY: f64 = 86_400_000.0;
    let [year, month] = arguments.bind(["year", "month"])?;
    let (year, month) = (input::number(&year.or(365))?, input::number(&month.or(30))?);
    let milliseconds = |unit: &str| match unit.trim_end_matches('s') {
        _ if unit == "ms" => Ok(1.0),
        "msec" | "msecond" | "millisecond" => Ok(1.0),
        "" | "sec" | "second" => Ok(1000.0),
        "m" | "min" | "minute" => Ok(60_000.0),
        "h" | "hour" => Ok(3_600_000.0),
        "d" | "day" => Ok(DAY),
        "w" | "week" => Ok(7.0 * DAY),
        "mo" | "month" => Ok(month * DAY),
        "y" | "year" => Ok(year * DAY),
        _ => Err(input::unknown("unit", unit, ["ms", "s", "m", "h", "d", "w", "mo", "y"])),
    };
    let mut total = 0.0;
    let text = input::text(value)?;
    if text == "0" {
        return Ok(0.into());
    }
    for part in text.split_whitespace() {
        let (count, unit) = part.split_at(part.find(char::is_alphabetic).unwrap_or(0));
        let count: i64 = count.parse().map_err(|_| {
            Diagnostic::invalid(format!(
                "`{part}` is not a whole number with a unit, such as `30m`"
            ))
        })?;
        total += count as f64 * milliseconds(unit)?;
    }
    let scale = milliseconds(unit)?;
    let result = format!("{:.12}", total / scale).parse().unwrap_or(f64::NAN);
    Ok(Value::Float(result))
}
