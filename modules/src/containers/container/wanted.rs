//! The task's settings made whole: with defaults, and with what only the host can tell.

use converge_lang::shell;

use super::mounts::Volumes;
use super::table::{ANONYMOUS_VOLUMES, TABLE};
use super::{Container, Defaults, Handling, ports};
use crate::containers::engine::{Answers, Json, Object, json};
use crate::prelude::*;

const NAMESPACES: [&str; 3] = ["ipc_mode", "network_mode", "pid_mode"];
const BINDING_OPTION: &str = "com.docker.network.bridge.host_binding_ipv4";

pub struct Wanted {
    /// By name. `env` is a mapping, and `volumes` has only those with a source.
    pub settings: Map,
    pub anonymous_volumes: Option<Vec<String>>,
}

impl Container {
    /// What else the engine must describe for [`Self::wanted`].
    pub(super) fn references(&self) -> impl Iterator<Item = Object> {
        let shared = NAMESPACES.into_iter().filter_map(|name| self.shares(name));
        let networks =
            self.networks.iter().flatten().map(|endpoint| Object::Network(endpoint.name.clone()));
        shared.chain(networks)
    }

    /// The container whose namespace it is to have.
    fn shares(&self, setting: &str) -> Option<Object> {
        Some(Object::Container(
            self.settings.0.get(setting)?.as_str()?.strip_prefix("container:")?.into(),
        ))
    }

    pub(super) async fn wanted(
        &self,
        task: &Task,
        answers: &Answers,
        env_file: Option<&str>,
    ) -> Result<Wanted> {
        let mut settings = self.settings.0.clone();
        self.add_defaults(&mut settings);
        check_companions(task, &mut settings)?;
        self.split_commands(&mut settings)?;
        self.bind_ports(answers, &mut settings)?;
        for name in NAMESPACES {
            if let Some(owner) = self.shares(name).as_ref().and_then(|owner| answers.of(owner)) {
                settings.set(name, format!("container:{}", owner.text("Id")));
            }
        }
        if let Some(text) = env_file {
            let mut variables = read_variables(text)?;
            variables
                .extend(settings.get("env").and_then(Value::as_map).cloned().unwrap_or_default());
            settings.set("env", variables);
        }
        let volumes =
            Volumes::new(task, items(&settings, "volumes"), items(&settings, "mounts")).await?;
        let has_volumes = settings.contains_key("volumes");
        if has_volumes {
            settings.set("volumes", volumes.binds);
        }
        Ok(Wanted { settings, anonymous_volumes: has_volumes.then_some(volumes.anonymous) })
    }

    fn add_defaults(&self, settings: &mut Map) {
        let mut defaults = Map::new();
        if self.container_default_behavior == Defaults::Compatibility {
            let off =
                ["auto_remove", "detach", "init", "interactive", "privileged", "read_only", "tty"];
            // `detach` is kept as its opposite.
            defaults = off.into_iter().map(|name| (name, false)).collect();
            defaults.set("memory", 0);
        }
        if let Some(first) =
            self.networks.iter().flatten().next().filter(|_| self.networks_cli_compatible)
        {
            defaults.set("network_mode", &first.name);
        }
        for (name, value) in defaults {
            settings.entry(name).or_insert(value);
        }
    }

    fn split_commands(&self, settings: &mut Map) -> Result<()> {
        let is_old = self.command_handling == Handling::Compatibility;
        for name in ["command", "entrypoint"] {
            let Some(given) = settings.take(name).filter(|given| given.is_truthy() || !is_old)
            else {
                continue;
            };
            let mut words: Vec<_> = given.one_or_many().iter().map(Value::to_string).collect();
            if is_old || given.as_list().is_none() {
                let problem =
                    |error| Failure::new(format!("`{name}` cannot be split into words: {error}"));
                words = shell::split(&words.join(" ")).map_err(problem)?;
            }
            settings.set(name, words);
        }
        Ok(())
    }

    fn bind_ports(&self, answers: &Answers, settings: &mut Map) -> Result<()> {
        let mut exposed = ports::exposed(items(settings, "exposed_ports"))?;
        if settings.contains_key("published_ports") {
            let bindings = ports::bindings(
                items(settings, "published_ports"),
                self.default_address(answers)?,
            )?;
            exposed.extend(bindings.keys().map(Value::to_string));
            settings.set("published_ports", bindings);
        } else if !settings.contains_key("exposed_ports") {
            return Ok(());
        }
        settings.set("exposed_ports", exposed);
        Ok(())
    }

    fn default_address<'a>(&'a self, answers: &'a Answers) -> Result<&'a str> {
        let problem = |text| {
            Failure::new(format!("`default_host_ip` must be empty or an IP address, not `{text}`"))
        };
        let networks = self
            .networks
            .iter()
            .flatten()
            .filter_map(|one| answers.of(&Object::Network(one.name.clone())));
        let mut bridges = networks.filter(|network| network.text("Driver") == "bridge");
        match self.default_host_ip.as_deref() {
            Some("") => Ok(""),
            Some(text) => ports::address(text).ok_or_else(|| problem(text)),
            None => Ok(bridges
                .find_map(|bridge| bridge.at("Options").get(BINDING_OPTION)?.as_str())
                .unwrap_or("0.0.0.0")),
        }
    }
}

fn items<'a>(settings: &'a Map, name: &str) -> &'a [Value] {
    settings.get(name).map_or(&[], Value::one_or_many)
}

fn check_companions(task: &Task, settings: &mut Map) -> Result<()> {
    if !settings.contains_key("log_driver") && settings.take("log_options").is_some() {
        task.warn("`log_options` has no effect without `log_driver`");
    }
    if settings.contains_key("restart_retries") && !settings.contains_key("restart_policy") {
        return Err(Failure::new(
            "missing parameter(s) required by 'restart_retries': restart_policy",
        ));
    }
    Ok(())
}

fn read_variables(text: &str) -> Result<Map> {
    let lines = text.lines().map(str::trim).enumerate();
    let pairs = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')).map(
        |(index, line)| {
            line.split_once('=').ok_or_else(|| {
                Failure::new(format!("line {} of `env_file` is not `NAME=value`", index + 1))
            })
        },
    );
    pairs.collect()
}

/// A mapping of variables as `NAME=value` entries.
pub fn assignments(variables: &Map) -> Value {
    variables.iter().map(|(name, value)| format!("{name}={value}")).collect()
}

impl Wanted {
    pub fn flag(&self, name: &str) -> Option<bool> {
        self.settings.get(name)?.as_bool()
    }

    /// The settings, where the engine takes them when it makes a container.
    pub fn body(&self) -> Map {
        let as_keys = |items: &[Value]| {
            Value::from(Map::from_iter(items.iter().map(|item| (item.clone(), Map::new()))))
        };
        let mut placed = Map::new();
        for setting in TABLE {
            let Some(value) = self.settings.get(setting.name) else { continue };
            let value = match (setting.name, value.as_map()) {
                ("env", Some(variables)) => assignments(variables),
                ("exposed_ports", _) => as_keys(value.one_or_many()),
                _ => value.clone(),
            };
            placed.set(setting.place, value);
        }
        let anonymous = self.anonymous_volumes.clone().map(Value::from);
        placed.set(ANONYMOUS_VOLUMES, anonymous.map(|paths| as_keys(paths.one_or_many())));
        let attaches = self.flag("detach") != Some(false);
        let takes_input = attaches && self.flag("interactive") == Some(true);
        placed.extend(map! {
            "Config.AttachStdout" => attaches,
            "Config.AttachStderr" => attaches,
            "Config.AttachStdin" => takes_input,
            "Config.StdinOnce" => takes_input,
        });
        let nested = Value::from(json::given(placed));
        let mut body = nested.entries("Config");
        body.set("HostConfig", nested.entries("HostConfig"));
        body
    }
}
