//! Filter, test, lookup and inventory plugins: whether they exist, and calling them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use converge_lang::library::Arguments;
use converge_lang::template::{LookupCall, PluginKind, Templar};
use converge_lang::{Diagnostic, NodeMap};
use converge_lang::{Map, Result, Value, map};

use super::Python;
use super::places::{files_in, stem};
use super::routing::CORE;
use crate::playbook::{core_name, split_full_name};

/// The short names that ansible-core 2.21 has, or sends on to a collection, and converge lacks.
const MOVED_FILTERS: &str = "comp_type5 gcp_kms_decrypt gcp_kms_encrypt hash_salt \
    k8s_config_resource_name parse_cli parse_cli_textfsm parse_xml type5_pw vlan_parser";
const MOVED_LOOKUPS: &str = "avi aws_account_attribute aws_secret aws_service_ip_ranges aws_ssm \
    chef_databag conjur_variable consul_kv cpm_metering cpm_status credstash cyberarkpassword dig \
    dnstxt etcd gcp_storage_file grafana_dashboard hiera k8s keyring laps_password \
    lastpass lmdb_kv manifold mongodb nios nios_next_ip nios_next_network onepassword \
    onepassword_raw openshift passwordstore rabbitmq redis shelvefile skydive";

/// The one plugin of ansible-core's that a native one hands over to.
pub(crate) const CONFIG_LOOKUP: &str = "ansible.builtin.config";

impl Python<'_> {
    /// Whether a plugin of this name can be run, as far as its files tell. An error says what is
    /// missing for one that may well exist.
    pub fn has_plugin(self, kind: PluginKind, name: &str) -> Result<bool> {
        let short = core_name(name);
        let is_short = split_full_name(short).is_none();
        let is_own =
            is_short && self.plugin_folders(kind).iter().any(|folder| defines(folder, kind, short));
        let moved = match kind {
            PluginKind::Filter => MOVED_FILTERS,
            PluginKind::Lookup => MOVED_LOOKUPS,
            PluginKind::Inventory => short,
            _ => "",
        };
        if is_short && !is_own && !moved.split_whitespace().any(|known| known == short) {
            return Ok(false);
        }
        let what = format!("the {kind} `{name}`");
        self.check_allowed(&what)?;
        if !is_own {
            let route = self.route(kind, name)?;
            if !defines(&route.plugins(&kind.to_string()), kind, &route.name) {
                return Ok(false);
            }
        }
        self.core(&what).map(|_| true)
    }

    /// Cheaper than [`Self::has_plugin`], and also true for a name that a plugin computes.
    pub fn may_have_plugin(self, kind: PluginKind, name: &str) -> bool {
        split_full_name(name).is_some_and(|(collection, _)| {
            collection != CORE && self.collection_folder(collection).is_some()
        }) || !self.plugin_folders(kind).is_empty()
            || self.has_plugin(kind, name).unwrap_or(true)
    }

    pub(crate) fn apply(
        self,
        kind: PluginKind,
        name: &str,
        input: Value,
        arguments: Arguments,
    ) -> Result<Option<Value>> {
        let positional = [vec![input], arguments.positional].concat();
        self.call(
            kind,
            name,
            map! { "positional" => positional, "keywords" => arguments.keywords },
            None,
        )
    }

    pub(crate) fn lookup(
        self,
        call: &LookupCall,
        search: &[PathBuf],
        templar: &Templar,
    ) -> Result<Option<Value>> {
        let request = map! {
            "positional" => call.terms.clone(),
            "keywords" => call.options.clone(),
            "folder" => search.last().map(|folder| text(folder)),
        };
        self.call(PluginKind::Lookup, &call.name, request, Some(templar))
    }

    /// What a vars plugin has for a host or group. `request` is as `read_variables` takes it.
    pub(crate) fn variables(self, name: &str, request: Map) -> Result<Arc<NodeMap>> {
        let missing = || Diagnostic::invalid(format!("there is no vars plugin `{name}`"));
        let found = self.call(PluginKind::Vars, name, request, None)?.ok_or_else(missing)?;
        super::wire::as_written(&found).expect_map("a vars plugin's answer")
    }

    /// What an inventory script would print for this source, whose content is `options` if that
    /// has been read. Null if the plugin does not take the file.
    pub(crate) fn inventory(
        self,
        name: &str,
        path: &Path,
        options: Value,
        extra_vars: &NodeMap,
    ) -> Result<Option<Value>> {
        self.call(
            PluginKind::Inventory,
            name,
            map! {
                "path" => text(path),
                "options" => options,
                "cache" => !self.settings.flush_cache,
                "extra_vars" => extra_vars.unrendered(),
            },
            None,
        )
    }

    fn call(
        self,
        kind: PluginKind,
        name: &str,
        mut request: Map,
        templar: Option<&Templar>,
    ) -> Result<Option<Value>> {
        request.extend(map! { "kind" => kind.to_string(), "name" => name });
        request.extend(self.plugin_places());
        let what =
            format!("the {kind}{} `{name}`", if kind == PluginKind::Vars { " plugin" } else { "" });
        self.check_allowed(&what)?;
        let answer = self.core(&what).and_then(|_| self.ask(&request.into(), templar));
        match answer {
            Ok(Some(result)) => Ok(Some(result)),
            Ok(None) => self.has_plugin(kind, name).map(|_| None),
            // A missing collection is the better explanation, and a misspelt name none of Python's.
            Err(error) if name == CONFIG_LOOKUP || self.has_plugin(kind, name)? => Err(error),
            Err(error) => self.core(&what).map_or(Ok(None), |_| Err(error)),
        }
    }
}

fn text(path: &Path) -> Value {
    Value::from(&*path.to_string_lossy())
}

/// A plugin is a file of its name. One file may also have several filters or tests.
fn defines(folder: &Path, kind: PluginKind, name: &str) -> bool {
    let name = name.rsplit('.').next().unwrap_or(name);
    let spellings =
        [format!("'{name}'"), format!("\"{name}\""), format!("{name}="), format!("def {name}(")];
    files_in(folder).iter().any(|file| match kind {
        _ if stem(file).as_deref() == Some(name) => true,
        PluginKind::Filter | PluginKind::Test => std::fs::read_to_string(file)
            .is_ok_and(|text| spellings.iter().any(|name| text.contains(name))),
        _ => false,
    })
}
