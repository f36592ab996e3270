//! SLS files as declarations, with `include`, `extend` and `exclude` applied.

use std::collections::HashSet;
use std::path::Path;

use converge_lang::regex::fnmatch;
use converge_lang::{Diagnostic, Map, Node, NodeMap, Result, Span, Value, map};
use indexmap::IndexMap;

use super::order::is_requisite;
use super::{absolute, expand};
use crate::minion::Minion;
use crate::render::Renderer;

const FIRST_ORDER: usize = 10_000;

/// All that is declared, by ID.
#[derive(Default)]
pub(crate) struct High {
    pub blocks: IndexMap<String, Block>,
    /// Each SLS that was read, with those that it includes.
    pub includes: IndexMap<String, Vec<String>>,
    seen: HashSet<(String, String)>,
    extensions: Vec<(String, Block)>,
    exclusions: Vec<Value>,
    count: usize,
}

pub(crate) struct Block {
    pub sls: String,
    pub env: String,
    pub span: Span,
    /// By module.
    pub states: IndexMap<String, Declaration>,
}

#[derive(Clone, Default)]
pub(crate) struct Declaration {
    pub function: Option<String>,
    pub arguments: NodeMap,
    pub span: Span,
}

impl High {
    pub fn add(
        &mut self,
        minion: &Minion,
        env: &str,
        pattern: &str,
        span: &Span,
    ) -> Result<Vec<String>> {
        let renderer = Renderer::new(minion, env);
        let files = expand(&renderer, pattern, span)?;
        for (sls, path) in &files {
            if self.seen.insert((env.into(), sls.replace('/', "."))) {
                self.read(&renderer, sls, path)?;
            }
        }
        Ok(files.into_iter().map(|(sls, _)| sls).collect())
    }

    fn read(&mut self, renderer: &Renderer, sls: &str, path: &Path) -> Result<()> {
        let mut file =
            NodeMap::clone(&*renderer.data(path, sls, Map::new())?.expect_map("an SLS file")?);
        let mut included = Vec::new();
        for entry in file
            .remove("include")
            .map_or(Ok([].into()), |list| list.expect_list("`include`"))?
            .iter()
        {
            let written = entry.unrendered();
            let named = written.as_map().and_then(|map| map.first());
            let (env, name) = named
                .map_or((renderer.env.clone(), &written), |(env, name)| (env.to_string(), name));
            let name = absolute(&name.to_string(), sls, path, &entry.span)?;
            included.extend(self.add(&renderer.minion, &env, &name, &entry.span)?);
        }
        self.includes.insert(sls.into(), included);
        self.exclusions.extend(
            file.remove("exclude").iter().flat_map(|list| list.unrendered().one_or_many().to_vec()),
        );
        let extensions = file.remove("extend").map(|all| all.expect_map("`extend`")).transpose()?;
        for (id, body) in extensions.unwrap_or_default().entries() {
            self.extensions
                .push((id.unrendered().to_string(), Block::new(id, body, sls, &renderer.env)?));
        }
        file.entries().try_for_each(|(id, body)| self.declare(id, body, sls, &renderer.env))
    }

    pub fn declare(&mut self, id: &Node, body: &Node, sls: &str, env: &str) -> Result<()> {
        let (name, mut block) = (id.unrendered().to_string(), Block::new(id, body, sls, env)?);
        for state in block.states.values_mut().filter(|state| !state.arguments.contains("order")) {
            state.arguments.set("order", Node::data(FIRST_ORDER + self.count));
            self.count += 1;
        }
        match self.blocks.insert(name.clone(), block) {
            Some(first) => {
                Err(Diagnostic::syntax(format!("the ID `{name}` is declared twice"), &id.span)
                    .note("first here", &first.span)
                    .hint("rename one, or change the first under `extend`"))
            }
            None => Ok(()),
        }
    }

    /// `excluded` are the command line's: names of files, or `sls:` and `id:` entries.
    pub fn finish(&mut self, excluded: &[Value]) -> Result<()> {
        for (id, extension) in std::mem::take(&mut self.extensions) {
            self.extend(&id, extension)?;
        }
        for entry in self.exclusions.iter().chain(excluded) {
            let sls = entry.get("sls").unwrap_or(entry).as_str();
            self.blocks.retain(|id, block| {
                !sls.is_some_and(|pattern| fnmatch(pattern, &block.sls))
                    && entry.get("id").is_none_or(|other| other.to_string() != *id)
            });
        }
        Ok(())
    }

    fn extend(&mut self, id: &str, extension: Block) -> Result<()> {
        let has_name = |block: &Block| {
            let mut states = extension.states.keys().filter_map(|module| block.states.get(module));
            states.any(|state| state.arguments.get("name").and_then(Node::as_str) == Some(id))
        };
        let place =
            self.blocks.get_index_of(id).or_else(|| self.blocks.values().position(has_name));
        let unknown =
            Diagnostic::syntax(format!("there is no ID `{id}` to extend"), &extension.span)
                .suggest(id, self.blocks.keys())
                .hint("`include` the file that declares it");
        let (_, block) = place.and_then(|place| self.blocks.get_index_mut(place)).ok_or(unknown)?;
        for (module, more) in extension.states {
            let state = block
                .states
                .entry(module)
                .or_insert(Declaration { span: more.span, ..Declaration::default() });
            state.function = more.function.or(state.function.take());
            if more.arguments.contains("name") {
                state.arguments.remove("names");
            }
            for (key, value) in more.arguments.entries() {
                state.set(key, value);
            }
        }
        Ok(())
    }

    /// As `state.show_sls` gives it, which is before [`Self::finish`].
    pub fn to_value(&self) -> Value {
        let describe = |block: &Block| {
            let mut all = block.to_map();
            let includers =
                self.includes.iter().filter(|(_, included)| included.contains(&block.sls));
            let includers = Value::from_iter(includers.map(|(sls, _)| sls));
            all.extend(includers.is_truthy().then(|| ("__sls_included_from__".into(), includers)));
            all
        };
        let extensions = self.extensions.iter().map(|(id, block)| map! { id => block.to_map() });
        let mut all = map! { "__extend__" => Value::from_iter(extensions), "__exclude__" => self.exclusions.clone() };
        all.retain(|_, list| list.is_truthy());
        all.extend(Map::from_iter(self.blocks.iter().map(|(id, block)| (id, describe(block)))));
        all.into()
    }
}

impl Block {
    fn new(id: &Node, body: &Node, sls: &str, env: &str) -> Result<Self> {
        let mut block = Self {
            sls: sls.into(),
            env: env.into(),
            span: id.span.clone(),
            states: IndexMap::new(),
        };
        let written = match body.as_str() {
            Some(_) => NodeMap::from_iter([(body.clone(), Node::data(Value::Null))]).into(),
            None => body
                .as_map()
                .ok_or_else(|| body.mismatch("what an ID declares", "a mapping").at(&id.span))?,
        };
        for (key, list) in written.entries() {
            let name = key.expect_str("a state's name")?;
            let (module, function) =
                name.split_once('.').map_or((name, None), |(a, b)| (a, Some(b.into())));
            let mut state =
                Declaration { function, arguments: NodeMap::new(), span: key.span.clone() };
            list.expect_list(&format!("the arguments of `{name}`"))?
                .iter()
                .try_for_each(|item| state.take(item))?;
            if let Some(first) = block.states.insert(module.into(), state) {
                let error = Diagnostic::syntax(
                    format!("one ID cannot have two `{module}` states"),
                    &key.span,
                );
                return Err(error
                    .note("the first", &first.span)
                    .hint("give each an ID of its own"));
            }
        }
        Ok(block)
    }

    fn to_map(&self) -> Map {
        let mut all =
            Map::from_iter(self.states.iter().map(|(module, state)| (module, state.to_value())));
        all.extend(map! { "__sls__" => &self.sls, "__env__" => &self.env });
        all
    }
}

impl Declaration {
    fn take(&mut self, item: &Node) -> Result<()> {
        match (item.as_str(), &self.function) {
            (Some(function), None) => self.function = Some(function.into()),
            (Some(word), Some(_)) => {
                let error = Diagnostic::syntax(
                    format!("`{word}` is neither the only function nor an argument"),
                    &item.span,
                );
                return Err(error.hint("an argument has a colon and a space after its name"));
            }
            _ => item
                .expect_map("an argument")?
                .entries()
                .for_each(|(key, value)| self.set(key, value)),
        }
        Ok(())
    }

    /// Requisites add up. Anything else is replaced.
    fn set(&mut self, key: &Node, value: &Node) {
        let earlier = key
            .as_str()
            .filter(|name| is_requisite(name))
            .and_then(|name| self.arguments.get(name));
        let joined = earlier.map(|earlier| {
            Node::list([earlier.one_or_many(), value.one_or_many()].concat(), &value.span)
        });
        self.arguments.insert(key.clone(), joined.unwrap_or_else(|| value.clone()));
    }

    fn to_value(&self) -> Value {
        let (added, written): (Vec<_>, Vec<_>) =
            self.arguments.entries().partition(|(key, _)| key.span.file().is_none());
        let entry = |(key, value): (&Node, &Node)| {
            Value::from(map! { key.unrendered() => value.unrendered() })
        };
        let written = written.into_iter().map(entry).chain(self.function.clone().map(Value::from));
        written.chain(added.into_iter().map(entry)).collect()
    }
}
