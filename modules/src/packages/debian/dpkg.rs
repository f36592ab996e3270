//! Queries about what is installed. They are quick, since they never start apt.

use converge_host::read::{PlannedThings, ProbeQuery};
use converge_host::{Command, HostError, Output, Result};
use converge_lang::regex::fnmatch;

use super::split_architecture;

const AUTOMATIC: &str = "Auto-Installed";

/// dpkg's records of the packages with these names, in any architecture. Wildcards work.
pub struct DpkgPackages(pub Vec<String>);

impl DpkgPackages {
    pub fn all() -> Self {
        Self(vec!["*".into()])
    }

    fn asks_for(&self, name: &str) -> bool {
        self.0.iter().any(|asked| fnmatch(split_architecture(asked).0, name))
    }
}

#[derive(Debug)]
pub struct Database {
    /// The host's own architecture.
    pub native: String,
    pub packages: Vec<Installed>,
    /// Those asked for by name that apt would remove once nothing needs them, as `name:architecture`.
    pub automatic: Vec<String>,
}

#[derive(Debug)]
pub struct Installed {
    pub name: String,
    pub architecture: String,
    /// `install`, `hold`, `deinstall`, `purge` or `unknown`.
    pub selection: String,
    pub status: Status,
    pub version: String,
    pub section: String,
    pub provides: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Absent,
    /// Removed, but not purged.
    ConfigFiles,
    /// Unpacked, half configured or waiting for triggers.
    Unfinished,
    Complete,
}

impl Installed {
    /// Whether its programs are on the host, in whatever condition.
    pub fn is_there(&self) -> bool {
        matches!(self.status, Status::Unfinished | Status::Complete)
    }

    fn parse(record: &str) -> Option<Self> {
        let (name, field) = (record.lines().next()?, |name| field(record, name));
        let [architecture, version, section, provides] =
            ["Architecture", "Version", "Section", "Provides"]
                .map(|name| field(name).unwrap_or_default());
        let status = field("Status")?;
        let (selection, status) = (status.split(' ').next()?, status.rsplit(' ').next()?);
        Some(Self {
            name: name.into(),
            architecture: architecture.into(),
            selection: selection.into(),
            status: match status {
                "not-installed" => Status::Absent,
                "config-files" => Status::ConfigFiles,
                "installed" => Status::Complete,
                _ => Status::Unfinished,
            },
            version: version.into(),
            section: section.into(),
            provides: provides.into(),
        })
    }
}

impl Database {
    /// A name as apt prints it: with an architecture only if that is a foreign one.
    pub fn canonical<'a>(&self, name: &'a str) -> &'a str {
        match split_architecture(name) {
            (package, Some(architecture)) if self.is_native(architecture) => package,
            _ => name,
        }
    }

    pub fn name_of(&self, package: &Installed) -> String {
        self.canonical(&format!("{}:{}", package.name, package.architecture)).to_owned()
    }

    /// The record of `name` or `name:architecture`, unless nothing of it is on the host.
    pub fn find(&self, name: &str) -> Option<&Installed> {
        let name = self.canonical(name);
        let present = self.packages.iter().filter(|package| package.status != Status::Absent);
        present.filter(|package| name.starts_with(&package.name)).find(|p| self.name_of(p) == name)
    }

    fn is_native(&self, architecture: &str) -> bool {
        ["", "all", "native", &self.native].contains(&architecture)
    }
}

impl ProbeQuery for DpkgPackages {
    type Answer = Database;

    fn command(&self) -> Command {
        // dpkg's own record tells the native architecture, and saves a process.
        let names = self.0.iter().map(|name| split_architecture(name).0).filter(|n| !n.is_empty());
        Command::script(include_str!("records.sh")).arg("dpkg").args(names)
    }

    fn parse(&self, output: &Output) -> Result<Database> {
        // Status 1 says that some name is unknown.
        if output.status != 1 {
            output.require("ask dpkg what is installed")?;
        }
        let text = format!("\n{}", output.stdout_text());
        // After a short record, grep's context has the start of another.
        let records = text.split("\nPackage: ").skip(1).filter(|record| {
            self.asks_for(record.lines().next().unwrap_or_default()) || record.starts_with("dpkg\n")
        });
        let (marks, records): (Vec<_>, Vec<_>) =
            records.partition(|record| field(record, AUTOMATIC).is_some());
        let packages: Option<Vec<_>> = records.into_iter().map(Installed::parse).collect();
        let packages = packages.ok_or_else(|| HostError::garbled("packages"))?;
        let dpkg = packages.iter().find(|package| package.name == "dpkg" && package.is_there());
        let native = dpkg.ok_or_else(|| HostError::failed("dpkg does not manage this host"))?;
        let automatic = marks.into_iter().filter_map(automatic).collect();
        Ok(Database { native: native.architecture.clone(), packages, automatic })
    }

    fn foresee(&self, database: &mut Database, planned: &PlannedThings) {
        for (full_name, state) in planned.things("package") {
            let (name, architecture) = split_architecture(&full_name);
            let version = state.as_ref().map(|state| state.get("version").map(ToString::to_string));
            let Some(version) = version
                .map_or(Some(None), |version| version.map(Some))
                .filter(|_| self.asks_for(name))
            else {
                continue;
            };
            let architecture = architecture.unwrap_or(&database.native).to_owned();
            database.packages.retain(|old| {
                old.name != name || ![&architecture, "all"].contains(&&*old.architecture)
            });
            let (selection, (section, provides)) = ("install".into(), Default::default());
            let record = |version| Installed {
                name: name.into(),
                architecture,
                selection,
                status: Status::Complete,
                version,
                section,
                provides,
            };
            database.packages.extend(version.map(record));
        }
    }
}

/// One field of the lines that follow `Package: `, as far as they are there.
fn field<'a>(record: &'a str, name: &str) -> Option<&'a str> {
    let mut lines = record.lines().take_while(|line| !line.is_empty());
    lines.find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
}

/// `name:architecture`, if apt's record says that nobody asked for the package.
fn automatic(record: &str) -> Option<String> {
    let (name, architecture) = (record.lines().next()?, field(record, "Architecture")?);
    (field(record, AUTOMATIC)? == "1").then(|| format!("{name}:{architecture}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::printed;

    #[test]
    fn tells_architectures_and_conditions_apart() {
        let output = printed(
            "Package: dpkg\nStatus: install ok installed\nArchitecture: amd64\n--\n\
             Package: zlib\nStatus: hold ok installed\nArchitecture: i386\n\n\
             Package: half\nStatus: install ok half-configured\nArchitecture: all\n\n\
             Package: gone\nStatus: unknown ok not-installed\n\nPackage: cut\n--\n\
             Package: zlib\nArchitecture: i386\nAuto-Installed: 1\n\n\
             Package: half\nArchitecture: amd64\nAuto-Installed: 0\n\n\
             Package: other\nArchitecture: amd64\nAuto-Installed: 1\n",
        );
        let database =
            DpkgPackages(["zlib", "half", "gone"].map(String::from).into()).parse(&output).unwrap();
        let status = |name| database.find(name).map(|package| package.status);
        assert_eq!(status("zlib"), None);
        assert_eq!(status("zlib:i386"), Some(Status::Complete));
        assert_eq!(status("half:amd64"), Some(Status::Unfinished));
        assert_eq!(status("gone"), None);
        assert_eq!(database.automatic, ["zlib:i386"]);
        assert!(DpkgPackages::all().parse(&printed("nonsense\n")).is_err());
    }
}
