//! Dates and times, as YAML 1.1 reads them and Python prints them.

use std::fmt;

use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, Timelike};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timestamp {
    Date(NaiveDate),
    /// A time without a zone.
    Naive(NaiveDateTime),
    Zoned(DateTime<FixedOffset>),
    /// A time of day, which only TOML can spell.
    Clock(NaiveTime),
}

impl Timestamp {
    /// Reads what YAML 1.1 takes for one, or a time of day.
    pub fn parse(text: &str) -> Option<Self> {
        crate::yaml::timestamp::read(text).or_else(|| text.parse().ok().map(Self::Clock))
    }

    /// Python's `isoformat`.
    pub fn iso_format(&self, separator: char) -> String {
        let (moment, zone) = match self {
            Self::Date(date) => return date.to_string(),
            Self::Clock(clock) => return clock_text(*clock),
            Self::Naive(moment) => (*moment, String::new()),
            Self::Zoned(moment) => (moment.naive_local(), moment.format("%:z").to_string()),
        };
        format!("{}{separator}{}{zone}", moment.date(), clock_text(moment.time()))
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.iso_format(' '))
    }
}

fn clock_text(clock: NaiveTime) -> String {
    clock.format(if clock.nanosecond() < 1000 { "%H:%M:%S" } else { "%H:%M:%S%.6f" }).to_string()
}
