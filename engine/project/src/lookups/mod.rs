//! Lookups: what templates can read on the controller.

mod call;
mod config;
mod contents;
mod hashi_vault;
mod lists;
mod passwords;
mod search;
mod sequence;
mod state;
mod tables;
mod template;
mod url;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use call::Call;
use converge_lang::library::Arguments;
use converge_lang::template::{LookupCall, Lookups, PluginKind, Templar};
use converge_lang::{Diagnostic, Kind, Result, SourceFile, Value, secrets};
use parking_lot::Mutex;
pub use template::template_variables;
use tokio::runtime::{Handle, RuntimeFlavor};

use crate::python::Python;
use crate::{Files, SearchPath, Settings};

struct Lookup {
    full_name: &'static str,
    run: fn(&Call) -> Result<Vec<Value>>,
    /// The names of its options, with spaces between.
    options: &'static str,
    /// Whether it can wait for long: on a program, the network or a slow hash.
    blocks: bool,
}

const fn quick(
    full_name: &'static str,
    run: fn(&Call) -> Result<Vec<Value>>,
    options: &'static str,
) -> Lookup {
    Lookup { full_name, run, options, blocks: false }
}

impl Lookup {
    const fn blocking(self) -> Self {
        Self { blocks: true, ..self }
    }

    /// The name without its collection. Ansible knows `sops` only by its full name.
    fn short_name(&self) -> Option<&'static str> {
        self.full_name.rsplit('.').next().filter(|name| *name != "sops")
    }
}

const LOOKUPS: &[Lookup] = &[
    quick(
        "ansible.builtin.config",
        config::config,
        "on_missing plugin_name plugin_type show_origin",
    ),
    quick("ansible.builtin.csvfile", tables::csvfile, "col default delimiter encoding file keycol"),
    quick("ansible.builtin.dict", lists::dict, ""),
    quick("ansible.builtin.env", state::env, "default"),
    quick("ansible.builtin.file", contents::file, "lstrip rstrip"),
    quick("ansible.builtin.fileglob", search::fileglob, ""),
    quick("ansible.builtin.first_found", search::first_found, "files paths skip"),
    quick("ansible.builtin.indexed_items", lists::indexed_items, ""),
    quick("ansible.builtin.ini", tables::ini, tables::INI_OPTIONS),
    quick("ansible.builtin.inventory_hostnames", state::inventory_hostnames, ""),
    quick("ansible.builtin.items", lists::items, ""),
    quick("ansible.builtin.lines", contents::lines, "").blocking(),
    quick("ansible.builtin.list", lists::list, ""),
    quick("ansible.builtin.nested", lists::nested, ""),
    quick("ansible.builtin.password", passwords::password, "chars encrypt ident length seed")
        .blocking(),
    quick("ansible.builtin.pipe", contents::pipe, "").blocking(),
    quick("ansible.builtin.random_choice", lists::random_choice, ""),
    quick("ansible.builtin.sequence", sequence::sequence, "count end format start stride"),
    quick("ansible.builtin.subelements", lists::subelements, ""),
    quick("ansible.builtin.template", template::template, template::OPTIONS),
    quick("ansible.builtin.together", lists::together, ""),
    quick("ansible.builtin.unvault", contents::unvault, ""),
    quick("ansible.builtin.url", url::url, url::OPTIONS).blocking(),
    quick("ansible.builtin.varnames", state::varnames, ""),
    quick("ansible.builtin.vars", state::vars, "default"),
    quick("community.general.cartesian", lists::cartesian, ""),
    quick("community.general.filetree", search::filetree, "exclude"),
    quick("community.general.flattened", lists::flattened, ""),
    quick("community.general.random_string", passwords::random_string, passwords::STRING_OPTIONS),
    quick("community.hashi_vault.hashi_vault", hashi_vault::hashi_vault, hashi_vault::OPTIONS)
        .blocking(),
    quick(
        "community.hashi_vault.vault_kv2_get",
        hashi_vault::vault_kv2_get,
        hashi_vault::KV2_OPTIONS,
    )
    .blocking(),
    quick("community.sops.sops", contents::sops, contents::SOPS_OPTIONS).blocking(),
];

/// Every lookup, by its short name and by its full name.
pub fn names() -> impl Iterator<Item = &'static str> {
    LOOKUPS.iter().flat_map(|lookup| lookup.short_name().into_iter().chain([lookup.full_name]))
}

/// Succeeds if there is a lookup of this name. The error suggests others.
pub fn check_name(name: &str) -> Result<()> {
    find(name).map(drop)
}

/// Whether it runs a program, uses the network or writes a file.
pub fn has_side_effects(name: &str) -> bool {
    find(name).map_or(true, |lookup| lookup.blocks)
}

fn find(name: &str) -> Result<&'static Lookup> {
    let short = ["ansible.builtin.", "ansible.legacy."].iter().find_map(|p| name.strip_prefix(p));
    let fits = |l: &&Lookup| l.full_name == name || l.short_name() == short.or(Some(name));
    LOOKUPS.iter().find(fits).ok_or_else(|| {
        Diagnostic::new(Kind::NotFound, format!("the lookup plugin `{name}` was not found"))
            .suggest(name, names())
    })
}

/// The lookups of one place in a playbook. Cheap to clone.
#[derive(Clone)]
pub struct ControllerLookups {
    search: SearchPath,
    files: Arc<Files>,
    settings: Arc<Settings>,
    /// Where `first_found` looks.
    subfolder: &'static str,
    /// The Python plugins that have been called, such as `filter shout`.
    called: Arc<Mutex<BTreeSet<String>>>,
}

impl ControllerLookups {
    pub fn new(search: SearchPath, files: Arc<Files>, settings: Arc<Settings>) -> Self {
        Self { search, files, settings, subfolder: "files", called: Arc::default() }
    }

    pub fn python_plugins(&self) -> Vec<String> {
        self.called.lock().iter().cloned().collect()
    }

    fn python(&self) -> Python<'_> {
        Python::new(&self.files, &self.settings)
    }

    /// Fails with `lack` if there turns out to be no such plugin.
    fn with_python(
        &self,
        written: &LookupCall,
        templar: &Templar,
        lack: Diagnostic,
    ) -> Result<Vec<Value>> {
        let found = blocking(|| self.python().lookup(written, self.search.folders(), templar))?;
        let found = found.ok_or(lack)?;
        self.called.lock().insert(format!("lookup {}", written.name));
        Ok(found.one_or_many().to_vec())
    }

    /// For a task with this action: `first_found` looks in `vars` for `include_vars`, and so on.
    #[must_use]
    pub fn for_action(self, action: &str) -> Self {
        let subfolder = [("template", "templates"), ("var", "vars")]
            .into_iter()
            .find_map(|(word, subfolder)| action.contains(word).then_some(subfolder));
        Self { subfolder: subfolder.unwrap_or("files"), called: Arc::default(), ..self }
    }
}

impl Lookups for ControllerLookups {
    fn lookup(&self, written: LookupCall, templar: &Templar) -> Result<Vec<Value>> {
        if self.replaces(PluginKind::Lookup, &written.name) {
            let broken = format!("the project's own lookup `{}` cannot be loaded", written.name);
            return self.with_python(&written, templar, Diagnostic::invalid(broken));
        }
        let lookup = match find(&written.name) {
            Ok(lookup) => lookup,
            Err(unknown) if !self.python().has_plugin(PluginKind::Lookup, &written.name)? => {
                return Err(unknown);
            }
            Err(unknown) => return self.with_python(&written, templar, unknown),
        };
        let call = Call::new(lookup, written.clone(), self, templar);
        match if lookup.blocks { blocking(|| (lookup.run)(&call)) } else { (lookup.run)(&call) } {
            // Vault's logins through a cloud are left to the collection.
            Err(lack)
                if lack.kind == Kind::Unsupported
                    && lookup.full_name.starts_with("community.hashi_vault.")
                    && self
                        .python()
                        .has_plugin(PluginKind::Lookup, lookup.full_name)
                        .unwrap_or(false) =>
            {
                let written = LookupCall { name: lookup.full_name.into(), ..written };
                let found = self.with_python(&written, templar, lack)?;
                for value in &found {
                    secrets::hide_value(value);
                }
                Ok(found)
            }
            found => found.inspect(|found| call.hide_if_private(found)),
        }
    }

    fn check_name(&self, name: &str) -> Result<()> {
        check_name(name).or_else(|unknown| {
            self.python().has_plugin(PluginKind::Lookup, name)?.then_some(()).ok_or(unknown)
        })
    }

    fn may_apply(&self, kind: PluginKind, name: &str) -> bool {
        self.python().may_have_plugin(kind, name)
    }

    fn replaces(&self, kind: PluginKind, name: &str) -> bool {
        self.python().has_own_plugin(kind, name)
    }

    fn apply(
        &self,
        kind: PluginKind,
        name: &str,
        input: Value,
        arguments: Arguments,
    ) -> Result<Option<Value>> {
        let result = blocking(|| self.python().apply(kind, name, input, arguments))?;
        self.called.lock().extend(result.as_ref().map(|_| format!("{kind} {name}")));
        Ok(result)
    }

    fn find_template(&self, name: &str, near: Option<&Path>) -> Result<Option<Arc<SourceFile>>> {
        let folders = self.search.folders().iter().map(|folder| folder.as_path());
        let folders = folders.chain(near.and_then(Path::parent));
        let name = name.trim_start_matches('/');
        let mut places = folders.flat_map(|at| [at.join("templates").join(name), at.join(name)]);
        let Some(path) = places.find(|place| place.is_file()) else { return Ok(None) };
        let file = self.files.template(&path)?;
        if secrets::is_private_file(&path) {
            secrets::hide_whole(file.text());
        }
        Ok(Some(file))
    }
}

/// Lets the other hosts go on meanwhile.
pub fn blocking<T>(work: impl FnOnce() -> T) -> T {
    match Handle::try_current().is_ok_and(|h| h.runtime_flavor() == RuntimeFlavor::MultiThread) {
        true => tokio::task::block_in_place(work),
        false => work(),
    }
}
