//! A task's access to its host: the connection, `delegate_to` and `environment`.

use std::sync::Arc;

use converge_host::ahead::{Cache, Changes};
use converge_host::{Account, Connection, Endpoint, Network, Writer};
use converge_lang::{Diagnostic, Kind, Result};
use converge_modules::Declaration;
use converge_project::HostName;
use converge_project::playbook::Keyword;
use foldhash::HashMap;
use parking_lot::Mutex;

use super::Job;
use super::route::Route;

const JOURNAL_LIMIT: std::time::Duration = std::time::Duration::from_secs(10);

/// One connection for each host and way to reach it. All local hosts share theirs.
pub(crate) struct Connections {
    open: Mutex<HashMap<(HostName, Endpoint), Arc<Connection>>>,
    network: Arc<Network>,
    caches: Mutex<HashMap<HostName, Arc<Cache>>>,
}

impl Connections {
    pub fn new(network: Network) -> Self {
        Self { open: Mutex::default(), network: Arc::new(network), caches: Mutex::default() }
    }

    pub fn changes(&self) -> &Arc<Changes> {
        &self.network.changes
    }

    pub fn cache(&self, host: &HostName) -> Arc<Cache> {
        self.caches.lock().entry(host.clone()).or_default().clone()
    }

    fn get(&self, host: &HostName, endpoint: Endpoint) -> Arc<Connection> {
        let owner =
            if matches!(endpoint, Endpoint::Local(_)) { "localhost".into() } else { host.clone() };
        let mut open = self.open.lock();
        open.entry((owner, endpoint))
            .or_insert_with_key(|key| Connection::new(key.1.clone(), self.network.clone()))
            .clone()
    }

    pub async fn reset(&self, hosts: &[HostName]) {
        let is_theirs = |(key, connection): (&(HostName, _), &Arc<_>)| {
            hosts.contains(&key.0).then(|| Arc::clone(connection))
        };
        let theirs: Vec<Arc<Connection>> = self.open.lock().iter().filter_map(is_theirs).collect();
        for connection in theirs {
            connection.reset().await;
        }
    }

    /// A host that is gone by now has had its failure reported.
    pub async fn finish_journals(&self) {
        let open: Vec<_> = self.open.lock().values().cloned().collect();
        let finish = |connection| {
            tokio::time::timeout(JOURNAL_LIMIT, Connection::finish_journals(connection))
        };
        futures::future::join_all(open.iter().map(finish)).await;
    }

    pub fn log_round_trips(&self) {
        for ((host, _), connection) in self.open.lock().iter().filter(|(_, c)| c.round_trips() > 0)
        {
            tracing::debug!("{host}: {} round trips", connection.round_trips());
        }
    }
}

impl Job<'_> {
    pub(super) fn delegate(&self) -> Result<Option<HostName>> {
        let name = self.keywords().text(Keyword::DelegateTo)?;
        if name.as_deref() == Some("") {
            return Err(self.keywords().mismatch(Keyword::DelegateTo, "a host's name, not empty"));
        }
        Ok(name.map(|name| self.site.runner.inventory.read().resolve(&name).unwrap_or(name.into())))
    }

    pub(super) fn access(
        &self,
        module: &Declaration,
        delegate: Option<&HostName>,
    ) -> Result<Writer> {
        let (runner, frame) = (&self.site.runner, &self.site.task.frame);
        let local = Endpoint::Local(frame.playbook_dir().to_owned());
        if module.about.on_controller {
            return Ok(runner.connections.get(self.host, local).access(Account::Login, Vec::new()));
        }
        let templar = match delegate {
            Some(delegate) => {
                self.site.variables.templar(Some(delegate))?.with_vars(self.item.clone())
            }
            None => self.templar.clone(),
        };
        let host = delegate.unwrap_or(self.host);
        let (settings, options) = (&*runner.project.settings, &runner.options);
        let route = Route { host, templar, keywords: self.keywords(), settings, options };
        let endpoint = route.remote_endpoint(module)?.unwrap_or(local);
        Ok(runner
            .connections
            .get(host, endpoint)
            .access(route.account()?, self.environment(module)?))
    }

    fn environment(&self, module: &Declaration) -> Result<Vec<(String, String)>> {
        let mut environment = Vec::new();
        for node in self.site.task.frame.accumulated(Keyword::Environment) {
            let value = match self.templar.render_or_omit(&node) {
                // A play's environment may be built from the facts that this task is to gather.
                Err(error)
                    if error.kind == Kind::Undefined
                        && ["setup", "gather_facts"].contains(&module.short_name()) =>
                {
                    continue;
                }
                value => value?.unwrap_or_default(),
            };
            for part in value.one_or_many().iter().filter(|p| p.is_truthy()) {
                let wrong = || {
                    Diagnostic::invalid(format!(
                        "`environment` must be a mapping, not {}",
                        part.describe()
                    ))
                };
                let pairs = part.as_map().ok_or_else(|| wrong().at(&node.span))?;
                environment.extend(
                    pairs.iter().map(|(name, value)| (name.to_string(), value.to_string())),
                );
            }
        }
        Ok(environment)
    }
}
