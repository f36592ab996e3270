//! The layers that a play and a task add to a host's own.

use std::sync::Arc;

use converge_host::Changes;
use converge_lang::scope::Scope;
use converge_lang::template::Templar;
use converge_lang::{Kind, Map, Node, NodeMap, Result};
use converge_project::HostName;
use converge_project::lookups::ControllerLookups;
use converge_project::playbook::{Frame, Layers, Play, Role};
use parking_lot::Mutex;

use super::lookups::WatchedLookups;
use super::memory::HostLayers;
use super::{Question, Variables, inventory_layers};
use crate::Runner;
use crate::resume::Footprint;

/// What all hosts and tasks of a play share.
pub(crate) struct PlayVariables {
    pub runner: Arc<Runner>,
    pub play: Arc<Play>,
    /// The answers to `vars_prompt`.
    prompted: Arc<NodeMap>,
    pub(super) roles: Mutex<PlayRoles>,
    pub hosts: Mutex<PlayHosts>,
}

#[derive(Clone, Default)]
pub(super) struct PlayRoles {
    pub listed: Vec<Arc<Role>>,
    /// Those of all public roles as one layer each, since a play may have hundreds.
    defaults: Arc<NodeMap>,
    vars: Arc<NodeMap>,
}

#[derive(Default)]
pub(crate) struct PlayHosts {
    pub all: Vec<HostName>,
    pub batch: Vec<HostName>,
    /// By `meta: end_host`.
    pub ended: Vec<HostName>,
}

impl PlayVariables {
    pub fn new(runner: &Arc<Runner>, play: &Arc<Play>, prompted: Arc<NodeMap>) -> Arc<Self> {
        let (runner, play) = (runner.clone(), play.clone());
        let (roles, hosts) = Default::default();
        let variables = Arc::new(Self { runner, play, prompted, roles, hosts });
        variables.add_roles(&variables.play.roles);
        variables
    }

    pub fn add_roles(&self, added: &[Arc<Role>]) {
        let behaviour = self.runner.project.settings.hash_behaviour;
        let mut roles = self.roles.lock();
        for role in added.iter().filter(|role| role.public).flat_map(Role::with_dependencies) {
            role.defaults
                .iter()
                .for_each(|layer| behaviour.lay(Arc::make_mut(&mut roles.defaults), layer));
            for layer in &role.vars {
                behaviour.lay(Arc::make_mut(&mut roles.vars), layer);
            }
        }
        roles.listed.extend(added.iter().cloned());
    }

    /// For a task whose action is called `action`.
    pub fn at(self: &Arc<Self>, frame: &Arc<Frame>, action: &str) -> TaskVariables {
        self.watched_at(frame, action, Some(self.runner.connections.changes().clone()))
    }

    fn watched_at(
        self: &Arc<Self>,
        frame: &Arc<Frame>,
        action: &str,
        changes: Option<Arc<Changes>>,
    ) -> TaskVariables {
        let lookups =
            ControllerLookups::clone(&self.runner.project.lookups(frame)).for_action(action);
        let lookups = Arc::new(WatchedLookups {
            lookups,
            changes,
            footprint: None,
            provenance: self.runner.provenance.clone(),
            lie: None,
            is_trial: false,
        });
        TaskVariables { play: self.clone(), frame: frame.clone(), own: frame.layers(), lookups }
    }

    /// For the play's own keywords.
    pub fn templar(self: &Arc<Self>) -> Result<Templar> {
        self.at(&self.play.frame, "").templar(None)
    }
}

/// What all hosts share for one task.
pub(crate) struct TaskVariables {
    play: Arc<PlayVariables>,
    frame: Arc<Frame>,
    own: Layers,
    lookups: Arc<WatchedLookups>,
}

impl TaskVariables {
    pub fn python_plugins(&self) -> Vec<String> {
        self.lookups.lookups.python_plugins()
    }

    /// Those of another task of the play, without the lookups that have side effects.
    pub fn for_prefetch(&self, frame: &Arc<Frame>, action: &str) -> Self {
        self.play.watched_at(frame, action, None)
    }

    pub fn anew(&self, action: &str) -> Self {
        self.play.at(&self.frame, action)
    }

    /// For rendering the task with these variables, and with no side effect.
    pub fn for_trial(&self, scope: Arc<dyn Scope>) -> Templar {
        let lookups = WatchedLookups { is_trial: true, ..(*self.lookups).clone() };
        Templar::new(self.play.runner.project.engine.clone(), scope, Arc::new(lookups))
    }

    pub fn templar(&self, host: Option<&HostName>) -> Result<Templar> {
        let memory = &self.play.runner.memory;
        self.templar_of(host, host.map(|host| memory.layers(host)).unwrap_or_default())
    }

    /// The same, with all that it reads noted in the footprint.
    pub fn watched(&self, templar: Templar, footprint: Option<&Arc<Footprint>>) -> Templar {
        let Some(footprint) = footprint else { return templar };
        let lookups =
            WatchedLookups { footprint: Some(footprint.clone()), ..(*self.lookups).clone() };
        let scope = footprint.watch(templar.scope().clone());
        Templar::new(templar.engine().clone(), scope, Arc::new(lookups))
    }

    /// The same as outside a dry run, without the lookups that only a real run may be meant to make.
    pub fn for_real(&self, templar: &Templar) -> Templar {
        let question = Question::default();
        let scope = question.answered(templar.scope(), false);
        let lookups = WatchedLookups { lie: Some(question), ..(*self.lookups).clone() };
        Templar::new(templar.engine().clone(), scope, Arc::new(lookups))
    }

    pub fn play(&self) -> &Play {
        &self.play.play
    }

    /// Names the hosts that go through the play together, if those are not all of them.
    pub fn batch_name(&self) -> Option<String> {
        let hosts = self.play.hosts.lock();
        let first = hosts.batch.first().filter(|_| hosts.batch.len() < hosts.all.len())?;
        Some(format!("{} from {first}", hosts.batch.len()))
    }

    /// As it will be once the host has been given these facts.
    pub fn templar_with_facts(&self, host: &HostName, facts: &Map) -> Result<Templar> {
        self.templar_of(Some(host), self.play.runner.memory.layers_with(host, facts))
    }

    fn templar_of(&self, host: Option<&HostName>, remembered: HostLayers) -> Result<Templar> {
        let roles = self.play.roles.lock();
        let merged = [vec![roles.defaults.clone()], vec![roles.vars.clone()]];
        drop(roles);
        Ok(self.templar_over(self.layers(host, remembered, merged)?, host))
    }

    /// Every definition of a variable, lowest first.
    pub fn definitions(&self, host: &HostName, name: &str) -> Result<Vec<Node>> {
        let listed = self.play.roles.lock().listed.clone();
        let public: Vec<_> =
            listed.iter().filter(|role| role.public).flat_map(Role::with_dependencies).collect();
        let of_roles = [
            public.iter().flat_map(|role| role.defaults.clone()).collect(),
            public.iter().flat_map(|role| role.vars.clone()).collect(),
        ];
        let layers = self.layers(Some(host), self.play.runner.memory.layers(host), of_roles)?;
        Ok(layers
            .iter()
            .chain([&self.play.runner.project.extra_vars])
            .filter_map(|layer| layer.get(name).cloned())
            .collect())
    }

    /// All but the extra variables, lowest first.
    fn layers(
        &self,
        host: Option<&HostName>,
        remembered: HostLayers,
        [role_defaults, role_vars]: [Vec<Arc<NodeMap>>; 2],
    ) -> Result<Vec<Arc<NodeMap>>> {
        let (runner, project) = (&self.play.runner, &self.play.runner.project);
        let mut below = vec![project.base_vars.clone()];
        below.extend(role_defaults);
        below.extend(self.own.defaults.iter().cloned());
        if let Some(host) = host {
            below.extend(inventory_layers(runner, host, self.frame.playbook_dir())?);
        }
        below.push(remembered.facts);
        below.extend(self.frame.play_vars().into_iter().chain([&self.play.prompted]).cloned());
        self.read_vars_files(&mut below, host)?;
        below.extend(role_vars);
        below.extend(self.own.vars.iter().cloned().chain([remembered.included, remembered.set]));
        below.extend(self.own.params.iter().cloned());
        Ok(below)
    }

    /// A name may use the variables beneath it. One that is not known yet is left for later.
    fn read_vars_files(
        &self,
        layers: &mut Vec<Arc<NodeMap>>,
        host: Option<&HostName>,
    ) -> Result<()> {
        for entry in &self.play.play.vars_files {
            let render = |templar: &Templar| {
                self.play.render_choice("vars_files", templar, |templar| templar.render(entry))
            };
            let names = match entry.is_literal() {
                true => entry.unrendered(),
                false => match render(&self.templar_over(layers.clone(), host)) {
                    Err(error) if error.kind == Kind::Undefined => continue,
                    names => names?,
                },
            };
            match Play::find_vars_file(&names, &self.frame) {
                Ok(path) => layers.push(self.play.runner.project.files.vars(&path)?),
                Err(_) if host.is_none() && !entry.is_literal() => {}
                Err(error) => {
                    let warning = error
                        .at(&entry.span)
                        .hint("it is left out, as ansible-core 2.21 leaves it out");
                    self.play.runner.project.warnings().warn(warning);
                }
            }
        }
        Ok(())
    }

    fn templar_over(&self, mut layers: Vec<Arc<NodeMap>>, host: Option<&HostName>) -> Templar {
        let runner = self.play.runner.clone();
        layers.push(runner.project.extra_vars.clone());
        layers.retain(|layer| !layer.is_empty());
        let engine = runner.project.engine.clone();
        let place = Some((self.play.clone(), self.frame.clone()));
        let playbook_dir = self.frame.playbook_dir().into();
        let variables = Variables { runner, layers, playbook_dir, host: host.cloned(), place };
        Templar::new(engine, Arc::new(variables), self.lookups.clone())
    }
}
