use std::collections::HashMap;

use converge_host::read::{Attempt, ProbeQuery, Query, Read, Replies};
use converge_host::{Command, Output};

use super::debian::DpkgPackages;
use crate::prelude::*;

/// Lists the installed packages in the fact `packages`: for each name, a list of its versions.
#[derive(Params)]
#[module(name = "ansible.builtin.package_facts", returns("ansible_facts"))]
#[module(domain = &domains::PACKAGES, gathers_facts)]
#[module(prefetchable)]
pub struct PackageFacts {
    /// The managers to ask: `apk`, `apt`, `pacman` or `rpm` (also `dnf`, `dnf5`, `yum` and
    /// `zypper`). `auto` stands for all.
    #[param(default = "auto")]
    manager: Vec<String>,
    /// Whether to stop at the first manager that has packages.
    #[param(default = "first")]
    strategy: Strategy,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum Strategy {
    First,
    All,
}

/// A query for the packages of one manager.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Manager {
    Apk,
    Apt,
    Pacman,
    Rpm,
}

impl Module for PackageFacts {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let mut managers = Vec::new();
        for name in &self.manager {
            let named = Manager::named(name)?.iter().filter(|manager| !managers.contains(*manager));
            managers.extend(named.copied().collect::<Vec<_>>());
        }
        let lists = task.host.read(Vec::from_iter(managers.into_iter().map(Attempt))).await?;
        let usable = lists.into_iter().flatten().filter(|list| !list.is_empty());
        let mut packages = indexmap::IndexMap::<_, Vec<_>>::new();
        for package in
            usable.take(if self.strategy == Strategy::First { 1 } else { usize::MAX }).flatten()
        {
            packages.entry(package.get("name").cloned()).or_default().push(package);
        }
        if packages.is_empty() {
            let names = Value::from(self.manager);
            return Err(Failure::new(format!(
                "Could not detect a supported package manager from the following list: {names}"
            )));
        }
        Ok(Outcome::facts(map! { "packages" => Map::from_iter(packages) }).into())
    }
}

impl Manager {
    fn named(name: &str) -> Result<&'static [Self]> {
        Ok(match name.to_lowercase().as_str() {
            "auto" => &[Self::Apk, Self::Apt, Self::Pacman, Self::Rpm],
            "apk" => &[Self::Apk],
            "apt" => &[Self::Apt],
            "pacman" => &[Self::Pacman],
            "rpm" | "dnf" | "dnf5" | "yum" | "zypper" => &[Self::Rpm],
            _ => {
                return Err(Failure::new(format!(
                    "Unsupported package managers requested: {name}"
                )));
            }
        })
    }
}

impl Query for Manager {
    type Answer = Vec<Map>;

    fn list_reads(&self, reads: &mut Vec<Read>) {
        match self {
            Self::Apt => (DpkgPackages::all(), Origins).list_reads(reads),
            Self::Apk => super::apk::ApkPackages.list_reads(reads),
            Self::Pacman => PacmanDetails.list_reads(reads),
            Self::Rpm => super::rpm::RpmPackages::all().list_reads(reads),
        }
    }

    fn answer(&self, replies: &Replies) -> converge_host::Result<Vec<Map>> {
        Ok(match self {
            Self::Apt => {
                let (database, origins) = (DpkgPackages::all(), Origins).answer(replies)?;
                let installed = database.packages.iter().filter(|package| package.is_there());
                Vec::from_iter(installed.map(|package| {
                    let name = database.name_of(package);
                    map! {
                        "name" => &name,
                        "version" => &package.version,
                        "arch" => &package.architecture,
                        "category" => &package.section,
                        "origin" => origins.get(&name).map_or("", String::as_str),
                        "source" => "apt",
                    }
                }))
            }
            Self::Apk => Vec::from_iter(super::apk::ApkPackages.answer(replies)?.iter().map(|(name, full)| {
                let (version, release) = full.rsplit_once('-').unwrap_or((full, ""));
                map! { "name" => name, "version" => version, "release" => release, "source" => "apk" }
            })),
            Self::Pacman => PacmanDetails.answer(replies)?,
            Self::Rpm => super::rpm::RpmPackages::all().answer(replies)?.iter().map(|p| p.facts()).collect(),
        })
    }
}

/// Who published the installed version of each Debian package, as its `Release` file says.
struct Origins;

impl ProbeQuery for Origins {
    type Answer = HashMap<String, String>;

    fn command(&self) -> Command {
        let script =
            "apt-cache policy && dpkg-query -W -f '${binary:Package}\\n' | xargs apt-cache policy";
        Command::script(script)
    }

    fn parse(&self, output: &Output) -> converge_host::Result<Self::Answer> {
        let text = output.stdout_text();
        let lines: Vec<_> = text.lines().collect();
        let source = |line| str::trim(line).split_once(' ').map(|(_priority, source)| source);
        let (mut publishers, mut origins, mut package) = (HashMap::new(), HashMap::new(), "");
        for (&line, &next) in lines.iter().zip(lines.iter().skip(1)) {
            if let Some(release) = next.trim().strip_prefix("release ") {
                let mut fields = release.split(',');
                publishers
                    .extend(source(line).zip(fields.find_map(|field| field.strip_prefix("o="))));
            } else if line.starts_with(" *** ") {
                let publisher = source(next).and_then(|source| publishers.get(source));
                origins.extend(publisher.map(|publisher| (package.into(), (*publisher).into())));
            } else if let Some(name) = line.strip_suffix(':').filter(|name| !name.contains(' ')) {
                package = name;
            }
        }
        Ok(origins)
    }
}

pub(super) struct PacmanDetails;

impl ProbeQuery for PacmanDetails {
    type Answer = Vec<Map>;

    fn command(&self) -> Command {
        Command::new(["pacman", "--query", "--info"])
    }

    fn parse(&self, output: &Output) -> converge_host::Result<Vec<Map>> {
        let text = output.require("list pacman's packages")?.stdout_text();
        let package = |record: &str| {
            let pairs = record.lines().filter_map(|line| line.split_once(" : "));
            let fields: HashMap<_, _> =
                pairs.map(|(name, value)| (name.trim_end(), value)).collect();
            let provides = fields.get("Provides").filter(|text| **text != "None").map(|text| {
                Value::from_iter(text.split_whitespace().filter_map(|word| word.split('=').next()))
            });
            Some(map! {
                "name" => *fields.get("Name")?,
                "version" => *fields.get("Version")?,
                "arch" => *fields.get("Architecture")?,
                "provides" => provides,
                "source" => "pacman",
            })
        };
        Ok(text.split("\n\n").filter_map(package).collect())
    }
}
