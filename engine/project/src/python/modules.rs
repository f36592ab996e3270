//! Finding a module where Ansible would, and telling how it is to be run.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use converge_contract::Declaration;
use converge_contract::registry;
use converge_lang::template::PluginKind;
use converge_lang::{Diagnostic, NodeMap, Result};
use converge_python::{JSON_PLACEHOLDER, PythonModule, Style};

use super::ActionPlugin;
use super::bundles::pack;
use super::places::{Own, files_in};
use super::routing::{CORE, Route};
use super::{Python, unsupported};
use crate::playbook::{Frame, ModuleCall, core_name, split_full_name};

/// ansible-core's modules that work without their action plugins.
const SELF_SUFFICIENT: [&str; 4] = ["command", "dnf", "service", "uri"];
const COMMON_PLACEHOLDER: &str = "#<<INCLUDE_ANSIBLE_MODULE_COMMON>>";

/// What a task runs that is not native.
#[derive(Clone)]
pub enum PythonTask {
    Module(Arc<PythonModule>),
    Action(ActionPlugin),
}

/// A module that an action plugin calls.
pub enum Callee {
    Native(&'static Declaration),
    Python(Arc<PythonModule>),
}

impl PythonTask {
    /// In full, once redirections are followed.
    pub fn name(&self) -> &str {
        match self {
            Self::Module(module) => &module.name,
            Self::Action(plugin) => &plugin.name,
        }
    }
}

impl fmt::Display for PythonTask {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let kind = if matches!(self, Self::Module(_)) { "module" } else { "action" };
        write!(out, "{kind} {}", self.name())
    }
}

/// A module's files.
struct Found {
    name: String,
    /// `None` for the project's own.
    route: Option<Route>,
    files: Own,
}

impl Python<'_> {
    /// The Python module that a task is to run, or `None` for the native one. `arguments` are as
    /// far rendered as they can be.
    pub fn module_for(
        self,
        call: &ModuleCall,
        arguments: &NodeMap,
        frame: &Frame,
    ) -> Result<Option<PythonTask>> {
        let Some(native) = call.module else { return self.module(&call.name, frame).map(Some) };
        if self.is_forced(native) {
            return self.module(native.full_name(), frame).map(Some);
        }
        let lacked = native.signature.lacked(arguments);
        let Some(first) = lacked.first().filter(|_| !self.settings.native_only) else {
            return Ok(None);
        };
        let Ok(found) = self.find(native.full_name(), frame) else { return Ok(None) };
        let Some(module) =
            self.documents(&found, &lacked).then(|| self.load_task(found).ok()).flatten()
        else {
            return Ok(None);
        };
        let warning = format!(
            "the native `{}` lacks `{first}`, so `{}` runs with Python",
            native.short_name(),
            module.name()
        );
        self.files.warnings().warn(Diagnostic::invalid(warning).at(&call.span));
        Ok(Some(module))
    }

    /// Whether `--python-modules` names it.
    pub fn is_forced(self, native: &Declaration) -> bool {
        self.settings
            .python_modules
            .iter()
            .any(|name| native.spellings().any(|spelling| spelling == *name))
    }

    /// The full name that a module's name leads to.
    pub fn module_name(self, name: &str, frame: &Frame) -> Option<String> {
        self.find_task(name, frame).ok().map(|found| found.name)
    }

    /// For an action plugin's call, which no action plugin comes between.
    pub fn callee(self, name: &str, arguments: &NodeMap, frame: &Frame) -> Result<Callee> {
        let is_own = !name.starts_with(CORE) && self.own(core_name(name)).module.is_some();
        let fits = |native: &&Declaration| {
            !is_own && !self.is_forced(native) && native.signature.lacked(arguments).is_empty()
        };
        if let Some(native) = registry::find(name).filter(fits) {
            return Ok(Callee::Native(native));
        }
        let mut found = self.find(name, frame)?;
        if found.route.is_none() && !is_own {
            found = self.find(&format!("{CORE}.{}", core_name(name)), frame)?;
        }
        self.load(found).map(Callee::Python)
    }

    fn module(self, name: &str, frame: &Frame) -> Result<PythonTask> {
        self.check_allowed(&format!("the module `{name}`"))?;
        self.load_task(self.find_task(name, frame)?)
    }

    /// A name may be redirected as a module and, elsewhere, as an action. For a task the action wins,
    /// unless the module names one of its own.
    fn find_task(self, name: &str, frame: &Frame) -> Result<Found> {
        let found = self.find(name, frame)?;
        let is_final = found.route.as_ref().is_none_or(|route| {
            found.name == name
                || self
                    .runtime(route, &["plugin_routing", "modules", &route.name, "action_plugin"])
                    .is_some()
        });
        if is_final || split_full_name(core_name(name)).is_none() {
            return Ok(found);
        }
        let action = self.route(PluginKind::Action, name).map(files_of).ok();
        Ok(action.filter(|action| action.files.action.is_some()).unwrap_or(found))
    }

    fn load_task(self, found: Found) -> Result<PythonTask> {
        let Some((plugin, file)) = self.action_of(&found) else {
            return self.load(found).map(PythonTask::Module);
        };
        self.core(&format!("the action plugin `{plugin}`"))?;
        let text = file.and_then(|file| std::fs::read_to_string(file).ok()).unwrap_or_default();
        let code = || text.lines().filter_map(|line| line.split('#').next());
        let knows_check_mode =
            code().any(|line| line.contains(".check_mode") || line.contains("ansible_check_mode"));
        let takes_words =
            code().any(|line| line.contains("supports_raw_params") && line.contains("True"));
        Ok(PythonTask::Action(ActionPlugin {
            name: found.name,
            plugin,
            knows_check_mode,
            takes_words,
        }))
    }

    /// The plugin's name and file. A collection's `runtime.yml` may give many modules the same.
    fn action_of(self, found: &Found) -> Option<(String, Option<PathBuf>)> {
        let own = found.files.action.clone().map(|file| (found.name.clone(), Some(file)));
        let Some(route) = &found.route else { return own };
        if route.collection == CORE {
            return own.filter(|_| !SELF_SUFFICIENT.contains(&&*route.name));
        }
        let routed = |kind, key| self.runtime(route, &["plugin_routing", kind, &route.name, key]);
        let Some(named) = routed("modules", "action_plugin").or(routed("action", "redirect"))
        else {
            return own;
        };
        let named = named.unrendered().to_string();
        let route = self.route(PluginKind::Action, &named).ok();
        Some((named, route.and_then(|route| files_of(route).files.action)))
    }

    fn find(self, name: &str, frame: &Frame) -> Result<Found> {
        let short = core_name(name);
        let is_short = split_full_name(short).is_none();
        let listed = if is_short && name == short { frame.collections() } else { Vec::new() };
        if is_short && !name.starts_with(CORE) && self.has_own(short) {
            return Ok(Found {
                name: format!("ansible.legacy.{short}"),
                route: None,
                files: self.own(short),
            });
        }
        let mut first_error = None;
        for full_name in
            listed.iter().map(|collection| format!("{collection}.{short}")).chain([name.to_owned()])
        {
            match self.route(PluginKind::Module, &full_name).map(files_of) {
                Ok(found) if found.files.module.is_some() || found.files.action.is_some() => {
                    return Ok(found);
                }
                Ok(_) => {}
                Err(error) => _ = first_error.get_or_insert(error),
            }
        }
        Err(first_error.unwrap_or_else(|| {
            unsupported(format!("the module `{name}` is not installed"))
                .hint("a newer or older release of its collection may have it")
        }))
    }

    /// A misspelt parameter should get our own error, and not start Python.
    fn documents(self, found: &Found, params: &[&str]) -> bool {
        let fragments =
            found.route.iter().flat_map(|route| files_in(&route.plugins("doc_fragments")));
        let texts: Vec<_> = found
            .files
            .module
            .clone()
            .into_iter()
            .chain(fragments)
            .filter_map(|file| std::fs::read_to_string(file).ok())
            .collect();
        let names = |line: &str, param: &str| {
            let is_alias = line.contains("aliases")
                && line.split([' ', ',', '[', ']', '"', '\'']).any(|word| word == param);
            is_alias || line.trim().strip_suffix(':') == Some(param)
        };
        params
            .iter()
            .all(|param| texts.iter().flat_map(|text| text.lines()).any(|line| names(line, param)))
    }

    fn load(self, found: Found) -> Result<Arc<PythonModule>> {
        let missing =
            || unsupported(format!("`{}` is an action plugin, and no module", found.name));
        let file = found.files.module.as_ref().ok_or_else(missing)?;
        if let Some(known) = self.state().modules.lock().get(file) {
            return Ok(known.clone());
        }
        let source = self.files.read(file)?;
        let text = String::from_utf8_lossy(&source);
        if file.extension().is_some_and(|end| end == "ps1")
            || file.with_extension("ps1").exists() && !imports_utils(&text)
        {
            return Err(unsupported(format!(
                "`{}` is for Windows, and converge's hosts are Linux",
                found.name
            )));
        }
        let module = Arc::new(self.prepare(&found, &source)?);
        self.state().modules.lock().insert(file.clone(), module.clone());
        Ok(module)
    }

    fn prepare(self, found: &Found, source: &[u8]) -> Result<PythonModule> {
        let text = String::from_utf8_lossy(source);
        let is_binary = source.iter().take(1024).any(|byte| *byte == 0);
        let style = match () {
            () if is_binary => Style::JsonFile,
            () if imports_utils(&text) => Style::Python,
            () if text.contains(JSON_PLACEHOLDER) => Style::Placeholder,
            () if text.contains("WANT_JSON") => Style::JsonFile,
            () => Style::Words,
        };
        let line = text.strip_prefix("#!").and_then(|rest| rest.lines().next());
        if line.is_none() && !is_binary && style != Style::Python {
            return Err(unsupported(format!(
                "`{}` has no `#!` line, so nothing can run it",
                found.name
            ))
            .hint("it may be only the documentation of an action plugin"));
        }
        let (mut bundles, mut source) = (Vec::new(), source.to_vec());
        if style == Style::Python {
            let collection =
                found.route.as_ref().map(|route| &*route.collection).filter(|name| *name != CORE);
            bundles =
                self.libraries(&source, collection, &format!("the module `{}`", found.name))?;
            source =
                text.replace(COMMON_PLACEHOLDER, "from ansible.module_utils.basic import *").into();
        }
        let path = place(found, style);
        bundles.push(pack(&[(PathBuf::from(&path), source)])?);
        Ok(PythonModule {
            name: found.name.clone(),
            style,
            path,
            interpreter: line.unwrap_or_default().split_whitespace().map(String::from).collect(),
            knows_check_mode: style == Style::Python || text.contains("_ansible_check_mode"),
            bundles,
        })
    }
}

fn files_of(route: Route) -> Found {
    let file = |plural| {
        let stem = route.plugins(plural).join(route.name.replace('.', "/")).into_os_string();
        let with = |end: &&str| {
            Some(PathBuf::from([&*stem.to_string_lossy(), end].concat()))
                .filter(|path| Path::is_file(path))
        };
        [".py", "", ".sh", ".ps1"].iter().find_map(with)
    };
    let files = Own { module: file("modules"), action: file("action") };
    Found { name: route.full_name(), route: Some(route), files }
}

fn imports_utils(source: &str) -> bool {
    let imports = |line: &str| {
        let (Some("from" | "import"), Some(package)) =
            (line.split_whitespace().next(), line.split_whitespace().nth(1))
        else {
            return false;
        };
        package.starts_with(['.', 'a']) && line.contains("module_utils")
    };
    source.contains(COMMON_PLACEHOLDER) || source.lines().any(imports)
}

/// Its place decides what its relative imports mean.
fn place(found: &Found, style: Style) -> String {
    let stem = match &found.route {
        None => found.name.replace('.', "/"),
        Some(route) if route.collection == CORE => format!("ansible/modules/{}", route.name),
        Some(route) => {
            format!("ansible_collections.{}.plugins.modules.{}", route.collection, route.name)
                .replace('.', "/")
        }
    };
    if style == Style::Python { stem + ".py" } else { stem }
}
