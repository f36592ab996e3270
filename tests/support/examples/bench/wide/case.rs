//! The cases of the wide benchmark, as tests/bench has them.

use std::collections::BTreeMap;
use std::fs;

use converge_test_support::{Result, repository_path};
use serde::Deserialize;

const FOLDER: &str = "tests/bench";

/// Cases that share their hosts.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Family {
    #[serde(skip)]
    pub name: String,
    pub image: String,
    /// Prepares each host, once.
    #[serde(default)]
    pub setup: String,
    pub cases: BTreeMap<String, Case>,
}

/// Each script has the size in `$SIZE`, and templates have it in `size`.
#[derive(Deserialize)]
pub struct Case {
    /// The usual one.
    pub size: u64,
    /// Puts a host in the state from which a first run starts, whatever has run before.
    #[serde(default)]
    pub reset: String,
    /// Makes the controller's files.
    #[serde(default)]
    pub prepare: String,
    #[serde(flatten)]
    pub work: Work,
    /// The programs that any tool has to run on the host for this, in a first run and after it.
    pub programs: Option<[String; 2]>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Work {
    Tasks(String),
    States(String),
    /// Command lines, which have the host in `hosts.ini`.
    Commands {
        converge: String,
        peer: String,
    },
}

/// The cases whose `FAMILY/NAME` holds the filter.
pub fn load(filter: &str) -> Result<Vec<Family>> {
    let mut families = Vec::new();
    for entry in fs::read_dir(repository_path(FOLDER))? {
        let path = entry?.path();
        let mut family: Family = serde_yaml::from_str(&fs::read_to_string(&path)?)
            .map_err(|error| format!("{}: {error}", path.display()))?;
        family.name = path.file_stem().unwrap_or_default().display().to_string();
        family.cases.retain(|name, _| format!("{}/{name}", family.name).contains(filter));
        families.extend((!family.cases.is_empty()).then_some(family));
    }
    families.sort_by(|a, b| a.name.cmp(&b.name));
    match families.is_empty() {
        true => Err(format!("no case in {FOLDER} has `{filter}` in its name").into()),
        false => Ok(families),
    }
}
