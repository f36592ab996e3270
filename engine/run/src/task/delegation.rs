//! `delegate_to`, and the variables that come with it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use converge_lang::scope::{Binding, Scope, Scopes};
use converge_lang::template::Templar;
use converge_lang::{Node, Result};
use converge_project::HostName;
use converge_project::playbook::Keyword;

use super::{Site, TaskContext};

const DELEGATED: &str = "ansible_delegated_vars";
/// Where the host lacks one of these, a delegated task's arguments get the delegate's.
const OF_CONNECTION: [&str; 7] = [
    "ansible_connection",
    "ansible_host",
    "ansible_ssh_host",
    "ansible_port",
    "ansible_ssh_port",
    "ansible_user",
    "ansible_ssh_user",
];

/// Of one item of a task.
#[derive(Default)]
pub(super) struct Delegation {
    /// Rendered once, since it may be chosen at random.
    delegate: OnceLock<Option<HostName>>,
    /// `when` comes before that, and still sees the host's own connection.
    has_begun: AtomicBool,
}

#[derive(Clone)]
struct Delegated {
    below: Arc<dyn Scope>,
    site: Arc<Site>,
    host: HostName,
    delegation: Arc<Delegation>,
}

impl Delegation {
    /// With a templar that has the delegate's variables, once that is known.
    pub fn over(templar: Templar, site: &Arc<Site>, host: &HostName) -> (Templar, Arc<Self>) {
        let delegation = Arc::<Self>::default();
        if site.task.frame.nearest_first(Keyword::DelegateTo).next().is_none() {
            return (templar, delegation);
        }
        let (below, site, host) = (templar.scope().clone(), site.clone(), host.clone());
        let scope = Delegated { below, site, host, delegation: delegation.clone() };
        (templar.within(Arc::new(scope)), delegation)
    }

    pub fn begin(&self) {
        self.has_begun.store(true, Ordering::Relaxed);
    }
}

impl TaskContext<'_> {
    pub(super) fn delegate(&self) -> Result<Option<HostName>> {
        if let Some(known) = self.delegation.delegate.get() {
            return Ok(known.clone());
        }
        let name = self.keywords().text(Keyword::DelegateTo)?;
        if name.as_deref() == Some("") {
            return Err(self.keywords().mismatch(Keyword::DelegateTo, "a host's name, not empty"));
        }
        let resolve =
            |name: String| self.site.runner.inventory.read().resolve(&name).unwrap_or(name.into());
        Ok(self.delegation.delegate.get_or_init(|| name.map(resolve)).clone())
    }
}

impl Delegated {
    fn delegate(&self) -> Option<&HostName> {
        self.delegation.delegate.get()?.as_ref()
    }

    fn of_connection(&self, name: &str) -> Option<Binding> {
        let (delegate, variables) = (self.delegate()?, &self.site.variables);
        let is_lent = self.delegation.has_begun.load(Ordering::Relaxed)
            && variables.definitions(&self.host, name).ok()?.is_empty();
        let value = is_lent.then(|| variables.templar(Some(delegate)).ok()?.variable(name).ok()?);
        value.flatten().map(|value| Binding::Node(Node::data(value)))
    }
}

impl Scope for Delegated {
    fn get(&self, name: &str) -> Option<Binding> {
        match name {
            DELEGATED if self.delegate().is_some() => Some(Binding::Scopes(Arc::new(self.clone()))),
            _ if OF_CONNECTION.contains(&name) => {
                self.of_connection(name).or_else(|| self.below.get(name))
            }
            _ => self.below.get(name),
        }
    }

    fn names(&self) -> Vec<Arc<str>> {
        self.below.names()
    }
}

impl Scopes for Delegated {
    /// The delegate's variables, under the name of the task's own host.
    fn scope(&self, name: &str) -> Option<Arc<dyn Scope>> {
        let delegate = self.delegate().filter(|delegate| ***delegate == *name)?;
        let own_name = converge_lang::map! { "inventory_hostname" => self.host.clone() };
        let templar = self.site.variables.templar(Some(delegate)).ok()?;
        Some(templar.with_vars(converge_lang::NodeMap::from_data(&own_name)).scope().clone())
    }

    fn names(&self) -> Vec<Arc<str>> {
        self.delegate().into_iter().cloned().collect()
    }
}
