use std::time::{Duration, Instant};

use converge_host::{Command, Output, Writer};
use tokio::time::{sleep, timeout};

use crate::prelude::*;

/// Waits until the host can be logged in to.
#[derive(Params)]
#[module(name = "ansible.builtin.wait_for_connection", no_check_mode, returns("elapsed"))]
#[module(only_reads)]
#[module(domain = &domains::NETWORK, on_router = OnRouter::Itself)]
pub struct WaitForConnection {
    /// Seconds to wait before the first try.
    #[param(default = "0")]
    delay: u32,
    /// Seconds between tries.
    #[param(default = "1")]
    sleep: u32,
    /// Seconds for each try.
    #[param(default = "5")]
    connect_timeout: u32,
    /// Seconds after which to give up.
    #[param(default = "600")]
    timeout: u32,
}

impl Module for WaitForConnection {
    async fn plan(self, _: &Task) -> Result<Plan> {
        let mut plan = Plan::new(Outcome::default());
        let wait = Step::opaque(move |host, outcome| async move {
            let started = Instant::now();
            sleep(seconds(self.delay)).await;
            let tries = Tries {
                each: seconds(self.connect_timeout),
                pause: seconds(self.sleep),
                total: seconds(self.timeout),
            };
            let answer = tries.until(&host, &Command::script(":"), |_| Ok(())).await;
            let outcome = outcome.with("elapsed", started.elapsed().as_secs());
            match answer {
                Ok(()) => Ok(outcome),
                Err(why) => {
                    Err(Failure::new(format!("timed out waiting for ping module test: {why}"))
                        .with_outcome(outcome))
                }
            }
        });
        plan.add([], wait);
        Ok(plan)
    }
}

pub fn seconds(count: u32) -> Duration {
    Duration::from_secs(count.into())
}

/// How to try a host that may be down.
pub struct Tries {
    pub each: Duration,
    pub pause: Duration,
    pub total: Duration,
}

impl Tries {
    /// Logs in afresh until the command succeeds and `accept` agrees. The error is the last one.
    pub async fn until(
        &self,
        host: &Writer,
        command: &Command,
        accept: impl Fn(&Output) -> Result<(), String>,
    ) -> Result<(), String> {
        let started = Instant::now();
        loop {
            host.reconnect().await;
            let attempt = async {
                let silent = |_| "the host does not answer".to_owned();
                timeout(self.each, host.login())
                    .await
                    .map_err(silent)?
                    .map_err(|e| e.to_string())?;
                let left = self.total.saturating_sub(started.elapsed()).min(SILENCE).max(self.each);
                let output = timeout(left, host.run(command.clone())).await.map_err(silent)?;
                match output.map_err(|error| error.to_string())? {
                    output if output.succeeded() => accept(&output),
                    output => Err(output.complaint()),
                }
            };
            match attempt.await {
                Err(_) if started.elapsed() < self.total => sleep(self.pause).await,
                verdict => return verdict,
            }
        }
    }
}

/// A host that goes down in the middle of a command never answers it.
const SILENCE: Duration = Duration::from_secs(60);
