//! Settings from `ansible.cfg`, then the environment, then `converge.yaml`.

mod accepted;
mod declared;
mod kinds;
pub mod others;
#[cfg(test)]
mod reference;
mod sources;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub use accepted::{Accepted, Finding};
use converge_lang::warnings::LegacyForms;
use converge_lang::{Diagnostic, Result, SourceFile, Span, Value, Warnings, source};
pub use declared::{DECLARATIONS, Declaration, Settings};
use kinds::Setting;
pub use kinds::{
    DuplicateKeys, Gathering, GroupNames, HashBehaviour, Mismatch, ResultFormat, SortOrder,
};
use sources::Sources;

use crate::paths;

#[derive(Clone, Default)]
pub struct GalaxyServer {
    pub name: String,
    pub url: String,
    pub token: Option<String>,
    /// A user name and a password.
    pub login: Option<(String, String)>,
    /// Where to exchange the token for an access token, and the client id to give there.
    pub token_exchange: Option<(String, String)>,
    /// Given there in place of the token.
    pub client_secret: Option<String>,
    pub ignore_certs: bool,
    pub timeout: u64,
}

impl Settings {
    pub fn load(cwd: &Path, env: &HashMap<String, String>, warnings: &Warnings) -> Result<Self> {
        let config_file = sources::find_config(cwd, env, warnings);
        let mut settings = Self::from_sources(config_file.as_deref(), cwd, env, warnings)?;
        if settings.collections_scan_sys_path {
            settings.collections_path.extend(bundled_collections(env, settings.python.as_deref()));
        }
        let own_files = ["converge.yaml", "converge.yml"].map(|name| cwd.join(name));
        if let Some(path) = own_files.iter().find(|path| path.is_file()) {
            settings.read_own_file(path, cwd)?;
        }
        Ok(settings)
    }

    /// A setting's value and origin, by the name that the `config` lookup takes.
    pub fn by_name(&self, name: &str) -> Option<(Value, &str)> {
        if name == "CONFIG_FILE" {
            return Some((self.config_file.to_value(), "default"));
        }
        let setting = DECLARATIONS.iter().find(|setting| setting.name == name)?;
        let origin = self.origins.iter().find(|(known, _)| *known == name);
        Some(((setting.get)(self), origin.map_or("default", |(_, origin)| origin)))
    }

    fn from_sources(
        config_file: Option<&Path>,
        cwd: &Path,
        env: &HashMap<String, String>,
        warnings: &Warnings,
    ) -> Result<Self> {
        let ini = &config_file.map(sources::read_config).transpose()?.unwrap_or_default();
        let config_folder = config_file.and_then(Path::parent).unwrap_or(cwd);
        let mut sources =
            Sources { ini, config_folder, cwd, env, warnings, asked: Default::default() };
        let mut settings = Self::blank();
        settings.config_file = config_file.map(Path::to_owned);
        for setting in DECLARATIONS {
            settings.read(setting, &mut sources)?;
        }
        settings.nocolor |= env.get("NO_COLOR").is_some_and(|text| !text.is_empty());
        settings.read_sops_options(&mut sources)?;
        settings.read_hashi_vault_options(&mut sources)?;
        settings.read_galaxy_servers(&mut sources)?;
        sources.check_fixed()?;
        settings.without_effect = sources.sort_out_the_rest();
        Ok(settings)
    }

    fn read(&mut self, setting: &Declaration, sources: &mut Sources) -> Result<()> {
        let Some(written) = sources.find(setting.sources) else {
            let Some(default) = setting.default else { return Ok(()) };
            let text = default.replace("$ANSIBLE_HOME", &self.home.to_string_lossy());
            return (setting.set)(self, &sources.written(setting.name, &text));
        };
        (setting.set)(self, &written)?;
        let file = written.span.file().map(|file| file.path().display().to_string());
        self.origins.push((setting.name, file.unwrap_or(format!("env: {}", written.source))));
        match setting.name {
            "DEFAULT_HOST_LIST" => {
                let path = |item| written.path(item).to_string_lossy().into_owned();
                self.inventory = written.items().map(path).collect();
            }
            "COLLECTIONS_PATHS" => {
                let inner = |path: &&mut PathBuf| path.ends_with("ansible_collections");
                for path in self.collections_path.iter_mut().filter(inner) {
                    path.pop();
                }
            }
            "DEFAULT_STDOUT_CALLBACK" if written.text.rsplit('.').next() == Some("yaml") => {
                (self.result_format, self.stdout_callback) = (ResultFormat::Yaml, "default".into());
            }
            _ => {}
        }
        Ok(())
    }

    fn read_sops_options(&mut self, sources: &mut Sources) -> Result<()> {
        for (option, variable) in others::SOPS_OPTIONS {
            let names = format!("community.sops.{option} ANSIBLE_SOPS_{}", option.to_uppercase());
            let Some(written) = sources.find(&names) else { continue };
            let value = if option.ends_with("keyfile") {
                PathBuf::parse(&written)?.to_string_lossy().into_owned()
            } else {
                String::parse(&written)?
            };
            self.sops_environment.push((variable.to_string(), value));
        }
        Ok(())
    }

    fn read_hashi_vault_options(&mut self, sources: &mut Sources) -> Result<()> {
        for option in others::HASHI_VAULT_OPTIONS.split_whitespace() {
            if let Some(written) = sources.find(&format!("hashi_vault_collection.{option}")) {
                self.hashi_vault.set(option, String::parse(&written)?);
            }
        }
        Ok(())
    }

    fn read_galaxy_servers(&mut self, sources: &mut Sources) -> Result<()> {
        let plain = self.galaxy_server_at(&self.galaxy_server);
        for name in &self.galaxy_server_list {
            let mut option = |key: &str| {
                let variable = format!("ANSIBLE_GALAXY_SERVER_{name}_{key}").to_uppercase();
                let names = format!("galaxy_server.{name}.{key} {variable}");
                sources.find(&names).map(|written| String::parse(&written)).transpose()
            };
            let missing = || Diagnostic::invalid(format!("`[galaxy_server.{name}]` has no `url`"));
            let client = option("client_id")?.unwrap_or_else(|| "cloud-services".into());
            let validates = option("validate_certs")?.and_then(|text| Value::from(text).to_flag());
            self.galaxy_servers.push(GalaxyServer {
                name: name.clone(),
                url: option("url")?.ok_or_else(missing)?,
                token: option("token")?,
                login: option("username")?.zip(option("password")?),
                token_exchange: option("auth_url")?.map(|url| (url, client)),
                client_secret: option("client_secret")?,
                ignore_certs: validates.map_or(plain.ignore_certs, |validates| !validates),
                timeout: option("timeout")?.and_then(|t| t.parse().ok()).unwrap_or(plain.timeout),
            });
        }
        if self.galaxy_servers.is_empty() {
            self.galaxy_servers.push(plain);
        }
        Ok(())
    }

    /// A server that has no section of its own.
    pub fn galaxy_server_at(&self, url: &str) -> GalaxyServer {
        GalaxyServer {
            name: url.to_owned(),
            url: url.to_owned(),
            ignore_certs: self.galaxy_ignore_certs,
            timeout: self.galaxy_server_timeout,
            ..GalaxyServer::default()
        }
    }

    fn read_own_file(&mut self, path: &Path, cwd: &Path) -> Result<()> {
        let file = SourceFile::new(path, source::decode(path, &source::read_bytes(path)?)?);
        // Molecule's scenarios have a playbook of this name.
        if serde_yaml::from_str::<Vec<serde::de::IgnoredAny>>(file.text()).is_ok() {
            return Ok(());
        }
        let own = serde_yaml::from_str::<Option<OwnFile>>(file.text()).map_err(|error| {
            let start = error.location().map_or(0, |place| place.index());
            let message = error.to_string();
            let message = message.split(" at line ").next().unwrap_or_default();
            Diagnostic::syntax(message, &Span::new(&file, start..start + 1))
        })?;
        let OwnFile { playbook, inventory, accept } = own.unwrap_or_default();
        if accept.is_some() {
            self.accepted = accepted::read(&file)?;
        }
        let resolve = |text: &String| paths::absolute(cwd, paths::expand_here(text));
        self.playbook = playbook.as_ref().map(resolve);
        let inventory = match inventory {
            Some(OneOrMany::One(source)) => vec![source],
            Some(OneOrMany::Many(sources)) => sources,
            None => return Ok(()),
        };
        self.inventory = inventory.iter().map(|s| resolve(s).to_string_lossy().into()).collect();
        Ok(())
    }
}

/// The defaults, as with no file and an empty environment.
impl Default for Settings {
    fn default() -> Self {
        let warnings = Warnings::new(LegacyForms::Warn, drop);
        Self::from_sources(None, Path::new("/"), &HashMap::new(), &warnings)
            .unwrap_or_else(|_| Self::blank())
    }
}

/// `converge.yaml`.
#[derive(Default, serde::Deserialize)]
#[serde(deny_unknown_fields, expecting = "a mapping with `playbook`, `inventory` or `accept`")]
struct OwnFile {
    playbook: Option<String>,
    inventory: Option<OneOrMany>,
    /// Read apart, since its entries need their places.
    accept: Option<serde::de::IgnoredAny>,
}

#[derive(serde::Deserialize)]
#[serde(untagged, expecting = "`inventory` must be a path or a list of paths")]
enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

/// The folders beside an installed Ansible that hold the collections it came with.
fn bundled_collections(env: &HashMap<String, String>, python: Option<&Path>) -> Vec<PathBuf> {
    let chosen = python.and_then(|program| Some(program.parent()?.parent()?.to_owned()));
    let on_path = env.get("PATH").into_iter().flat_map(|path| crate::python::ansible_prefix(path));
    let mut found = Vec::new();
    for prefix in chosen.into_iter().chain(on_path) {
        let prefix = glob::Pattern::escape(&prefix.to_string_lossy());
        let pattern = format!("{prefix}/lib/python3*/*-packages/ansible_collections");
        for folder in glob::glob(&pattern).into_iter().flatten().flatten() {
            found.extend(folder.parent().map(Path::to_owned).filter(|new| !found.contains(new)));
        }
    }
    found
}
