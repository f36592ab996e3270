//! The date and time by the host's clock.

use chrono::{DateTime, FixedOffset};

use crate::facts::collector::{Call, Collector, words};
use crate::facts::snapshot::Snapshot;
use crate::prelude::*;

const FORM: &str = "+%s %z %Z %N";
/// Now, then January and July, one of which has the name of the zone's summer time. BusyBox gives only the first.
const MOMENTS: Call =
    Call::Preferring(&["date", "-f", "-", FORM], "now\n01/15\n07/15\n", &["date", FORM]);

pub const DATE_TIME: Collector = Collector::new("date_time", date_time).commands(&[MOMENTS]);

const LOCAL_FORMATS: &[(&str, &str)] = &[
    ("year", "%Y"),
    ("month", "%m"),
    ("weekday", "%A"),
    ("weekday_number", "%w"),
    ("weeknumber", "%W"),
    ("day", "%d"),
    ("hour", "%H"),
    ("minute", "%M"),
    ("second", "%S"),
    ("epoch", "%s"),
    ("epoch_int", "%s"),
    ("date", "%Y-%m-%d"),
    ("time", "%H:%M:%S"),
    ("iso8601_basic", "%Y%m%dT%H%M%S%6f"),
    ("iso8601_basic_short", "%Y%m%dT%H%M%S"),
    ("tz_offset", "%z"),
];
const UTC_FORMATS: &[(&str, &str)] =
    &[("iso8601_micro", "%Y-%m-%dT%H:%M:%S%.6fZ"), ("iso8601", "%Y-%m-%dT%H:%M:%SZ")];

fn date_time(host: &Snapshot) -> Map {
    let mut moments = host.output(MOMENTS).lines().filter_map(parse);
    let Some((now, zone)) = moments.next() else { return Map::new() };
    let local = LOCAL_FORMATS.iter().map(|(name, form)| (*name, now.format(form).to_string()));
    let utc = UTC_FORMATS.iter().map(|(name, form)| (*name, now.to_utc().format(form).to_string()));
    let mut parts: Map = local.chain(utc).collect();
    let summer = moments.max_by_key(|(moment, _)| moment.offset().local_minus_utc());
    parts.set("tz", zone);
    parts.set("tz_dst", summer.map_or(zone, |(_, name)| name));
    map! { "date_time" => parts }
}

fn parse(line: &str) -> Option<(DateTime<FixedOffset>, &str)> {
    let [seconds, offset, zone, ref rest @ ..] = words(line)[..] else { return None };
    // BusyBox may not know `%N`.
    let nanoseconds = rest.first().and_then(|digits| digits.parse().ok()).unwrap_or(0);
    let moment = DateTime::from_timestamp(seconds.parse().ok()?, nanoseconds)?;
    Some((moment.with_timezone(&offset.parse().ok()?), zone))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_iso_forms_are_in_utc() {
        let host = Snapshot::default().with_output(
            MOMENTS,
            "1798177554 -0800 PST 670405123\n1768464000 -0800 PST 0\n1784098800 -0700 PDT 0\n",
        );
        let facts = Value::from(date_time(&host));
        let part = |name| facts.get("date_time").unwrap().get(name).unwrap().to_string();
        assert_eq!(part("iso8601_micro"), "2026-12-25T05:45:54.670405Z");
        assert_eq!(part("iso8601_basic"), "20261224T214554670405");
        assert_eq!([part("tz"), part("tz_dst"), part("tz_offset")], ["PST", "PDT", "-0800"]);
    }
}
