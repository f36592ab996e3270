//! Carries out a plan's steps. Nothing else here has write access.

use converge_host::{Reader, Writer};
use futures::FutureExt;
use futures::future::BoxFuture;

use super::{Block, Plan, Step};
use crate::{Effect, Outcome, Result, journal};

impl Plan {
    pub async fn apply(mut self, host: &Writer) -> Result<Outcome> {
        match self.replan.take() {
            Some(replan) => self.apply_or_replan(host, replan).await,
            None => self.apply_once(host).await,
        }
    }

    pub(super) async fn apply_once(self, host: &Writer) -> Result<Outcome> {
        host.journal_now(self.effects.iter().flat_map(journal::unit_entries).collect()).await?;
        let changes_accounts = self.effects.iter().any(Effect::changes_account);
        if changes_accounts {
            host.release_accounts().await;
        }
        let outcome = apply_all(self.steps, host, self.predicted).await?;
        if changes_accounts {
            host.renew_login().await;
        }
        Ok(outcome)
    }
}

async fn apply_all(steps: Vec<Step>, host: &Writer, mut outcome: Outcome) -> Result<Outcome> {
    let mut has_written = false;
    for step in steps {
        let writes = matches!(step, Step::Files(_));
        outcome = step.apply(host, outcome).await.map_err(|mut failure| {
            // The next plan will find that part done.
            failure.changed |= has_written && failure.stale.is_some();
            failure
        })?;
        has_written |= writes;
    }
    Ok(outcome)
}

impl Step {
    fn apply(self, host: &Writer, outcome: Outcome) -> BoxFuture<'_, Result<Outcome>> {
        let reader = || Reader::clone(host);
        match self {
            Self::Fail(failure) => async { Err(failure) }.boxed(),
            Self::Files(changes) => {
                async move { journal::change_files(host, &changes).await.map(|()| outcome) }.boxed()
            }
            Self::Run(run) => run.apply(host, outcome).boxed(),
            Self::Block(block) => block.apply(host, outcome).boxed(),
            Self::OnController(folder, step) => {
                async move { step.apply(&host.on_controller(folder), outcome).await }.boxed()
            }
            Self::Report(report) => report(reader(), outcome),
            Self::Deferred(plan) => {
                let plan = plan(reader(), outcome);
                async move { plan.await?.apply(host).await }.boxed()
            }
            Self::Edit(plan) => {
                async move { Plan::settle(host, plan).await.map(|_| outcome) }.boxed()
            }
            Self::Opaque(work) => work(host.clone(), outcome),
        }
    }
}

impl Block {
    async fn apply(self, host: &Writer, outcome: Outcome) -> Result<Outcome> {
        let applied = apply_all(self.steps, host, outcome).await;
        let mut rolled_back = Ok(Outcome::default());
        if applied.as_ref().is_err_and(|failure| !failure.unreachable) {
            rolled_back = apply_all(self.rollback, host, Outcome::default()).await;
        }
        let cleaned = apply_all(self.cleanup, host, Outcome::default()).await;
        // A host that is left half changed matters more than why.
        rolled_back?;
        let outcome = applied?;
        cleaned.map(|_| outcome)
    }
}
