//! Collections on disk: what they say about themselves, and installing them.

use std::path::{Path, PathBuf};

use converge_lang::{Diagnostic, Result, Value, json, map, regex, source, yaml};
use semver::Version;

use super::fetch::Tree;
use super::requirements::is_collection_name;
use super::resolve::{Candidate, Origin, Resolver};
use super::versions::parse_version;
use super::{Collection, Installer, archive};
use crate::files::vars::names_in;

const MANIFEST: &str = "MANIFEST.json";

/// The content of `galaxy.yml`, or the like part of `MANIFEST.json`.
pub(super) struct About(Value);

impl About {
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let text = |path: &Path| source::decode(path, &source::read_bytes(path)?);
        let [manifest, source] = [MANIFEST, "galaxy.yml"].map(|name| folder.join(name));
        let about = match (manifest.is_file(), source.is_file()) {
            (true, _) => json::parse(&text(&manifest)?)?.get("collection_info").cloned(),
            (_, true) => Some(yaml::parse_data(&text(&source)?)?),
            _ => None,
        };
        Ok(about.map(Self))
    }

    fn field(&self, key: &str) -> Value {
        self.0.get(key).cloned().unwrap_or_default()
    }

    pub fn name(&self) -> Result<String> {
        let part = |key| self.field(key).as_str().unwrap_or_default().to_owned();
        let name = format!("{}.{}", part("namespace"), part("name"));
        let wrong = Diagnostic::invalid(format!("`{name}` is not a collection's name"));
        Some(name).filter(|name| is_collection_name(name)).ok_or(wrong)
    }

    pub fn version(&self) -> Option<Version> {
        parse_version(&self.field("version").to_string())
    }

    pub fn dependencies(&self) -> Value {
        self.field("dependencies")
    }
}

pub(super) fn folder_of(root: &Path, name: &str) -> PathBuf {
    root.join("ansible_collections").join(name.replace('.', "/"))
}

pub(super) fn version_text(version: Option<&Version>) -> String {
    version.map_or("*".into(), Version::to_string)
}

/// The names and versions of the collections in the `ansible_collections` of a folder.
pub fn installed_collections(root: &Path) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for namespace in names_in(&folder_of(root, "")).unwrap_or_default() {
        for name in names_in(&folder_of(root, &namespace)).unwrap_or_default() {
            let name = format!("{namespace}.{name}");
            let folder = folder_of(root, &name);
            if is_collection_name(&name) && folder.is_dir() && !name.contains("__pycache__") {
                let version = About::read(&folder).ok().flatten().and_then(|a| a.version());
                found.push((name, version_text(version.as_ref())));
            }
        }
    }
    found
}

impl Installer<'_> {
    /// Chooses versions that fit together before it installs any.
    pub fn install_collections(&self, collections: &[Collection]) -> Result<()> {
        for candidate in Resolver::new(self).resolve(collections)? {
            self.tolerate(self.install_collection(&candidate))?;
        }
        Ok(())
    }

    fn install_collection(&self, candidate: &Candidate) -> Result<()> {
        let name = &candidate.name;
        let label = format!("{name}:{}", version_text(candidate.version.as_ref()));
        let tree = match &candidate.origin {
            Origin::Installed => {
                (self.progress)(&format!("{label} is already installed"));
                return Ok(());
            }
            Origin::Files(tree) => tree.clone(),
            Origin::Server(server, about) => Tree::unpacked(&server.download_collection(about)?)?,
        };
        let about = About::read(&tree.path)?.filter(|about| about.name().is_ok_and(|n| n == *name));
        let about =
            about.ok_or_else(|| Diagnostic::invalid(format!("the download is not `{name}`")))?;
        let built = std::fs::read_to_string(tree.path.join(MANIFEST)).ok();
        let keep = |path: &Path| built.is_some() || !is_left_out_of_build(path, &about);
        let mut stated = about.0.as_map().cloned().unwrap_or_default();
        stated.set("version", version_text(candidate.version.as_ref()));
        stated.set("dependencies", about.dependencies().as_map().cloned().unwrap_or_default());
        let manifest = Value::from(map! { "collection_info" => stated, "format" => 1 });
        let manifest = built.clone().unwrap_or(json::dump(&manifest, &json::Style::indented(1)));
        let path = folder_of(&self.collections_folder, name);
        archive::install(&tree.path, &path, &keep, (MANIFEST, &manifest))?;
        (self.progress)(&format!("{label} was installed to {}", path.display()));
        Ok(())
    }
}

/// What a collection's sources hold but its archive would not.
fn is_left_out_of_build(path: &Path, about: &About) -> bool {
    let usual =
        ["galaxy.yml", ".git", "*/.git", "*.pyc", "*.retry", "*__pycache__", "tests/output"];
    let own = about.field("build_ignore");
    let own = own.as_list().unwrap_or_default().iter().filter_map(Value::as_str);
    usual.into_iter().chain(own).any(|pattern| regex::fnmatch(pattern, &path.to_string_lossy()))
}
