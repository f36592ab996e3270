//! The `jsonfile` fact cache, in the format of ansible-core 2.21, so that both can share a folder.

use std::collections::HashSet;
use std::io::Write;
use std::path::PathBuf;

use converge_lang::{Diagnostic, Map, Result, Value, Warnings, json, map};
use parking_lot::Mutex;

use crate::Settings;

/// Ansible's mark for the version of the format.
const SCHEMA: &str = "s1_";

pub struct FactCache {
    folder: PathBuf,
    prefix: String,
    /// In seconds; 0 is for ever.
    lifetime: u64,
    /// With `--flush-cache`, the hosts whose old entries are already gone.
    flushed: Option<Mutex<HashSet<String>>>,
    warnings: Warnings,
}

impl FactCache {
    pub fn new(settings: &Settings, warnings: &Warnings, flush: bool) -> Result<Option<Self>> {
        let folder = match settings.fact_caching.trim_start_matches("ansible.builtin.") {
            "memory" => return Ok(None),
            "jsonfile" => settings.fact_caching_connection.clone().ok_or_else(|| {
                Diagnostic::invalid("the `jsonfile` fact cache has no folder")
                    .hint("set `fact_caching_connection`")
            })?,
            other => {
                let warning = format!(
                    "the fact cache `{other}` is not supported, so facts last for this run only"
                );
                warnings.warn(Diagnostic::invalid(warning).hint("use `jsonfile`"));
                return Ok(None);
            }
        };
        Ok(Some(Self {
            folder,
            prefix: settings.fact_caching_prefix.clone(),
            lifetime: settings.fact_caching_timeout,
            flushed: flush.then(Mutex::default),
            warnings: warnings.clone(),
        }))
    }

    /// An entry that is missing, stale or damaged is only a miss.
    pub fn read(&self, host: &str) -> Option<Map> {
        if self.flushed.as_ref().is_some_and(|flushed| flushed.lock().insert(host.to_owned())) {
            self.remove(host);
        }
        let path = self.path(host);
        let age = path.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
        if self.lifetime != 0 && age.as_secs() >= self.lifetime {
            return None;
        }
        let envelope = json::parse(&std::fs::read_to_string(path).ok()?).ok()?;
        let payload = json::parse(envelope.get("__payload__")?.as_str()?).ok()?;
        untagged(&payload).as_map().cloned()
    }

    pub fn write(&self, host: &str, facts: &Value) {
        let payload = json::dump(facts, &json::Style::default());
        let envelope =
            json::dump(&map! { "__payload__" => payload }.into(), &json::Style::default());
        let store = || -> std::io::Result<()> {
            std::fs::create_dir_all(&self.folder)?;
            let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
            file.write_all(envelope.as_bytes())?;
            file.persist(self.path(host)).map(drop).map_err(|error| error.error)
        };
        if let Err(error) = store() {
            self.warnings.warn(Diagnostic::io("write the fact cache in", &self.folder, &error));
        }
    }

    pub fn warn_of_secret(&self, name: &Value) {
        let warning = format!("`{name}` is kept out of the fact cache, since it holds a secret");
        self.warnings.warn(Diagnostic::invalid(warning).hint("set it in each run that needs it"));
    }

    pub fn remove(&self, host: &str) {
        let _ = std::fs::remove_file(self.path(host));
    }

    fn path(&self, host: &str) -> PathBuf {
        self.folder.join(format!("{}{SCHEMA}{}", self.prefix, host.replace('/', "%2F")))
    }
}

/// Ansible wraps values in notes on where they came from. Cached values are never templates.
fn untagged(value: &Value) -> Value {
    match (value, value.get("__ansible_type").and(value.get("value"))) {
        (_, Some(inner)) => untagged(inner),
        (Value::List(items), _) => items.iter().map(untagged).collect(),
        (Value::Map(map), _) => {
            map.iter().map(|(k, v)| (k.clone(), untagged(v))).collect::<Map>().into()
        }
        _ => value.clone(),
    }
}
