//! Getting a machine to converge: [`pull`] on the machine itself, and [`enroll`] for a new one.
//!
//! Everything here leads up to a run. Starting that run is left to the command line.

pub mod enroll;
pub mod identity;
pub mod pull;

use converge_lang::{Diagnostic, Kind};

fn usage(message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Kind::Usage, message)
}
