//! Runs one task on its hosts at once, and books what comes back.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use converge_contract::Update;
use converge_lang::{Node, NodeMap, Value, map};
use converge_project::HostName;
use converge_project::playbook::{Action, Keyword, Task};
use futures::future::{OptionFuture, join_all};
use parking_lot::Mutex;

use super::batch::Batch;
use super::flow::Within;
use super::{crashed, render_name, slicing};
use crate::resume::Replay;
use crate::runner::Flow;
use crate::task::{Finished, Inclusion, Keywords, Site, UpcomingSteps, UpcomingTasks};
use crate::{Event, Status, TaskInfo, TaskResult};

/// The keywords that concern all of a task's hosts. The first host's variables decide them.
#[derive(Clone, Copy)]
struct Sharing {
    runs_once: bool,
    errors_are_fatal: bool,
    throttle: usize,
}

/// The hosts that are yet to start a task, each with its place in the play's order.
type Queue = VecDeque<(usize, HostName)>;

/// What the batch still has to act on after a host's result is booked.
struct Booked {
    host: HostName,
    status: Status,
    inclusions: Vec<Inclusion>,
}

impl Batch {
    pub async fn run_task(
        self: &Arc<Self>,
        task: &Arc<Task>,
        hosts: &[HostName],
        within: Within,
        later: UpcomingSteps<'_>,
    ) -> Flow {
        let Some(first) = hosts.first() else { return Ok(()) };
        let variables = self.variables.at(&task.frame, task.action.name());
        let templar = variables.templar(Some(first))?;
        if !within.handler
            && !self.runner().options.tags.selects(&task.frame.tags(|| templar.clone())?)
        {
            return Ok(());
        }
        let name = task.frame.own(Keyword::Name).map(|name| render_name(name, &templar));
        let info = Arc::new(TaskInfo {
            name: task.qualified(
                &name.filter(|name| !name.is_empty()).unwrap_or_else(|| task.plain_name()),
            ),
            action: match &task.action {
                Action::Templated(written) => render_name(&written.name, &templar),
                action => action.name().to_owned(),
            },
            span: task.span.clone(),
            is_handler: within.handler,
            written: Some(task.clone()),
        });
        let sharing = self.sharing(task, &Keywords::new(&task.frame, &templar))?;
        if let Some(refusal) =
            self.is_sliced.then(|| slicing::task_refusal(task, &templar)).flatten()
        {
            return Err(refusal.into());
        }
        drop(templar);
        let upcoming = UpcomingTasks::new(task, later, hosts.len() == 1);
        let site = Arc::new(Site {
            runner: self.runner().clone(),
            task: task.clone(),
            variables,
            info,
            upcoming,
            is_rescuable: within.rescuable,
            is_unseen: false,
        });
        if !self.runner().checkpoint.is_checking() {
            return self.run_site(&site, hosts, sharing, within, later).await;
        }
        match &*self.pass_held(&site, hosts).await? {
            [] => Ok(()),
            hosts => self.run_site(&site, hosts, sharing, within, later).await,
        }
    }

    async fn run_site(
        self: &Arc<Self>,
        site: &Arc<Site>,
        hosts: &[HostName],
        sharing: Sharing,
        within: Within,
        later: UpcomingSteps<'_>,
    ) -> Flow {
        let task = &site.task;
        if let Action::Meta(meta) = task.action {
            self.replay(site, hosts, sharing, within).await?;
            return self.run_meta(meta, site, hosts, within).await;
        }
        if !self.is_approved(&site.info.name).await {
            return Ok(());
        }
        let is_single = sharing.runs_once || task.action.runs_once();
        let runners = if is_single { self.runner().checkpoint.single(hosts, site) } else { hosts };
        let (mut booked, live) = self.replay(site, runners, sharing, within).await?;
        if !live.is_empty() {
            booked.extend(self.run_everywhere(site, &live, sharing, within).await?);
        }
        let statuses: Vec<_> = booked.iter().map(|booked| booked.status).collect();
        self.spread_failures(&statuses, hosts, sharing, within);
        let requests = booked.into_iter().map(|booked| (booked.host, booked.inclusions));
        let loaded = self.load_inclusions(site, requests.collect(), within)?;
        if loaded.has_failed {
            self.spread_failures(&[Status::Failed], hosts, sharing, within);
            self.enforce_max_fail_percentage();
        }
        let is_include = matches!(task.action, Action::IncludeTasks(_) | Action::IncludeRole(_));
        let guarded = within.guarded
            || is_include
                && self.runner().checkpoint.is_resuming()
                && hosts.iter().any(|host| site.hinges_on_results(host));
        self.run_inclusions(loaded, Within { guarded, ..within }, later).await?;
        self.enforce_max_fail_percentage();
        Ok(())
    }

    /// Books the results that the run which this one continues has. Also returns the other hosts.
    async fn replay(
        &self,
        site: &Arc<Site>,
        hosts: &[HostName],
        sharing: Sharing,
        within: Within,
    ) -> Flow<(Vec<Booked>, Vec<HostName>)> {
        let (runner, mut booked, mut live) = (self.runner(), Vec::new(), Vec::new());
        if !runner.checkpoint.is_resuming() {
            return Ok((booked, hosts.to_vec()));
        }
        let replay = async |host: HostName| {
            let _fork = runner.forks.acquire().await;
            Box::pin(runner.checkpoint.replay(site, &host, within.guarded || within.handler)).await
        };
        for (host, replay) in hosts.iter().zip(join_all(hosts.iter().cloned().map(replay)).await) {
            match replay? {
                Replay::Done(finished) => {
                    booked.push(self.book(site, host.clone(), *finished, sharing, within)?);
                }
                Replay::Due => live.push(host.clone()),
            }
        }
        if runner.checkpoint.is_checking() {
            let new =
                live.extract_if(.., |host| !runner.checkpoint.is_on_the_way(site, host)).collect();
            for (host, finished) in self.try_or_hold(site, new).await {
                booked.push(self.book(site, host, finished, sharing, within)?);
            }
        }
        Ok((booked, live))
    }

    fn sharing(&self, task: &Task, keywords: &Keywords) -> Flow<Sharing> {
        let is_fatal = keywords.flag(Keyword::AnyErrorsFatal)?;
        // A task that is skipped may name variables here that do not exist; one that runs reports it.
        let throttle = keywords.number(Keyword::Throttle).unwrap_or(Some(1));
        Ok(Sharing {
            runs_once: !matches!(task.action, Action::Meta(_))
                && keywords.flag(Keyword::RunOnce)? == Some(true),
            errors_are_fatal: is_fatal.unwrap_or(self.runner().project.settings.any_errors_fatal),
            throttle: throttle.and_then(|limit| usize::try_from(limit).ok()).unwrap_or(0),
        })
    }

    async fn run_everywhere(
        self: &Arc<Self>,
        site: &Arc<Site>,
        hosts: &[HostName],
        sharing: Sharing,
        within: Within,
    ) -> Flow<Vec<Booked>> {
        self.runner().notify(Event::TaskStarted { task: &site.info, hosts });
        let forks = self.runner().options.forks.max(1);
        let lanes = hosts.len().min(if sharing.throttle == 0 {
            forks
        } else {
            sharing.throttle.min(forks)
        });
        let queue = Arc::new(Mutex::new(self.starting_order(hosts, sharing)));
        let lane =
            |_| tokio::spawn(self.clone().run_queue(site.clone(), queue.clone(), sharing, within));
        let ended = join_all((0..lanes).map(lane)).await;
        self.runner().notify(Event::TaskFinished { task: &site.info });
        let mut booked = Vec::new();
        for lane in ended {
            booked.extend(lane.map_err(crashed)?);
        }
        booked.sort_by_key(|(rank, _)| *rank);
        booked.into_iter().map(|(_, booked)| booked).collect()
    }

    /// Takes one host after another. In a large fleet, a thread's wake-up for each would cost more than most tasks.
    async fn run_queue(
        self: Arc<Self>,
        site: Arc<Site>,
        queue: Arc<Mutex<Queue>>,
        sharing: Sharing,
        within: Within,
    ) -> Vec<(usize, Flow<Booked>)> {
        let mut booked = Vec::new();
        let throttle =
            (sharing.throttle > 0).then(|| self.throttle(&site.task.span, sharing.throttle));
        while !queue.lock().is_empty() {
            let _place = OptionFuture::from(throttle.as_ref().map(|places| places.acquire())).await;
            let _fork = self.runner().forks.acquire().await;
            let next = queue.lock().pop_front();
            let Some((rank, host)) = next.filter(|_| !self.runner().is_interrupted()) else {
                break;
            };
            let started = Instant::now();
            let mut finished = Box::pin(site.run(&host)).await;
            finished.result.elapsed = started.elapsed();
            finished.result.python.extend(site.variables.python_plugins());
            booked.push((rank, self.book(&site, host, finished, sharing, within)));
        }
        booked
    }

    /// The play's order stands if the user has limited how many hosts work at once. Otherwise those
    /// with early answers start first, before these age in the queue.
    fn starting_order(&self, hosts: &[HostName], sharing: Sharing) -> Queue {
        let runner = self.runner();
        let mut order: Vec<_> = hosts.iter().cloned().enumerate().collect();
        if hosts.len() > runner.options.forks
            && !runner.options.keeps_host_order
            && sharing.throttle == 0
        {
            order.sort_by_cached_key(|(_, host)| {
                let expiry = runner.connections.cache(host).expiry();
                (expiry.is_none(), expiry)
            });
        }
        order.into()
    }

    fn book(
        &self,
        site: &Site,
        host: HostName,
        mut finished: Finished,
        sharing: Sharing,
        within: Within,
    ) -> Flow<Booked> {
        let step = self.runner().checkpoint.step(site, &host, &mut finished);
        let Finished {
            mut result, registered, updates, notifications, inclusions, grounds, ..
        } = finished;
        let within = Within { rescuable: within.rescuable && result.is_excusable(), ..within };
        let is_well = !result.failed && !result.unreachable;
        let sharers = if sharing.runs_once { &self.hosts[..] } else { std::slice::from_ref(&host) };
        if is_well {
            for (delegate, update) in updates {
                delegate
                    .as_ref()
                    .map_or(sharers, std::slice::from_ref)
                    .iter()
                    .for_each(|h| self.remember(h, &update, result.hidden));
            }
            self.runner().recap.lock().statistics.add(&host, &result.values);
            if result.changed || grounds.taint.is_some() {
                let cause = grounds.taint.filter(|_| !result.changed);
                self.notify_handlers(&host, &notifications, cause)?;
            }
            self.notify_owed_handlers(site, &host, result.is_replayed)?;
            if site.info.is_handler && result.skipped {
                self.runner().checkpoint.skip_handler(&host);
            }
        }
        if !registered.is_empty() {
            for host in sharers {
                self.runner().memory.set(host, &registered);
            }
        }
        if let Some(role) =
            site.task.frame.role().filter(|_| !result.skipped && !result.unreachable)
        {
            self.begin_role(&host, role);
        }
        let inclusions = if is_well { inclusions } else { Vec::new() };
        if inclusions.is_empty() {
            result.rescued = within.rescuable && result.failed && !result.ignored;
            self.conclude(site, &host, &result, within);
        } else {
            self.runner().recap.lock().count_unknown(&result);
            let (task, host, result) = (&site.info, &host, &result);
            if result.is_unknown && !result.is_summary {
                self.runner().notify(Event::HostFinished { task, host, result });
            } else if !result.is_replayed {
                self.runner().notify(Event::Including { task, host, result });
            }
        }
        if let Some(step) = step {
            self.runner().checkpoint.add_step(&host, step);
        }
        let status = if result.ignored { Status::Ok } else { result.status() };
        Ok(Booked { host, status, inclusions })
    }

    /// Counts and reports a host's result, and takes the host out if it must be.
    pub fn conclude(&self, site: &Site, host: &HostName, result: &TaskResult, within: Within) {
        match result.status() {
            _ if result.ignored => {}
            Status::Unreachable => self.lose(host),
            Status::Failed => {
                self.fail(std::slice::from_ref(host), within.rescuable);
            }
            _ => {}
        }
        if within.rescuable && result.failed && !result.ignored {
            self.runner().memory.set(host, &failure_variables(site, result));
        }
        self.runner().recap.lock().count(host, result);
        if let Some(changed) =
            self.runner().changed_again.lock().as_mut().filter(|_| result.changed)
        {
            let hosts = &mut changed
                .entry(format!("{} {}", site.info.span, site.info.name))
                .or_insert((site.info.clone(), Vec::new()))
                .1;
            hosts.extend(Some(host.clone()).filter(|host| !hosts.contains(host)));
        }
        if !result.is_replayed {
            self.runner().notify(Event::HostFinished { task: &site.info, host, result });
        }
    }

    fn remember(&self, host: &HostName, update: &Update, is_hidden: bool) {
        let memory = &self.runner().memory;
        self.runner().keep_cached_facts(host);
        match update {
            Update::Facts(facts) => memory.add_facts(host, facts.clone(), !is_hidden),
            Update::Variables { values, cacheable } => {
                memory.set(host, &NodeMap::from_data(values));
                if *cacheable {
                    memory.add_cacheable(host, values, is_hidden);
                }
            }
            Update::IncludedVariables { nodes, merge } => memory.include(host, nodes, *merge),
            Update::AddHost { .. } | Update::JoinGroup { .. } => {}
        }
    }

    /// `any_errors_fatal` and `run_once` make one host's failure everyone's.
    fn spread_failures(
        &self,
        statuses: &[Status],
        hosts: &[HostName],
        sharing: Sharing,
        within: Within,
    ) {
        let has = |status| statuses.contains(&status);
        if !(sharing.errors_are_fatal || sharing.runs_once)
            || !(has(Status::Failed) || has(Status::Unreachable))
        {
            return;
        }
        if !sharing.errors_are_fatal {
            // A rescue is only for the host that ran the task.
            self.fail(if within.rescuable { hosts } else { &self.hosts }, false);
        } else if within.rescuable && !has(Status::Unreachable) {
            self.fail(hosts, true);
        } else {
            self.halt("a host failed, and `any_errors_fatal` is set", false);
        }
    }
}

/// What a `rescue` section can read about the failure.
fn failure_variables(site: &Site, result: &TaskResult) -> NodeMap {
    let task = &site.task;
    let name = task.frame.own(Keyword::Name).cloned().unwrap_or(Node::data(""));
    let args = match &task.action {
        Action::Module(call) => Value::from(call.args.unrendered()),
        _ => Value::from(converge_lang::Map::new()),
    };
    let mut described =
        NodeMap::from_data(&map! { "action" => task.action.name(), "args" => args });
    described.set("name", name);
    let mut variables = NodeMap::new();
    variables.set("ansible_failed_task", Node::map(described, &task.span));
    variables.set("ansible_failed_result", Node::data(result.to_value()));
    variables
}
