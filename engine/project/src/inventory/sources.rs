//! Reading each source in the format that fits it.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use converge_lang::regex::{Flags, Regex};
use converge_lang::template::Engine;
use converge_lang::{Diagnostic, Kind, Node, NodeMap, Result, SourceFile, yaml};

use super::Inventory;
use super::formats::{self, Statement};
use super::graph::Host;
use crate::files::vars;
use crate::paths;

fn is_host_list(source: &str) -> bool {
    source.contains(',') && !Path::new(source).exists()
}

/// A list of hosts as it is, and anything else as an absolute path.
pub fn resolve(source: &str) -> String {
    if is_host_list(source) {
        return source.to_owned();
    }
    paths::from_argument(source).to_string_lossy().into_owned()
}

/// The variables that say where a host was first named.
pub fn origin(source: Option<&str>, folder: Option<&Path>) -> Arc<NodeMap> {
    let mut vars = NodeMap::new();
    vars.set("inventory_file", Node::data(source));
    vars.set("inventory_dir", Node::data(folder.and_then(Path::to_str)));
    Arc::new(vars)
}

/// What a file turned out to hold.
enum Content {
    Statements(Vec<Statement>),
    /// The options of an inventory plugin.
    Plugin(Arc<NodeMap>),
}

impl Inventory {
    pub(super) fn read_sources(&mut self, engine: &Arc<Engine>) -> Result<(), Vec<Diagnostic>> {
        let (mut errors, mut any_read) = (Vec::new(), false);
        for source in self.sources.clone() {
            match self.read_source(&source, engine) {
                Ok(was_read) => any_read |= was_read,
                Err(error) => errors.push(error),
            }
        }
        if !errors.is_empty() {
            return Err(errors);
        }
        (0..self.graph.groups.len()).try_for_each(|group| self.graph.settle_group(group))?;
        for host in 0..self.graph.hosts.len() {
            self.graph.settle_host(host);
        }
        let nothing = Diagnostic::invalid("no inventory was read, so there is only `localhost`");
        if !any_read && self.settings.inventory_unparsed_is_failed {
            return Err(nothing.into());
        } else if !any_read && self.settings.inventory_unparsed_warning {
            self.files.warnings().warn(nothing);
        }
        Ok(())
    }

    /// Returns whether there was anything to read.
    fn read_source(&mut self, source: &str, engine: &Arc<Engine>) -> Result<bool> {
        if is_host_list(source) {
            let statements = formats::host_list(source, self.is_enabled("advanced_host_list"))?;
            // Ansible gives this word, which keeps `{{ inventory_dir }}/x` from meaning `/x`.
            let origin = origin(Some(source), Some(Path::new("None")));
            return self.apply(statements, &origin).map(|()| true);
        }
        let path = Path::new(source);
        let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
        self.folders.retain(|known| known != folder);
        self.folders.push(folder.to_owned());
        if folder.join("vars_plugins").is_dir() {
            crate::python::Python::new(&self.files, &self.settings).add_home(folder);
        }
        if !path.exists() {
            let message = format!("the inventory `{source}` does not exist");
            let hint = "for a single host, end its name with a comma";
            self.pass_over(Diagnostic::new(Kind::NotFound, message).hint(hint))?;
            return Ok(false);
        }
        let mut any_read = false;
        for file in self.files_of(path)? {
            match self.read_file(&file) {
                Ok(Content::Plugin(options)) => self.run_plugin(&options, &file, engine)?,
                Ok(Content::Statements(statements)) => {
                    if self.files.is_encrypted(&file).unwrap_or(false) {
                        for statement in &statements {
                            Statement::hide_variables(statement);
                        }
                    }
                    self.apply(statements, &origin(file.to_str(), file.parent()))?;
                }
                Err(_) if self.offer_to_plugins(&file)? => {}
                // A folder may hold files that were never meant as inventories.
                Err(error) if file != path => {
                    self.pass_over(error.hint(format!("`{}` is left out", file.display())))?;
                    continue;
                }
                Err(error) => return Err(error),
            }
            any_read = true;
        }
        Ok(any_read)
    }

    fn pass_over(&self, problem: Diagnostic) -> Result<()> {
        if self.settings.inventory_any_unparsed_is_failed {
            return Err(problem);
        }
        self.files.warnings().warn(problem);
        Ok(())
    }

    fn files_of(&self, path: &Path) -> Result<Vec<PathBuf>> {
        let patterns = self.settings.inventory_ignore_patterns.iter();
        let patterns: Vec<_> =
            patterns.map(|text| Regex::new(text, Flags::default())).collect::<Result<_>>()?;
        vars::walk(path.to_owned(), &|name, _| {
            !name.starts_with('.')
                && !["group_vars", "host_vars", "vars_plugins"].contains(&name)
                && !self.settings.inventory_ignore_extensions.iter().any(|end| name.ends_with(end))
                && !patterns.iter().any(|pattern| pattern.is_found(name).unwrap_or(false))
        })
    }

    fn is_enabled(&self, format: &str) -> bool {
        let mut enabled = self.settings.inventory_plugins.iter();
        enabled.any(|name| name.trim_start_matches("ansible.builtin.") == format)
    }

    /// Tries YAML and then INI. If neither fits, the error is that of the likelier one.
    fn read_file(&self, path: &Path) -> Result<Content> {
        let extension = path.extension().map(|extension| extension.to_string_lossy());
        if self.is_enabled("script") && is_script(path) {
            return formats::script(path).map(Content::Statements);
        }
        let file = self.files.source(path)?;
        if self.is_enabled("toml") && extension.as_deref() == Some("toml") {
            return formats::toml(&file, self.files.warnings()).map(Content::Statements);
        }
        let may_be_yaml =
            extension.as_deref().is_none_or(|e| ["yml", "yaml", "json", "config"].contains(&e));
        let as_yaml = may_be_yaml.then(|| self.read_yaml(&file));
        if let Some(Ok(content)) = as_yaml {
            return Ok(content);
        }
        let as_ini = match self.is_enabled("ini") {
            true => formats::ini(&file, &|group| self.graph.groups.contains_key(group)),
            false => Err(not_enabled("ini", path)),
        };
        let error = match (as_ini, as_yaml) {
            (Ok(statements), _) => return Ok(Content::Statements(statements)),
            (_, Some(Err(error))) if extension.is_some() || looks_like_yaml(file.text()) => error,
            (Err(error), _) => error,
        };
        Err(match file.text().starts_with("#!") {
            true => error.hint("if this is an inventory script, make it executable"),
            false => error,
        })
    }

    fn read_yaml(&self, file: &Arc<SourceFile>) -> Result<Content> {
        let top = yaml::parse(file, self.files.warnings())?.expect_map("an inventory")?;
        if top.get("plugin").is_some_and(|plugin| plugin.as_str().is_some()) {
            return Ok(Content::Plugin(top));
        }
        if !self.is_enabled("yaml") {
            return Err(not_enabled("yaml", file.path()));
        }
        formats::yaml(&top, self.files.warnings()).map(Content::Statements)
    }

    pub(super) fn apply(
        &mut self,
        statements: Vec<Statement>,
        origin: &Arc<NodeMap>,
    ) -> Result<()> {
        for statement in statements {
            match statement {
                Statement::Group { name, vars, span } => {
                    let group = self.group(&name).map_err(|error| error.at(&span))?;
                    self.graph.set_group_vars(group, &vars)?;
                }
                Statement::Child { parent, child, span } => {
                    let (parent, child) = (self.group(&parent)?, self.group(&child)?);
                    self.graph.adopt(parent, child).map_err(|error| error.at(&span))?;
                }
                Statement::Hosts { names, port, group, vars } => {
                    let group = self.group(&group)?;
                    let port = port.map(|port| (Node::data("ansible_port"), Node::data(port)));
                    let first = Arc::new(NodeMap::from_iter(port));
                    let new =
                        || Host { origin: origin.clone(), vars: first.clone(), ..Host::default() };
                    for name in names {
                        let host = self.graph.host(&name, new);
                        self.graph.join(host, group);
                        self.graph.set_host_vars(host, &vars);
                    }
                }
            }
        }
        Ok(())
    }
}

/// Inventories that are executable by accident are common, and must not be handed to a shell.
pub(crate) fn is_script(path: &Path) -> bool {
    let mut start = [0; 4];
    // Reading a pipe would use up its first bytes, so the mode is looked at first.
    let mut read = || std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start));
    paths::is_executable(path)
        && read().is_ok()
        && (start.starts_with(b"#!") || &start == b"\x7fELF")
}

fn looks_like_yaml(text: &str) -> bool {
    text.lines().any(|line| line.trim_end().ends_with(':') || line.starts_with("---"))
        && !text.lines().any(|line| line.starts_with('['))
}

fn not_enabled(format: &str, path: &Path) -> Diagnostic {
    let path = path.display();
    Diagnostic::invalid(format!("cannot read `{path}`: `enable_plugins` leaves out `{format}`"))
}
