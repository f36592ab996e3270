//! Finds what would stop a playbook, without a host.
//!
//! `plays` follows what the playbook surely reaches. `sweep` then reads the remaining files of each
//! role, since any of them may be behind a templated path.

mod calls;
mod discovery;
mod handlers;
mod keywords;
mod known;
mod plays;
mod plugins;
mod sweep;
mod templates;
mod variables;

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use converge_lang::template::{FileOptions, PluginKind};
use converge_lang::{Diagnostic, Result, SourceFile, Span};
pub use discovery::{is_playbook, playbooks_in};
use indexmap::IndexMap;
pub use plugins::Use;

use crate::playbook::{Frame, Project};

/// Warnings go to the project's channel.
#[derive(Default)]
pub struct Report {
    pub errors: Vec<Diagnostic>,
    /// Each use of a module or plugin that needs Python.
    pub uses: Vec<Use>,
    /// The encrypted files and inventory scripts that were passed over.
    pub unread: Vec<PathBuf>,
    pub tasks: usize,
}

/// Checks playbooks and role folders, and the variables of these inventory sources.
pub fn check(project: &Project, targets: &[String], inventories: &[String]) -> Report {
    let mut linter = Linter { project, found: Found::default(), seen: Seen::default() };
    linter.settings();
    for target in targets {
        match Path::new(target).is_dir() {
            true => linter.role_folder(target),
            false => linter.playbook(target),
        }
    }
    linter.sweep();
    let mut unread = linter.inventories(inventories);
    linter.variables(&project.extra_vars);
    linter.sort_out_unknown_names();
    unread.extend(project.files.unread());
    let Found { mut errors, mut uses, .. } = linter.found;
    let mut seen = HashSet::new();
    errors.retain(|error| seen.insert(error.to_string()));
    errors.sort_by_cached_key(|error| reading_order(&error.span));
    uses.retain(|used| seen.insert(format!("{} {}", used.name, used.span)));
    uses.sort_by_cached_key(|used| reading_order(&used.span));
    Report { errors, uses, unread, tasks: linter.seen.tasks.len() }
}

struct Linter<'a> {
    project: &'a Project,
    found: Found,
    seen: Seen,
}

#[derive(Default)]
struct Found {
    errors: Vec<Diagnostic>,
    uses: Vec<Use>,
    /// Errors, unless a plugin of that name turns up.
    unknown: Vec<(PluginKind, String, Diagnostic)>,
    /// Of the current play.
    notifications: handlers::Notifications,
    /// Of the plays before it.
    earlier_notifications: handlers::Notifications,
}

#[derive(Default)]
struct Seen {
    tasks: HashSet<Place>,
    keywords: HashSet<Place>,
    files: HashSet<PathBuf>,
    /// The includes that the current play has followed.
    includes: HashSet<String>,
    /// The folders of the roles and playbooks, each with a frame to load its files in.
    folders: IndexMap<PathBuf, Arc<Frame>>,
    /// The playbooks' `tasks` and `templates` folders that a templated path may lead into.
    open_folders: HashSet<PathBuf>,
    /// The unusual delimiters of the tasks whose template is not known.
    delimiters: HashSet<FileOptions>,
}

/// A range in one of the files that the project keeps in memory. Quick to hash.
type Place = (Option<*const SourceFile>, Range<usize>);

fn place(span: &Span) -> Place {
    (span.file().map(Arc::as_ptr), span.range())
}

fn reading_order(span: &Span) -> (Option<PathBuf>, usize) {
    (span.file().map(|file| file.path().to_owned()), span.range().start)
}

impl Linter<'_> {
    /// Notes an error, so that the caller can go on without the value.
    fn noting<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.found.errors.push(error)).ok()
    }

    fn warn(&self, warning: Diagnostic) {
        self.project.warnings().warn(warning);
    }
}
