//! Dates and times, as YAML 1.1 reads them and Python prints them.

use std::fmt;

use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, Timelike};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timestamp {
    Date(NaiveDate),
    /// A time without a zone.
    Naive(NaiveDateTime),
    Zoned(DateTime<FixedOffset>),
}

impl Timestamp {
    /// Python's `isoformat`.
    pub fn iso_format(&self, separator: char) -> String {
        let (moment, zone) = match self {
            Self::Date(date) => return date.to_string(),
            Self::Naive(moment) => (*moment, String::new()),
            Self::Zoned(moment) => (moment.naive_local(), moment.format("%:z").to_string()),
        };
        let time = if moment.nanosecond() < 1000 { "%H:%M:%S" } else { "%H:%M:%S%.6f" };
        format!("{}{separator}{}{zone}", moment.date(), moment.format(time))
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.iso_format(' '))
    }
}
