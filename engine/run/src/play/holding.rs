//! What becomes of a task that is due while `resume` only checks the hosts.

use std::sync::Arc;

use converge_lang::{NodeMap, Value, map};
use converge_project::HostName;
use converge_project::playbook::Keyword;
use futures::future::{join_all, try_join_all};

use super::batch::Batch;
use crate::runner::Flow;
use crate::task::{Finished, Site};

impl Batch {
    /// Returns the hosts that are not held.
    pub async fn pass_held(&self, site: &Arc<Site>, hosts: &[HostName]) -> Flow<Vec<HostName>> {
        let (runner, all_held) = (self.runner(), self.runner().checkpoint.held());
        let (held, others): (Vec<_>, _) =
            hosts.iter().cloned().partition(|host| all_held.contains(host));
        let pass = async |host: HostName| {
            let _fork = runner.forks.acquire().await;
            Box::pin(runner.checkpoint.check_ahead(site, &host))
                .await
                .map(|()| self.hold(site, &host))
        };
        try_join_all(held.into_iter().map(pass)).await?;
        Ok(others)
    }

    /// Runs a task that the earlier run never came to, if it can only set variables. Otherwise, or if
    /// that fails, the host is held.
    pub async fn try_or_hold(
        &self,
        site: &Arc<Site>,
        hosts: Vec<HostName>,
    ) -> Vec<(HostName, Finished)> {
        let runner = self.runner();
        let is_tried = site.only_sets_variables()
            || site.is_setup() && runner.checkpoint.relies_on_other_hosts();
        let attempt = async |host: HostName| {
            let _fork = runner.forks.acquire().await;
            let finished = if is_tried { Box::pin(site.try_out(&host)).await } else { None };
            if finished.is_none() {
                self.hold(site, &host);
            }
            Some((host, finished?))
        };
        join_all(hosts.into_iter().map(attempt)).await.into_iter().flatten().collect()
    }

    /// What the task is going to register is not what the earlier run had under that name.
    fn hold(&self, site: &Site, host: &HostName) {
        self.runner().checkpoint.hold(host);
        if let Some(name) = site.task.frame.own(Keyword::Register).and_then(|it| it.as_str()) {
            self.runner().memory.set(host, &NodeMap::from_data(&map! { name => Value::Null }));
        }
    }
}
