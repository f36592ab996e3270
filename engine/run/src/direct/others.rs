//! Asking the inventory's other hosts, whether or not the run is for them.

use std::sync::Arc;

use converge_contract::Task;
use converge_lang::Result;
use converge_project::HostName;
use futures::{StreamExt, TryStreamExt, stream};

use super::{Direct, crashed};

impl Direct {
    /// Ways to these hosts that take no lock: two runs that ask each other's hosts must not wait
    /// for each other.
    pub fn onlookers(&self, hosts: &[HostName]) -> Result<Vec<Direct>> {
        let unlocked = |direct: Direct| {
            let plain = direct.plain.as_onlooker();
            let task = Task { host: (*plain).clone(), ..direct.task };
            Direct { plain, task, has_forecast: false.into(), ..direct }
        };
        Ok(self.runner.direct(hosts)?.into_iter().map(unlocked).collect())
    }

    /// Does `work` for each item on a thread of its own, as many at once as `forks` allows.
    pub fn side_by_side<I: Send + 'static, T: Send + 'static>(
        &self,
        items: Vec<I>,
        work: impl Fn(I) -> Result<T> + Send + Sync + 'static,
    ) -> Result<Vec<T>> {
        let work = Arc::new(work);
        let start = |item| {
            let work = work.clone();
            self.runtime.spawn_blocking(move || work(item))
        };
        let done = stream::iter(items).map(start).buffered(self.runner.options.forks.max(1));
        self.runtime.block_on(done.map(|done| done.map_err(crashed)?).try_collect())
    }
}
