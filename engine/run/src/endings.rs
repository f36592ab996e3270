//! What each host is told at the end of a run: its result, and the handlers that it is still owed.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use converge_execute::Journaling;
use converge_host::Connection;
use converge_host::journal::{End, HostResult};
use converge_lang::secrets;
use converge_project::HostName;
use parking_lot::Mutex;

use crate::runner::Loss;
use crate::{Counters, Runner};

const JOURNAL_LIMIT: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(crate) struct Endings {
    notifications: Mutex<HashMap<HostName, Notifications>>,
    /// Whether plays were left out.
    has_stopped: AtomicBool,
}

#[derive(Default)]
struct Notifications {
    pending: BTreeSet<String>,
    answered: BTreeSet<String>,
}

impl Endings {
    pub fn note_stop(&self, has_stopped: bool) {
        self.has_stopped.fetch_or(has_stopped, Ordering::Relaxed);
    }

    pub fn note_notified(&self, host: &HostName, name: &str) {
        self.notifications.lock().entry(host.clone()).or_default().pending.insert(name.into());
    }

    pub fn note_answered(&self, host: &HostName, names: &[String]) {
        let mut all = self.notifications.lock();
        let own = all.entry(host.clone()).or_default();
        own.pending.retain(|name| !names.contains(name));
        own.answered.extend(names.iter().cloned());
    }
}

impl Runner {
    /// All hosts at once. One that is gone by now has had its failure reported.
    pub(crate) async fn finish_journals(&self) {
        let Some(journaling) = &self.options.journal else { return };
        let mut open = self.connections.with_their_hosts();
        open.retain(|(it, _)| it.round_trips() > 0 && journaling.covers(it.endpoint()));
        if open.is_empty() {
            return;
        }
        let commit = journaling.run.commit.clone();
        let commit = tokio::task::spawn_blocking(move || commit.wait().clone());
        let commit = commit.await.ok().flatten();
        let finish = |(connection, hosts): &(Arc<Connection>, Vec<HostName>)| {
            let end = End { commit: commit.clone(), ..self.end_of(hosts) };
            tokio::time::timeout(JOURNAL_LIMIT, finish(connection.clone(), journaling, end))
        };
        futures::future::join_all(open.iter().map(finish)).await;
    }

    /// Several names may share the local connection.
    fn end_of(&self, hosts: &[HostName]) -> End {
        let mut end = End::default();
        let redacted = |name: &String| secrets::redact(name);
        for host in hosts {
            let Some(counters) = self.recap.lock().hosts.get(host).copied() else { continue };
            let result = self.result_of(host, counters);
            end.result = end.result.max(Some(result));
            end.changed += counters.changed;
            if let Some(own) = self.endings.notifications.lock().get(host) {
                // A host that got to its end has run all that was to run.
                let pending = own.pending.iter().filter(|_| result != HostResult::Ok);
                end.pending.extend(pending.map(redacted));
                end.answered.extend(own.answered.iter().map(redacted));
            }
        }
        end
    }

    fn result_of(&self, host: &HostName, counters: Counters) -> HostResult {
        match self.lost.lock().get(host) {
            Some(Loss::Unreachable) => HostResult::Unreachable,
            _ if counters.failed > 0 => HostResult::Failed,
            _ if counters.unreachable > 0 => HostResult::Unreachable,
            _ if self.is_interrupted() => HostResult::Interrupted,
            Some(Loss::Failed) => HostResult::Stopped,
            None if self.endings.has_stopped.load(Ordering::Relaxed) => HostResult::Stopped,
            None => HostResult::Ok,
        }
    }
}

async fn finish(connection: Arc<Connection>, journaling: &Journaling, end: End) {
    let is_reached = connection.finish_journals(&end).await.is_ok();
    if is_reached && end.result.is_some() && !journaling.run.is_ad_hoc {
        _ = connection.note_applied(&journaling.run, end).await;
    }
}
