//! What a module's name stands for: one of ours, one for Python, or nothing at all.

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use converge_contract::{Declaration, registry};
use converge_lang::diagnostic::nearest;
use converge_lang::{Diagnostic, Result, Span};

use super::collections::split_full_name;
use super::{Frame, Project};

/// The names that ansible-core 2.21 resolves without a collection, one a line.
static SHORT_NAMES: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("short_module_names.txt").lines().collect());

/// The actions that the loader and the runner handle themselves.
pub(super) const BUILT_IN: [&str; 6] =
    ["meta", "include", "include_tasks", "import_tasks", "include_role", "import_role"];

/// The name without `ansible.builtin.` or `ansible.legacy.`.
pub(crate) fn core_name(name: &str) -> &str {
    ["ansible.builtin.", "ansible.legacy."]
        .iter()
        .find_map(|p| name.strip_prefix(p))
        .unwrap_or(name)
}

impl Project {
    /// `None` for a module that may exist and is not native. It is looked for when it is reached.
    pub fn find_module(
        &self,
        name: &str,
        span: &Span,
        frame: &Frame,
    ) -> Result<Option<&'static Declaration>> {
        self.python().add_playbook_folder(frame.playbook_dir());
        let short = core_name(name);
        if split_full_name(short).is_some() {
            return match registry::find(name) {
                None if self.is_misspelt(name, frame) => Err(unknown(name, span)),
                native => Ok(native),
            };
        }
        if !name.starts_with("ansible.builtin.") && self.python().has_own(short) {
            return Ok(None);
        }
        let collections = if name == short { frame.collections() } else { Vec::new() };
        for collection in &collections {
            let full = format!("{collection}.{short}");
            if registry::find(&full).is_some() || self.collection_has(&full, frame) == Some(true) {
                return Ok(registry::find(&full));
            }
        }
        let could_be_in = |collection: &String| {
            !collection.starts_with("ansible.")
                && !self.is_misspelt(&format!("{collection}.{short}"), frame)
        };
        match registry::find(name) {
            None if !SHORT_NAMES.contains(short) && !collections.iter().any(could_be_in) => {
                Err(unknown(name, span))
            }
            native => Ok(native),
        }
    }

    /// Without the collection to look in, only a near miss of one of our names is surely wrong.
    fn is_misspelt(&self, full_name: &str, frame: &Frame) -> bool {
        if let Some(is_there) = self.collection_has(full_name, frame) {
            return !is_there;
        }
        let short = full_name.rsplit('.').next().unwrap_or(full_name);
        let is_near = |ours: &str| strsim::osa_distance(ours, full_name) == 1;
        !SHORT_NAMES.contains(short) && registry::names().any(is_near)
    }

    /// `None` if the collection is not installed.
    fn collection_has(&self, full_name: &str, frame: &Frame) -> Option<bool> {
        let (collection, name) = split_full_name(full_name)?;
        let folder = self.collection_folder(collection, frame.playbook_dir())?;
        let is_routed = || {
            let runtime = self.files.yaml(&folder.join("meta/runtime.yml")).ok()?;
            let routing = runtime.as_map()?.get("plugin_routing")?.as_map()?;
            Some(["modules", "action"].iter().any(|kind| {
                routing
                    .get(kind)
                    .and_then(|names| names.as_map())
                    .is_some_and(|names| names.contains(name))
            }))
        };
        let stem = name.replace('.', "/");
        let has_file = ["modules", "action"]
            .iter()
            .any(|kind| has_plugin(&folder.join("plugins").join(kind), &stem));
        Some(has_file || is_routed().unwrap_or(false))
    }
}

fn has_plugin(folder: &Path, stem: &str) -> bool {
    ["", ".py", ".ps1", ".sh"].iter().any(|ending| folder.join(format!("{stem}{ending}")).is_file())
}

fn unknown(name: &str, span: &Span) -> Diagnostic {
    let short = name.rsplit('.').next().unwrap_or(name);
    let ours = registry::names().filter(|name| !name.contains('.')).chain(BUILT_IN);
    let error = Diagnostic::syntax(format!("there is no module named `{name}`"), span);
    match nearest(short, ours) {
        close if close.is_empty() && registry::find(short).is_some() => {
            error.hint(format!("did you mean `{short}`?"))
        }
        close if close.is_empty() => error.suggest(short, SHORT_NAMES.iter()),
        close => error.suggest(short, close),
    }
}
