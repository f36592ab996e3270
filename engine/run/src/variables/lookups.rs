//! Lookups that run a program or use the network may change a host, which look-ahead must know.

use std::path::Path;
use std::sync::Arc;

use converge_host::ahead::Changes;
use converge_lang::template::{LookupCall, Lookups, Templar};
use converge_lang::{Diagnostic, Result, SourceFile, Value};
use converge_project::lookups::{self, ControllerLookups};

pub(super) struct WatchedLookups {
    pub lookups: ControllerLookups,
    /// `None` in a rehearsal, which may make no such lookup.
    pub changes: Option<Arc<Changes>>,
}

impl Lookups for WatchedLookups {
    fn lookup(&self, call: LookupCall, templar: &Templar) -> Result<Vec<Value>> {
        let _change = match (lookups::has_side_effects(&call.name), &self.changes) {
            (false, _) => None,
            (true, Some(changes)) => Some(changes.begin()),
            (true, None) => return Err(Diagnostic::invalid("the lookup must wait for its task")),
        };
        self.lookups.lookup(call, templar)
    }

    fn check_name(&self, name: &str) -> Result<()> {
        self.lookups.check_name(name)
    }

    fn find_template(&self, name: &str, near: Option<&Path>) -> Result<Option<Arc<SourceFile>>> {
        self.lookups.find_template(name, near)
    }
}
