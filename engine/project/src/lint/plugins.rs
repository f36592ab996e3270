//! Tells a name that Ansible may know, and we lack, from one that is a mistake.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};

use converge_lang::{Diagnostic, Span};

use super::Linter;
use crate::files::vars;
use crate::playbook::split_full_name;

/// The short names that ansible-core 2.21 sends on to a collection.
const MOVED_FILTERS: &str = "comp_type5 gcp_kms_decrypt gcp_kms_encrypt hash_salt \
    k8s_config_resource_name parse_cli parse_cli_textfsm parse_xml type5_pw vlan_parser";
const MOVED_LOOKUPS: &str = "avi aws_account_attribute aws_secret aws_service_ip_ranges aws_ssm \
    chef_databag conjur_variable consul_kv cpm_metering cpm_status credstash cyberarkpassword dig \
    dnstxt etcd gcp_storage_file grafana_dashboard hashi_vault hiera k8s keyring laps_password \
    lastpass lmdb_kv manifold mongodb nios nios_next_ip nios_next_network onepassword \
    onepassword_raw openshift passwordstore rabbitmq redis shelvefile skydive";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PluginKind {
    Module,
    Filter,
    Test,
    Lookup,
}

impl fmt::Display for PluginKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Module => "module",
            Self::Filter => "filter",
            Self::Test => "test",
            Self::Lookup => "lookup",
        })
    }
}

pub struct Lacking {
    pub kind: PluginKind,
    pub name: String,
    pub error: Diagnostic,
}

impl Lacking {
    pub(super) fn new(kind: PluginKind, name: &str, span: &Span) -> Self {
        let error = Diagnostic::invalid(format!("converge has no {kind} `{name}`")).at(span);
        let error = error.hint("a host fails if it gets this far");
        Self { kind, name: name.to_owned(), error }
    }
}

impl Linter<'_> {
    /// Runs last, since any role may bring a plugin for all others.
    pub(super) fn sort_out_unknown_names(&mut self) {
        let mut verdicts = HashMap::new();
        for Lacking { kind, name, error } in std::mem::take(&mut self.found.unknown) {
            let exists =
                verdicts.entry((kind, name.clone())).or_insert_with(|| self.exists(kind, &name));
            // Without the collection to look in, a near miss of one of our names is taken as a slip.
            match exists.unwrap_or(error.hints.is_empty()) {
                true => self.found.lacking.push(Lacking::new(kind, &name, &error.span)),
                false => self.found.errors.push(error),
            }
        }
    }

    /// `None` if its collection is not installed.
    fn exists(&self, kind: PluginKind, name: &str) -> Option<bool> {
        let (collection, short) = split_full_name(name).unwrap_or(("ansible.legacy", name));
        let mut folders = self.seen.folders.keys();
        if !["ansible.legacy", "ansible.builtin"].contains(&collection) {
            let root = folders.find_map(|base| self.project.collection_folder(collection, base))?;
            return Some(defines(root.join(format!("plugins/{kind}")), short));
        }
        let in_ansible = match kind {
            PluginKind::Filter => MOVED_FILTERS,
            PluginKind::Lookup => MOVED_LOOKUPS,
            PluginKind::Test => "vault_encrypted",
            PluginKind::Module => "",
        };
        let usual = [format!("{kind}_plugins"), format!("plugins/{kind}")];
        let has_own = |base: &Path| usual.iter().any(|folder| defines(base.join(folder), short));
        let is_own = folders.any(|base| has_own(base)) || has_own(Path::new("."));
        Some(is_own || in_ansible.split_whitespace().any(|known| known == short))
    }
}

/// A plugin is a file of its name, or a quoted name in a file that has several.
fn defines(folder: PathBuf, name: &str) -> bool {
    let is_source = |file: &str, path: &Path| file.ends_with(".py") || path.is_dir();
    let quoted = [format!("'{name}'"), format!("\"{name}\"")];
    vars::walk(folder, &is_source).into_iter().flatten().any(|path| {
        let is_named = path.file_stem().is_some_and(|stem| stem == name);
        let text = std::fs::read_to_string(path);
        text.is_ok_and(|text| is_named || quoted.iter().any(|name| text.contains(name)))
    })
}
