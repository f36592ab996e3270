//! Hosts, groups and who belongs where.

use std::sync::Arc;

use converge_lang::{Diagnostic, Node, NodeMap, Result};
use indexmap::{IndexMap, IndexSet};

use super::HostName;

/// Hosts and groups are known by their place in [`Graph`], and are never removed.
pub type HostId = usize;
pub type GroupId = usize;

pub const ALL: GroupId = 0;
pub const UNGROUPED: GroupId = 1;
pub const PRIORITY: &str = "ansible_group_priority";
const MAX_DEPTH: usize = 100;

#[derive(Clone, Default)]
pub struct Host {
    /// `inventory_file` and `inventory_dir`, shared with the rest of that file's hosts.
    pub origin: Arc<NodeMap>,
    pub vars: Arc<NodeMap>,
    pub groups: Vec<GroupId>,
    /// A localhost that no source lists, but that `group_by` put in a group.
    pub is_implicit: bool,
}

#[derive(Clone, Default)]
pub struct Group {
    pub vars: Arc<NodeMap>,
    pub children: IndexSet<GroupId>,
    pub priority: Option<i128>,
    hosts: IndexSet<HostId>,
    parents: Vec<GroupId>,
    /// The length of the longest way up to `all`.
    depth: usize,
}

#[derive(Clone)]
pub struct Graph {
    pub hosts: IndexMap<HostName, Host>,
    pub groups: IndexMap<Arc<str>, Group>,
    /// Whether a mapping that is set again joins the old one rather than replacing it.
    merges: bool,
}

impl Graph {
    pub fn new(merges: bool) -> Self {
        let mut graph = Self { hosts: IndexMap::new(), groups: IndexMap::new(), merges };
        graph.group("all");
        graph.group("ungrouped");
        graph.groups[ALL].children.insert(UNGROUPED);
        graph.groups[UNGROUPED] = Group { parents: vec![ALL], depth: 1, ..Group::default() };
        graph
    }

    /// The group of this name, made if it is new.
    pub fn group(&mut self, name: &str) -> GroupId {
        let known = self.groups.get_index_of(name);
        known.unwrap_or_else(|| self.groups.insert_full(name.into(), Group::default()).0)
    }

    /// The host of this name, made if it is new.
    pub fn host(&mut self, name: &str, new: impl FnOnce() -> Host) -> HostId {
        let known = self.hosts.get_index_of(name);
        known.unwrap_or_else(|| self.hosts.insert_full(name.into(), new()).0)
    }

    pub fn host_name(&self, host: HostId) -> &HostName {
        self.hosts.get_index(host).expect("hosts are never removed").0
    }

    pub fn group_name(&self, group: GroupId) -> &Arc<str> {
        self.groups.get_index(group).expect("groups are never removed").0
    }

    /// Returns whether the host is new to the group.
    pub fn join(&mut self, host: HostId, group: GroupId) -> bool {
        let is_new = self.groups[group].hosts.insert(host);
        self.hosts[host].groups.extend(is_new.then_some(group));
        is_new
    }

    /// Returns whether the child is new to the parent.
    pub fn adopt(&mut self, parent: GroupId, child: GroupId) -> Result<bool> {
        if self.groups[parent].children.contains(&child) {
            return Ok(false);
        }
        if child == ALL || self.with_ancestors([parent]).contains(&child) {
            let (parent, child) = (self.group_name(parent), self.group_name(child));
            return Err(Diagnostic::invalid(format!(
                "the group `{child}` would contain itself as a child of `{parent}`"
            )));
        }
        self.groups[parent].children.insert(child);
        self.groups[child].parents.push(parent);
        let mut waiting = vec![(child, self.groups[parent].depth + 1)];
        while let Some((group, depth)) = waiting.pop() {
            if depth > MAX_DEPTH {
                return Err(Diagnostic::invalid(format!("groups nest over {MAX_DEPTH} deep")));
            }
            let group = &mut self.groups[group];
            if depth > group.depth {
                group.depth = depth;
                waiting.extend(group.children.iter().map(|child| (*child, depth + 1)));
            }
        }
        Ok(true)
    }

    pub fn set_host_vars(&mut self, host: HostId, vars: &Arc<NodeMap>) {
        lay(&mut self.hosts[host].vars, vars, self.merges);
    }

    pub fn set_group_vars(&mut self, group: GroupId, vars: &Arc<NodeMap>) -> Result<()> {
        let group = &mut self.groups[group];
        lay(&mut group.vars, vars, self.merges);
        if let Some(priority) = vars.get(PRIORITY) {
            let number = Node::unrendered(priority).to_whole_number();
            let mismatch = || priority.mismatch("a group's priority", "a whole number");
            group.priority = Some(number.ok_or_else(mismatch)?);
            Arc::make_mut(&mut group.vars).remove(PRIORITY);
        }
        Ok(())
    }

    /// Makes a group without parents a child of `all`.
    pub fn settle_group(&mut self, group: GroupId) -> Result<()> {
        if group != ALL && self.groups[group].parents.is_empty() {
            self.adopt(ALL, group)?;
        }
        Ok(())
    }

    /// Puts a host without groups in `ungrouped`.
    pub fn settle_host(&mut self, host: HostId) {
        if self.is_ungrouped(host) {
            self.join(host, UNGROUPED);
        }
    }

    fn is_ungrouped(&self, host: HostId) -> bool {
        self.hosts[host].groups.iter().all(|group| [ALL, UNGROUPED].contains(group))
    }

    /// The hosts that are in the group itself. One leaves `ungrouped` by joining another group.
    pub fn own_hosts(&self, group: GroupId) -> impl Iterator<Item = HostId> {
        let hosts = self.groups[group].hosts.iter().copied();
        hosts.filter(move |host| group != UNGROUPED || self.is_ungrouped(*host))
    }

    /// The group's own hosts, then its children's, then its grandchildren's.
    pub fn members(&self, group: GroupId) -> IndexSet<HostId> {
        let groups = reach([group], |group| self.groups[group].children.iter().copied());
        let hosts = groups.into_iter().flat_map(|group| self.own_hosts(group));
        hosts.filter(|host| group != ALL || !self.hosts[*host].is_implicit).collect()
    }

    /// Every group that holds the host, `all` aside, from the lowest precedence to the highest.
    pub fn groups_of(&self, host: HostId) -> Vec<GroupId> {
        let own = self.hosts[host].groups.iter().copied();
        let own = own.filter(|group| *group != UNGROUPED || self.is_ungrouped(host));
        let mut groups: Vec<_> = self.with_ancestors(own).into_iter().collect();
        groups.retain(|group| *group != ALL);
        groups.sort_by_key(|id| {
            let group = &self.groups[*id];
            (group.depth, group.priority.unwrap_or(1), self.group_name(*id))
        });
        groups
    }

    /// False only while sources are read, for a host whose groups have no way up to `all` yet.
    pub fn is_under_all(&self, host: HostId) -> bool {
        self.with_ancestors(self.hosts[host].groups.iter().copied()).contains(&ALL)
    }

    fn with_ancestors(&self, groups: impl IntoIterator<Item = GroupId>) -> IndexSet<GroupId> {
        reach(groups, |group| self.groups[group].parents.iter().copied())
    }
}

/// The groups that can be reached from `start`, nearest first.
fn reach<Next: Iterator<Item = GroupId>>(
    start: impl IntoIterator<Item = GroupId>,
    next: impl Fn(GroupId) -> Next,
) -> IndexSet<GroupId> {
    let mut found: IndexSet<_> = start.into_iter().collect();
    let mut visited = 0;
    while let Some(&group) = found.get_index(visited) {
        found.extend(next(group));
        visited += 1;
    }
    found
}

/// Lays `top` on `vars`, sharing it when there is nothing below.
pub fn lay(vars: &mut Arc<NodeMap>, top: &Arc<NodeMap>, merges: bool) {
    match (vars.is_empty(), top.is_empty()) {
        (_, true) => {}
        (true, _) => *vars = top.clone(),
        _ if merges => Arc::make_mut(vars).merge(top),
        _ => Arc::make_mut(vars).update(top),
    }
}
