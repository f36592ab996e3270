//! Tells a name that Python can supply from one that is missing, or a mistake.

use std::collections::HashMap;

use converge_lang::template::PluginKind;
use converge_lang::{Diagnostic, Span};

use super::Linter;

/// One use of something that is not native.
pub struct Use {
    pub kind: PluginKind,
    pub name: String,
    pub span: Span,
    /// Why it cannot run, if it cannot.
    pub error: Option<Diagnostic>,
}

impl Linter<'_> {
    /// Runs last, since any role may bring a plugin for all others.
    pub(super) fn sort_out_unknown_names(&mut self) {
        let mut verdicts = HashMap::new();
        for (kind, name, unknown) in std::mem::take(&mut self.found.unknown) {
            let ask = || self.project.python().has_plugin(kind, &name);
            let error = match verdicts.entry((kind, name.clone())).or_insert_with(ask) {
                Ok(true) => None,
                // Without the collection to look in, a near miss of one of our names is taken as a slip.
                Err(missing)
                    if unknown.hints.is_empty() || !missing.message.contains("collection") =>
                {
                    Some(missing.clone().at(&unknown.span))
                }
                _ => {
                    self.found.errors.push(unknown);
                    continue;
                }
            };
            self.found.uses.push(Use { kind, name, span: unknown.span.clone(), error });
        }
    }
}
