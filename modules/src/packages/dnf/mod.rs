//! The `dnf` module. rpm says whether anything may be to do, and dnf says what.

mod options;
mod table;

use converge_host::read::Probe;
use converge_host::{Command, Output};

use self::options::Options;
use self::table::{Row, Verb};
use super::rpm::{MissingRpms, RpmPackages};
use super::{Goal, version_change};
use crate::prelude::*;

const QUERY_FORMAT: &str = "%{name} %{epoch} %{version} %{release} %{arch} %{repoid}\\n";

/// Installs, upgrades and removes RPM packages.
#[derive(Params)]
#[module(
    name = "ansible.builtin.dnf",
    name = "ansible.builtin.dnf5",
    name = "ansible.builtin.yum",
    returns("failures", "msg", "rc", "results"),
    stand_in = "tested with dnf 4 on Debian; dnf 5, groups and modules are untested"
)]
#[params(exclusive("name", "list"))]
#[module(domain = &domains::PACKAGES)]
pub struct Dnf {
    /// Packages as dnf takes them: `nginx`, `nginx-1.24*`, `@group`, a file or a URL. With
    /// `latest`, `*` is everything.
    #[param(alias = "pkg")]
    name: Vec<String>,
    /// `present` unless given, or `absent` with `autoremove`.
    state: Option<Goal>,
    /// Also remove the packages that were installed for others and are no longer needed.
    autoremove: bool,
    /// Let an older version replace a newer one.
    allow_downgrade: bool,
    /// With `latest`, leave out the packages that are not installed.
    update_only: bool,
    /// Fetch the repositories' lists afresh.
    #[param(alias = "expire-cache")]
    update_cache: bool,
    /// Only list packages: `installed`, `updates`, `available` or a name; or `repos`.
    list: Option<String>,
    #[param(flatten)]
    options: Options,
}

impl Module for Dnf {
    async fn plan(self, task: &Task) -> Result<Plan> {
        if let Some(what) = &self.list {
            return self.listing(task, what).await;
        }
        let mut plan = Plan::new(Outcome::default());
        let (mut results, mut is_fresh) = (Vec::new(), !self.update_cache);
        for (verb, names) in self.jobs(task).await? {
            let refresh = !std::mem::replace(&mut is_fresh, true);
            results.extend(self.plan_job(task, &mut plan, verb, names, refresh).await?);
        }
        if !is_fresh {
            let refresh = self.options.dnf().args(["--assumeyes", "--refresh", "makecache"]);
            plan.add([Effect::Refresh], Run::required(refresh, "update the package lists"));
        }
        let message = match plan.predicted.changed {
            true => "Check mode: No changes made, but would have if not in check mode",
            false if self.update_cache && self.name.is_empty() => "Cache updated",
            false => "Nothing to do",
        };
        plan.predicted.values = map! { "msg" => message, "rc" => 0, "results" => results };
        // With `update_cache` of its own, the task has asked fresh lists.
        let needs_lists = self.state == Some(Goal::Latest) && !self.update_cache;
        Ok(if needs_lists { super::unknown_if_lists_are_old(plan, task, false) } else { plan })
    }
}

/// Whether rpm can tell that it is installed. Groups, files, wildcards and bounds need dnf.
fn is_plain(name: &str) -> bool {
    !name.starts_with('@')
        && !name.ends_with(".rpm")
        && !name.contains(['*', '?', '[', '<', '>', '='])
}

impl Dnf {
    /// dnf's verbs with their packages, less those that are as they should be.
    async fn jobs(&self, task: &Task) -> Result<Vec<(&'static str, Vec<String>)>> {
        let names = self
            .name
            .iter()
            .flat_map(|item| item.split(','))
            .map(str::trim)
            .filter(|name| !name.is_empty());
        let (plain, others): (Vec<_>, Vec<_>) =
            names.map(String::from).partition(|name| is_plain(name));
        let query = MissingRpms { root: self.options.installroot.clone(), names: plain.clone() };
        let missing =
            task.host.read((!plain.is_empty()).then_some(query)).await?.unwrap_or_default();
        let installed: Vec<_> = plain.into_iter().filter(|name| !missing.contains(name)).collect();
        let goal = self.state.unwrap_or(if self.autoremove { Goal::Absent } else { Goal::Present });
        let mut jobs = match goal {
            Goal::Latest if others == ["*"] => return Ok(vec![("upgrade", Vec::new())]),
            Goal::Absent => vec![("remove", [installed, others].concat())],
            Goal::Present => vec![("install", [missing, others].concat())],
            Goal::Latest if self.update_only => vec![("upgrade", [installed, others].concat())],
            Goal::Latest => {
                let patterns = others.iter().filter(|name| !name.ends_with(".rpm")).cloned();
                let upgrades = installed.into_iter().chain(patterns).collect();
                vec![("install", [missing, others].concat()), ("upgrade", upgrades)]
            }
        };
        jobs.retain(|(_, names)| !names.is_empty());
        jobs.extend(self.autoremove.then_some(("autoremove", Vec::new())));
        Ok(jobs)
    }

    fn command(&self, answer: &str, verb: &str, names: &[String]) -> Command {
        let (options, adds) = (&self.options, !verb.ends_with("remove"));
        let folder = options.download_dir.as_ref().filter(|_| options.download_only && adds);
        (options.dnf().arg(format!("--setopt=clean_requirements_on_remove={}", self.autoremove)))
            .args([answer, verb])
            .flag("--allowerasing", options.allowerasing && adds)
            .flag("--security", options.security && verb == "upgrade")
            .flag("--bugfix", options.bugfix && verb == "upgrade")
            .flag("--downloadonly", options.download_only && adds)
            // dnf 5's `install` has no `--destdir`.
            .args(folder.map(|folder| format!("--setopt=destdir={folder}")))
            // Or dnf 5 upgrades nothing if one name is not installed, or has no such advisory.
            .flag("--setopt=strict=0", verb == "upgrade" && !names.is_empty())
            .args(names)
    }

    /// Plans one run of dnf, and returns its lines for `results`.
    async fn plan_job(
        &self,
        task: &Task,
        plan: &mut Plan,
        verb: &str,
        mut names: Vec<String>,
        refresh: bool,
    ) -> Result<Vec<String>> {
        if let Some(name) = names.iter().find(|name| name.starts_with('-')) {
            return Err(Failure::new(format!("`{name}` is not a package's name")));
        }
        let mut rows = self.predict(task, verb, &names, refresh).await?;
        let older: Vec<_> = rows
            .iter()
            .filter(|row| row.verb == Verb::Downgrade)
            .map(|row| row.name.clone())
            .collect();
        if !self.allow_downgrade && !older.is_empty() && !names.is_empty() {
            // A newer version meets the wish for an older one.
            names.retain(|name| !older.iter().any(|package| is_version_of(name, package)));
            rows = if names.is_empty() {
                Vec::new()
            } else {
                self.predict(task, verb, &names, false).await?
            };
        }
        if rows.is_empty() {
            return Ok(Vec::new());
        }
        let (effects, results) = self.describe(task, &rows).await?;
        let command = self.command("--assumeyes", verb, &names).untranslated();
        plan.predicted.changed = true;
        let run = Run::new(command, move |output, outcome| {
            if output.succeeded() { Ok(outcome.with("msg", "")) } else { Err(failure(output)) }
        });
        plan.add(effects, run);
        Ok(results)
    }

    async fn predict(
        &self,
        task: &Task,
        verb: &str,
        names: &[String],
        refresh: bool,
    ) -> Result<Vec<Row>> {
        let output = task
            .host
            .read(Probe(self.command("--assumeno", verb, names).flag("--refresh", refresh)))
            .await?;
        let (rows, stderr) = (table::rows(&output.stdout_text()), output.stderr_text());
        let is_idle = output.succeeded() || stderr.contains("No packages marked for upgrade");
        if rows.is_empty() && !is_idle && !stderr.contains("Operation aborted") {
            return Err(failure(&output));
        }
        Ok(rows)
    }

    async fn describe(&self, task: &Task, rows: &[Row]) -> Result<(Vec<Effect>, Vec<String>)> {
        let names = rows.iter().map(|row| row.name.clone()).collect();
        let installed =
            task.host.read(RpmPackages { root: self.options.installroot.clone(), names }).await?;
        let (mut effects, mut added, mut removed) = (Vec::new(), Vec::new(), Vec::new());
        for Row { verb, name, architecture, version } in rows {
            let now = installed
                .iter()
                .find(|p| p.name == *name && p.architecture.as_ref() == Some(architecture));
            let (old, new) = match verb {
                Verb::Install => (None, Some(version)),
                Verb::Remove => (Some(version.clone()), None),
                Verb::Upgrade | Verb::Downgrade => {
                    (now.map(|now| now.full_version()), Some(version))
                }
            };
            if self.options.download_only && new.is_some() {
                effects.push(Effect::unknown(format!("downloads {name} {version}")));
                added.push(format!("Downloaded: {name}-{version}.{architecture}"));
                continue;
            }
            effects.push(version_change(name, old.as_deref(), new.map(String::as_str)));
            added.extend(new.map(|version| format!("Installed: {name}-{version}.{architecture}")));
            removed.extend(old.map(|version| format!("Removed: {name}-{version}.{architecture}")));
        }
        Ok((effects, [added, removed].concat()))
    }

    async fn listing(&self, task: &Task, what: &str) -> Result<Plan> {
        let query = ["--quiet", "repoquery", "--queryformat", QUERY_FORMAT];
        let selections: &[&[&str]] = match what {
            "repos" | "repositories" => &[],
            "installed" => &[&["--installed"]],
            "updates" | "upgrades" => &[&["--upgrades"]],
            "available" => &[&["--available"]],
            name => &[&["--installed", name], &["--available", name]],
        };
        let probe =
            |words: &&[&str]| Probe(self.options.dnf().args(query).args(words.iter().copied()));
        let repositories =
            selections.is_empty().then(|| Probe(self.options.dnf().args(["--quiet", "repolist"])));
        let (packages, repositories) =
            task.host.read((Vec::from_iter(selections.iter().map(probe)), repositories)).await?;
        let mut results = Vec::new();
        for output in &packages {
            results.extend(
                output.require("list the packages")?.stdout_text().lines().filter_map(listed),
            );
        }
        if let Some(output) = repositories {
            let text = output.require("list the repositories")?.stdout_text();
            let ids = text.lines().skip(1).filter_map(|line| line.split(' ').next());
            results.extend(ids.map(|id| map! { "repoid" => id, "state" => "enabled" }));
        }
        Ok(Outcome::new(map! { "msg" => "", "results" => results }).into())
    }
}

/// Whether `wish` is such as `nginx-1.24`, `nginx < 2` or `/tmp/nginx-1.24-1.rpm`.
fn is_version_of(wish: &str, package: &str) -> bool {
    let rest = crate::files::paths::name(wish).strip_prefix(package).unwrap_or_default();
    rest.starts_with([' ', '<', '='])
        || rest.strip_prefix('-').is_some_and(|v| v.starts_with(|c: char| c.is_ascii_digit()))
}

fn listed(line: &str) -> Option<Map> {
    let [name, epoch, version, release, arch, repo] = line.split(' ').collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let envra = format!("{epoch}:{name}-{version}-{release}.{arch}");
    Some(map! {
        "name" => name, "arch" => arch, "epoch" => epoch, "release" => release, "version" => version,
        "repo" => repo, "envra" => &envra, "nevra" => &envra,
        "yumstate" => if repo == "@System" { "installed" } else { "available" },
    })
}

fn failure(output: &Output) -> Failure {
    let text = format!("{}{}", output.stdout_text(), output.stderr_text());
    let unknown = text.lines().filter_map(|line| line.strip_prefix("No match for argument: "));
    let failures: Vec<_> = unknown.map(|name| format!("No package {name} available.")).collect();
    let message = match failures.is_empty() {
        true => output.complaint(),
        false => "Failed to install some of the specified packages".into(),
    };
    Failure::new(message)
        .with("failures", failures)
        .with("rc", 1)
        .with("results", Vec::<Value>::new())
}
