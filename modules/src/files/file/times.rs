//! The times of last access and modification.

use chrono::format::{Parsed, StrftimeItems};
use converge_host::read::{Probe, Query, Read, Replies, Stat};
use converge_host::write::{FileAction, FileChange, Time};
use converge_host::{Command, HostError};

use super::State;
use crate::prelude::*;

#[derive(Params, Clone)]
pub struct TimeParams {
    /// A time in the host's zone, `now` or `preserve`. Only `touch` defaults to `now`.
    access_time: Option<String>,
    /// How `access_time` is written, as for `strftime`.
    #[param(default = "%Y%m%d%H%M.%S")]
    access_time_format: String,
    /// A time in the host's zone, `now` or `preserve`. Only `touch` defaults to `now`.
    modification_time: Option<String>,
    /// How `modification_time` is written, as for `strftime`.
    #[param(default = "%Y%m%d%H%M.%S")]
    modification_time_format: String,
}

/// Only the host knows its time zone, so it turns a calendar time into seconds.
pub struct TimesQuery([Requested; 2]);

enum Requested {
    Preserve,
    Now,
    Calendar(Box<Probe>),
}

/// `None` leaves that time as it is.
pub struct Times {
    accessed: Option<Time>,
    modified: Option<Time>,
}

impl TimeParams {
    pub(super) fn any(&self) -> bool {
        self.access_time.is_some() || self.modification_time.is_some()
    }

    pub(super) fn query(&self, state: Option<State>) -> Result<TimesQuery> {
        let default = if state == Some(State::Touch) { "now" } else { "preserve" };
        let request = |time: &Option<String>, format| match time.as_deref().unwrap_or(default) {
            "preserve" => Ok(Requested::Preserve),
            "now" => Ok(Requested::Now),
            text => calendar_time(text, format).map(|time| {
                Requested::Calendar(Box::new(Probe(Command::new(["date", "-d", &time, "+%s"]))))
            }),
        };
        Ok(TimesQuery([
            request(&self.access_time, &self.access_time_format)?,
            request(&self.modification_time, &self.modification_time_format)?,
        ]))
    }
}

/// The time as every `date` reads it. What the format leaves out is as at the start of 1900.
fn calendar_time(text: &str, format: &str) -> Result<String> {
    let mut parsed = Parsed::new();
    let read = chrono::format::parse(&mut parsed, text, StrftimeItems::new(format));
    // Each of these fails, and changes nothing, if the text has given another value.
    _ = (parsed.set_minute(0), parsed.set_second(0));
    if parsed.hour_mod_12().is_none() {
        _ = parsed.set_hour(0);
    }
    if parsed.to_naive_date().is_err() {
        _ = (parsed.set_year(1900), parsed.set_month(1), parsed.set_day(1));
    }
    match read.and_then(|()| parsed.to_naive_datetime_with_offset(0)) {
        Ok(time) => Ok(time.format("%Y-%m-%d %H:%M:%S").to_string()),
        Err(_) => Err(Failure::new(format!(
            "Error while obtaining timestamp for time {text} using format {format}: \
             time data '{text}' does not match format '{format}'"
        ))),
    }
}

impl Query for TimesQuery {
    type Answer = Times;

    fn list_reads(&self, reads: &mut Vec<Read>) {
        for requested in &self.0 {
            if let Requested::Calendar(probe) = requested {
                probe.list_reads(reads);
            }
        }
    }

    fn answer(&self, replies: &Replies) -> converge_host::Result<Times> {
        let [accessed, modified] = self.0.each_ref().map(|requested| match requested {
            Requested::Preserve => Ok(None),
            Requested::Now => Ok(Some(Time::Now)),
            Requested::Calendar(probe) => {
                let output = probe.answer(replies)?;
                let seconds = output.require("read the time")?.stdout_text().trim().parse();
                seconds.map(|s| Some(Time::Epoch(s))).map_err(|_| HostError::garbled("the time"))
            }
        });
        Ok(Times { accessed: accessed?, modified: modified? })
    }
}

impl Times {
    /// Plans the times that differ. Without `stat` the path is one that the plan creates.
    pub fn adjust(&self, plan: &mut Plan, path: &str, stat: Option<&Stat>) {
        let differing = |wanted: Option<Time>, current: Option<f64>| {
            wanted.filter(|wanted| match wanted {
                Time::Now => current.is_some(),
                Time::Epoch(seconds) => current != Some(*seconds as f64),
            })
        };
        let accessed = differing(self.accessed, stat.map(|stat| stat.accessed));
        let modified = differing(self.modified, stat.map(|stat| stat.modified));
        // Setting a link's times would set its target's.
        if accessed.or(modified).is_some() && !stat.is_some_and(Stat::is_link) {
            let action = FileAction::SetTimes { accessed, modified };
            plan.change_file(FileChange::new(path.into(), stat.cloned(), action));
        }
    }
}
