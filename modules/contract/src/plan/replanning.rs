//! Planning again, when another program has changed a file between a plan and its write.

use std::time::Duration;

use converge_host::Writer;

use crate::{Effect, Outcome, Plan, Result};

/// How often a task is planned before it gives up on a file that keeps changing.
pub const MOST_PLANS: u32 = 20;
/// It grows by this much each time, to outlast a burst of writes.
const PAUSE: Duration = Duration::from_millis(10);

impl Plan {
    /// Plans and applies, for a step whose task must not start over, as after sending a request.
    pub async fn settle<F>(host: &Writer, plan: impl Fn() -> F) -> Result<Outcome>
    where
        F: Future<Output = Result<Self>>,
    {
        let first = plan().await?;
        first.apply_or_replan(host, plan).await
    }

    pub(super) async fn apply_or_replan<F>(
        mut self,
        host: &Writer,
        replan: impl Fn() -> F,
    ) -> Result<Outcome>
    where
        F: Future<Output = Result<Self>>,
    {
        // The effects of the stale plans, as far as those got.
        let mut done = Vec::new();
        let mut has_changed = false;
        let mut count = 1;
        let mut applied = loop {
            let effects = self.effects.clone();
            let failure = match self.apply_once(host).await {
                Ok(outcome) if count == 1 => return Ok(outcome),
                Ok(mut outcome) => {
                    outcome.changed |= has_changed;
                    let last = outcome.learned.take().unwrap_or(effects);
                    break Ok(Outcome { learned: Some([&done[..], &last].concat()), ..outcome });
                }
                Err(failure) => failure,
            };
            let Some(name) = failure.stale.clone().filter(|_| count < MOST_PLANS) else {
                break Err(failure.for_good());
            };
            tracing::info!("`{name}` has changed meanwhile; planning again");
            done.extend_from_slice(ahead_of(&name, &effects));
            has_changed |= failure.changed || !done.is_empty();
            tokio::time::sleep(PAUSE * (count - 1)).await;
            host.take_turn(&name).await;
            count += 1;
            self = match replan().await {
                Ok(plan) => plan,
                Err(failure) => break Err(failure),
            };
        };
        host.end_turn();
        if let Err(failure) = &mut applied {
            failure.changed |= has_changed;
        }
        applied
    }
}

/// The effects that come before the one on this path. If none names it, it is the last one's.
fn ahead_of<'a>(path: &str, effects: &'a [Effect]) -> &'a [Effect] {
    let is_stale = |effect: &Effect| matches!(effect, Effect::File(change) if change.path == path);
    &effects[..effects.iter().position(is_stale).unwrap_or(effects.len().saturating_sub(1))]
}
