//! The Python files in a tree's `_grains`, `_modules`, `_states` and `_utils`.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use converge_lang::regex::{Flags, Regex, escape};
use converge_lang::source::read_bytes;
use converge_lang::{Map, Result, utf8};
use parking_lot::Mutex;

use crate::config::{BASE, Roots};
use crate::states::{ANY, State};

pub(super) const GRAINS: &str = "_grains";
const MODULES: &str = "_modules";
const STATES: &str = "_states";
const FOLDERS: [&str; 4] = [GRAINS, MODULES, STATES, "_utils"];

#[derive(Default)]
pub(crate) struct Extensions {
    /// By their names in the tree.
    files: BTreeMap<String, Extension>,
    states: Mutex<HashMap<String, &'static State>>,
}

struct Extension {
    path: PathBuf,
    source: String,
    /// The module names that it may be loaded under. Only running it would tell which.
    names: Vec<String>,
}

impl Extensions {
    /// Of a repository's branches only `base` and the asked one count, since the others are drafts.
    pub fn find(roots: &Roots, asked_env: Option<&str>) -> Result<Self> {
        let has_folder = |env: &&str| roots.of(env).iter().any(|root| !root.is_checkout);
        let envs =
            asked_env.into_iter().chain([BASE]).chain(roots.environments().filter(has_folder));
        let mut files = BTreeMap::new();
        for (env, folder) in envs.flat_map(|env| FOLDERS.map(|folder| (env, folder))) {
            for (name, path) in roots.list(env, folder)? {
                let name = format!("{folder}/{name}");
                if name.ends_with(".py") && path.is_file() && !files.contains_key(&name) {
                    files.insert(name.clone(), Extension::read(&name, path)?);
                }
            }
        }
        Ok(Self { files, states: Mutex::default() })
    }

    pub fn has_function(&self, name: &str) -> bool {
        self.provider(MODULES, name).is_some()
    }

    pub fn has_module(&self, name: &str) -> bool {
        self.within(MODULES).any(|file| file.names.iter().any(|known| known == name))
    }

    pub fn state(&self, name: &str) -> Option<&'static State> {
        let provider = self.provider(STATES, name)?;
        // States are named by static references, and a run has few of its own.
        let declare = || {
            let state = State::new(name.to_owned().leak(), ANY, super::state);
            let state =
                if provider.defines("mod_watch") { state.reacting(super::reaction) } else { state };
            &*Box::leak(Box::new(state))
        };
        Some(self.states.lock().entry(name.into()).or_insert_with(declare))
    }

    pub fn grain_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.within(GRAINS).map(|file| &file.path)
    }

    /// Each source under its name.
    pub(super) fn sources(&self) -> Map {
        self.files.iter().map(|(name, file)| (name, &file.source)).collect()
    }

    fn within<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = &'a Extension> {
        self.files
            .iter()
            .filter(move |(name, _)| name.split('/').next() == Some(folder))
            .map(|(_, file)| file)
    }

    fn provider(&self, folder: &'static str, name: &str) -> Option<&Extension> {
        let (module, function) = name.split_once('.')?;
        self.within(folder)
            .find(|file| file.names.iter().any(|known| known == module) && file.defines(function))
    }
}

impl Extension {
    fn read(name: &str, path: PathBuf) -> Result<Self> {
        const NAMING: &str = r#"^__virtualname__\s*=\s*["'](\w+)|^def __virtual__\((?:.*\n)(?:(?:[ \t].*)?\n)*?[ \t]+return\s+\(?["'](\w+)"#;
        let source = utf8::decode(&read_bytes(&path)?).into_owned();
        let stem = name.split('/').nth(1).unwrap_or_default().trim_end_matches(".py");
        let found = Regex::new(NAMING, Flags::MULTILINE)?.find_all(&source)?;
        let given = found.iter().filter_map(|found| found.group(1).or(found.group(2)));
        let mut names: Vec<_> = given.map(String::from).collect();
        if !source.contains("__virtualname__") {
            names.push(stem.into());
        }
        Ok(Self { path, source, names })
    }

    /// By `def`, by assignment, or through `__func_alias__`.
    fn defines(&self, function: &str) -> bool {
        let name = escape(function);
        let pattern =
            format!(r#"^\s*def {name}\(|^{name}\s*=|^__func_alias__[^}}]*:\s*["']{name}["']"#);
        Regex::new(&pattern, Flags::MULTILINE)
            .and_then(|pattern| pattern.is_found(&self.source))
            .unwrap_or(false)
    }
}
