//! Lookups that run a program or use the network may change a host, which prefetch must know.
//! `resume` must know what any of them gave.

use std::path::Path;
use std::sync::Arc;

use converge_host::Changes;
use converge_lang::library::Arguments;
use converge_lang::template::{LookupCall, Lookups, PluginKind, Templar};
use converge_lang::{Diagnostic, Kind, Result, SourceFile, Value};
use converge_project::lookups::{self, ControllerLookups};

use super::Question;
use crate::resume::Footprint;
use crate::task::Provenance;

#[derive(Clone)]
pub(super) struct WatchedLookups {
    pub lookups: ControllerLookups,
    /// `None` while prefetching, which may make no such lookup.
    pub changes: Option<Arc<Changes>>,
    /// It is told what the task has read.
    pub footprint: Option<Arc<Footprint>>,
    pub provenance: Arc<Provenance>,
    /// Once this was answered as in a real run, a lookup may be one that a dry run is to leave out.
    pub lie: Option<Question>,
    /// Such a lookup is not made, and gives its terms.
    pub is_trial: bool,
}

impl Lookups for WatchedLookups {
    fn lookup(&self, call: LookupCall, templar: &Templar) -> Result<Vec<Value>> {
        let has_side_effects =
            lookups::has_side_effects(&call.name) || self.replaces(PluginKind::Lookup, &call.name);
        if has_side_effects && self.lie.as_ref().is_some_and(Question::was_asked) {
            let name = format!("the lookup `{}`", call.name);
            return Err(Diagnostic::new(Kind::Unknown, name));
        }
        let _change = match (has_side_effects, &self.changes) {
            (false, _) => None,
            (true, _) if self.is_trial => return Ok(call.terms),
            (true, Some(changes)) => Some(changes.begin()),
            (true, None) => return Err(too_early()),
        };
        let found = self.lookups.lookup(call.clone(), templar);
        let values = found.as_deref().unwrap_or_default();
        self.provenance.add_drawn(&call, values);
        if let Some(footprint) = &self.footprint {
            footprint.note_lookup(&call, values);
        }
        found
    }

    fn may_apply(&self, kind: PluginKind, name: &str) -> bool {
        self.lookups.may_apply(kind, name)
    }

    fn replaces(&self, kind: PluginKind, name: &str) -> bool {
        self.lookups.replaces(kind, name)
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
        self.lookups.apply(kind, name, input, arguments)
    }

    fn check_name(&self, name: &str) -> Result<()> {
        self.lookups.check_name(name)
    }

    fn find_template(&self, name: &str, near: Option<&Path>) -> Result<Option<Arc<SourceFile>>> {
        let found = self.lookups.find_template(name, near)?;
        if let Some((footprint, file)) = self.footprint.as_ref().zip(found.as_ref()) {
            footprint.note_found(name, file.path());
        }
        Ok(found)
    }
}

fn too_early() -> Diagnostic {
    Diagnostic::invalid("the plugin must wait for its task")
}
