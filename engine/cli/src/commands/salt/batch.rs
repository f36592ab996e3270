//! `--batch-size`: how many of the target's hosts work at once.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use converge_lang::Diagnostic;
use converge_run::Direct;
use converge_salt::{Reply, Return};

use super::SaltArgs;

pub(super) struct Batch {
    wait: Duration,
    stops_at_failure: bool,
    has_failure: AtomicBool,
    /// The hosts that have yet to start.
    waiting: AtomicUsize,
}

impl Batch {
    pub fn new(args: &SaltArgs, hosts: usize) -> Arc<Self> {
        Arc::new(Self {
            wait: Duration::from_secs(args.batch_wait.unwrap_or(0).into()),
            stops_at_failure: args.failhard && args.batch_size.is_some(),
            has_failure: AtomicBool::new(false),
            waiting: hosts.into(),
        })
    }

    /// Takes one host's turn.
    pub fn turn(
        &self,
        host: Direct,
        work: impl FnOnce(Arc<Direct>) -> Option<Reply>,
    ) -> Option<Reply> {
        self.waiting.fetch_sub(1, Ordering::Relaxed);
        if self.stops_at_failure && self.has_failure.load(Ordering::Relaxed) {
            let value = Return::Errors(vec![Diagnostic::invalid(format!(
                "{} was left out, since a host has failed",
                host.host()
            ))]);
            return Some(Reply {
                value,
                has_failed: true,
                is_unreachable: false,
                was_interrupted: false,
            });
        }
        let host = Arc::new(host);
        let reply = work(host.clone())?;
        self.has_failure.fetch_or(reply.has_failed, Ordering::Relaxed);
        if !self.wait.is_zero() && self.waiting.load(Ordering::Relaxed) > 0 {
            host.sleep(self.wait);
        }
        Some(reply)
    }
}
