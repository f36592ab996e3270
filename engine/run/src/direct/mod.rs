//! Module calls for a caller that decides by itself what comes next, as Salt's states do.
//!
//! The inventory says how a host is reached, and [`converge_execute`] makes the calls. The caller
//! groups them into steps, and each step is reported as one task. Each host has a thread, on which
//! the methods here block.

mod call;
mod forecast;
mod others;
mod prefetch;
mod resident;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

pub use call::Request;
use converge_contract::{Effect, Failure, Task, privacy};
use converge_host::read::Query;
use converge_host::{Account, Become, BecomeMethod, Command, HostError, Output, Writer};
use converge_lang::{Diagnostic, Map, Result, Span};
use converge_project::HostName;
pub use prefetch::UpcomingReads;
pub use resident::Resident;
use tokio::runtime::Handle;
use tokio::sync::Semaphore;

use crate::runner::Interruption;
use crate::{Event, Runner, TaskInfo, TaskResult};

/// One host of a run.
pub struct Direct {
    runner: Arc<Runner>,
    host: HostName,
    runtime: Handle,
    /// The host as the inventory's account has it.
    plain: Writer,
    /// What each call's own is made from.
    task: Task,
    /// Whether reads see what the dry run has planned so far.
    has_forecast: AtomicBool,
    /// How many hosts work at once, if that is limited. `undo` keeps to it.
    at_once: Option<usize>,
}

/// The circumstances of a call.
#[derive(Clone, Default)]
pub struct Manner {
    /// Only try it out: nothing is changed, and the rest of a dry run does not see the plan.
    pub check: bool,
    /// Another account than the inventory's.
    pub user: Option<String>,
    pub environment: Map,
    /// In seconds.
    pub timeout: Option<u64>,
}

impl Manner {
    fn variables(&self) -> Vec<(String, String)> {
        self.environment.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect()
    }
}

impl Runner {
    /// Does `work` for each host, for no more than `limit` at once, and ends with the recap.
    pub async fn run_direct<T: Send + 'static>(
        self: &Arc<Self>,
        title: &str,
        hosts: &[HostName],
        limit: Option<usize>,
        work: impl Fn(Direct) -> T + Send + Sync + 'static,
    ) -> Result<Vec<(HostName, T)>> {
        self.notify(Event::PlayStarted {
            name: title,
            span: &Span::default(),
            variables: None,
            batch: 1,
            hosts,
        });
        let done = self.on_each(hosts, limit, work).await;
        self.notify(Event::PlaybookFinished { recap: &self.recap() });
        self.finish().await;
        done
    }

    /// The same for a question, of which nothing is reported.
    pub async fn on_each<T: Send + 'static>(
        self: &Arc<Self>,
        hosts: &[HostName],
        limit: Option<usize>,
        work: impl Fn(Direct) -> T + Send + Sync + 'static,
    ) -> Result<Vec<(HostName, T)>> {
        let turns = limit.map_or(self.forks.clone(), |limit| {
            Arc::new(Semaphore::new(limit.min(self.options.forks).max(1)))
        });
        let (work, mut running) = (Arc::new(work), Vec::new());
        for direct in self.direct(hosts)? {
            let (turn, work) = (turns.clone().acquire_owned().await, work.clone());
            let direct = Direct { at_once: limit.or(direct.at_once), ..direct };
            running.push(tokio::task::spawn_blocking(move || {
                let _turn = turn;
                (direct.host.clone(), work(direct))
            }));
        }
        futures::future::join_all(running)
            .await
            .into_iter()
            .map(|done| done.map_err(crashed))
            .collect()
    }

    fn direct(self: &Arc<Self>, hosts: &[HostName]) -> Result<Vec<Direct>> {
        // A playbook's task that does nothing has the inventory's way to each host.
        let site = self.site(&anonymous(), "ping", Map::new(), Map::new())?;
        let reach = |host: &HostName| {
            let (plain, task) = site.module_task(host)?;
            let (runner, host, runtime) = (self.clone(), host.clone(), Handle::current());
            let (has_forecast, at_once) = (self.options.check.into(), self.options.hosts_at_once());
            Ok(Direct { runner, host, runtime, plain, task, has_forecast, at_once })
        };
        hosts.iter().map(reach).collect()
    }
}

fn crashed(error: tokio::task::JoinError) -> Diagnostic {
    Diagnostic::invalid(format!("internal error: {error}"))
}

fn anonymous() -> Arc<TaskInfo> {
    let (name, action, span) = Default::default();
    Arc::new(TaskInfo { name, action, span, is_handler: false, written: None })
}

impl Direct {
    pub fn host(&self) -> &HostName {
        &self.host
    }

    pub fn is_interrupted(&self) -> bool {
        self.runner.is_interrupted()
    }

    /// Returns early, and false, if the run is interrupted.
    pub fn sleep(&self, time: Duration) -> bool {
        self.runtime.block_on(self.runner.sleep(time))
    }

    pub fn start(&self, task: &Arc<TaskInfo>) {
        self.runner.notify(Event::TaskStarted { task, hosts: std::slice::from_ref(&self.host) });
    }

    /// Counts and reports a step that was started.
    pub fn finish(&self, task: &Arc<TaskInfo>, result: &TaskResult) {
        self.runner.recap.lock().count(&self.host, result);
        self.runner.notify(Event::HostFinished { task, host: &self.host, result });
        self.runner.notify(Event::TaskFinished { task });
    }

    pub fn round_trips(&self) -> u64 {
        self.plain.round_trips()
    }

    pub fn refuses_diffs(&self) -> bool {
        self.runner.options.no_diff
    }

    /// Those of the files that `effects` write whose content may be shown unasked.
    pub fn public_files(&self, effects: &[Effect], sources: &[String]) -> BTreeSet<String> {
        let host = self.forecasting(self.prefetching(&self.plain, UpcomingReads::default()));
        self.runtime.block_on(privacy::public_copies(&host, effects, sources))
    }

    /// Answers a query. The reads that `coming` steps will start with may travel with it.
    pub fn read<Q: Query>(&self, query: Q, coming: UpcomingReads) -> Result<Q::Answer, HostError> {
        self.runtime.block_on(self.forecasting(self.prefetching(&self.plain, coming)).read(query))
    }

    /// Runs a command whose answer decides something, in check mode too. It is not reported.
    pub fn ask(
        &self,
        command: Command,
        manner: &Manner,
        coming: UpcomingReads,
    ) -> Result<Output, Failure> {
        let host = self.prefetching(&self.access(manner)?, coming);
        let limit = manner.timeout.map_or(Duration::MAX, Duration::from_secs);
        self.supervise(&host, limit, host.run(command))
    }

    /// Kills the work on the host when its time is up, or the user has lost patience.
    fn supervise<T>(
        &self,
        host: &Writer,
        limit: Duration,
        work: impl Future<Output = Result<T, HostError>>,
    ) -> Result<T, Failure> {
        self.runtime.block_on(async {
            let reason = tokio::select! {
                output = tokio::time::timeout(limit, work) => match output {
                    Ok(output) => return Ok(output?),
                    Err(_) => "the command timed out",
                },
                () = self.runner.interrupted(Interruption::Kill) => "the command was killed by an interrupt",
            };
            host.kill_request().await?;
            Err(Failure::new(reason))
        })
    }

    fn access(&self, manner: &Manner) -> Result<Writer, Failure> {
        let host = self.plain.with_environment(manner.variables());
        let Some(user) = &manner.user else { return Ok(host) };
        let login = self.runtime.block_on(self.plain.with_environment(Vec::new()).login())?;
        if login.user == *user {
            return Ok(host);
        }
        if login.uid != 0 || login.is_escalated {
            return Ok(host.as_account(self.task.controller.becoming(user)?));
        }
        // Root needs no sudo.
        Ok(host.as_account(Account::Become(Become {
            method: BecomeMethod::Su,
            user: user.clone(),
            password: None,
            program: None,
            flags: Some(vec!["-s".into(), "/bin/sh".into()]),
            directory: None,
            is_forced: false,
        })))
    }
}
