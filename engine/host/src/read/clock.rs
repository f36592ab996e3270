//! The host's time.

use super::{Read, SingleQuery, Stat, stat};
use crate::{Command, HostError, Output, Result};

/// Seconds since the epoch, by the clock that stamps the host's files. BusyBox's `date` has no
/// fractions, but a process's files in `/proc` are as new as it is.
pub struct Clock;

impl SingleQuery for Clock {
    type Answer = f64;

    fn read(&self) -> Read {
        Read::Probe(Command::new(["stat", "-c", stat::FORMAT, "/proc/self/stat"]).in_its_turn())
    }

    fn parse(&self, output: &Output) -> Result<f64> {
        let stat = Stat::parse(&output.require("read the time")?.stdout_text());
        stat.map(|stat| stat.changed).ok_or_else(|| HostError::garbled("the time"))
    }
}
