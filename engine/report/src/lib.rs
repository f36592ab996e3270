//! Turns a run's events into output. Results go to stdout, and diagnostics to stderr.

mod callbacks;
mod console;
mod diagnostics;
mod diff;
mod dry_run;
mod log;
mod profile;
pub mod prometheus;
mod prompt;
mod python;
mod recap;
mod record;
mod reporter;
mod result;
mod views;

pub use console::{Console, Tone};
pub use diagnostics::place;
pub use prompt::confirm;
pub use record::{Destinations, Outcome, Run, RunKind, page_of_files};
pub use reporter::{Format, Reporter};
pub use result::Display;
pub use views::some_of;
