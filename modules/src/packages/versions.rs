//! The versions of the installed packages, whichever manager has them.

use std::collections::BTreeMap;

use converge_host::read::{Query, Read, Replies};
use converge_host::{HostError, Result};

use super::apk::ApkPackages;
use super::debian::{DpkgPackages, Status};
use super::package_facts::PacmanDetails;
use super::rpm::RpmPackages;

/// A query for them by name. It may answer with more than was asked for.
pub struct InstalledVersions {
    /// The name of the manager's module.
    pub manager: &'static str,
    /// `None` stands for all.
    pub names: Option<Vec<String>>,
}

impl InstalledVersions {
    fn of_dpkg(&self) -> DpkgPackages {
        self.names.as_deref().map_or_else(DpkgPackages::all, DpkgPackages::named)
    }
}

impl Query for InstalledVersions {
    type Answer = BTreeMap<String, String>;

    fn list_reads(&self, reads: &mut Vec<Read>) {
        match self.manager {
            "apt" => self.of_dpkg().list_reads(reads),
            "apk" => ApkPackages.list_reads(reads),
            "dnf" => RpmPackages::all().list_reads(reads),
            "pacman" => PacmanDetails.list_reads(reads),
            _ => {}
        }
    }

    fn answer(&self, replies: &Replies) -> Result<Self::Answer> {
        Ok(match self.manager {
            "apt" => {
                let packages = self.of_dpkg().answer(replies)?.packages.into_iter();
                let complete = packages.filter(|package| package.status == Status::Complete);
                complete.map(|package| (package.name, package.version)).collect()
            }
            "apk" => ApkPackages.answer(replies)?.into_iter().collect(),
            "dnf" => {
                let packages = RpmPackages::all().answer(replies)?;
                packages.iter().map(|rpm| (rpm.name.clone(), rpm.full_version())).collect()
            }
            "pacman" => {
                let field = |facts: &converge_lang::Map, key| Some(facts.get(key)?.to_string());
                let packages = PacmanDetails.answer(replies)?;
                packages
                    .iter()
                    .filter_map(|it| field(it, "name").zip(field(it, "version")))
                    .collect()
            }
            other => return Err(HostError::failed(format!("`{other}` is no package manager"))),
        })
    }
}
