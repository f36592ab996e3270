//! Notifications, and the handlers that answer them.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use converge_lang::{Diagnostic, Kind, Result, Span};
use converge_project::HostName;
use converge_project::playbook::{Keyword, Task};

use super::batch::{Batch, Standing};
use super::flow::Within;
use crate::runner::Flow;
use crate::task::{Site, UpcomingSteps};
use crate::{Event, TaskInfo};

pub(super) struct Handlers {
    /// In the order that they run. Included roles add theirs at the end.
    tasks: Vec<Arc<Task>>,
    /// What the first so many of them answer to.
    labels: Vec<Labels>,
    /// Kept as names until the flush, since a role that is included meanwhile may redefine one.
    notified: HashMap<HostName, Vec<(String, UnknownCause)>>,
    due: HashMap<HostName, BTreeMap<usize, UnknownCause>>,
    /// The notifications that have made handlers due.
    open: HashMap<HostName, BTreeSet<String>>,
    /// The handlers that have become due since the observer was last told.
    unannounced: Vec<(usize, HostName)>,
}

/// In a dry run, the task on which it depends whether there is a notification at all.
type UnknownCause = Option<Diagnostic>;

struct Labels {
    /// The plain name first, then with its role's.
    names: Vec<String>,
    topics: Vec<String>,
}

impl Handlers {
    pub fn new(tasks: &[Arc<Task>]) -> Self {
        let (labels, notified, due, open, unannounced) = Default::default();
        Self { tasks: tasks.to_vec(), labels, notified, due, open, unannounced }
    }

    pub fn add(&mut self, tasks: Vec<Arc<Task>>) {
        self.tasks.extend(tasks);
    }

    fn info(&self, index: usize) -> Arc<TaskInfo> {
        let task = &self.tasks[index];
        let name = self.labels[index].names.first().cloned().unwrap_or_else(|| task.plain_name());
        Arc::new(TaskInfo {
            name: task.qualified(&name),
            action: task.action.name().to_owned(),
            span: task.span.clone(),
            is_handler: true,
            written: Some(task.clone()),
        })
    }

    /// The handler with this name, and the listeners, of which one of each name counts.
    fn answering(&self, notification: &str) -> Vec<usize> {
        let has = |labels: &[String]| labels.iter().any(|label| label == notification);
        let named = self.by_rank().find(|index| has(&self.labels[*index].names));
        let mut seen = HashSet::new();
        let listeners = self.by_rank().filter(|index| {
            let Labels { names, topics } = &self.labels[*index];
            has(topics) && names.first().is_none_or(|name| seen.insert(name))
        });
        named.into_iter().chain(listeners).collect()
    }

    /// Later lists of handlers outrank earlier ones, but within a list the first one wins.
    fn by_rank(&self) -> impl Iterator<Item = usize> {
        let mut end = self.labels.len();
        let lists = self.tasks[..end].chunk_by(|a, b| a.frame.is_sibling_of(&b.frame));
        lists.rev().flat_map(move |list| {
            end -= list.len();
            end..end + list.len()
        })
    }

    fn resolve(&mut self, host: &HostName) {
        for (name, cause) in self.notified.remove(host).unwrap_or_default() {
            for index in self.answering(&name) {
                let known =
                    self.due.entry(host.clone()).or_default().entry(index).or_insert_with(|| {
                        self.unannounced.push((index, host.clone()));
                        cause.clone()
                    });
                known.take_if(|_| cause.is_none());
            }
            self.open.entry(host.clone()).or_default().insert(name);
        }
    }

    /// The notifications that no handler is due for any more.
    fn take_answered(&mut self, host: &HostName) -> Vec<String> {
        self.resolve(host);
        let is_due = |index: &usize| self.due.get(host).is_some_and(|due| due.contains_key(index));
        let open = self.open.get(host).into_iter().flatten().cloned();
        let (open, answered): (Vec<_>, _) =
            open.partition(|name| self.answering(name).iter().any(is_due));
        self.open.insert(host.clone(), open.into_iter().collect());
        answered
    }

    /// The first handler from `start` on that is due for any of `hosts`, with those hosts.
    fn take_next(
        &mut self,
        hosts: &[HostName],
        start: usize,
    ) -> Option<(usize, Vec<(HostName, UnknownCause)>)> {
        for host in hosts {
            self.resolve(host);
        }
        let next = *hosts
            .iter()
            .filter_map(|host| Some(self.due.get(host)?.range(start..).next()?.0))
            .min()?;
        let take = |host: &HostName| Some((host.clone(), self.due.get_mut(host)?.remove(&next)?));
        Some((next, hosts.iter().filter_map(take).collect()))
    }
}

impl Batch {
    pub fn notify_handlers(
        &self,
        host: &HostName,
        notifications: &[(String, Span)],
        cause: UnknownCause,
    ) -> Result<()> {
        for (name, span) in notifications {
            let mut handlers = self.labelled_handlers()?;
            if !handlers.answering(name).is_empty() {
                self.runner().endings.note_notified(host, name);
                handlers
                    .notified
                    .entry(host.clone())
                    .or_default()
                    .push((name.clone(), cause.clone()));
                continue;
            }
            let known =
                handlers.labels.iter().flat_map(|labels| labels.names.iter().chain(&labels.topics));
            let error = Diagnostic::new(
                Kind::NotFound,
                format!("The requested handler `{name}` was not found, nor one that listens to it"),
            );
            let error = error.at(span).suggest(name, known);
            if self.runner().project.settings.error_on_missing_handler {
                return Err(error);
            }
            self.runner().project.warnings().warn(error);
        }
        Ok(())
    }

    /// An earlier run's change may have left this task nothing to do, and its handlers undone.
    pub fn notify_owed_handlers(
        &self,
        site: &Site,
        host: &HostName,
        is_replayed: bool,
    ) -> Result<()> {
        if site.task.frame.nearest_first(Keyword::Notify).next().is_none() {
            return Ok(());
        }
        for name in self.runner().checkpoint.owed_by(site, host, is_replayed) {
            self.labelled_handlers()?.notified.entry(host.clone()).or_default().push((name, None));
        }
        Ok(())
    }

    /// Those that an earlier run's handlers notified, for which no task of this run would.
    pub fn notify_chained_handlers(&self, hosts: &[HostName]) {
        for host in hosts {
            for name in self.runner().checkpoint.owed_by_handlers(&self.variables.play, host) {
                self.handlers.lock().notified.entry(host.clone()).or_default().push((name, None));
            }
        }
    }

    pub async fn flush_handlers(self: &Arc<Self>, hosts: &[HostName], within: Within) -> Flow {
        let mut start = 0;
        while !self.runner().is_interrupted() {
            let active = self.among(hosts, Standing::Active);
            let (task, due) = {
                let mut handlers = self.labelled_handlers()?;
                let Some((index, due)) = handlers.take_next(&active, start) else { break };
                start = index + 1;
                (handlers.tasks[index].clone(), due)
            };
            self.announce_handlers();
            let (due, unknowns): (Vec<_>, Vec<_>) = due.into_iter().unzip();
            due.iter()
                .zip(unknowns)
                .for_each(|(host, cause)| self.runner().unknowns.of(host).notifier = cause);
            Box::pin(self.run_task(
                &task,
                &due,
                Within { handler: true, ..within },
                UpcomingSteps::default(),
            ))
            .await?;
            // An interrupt may have kept the handler from starting.
            if !self.runner().is_interrupted() {
                for host in self.among(&due, Standing::Active) {
                    let answered = self.handlers.lock().take_answered(&host);
                    self.runner().endings.note_answered(&host, &answered);
                    self.runner().checkpoint.settle_handlers(
                        &self.variables.play,
                        &host,
                        &answered,
                    );
                }
            }
        }
        Ok(())
    }

    fn announce_handlers(&self) {
        let due = std::mem::take(&mut self.handlers.lock().unannounced);
        for (index, host) in due {
            let handler = self.handlers.lock().info(index);
            self.runner().notify(Event::Notified { handler: &handler, host: &host });
        }
    }

    fn labelled_handlers(&self) -> Result<parking_lot::MutexGuard<'_, Handlers>> {
        let mut handlers = self.handlers.lock();
        while let Some(task) = handlers.tasks.get(handlers.labels.len()) {
            let labels = self.labels(task)?;
            handlers.labels.push(labels);
        }
        Ok(handlers)
    }

    /// A name is rendered without a host. One that needs a host leaves only the topics.
    fn labels(&self, task: &Task) -> Result<Labels> {
        let name = match task.frame.own(Keyword::Name) {
            Some(name) if name.is_literal() => Some(name.unrendered()),
            Some(name) => self.variables.at(&task.frame, "").templar(None)?.render(name).ok(),
            None => None,
        };
        let names = name.map(|name| task.handler_names(&name.to_string()));
        Ok(Labels { names: names.unwrap_or_default(), topics: task.topics() })
    }
}
