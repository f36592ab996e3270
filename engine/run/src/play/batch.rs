//! The hosts that go through a play together, and how each of them stands.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use converge_lang::{Result, Span};
use converge_project::HostName;
use converge_project::playbook::{Keyword, Role};
use parking_lot::Mutex;
use tokio::sync::Semaphore;

use super::Stop;
use super::handlers::Handlers;
use crate::runner::Loss;
use crate::task::Keywords;
use crate::variables::PlayVariables;
use crate::{Event, Runner};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Standing {
    Active,
    /// On its way out of the blocks around the failure, unless one of them rescues it.
    Failed,
    /// On its way out of a role, after `meta: end_role`.
    LeavingRole,
    /// Unreachable, or ended by `meta`.
    Out,
}

pub(super) struct Batch {
    pub variables: Arc<PlayVariables>,
    /// Without those that earlier plays lost.
    pub hosts: Vec<HostName>,
    pub handlers: Mutex<Handlers>,
    pub force_handlers: bool,
    /// Whether `--slice` spreads the play's hosts over several controllers.
    pub is_sliced: bool,
    /// With those that earlier plays lost.
    size: usize,
    max_fail_percentage: Option<f64>,
    state: Mutex<State>,
    /// By a task's position, since each host may have loaded an included task for itself.
    throttles: Mutex<HashMap<String, Arc<Semaphore>>>,
}

#[derive(Default)]
struct State {
    standings: HashMap<HostName, Standing>,
    /// The roles of which a host has run a task, and those that it has also finished.
    begun_roles: HashSet<(HostName, Arc<str>)>,
    finished_roles: HashSet<(HostName, Arc<str>)>,
    stop: Option<Stop>,
    /// How often `clear_host_errors` has run.
    clearings: usize,
    /// Whether `max_fail_percentage` has ended the playbook, which no clearing takes back.
    is_over_limit: bool,
}

impl Batch {
    pub fn new(
        variables: Arc<PlayVariables>,
        all: &[HostName],
        members: &[HostName],
        keywords: &Keywords,
        is_sliced: bool,
    ) -> Result<Arc<Self>> {
        let runner = variables.runner.clone();
        let is_left = |host: &&HostName| !runner.lost.lock().contains_key(*host);
        let hosts: Vec<_> = members.iter().filter(is_left).cloned().collect();
        let standings = hosts.iter().map(|host| (host.clone(), Standing::Active)).collect();
        let mut play_hosts = variables.hosts.lock();
        (play_hosts.all, play_hosts.batch) = (all.to_vec(), members.to_vec());
        drop(play_hosts);
        Ok(Arc::new(Self {
            handlers: Mutex::new(Handlers::new(&variables.play.handlers)),
            force_handlers: keywords
                .flag(Keyword::ForceHandlers)?
                .unwrap_or(runner.project.settings.force_handlers),
            is_sliced,
            size: members.len(),
            max_fail_percentage: keywords.percentage(Keyword::MaxFailPercentage)?,
            state: Mutex::new(State { standings, ..State::default() }),
            throttles: Mutex::default(),
            variables,
            hosts,
        }))
    }

    pub fn runner(&self) -> &Arc<Runner> {
        &self.variables.runner
    }

    /// The places that all hosts share for a task with `throttle`, whenever each gets there.
    pub fn throttle(&self, task: &Span, limit: usize) -> Arc<Semaphore> {
        let places = || Arc::new(Semaphore::new(limit.min(Semaphore::MAX_PERMITS)));
        self.throttles.lock().entry(task.to_string()).or_insert_with(places).clone()
    }

    /// Those of `hosts` that stand so.
    pub fn among(&self, hosts: &[HostName], standing: Standing) -> Vec<HostName> {
        let state = self.state.lock();
        hosts.iter().filter(|host| state.standings.get(*host) == Some(&standing)).cloned().collect()
    }

    /// Moves those of `hosts` that stand at `from`, and returns them.
    pub fn shift(&self, hosts: &[HostName], from: Standing, to: Standing) -> Vec<HostName> {
        let moved = self.among(hosts, from);
        self.state.lock().standings.extend(moved.iter().map(|host| (host.clone(), to)));
        moved
    }

    /// Fails the active ones of `hosts`. Unless a rescue awaits them, later plays leave them out.
    pub fn fail(&self, hosts: &[HostName], is_rescuable: bool) {
        let failed = self.shift(hosts, Standing::Active, Standing::Failed);
        for host in &failed {
            self.runner().checkpoint.fail(host);
        }
        if !is_rescuable {
            self.runner().lost.lock().extend(failed.into_iter().map(|host| (host, Loss::Failed)));
        }
    }

    /// Returns how many hosts it brings back. Those that have left the play stay out of it.
    pub fn clear_errors(&self) -> usize {
        let mut state = self.state.lock();
        state.clearings += 1;
        if state.stop == Some(Stop::Playbook) && !state.is_over_limit {
            state.stop = None;
        }
        drop(state);
        let batch = self.variables.hosts.lock().batch.clone();
        self.runner().lost.lock().extract_if(|host, _| batch.contains(host)).count()
    }

    pub fn clearings(&self) -> usize {
        self.state.lock().clearings
    }

    pub fn lose(&self, host: &HostName) {
        self.runner().checkpoint.fail(host);
        self.state.lock().standings.insert(host.clone(), Standing::Out);
        self.runner().lost.lock().insert(host.clone(), Loss::Unreachable);
    }

    /// Ends the batch for every host, with no handlers.
    pub fn end(&self, stop: Option<Stop>) {
        let mut state = self.state.lock();
        for standing in state.standings.values_mut() {
            *standing = Standing::Out;
        }
        state.stop = state.stop.max(stop);
    }

    /// Fails every host that is still well, and ends the playbook after their `always` sections.
    pub fn halt(&self, reason: &str, is_by_share: bool) {
        self.shift(&self.hosts, Standing::LeavingRole, Standing::Active);
        self.fail(&self.hosts, false);
        self.state.lock().is_over_limit |= is_by_share;
        if self.state.lock().stop.replace(Stop::Playbook) != Some(Stop::Playbook) {
            self.runner().notify(Event::Halted { reason, is_by_share });
        }
    }

    pub fn enforce_max_fail_percentage(&self) {
        let Some(limit) = self.max_fail_percentage else { return };
        if self.lost_count() as f64 / self.size as f64 > limit / 100.0 {
            self.halt("more hosts failed than `max_fail_percentage` allows", true);
        }
    }

    /// What ends with this batch. Losing all of it ends the playbook.
    pub fn stop(&self) -> Option<Stop> {
        let is_wiped_out = self.lost_count() == self.size;
        self.state.lock().stop.max(is_wiped_out.then_some(Stop::Playbook))
    }

    /// Notes who has finished the play.
    pub fn close(&self, is_sound: bool) {
        let runner = self.runner();
        for host in &self.hosts {
            if is_sound && !runner.is_interrupted() && !runner.lost.lock().contains_key(host) {
                runner.checkpoint.complete(host);
            }
        }
    }

    pub fn begin_role(&self, host: &HostName, role: &Role) {
        self.state.lock().begun_roles.insert((host.clone(), role.identity.clone()));
    }

    pub fn finish_role(&self, hosts: &[HostName], role: &Role) {
        let state = &mut *self.state.lock();
        let uses = hosts.iter().map(|host| (host.clone(), role.identity.clone()));
        state.finished_roles.extend(uses.filter(|used| state.begun_roles.contains(used)));
    }

    pub fn has_finished_role(&self, host: &HostName, role: &Role) -> bool {
        self.state.lock().finished_roles.contains(&(host.clone(), role.identity.clone()))
    }

    fn lost_count(&self) -> usize {
        let lost = self.runner().lost.lock();
        self.hosts.iter().filter(|host| lost.contains_key(*host)).count()
    }
}
