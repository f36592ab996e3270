//! The variables that describe the run itself.

use std::path::Path;
use std::sync::Arc;

use converge_lang::{Node, Value, map};
use converge_project::HostName;
use converge_project::playbook::{Frame, Keyword, Role};

use super::play::PlayHosts;
use super::{PlayVariables, Variables};

/// The release of ansible-core whose behaviour is the reference.
pub const ANSIBLE_VERSION: (u32, u32, u32) = (2, 21, 6);

type Magic<T> = (&'static str, fn(&Variables) -> Option<T>);

/// These outrank everything, extra variables too.
const FIXED: &[Magic<Value>] = &[
    ("groups", |v| Some(v.runner.inventory.read().groups())),
    ("playbook_dir", |v| Some(path(&v.playbook_dir))),
    ("ansible_config_file", |v| {
        Some(v.runner.project.settings.config_file.as_deref().map(path).into())
    }),
    ("ansible_version", |_| Some(version())),
    ("ansible_check_mode", |v| Some(v.runner.options.check.into())),
    ("ansible_diff_mode", |v| Some(v.runner.options.diff.into())),
    ("ansible_forks", |v| Some(v.runner.options.forks.into())),
    ("ansible_verbosity", |v| Some(v.runner.options.verbosity.into())),
    ("ansible_limit", |v| {
        v.runner.options.limits.first().or(v.runner.options.target.as_ref()).map(Value::from)
    }),
    ("ansible_run_tags", |v| Some(v.runner.options.tags.only.clone().into())),
    ("ansible_skip_tags", |v| Some(v.runner.options.tags.skip.clone().into())),
    ("ansible_inventory_sources", |v| Some(v.runner.inventory.read().sources().iter().collect())),
    ("ansible_play_hosts_all", |v| Some(v.play()?.hosts.lock().all.clone().into())),
    ("ansible_play_hosts", |v| v.remaining(|hosts| &hosts.all)),
    ("ansible_play_batch", |v| v.remaining(|hosts| &hosts.batch)),
    ("ansible_current_hosts", |v| v.remaining(|hosts| &hosts.batch)),
    ("play_hosts", |v| v.remaining(|hosts| &hosts.batch)),
    ("ansible_failed_hosts", |v| v.failed()),
    ("ansible_play_role_names", |v| Some(role_names(&v.listed_roles()?))),
    ("role_names", |v| Some(role_names(&v.listed_roles()?))),
    ("ansible_dependent_role_names", |v| Some(role_names(&v.needed_roles()?))),
    ("ansible_role_names", |v| Some(role_names(&[v.listed_roles()?, v.needed_roles()?].concat()))),
    ("ansible_search_path", |v| {
        Some(v.frame()?.search_path().folders().iter().map(|f| path(f)).collect())
    }),
    ("role_name", |v| Some(v.frame()?.role()?.short_name().into())),
    ("role_path", |v| Some(path(&v.frame()?.role()?.path))),
    ("ansible_role_name", |v| Some(Value::from(&v.frame()?.role()?.name))),
    ("ansible_collection_name", |v| Some(v.frame()?.role()?.collection.clone().into())),
    ("ansible_parent_role_names", |v| v.parent_roles(|role| Value::from(&role.name))),
    ("ansible_parent_role_paths", |v| v.parent_roles(|role| path(&role.path))),
];

/// These stand in where nothing sets them.
const FALLBACKS: &[Magic<Node>] = &[
    ("ansible_play_name", |v| Some(v.play()?.play.title())),
    ("environment", |v| {
        Some(Node::list(v.frame()?.accumulated(Keyword::Environment), &Default::default()))
    }),
    ("ansible_playbook_python", |_| Some(Node::data("python3"))),
    ("ansible_shell_executable", |v| v.runner.project.settings.executable.as_ref().map(Node::data)),
    ("ansible_async_dir", |v| v.runner.project.settings.async_dir.as_ref().map(Node::data)),
    ("ansible_host", |v| v.address("ansible_ssh_host")),
    ("ansible_ssh_host", |v| v.address("ansible_host")),
    ("ansible_connection", |v| {
        v.connection(Keyword::Connection, Some(&v.runner.project.settings.transport))
    }),
    ("ansible_user", |v| v.written("ansible_ssh_user").or_else(|| v.user())),
    ("ansible_ssh_user", |v| v.written("ansible_user").or_else(|| v.user())),
    ("ansible_port", |v| v.written("ansible_ssh_port")),
    ("ansible_ssh_port", |v| v.written("ansible_port")),
    ("ansible_private_key_file", Variables::key_file),
    ("ansible_ssh_private_key_file", Variables::key_file),
    ("ansible_password", Variables::password),
    ("ansible_ssh_pass", Variables::password),
    ("ansible_timeout", Variables::timeout),
    ("ansible_ssh_timeout", Variables::timeout),
];

pub(super) fn fixed(variables: &Variables, name: &str) -> Option<Node> {
    find(FIXED, variables, name).map(Node::data)
}

pub(super) fn fallback(variables: &Variables, name: &str) -> Option<Node> {
    find(FALLBACKS, variables, name)
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    FIXED.iter().map(|magic| magic.0).chain(FALLBACKS.iter().map(|magic| magic.0))
}

fn find<T>(table: &[Magic<T>], variables: &Variables, name: &str) -> Option<T> {
    table.iter().find(|magic| magic.0 == name).and_then(|magic| magic.1(variables))
}

fn path(path: &Path) -> Value {
    Value::from(&*path.to_string_lossy())
}

fn version() -> Value {
    let (major, minor, revision) = ANSIBLE_VERSION;
    let full = format!("{major}.{minor}.{revision}");
    map! { "string" => &full, "full" => &full, "major" => major, "minor" => minor, "revision" => revision }.into()
}

fn role_names(roles: &[Arc<Role>]) -> Value {
    let names: indexmap::IndexSet<_> = roles.iter().map(|role| &role.name).collect();
    names.into_iter().collect()
}

impl Variables {
    fn play(&self) -> Option<&PlayVariables> {
        Some(&self.place.as_ref()?.0)
    }

    fn frame(&self) -> Option<&Frame> {
        Some(&self.place.as_ref()?.1)
    }

    fn remaining(&self, choose: fn(&PlayHosts) -> &[HostName]) -> Option<Value> {
        let (hosts, lost) = (self.play()?.hosts.lock(), self.runner.lost.lock());
        let is_left = |host: &&HostName| !lost.contains_key(*host) && !hosts.ended.contains(host);
        Some(choose(&hosts).iter().filter(is_left).cloned().collect())
    }

    fn failed(&self) -> Option<Value> {
        let (hosts, lost) = (self.play()?.hosts.lock(), self.runner.lost.lock());
        Some(hosts.batch.iter().filter(|host| lost.contains_key(*host)).cloned().collect())
    }

    fn listed_roles(&self) -> Option<Vec<Arc<Role>>> {
        Some(self.play()?.roles.lock().listed.clone())
    }

    fn needed_roles(&self) -> Option<Vec<Arc<Role>>> {
        let listed = self.listed_roles()?;
        let direct = listed.iter().flat_map(|role| &role.dependencies);
        Some(direct.flat_map(Role::with_dependencies).cloned().collect())
    }

    /// The roles that included or imported this one, nearest first.
    fn parent_roles(&self, describe: fn(&Role) -> Value) -> Option<Value> {
        let pairs = self.frame()?.roles().windows(2).rev();
        let includes =
            |pair: &&[Arc<Role>]| !pair[0].dependencies.iter().any(|d| Arc::ptr_eq(d, &pair[1]));
        let parents: Value = pairs.filter(includes).map(|pair| describe(&pair[0])).collect();
        parents.is_truthy().then_some(parents)
    }

    fn address(&self, other_spelling: &str) -> Option<Node> {
        self.place.as_ref()?;
        self.written(other_spelling).or(self.host.clone().map(Node::data))
    }

    fn connection(&self, keyword: Keyword, setting: Option<impl Into<Value>>) -> Option<Node> {
        let written = self.frame()?.nearest_first(keyword).next().cloned();
        written.or(setting.map(Node::data))
    }

    /// A variable with several spellings, of which a play's tasks get the setting if none is set.
    fn spelled(&self, spellings: &[&str], setting: Option<impl Into<Value>>) -> Option<Node> {
        self.place.as_ref()?;
        spellings.iter().find_map(|name| self.written(name)).or(setting.map(Node::data))
    }

    fn key_file(&self) -> Option<Node> {
        let setting = self.runner.project.settings.private_key_file.as_deref().map(path);
        self.spelled(&["ansible_ssh_private_key_file", "ansible_private_key_file"], setting)
    }

    fn password(&self) -> Option<Node> {
        let spellings = ["ansible_ssh_password", "ansible_ssh_pass", "ansible_password"];
        self.spelled(&spellings, self.runner.options.connection_password.as_ref())
    }

    fn timeout(&self) -> Option<Node> {
        let setting = self.runner.project.settings.timeout;
        self.spelled(&["ansible_ssh_timeout", "ansible_timeout"], Some(setting))
    }

    fn user(&self) -> Option<Node> {
        self.connection(Keyword::RemoteUser, self.runner.project.settings.remote_user.as_ref())
    }
}
