//! apt's package lists: their age, and updating them.

use std::time::Duration;

use converge_host::read::{Query, Read, Replies, StatOf};
use converge_host::{Command, Output};

use crate::packages::debian::when_unlocked;
use crate::prelude::*;

const LISTS: &str = "/var/lib/apt/lists";

/// How a failed update is repeated.
#[derive(Params, Clone)]
pub struct Retries {
    /// How often to try to update the package lists.
    #[param(default = "5")]
    update_cache_retries: u32,
    /// The longest pause between two tries, in seconds. Pauses double from one second.
    #[param(default = "12")]
    update_cache_retry_max_delay: u64,
}

impl Retries {
    pub fn update(&self, task: &Task, lock_timeout: u64) -> Run {
        let command = Command::new(["apt-get", "update", "-q"]).untranslated();
        let run = when_unlocked(Run::unchecked(command), task, lock_timeout);
        let (this, task, mut tries) = (self.clone(), task.clone(), 0);
        run.retrying(move |output| {
            let Some(problem) = problem(output) else { return Ok(None) };
            let pause = 2_u64.saturating_pow(tries).min(this.update_cache_retry_max_delay);
            tries += 1;
            // Waiting gives nobody more rights.
            if tries >= this.update_cache_retries || problem.contains("(13: Permission denied)") {
                let message =
                    format!("Failed to update apt cache after {tries} retries: {problem}");
                return Err(Failure::new(message));
            }
            task.warn(format!(
                "{}: updating apt's lists failed, retrying: {problem}",
                task.host_name
            ));
            Ok(Some(Duration::from_secs(pause)))
        })
    }
}

/// apt-get only warns about a server that it cannot reach.
fn problem(output: &Output) -> Option<String> {
    let is_partial = output.stderr_text().contains("Some index files failed to download");
    (is_partial || !output.succeeded()).then(|| output.complaint().replace('\n', ", "))
}

/// When the lists were last updated, in seconds since the epoch. `None` if there are none.
pub struct LastUpdate;

impl LastUpdate {
    fn parts() -> (StatOf, StatOf) {
        (StatOf::target("/var/lib/apt/periodic/update-success-stamp"), StatOf::target(LISTS))
    }
}

impl Query for LastUpdate {
    type Answer = Option<f64>;

    fn list_reads(&self, reads: &mut Vec<Read>) {
        Self::parts().list_reads(reads);
    }

    fn answer(&self, replies: &Replies) -> converge_host::Result<Option<f64>> {
        let (stamp, lists) = Self::parts().answer(replies)?;
        Ok(lists.map(|lists| stamp.unwrap_or(lists).modified))
    }
}
