use std::collections::BTreeMap;

use converge_host::read::{Probe, ProbeQuery};
use converge_host::{Command, Output};

use super::{Goal, run_and_report, version_change, words_of};
use crate::packages::unknown_if_lists_are_old;
use crate::prelude::*;
use converge_contract::Subject;

/// Installs, upgrades and removes Arch Linux's packages.
#[derive(Params, Clone)]
#[module(
    name = "community.general.pacman",
    returns("cache_updated", "msg", "packages", "stderr", "stdout")
)]
#[params(one_of("name", "update_cache", "upgrade"), exclusive("name", "upgrade"))]
#[module(domain = &domains::PACKAGES)]
pub struct Pacman {
    /// Packages, groups, files or URLs.
    #[param(alias = "package", alias = "pkg")]
    name: Vec<String>,
    /// What should become of them.
    #[param(default = "present")]
    state: Goal,
    /// More words for pacman when it installs or removes.
    extra_args: Option<String>,
    /// Remove without minding dependencies, and update the lists even if they are current.
    force: bool,
    /// Keep no `.pacsave` copies of changed configuration files.
    remove_nosave: bool,
    /// Why the packages count as installed.
    reason: Option<Reason>,
    /// Whether `reason` is also for packages that are there already.
    #[param(default = "new")]
    reason_for: ReasonFor,
    /// Update the package lists first.
    update_cache: bool,
    /// More words for pacman when it updates the lists.
    update_cache_extra_args: Option<String>,
    /// Upgrade everything.
    upgrade: bool,
    /// More words for pacman when it upgrades everything.
    upgrade_extra_args: Option<String>,
    /// pacman, or a program that takes the same options.
    #[param(default = "pacman")]
    executable: String,
    /// The configuration file to use.
    config: Option<HostPath>,
    /// The root folder to install into.
    root: Option<HostPath>,
    /// With `root`, the folder for downloads.
    cachedir: Option<HostPath>,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum Reason {
    Dependency,
    Explicit,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum ReasonFor {
    All,
    New,
}

type Versions = BTreeMap<String, String>;

/// The first two words of each line that pacman prints. It exits with 1 if there is none.
struct Listing(Command);

impl ProbeQuery for Listing {
    type Answer = Vec<(String, String)>;

    fn command(&self) -> Command {
        self.0.clone()
    }

    fn parse(&self, output: &Output) -> converge_host::Result<Self::Answer> {
        if output.status != 1 || output.stderr_text().contains("error:") {
            output.require("ask pacman")?;
        }
        let pair = |line: &str| match line.split(' ').collect::<Vec<_>>()[..] {
            [name, version] if !version.ends_with("...") => Some((name.into(), version.into())),
            _ => None,
        };
        Ok(output.stdout_text().lines().filter_map(pair).collect())
    }
}

impl Module for Pacman {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let mut by_old_lists = self.plan_packages(task).await;
        if self.upgrade || self.state == Goal::Latest {
            by_old_lists =
                by_old_lists.map(|plan| unknown_if_lists_are_old(plan, task, self.update_cache));
        }
        if !self.update_cache {
            return by_old_lists;
        }
        let updated = |mut plan: Plan, is_new: bool| {
            plan.predicted.changed |= is_new;
            plan.predicted.values.set("cache_updated", is_new);
            plan
        };
        // Ansible's check mode takes the lists to be new, and that for a change.
        let guesses = |plan: &Plan| !task.verifies() || plan.effects().is_empty();
        by_old_lists = by_old_lists.map(|plan| {
            let is_new = guesses(&plan);
            updated(plan, is_new)
        });
        let extra = words_of("update_cache_extra_args", self.update_cache_extra_args.as_deref())?;
        let refresh =
            self.pacman(&["--sync", "--refresh"]).flag("--refresh", self.force).args(extra);
        let (task, effect) = (task.clone(), Effect::Refresh);
        let offers = self.pacman(&["--sync", "--list"]);
        let before = task.host.read(Probe(offers.clone())).await?;
        let refresh = Run::required(refresh, "update the package lists");
        let replan = Step::deferred(move |host, _| async move {
            let is_new = self.force || host.read(Probe(offers)).await?.stdout != before.stdout;
            Ok(updated(self.plan_packages(&task).await?, is_new))
        });
        Plan::guessed(
            by_old_lists,
            Outcome::default().changed(true),
            [effect],
            vec![refresh.into(), replan],
        )
    }
}

impl Pacman {
    fn pacman(&self, words: &[&str]) -> Command {
        (Command::new([&self.executable]).option("--config", self.config.as_ref()))
            .option("--root", self.root.as_ref())
            .option("--cachedir", self.root.as_ref().and(self.cachedir.as_ref()))
            .args(words.iter().copied())
    }

    async fn plan_packages(&self, task: &Task) -> Result<Plan> {
        let list = |words: &[&str]| Listing(self.pacman(words));
        let explicit = self.reason.map(|_| list(&["--query", "--explicit"]));
        let query = (list(&["--query"]), list(&["--query", "--groups"]), explicit);
        let (installed, groups, explicit) = task.host.read(query).await?;
        let installed = Versions::from_iter(installed);
        let mut run = Transaction {
            task,
            installed: &installed,
            plan: Plan::new(Outcome::default()),
            changed: Vec::new(),
        };
        let extra = words_of("extra_args", self.extra_args.as_deref())?;
        let names: Vec<_> = self.name.iter().filter(|name| !name.is_empty()).cloned().collect();
        if self.upgrade {
            let extra = words_of("upgrade_extra_args", self.upgrade_extra_args.as_deref())?;
            run.add(self.pacman(&["--sync", "--sysupgrade"]).args(extra), &[], Goal::Latest)
                .await?;
            if run.changed.is_empty() {
                return Ok(Outcome::default().with("msg", "Nothing to upgrade").into());
            }
        } else if names.is_empty() {
            return Ok(run.plan);
        } else if self.state == Goal::Absent {
            let is_there = |name: &String| {
                installed.contains_key(name) || groups.iter().any(|(group, _)| group == name)
            };
            let doomed: Vec<_> = names.iter().filter(|name| is_there(name)).cloned().collect();
            let remove = self.pacman(&["--remove"]).flag("-dd", self.force).args(extra);
            if !doomed.is_empty() {
                run.remove(remove, &doomed, self.remove_nosave).await?;
            }
        } else {
            let pending = names
                .iter()
                .filter(|name| self.state == Goal::Latest || !installed.contains_key(*name));
            let (files, named): (Vec<_>, Vec<_>) =
                pending.cloned().partition(|name| name.contains(".pkg.tar"));
            for (verb, names) in [("--sync", named), ("--upgrade", files)] {
                if !names.is_empty() {
                    run.add(self.pacman(&[verb, "--needed"]).args(&extra), &names, self.state)
                        .await?;
                }
            }
            self.plan_reasons(&mut run, &names, &explicit.unwrap_or_default());
        }
        Ok(run.finish())
    }

    fn plan_reasons(&self, run: &mut Transaction, names: &[String], explicit: &[(String, String)]) {
        let Some(reason) = self.reason else { return };
        for name in names {
            let is_explicit = explicit.iter().any(|package| package.0 == *name);
            let is_wrong = match run.installed.contains_key(name) {
                true => {
                    self.reason_for == ReasonFor::All && is_explicit != (reason == Reason::Explicit)
                }
                false => run.changed.contains(name) && reason == Reason::Dependency,
            };
            if is_wrong {
                let (flag, other) = match reason {
                    Reason::Dependency => ("--asdeps", Reason::Explicit),
                    Reason::Explicit => ("--asexplicit", Reason::Dependency),
                };
                let state = |reason: Reason| Some(map! { "reason" => reason.to_string() });
                let effect = Effect::state(Subject::Package, name, state(other), state(reason));
                run.plan.run([effect], self.pacman(&["--database", flag, "--", name]));
                run.changed.push(name.clone());
            }
        }
    }
}

/// A plan in the making.
struct Transaction<'a> {
    task: &'a Task,
    installed: &'a Versions,
    plan: Plan,
    changed: Vec<String>,
}

impl Transaction<'_> {
    async fn predict(
        &mut self,
        command: &Command,
        names: &[String],
    ) -> Result<Vec<(String, String)>> {
        let print =
            command.clone().args(["--noconfirm", "--print-format", "%n %v", "--"]).args(names);
        Ok(self.task.host.read(Listing(print)).await?)
    }

    async fn add(&mut self, command: Command, names: &[String], goal: Goal) -> Result<()> {
        let mut predicted = self.predict(&command, names).await?;
        predicted.retain(|(name, version)| self.installed.get(name) != Some(version));
        // A group or a provided name is there once nothing new would come.
        if goal == Goal::Present
            && predicted.iter().all(|(name, _)| self.installed.contains_key(name))
        {
            return Ok(());
        }
        let old = |name| self.installed.get(name).map(String::as_str);
        let effects = predicted
            .iter()
            .map(|(name, new)| version_change(name, old(name), Some(new)))
            .collect();
        self.commit(command, names, &predicted, effects);
        Ok(())
    }

    async fn remove(&mut self, command: Command, names: &[String], nosave: bool) -> Result<()> {
        let predicted = self.predict(&command, names).await?;
        let effects =
            predicted.iter().map(|(name, old)| version_change(name, Some(old), None)).collect();
        self.commit(command.flag("--nosave", nosave), names, &predicted, effects);
        self.changed = predicted.iter().map(|(name, old)| format!("{name}-{old}")).collect();
        Ok(())
    }

    fn commit(
        &mut self,
        command: Command,
        names: &[String],
        predicted: &[(String, String)],
        effects: Vec<Effect>,
    ) {
        if !predicted.is_empty() {
            self.changed.extend(predicted.iter().map(|(name, _)| name.clone()));
            let command = command.args(["--noconfirm", "--noprogressbar", "--"]).args(names);
            let complaint = format!("`{command}` failed");
            run_and_report(&mut self.plan, effects, command, complaint);
        }
    }

    fn finish(mut self) -> Plan {
        self.changed.sort();
        self.changed.dedup();
        let message = match self.changed.len() {
            0 => "Nothing to do".to_owned(),
            count => format!("Changed {count} package(s)"),
        };
        self.plan.predicted.values = map! { "msg" => message, "packages" => self.changed };
        self.plan
    }
}
