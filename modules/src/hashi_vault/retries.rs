//! When a request is sent again.

use std::time::Duration;

use converge_lang::Node;

use crate::prelude::*;
use converge_contract::ParamType;

const LONGEST_PAUSE: f64 = 120.0;

#[derive(Params)]
pub struct Retries {
    /// How often to try again.
    pub total: u32,
    /// The second pause in seconds. The first is none, and each later one is twice as long.
    #[param(default = "0.3")]
    backoff_factor: f64,
    /// The statuses that are worth another try.
    #[param(default = "412,500,502,503")]
    status_forcelist: Vec<u16>,
}

impl Retries {
    pub fn from_option(written: Option<&Value>) -> Result<Self> {
        let written = written.cloned().unwrap_or(0.into());
        let options = written.to_whole_number().map_or(written, |n| map! { "total" => n }.into());
        Self::convert(&Node::data(options)).map_err(|why| Failure::new(format!("`retries` {why}")))
    }

    /// `None` is no answer at all.
    pub fn covers(&self, status: Option<u16>) -> bool {
        status.is_none_or(|status| self.status_forcelist.contains(&status))
    }

    pub fn pause(&self, earlier_retries: u32) -> Duration {
        let factor = if earlier_retries == 0 { 0.0 } else { self.backoff_factor };
        let seconds = factor * 2_f64.powf(f64::from(earlier_retries) - 1.0);
        Duration::try_from_secs_f64(seconds.min(LONGEST_PAUSE)).unwrap_or_default()
    }
}
