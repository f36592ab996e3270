//! A task's access to its host: the connection, `delegate_to` and `environment`.

use std::sync::Arc;

use converge_contract::Declaration;
use converge_host::prefetch::Cache;
use converge_host::{Account, BackendChoice, Changes, Connection, Coordinator, Endpoint, Writer};
use converge_lang::{Diagnostic, Kind, Result};
use converge_lang::{Map, Node};
use converge_project::HostName;
use converge_project::playbook::Keyword;
use foldhash::{HashMap, HashSet};
use parking_lot::Mutex;

use super::TaskContext;
use super::route::Route;

type Way = (Endpoint, BackendChoice);

/// One connection for each host and way to reach it. All local hosts share theirs.
pub(crate) struct Connections {
    open: Mutex<HashMap<(HostName, Way), Arc<Connection>>>,
    coordinator: Arc<Coordinator>,
    caches: Mutex<HashMap<HostName, Arc<Cache>>>,
    claims: Mutex<Claims>,
}

/// The local connections over which a play has worked on the controller as its host.
#[derive(Default)]
struct Claims {
    connections: Vec<Arc<Connection>>,
    is_by_this_play: bool,
    /// By the address of any connection, the plays' own hosts that it has served.
    hosts: HashMap<usize, HashSet<HostName>>,
}

impl Connections {
    pub fn new(coordinator: Coordinator) -> Self {
        let (open, caches, claims) = Default::default();
        Self { open, coordinator: Arc::new(coordinator), caches, claims }
    }

    pub fn changes(&self) -> &Arc<Changes> {
        &self.coordinator.changes
    }

    pub fn cache(&self, host: &HostName) -> Arc<Cache> {
        self.caches.lock().entry(host.clone()).or_default().clone()
    }

    fn get(&self, host: &HostName, way: Way) -> Arc<Connection> {
        let owner =
            if matches!(way.0, Endpoint::Local(_)) { "localhost".into() } else { host.clone() };
        let mut open = self.open.lock();
        let connect = |(_, (endpoint, choice)): &(_, Way)| {
            Connection::new(endpoint.clone(), *choice, self.coordinator.clone())
        };
        open.entry((owner, way)).or_insert_with_key(connect).clone()
    }

    pub fn begin_play(&self) {
        self.claims.lock().is_by_this_play = false;
    }

    /// Notes the connection to one of the play's own hosts. The controller stays locked only until
    /// a later play turns to other machines: a guard play must not hold it through a long rollout.
    fn work_on(&self, host: &HostName, connection: &Arc<Connection>) {
        let mut claims = self.claims.lock();
        claims.hosts.entry(Arc::as_ptr(connection).addr()).or_default().insert(host.clone());
        if matches!(connection.endpoint(), Endpoint::Local(_)) {
            connection.claim();
            claims.is_by_this_play = true;
            if !claims.connections.iter().any(|known| Arc::ptr_eq(known, connection)) {
                claims.connections.push(connection.clone());
            }
        } else if !claims.is_by_this_play {
            for connection in claims.connections.drain(..) {
                connection.disclaim();
            }
        }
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

    /// Each connection, with the hosts whose own tasks have gone over it.
    pub fn with_their_hosts(&self) -> Vec<(Arc<Connection>, Vec<HostName>)> {
        let claims = self.claims.lock();
        let with_hosts = |connection: &Arc<Connection>| {
            let hosts = claims.hosts.get(&Arc::as_ptr(connection).addr()).into_iter().flatten();
            (connection.clone(), hosts.cloned().collect())
        };
        self.open.lock().values().map(with_hosts).collect()
    }

    pub fn log_round_trips(&self) {
        for ((host, _), connection) in self.open.lock().iter().filter(|(_, c)| c.round_trips() > 0)
        {
            tracing::debug!("{host}: {} round trips", connection.round_trips());
        }
    }
}

fn backend_choice(uses_helper: bool) -> BackendChoice {
    if uses_helper { BackendChoice::Native } else { BackendChoice::Shell }
}

impl TaskContext<'_> {
    pub(super) fn access(
        &self,
        module: &Declaration,
        delegate: Option<&HostName>,
    ) -> Result<Writer> {
        let (runner, frame) = (&self.site.runner, &self.site.task.frame);
        let local = Endpoint::Local(frame.playbook_dir().to_owned());
        if module.about.on_controller {
            let way = (local, backend_choice(runner.project.settings.helper));
            return Ok(runner.connections.get(self.host, way).access(Account::Login, Vec::new()));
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
        let find = || {
            let endpoint = route.remote_endpoint(module)?.unwrap_or(local);
            Ok(((endpoint, backend_choice(route.uses_helper()?)), route.account()?))
        };
        let found: Result<_> = match &self.footprint {
            Some(footprint) => footprint.unwatched(find),
            None => find(),
        };
        let (way, account) = found?;
        if let Some(footprint) = &self.footprint {
            footprint.note_account(&account);
        }
        let connection = runner.connections.get(host, way);
        // Another host's task with a `connection` of its own is as good as delegated.
        let is_diverted = frame.own(Keyword::Connection).is_some() && &**host != "localhost";
        if host == self.host && !is_diverted {
            runner.connections.work_on(host, &connection);
        }
        Ok(connection.access(account, self.environment(module)?))
    }

    fn defined_entries(&self, node: &Node) -> Map {
        let render = |(name, value)| {
            Some((self.templar.render(name).ok()?, self.templar.render_or_omit(value).ok()??))
        };
        node.as_map().unwrap_or_default().entries().filter_map(render).collect()
    }

    fn environment(&self, module: &Declaration) -> Result<Vec<(String, String)>> {
        let mut environment = Vec::new();
        for node in self.site.task.frame.accumulated(Keyword::Environment) {
            let value = match self.templar.render_or_omit(&node) {
                // A play's environment may be built from the facts that this task is to gather.
                Err(error) if error.kind == Kind::Undefined && module.about.starts_plays => {
                    self.defined_entries(&node).into()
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
