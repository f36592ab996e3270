//! How a container differs from the one that is wanted.

use converge_lang::secrets;

use super::compare::{Rule, Rules, Shape};
use super::table::{ANONYMOUS_VOLUMES, Setting, TABLE};
use super::wanted::{Wanted, assignments};
use crate::containers::engine::{Json, json};
use crate::prelude::*;

/// The settings that a container takes in part from its image.
pub const INHERITED: [&str; 4] = ["env", "exposed_ports", "labels", "volumes"];

#[derive(Default)]
pub struct Drift {
    /// What differs, by name, for the diff.
    pub before: Map,
    pub after: Map,
    pub needs_new_container: bool,
    /// The request that changes the rest in place.
    pub update: Map,
}

pub struct Comparison<'a> {
    pub wanted: &'a Wanted,
    pub rules: &'a Rules,
    pub container: &'a Value,
    /// The image to inherit from; null if it is not there yet.
    pub image: &'a Value,
    pub inherits_labels: bool,
}

impl Drift {
    pub fn replace(&mut self, name: &str, before: impl Into<Value>, after: impl Into<Value>) {
        self.before.set(name, before);
        self.after.set(name, after);
        self.needs_new_container = true;
    }
}

impl Comparison<'_> {
    pub fn drift(&self) -> Result<Drift> {
        let mut drift = Drift::default();
        for setting in TABLE {
            let Some(given) = self.wanted.settings.get(setting.name) else { continue };
            let (expected, found) = (self.expected(setting, given), self.found(setting));
            let rule = self.rules.of(setting.name, setting.shape);
            if rule.accepts(setting.shape, &expected, &found)
                || self.is_synonym(setting, &expected, &found)
            {
                continue;
            }
            if setting.name == "labels" && rule == Rule::Strict {
                self.check_image_labels(&expected)?;
            }
            if setting.is_live() {
                self.add_update(&mut drift, setting, found);
            } else if setting.name == "detach" {
                drift.replace(setting.name, !found.is_truthy(), !expected.is_truthy());
            } else if setting.shape == Shape::Set {
                // Variables that stay as they are may be secrets, and need not be shown.
                let (mut old, mut new) = (only_in(&found, &expected), only_in(&expected, &found));
                if setting.name == "env" && !secrets::shows_private_files() {
                    (old, new) = (without_values(&old, "(old)"), without_values(&new, "(new)"));
                }
                drift.replace(setting.name, old, new);
            } else {
                drift.replace(setting.name, found, expected);
            }
        }
        if let Some(given) = &self.wanted.anonymous_volumes {
            let expected = self.with_image_keys(ANONYMOUS_VOLUMES, &given.clone().into());
            let found = keys(self.container, ANONYMOUS_VOLUMES);
            if !self.rules.of("volumes", Shape::Set).accepts(Shape::Set, &expected, &found) {
                drift.replace("anonymous volumes", found, expected);
            }
        }
        Ok(drift)
    }

    /// What a new container would have.
    fn expected(&self, setting: &Setting, given: &Value) -> Value {
        let over = |mut inherited: Map| {
            inherited.extend(given.as_map().cloned().unwrap_or_default());
            inherited
        };
        match setting.name {
            "env" => {
                let entries = self.image.at(setting.place).one_or_many().iter();
                assignments(&over(
                    entries.filter_map(|entry| entry.as_str()?.split_once('=')).collect(),
                ))
            }
            "labels" if self.inherits_labels => over(self.image.entries(setting.place)).into(),
            "exposed_ports" => self.with_image_keys(setting.place, given),
            "capabilities" | "cap_drop" => capabilities(given),
            _ => given.clone(),
        }
    }

    fn found(&self, setting: &Setting) -> Value {
        let found = self.container.at(setting.place);
        match setting.name {
            "exposed_ports" => keys(self.container, setting.place),
            "capabilities" | "cap_drop" => capabilities(found),
            // The engine writes `/target:/container/alias`.
            "links" => Value::from_iter(found.one_or_many().iter().filter_map(|link| {
                let (target, path) = link.as_str()?.split_once(':')?;
                Some(format!("{}:{}", target.trim_start_matches('/'), path.rsplit('/').next()?))
            })),
            "mac_address" if !found.is_truthy() => {
                let endpoints = self.container.entries("NetworkSettings.Networks");
                endpoints.values().next().map(|endpoint| endpoint.text("MacAddress")).into()
            }
            _ => found.clone(),
        }
    }

    /// Whether the engine merely records the setting in other words.
    fn is_synonym(&self, setting: &Setting, expected: &Value, found: &Value) -> bool {
        match setting.name {
            "network_mode" => {
                expected.as_str() == Some("default") && found.as_str() == Some("bridge")
            }
            "pids_limit" => found.is_null() && expected.as_int().is_some_and(|limit| limit <= 0),
            _ => false,
        }
    }

    fn with_image_keys(&self, place: &str, given: &Value) -> Value {
        [keys(self.image, place).one_or_many(), given.one_or_many()].concat().into()
    }

    fn check_image_labels(&self, expected: &Value) -> Result<()> {
        let inherited = self.image.entries("Config.Labels");
        let mut names = inherited.keys().map(Value::to_string);
        names.find(|name| expected.get(name).is_none()).map_or(Ok(()), |name| {
            Err(Failure::new(format!(
                "the image has the label {name}, which `labels` lacks; add it, or set `image_label_mismatch: ignore`"
            )))
        })
    }

    fn add_update(&self, drift: &mut Drift, setting: &Setting, found: Value) {
        drift.before.set(setting.name, found);
        drift.after.set(setting.name, self.wanted.settings.get(setting.name).cloned());
        // The parts of the restart policy go together.
        let key = setting.place.split('.').nth(1).unwrap_or_default();
        json::put(
            &mut drift.update,
            key,
            Value::from(self.wanted.body()).at("HostConfig").at(key).clone(),
        );
    }
}

/// A container's variables are private, like the `env_file` that they may come from.
fn without_values(assignments: &Value, stand_in: &str) -> Value {
    let names =
        assignments.one_or_many().iter().filter_map(|entry| entry.as_str()?.split('=').next());
    names.map(|name| format!("{name}={stand_in}")).collect()
}

fn only_in(these: &Value, others: &Value) -> Value {
    these.one_or_many().iter().filter(|one| !others.one_or_many().contains(one)).cloned().collect()
}

fn keys(object: &Value, place: &str) -> Value {
    object.entries(place).keys().cloned().collect()
}

/// Recent engines record `net_admin` as `CAP_NET_ADMIN`.
fn capabilities(names: &Value) -> Value {
    let plain =
        |name: &Value| name.to_string().to_uppercase().trim_start_matches("CAP_").to_owned();
    names.one_or_many().iter().map(plain).collect()
}
