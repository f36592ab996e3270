//! Times and durations, written as results hold them.

use std::time::{Duration, Instant};

use chrono::{DateTime, Local};

pub struct Stopwatch {
    started: Instant,
    start: DateTime<Local>,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self { started: Instant::now(), start: Local::now() }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// When it was started, and when it is now, by the controller's clock.
    pub fn moments(&self) -> (String, String) {
        let text = |moment: DateTime<Local>| moment.format("%Y-%m-%d %H:%M:%S%.6f").to_string();
        (text(self.start), text(Local::now()))
    }
}

/// Such as `0:00:01.250000`.
pub fn delta_text(delta: Duration) -> String {
    let seconds = delta.as_secs();
    let (hours, minutes) = (seconds / 3600, seconds / 60 % 60);
    format!("{hours}:{minutes:02}:{:02}.{:06}", seconds % 60, delta.subsec_micros())
}
