//! From a file to text or data: Salt's renderers, and what its templates can see.

mod filters;
mod gpg;
mod pipe;

use std::path::Path;
use std::sync::Arc;

use converge_lang::library::Arguments;
use converge_lang::source::{decode, read_bytes};
use converge_lang::template::{FileOptions, LookupCall, Lookups, NoLookups, PluginKind, Templar};
use converge_lang::{Map, NodeMap, Result, SourceFile, Value, map};
pub(crate) use filters::serialize;
pub(crate) use gpg::Gpg;
pub(crate) use pipe::{Pipe, Stage, check};

use crate::config::Roots;
use crate::functions;
use crate::minion::Minion;

/// Renders the files of one environment for one host.
#[derive(Clone)]
pub(crate) struct Renderer {
    pub minion: Minion,
    pub env: String,
    pub is_pillar: bool,
}

impl Renderer {
    pub fn new(minion: &Minion, env: &str) -> Self {
        Self { minion: minion.current(), env: env.into(), is_pillar: false }
    }

    pub fn roots(&self) -> &Roots {
        if self.is_pillar { &self.minion.salt.pillars } else { &self.minion.salt.files }
    }

    pub fn text(&self, file: &Arc<SourceFile>, variables: Map) -> Result<String> {
        let minion = &self.minion;
        let mut all = map! {
            "grains" => minion.grains.clone(), "pillar" => minion.pillar.clone(),
            "opts" => minion.options(), "saltenv" => &self.env,
        };
        all.extend(variables);
        let scope = Arc::new(NodeMap::from_data(&all));
        let templar = Templar::new(minion.salt.engine.clone(), scope, Arc::new(self.clone()));
        templar.render_file(file, &FileOptions { trim_blocks: false, ..FileOptions::default() })
    }

    /// The variables that say where a file is in the tree.
    pub fn place(&self, path: &Path, sls: &str) -> Map {
        let file = self.roots().name_of(&self.env, path).unwrap_or_default();
        let folder = file.rsplit_once('/').map_or("", |(folder, _)| folder);
        map! {
            "sls" => sls, "tplfile" => &file, "tplpath" => &*path.to_string_lossy(),
            "tpldir" => if folder.is_empty() { "." } else { folder }, "tplroot" => folder.split('/').next(),
            "tpldot" => folder.replace('/', "."), "slspath" => folder, "sls_path" => folder.replace('/', "_"),
            "slsdotpath" => folder.replace('/', "."), "slscolonpath" => folder.replace('/', ":"),
        }
    }
}

pub(crate) fn source(path: &Path) -> Result<Arc<SourceFile>> {
    Ok(SourceFile::new(path, decode(path, &read_bytes(path)?)?))
}

impl Lookups for Renderer {
    fn lookup(&self, call: LookupCall, templar: &Templar) -> Result<Vec<Value>> {
        NoLookups.lookup(call, templar)
    }

    fn may_apply(&self, kind: PluginKind, name: &str) -> bool {
        kind == PluginKind::Filter && filters::find(name).is_some()
    }

    fn apply(
        &self,
        kind: PluginKind,
        name: &str,
        input: Value,
        arguments: Arguments,
    ) -> Result<Option<Value>> {
        match kind {
            PluginKind::Module => functions::call(self, name, arguments).map(Some),
            _ => filters::find(name).map(|filter| filter(input, arguments)).transpose(),
        }
    }

    fn find_template(&self, name: &str, near: Option<&Path>) -> Result<Option<Arc<SourceFile>>> {
        let is_relative = name.starts_with("./") || name.starts_with("../");
        let near =
            near.filter(|_| is_relative).and_then(|near| self.roots().name_of(&self.env, near));
        let name = near.map_or(name.to_owned(), |near| format!("{near}/../{name}"));
        self.roots().find(&self.env, &name).map(|path| source(&path)).transpose()
    }
}
