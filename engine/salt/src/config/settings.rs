//! Salt's own configuration files: `minion` or `master`, and those in `minion.d` or `master.d`.

use std::path::{Path, PathBuf};

use converge_lang::source::{decode, read_bytes};
use converge_lang::{Diagnostic, Kind, Map, Node, NodeMap, Result, SourceFile, Value, map, yaml};

use super::BASE;
use super::roots::Origin;
use crate::data;

/// These change what a tree means. To pass over them would be to apply something else.
const REFUSED: [(&str, &str); 8] = [
    ("ext_pillar", "put the data into `pillar_roots`"),
    ("master_tops", "write a `top.sls`"),
    ("jinja_env", "use a `#jinja2:` line in each file"),
    ("jinja_sls_env", "use a `#jinja2:` line in each file"),
    ("decrypt_pillar", "start those files with `#!yaml|gpg`"),
    ("env_order", "list the environments in their order in `file_roots`"),
    ("state_top_saltenv", "give `saltenv=NAME`"),
    ("providers", "remove it"),
];

pub struct Settings {
    pub(crate) folder: PathBuf,
    /// Whether the host is this machine, whose id and grains are in `folder`.
    pub(crate) is_local: bool,
    /// Templates see these as `opts`.
    pub(crate) values: Map,
    /// The same as the files have them, with their places.
    written: NodeMap,
    /// Whether the command line has replaced the file server's roots.
    pub(super) has_given_roots: bool,
}

impl Settings {
    /// Those of a machine that has no files of Salt's.
    pub fn usual() -> Self {
        let (folder, values, written) = (PathBuf::from("/etc/salt"), Map::new(), NodeMap::new());
        Self { folder, is_local: true, values, written, has_given_roots: false }
    }

    /// Reads `minion` for this machine. For others it reads `master`, if there is one.
    pub fn load(folder: &Path, is_local: bool) -> Result<Self> {
        let has_master = ["master", "master.d"].iter().any(|name| folder.join(name).exists());
        let role = if has_master && !is_local { "master" } else { "minion" };
        let more = std::fs::read_dir(folder.join(format!("{role}.d"))).into_iter().flatten();
        let mut paths: Vec<_> = more.flatten().map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|ending| ending == "conf"));
        paths.sort();
        let mut all = NodeMap::new();
        for path in [folder.join(role)].iter().chain(&paths).filter(|path| path.exists()) {
            all.merge(&*read(path)?.expect_map("Salt's settings")?);
        }
        for (name, hint) in REFUSED {
            if let Some(node) = all.get(name).filter(|node| node.unrendered().is_truthy()) {
                let message = format!("converge lacks Salt's setting `{name}`");
                return Err(Diagnostic::new(Kind::Unsupported, message).at(&node.span).hint(hint));
            }
        }
        Ok(Self {
            folder: folder.into(),
            is_local,
            values: all.unrendered(),
            written: all,
            has_given_roots: false,
        })
    }

    /// Where the host has one of Salt's own files, such as `grains`.
    pub(crate) fn host_file(&self, name: &str) -> String {
        let folder = if self.is_local { &*self.folder } else { "/etc/salt".as_ref() };
        std::path::absolute(folder.join(name)).unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Whether the files say where the states are.
    pub fn names_roots(&self) -> bool {
        ["file_roots", "gitfs_remotes"].iter().any(|name| self.values.flag(name))
    }

    pub(crate) fn node(&self, name: &str) -> Option<Node> {
        self.written.get(name).filter(|node| !node.is_null()).cloned()
    }

    /// Replaces `file_roots` or `pillar_roots`, if any are given. Each may start with `ENV=`.
    pub fn set_roots(&mut self, name: &str, given: &[String]) -> Result<()> {
        let mut roots = Value::from(Map::new());
        for text in given {
            let named = text.split_once('=').filter(|(env, _)| !env.contains(['/', ':']));
            let (env, root) = named.unwrap_or((BASE, text));
            if !super::git::is_url(root) && !Path::new(root).is_dir() {
                return Err(Diagnostic::new(
                    Kind::NotFound,
                    format!("the root `{root}` is no folder"),
                ));
            }
            roots = data::merge(&roots, &map! { env => vec![root] }.into(), true);
        }
        if !given.is_empty() {
            self.values.set(name, roots);
            self.has_given_roots |= name == "file_roots";
        }
        Ok(())
    }

    pub fn set_given(&mut self, name: &str, value: Option<impl Into<Value>>) {
        self.values.extend(value.map(|value| (name.into(), value.into())));
    }

    /// Groups become nodegroups, unless there are some of their names.
    pub fn add_nodegroups(&mut self, groups: &Value) {
        let own = self.values.get("nodegroups").map(data::flattened).unwrap_or_default();
        self.values.set("nodegroups", data::merge(groups, &own.into(), false));
    }

    pub fn asks_for_test(&self, call: &crate::Call) -> bool {
        self.values.flag("test") && !call.names_test
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.values.get(name).filter(|value| !value.is_null()).map(Value::to_string)
    }

    pub(super) fn roots(&self, name: &str, usual: &str) -> Result<Vec<Origin>> {
        let Some(roots) = self.values.get(name) else {
            return Ok(vec![Origin::parse(BASE, usual.into())]);
        };
        let wrong =
            || Diagnostic::invalid(format!("`{name}` must map environments to lists of folders"));
        let pairs = |(env, list): (&Value, &Value)| {
            Vec::from_iter(
                data::texts(list).into_iter().map(|root| Origin::parse(&env.to_string(), root)),
            )
        };
        Ok(roots.as_map().ok_or_else(wrong)?.iter().flat_map(pairs).collect())
    }
}

pub(super) fn read(path: &Path) -> Result<Node> {
    yaml::parse_salt(&SourceFile::new(path, decode(path, &read_bytes(path)?)?))
}
