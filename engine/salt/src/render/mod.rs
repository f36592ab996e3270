//! From a file to text or data: Salt's renderers, and what its templates can see.

mod filters;
mod gpg;
mod pipe;
mod serializers;

use std::path::Path;
use std::sync::Arc;

use converge_lang::library::Arguments;
use converge_lang::source::{decode, read_bytes};
use converge_lang::template::{FileOptions, LookupCall, Lookups, NoLookups, PluginKind, Templar};
use converge_lang::{Map, NodeMap, Result, SourceFile, Value, map};

pub(crate) use gpg::Gpg;
pub(crate) use pipe::{Pipe, Stage, check};

pub(crate) use filters::shared;
pub(crate) use serializers::{deserialize, serialize};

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
            "opts" => minion.options(), "saltenv" => &self.env, "proxy" => Map::new(),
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
            "tpldir" => if folder.is_empty() { "." } else { folder },
            "tpldot" => folder.replace('/', "."), "slspath" => folder, "sls_path" => folder.replace('/', "_"),
            "slsdotpath" => folder.replace('/', "."), "slscolonpath" => folder.replace('/', ":"),
        }
    }
}

pub(crate) fn source(path: &Path) -> Result<Arc<SourceFile>> {
    Ok(SourceFile::new(path, decode(path, &read_bytes(path)?)?))
}

/// A template's text. Jinja passes on a byte-order mark like any other character.
pub(crate) fn template(path: &Path, bytes: &[u8]) -> Result<Arc<SourceFile>> {
    let text = str::from_utf8(bytes).map(String::from).or_else(|_| decode(path, bytes))?;
    Ok(SourceFile::new(path, text))
}

impl Lookups for Renderer {
    fn lookup(&self, call: LookupCall, templar: &Templar) -> Result<Vec<Value>> {
        NoLookups.lookup(call, templar)
    }

    fn may_apply(&self, kind: PluginKind, name: &str) -> bool {
        (kind == PluginKind::Filter && filters::exists(name))
            || (kind, name) == (PluginKind::Test, "list")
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
            PluginKind::Test => Ok(Some(input.as_list().is_some().into())),
            _ => filters::apply(self, name, input, arguments).transpose(),
        }
    }

    fn check_function(&self, name: &str) -> Result<()> {
        match functions::exists(self, name)? {
            true => Ok(()),
            false => Err(functions::absent(name)),
        }
    }

    fn import_variable(&self, file: &Path, name: &str) -> Option<Value> {
        ["tpldir", "tplfile", "tpldot"].contains(&name).then(|| self.place(file, "").take(name))?
    }

    fn find_template(&self, name: &str, near: Option<&Path>) -> Result<Option<Arc<SourceFile>>> {
        let is_relative = name.starts_with("./") || name.starts_with("../");
        let near =
            near.filter(|_| is_relative).and_then(|near| self.roots().name_of(&self.env, near));
        let name = near.map_or(name.to_owned(), |near| format!("{near}/../{name}"));
        let path = self.roots().find(&self.env, &name);
        path.map(|path| template(&path, &read_bytes(&path)?)).transpose()
    }
}
