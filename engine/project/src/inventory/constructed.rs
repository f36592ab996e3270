//! The `constructed` plugin: variables and groups worked out from those that are there.

use std::path::Path;
use std::sync::Arc;

use converge_lang::template::{Engine, Templar};
use converge_lang::{Diagnostic, Node, NodeMap, Result, Value};

use super::graph::HostId;
use super::{Inventory, identifier, short_name};
use crate::{ControllerLookups, FactCache, SearchPath};

pub(super) const OPTIONS: &str =
    "plugin strict compose groups keyed_groups leading_separator use_vars_plugins use_extra_vars";
const KEYED_OPTIONS: &str = "key prefix separator parent_group default_value trailing_separator";

pub(super) struct Plugin {
    strict: bool,
    use_vars_plugins: bool,
    use_extra_vars: bool,
    /// Only `constructed` itself sees cached facts.
    facts: Option<FactCache>,
    compose: Arc<NodeMap>,
    groups: Arc<NodeMap>,
    keyed_groups: Vec<Keyed>,
}

struct Keyed {
    key: Node,
    /// The prefix and the separator that follows it.
    start: String,
    separator: String,
    parent: Option<Node>,
    default: Option<String>,
    trailing_separator: bool,
}

impl Inventory {
    pub(super) fn construct(
        &mut self,
        options: &NodeMap,
        path: &Path,
        engine: &Arc<Engine>,
    ) -> Result<()> {
        self.warn_about_unknown(options, OPTIONS);
        let facts = FactCache::new(&self.settings, self.files.warnings(), false)?;
        let plugin = Plugin { facts, ..self.read_plugin(options)? };
        let bare = self.bare_templar(path, engine);
        (0..self.graph.hosts.len()).try_for_each(|host| self.construct_host(&plugin, host, &bare))
    }

    /// One with no variables, whose lookups search beside the source.
    pub(super) fn bare_templar(&self, path: &Path, engine: &Arc<Engine>) -> Templar {
        let search = SearchPath::new(path.parent().map(Path::to_owned));
        let files = Arc::new(self.files.clone());
        let lookups = Arc::new(ControllerLookups::new(search, files, self.settings.clone()));
        Templar::new(engine.clone(), Arc::new(NodeMap::new()), lookups)
    }

    pub(super) fn construct_host(
        &mut self,
        plugin: &Plugin,
        host: HostId,
        bare: &Templar,
    ) -> Result<()> {
        self.compose(plugin, host, bare).and_then(|()| self.sort(plugin, host, bare)).map_err(
            |error| error.hint(format!("this is about the host `{}`", self.graph.host_name(host))),
        )
    }

    pub(super) fn compose(&mut self, plugin: &Plugin, host: HostId, bare: &Templar) -> Result<()> {
        let templar = bare.with_vars(self.vars_so_far(plugin, host)?);
        let mut composed = NodeMap::new();
        for (name, expression) in plugin.compose.entries() {
            if let Some(value) = plugin.tolerate(templar.evaluate(expression))? {
                composed.insert(name.clone(), Node::data(value).at(&expression.span));
            }
        }
        self.graph.set_host_vars(host, &Arc::new(composed));
        Ok(())
    }

    /// Puts the host in `groups` and `keyed_groups`.
    fn sort(&mut self, plugin: &Plugin, host: HostId, bare: &Templar) -> Result<()> {
        let templar = bare.with_vars(self.vars_so_far(plugin, host)?);
        for (name, condition) in plugin.groups.entries() {
            if plugin.tolerate(templar.condition(condition))? == Some(true) {
                let group = self.group(&identifier(name.expect_str("a group's name")?))?;
                self.graph.join(host, group);
            }
        }
        for keyed in &plugin.keyed_groups {
            let Some(key) = plugin.tolerate(templar.evaluate(&keyed.key))? else { continue };
            let parent = keyed.parent.as_ref().map(|parent| templar.render(parent)).transpose();
            let Some(parent) = plugin.tolerate(parent)? else { continue };
            for name in keyed.names(&key, plugin.strict)? {
                let group = self.group(&identifier(&format!("{}{name}", keyed.start)))?;
                self.graph.join(host, group);
                if let Some(parent) = parent.as_ref().filter(|parent| parent.is_truthy()) {
                    let parent = self.group(&identifier(&parent.to_string()))?;
                    self.graph.adopt(parent, group)?;
                }
            }
        }
        Ok(())
    }

    fn vars_so_far(&self, plugin: &Plugin, host: HostId) -> Result<NodeMap> {
        let name = self.graph.host_name(host);
        let folders = self.folders.iter().filter(|_| plugin.use_vars_plugins);
        let mut vars = Arc::unwrap_or_clone(self.flatten(&self.layers_from(name, folders)?));
        if let Some(facts) = plugin.facts.as_ref().and_then(|cache| cache.read(name)) {
            vars.update(&NodeMap::from_data(&facts));
        }
        vars.set("inventory_hostname", Node::data(name.clone()));
        vars.set("inventory_hostname_short", Node::data(short_name(name)));
        vars.set("group_names", Node::data(self.group_names(name)));
        if plugin.use_extra_vars {
            vars.update(&self.extra_vars);
        }
        Ok(vars)
    }

    pub(super) fn read_plugin(&self, options: &NodeMap) -> Result<Plugin> {
        let map = |name| options.get(name).map(|node| node.expect_map(&format!("`{name}`")));
        let entries = options.get("keyed_groups").map(|node| node.expect_list("`keyed_groups`"));
        let leading_separator = flag(options, "leading_separator", true)?;
        let keyed = |entry| self.read_keyed(entry, leading_separator);
        let entries = entries.transpose()?.unwrap_or_default();
        Ok(Plugin {
            strict: flag(options, "strict", false)?,
            use_vars_plugins: flag(options, "use_vars_plugins", false)?,
            use_extra_vars: flag(
                options,
                "use_extra_vars",
                self.settings.inventory_use_extra_vars,
            )?,
            facts: None,
            compose: map("compose").transpose()?.unwrap_or_default(),
            groups: map("groups").transpose()?.unwrap_or_default(),
            keyed_groups: entries.iter().map(keyed).collect::<Result<_>>()?,
        })
    }

    fn read_keyed(&self, entry: &Node, leading_separator: bool) -> Result<Keyed> {
        let options = entry.expect_map("an entry of `keyed_groups`")?;
        self.warn_about_unknown(&options, KEYED_OPTIONS);
        let given = |name| options.get(name).filter(|node| !node.is_null());
        let text = |name| given(name).map(|node| node.unrendered().to_string());
        if given("default_value").and(given("trailing_separator")).is_some() {
            let message = "`default_value` and `trailing_separator` cannot be used together";
            return Err(Diagnostic::syntax(message, &entry.span));
        }
        let separator = text("separator").unwrap_or_else(|| "_".into());
        let prefix = text("prefix").unwrap_or_default();
        let no_key =
            || Diagnostic::syntax("this entry of `keyed_groups` has no `key`", &entry.span);
        Ok(Keyed {
            key: given("key").ok_or_else(no_key)?.clone(),
            start: if prefix.is_empty() && !leading_separator {
                prefix
            } else {
                prefix + &separator
            },
            separator,
            parent: given("parent_group").cloned(),
            default: text("default_value"),
            trailing_separator: flag(&options, "trailing_separator", true)?,
        })
    }

    pub(super) fn warn_about_unknown(&self, options: &NodeMap, known: &str) {
        for (key, _) in options.entries() {
            let name = key.unrendered().to_string();
            if !known.split(' ').any(|option| option == name) {
                let warning = Diagnostic::syntax(format!("`{name}` has no effect here"), &key.span);
                self.files.warnings().warn(warning.suggest(&name, known.split(' ')));
            }
        }
    }
}

fn flag(options: &NodeMap, name: &str, default: bool) -> Result<bool> {
    let Some(node) = options.get(name).filter(|node| !node.is_null()) else { return Ok(default) };
    node.unrendered().to_flag().ok_or_else(|| node.mismatch(&format!("`{name}`"), "a boolean"))
}

impl Plugin {
    /// An expression that fails for a host is passed over, unless `strict` is set.
    fn tolerate<T>(&self, result: Result<T>) -> Result<Option<T>> {
        if self.strict { result.map(Some) } else { Ok(result.ok()) }
    }
}

impl Keyed {
    /// The groups that a key stands for, without their prefix.
    fn names(&self, key: &Value, strict: bool) -> Result<Vec<String>> {
        let is_blank = |value: &Value| value.is_null() || value.as_str() == Some("");
        let text = |value: &Value| match &self.default {
            Some(default) if is_blank(value) => default.clone(),
            _ => value.to_string(),
        };
        let pair = |(name, value): (&Value, &Value)| match is_blank(value) {
            true if !self.trailing_separator => name.to_string(),
            _ => format!("{name}{}{}", self.separator, text(value)),
        };
        let error = |message: String| Diagnostic::invalid(message).at(&self.key.span);
        match key {
            _ if is_blank(key) && self.default.is_none() && strict => {
                Err(error("the key is empty".into()).hint("give a `default_value`"))
            }
            _ if is_blank(key) => Ok(self.default.iter().cloned().collect()),
            Value::Str(_) => Ok(vec![text(key)]),
            Value::List(items) => Ok(items.iter().map(text).collect()),
            Value::Map(map) => Ok(map.iter().map(pair).collect()),
            _ => Err(error(format!("a group cannot be named after {}", key.describe()))
                .hint("add `| string` to the key")),
        }
    }
}
