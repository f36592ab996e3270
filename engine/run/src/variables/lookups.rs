//! Lookups that run a program or use the network may change a host, which look-ahead must know.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use converge_host::ahead::Changes;
use converge_lang::library::Arguments;
use converge_lang::template::{LookupCall, Lookups, PluginKind, Templar};
use converge_lang::{Diagnostic, Result, SourceFile, Value};
use converge_project::lookups::{self, ControllerLookups};
use parking_lot::Mutex;

pub(super) struct WatchedLookups {
    pub lookups: ControllerLookups,
    /// `None` in a rehearsal, which may make no such lookup.
    pub changes: Option<Arc<Changes>>,
    /// The Python plugins that have been called, such as `filter shout`.
    pub python: Mutex<BTreeSet<String>>,
}

impl Lookups for WatchedLookups {
    fn lookup(&self, call: LookupCall, templar: &Templar) -> Result<Vec<Value>> {
        let _change = match (lookups::has_side_effects(&call.name), &self.changes) {
            (false, _) => None,
            (true, Some(changes)) => Some(changes.begin()),
            (true, None) => return Err(too_early()),
        };
        let python =
            lookups::check_name(&call.name).is_err().then(|| format!("lookup {}", call.name));
        self.lookups.lookup(call, templar).inspect(|_| self.python.lock().extend(python))
    }

    fn may_apply(&self, kind: PluginKind, name: &str) -> bool {
        self.lookups.may_apply(kind, name)
    }

    /// Nobody knows what a plugin does, so it counts as a lookup with side effects.
    fn apply(
        &self,
        kind: PluginKind,
        name: &str,
        input: Value,
        arguments: Arguments,
    ) -> Result<Option<Value>> {
        let _change = self.changes.as_ref().ok_or_else(too_early)?.begin();
        let result = self.lookups.apply(kind, name, input, arguments)?;
        self.python.lock().extend(result.as_ref().map(|_| format!("{kind} {name}")));
        Ok(result)
    }

    fn check_name(&self, name: &str) -> Result<()> {
        self.lookups.check_name(name)
    }

    fn find_template(&self, name: &str, near: Option<&Path>) -> Result<Option<Arc<SourceFile>>> {
        self.lookups.find_template(name, near)
    }
}

fn too_early() -> Diagnostic {
    Diagnostic::invalid("the plugin must wait for its task")
}
