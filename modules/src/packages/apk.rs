use converge_host::read::{Content, Probe, ProbeQuery};
use converge_host::{Command, Output};

use super::{Goal, run_and_report, version_change};
use crate::packages::unknown_if_lists_are_old;
use crate::prelude::*;
use converge_contract::Subject;

const ALREADY_REMOVED: &str = "package(s) already removed";

/// Installs, upgrades and removes Alpine's packages.
#[derive(Params, Clone)]
#[module(
    name = "community.general.apk",
    returns("msg", "packages", "stderr", "stdout"),
    stand_in = "tested against a script in place of apk"
)]
#[params(one_of("name", "update_cache", "upgrade"), exclusive("name", "upgrade"))]
#[module(domain = &domains::PACKAGES)]
pub struct Apk {
    /// The packages, perhaps with a version as in `curl=8.5.0-r0`.
    name: Vec<String>,
    /// What should become of them.
    #[param(default = "present")]
    state: Goal,
    /// Update the package lists first.
    update_cache: bool,
    /// Upgrade everything.
    upgrade: bool,
    /// While upgrading, replace packages that no repository has any more.
    available: bool,
    /// Use no cache on the host.
    no_cache: bool,
    /// Repositories to use in place of the host's own.
    repository: Vec<String>,
    /// The file that lists the packages that were asked for by name.
    #[param(default = "/etc/apk/world")]
    world: String,
}

/// Each installed package's name and version.
pub struct ApkPackages;

impl ProbeQuery for ApkPackages {
    type Answer = Vec<(String, String)>;

    fn command(&self) -> Command {
        Command::new(["apk", "info", "-v"])
    }

    fn parse(&self, output: &Output) -> converge_host::Result<Self::Answer> {
        let package = |line: &str| {
            let (at, _) = line.rmatch_indices('-').nth(1)?;
            Some((line.get(..at)?.into(), line.get(at + 1..)?.into()))
        };
        Ok(output
            .require("list apk's packages")?
            .stdout_text()
            .lines()
            .filter_map(package)
            .collect())
    }
}

impl Module for Apk {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let mut by_old_lists = self.plan_packages(task).await;
        if self.upgrade || self.state == Goal::Latest {
            by_old_lists =
                by_old_lists.map(|plan| unknown_if_lists_are_old(plan, task, self.update_cache));
        }
        if !self.update_cache {
            return by_old_lists;
        }
        let (task, effect) = (task.clone(), Effect::Refresh);
        let update = Run::required(self.apk(&["update"]), "update the package lists");
        let replan = Step::deferred(|_, _| async move { self.plan_packages(&task).await });
        Plan::guessed(
            by_old_lists,
            Outcome::default().changed(true),
            [effect],
            vec![update.into(), replan],
        )
    }
}

impl Apk {
    fn apk(&self, words: &[&str]) -> Command {
        (Command::new(["apk"]).flag("--no-cache", self.no_cache))
            .args(self.repository.iter().map(|address| format!("--repository={address}")))
            .flag("--repositories-file=/dev/null", !self.repository.is_empty())
            .args(words.iter().copied())
    }

    /// apk is quick, and alone knows what provides a name. But a simulation fetches no missing or
    /// old list, as the real command does, unless it is kept from the cache. The command that is
    /// returned goes by the lists that the simulation saw.
    async fn simulate(
        &self,
        task: &Task,
        command: Command,
        names: &[&str],
    ) -> Result<(Command, Output)> {
        let simulation = |is_fresh| {
            let command = command.clone().flag("--no-cache", is_fresh);
            Probe(command.args(["--simulate", "--"]).args(names.iter().copied()))
        };
        let removes = self.state == Goal::Absent && !self.upgrade;
        let lists_are_moot = self.no_cache || removes;
        let wants_newest = self.upgrade || self.state == Goal::Latest;
        if lists_are_moot || self.update_cache || !wants_newest {
            let output = task.host.read(simulation(false)).await?;
            if lists_are_moot || output.succeeded() {
                return Ok((command, output));
            }
        }
        let output = task.host.read(simulation(true)).await?;
        Ok((command.arg("--update-cache"), output))
    }

    async fn plan_packages(&self, task: &Task) -> Result<Plan> {
        let mut names: Vec<_> =
            self.name.iter().map(|name| name.trim()).filter(|name| !name.is_empty()).collect();
        let (command, verb) = match self.state {
            _ if self.upgrade => {
                (self.apk(&["upgrade"]).flag("--available", self.available), "upgrade")
            }
            _ if names.is_empty() => {
                return Ok(Outcome::default()
                    .with("msg", "updated repository indexes")
                    .changed(self.update_cache)
                    .into());
            }
            Goal::Absent => (self.apk(&["del", "--purge"]), "remove"),
            Goal::Latest => (self.apk(&["add", "--upgrade"]), "install"),
            Goal::Present => (self.apk(&["add"]), "install"),
        };
        let (installed, world) = task.host.read((ApkPackages, Content(self.world.clone()))).await?;
        let is_installed = |name: &&str| installed.iter().any(|package| package.0 == *name);
        let world = String::from_utf8_lossy(world.as_deref().unwrap_or_default());
        let is_chosen = |name: &str| {
            world.split_whitespace().any(|word| {
                word == name || word.split(['=', '<', '>', '~', '@']).next() == Some(name)
            })
        };
        if verb == "remove" {
            // One name that apk does not know keeps it from removing any.
            names.retain(|name| is_installed(name) || is_chosen(name) || name.contains('*'));
            if names.is_empty() {
                return Ok(Outcome::default().with("msg", ALREADY_REMOVED).into());
            }
        }
        let (command, simulated) = self.simulate(task, command, &names).await?;
        let complaint = format!(
            "failed to {verb} {}",
            if self.upgrade { "packages".into() } else { names.join(" ") }
        );
        let is_idle_removal = verb == "remove" && !names.iter().any(is_installed);
        if !simulated.succeeded() && !is_idle_removal {
            return Err(Failure::new(complaint)
                .with("packages", Vec::<Value>::new())
                .with_output(&simulated));
        }
        let text = simulated.stdout_text();
        let (packages, mut effects): (Vec<_>, Vec<_>) = text.lines().filter_map(step).unzip();
        // apk succeeds in leaving a package that another needs.
        if verb == "remove"
            && names.iter().any(|name| is_installed(name) && !packages.contains(name))
        {
            return Err(Failure::new(complaint).with("packages", packages).with_output(&simulated));
        }
        let unchosen = names.iter().filter(|name| {
            verb == "install"
                && !is_chosen(name)
                && !name.ends_with(".apk")
                && !packages.contains(&name.split('@').next().unwrap_or_default())
        });
        let choice = |chosen: bool| Some(map! { "explicit" => chosen });
        effects.extend(
            unchosen
                .map(|name| Effect::state(Subject::Package, *name, choice(false), choice(true))),
        );

        let mut plan = Plan::new(Outcome::default());
        if effects.is_empty() {
            let message = match verb {
                "upgrade" => "packages already upgraded",
                "remove" => ALREADY_REMOVED,
                _ => "package(s) already installed",
            };
            plan.predicted
                .values
                .extend(self.upgrade.then(|| ("packages".into(), packages.into())));
            plan.predicted.values.set("msg", message);
            return Ok(plan);
        }
        let message = match verb {
            "upgrade" => "upgraded packages".into(),
            _ => format!("{}ed {} package(s)", verb.trim_end_matches('e'), names.join(" ")),
        };
        plan.predicted.values =
            map! { "msg" => message, "packages" => packages, "stderr" => "", "stdout" => &*text };
        run_and_report(&mut plan, effects, command.arg("--").args(names), complaint);
        Ok(plan)
    }
}

/// From a line such as `(1/2) Upgrading curl (8.4-r0 -> 8.5-r0)` or `(2/2) Updating pinning jq@edge (1.8-r0)`.
fn step(line: &str) -> Option<(&str, Effect)> {
    let (words, versions) = line.strip_prefix('(')?.split_once(") ")?.1.split_once(" (")?;
    let (verb, tagged) = words.rsplit_once(' ')?;
    let (name, versions) = (tagged.split('@').next()?, versions.split(')').next()?);
    let (old, new) = match versions.split_once(" -> ") {
        Some((old, new)) => (Some(old), Some(new)),
        None if verb == "Purging" => (Some(versions), None),
        None => (None, Some(versions)),
    };
    Some((name, version_change(name, old, new)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_step_names_its_package() {
        for line in ["( 1/12) Installing jq@edge (1.8-r0)", "(2/2) Updating pinning jq (1.8-r0)"] {
            assert_eq!(super::step(line).map(|step| step.0), Some("jq"));
        }
    }
}
