//! The `apt` module: its parameters, and which of its jobs they select.

mod archives;
mod install;
mod lists;
mod relations;
mod simulation;
mod transaction;
mod wishes;

use converge_host::Command;
use converge_host::read::Clock;

use self::install::Survey;
use self::lists::LastUpdate;
pub use self::lists::Retries;
use self::transaction::{AptGet, Options};
use self::wishes::Wish;
use crate::packages::unknown_if_lists_are_old;
use crate::prelude::*;

/// Installs, upgrades and removes Debian packages.
///
/// While another program holds apt's lock it waits, and says which program that is.
#[derive(Params, Clone)]
#[module(
    name = "ansible.builtin.apt",
    returns("cache_update_time", "cache_updated", "msg", "stderr", "stdout")
)]
#[module(prefetchable)]
#[params(exclusive("deb", "name", "upgrade"))]
#[module(domain = &domains::PACKAGES)]
pub struct Apt {
    /// Packages, as `name`, `name=version` or `name>=version`. Names and versions take wildcards.
    #[param(alias = "package", alias = "pkg")]
    name: Vec<String>,
    /// `build-dep` installs what building them needs, and `fixed` also mends broken dependencies.
    #[param(default = "present")]
    state: State,
    /// The path or URL of a package file to install, or several with commas between them.
    deb: Option<HostPath>,
    /// Upgrade everything. `full` and `dist` may also remove packages.
    #[param(default = "no")]
    upgrade: Upgrade,
    /// Update the package lists first.
    #[param(alias = "update-cache")]
    update_cache: bool,
    /// Update the package lists first, but only if they are older than this many seconds.
    #[param(default = "0")]
    cache_valid_time: i64,
    /// Delete the downloaded package files that are no longer on offer. Only works alone.
    autoclean: bool,
    /// Delete all downloaded package files first.
    clean: bool,
    /// Accepted and not needed: aptitude is never used.
    _force_apt_get: bool,
    /// Accepted and not needed: the module depends on nothing.
    _auto_install_module_deps: bool,
    #[param(flatten)]
    options: Options,
    #[param(flatten)]
    retries: Retries,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum State {
    Absent,
    #[choice("build-dep")]
    BuildDep,
    Fixed,
    Latest,
    Present,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum Upgrade {
    #[choice("dist", "full")]
    Full,
    No,
    #[choice("safe", "yes")]
    Safe,
}

impl Module for Apt {
    async fn plan(self, task: &Task) -> Result<Plan> {
        self.warn_of_dropped_jobs(task);
        let mut plan = Plan::new(Outcome::default());
        if self.clean {
            let effect = Effect::unknown("deletes the downloaded package files");
            plan.run([effect], Command::new(["apt-get", "clean"]));
            if !self.has_packages() {
                plan.predicted = printed("", "").with("msg", "").changed(true);
                return Ok(plan);
            }
        }
        let rest = self.plan_with_lists(task).await?;
        let predicted = rest.predicted.clone();
        plan.append(rest);
        plan.predicted = predicted;
        Ok(plan)
    }
}

impl Apt {
    fn has_packages(&self) -> bool {
        !self.name.is_empty() || self.upgrade != Upgrade::No || self.deb.is_some()
    }

    fn minds_lists(&self) -> bool {
        self.update_cache || self.cache_valid_time != 0
    }

    /// Ansible does only one job in a task that names no package, and does not say so.
    fn warn_of_dropped_jobs(&self, task: &Task) {
        let jobs = [
            ("clean", self.clean),
            ("update_cache", self.minds_lists()),
            ("autoclean", self.autoclean),
            ("autoremove", self.options.autoremove),
        ];
        let mut asked = jobs.into_iter().filter(|job| job.1).map(|job| job.0);
        let (winner, dropped): (_, Vec<_>) = match self.has_packages() {
            true => (Some("packages"), asked.filter(|job| *job == "autoclean").collect()),
            false => (asked.next(), asked.collect()),
        };
        for (job, winner) in dropped.into_iter().zip(std::iter::repeat(winner.unwrap_or_default()))
        {
            task.warn(format!("`{job}` has no effect beside {winner}; give it a task of its own"));
        }
    }

    async fn plan_with_lists(self, task: &Task) -> Result<Plan> {
        let wishes = self.wishes()?;
        let clock = (self.cache_valid_time != 0).then_some(Clock);
        let (updated, now, survey) =
            task.host.read((LastUpdate, clock, self.look(&wishes))).await?;
        let is_stale = |updated: f64| match now {
            Some(now) => updated + (self.cache_valid_time as f64) < now,
            None => self.update_cache,
        };
        let apt_get = AptGet::new(task, &self.options);
        let lists =
            Lists { time: updated.unwrap_or_default(), is_new: updated.is_none_or(is_stale) };
        let mut by_old_lists = self.plan_job(&apt_get, &wishes, survey, lists).await;
        if self.state == State::Latest && self.has_packages() || self.upgrade != Upgrade::No {
            by_old_lists =
                by_old_lists.map(|plan| unknown_if_lists_are_old(plan, task, lists.is_new));
        }
        if !lists.is_new {
            return by_old_lists;
        }
        let (effect, apt_get) = (Effect::Refresh, apt_get.unsimulated());
        let update = self.retries.update(task, self.options.lock_timeout);
        let replan = Step::deferred(move |host, _| async move {
            let (after, survey) = host.read((LastUpdate, self.look(&wishes))).await?;
            let lists = Lists { time: after.unwrap_or_default(), is_new: after != updated };
            self.plan_job(&apt_get, &wishes, survey, lists).await
        });
        Plan::guessed(
            by_old_lists,
            lists.outcome().changed(true),
            [effect],
            vec![update.into(), replan],
        )
    }

    fn wishes(&self) -> Result<Vec<Wish>> {
        if self.deb.is_some() && self.state != State::Present {
            return Err(Failure::new("deb only supports state=present"));
        }
        if self.upgrades_all() && self.name.iter().any(|name| name != "*") {
            let message =
                "unable to install additional packages when upgrading all installed packages";
            return Err(Failure::new(message));
        }
        self.name.iter().filter(|name| *name != "*").map(|name| Wish::parse(name)).collect()
    }

    fn upgrades_all(&self) -> bool {
        self.state == State::Latest && self.name.iter().any(|name| name == "*")
    }

    async fn plan_job(
        &self,
        apt_get: &AptGet,
        wishes: &[Wish],
        survey: Option<Survey>,
        lists: Lists,
    ) -> Result<Plan> {
        if let Some(files) = &self.deb {
            return archives::plan(apt_get, files).await;
        }
        match survey {
            Some(survey) if self.state == State::Absent => survey.remove(apt_get, wishes).await,
            Some(survey) => survey.install(apt_get, wishes, self.state, lists.outcome()).await,
            None if self.upgrade != Upgrade::No || self.upgrades_all() => {
                apt_get.upgrade(self.upgrade == Upgrade::Full).await
            }
            None if self.minds_lists() => Ok(lists.outcome().changed(lists.is_new).into()),
            None if self.autoclean => apt_get.autoclean().await,
            None if self.options.autoremove => apt_get.autoremove().await,
            None if self.state == State::Absent => Ok(Outcome::default().into()),
            None if self.state == State::Fixed => apt_get.fix(&[], lists.outcome()).await,
            None => Ok(lists.outcome().into()),
        }
    }
}

#[derive(Clone, Copy)]
struct Lists {
    time: f64,
    is_new: bool,
}

impl Lists {
    fn outcome(self) -> Outcome {
        Outcome::new(
            map! { "cache_update_time" => self.time as i64, "cache_updated" => self.is_new },
        )
    }
}

fn printed(stdout: &str, stderr: &str) -> Outcome {
    Outcome::new(map! { "stderr" => stderr, "stdout" => stdout })
}
