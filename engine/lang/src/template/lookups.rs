//! The door through which templates reach files, commands and the environment.

use std::path::Path;
use std::sync::Arc;

use super::Templar;
use crate::library::Arguments;
use crate::{Diagnostic, Kind, Map, Result, SourceFile, Value};

/// One use of `lookup()`, `query()` or `with_NAME`. `wantlist` and `errors` are not among the options.
#[derive(Clone, Debug)]
pub struct LookupCall {
    /// As written, so perhaps with a collection's name in front.
    pub name: String,
    pub terms: Vec<Value>,
    pub options: Map,
    /// Whether this is a `with_NAME` loop.
    pub from_loop: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PluginKind {
    Module,
    Filter,
    Test,
    Lookup,
    Inventory,
    Action,
    Callback,
    Vars,
}

impl std::fmt::Display for PluginKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// Everything outside the variables that a template may read. Calls may block.
pub trait Lookups: Send + Sync {
    fn lookup(&self, call: LookupCall, templar: &Templar) -> Result<Vec<Value>>;

    /// Fails if there is no such lookup, which `errors='ignore'` must not hide.
    fn check_name(&self, _name: &str) -> Result<()> {
        Ok(())
    }

    /// Whether [`Lookups::apply`] may know a filter or test that is not built in.
    fn may_apply(&self, _kind: PluginKind, _name: &str) -> bool {
        false
    }

    /// Whether the user's own plugin takes the place of the built-in one of this name.
    fn replaces(&self, _kind: PluginKind, _name: &str) -> bool {
        false
    }

    /// Calls such a filter or test. `None` if there turns out to be none.
    fn apply(
        &self,
        _kind: PluginKind,
        _name: &str,
        _input: Value,
        _arguments: Arguments,
    ) -> Result<Option<Value>> {
        Ok(None)
    }

    /// Whether Salt's function or module of this name can be used. If there is no such thing, the
    /// error is of the kind `Undefined`.
    fn check_function(&self, _name: &str) -> Result<()> {
        Ok(())
    }

    /// A variable that has another value in a `file` that was imported without context.
    fn import_variable(&self, _file: &Path, _name: &str) -> Option<Value> {
        None
    }

    /// The file for an `include`, `import` or `extends` in the template file `near`.
    fn find_template(&self, name: &str, near: Option<&Path>) -> Result<Option<Arc<SourceFile>>>;
}

/// For places where templates have nothing but their variables.
pub struct NoLookups;

impl Lookups for NoLookups {
    fn lookup(&self, call: LookupCall, _: &Templar) -> Result<Vec<Value>> {
        Err(Diagnostic::new(
            Kind::NotFound,
            format!("the lookup `{}` cannot be used here", call.name),
        ))
    }

    fn find_template(&self, _: &str, _: Option<&Path>) -> Result<Option<Arc<SourceFile>>> {
        Ok(None)
    }
}
